// What the text-format and JSON lexers share: a position in UTF-8 text, and errors that point at a token.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "base/ascii.h"
#include "base/block.h"
#include "base/error.h"

namespace pbtool {

// The end of the letters, digits and underscores from `at` on.
[[gnu::always_inline]] inline const char* end_of_word(const char* at, const char* end) {
  return find_match(at, end, [](Block b) {
    const Block lower = b | 0x20;
    return ~(((lower >= 'a') & (lower <= 'z')) | ((b >= '0') & (b <= '9')) | (b == '_'));
  });
}

class Scanner {
 public:
  // Throws if the input is not UTF-8.
  void start(std::string_view input, size_t threads = 1);

  // For a part of a text that was checked whole.
  void start_unchecked(std::string_view text);

  bool at_end() const { return at_ == end_; }
  std::string_view rest() const { return {at_, end_}; }
  void advance() { ++at_; }

  // What has been passed.
  std::string_view before() const { return {text_.data(), at_}; }

  // The start of the token that was last looked at. Errors point there.
  const char* token() const { return token_; }
  void point_at(const char* token) { token_ = token; }
  void rewind(const char* token) { at_ = token_ = token; }

  // Makes the input seem to end there. Returns where it ended before.
  const char* end_at(const char* end) { return std::exchange(end_, end); }

  // Gives a diagnostic the line and column of the token.
  void place(Diagnostic& diagnostic) const;

  // Throws "expected `what`, found" the token, which must be the next one.
  [[noreturn]] void fail_expected(std::string_view what, std::string remedy = {}) const;

  // Throws for the end of the input inside the bracket or quote at `opening`.
  [[noreturn]] void fail_unclosed(const char* opening, std::string_view what);

 protected:
  const char* end_of_word(const char* at) const { return pbtool::end_of_word(at, end_); }

  // Steps over a line feed and the indentation after it.
  void skip_line_start() {
    at_ = find_match(at_ + 1, end_, [](Block b) { return b != ' '; });
  }

  // Reads exactly `count` hexadecimal digits, or throws.
  char32_t read_hex(int count);

  std::string_view text_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  const char* token_ = nullptr;
  std::optional<bool> has_line_feeds_;  // once it has been asked
};

}  // namespace pbtool
