// The codec, one call per conversion, on the schemas in tests/schemas.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "format/formats.h"

namespace pbtool::test {

const Schema& schema();
std::string source_path(std::string_view relative);

// Readable wire bytes: hex, with 'text' in single quotes, as in "0a 02 'hi'".
std::string wire(std::string_view spelled);

std::string repeated(std::string_view piece, size_t count);

struct Codec {
  explicit Codec(std::string_view type_name);

  // Each also checks that the one-pass tries of message/straight.h make no difference.
  std::string print(const Format& to, std::string_view bytes);
  std::string parse(const Format& from, std::string_view input);

  // Each without its last line feed; text is put on one line.
  std::string text(std::string_view bytes);
  std::string json(std::string_view bytes);

  std::string canonical(std::string_view bytes) { return print(kBinaryFormat, bytes); }
  std::string from_text(std::string_view input) { return parse(kTextFormat, input); }
  std::string from_json(std::string_view input) { return parse(kJsonFormat, input); }

  const MessageType& type;
  ParseOptions parsing;
  PrintOptions printing;
  std::string warnings;  // of the last call, one a line
};

// The summary and remedy of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

// Compares equal to any text that has this in it, so that a failure shows the whole text.
struct Has {
  std::string part;

  friend bool operator==(const std::string& text, const Has& has) {
    return text.find(has.part) != std::string::npos;
  }
  friend std::ostream& operator<<(std::ostream& out, const Has& has) {
    return out << "..." << has.part << "...";
  }
};

}  // namespace pbtool::test
