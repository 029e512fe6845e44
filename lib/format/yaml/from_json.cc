#include "format/yaml/from_json.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/format.h"
#include "base/plain_string.h"
#include "base/quote.h"
#include "base/threads.h"
#include "base/utf8.h"
#include "format/json/lexer.h"
#include "format/yaml/plain_scalars.h"

namespace pbtool {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

// What JSON lets stand in a string but YAML does not: line breaks of YAML 1.1, and non-characters.
constexpr std::pair<std::string_view, std::string_view> kYamlEscapes[] = {{"\xE2\x80\xA8", "\\u2028"},
                                                                          {"\xE2\x80\xA9", "\\u2029"},
                                                                          {"\xEF\xBB\xBF", "\\ufeff"},
                                                                          {"\xEF\xBF\xBE", "\\ufffe"},
                                                                          {"\xEF\xBF\xBF", "\\uffff"}};

bool needs_escapes(std::string_view text) {
  return !is_plain_text(text) || text.find_first_of("\r\t") != kNotFound ||
         std::any_of(std::begin(kYamlEscapes), std::end(kYamlEscapes),
                     [text](const auto& escape) { return text.find(escape.first) != kNotFound; });
}

// Up to eight letters as one number, whatever their case.
constexpr uint64_t folded(std::string_view letters) {
  uint64_t number = 0;
  for (const char letter : letters) number = number << 8 | static_cast<uint8_t>(letter | 0x20);
  return number;
}

[[gnu::always_inline]] inline bool is_reserved_word(std::string_view text) {
  constexpr uint64_t kWords[] = {folded("y"),   folded("n"),    folded("yes"),   folded("no"),  folded("on"),
                                 folded("off"), folded("true"), folded("false"), folded("null")};
  return text.size() <= 5 &&
         std::find(std::begin(kWords), std::end(kWords), folded(text)) != std::end(kWords);
}

// Errs on the side of quoting: numbers in any base, sexagesimals and dates are all spelled with these.
bool may_be_number(std::string_view text) {
  const bool has_base = text.size() > 1 && text[0] == '0' && is_letter(text[1]);
  const std::string_view spelling = has_base ? "0123456789abcdefABCDEFxXoO_" : "0123456789eEtTzZ_.,:+- ";
  if (text.find_first_not_of(spelling) == kNotFound) return std::count(text.begin(), text.end(), '.') < 2;
  // A zero starts some numbers that mix the two spellings, such as 0e-5 and 0_x1F.
  return text[0] == '0' && read_plain_scalar(text, YamlVersion::k11).type != PlainScalar::kString;
}

[[gnu::always_inline]] inline bool can_be_plain(std::string_view text, bool is_word) {
  if (text.empty() || text.back() == ' ' || text.back() == ':') return false;
  const bool is_flag = text.size() > 2 && text.starts_with("--") && is_letter(text[2]);
  const bool starts_well = is_letter(text[0]) || is_digit(text[0]) || text[0] == '/' || text == "." ||
                           is_flag || static_cast<signed char>(text[0]) < 0;
  return starts_well && !(is_digit(text[0]) ? may_be_number(text) : is_reserved_word(text)) &&
         (is_word || (text.find('\n') == kNotFound && text.find(": ") == kNotFound &&
                      text.find(" #") == kNotFound && !needs_escapes(text)));
}

// Spaces at the end of a line would not survive an editor, and those at the start would pass for indentation.
bool can_be_block(std::string_view text) {
  return text.find('\n') != kNotFound && !is_space(text[0]) && !text.ends_with("\n\n") &&
         !text.ends_with(' ') && text.find(" \n") == kNotFound && !needs_escapes(text);
}

class YamlWriter {
 public:
  YamlWriter(Buffer& out, std::string_view json, size_t threads) : out_(out), threads_(threads) {
    json_.start_unchecked(json);
  }

  // Where a value stands: what has been written of its first line.
  enum class After : uint8_t { kNothing, kKey, kDash };

