#include "format/json/scalars.h"

#include <cmath>
#include <limits>

#include "base/format.h"
#include "base/plain_number.h"
#include "base/quote.h"
#include "message/value.h"

namespace pbtool {
namespace {

std::string_view checked_number(std::string_view quoted, std::string_view what) {
  if (!is_json_number(quoted)) fail(format("expected {}, found the string {}", what, excerpt(quoted)));
  return quoted;
}

template <typename Real>
uint64_t read_real(JsonLexer& lexer, const Field& field) {
  std::string_view text;
  if (lexer.peek() == '"') {
    text = lexer.string("a number");
    if (text == "NaN") return bits_of(std::numeric_limits<Real>::quiet_NaN());
    if (text == "Infinity") return bits_of(std::numeric_limits<Real>::infinity());
    if (text == "-Infinity") return bits_of(-std::numeric_limits<Real>::infinity());
    checked_number(text, R"(a number, "NaN", "Infinity" or "-Infinity")");
  } else {
    const std::string_view rest = lexer.rest();
    Real plain = 0;
    if (const char* end = read_plain_real(rest.data(), rest.data() + rest.size(), plain);
        end != nullptr && end != rest.data() + rest.size() && !is_word(*end) && *end != '.') {
      lexer.rewind(end);
      lexer.point_at(rest.data());
      return bits_of(plain);
    }
    if (lexer.has_yaml_words()) {
      if (const std::optional<double> value = lexer.take_not_finite())
        return bits_of(static_cast<Real>(*value));
    }
    text = lexer.number("a number");
  }
  const std::optional<Real> value = parse_real<Real>(text);
  if (!value || std::isinf(*value)) fail(out_of_range(field, text));
  return bits_of(*value);
}

}  // namespace

uint64_t parse_json_integer(const Field& field, std::string_view text) {
  Integer integer;
  const IntegerStatus status = parse_whole_number(text, integer);
  if (status == IntegerStatus::kFraction) fail(format("expected an integer, found {}", excerpt(text)));
  const std::optional<uint64_t> bits = integer_bits(field.domain, integer);
  if (status == IntegerStatus::kTooLarge || !bits) fail(out_of_range(field, text));
  return *bits;
}

uint64_t read_json_integer(JsonLexer& lexer, const Field& field) {
  constexpr std::string_view kWhat = "an integer";
  return parse_json_integer(
      field, lexer.peek() == '"' ? checked_number(lexer.string(kWhat), kWhat) : lexer.number(kWhat));
}

bool read_json_bool(JsonLexer& lexer) {
  const bool value = lexer.take_word("true");
  if (!value && !lexer.take_word("false")) lexer.fail_token("true or false");
  return value;
}

uint64_t read_json_real(JsonLexer& lexer, const Field& field) {
  return field.domain == Domain::kFloat ? read_real<float>(lexer, field) : read_real<double>(lexer, field);
}

uint64_t parse_json_key(const Field& key_field, std::string_view key) {
  if (key_field.domain != Domain::kBool)
    return parse_json_integer(key_field, checked_number(key, "an integer key"));
  if (key != "true" && key != "false")
    fail(format(R"(expected the key "true" or "false", found {})", excerpt(key)));
  return key == "true" ? 1 : 0;
}

}  // namespace pbtool
