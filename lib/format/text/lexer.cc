#include "format/text/lexer.h"

#include <algorithm>
#include <limits>

#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"

namespace pbtool {
namespace {

bool is_url_character(char c) {
  return is_word(c) || std::string_view("-.~!$&()*+,;=%/").find(c) != std::string_view::npos;
}

bool is_type_name(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '.');
  return !parts.empty() && std::all_of(parts.begin(), parts.end(), [](std::string_view part) {
    return !part.empty() && !is_digit(part[0]) && std::all_of(part.begin(), part.end(), is_word);
  });
}

const char* find_string_break(const char* at, const char* end, char quote) {
  const auto mark = static_cast<signed char>(quote);
  return find_match(at, end, [mark](Block b) { return (b == mark) | (b == '\\') | (b == '\n'); });
}

bool is_octal(char c) { return c >= '0' && c <= '7'; }

}  // namespace

void TextLexer::skip_comment() {
  if (!has_line_feeds_) has_line_feeds_ = has_line_feeds(text_);
  const signed char other_end = *has_line_feeds_ ? '\n' : '\r';
  at_ = find_match(at_, end_, [other_end](Block b) { return (b == '\n') | (b == other_end); });
}

std::string_view TextLexer::string() {
  if (!at_string()) fail_expected("a quoted string");
  const char* start = token_;
  const char* stop = find_string_break(start + 1, end_, *start);
  if (stop != end_ && *stop == *start) {
    at_ = stop + 1;
    if (!at_string()) {
      token_ = start;
      return {start + 1, stop};
    }
    rewind(start);
  }
  scratch_.clear();
  while (at_string()) append_literal();
  token_ = start;
  return scratch_.view();
}

void TextLexer::append_literal() {
  const char* opening = at_++;
  while (true) {
    if (at_ == end_ || *at_ != '\\') {
      const char* stop = find_string_break(at_, end_, *opening);
      scratch_.append({at_, stop});
      at_ = stop;
    }
    if (at_ == end_) fail_unclosed(opening, "string");
    if (*at_ == '\n') {
      token_ = opening;
      fail("the string that opens here is not closed on its line",
           "write a line break inside a string as \\n");
    }
    if (*at_++ == *opening) return;
    if (at_ == end_) fail_unclosed(opening, "string");
    append_escape();
  }
}

void TextLexer::append_escape() {
  token_ = at_ - 1;
  const char c = *at_++;
  if (is_octal(c)) {
    int value = c - '0';
    for (int i = 1; i < 3 && at_ != end_ && is_octal(*at_); ++i) value = value * 8 + (*at_++ - '0');
    if (value > 0xFF) fail("an octal escape is one byte, so at most \\377");
    return scratch_.push(static_cast<char>(value));
  }
  if (c == 'x' || c == 'X') {
    const bool two = end_ - at_ >= 2 && hex_value(at_[1]) >= 0;
    return scratch_.push(static_cast<char>(read_hex(two ? 2 : 1)));
  }
  if (c == 'u' || c == 'U') {
    const char32_t code = read_hex(c == 'u' ? 4 : 8);
    if (is_surrogate(code) || code > 0x10FFFF) {
      fail(format("U+{:04X} is not a character", static_cast<uint32_t>(code)),
           "write the character itself, or \\U and its eight digits");
    }
    return scratch_.commit(write_character(scratch_.reserve(4), code));
  }
  constexpr std::string_view kLetters = "nrtabfv\\'\"?";
  constexpr std::string_view kMeanings = "\n\r\t\a\b\f\v\\'\"?";
  const size_t index = kLetters.find(c);
  if (index == std::string_view::npos) {
    fail(format("a backslash before {} is not an escape", describe_character({at_ - 1, end_})),
         "write a backslash itself as \\\\");
  }
  scratch_.push(kMeanings[index]);
}

std::string_view TextLexer::bracketed_name() {
  const char* opening = at_++;
  scratch_.clear();
  scratch_.push('[');
  for (char c = peek(); c != ']'; c = peek()) {
    if (!is_url_character(c)) fail_expected("an extension name or a type URL, then \"]\"");
    scratch_.push(c);
    ++at_;
  }
  ++at_;
  token_ = opening;
  scratch_.push(']');
  return scratch_.view();
}

TextLexer::Number TextLexer::number(std::string_view what) {
  const bool negative = take('-');
  const char* start = token_;
  if (const char c = peek(); !is_word(c) && c != '.') fail_expected(what);
  const char* digits = at_;
  at_ = end_of_word(at_);
  while (at_ != end_ && (*at_ == '.' || ((*at_ == '-' || *at_ == '+') && to_lower(at_[-1]) == 'e'))) {
    at_ = end_of_word(at_ + 1);
  }
  token_ = start;
  return {negative, {digits, at_}};
}

IntegerStatus parse_integer_literal(TextLexer::Number number, Integer& result) {
  std::string_view digits = number.digits;
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    base = to_lower(digits[1]) == 'x' ? 16 : 8;
    digits.remove_prefix(base == 16 ? 2 : 1);
  }
  result.negative = number.negative;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = base == 10 ? std::from_chars(digits.data(), end, result.magnitude)
                                        : std::from_chars(digits.data(), end, result.magnitude, base);
  if (stop != end || error == std::errc::invalid_argument) return IntegerStatus::kFraction;
  return error == std::errc() ? IntegerStatus::kOk : IntegerStatus::kTooLarge;
}

template <typename Real>
std::optional<Real> parse_real_literal(TextLexer::Number number) {
  std::string_view digits = number.digits;
  std::optional<Real> value;
  if (is_digit(digits[0]) || digits[0] == '.') {
    if (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) return std::nullopt;  // octal
    if (to_lower(digits.back()) == 'f') digits.remove_suffix(1);
    value = parse_real<Real>(digits);
  } else if (const std::string word = lower_case(digits); word == "inf" || word == "infinity") {
    value = std::numeric_limits<Real>::infinity();
  } else if (word == "nan") {
    value = std::numeric_limits<Real>::quiet_NaN();
  }
  return value && number.negative ? -*value : value;
}

template std::optional<float> parse_real_literal(TextLexer::Number);
template std::optional<double> parse_real_literal(TextLexer::Number);

bool is_bracketable_url(std::string_view url) {
  const size_t slash = url.rfind('/');
  if (slash == std::string_view::npos || url[0] == '/' || !is_type_name(url.substr(slash + 1))) return false;
  for (size_t i = 0; i < slash; ++i) {
    if (!is_url_character(url[i])) return false;
    if (url[i] == '%' && (hex_value(url[i + 1]) < 0 || hex_value(url[i + 2]) < 0)) return false;
  }
  return true;
}

}  // namespace pbtool
