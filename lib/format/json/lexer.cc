#include "format/json/lexer.h"

#include <limits>

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "format/brief.h"

namespace pbtool {
namespace {

// The end of the number that starts at `at`, or nullptr if it is not one.
const char* scan_number(const char* at, const char* end) {
  const auto digits = [&] {
    const char* start = at;
    if (end - at >= static_cast<ptrdiff_t>(kBlockSize))
      at = find_match(at, end, [](Block b) { return (b < '0') | (b > '9'); });
    while (at != end && is_digit(*at)) ++at;  // a quoted number is too short to be worth a block
    return at != start;
  };
  const auto take = [&](char one, char other) {
    return at != end && (*at == one || *at == other) && ++at != nullptr;
  };
  take('-', '-');
  if (!take('0', '0') && !digits()) return nullptr;
  if (take('.', '.') && !digits()) return nullptr;
  if (take('e', 'E')) {
    take('+', '-');
    if (!digits()) return nullptr;
  }
  return at;
}

// Which of YAML's .inf, -.inf and .nan the text starts with, if any.
std::string_view not_finite_word(std::string_view text) {
  for (const std::string_view word : {".inf", "-.inf", ".nan"}) {
    if (text.starts_with(word)) return word;
  }
  return {};
}

}  // namespace

bool starts_as_json_object(std::string_view bytes) {
  if (!bytes.starts_with('{')) return false;
  const std::string_view members = trim(bytes.substr(1));
  return (members.starts_with('"') || members.starts_with('}')) && !has_control_bytes(bytes);
}
bool is_json_number(std::string_view text) {
  const char* end = text.data() + text.size();
  return !text.empty() && scan_number(text.data(), end) == end;
}

bool JsonLexer::take_capitalized(std::string_view word) {
  if (lower_case(peek_word()) != word) return false;
  at_ += word.size();
  return true;
}

std::optional<double> JsonLexer::take_not_finite() {
  peek();
  const std::string_view word = not_finite_word(rest());
  if (word.empty()) return std::nullopt;
  at_ += word.size();
  if (word == ".nan") return std::numeric_limits<double>::quiet_NaN();
  return word == ".inf" ? std::numeric_limits<double>::infinity() : -std::numeric_limits<double>::infinity();
}

std::string_view JsonLexer::number(std::string_view what) {
  if (!at_number()) fail_token(what);
  const char* stop = scan_number(at_, end_);
  if (stop == nullptr || (stop != end_ && (is_word(*stop) || *stop == '.'))) {
    if (has_yaml_words()) fail_token(what);
    for (stop = at_ + 1; stop != end_ && (is_word(*stop) || *stop == '.');) ++stop;
    const std::string_view text(at_, stop);
    fail(format("{} is not a JSON number", excerpt(text)), text == "-Infinity" ? "write it in quotes" : "");
  }
  at_ = stop;
  return {token_, stop};
}

std::string_view JsonLexer::escaped_string() {
  const char* opening = token_;
  scratch_.clear();
  for (const char* plain = opening + 1;; plain = at_, at_ = find_string_break(at_)) {
    scratch_.append({plain, at_});
    if (at_ == end_ || (*at_ == '\\' && at_ + 1 == end_)) fail_unclosed(opening, "string");
    token_ = at_;
    if (*at_ == '"') break;
    if (*at_ != '\\') {
      fail(format("{} is inside a string", describe_character({at_, end_})),
           "close the string, or write the character as an escape such as \\n or \\t");
    }
    append_escape();
  }
  ++at_;
  token_ = opening;
  return scratch_.view();
}

void JsonLexer::append_escape() {
  const char c = at_[1];
  at_ += 2;
  if (c != 'u') {
    constexpr std::string_view kLetters = "\"\\/nrtbf";
    constexpr std::string_view kMeanings = "\"\\/\n\r\t\b\f";
    const size_t index = kLetters.find(c);
    if (index == std::string_view::npos) {
      fail(format("a backslash before {} is not a JSON escape", describe_character({at_ - 1, end_})),
           "write a backslash itself as \\\\");
    }
    return scratch_.push(kMeanings[index]);
  }
  char32_t code = read_hex(4);
  if (code >= 0xD800 && code < 0xDC00 && std::string_view(at_, end_).starts_with("\\u")) {
    at_ += 2;
    const char32_t low = read_hex(4);
    if (low >= 0xDC00 && low <= 0xDFFF) code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
  }
  if (is_surrogate(code)) fail(format("\\u{:04x} is half of a surrogate pair", static_cast<uint32_t>(code)));
  scratch_.commit(write_character(scratch_.reserve(4), code));
}

void JsonLexer::skip_value(const Limits& limits, uint32_t depth_left) {
  const char c = peek();
  if (c == '{' || c == '[') {
    if (depth_left == 0) throw too_deep(limits);
    const auto inner = [&](auto... /*key*/) { skip_value(limits, depth_left - 1); };
    return c == '{' ? for_each_member(inner) : for_each_element(inner);
  }
  if (c == '"') {
    string("a value");
  } else if (!take_word("true") && !take_word("false") && !take_word("null")) {
    if (!has_yaml_words() || !take_not_finite()) number("a value");
  }
}

void JsonLexer::refuse_brief_mark() const {
  if (!takes_brief_marks_ && starts_with_brief_mark({token_, end_})) fail(kCutByBrief, kBriefRemedy);
}

void JsonLexer::fail_unended(const char* opened) {
  const bool object = *opened == '{';
  if (at_end()) fail_unclosed(opened, object ? "object" : "array");
  fail_token(object ? R"("," or "}")" : R"("," or "]")");
}

void JsonLexer::fail_token(std::string_view what) const {
  const std::string_view rest(token_, end_);
  if (has_yaml_words()) {
    if (not_finite_word(rest).empty()) fail_expected(what);
    fail(format("expected {}, found the number {}", what, not_finite_word(rest)));
  }
  const std::string_view word(token_, end_of_word(token_));
  std::string remedy;
  if (rest.starts_with('\'')) remedy = "JSON strings take double quotes";
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#'))
    remedy = "JSON has no comments";
  if (word == "NaN" || word == "Infinity") remedy = "write it in quotes";
  if (word == "True" || word == "False" || word == "None") remedy = "JSON spells them true, false and null";
  if ((rest.starts_with('}') || rest.starts_with(']')) && trim({text_.data(), token_}).ends_with(',')) {
    remedy = "JSON allows no comma before a closing bracket";
  }
  fail_expected(what, std::move(remedy));
}

}  // namespace pbtool
