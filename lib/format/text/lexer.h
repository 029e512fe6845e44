// The tokens of text format. The parser knows from the schema what comes next, and asks for that.
// Views that are returned are valid until the next string or bracketed name is read.
#pragma once

#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/number_text.h"
#include "format/scanner.h"

namespace pbtool {

class TextLexer : public Scanner {
 public:
  // The first character of the next token, or 0 at the end.
  [[gnu::always_inline]] char peek() {
    while (at_ != end_) {
      const char c = *at_;
      if (c > '#' || (c != '#' && !is_space(c))) {
        token_ = at_;
        return c;
      }
      if (c == '\n') {
        skip_line_start();
      } else if (c == '#') {
        skip_comment();
      } else {
        ++at_;
      }
    }
    token_ = at_;
    return 0;
  }

  bool take(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  bool at_identifier() {
    const char c = peek();
    return is_letter(c) || c == '_';
  }
  bool at_string() {
    const char c = peek();
    return c == '"' || c == '\'';
  }

  // After at_identifier().
  std::string_view identifier() {
    at_ = end_of_word(at_);
    return {token_, at_};
  }

  // One literal, or several in a row joined.
  std::string_view string();

  // After at_string(): one literal as it is written, with its quotes.
  std::string_view literal() {
    const char* start = at_;
    scratch_.clear();
    append_literal();
    return {start, at_};
  }

  // An extension name or an Any's URL, with its brackets and without any space inside them.
  std::string_view bracketed_name();

  // A number, or a word such as inf, with its sign. Throws "expected `what`" if neither is there.
  struct Number {
    bool negative;
    std::string_view digits;

    std::string text() const { return (negative ? "-" : "") + std::string(digits); }
  };
  Number number(std::string_view what);

 private:
  void skip_comment();
  void append_literal();
  void append_escape();

  Buffer scratch_;
};

// Decimal, octal or hexadecimal. kFraction stands for anything that is not an integer literal.
IntegerStatus parse_integer_literal(TextLexer::Number number, Integer& result);

// Decimal with an optional f, or inf, infinity or nan in any case.
template <typename Real>
std::optional<Real> parse_real_literal(TextLexer::Number number);

// Whether `url` can stand between brackets as the type of an Any.
bool is_bracketable_url(std::string_view url);

}  // namespace pbtool
