// plot --tags: what a run has logged, whether or not it can be drawn.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace pbtool {

struct LoggedTag {
  std::string tag;
  std::string run;
  std::string kind = {};  // such as "scalars" or "images"
  uint64_t count = 0;
  int64_t first_step = INT64_MAX;
  int64_t last_step = INT64_MIN;
};

// `to` is text, csv or json.
std::string list_tags(std::span<const LoggedTag> tags, std::string_view to, bool color);

}  // namespace pbtool
