// The template of --split, such as out/{label}/{@index}.{ext}.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pbtool {

class NameTemplate {
 public:
  // `shards` is 0 without --shards.
  NameTemplate(std::string_view text, uint64_t shards);

  static bool names_extension(std::string_view text) { return text.find("{ext}") != std::string_view::npos; }

  // The paths in braces, in their order.
  const std::vector<std::string>& paths() const { return paths_; }
  uint64_t shards() const { return shards_; }
  bool depends_on_data() const { return !paths_.empty() || has_extension_; }

  // What comes before the first braces, up to its last slash.
  const std::string& folder() const { return folder_; }

  // `values` has one for each path, and `bytes` are what {ext} goes by. The name lies inside folder().
  std::string name_for(std::span<const std::string_view> values, uint64_t shard,
                       std::string_view bytes) const;

 private:
  struct Part {
    enum Kind : uint8_t { kText, kPath, kShard, kExtension } kind;
    std::string text = {};
  };

  std::string folder_;
  std::vector<Part> parts_;  // after the folder
  std::vector<std::string> paths_;
  uint64_t shards_;
  bool has_extension_ = false;
};

}  // namespace pbtool
