// Every generator writes its descriptor as a run of literals: strings or characters with C's escapes, or
// bytes in hex, parted by nothing but commas and plus signs. So one scanner serves all the languages.
#include "base/ascii.h"
#include "base/base64.h"
#include "base/error.h"
#include "base/utf8.h"
#include "schema/recover/recover.h"

namespace pbtool {
namespace {

class LiteralScanner {
 public:
  LiteralScanner(std::string_view source, Descriptors& found) : rest_(source), found_(found) {}

  void run() {
    while (!rest_.empty()) {
      const char c = rest_[0];
      if (c == '"' || c == '\'') {
        read_quoted();
      } else if (take("0x")) {
        run_ += static_cast<char>(read_digits(16, 2));
      } else if (c == '#' || rest_.starts_with("//")) {
        skip_past("\n");
      } else if (take("/*")) {
        skip_past("*/");
      } else {
        if (!is_space(c) && c != ',' && c != '+') end_run();
        rest_.remove_prefix(1);
      }
    }
    // A descriptor that lost its end would still parse, without its last types and its syntax.
    const size_t whole = found_.size();
    end_run();
    if (found_.size() != whole) fail("the source is cut short inside its descriptor");
  }

 private:
  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void skip_past(std::string_view text) {
    const size_t at = rest_.find(text);
    rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + text.size());
  }

  char32_t read_digits(int base, int most) {
    char32_t value = 0;
    for (; most > 0 && !rest_.empty() && hex_value(rest_[0]) >= 0 && hex_value(rest_[0]) < base; --most) {
      value = value * static_cast<char32_t>(base) + static_cast<char32_t>(hex_value(rest_[0]));
      rest_.remove_prefix(1);
    }
    return value;
  }

  void read_quoted() {
    const std::string_view quote = rest_.substr(0, 1);
    rest_.remove_prefix(1);
    while (!rest_.empty() && !take(quote) && !take("\n")) {
      if (take("\\")) {
        read_escape();
      } else {
        run_ += rest_[0];
        rest_.remove_prefix(1);
      }
    }
  }

  void read_escape() {
    if (rest_.empty()) return;
    const char letter = rest_[0];
    if (is_digit(letter)) {
      run_ += static_cast<char>(read_digits(8, 3));
      return;
    }
    rest_.remove_prefix(1);
    if (letter == 'x') {
      run_ += static_cast<char>(read_digits(16, 2));
    } else if (letter == 'u' || letter == 'U') {  // Go's, for bytes that happen to be UTF-8
      char bytes[4];
      run_.append(bytes, write_character(bytes, read_digits(16, letter == 'u' ? 4 : 8) & 0x1FFFFF));
    } else {
      const size_t index = std::string_view("abtnvfr").find(letter);
      run_ += index == std::string_view::npos ? letter : static_cast<char>('\a' + index);
    }
  }

  void end_run() {
    if (run_.empty()) return;
    scan_bytes(run_, found_);
    // C#'s is base64, in which the tag of a descriptor's name begins with C.
    Buffer decoded;
    if (run_[0] == 'C' && decode_base64(decoded, run_) == std::string_view::npos)
      scan_bytes(decoded.view(), found_);
    run_.clear();
  }

  std::string_view rest_;
  Descriptors& found_;
  std::string run_;
};

}  // namespace

void scan_source(std::string_view source, Descriptors& found) { LiteralScanner(source, found).run(); }

}  // namespace pbtool
