// Parses the rest of one long list or map on several threads.
//
// Where its elements start is not known without parsing, so it is guessed: wherever the text looks as it does
// at the element that comes next. Each thread parses from such a place to the next. Its result is used only
// if the piece before ended exactly there, and only up to any warning or error, which the caller then meets
// itself. So the bytes and the messages are those of one thread.
#pragma once

#include <functional>
#include <memory>

#include "format/codec.h"
#include "format/scanner.h"
#include "message/builder.h"

namespace pbtool {

// A parser of text, in the middle of a list: before the name or the comma that leads to an element.
class ListParser {
 public:
  virtual ~ListParser() = default;
  virtual Scanner& scanner() = 0;
  virtual MessageBuilder& builder() = 0;

  // Parses one more element of the selected field, and perhaps further ones that start before `stop`. If the
  // list has ended, returns false and stays where it is. Afterwards the scanner is at the next token.
  virtual bool parse_next(const Field& field, const char* stop) = 0;

  virtual std::unique_ptr<ListParser> make_helper(const ParseOptions& options, Warnings& warnings) const = 0;
};

class SharedParsing {
 public:
  explicit SharedParsing(const ParseOptions& options) : options_(options) {}

  void start(std::string_view input) { next_try_ = input.data(); }

  // Asked after each element of a list: whether its message has grown long, with much input to come.
  bool is_due(const MessageBuilder& builder, const Scanner& scanner) const {
    return builder.open_size() >= kLongMessage && options_.threads > 1 && scanner.token() >= next_try_ &&
           scanner.rest().size() >= kLeastRest;
  }

  // `sign` is how an element is likely to start, and `offset` where in it the scanner would be.
  void parse(ListParser& parser, const Field& field, std::string_view sign, size_t offset);

 private:
  static constexpr size_t kLongMessage = size_t{64} << 10;
  static constexpr size_t kLeastRest = size_t{1} << 20;

  ParseOptions options_;
  const char* next_try_ = nullptr;
};

}  // namespace pbtool
