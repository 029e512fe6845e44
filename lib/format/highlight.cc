#include "format/highlight.h"

#include <algorithm>
#include <string>

#include "base/ascii.h"
#include "base/color.h"

namespace pbtool {
namespace {

bool is_punctuation(char c) { return std::string_view(" {}[]<>:,").find(c) != std::string_view::npos; }

size_t token_size(std::string_view rest, bool first) {
  if (rest[0] == '#') return rest.size();
  size_t size = 1;
  if (rest[0] == '"') {
    while (size < rest.size() && rest[size] != '"') size += rest[size] == '\\' ? 2 : 1;
    return std::min(size + 1, rest.size());
  }
  // An extension's name or an Any's URL, as opposed to a JSON array.
  if (const size_t close = first && rest[0] == '[' ? rest.find(']') : 0;
      close > 1 && close < rest.size() - 1) {
    if (is_letter(rest[1]) && (rest[close + 1] == ':' || rest[close + 1] == ' ')) return close + 1;
  }
  if (is_punctuation(rest[0])) return 1;
  while (size < rest.size() && !is_punctuation(rest[size])) ++size;
  return size;
}

void append_line(std::string& out, std::string_view rest) {
  for (bool first = true; !rest.empty();) {
    const std::string_view token = rest.substr(0, token_size(rest, first));
    rest.remove_prefix(token.size());
    first = first && token == " ";
    if (token.size() == 1 && is_punctuation(token[0])) {
      out += token;
    } else if (token[0] == '#' || token == "---") {
      out += colored(Color::kFaint, token);
    } else if (rest.starts_with(':') || rest.starts_with(" {") || rest.starts_with(" <")) {
      out += colored(Color::kBlue, token);
    } else {
      out += colored(token[0] == '"' ? Color::kGreen : Color::kCyan, token);
    }
  }
}

class HighlightingSink final : public Sink {
 public:
  explicit HighlightingSink(Sink& out) : out_(out) {}

  void write(std::string_view bytes) override {
    std::string lines;
    for (size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      append_line(lines, partial_.append(bytes.substr(0, end)));
      lines += '\n';
      partial_.clear();
      bytes.remove_prefix(end + 1);
    }
    partial_ += bytes;
    out_.write(lines);
  }

  void flush() override { out_.flush(); }

  void finish() override {
    out_.write(partial_);
    out_.finish();
  }

 private:
  Sink& out_;
  std::string partial_;
};

}  // namespace

std::unique_ptr<Sink> highlighting_sink(Sink& out) { return std::make_unique<HighlightingSink>(out); }

}  // namespace pbtool