  // `indent` is that of the lines of a nested mapping.
  void write_value(After after, size_t indent) {
    const char c = json_.peek();
    if (c == '"' && write_word(after == After::kKey ? 1 : 0, '\n')) return;
    const std::string_view rest = json_.rest();
    const bool is_empty = rest.starts_with("{}") || rest.starts_with("[]");
    if ((c == '{' || c == '[') && !is_empty) return write_collection(c, after, indent);
    if (after == After::kKey) out_.push(' ');
    if (is_empty) {
      out_.append(rest.substr(0, 2));
      json_.rewind(rest.data() + 2);
    } else if (c == '"') {
      const std::string_view text = json_.string("");
      if (after != After::kNothing && can_be_block(text)) return write_block(text, indent);
      write_string(text);
    } else if (json_.at_number()) {
      write_number(json_.number(""));
    } else {
      json_.skip_value(Limits(), 0);
      out_.append({rest.data(), json_.rest().data()});
    }
    out_.push('\n');
  }

 private:
  static constexpr ptrdiff_t kPieceSize = ptrdiff_t{64} << 10;
  static constexpr size_t kLongestSimpleKey = 128;  // escaped, it stays within YAML's 1,024 characters

  void write_collection(char opening, After after, size_t indent) {
    if (indent > deepest_indent_) fail("nested too deep for a guess");
    if (after == After::kKey) out_.push('\n');
    if (after == After::kKey && opening == '[') indent -= 2;  // a list stands right under its key
    bool line_is_started = after == After::kDash;
    const auto start_line = [&] {
      if (!std::exchange(line_is_started, false)) write_indent(indent);
    };
    if (opening == '[') {
      const char* const first = json_.rest().data();
      return json_.for_each_element([&] {
        start_line();
        write_element(indent);
        if (threads_ > 1 && json_.rest().data() - first >= kPieceSize &&
            json_.rest().size() >= 16 * kPieceSize)
          share_list(indent);
      });
    }
    json_.for_each_item('{', '}', "", [&] {
      start_line();
      if (json_.peek() != '"' || !write_word(0, ':')) write_key(json_.string(""), indent);
      if (!json_.take(':')) json_.fail_token("");
      write_value(After::kKey, indent + 2);
    });
  }

  [[gnu::noinline]] void write_key(std::string_view key, size_t indent) {
    if (key.size() > kLongestSimpleKey) out_.append("? ");
    write_string(key);
    if (key.size() > kLongestSimpleKey) {
      out_.push('\n');
      write_indent(indent);
    }
    out_.push(':');
  }

  void write_element(size_t indent) {
    out_.append("- ");
    write_value(After::kDash, indent + 2);
  }

  // Writes the elements that start before `stop`. Returns false if the list has ended.
  bool write_elements(size_t indent, const char* stop) {
    while (json_.rest().data() < stop) {
      if (!json_.take(',')) return false;
      write_indent(indent);
      write_element(indent);
    }
    return true;
  }

  // As in format/shared_parsing.h, each thread guesses where an element starts, and its result counts only if
  // the piece before has ended exactly there.
  [[gnu::noinline]] void share_list(size_t indent) {
    struct Result {
      std::string_view json;
      Buffer yaml;
    };
    const std::string_view rest = json_.rest();
    if (!rest.starts_with(',')) return;
    const std::string_view sign = rest.substr(0, rest[1] == '{' ? rest.substr(0, 200).find(':') + 1 : 1);
    const size_t threads = std::exchange(threads_, 1);
    OrderedWork work = {rest.size() / kPieceSize, std::min(threads, kMostThreads), {}, {}};
    std::vector<Result> results(work.slots());
    work.make = [&](size_t piece, size_t /*thread*/, size_t slot) {
      Result& result = results[slot];
      const std::string_view view = rest.substr(piece * kPieceSize, 2 * kPieceSize);
      const std::string_view text = view.substr(std::min<size_t>(view.find(sign), kPieceSize));
      result.yaml.clear();
      try {
        YamlWriter helper(result.yaml, text, 1);
        helper.deepest_indent_ = indent + 200;
        helper.write_elements(indent, view.data() + kPieceSize);
        result.json = helper.json_.at_end() ? text.substr(0, 0) : helper.json_.before();
      } catch (const Error&) {
        result.json = text.substr(0, 0);
      }
    };
    bool has_paid = false;
    work.take = [&](size_t piece, size_t slot) {
      const Result& result = results[slot];
      if (!write_elements(indent, result.json.data())) return false;
      if (result.json.empty() || json_.rest().data() != result.json.data()) return true;
      out_.append_large(result.yaml.view());
      json_.rewind(result.json.data() + result.json.size());
      has_paid = piece >= work.slots();
      return true;
    };
    work.run();
    if (has_paid) threads_ = threads;
  }

