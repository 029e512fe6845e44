#include "format/json/splitter.h"

#include <utility>

#include "base/ascii.h"
#include "base/block.h"
#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"

namespace pbtool {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

class JsonSplitter final : public Framer {
 public:
  std::optional<Frame> next(std::string_view window, bool complete) override {
    if (scanned_ == 0) {
      size_t blank = window.size() - without_byte_order_mark(window).size();
      while (blank < window.size() && is_space(window[blank])) ++blank;
      if (blank != 0) return Frame{.size = blank, .is_record = false};
      if (window.empty() || (!complete && kByteOrderMark.starts_with(window))) return std::nullopt;
    }
    const bool bare = window[0] != '{' && window[0] != '[' && window[0] != '"';
    size_t size = bare ? window.find('\n', std::exchange(scanned_, window.size())) : find_end(window);
    if (size == kNotFound && !complete) return std::nullopt;
    size = std::min(size, window.size());
    *this = {};
    return Frame{.size = size, .payload = window.substr(0, size)};
  }

 private:
  static constexpr size_t kStretch = 64;

  // With a bit for each of kStretch bytes. Without escapes, every quote opens or closes a string, so they
  // need not be visited one by one.
  struct Stretch {
    uint64_t in_string;
    uint64_t marks;  // the brackets outside strings, and the line feeds inside them
    bool has_escape;
  };

  Stretch look_at(const char* at) const {
    uint64_t quotes = 0;
    uint64_t brackets = 0;
    uint64_t line_feeds = 0;
    Block escapes = {};
    for (size_t offset = 0; offset != kStretch; offset += kBlockSize) {
      const Block b = load_block(at + offset);
      quotes |= uint64_t{match_bits(b == '"')} << offset;
      brackets |= uint64_t{match_bits(is_bracket(b))} << offset;
      line_feeds |= uint64_t{match_bits(b == '\n')} << offset;
      escapes |= b == '\\';
    }
    // Each bit becomes the parity of the quotes up to it.
    for (size_t shift = 1; shift != kStretch; shift *= 2) quotes ^= quotes << shift;
    const uint64_t inside = in_string_ ? ~quotes : quotes;
    return {inside, (brackets & ~inside) | (line_feeds & inside), match_bits(escapes) != 0};
  }

  static Block is_bracket(Block b) {
    const Block folded = b | 0x20;  // makes [ and ] into { and }
    return (folded == '{') | (folded == '}');
  }

  // Goes on from where the last call stopped.
  size_t find_end(std::string_view window) {
    const char* end = window.data() + window.size();
    for (size_t base = scanned_; base < window.size(); base += kBlockSize) {
      while (window.size() - base > kStretch && !open_.empty() && escaped_ != base) {
        const Stretch stretch = look_at(window.data() + base);
        if (stretch.has_escape) break;
        for (uint64_t marks = stretch.marks; marks != 0; marks &= marks - 1) {
          const auto offset = static_cast<size_t>(std::countr_zero(marks));
          in_string_ = (stretch.in_string >> offset & 1) != 0;
          if (const size_t size = step(window, base + offset); size != kNotFound) return size;
        }
        in_string_ = stretch.in_string >> (kStretch - 1) != 0;
        base += kStretch;
      }
      const Block b = load_block(window.data() + base, end);
      uint32_t marks = match_bits((b == '"') | (b == '\\') | (b == '\n') | is_bracket(b));
      for (; marks != 0; marks &= marks - 1) {
        const size_t at = base + static_cast<size_t>(std::countr_zero(marks));
        if (const size_t size = step(window, at); size != kNotFound) return size;
      }
    }
    scanned_ = window.size();
    return kNotFound;
  }

  // Takes in the character at `at`. Returns the size of the value if it ends there.
  size_t step(std::string_view window, size_t at) {
    const char c = window[at];
    if (c == '\n') return in_string_ ? at + 1 : kNotFound;
    if (at == escaped_) return kNotFound;
    if (c == '"') {
      in_string_ = !in_string_;
    } else if (in_string_ || c == '\\') {
      if (c == '\\') escaped_ = at + 1;
    } else if (c == '{' || c == '[') {
      if (c == '{' && at != 0 && window[at - 1] == '\n' && !may_hold_value(window.substr(0, at))) return at;
      open_.push_back(c);
    } else {
      open_.pop_back();
    }
    return open_.empty() && !in_string_ ? at + 1 : kNotFound;
  }

  bool may_hold_value(std::string_view before) const {
    const char last = trim(before).back();
    return last == ':' || (open_.back() == '[' && (last == '[' || last == ','));
  }

  size_t scanned_ = 0;
  size_t escaped_ = kNotFound;
  bool in_string_ = false;
  std::string open_;  // the brackets that are not closed yet
};

// Steps over an array's brackets and commas, and leaves the values to a JsonSplitter.
class ElementSplitter final : public Framer {
 public:
  std::optional<Frame> next(std::string_view window, bool complete) override {
    if (window.empty()) {
      if (complete && place_ != kOutside) fail("truncated: the data ends inside an array");
      return std::nullopt;
    }
    const char c = window[0];
    if (is_space(c) || (place_ == kOutside && c != '[')) return values_.next(window, complete);
    if (place_ == kOutside) return punctuation(kAtStart);
    if (c == ']' && place_ != kAfterComma) return punctuation(kOutside);
    if (c == ',' && place_ == kAfterValue) return punctuation(kAfterComma);
    if (place_ == kAfterValue || c == ']' || c == ',')
      fail(format("expected {}, found {}", place_ == kAfterValue ? R"("," or "]")" : "a value",
                  describe_character(window)));
    std::optional<Frame> frame =
        c == '{' || c == '[' || c == '"' ? values_.next(window, complete) : bare_value(window, complete);
    if (frame) place_ = kAfterValue;
    return frame;
  }

 private:
  enum Place : uint8_t { kOutside, kAtStart, kAfterValue, kAfterComma };

  Frame punctuation(Place next_place) {
    place_ = next_place;
    return {.size = 1, .is_record = false};
  }

  static std::optional<Frame> bare_value(std::string_view window, bool complete) {
    const std::string_view value = window.substr(0, window.find_first_of(",] \t\r\n"));
    if (value.size() == window.size() && !complete) return std::nullopt;
    return Frame{.size = value.size(), .payload = value};
  }

  JsonSplitter values_;
  Place place_ = kOutside;
};

}  // namespace

std::unique_ptr<Framer> make_json_splitter(const Limits& /*limits*/) {
  return std::make_unique<JsonSplitter>();
}

std::unique_ptr<Framer> make_json_element_splitter(const Limits& /*limits*/) {
  return std::make_unique<ElementSplitter>();
}

}  // namespace pbtool
