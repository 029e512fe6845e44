#include "format/text/splitter.h"

#include "base/format.h"
#include "base/utf8.h"

namespace pbtool {
namespace {

class TextSplitter final : public Framer {
 public:
  std::optional<Frame> next(std::string_view window, bool complete) override {
    constexpr std::string_view kDashes = "---";
    for (size_t at = window.find(kDashes, scanned_); at != std::string_view::npos;
         at = window.find(kDashes, at + 1)) {
      if (at != 0 && window[at - 1] != '\n' && window.substr(0, at) != kByteOrderMark) continue;
      const size_t line_end = window.find('\n', at);
      if (line_end == std::string_view::npos && !complete) {
        scanned_ = at;
        return std::nullopt;
      }
      const std::string_view line = window.substr(at, line_end - at);
      if (trim(line.substr(0, line.find(" #"))) != kDashes) continue;
      scanned_ = 0;
      after_separator_ = true;
      return Frame{.size = std::min(line_end, window.size() - 1) + 1, .payload = window.substr(0, at)};
    }
    scanned_ = window.size() - std::min(window.size(), kDashes.size() - 1);
    if (!complete || (window.empty() && !after_separator_)) return std::nullopt;
    scanned_ = 0;
    after_separator_ = false;
    return Frame{.size = window.size(), .payload = window};
  }

 private:
  size_t scanned_ = 0;
  bool after_separator_ = false;
};

}  // namespace

std::unique_ptr<Framer> make_text_splitter(const Limits& /*limits*/) {
  return std::make_unique<TextSplitter>();
}

}  // namespace pbtool
