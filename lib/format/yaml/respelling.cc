#include "format/yaml/respelling.h"

#include <algorithm>
#include <bitset>
#include <charconv>
#include <vector>

#include "base/utf8.h"
#include "format/yaml/libyaml.h"
#include "format/yaml/lines.h"

namespace pbtool {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// A stand-in is a character of one page of 256. Its place there is its own code, or follows from this list.
constexpr char32_t kPageSize = 0x100;
constexpr char32_t kFirstWidePlace = 0xA0;
constexpr std::u32string_view kWideCharacters = U"\x2028\x2029\xFFFE\xFFFF";

// The start of a private use page that the text has no character from, escaped or not. It is 0 if there is
// none.
char32_t find_unused_page(std::string_view text) {
  constexpr char32_t kFirst = 0xF0000;
  std::bitset<512> is_used;
  for (size_t at = 0; at < text.size(); ++at) {
    uint32_t code = 0;
    if (static_cast<uint8_t>(text[at]) >= 0xF3) {
      code = read_character(text.data() + at, text.data() + text.size()).code;
    } else if (text[at] == 'U' && text.size() - at > 8) {
      std::from_chars(text.data() + at + 1, text.data() + at + 9, code, 16);
    }
    if (code >= kFirst && code <= 0x10FFFF) is_used.set((code - kFirst) / kPageSize);
  }
  for (char32_t page = 0; page < is_used.size(); ++page) {
    if (!is_used[page]) return kFirst + page * kPageSize;
  }
  return 0;
}

void append_character(std::string& out, char32_t code) {
  char bytes[4];
  out.append(bytes, write_character(bytes, code));
}

struct Replacement {
  // Where it is right. Only libyaml's tokens can tell whether it lies there.
  enum Scope : uint8_t { kAnywhere, kBetweenTokens, kBetweenTokensInBraces, kInLiteral, kInName };

  size_t at;
  char32_t with;
  Scope scope;
};

// Lists, in order, the characters that look as if they need replacing.
class ReplacementFinder {
 public:
  ReplacementFinder(std::string_view text, YamlVersion version, char32_t first_stand_in)
      : text_(text), version_(version), first_stand_in_(first_stand_in) {}

  std::vector<Replacement> find() && {
    for (size_t at = 0; at < text_.size();) {
      const size_t end = find_yaml_line_end(text_, at);
      const std::string_view line = text_.substr(at, end - at);
      find_in_rest(find_at_start(at, line), end);
      if (!trim(line).empty()) previous_line_ = line;
      at = end + 1;
    }
    return std::move(found_);
  }

 private:
  void add(size_t at, char32_t with, Replacement::Scope scope = Replacement::kAnywhere) {
    found_.push_back({at, with, scope});
  }

  void add_stand_in(size_t at, char32_t code, Replacement::Scope scope = Replacement::kAnywhere) {
    if (code >= kFirstWidePlace) code = kFirstWidePlace + static_cast<char32_t>(kWideCharacters.find(code));
    if (first_stand_in_ != 0) add(at, first_stand_in_ + code, scope);
  }

  // Returns where the rest of the line starts.
  size_t find_at_start(size_t at, std::string_view line) {
    if (!has_content_ && line.starts_with(kByteOrderMark)) {
      add(at, '\n');
      at += kByteOrderMark.size();
      line.remove_prefix(kByteOrderMark.size());
    }
    if (!has_content_ && line.starts_with('%') && !line.starts_with("%TAG")) add(at, '#');
    has_content_ = has_content_ || starts_yaml_content(line);
    // libyaml wants a --- after every "...", and a document before it.
    if (starts_with_yaml_marker(line, "...") && trim(line.substr(0, line.find('#'))) == "...") {
      for (size_t i = 0; i < 3; ++i) add(at + i, '-');
    }
    return at + find_leading_tabs(at, line);
  }

  // A tab may not indent, but it may follow the indentation or an indicator. Returns the size of all those.
  size_t find_leading_tabs(size_t at, std::string_view line) {
    const auto is_blank = [line](size_t i) { return i < line.size() && (line[i] == ' ' || line[i] == '\t'); };
    size_t size = 0;
    while (is_blank(size) || (is_blank(size + 1) && std::string_view("-?:").find(line[size]) != kNowhere))
      ++size;
    const size_t tab = line.substr(0, size).find('\t');
    if (tab == kNowhere) return size;
    const bool follows_indicator = line.find_first_not_of(' ') < tab;
    const std::string_view header = trim(previous_line_.substr(0, previous_line_.find(" #")));
    if (tab != 0 && !follows_indicator &&
        (header.ends_with('|') || header.ends_with("|-") || header.ends_with("|+"))) {
      add_stand_in(at + tab, '\t', Replacement::kInLiteral);
      return size;
    }
    const std::string_view rest = trim(line.substr(tab));
    const bool is_entry = rest.size() != trim(line.substr(size)).size() || rest.ends_with(':') ||
                          rest.find(": ") != kNowhere || rest.find(":\t") != kNowhere;
    if (follows_indicator || rest.empty() || std::string_view("#[{").find(rest[0]) != kNowhere ||
        (tab != 0 && !is_entry)) {
      for (size_t i = tab; i < size; ++i) {
        if (line[i] == '\t') add(at + i, ' ', Replacement::kBetweenTokens);
      }
    }
    return size;
  }

