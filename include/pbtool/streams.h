// Reads and writes files of messages, in any format, framing and compression. Trouble and warnings are dealt
// with as in messages.h. One object serves one thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "pbtool/messages.h"

namespace pbtool {

// It reads on several threads and in little memory, as the commands do.
class MessageReader {
 public:
  // "-" is standard input. With `keep_going`, damage is not thrown but given to the reporter, which has to
  // outlive this.
  explicit MessageReader(const std::string& path, const SchemaSet& schemas = SchemaSet(),
                         const InputOptions& options = {}, const RecordSelection& selection = {},
                         Reporter* reporter = nullptr);
  MessageReader(MessageReader&& other) noexcept;
  MessageReader& operator=(MessageReader&& other) noexcept;
  ~MessageReader();

  // Nothing at the end.
  std::optional<Message> next();

  // Of the record that next() gave last: its number in the input from 0, and where its frame starts.
  uint64_t index() const;
  uint64_t offset() const;

  // Its key, if the input is a container.
  std::optional<std::string> key() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

class MessageWriter {
 public:
  // What `to` and `framing` leave open, and the compression, follow the name, as for -o. "-" is standard
  // output.
  explicit MessageWriter(const std::string& path, const std::string& to = {}, const std::string& framing = {},
                         const FormatOptions& options = {}, Reporter* reporter = nullptr);
  MessageWriter(MessageWriter&& other) noexcept;
  MessageWriter& operator=(MessageWriter&& other) noexcept;
  ~MessageWriter();

  void write(const Message& message);

  // The file appears only now. Without this call, whatever had that name stays as it was.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pbtool
