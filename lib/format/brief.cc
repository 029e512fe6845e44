#include "format/brief.h"

#include "base/format.h"
#include "format/json/copy.h"
#include "format/text/lexer.h"
#include "format/text/numbered_printer.h"

namespace pbtool {
namespace {

constexpr size_t kLongestString = 2 * kLongestBriefBytes;

// A list that is longer than `longest` keeps only its first `shown` elements.
struct ListBounds {
  size_t longest;
  size_t shown;
};
constexpr ListBounds kOfScalars = {20, 8};
constexpr ListBounds kOfMessages = {100, 20};

std::string_view start_of(std::string_view text) {
  return text.substr(0, character_start(text, kBriefStart));
}

void cut_json(JsonLexer& lexer, JsonWriter& json) {
  constexpr Limits kNoLimits = {UINT32_MAX};
  const char first = lexer.peek();
  const char* start = lexer.token();
  if (first == '{') {
    json.open('{');
    lexer.for_each_member([&](std::string_view key) {
      json.key(key);
      cut_json(lexer, json);
    });
    return json.close('}');
  }
  if (first != '[') {
    const std::string_view text = first == '"' ? lexer.string("") : "";
    if (text.size() > kLongestString) return append_cut_value(json.out(), text.size(), start_of(text));
    lexer.rewind(start);
    return copy_json(lexer, json, kNoLimits, 0);
  }
  ListBounds bounds = kOfScalars;
  size_t count = 0;
  lexer.for_each_element([&] {
    if (count++ == 0 && lexer.peek() == '{' && !lexer.rest().starts_with(kBriefOpening)) bounds = kOfMessages;
    lexer.skip_value(kNoLimits, UINT32_MAX);
  });
  lexer.rewind(start);
  json.open('[');
  size_t index = 0;
  lexer.for_each_element([&] {
    if (count > bounds.longest && index++ >= bounds.shown) return lexer.skip_value(kNoLimits, UINT32_MAX);
    json.next();
    cut_json(lexer, json);
  });
  if (count > bounds.longest) {
    json.next();
    json.out().append(format(R"({}{} values in all"}})", kBriefOpening, count));
  }
  json.close(']');
}

// The printer gives each scalar a line, and each message its own lines between `name {` and `}`.
class TextCutter {
 public:
  TextCutter(Buffer& out, std::string_view text) : out_(out), rest_(text) {}

  void cut_fields() {
    while (!rest_.empty() && trim(line()) != "}") cut_list();
  }

 private:
  std::string_view line() const { return rest_.substr(0, std::min(rest_.find('\n'), rest_.size() - 1) + 1); }
  std::string_view take_line() {
    const std::string_view taken = line();
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // With its indentation, and the colon or space after it.
  std::string_view name() const {
    const std::string_view text = line();
    const size_t start = text.find_first_not_of(' ');
    return text[start] == '"' ? text : text.substr(0, std::min(text.find(' ', start), text.size() - 1) + 1);
  }

  void cut_list() {
    const std::string_view own = name();
    const bool has_messages = line().ends_with(" {\n");
    const bool is_map = has_messages && trim(rest_.substr(line().size())).starts_with("key: ");
    const ListBounds bounds = has_messages ? kOfMessages : kOfScalars;
    size_t count = 0;
    size_t shown_size = 0;
    for (; !rest_.empty() && name() == own; ++count) {
      if (count == bounds.shown) shown_size = out_.size();
      cut_field();
      if (count >= bounds.longest && !is_map) out_.truncate(shown_size);
    }
    if (count > bounds.longest && !is_map)
      out_.append(format("{}... ({}: {} values in all)\n", own.substr(0, own.find_first_not_of(' ')),
                         kBriefKey, count));
  }

  void cut_field() {
    const std::string_view text = take_line();
    if (text.ends_with(" {\n")) {
      out_.append(text);
      cut_fields();
      return out_.append(take_line());
    }
    const size_t quote = text.find('"');
    if (quote == std::string_view::npos || text.size() - quote <= kLongestString) return out_.append(text);
    lexer_.start_unchecked(text.substr(quote));
    const std::string_view value = lexer_.string();
    if (value.size() <= kLongestBriefBytes) return out_.append(text);
    const HighBytes high = high_bytes_for(value);
    out_.append(text.substr(0, quote));
    append_text_string(
        out_, high == HighBytes::kKeepUtf8 ? start_of(value) : value.substr(0, kBriefStart / 3), high);
    out_.append(format("... ({}: {} bytes)\n", kBriefKey, value.size()));
  }

  Buffer& out_;
  std::string_view rest_;
  TextLexer lexer_;
};

class CuttingPrinter final : public Printer {
 public:
  CuttingPrinter(const MakePrinter& whole, std::function<void(std::string_view)> cut)
      : whole_(whole(text_)), cut_(std::move(cut)) {}

  void print(const MessageType& type, const Value& message) override {
    with_cuts([&] { whole_->print(type, message); });
  }
  void print_scalar(const Field& field, const Value& value) override {
    with_cuts([&] { whole_->print_scalar(field, value); });
  }
  void print_entries(const FieldView& map) override {
    with_cuts([&] { whole_->print_entries(map); });
  }

 private:
  template <typename Print>
  void with_cuts(Print print_whole) {
    text_.clear();
    print_whole();
    cut_(text_.view());
  }

  Buffer text_;
  std::unique_ptr<Printer> whole_;
  std::function<void(std::string_view)> cut_;
};

}  // namespace

void append_cut_value(Buffer& out, uint64_t size, std::string_view start) {
  out.append(kBriefOpening.substr(0, kBriefOpening.size() - 1));
  append_json_string(out, format("{} bytes: {}...", size, start));
  out.push('}');
}

bool starts_with_brief_mark(std::string_view text) {
  if (text.starts_with("... (--brief")) return true;
  if (text.starts_with('{')) text = trim(text.substr(1));
  if (!text.starts_with("\"--brief\"")) return false;
  // A map of a program's options may have that key too.
  text = text.substr(std::min(text.find_first_not_of(": \t\r\n\"", kBriefKey.size() + 2), text.size()));
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  return digits != 0 &&
         (text.substr(digits).starts_with(" bytes: ") || text.substr(digits).starts_with(" values in all"));
}

std::unique_ptr<Printer> make_brief_json_printer(Buffer& out, const MakePrinter& whole, bool is_pretty) {
  return std::make_unique<CuttingPrinter>(whole, [&out, is_pretty](std::string_view text) {
    JsonLexer lexer;
    JsonWriter json(out, is_pretty);
    lexer.allow_brief_marks();
    lexer.start_unchecked(text);
    cut_json(lexer, json);
    out.push('\n');
  });
}

std::unique_ptr<Printer> make_brief_text_printer(Buffer& out, const MakePrinter& whole) {
  return std::make_unique<CuttingPrinter>(whole, [&out](std::string_view text) {
    Buffer cut;  // which, unlike `out`, never spills what may be taken back
    TextCutter(cut, text).cut_fields();
    out.append_large(cut.view());
  });
}

}  // namespace pbtool
