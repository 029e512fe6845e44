// The tokens and punctuation of JSON (RFC 8259). Numbers stay text, so that no digit is lost.
// A string that is returned is valid until the next one is read.
#pragma once

#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "base/limits.h"
#include "format/scanner.h"

namespace pbtool {

// YAML is read by way of JSON, and some of its words mean what only the schema can tell. So they stay in that
// JSON unquoted: .inf, -.inf and .nan, and true, false and null with their capitals.
enum class JsonWords : bool { kOwn, kYaml };

// The bytes at which a string ends, has an escape, or is broken.
constexpr auto is_json_string_break = [](Block b) { return (b == '"') | (b == '\\') | ((b & ~0x1F) == 0); };

[[gnu::always_inline]] inline const char* skip_json_space(const char* at, const char* end) {
  if (at == end || *at > ' ') return at;
  return find_match(at, end, [](Block b) { return (b != ' ') & (b != '\n') & (b != '\r') & (b != '\t'); });
}

class JsonLexer : public Scanner {
 public:
  // For JSON that has just been printed, and may have the marks of --brief.
  void allow_brief_marks() { takes_brief_marks_ = true; }
  void set_words(JsonWords words) { words_ = words; }
  JsonWords words() const { return words_; }
  bool has_yaml_words() const { return words_ == JsonWords::kYaml; }

  // The first character of the next token, or 0 at the end.
  [[gnu::always_inline]] char peek() {
    token_ = at_ = skip_json_space(at_, end_);
    return at_ != end_ ? *at_ : '\0';
  }

  bool take(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  // true, false or null.
  bool take_word(std::string_view word) {
    if (peek() != word[0] || std::string_view(at_, end_of_word(at_)) != word)
      return has_yaml_words() && is_upper(peek()) && take_capitalized(word);
    at_ += word.size();
    return true;
  }

  // The letters, digits and underscores that come next.
  std::string_view peek_word() {
    peek();
    return {at_, end_of_word(at_)};
  }

  // YAML's .inf, -.inf or .nan, if one is next.
  std::optional<double> take_not_finite();

  bool at_number() {
    const char c = peek();
    return is_digit(c) || c == '-';
  }

  // Each throws "expected `what`" if something else is next.
  std::string_view string(std::string_view what) {
    if (peek() != '"') fail_token(what);
    const char* start = at_ + 1;
    at_ = find_string_break(start);
    if (at_ == end_ || *at_ != '"') return escaped_string();
    return {start, at_++};
  }
  std::string_view number(std::string_view what);

  // Calls `member(key)` for each member of the object that comes next. It must read the value.
  // Until it does, errors point at the key.
  template <typename Member>
  void for_each_member(Member member) {
    for_each_item('{', '}', "an object", [&] { member(key()); });
  }

  // Reads a member's key and the colon after it.
  [[gnu::always_inline]] std::string_view key() {
    const std::string_view text = string("a key in double quotes");
    const char* key_token = token_;
    if (!take(':')) fail_token("\":\"");
    token_ = key_token;
    if (text.starts_with('-')) [[unlikely]] {
      refuse_brief_mark();
    }
    return text;
  }

  // Calls `element()` for each element of the array that comes next.
  template <typename Element>
  void for_each_element(Element element) {
    for_each_item('[', ']', "an array", element);
  }

  // Checks the value that comes next and steps over it.
  void skip_value(const Limits& limits, uint32_t depth_left);

  // fail_expected(), with the remedy for what people take to be JSON but is not.
  [[noreturn]] void fail_token(std::string_view what) const;

  // Calls `item()` for all that lies between the commas in the brackets that come next.
  template <typename Item>
  void for_each_item(char opening, char closing, std::string_view what, Item item) {
    if (!take(opening)) fail_token(what);
    const char* opened = token_;
    if (take(closing)) return;
    do {
      item();
    } while (take(','));
    if (!take(closing)) fail_unended(opened);
  }

 private:
  const char* find_string_break(const char* at) const { return find_match(at, end_, is_json_string_break); }

  void refuse_brief_mark() const;
  bool take_capitalized(std::string_view word);
  std::string_view escaped_string();
  void append_escape();
  [[noreturn]] void fail_unended(const char* opened);

  Buffer scratch_;
  JsonWords words_ = JsonWords::kOwn;
  bool takes_brief_marks_ = false;
};

// Whether bytes start as a JSON object does. A brace alone is also the tag of group 15.
bool starts_as_json_object(std::string_view bytes);
// Whether all of `text` is a JSON number.
bool is_json_number(std::string_view text);

}  // namespace pbtool
