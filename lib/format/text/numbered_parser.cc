#include "format/text/numbered_parser.h"

#include "base/format.h"
#include "base/quote.h"
#include "format/text/syntax.h"
#include "message/value.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// The way a number is written says its wire type.
void parse_number(TextLexer& lexer, Buffer& out, uint32_t field_number) {
  const TextLexer::Number number = lexer.number("a value");
  Integer integer;
  const IntegerStatus status = parse_integer_literal(number, integer);
  if (status != IntegerStatus::kFraction) {
    const std::optional<uint64_t> bits =
        integer_bits(integer.negative ? Domain::kInt64 : Domain::kUint64, integer);
    if (status == IntegerStatus::kTooLarge || !bits)
      fail(format("{} does not fit 64 bits", excerpt(number.text())));
    const size_t hex_digits = lower_case(number.digits).starts_with("0x") ? number.digits.size() - 2 : 0;
    const WireType type = hex_digits == 8    ? WireType::kFixed32
                          : hex_digits == 16 ? WireType::kFixed64
                                             : WireType::kVarint;
    return append_scalar_field(out, field_number, type, *bits);
  }
  const std::optional<double> real = parse_real_literal<double>(number);
  if (!real) fail(format("expected a number, a string or a message, found {}", excerpt(number.text())));
  if (to_lower(number.digits.back()) == 'f' && !is_letter(number.digits[0])) {
    return append_scalar_field(out, field_number, WireType::kFixed32,
                               bits_of(parse_real_literal<float>(number).value_or(0)));
  }
  append_scalar_field(out, field_number, WireType::kFixed64, bits_of(*real));
}

}  // namespace

void require_numbered_field(TextLexer& lexer) {
  if (at_numbered_field(lexer)) return;
  const char c = lexer.peek();
  if (lexer.rest().starts_with("---"))
    fail("a second message follows the first", "several messages need --framing");
  lexer.fail_expected("a field name", c == '/' ? "comments start with #"
                                      : c == '"'
                                          ? "field names take no quotes; if this is JSON, give --from json"
                                      : c == '{' ? "if this is JSON, give --from json"
                                                 : "");
}

bool take_raw_keyword(TextLexer& lexer) {
  if (!lexer.take('!')) return false;
  if (!lexer.at_identifier() || lexer.identifier() != "raw") lexer.fail_expected("\"raw\" after \"!\"");
  return true;
}

uint32_t parse_field_number(TextLexer& lexer) {
  if (!is_digit(lexer.peek()))
    lexer.fail_expected("a field number", "a field given by number holds only such fields");
  const TextLexer::Number number = lexer.number("a field number");
  Integer integer;
  if (parse_integer_literal(number, integer) != IntegerStatus::kOk || integer.magnitude == 0 ||
      integer.magnitude > kLargestFieldNumber) {
    fail(format("{} is neither a field name nor a number from 1 to {}", excerpt(number.digits),
                kLargestFieldNumber));
  }
  return static_cast<uint32_t>(integer.magnitude);
}

void parse_numbered_field(TextLexer& lexer, Buffer& out, const Limits& limits, uint32_t depth_left) {
  if (take_raw_keyword(lexer)) return out.append(lexer.string());
  const uint32_t number = parse_field_number(lexer);
  take_colon_before_any_value(lexer);
  for_each_value(lexer, [&] {
    if (lexer.at_string()) return append_bytes_field(out, number, lexer.string());
    if (!at_message(lexer)) return parse_number(lexer, out, number);
    if (depth_left == 0) throw too_deep(limits);
    const WireType type = lexer.peek() == '<' ? WireType::kGroup : WireType::kLen;
    const size_t start = open_field(out, number, type);
    for_each_field(lexer, [&] { parse_numbered_field(lexer, out, limits, depth_left - 1); });
    close_field(out, number, type, start);
  });
}

}  // namespace pbtool
