// What the parsers of text format and JSON share: a lexer that feeds a MessageBuilder, and gives each error
// and warning its place.
#pragma once

#include "format/shared_parsing.h"

namespace pbtool {

template <typename Lexer>
class BuildingParser : public Parser, public ListParser {
 public:
  std::string_view parse(const MessageType& type, std::string_view input) final {
    lexer_.start(input, threads_);
    sharing_.start(input);
    builder_.start(type);
    try {
      return parse_whole();
    } catch (Error& error) {
      lexer_.place(error.diagnostic());
      if (error.diagnostic().path.empty()) error.diagnostic().path = builder_.path();
      throw;
    }
  }

 protected:
  BuildingParser(const Schema& schema, const ParseOptions& options,
                 MessageBuilder::RepeatedKeys repeated_keys, Warnings& warnings)
      : ignore_unknown_(options.ignore_unknown),
        threads_(options.threads),
        sharing_(options),
        builder_(schema, options.limits, repeated_keys, warnings,
                 [this](Diagnostic& warning) { lexer_.place(warning); }) {
    builder_.keep_as_given(options.as_given);
    if (options.checks != nullptr) builder_.apply_checks(options.checks());
  }

  // Reads all of the input, and finishes the builder.
  virtual std::string_view parse_whole() = 0;

  Scanner& scanner() final { return lexer_; }
  MessageBuilder& builder() final { return builder_; }

  bool ignore_unknown_;
  size_t threads_;
  SharedParsing sharing_;
  Lexer lexer_;
  MessageBuilder builder_;
};

}  // namespace pbtool