  void write_indent(size_t indent) {
    out_.commit(write_spaces(out_.reserve(indent + kSpacesAtOnce), indent));
  }

  // Most strings are one short word that needs no quotes. If the next one is, this copies it, after `spaces`
  // and before `mark`.
  [[gnu::always_inline]] bool write_word(size_t spaces, char mark) {
    const std::string_view rest = json_.rest().substr(1);
    if (rest.size() < kLongestSimpleKey) return false;
    char* const start = write_byte(out_.reserve(kLongestSimpleKey + 2), ' ') - 1 + spaces;
    for (size_t done = 0; done != kLongestSimpleKey; done += 2 * kBlockSize) {
      uint32_t breaks = 0;
      for (const size_t offset : {size_t{0}, kBlockSize}) {
        const Block b = load_block(rest.data() + done + offset);
        store_block(start + done + offset, b);
        breaks |= match_bits(needs_json_escape(b) | (b == ' ')) << offset;
      }
      if (breaks == 0) continue;
      const std::string_view word = rest.substr(0, done + std::countr_zero(breaks));
      if (rest[word.size()] != '"' || !can_be_plain(word, true)) return false;
      out_.commit(write_byte(start + word.size(), mark));
      json_.rewind(rest.data() + word.size() + 1);
      return true;
    }
    return false;
  }

  [[gnu::noinline]] void write_string(std::string_view text) {
    if (can_be_plain(text, false)) return out_.append(text);
    if (std::all_of(text.begin(), text.end(), [](char c) { return static_cast<signed char>(c) >= 0; }))
      return void(append_json_string(out_, text));
    quoted_.clear();
    append_json_string(quoted_, text);
    for (std::string_view rest = quoted_.view(); !rest.empty();) {
      const auto* escape = std::find_if(std::begin(kYamlEscapes), std::end(kYamlEscapes),
                                        [rest](const auto& each) { return rest.starts_with(each.first); });
      const bool found = escape != std::end(kYamlEscapes);
      const size_t size =
          found ? escape->first.size() : std::min(rest.find_first_of("\xE2\xEF", 1), rest.size());
      out_.append(found ? escape->second : rest.substr(0, size));
      rest.remove_prefix(size);
    }
  }

  [[gnu::noinline]] void write_block(std::string_view text, size_t indent) {
    out_.append(text.ends_with('\n') ? "|\n" : "|-\n");
    if (text.ends_with('\n')) text.remove_suffix(1);
    for (const std::string_view line : split(text, '\n')) {
      if (!line.empty()) write_indent(indent);
      out_.append(line);
      out_.push('\n');
    }
  }

  // To YAML 1.1 a real has a point, and -0 without one is the integer 0.
  void write_number(std::string_view number) {
    const size_t exponent = std::min(number.find('e'), number.size());
    out_.append(number.substr(0, exponent));
    if ((exponent != number.size() || number == "-0") && number.find('.') == kNotFound) out_.append(".0");
    out_.append(number.substr(exponent));
  }

  Buffer& out_;
  size_t threads_;
  size_t deepest_indent_ = SIZE_MAX;  // a wrong guess may take a string of brackets for lists
  JsonLexer json_;
  Buffer quoted_;
};

}  // namespace

void append_yaml(Buffer& out, std::string_view json, size_t threads) {
  YamlWriter(out, json, threads).write_value(YamlWriter::After::kNothing, 0);
}

}  // namespace pbtool
