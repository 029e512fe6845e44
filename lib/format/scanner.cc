#include "format/scanner.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "format/brief.h"

namespace pbtool {

void Scanner::start(std::string_view input, size_t threads) {
  start_unchecked(checked_text(input.empty() ? "" : input, threads));
}

void Scanner::start_unchecked(std::string_view text) {
  text_ = text;
  has_line_feeds_.reset();
  at_ = token_ = text_.data();
  end_ = at_ + text_.size();
}

void Scanner::place(Diagnostic& diagnostic) const { set_position(diagnostic, text_, token_); }

void Scanner::fail_expected(std::string_view what, std::string remedy) const {
  const std::string_view rest(token_, end_);
  if (starts_with_brief_mark(rest)) fail(kCutByBrief, kBriefRemedy);
  const std::string_view word(token_, end_of_word(token_));
  std::string found = word.empty() ? describe_character(rest) : excerpt(word);
  if (rest.starts_with('"')) found = "a string";
  if (found.starts_with("a typographic quote"))
    remedy = "use straight quotes (\"); word processors replace them";
  fail(format("expected {}, found {}", what, found), std::move(remedy));
}

void Scanner::fail_unclosed(const char* opening, std::string_view what) {
  token_ = opening;
  fail(format("the {} that opens here is never closed: the input ends first", what));
}

char32_t Scanner::read_hex(int count) {
  char32_t value = 0;
  for (int i = 0; i < count; ++i, ++at_) {
    if (at_ == end_ || hex_value(*at_) < 0) fail(format("this escape needs {} hexadecimal digits", count));
    value = value << 4 | static_cast<char32_t>(hex_value(*at_));
  }
  return value;
}

}  // namespace pbtool