  void find_in_rest(size_t at, size_t end) {
    const auto is_among = [](char c, std::string_view set) { return set.find(c) != kNowhere; };
    bool is_in_name = false;
    bool is_escaped = false;
    for (size_t size = 1; at < end; at += size) {
      const Character character = read_character(text_.data() + at, text_.data() + end);
      const char c = text_[at];
      const char next = at + 1 < end ? text_[at + 1] : ' ';
      size = std::max<size_t>(character.size, 1);
      const bool escapes_quote = c == '\\' && next == '\'' && !is_escaped;
      const bool starts_word =
          is_among(c, ":?") && is_among(last_visible_, "[{,:") && !is_among(next, " \t,[]{}");
      if (escapes_quote || starts_word || needs_stand_in(character.code)) {
        add_stand_in(at, character.code);
      } else if (is_in_name && (size > 1 || is_among(c, "./@$+=~()"))) {
        add(at, '_', Replacement::kInName);
      } else if (c == ':' && is_among(next, ",}")) {
        add(at, ' ', Replacement::kBetweenTokensInBraces);
      }
      is_in_name = c == '&' || c == '*' || (is_in_name && !is_among(c, " \t,[]{}"));
      is_escaped = c == '\\' && !is_escaped;
      if (!is_space(c)) last_visible_ = c;
    }
  }

  bool needs_stand_in(char32_t code) const {
    if (code == 0x85 || code == 0x2028 || code == 0x2029) return version_ == YamlVersion::k12;
    return (is_control(code) && code != '\t' && code != 0) || code == 0xFFFE || code == 0xFFFF;
  }

  std::string_view text_;
  YamlVersion version_;
  char32_t first_stand_in_;
  std::vector<Replacement> found_;
  std::string_view previous_line_;  // that is not blank
  char last_visible_ = ' ';
  bool has_content_ = false;
};

std::string with_replacements(std::string_view text, const std::vector<Replacement>& replacements) {
  std::string result;
  result.reserve(text.size() + 3 * replacements.size());
  size_t copied = 0;
  for (const Replacement& replacement : replacements) {
    result += text.substr(copied, replacement.at - copied);
    append_character(result, replacement.with);
    copied = replacement.at + read_character(text.data() + replacement.at, text.data() + text.size()).size;
  }
  result += text.substr(copied);
  return result;
}

// `token` is the first one that ends after the replacement.
bool is_in_scope(const Replacement& replacement, const YamlToken& token) {
  const bool is_inside = replacement.at >= token.begin;
  switch (replacement.scope) {
    case Replacement::kBetweenTokens: return !is_inside;
    case Replacement::kBetweenTokensInBraces: return !is_inside && token.is_in_braces;
    case Replacement::kInLiteral: return is_inside && token.kind == YamlToken::kLiteral;
    case Replacement::kInName: return is_inside && token.kind == YamlToken::kName;
    default: return true;
  }
}

// Scans the text with all of them made, to see where each one lies.
void drop_out_of_scope(std::string_view text, std::vector<Replacement>& replacements) {
  const std::string probe = with_replacements(text, replacements);
  Libyaml scanner(text, probe);
  std::optional<YamlToken> token = YamlToken();
  size_t kept = 0;
  for (const Replacement& replacement : replacements) {
    if (replacement.scope != Replacement::kAnywhere) {
      while (token && token->end <= replacement.at) token = scanner.next_token();
      if (!token || !is_in_scope(replacement, *token)) continue;
    }
    replacements[kept++] = replacement;
  }
  replacements.resize(kept);
}

}  // namespace

bool must_respell_yaml(std::string_view text, YamlVersion version) {
  const auto has = [text](std::string_view part) { return text.find(part) != kNowhere; };
  return has(kByteOrderMark) ||
         (version == YamlVersion::k12 && (has("\xC2\x85") || has("\xE2\x80\xA8") || has("\xE2\x80\xA9")));
}

RespelledYaml::RespelledYaml(std::string_view text, YamlVersion version)
    : text_(text), first_stand_in_(find_unused_page(text)) {
  std::vector<Replacement> replacements = ReplacementFinder(text, version, first_stand_in_).find();
  if (replacements.empty()) return;
  drop_out_of_scope(text, replacements);
  input_ = with_replacements(text, replacements);
}

std::string_view RespelledYaml::restore(std::string_view value, bool is_double_quoted) {
  if (input_.empty() || first_stand_in_ == 0 || value.find_first_of("\xF3\xF4") == kNowhere) return value;
  restored_.clear();
  for (const char *at = value.data(), *end = at + value.size(); at != end;) {
    const Character character = read_character(at, end);
    const size_t size = std::max<size_t>(character.size, 1);
    const char32_t place = character.code - first_stand_in_;
    if (place >= kPageSize) {
      restored_.append(at, size);
    } else if (place != '\\' || !is_double_quoted) {
      append_character(restored_,
                       place < kFirstWidePlace ? place : kWideCharacters.at(place - kFirstWidePlace));
    }
    at += size;
  }
  return restored_;
}

}  // namespace pbtool
