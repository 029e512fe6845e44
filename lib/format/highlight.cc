#include "format/highlight.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/block.h"
#include "base/color.h"

namespace pbtool {
namespace {

constexpr auto kIsPunctuation = [] {
  std::array<bool, 256> table = {};
  for (const char c : std::string_view(" {}[]<>:,\n")) table[static_cast<uint8_t>(c)] = true;
  return table;
}();

bool is_punctuation(char c) { return kIsPunctuation[static_cast<uint8_t>(c)]; }

// Colours whole lines. Every scan stops at a line feed, so none needs to look for the end of the text.
class LineColorer {
 public:
  LineColorer(Buffer& out, std::string_view lines)
      : out_(out), begin_(lines.data()), end_(lines.data() + lines.size()) {}

  // Leaves the first token that reaches into the last `unsure` bytes. Returns the size of what it has done.
  size_t run(ptrdiff_t unsure = 0) {
    constexpr ptrdiff_t kStretch = 4096;
    for (const char* at = begin_; at != end_;) {
      const char* stop = at + std::min(kStretch, end_ - at);
      char* to = out_.reserve(kStretch * kCodeRoom);
      while (at < stop) {
        if (*at != '[' && is_punctuation(*at) && end_ - at > unsure + 1) {
          *to++ = *at++;
          continue;
        }
        const char* end = *at == '"' ? end_of_string(at) : end_of_other(at);
        if (end_ - end <= unsure) {
          out_.commit(to);
          return static_cast<size_t>(at - begin_);
        }
        if (end == at) {
          *to++ = *at++;
          continue;
        }
        if (end > stop) {
          out_.commit(to);
          to = out_.reserve(static_cast<size_t>(end - at) + kCodeRoom + 2 * kBlockSize);
        }
        to = write_token(to, at, end);
        at = end;
      }
      out_.commit(to);
    }
    return static_cast<size_t>(end_ - begin_);
  }

 private:
  static constexpr size_t kCodeRoom = 16;  // for the two codes around a token, and one byte of it

  [[gnu::always_inline]] const char* end_of_string(const char* at) const {
    while (true) {
      at = find_match(at + 1, end_, [](Block b) { return (b == '"') | (b == '\\') | (b == '\n'); });
      if (*at != '\\') return at + (*at == '"' ? 1 : 0);
      if (*++at == '\n') return at;
    }
  }

  // Punctuation is no token, and so ends where it starts.
  [[gnu::always_inline]] const char* end_of_other(const char* at) const {
    if (*at == '#') return std::find(at, end_, '\n');
    if (*at == '[' && is_letter(at[1])) return end_of_bracketed_name(at);
    while (!is_punctuation(*at)) ++at;
    return at;
  }

  // An extension's name or an Any's URL starts its line, as opposed to a JSON array.
  const char* end_of_bracketed_name(const char* at) const {
    const size_t before = std::string_view(begin_, at).find_last_not_of(' ');
    if (before != std::string_view::npos && begin_[before] != '\n') return at;
    const char* close = find_match(at, end_, [](Block b) { return (b == ']') | (b == '\n'); });
    return *close == ']' && (close[1] == ':' || close[1] == ' ') ? close + 1 : at;
  }

  [[gnu::always_inline]] char* write_token(char* to, const char* at, const char* end) const {
    const auto size = static_cast<size_t>(end - at);
    const bool is_name = *end == ':' || (*end == ' ' && (end[1] == '{' || end[1] == '<'));
    Color color = *at == '"' ? Color::kGreen : Color::kCyan;
    color = is_name ? Color::kBlue : color;
    if (*at == '#' || (*at == '-' && std::string_view(at, end) == "---")) color = Color::kFaint;
    to = write_color_code(to, color);
    if (size <= 2 * kBlockSize && end_ - at >= static_cast<ptrdiff_t>(2 * kBlockSize)) {
      std::memcpy(to, at, 2 * kBlockSize);
    } else {
      std::memcpy(to, at, size);
    }
    return std::copy(kColorReset.begin(), kColorReset.end(), to + size);
  }

  Buffer& out_;
  const char* begin_;
  const char* end_;
};

class HighlightingSink final : public Sink {
 public:
  explicit HighlightingSink(Sink& out) : out_(out) { colored_.spill_to(&out); }

  void write(std::string_view bytes) override {
    if (const size_t first_end = bytes.find('\n') + 1; first_end != 0) {
      const size_t last_end = bytes.rfind('\n') + 1;
      partial_.append(bytes.substr(0, first_end));
      LineColorer(colored_, partial_.view()).run();
      LineColorer(colored_, bytes.substr(first_end, last_end - first_end)).run();
      partial_.clear();
      bytes.remove_prefix(last_end);
    }
    partial_.append(bytes);
    if (partial_.size() >= longest_partial_) color_start_of_partial();
    if (!colored_.empty()) out_.write(colored_.view());
    colored_.clear();
  }

  void flush() override { out_.flush(); }

  void finish() override {
    out_.write(partial_.view());
    out_.finish();
  }

 private:
  static constexpr size_t kLongLine = size_t{64} << 10;

  // Compact JSON is all one line. A token's colour depends on the two bytes after it.
  void color_start_of_partial() {
    partial_.push('\n');
    const size_t done = LineColorer(colored_, partial_.view()).run(3);
    std::memmove(partial_.data(), partial_.data() + done, partial_.size() - done);
    partial_.truncate(partial_.size() - done - 1);
    longest_partial_ = kLongLine + 2 * partial_.size();
  }

  size_t longest_partial_ = kLongLine;
  Sink& out_;
  Buffer partial_;
  Buffer colored_;
};

}  // namespace

std::unique_ptr<Sink> highlighting_sink(Sink& out) { return std::make_unique<HighlightingSink>(out); }

}  // namespace pbtool
