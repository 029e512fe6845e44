#include <algorithm>

#include "base/utf8.h"
#include "format/yaml/lines.h"
#include "format/yaml/yaml.h"

namespace pbtool {
namespace {

class YamlSplitter final : public Framer {
 public:
  std::optional<Frame> next(std::string_view window, bool complete) override {
    while (line_start_ < window.size()) {
      searched_ = find_yaml_line_end(window, std::max(searched_, line_start_));
      const bool is_whole = searched_ != window.size() || complete;
      const std::string_view line =
          without_byte_order_mark(window.substr(line_start_, searched_ - line_start_));
      // A pipe's record need not wait for all of the next one's first line.
      if (has_content_ && (is_whole || line.size() > 3) && starts_with_yaml_marker(line, "---"))
        return cut(window, directives_.value_or(line_start_));
      if (!is_whole) return std::nullopt;
      const size_t next_line = std::min(searched_ + 1, window.size());
      if (!has_content_) {
        has_content_ = starts_yaml_content(line);
      } else if (starts_with_yaml_marker(line, "...")) {
        return cut(window, next_line);
      } else if (line.starts_with("%YAML ") || line.starts_with("%TAG ")) {
        directives_ = directives_.value_or(line_start_);
      } else if (directives_ && starts_yaml_content(line)) {
        directives_.reset();
      }
      line_start_ = next_line;
    }
    if (!complete || window.empty()) return std::nullopt;
    return cut(window, window.size());
  }

 private:
  Frame cut(std::string_view window, size_t size) {
    Frame frame = {.size = size, .payload = window.substr(0, size), .is_record = has_content_};
    line_start_ = searched_ = 0;
    directives_.reset();
    has_content_ = false;
    return frame;
  }

  size_t line_start_ = 0;
  size_t searched_ = 0;               // how far the line is known to reach
  std::optional<size_t> directives_;  // where those of the next document start, if no "..." is before them
  bool has_content_ = false;
};

}  // namespace

std::unique_ptr<Framer> make_yaml_splitter(const Limits& /*limits*/) {
  return std::make_unique<YamlSplitter>();
}

}  // namespace pbtool
