// The comments at the top of a text-format file that say what it holds.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pbtool {

struct TextHeader {
  std::string message;                                     // # proto-message:
  std::vector<std::string> imports;                        // # proto-import:
  std::vector<std::string> files;                          // those and # proto-file:
  std::map<std::string, std::string, std::less<>> others;  // every "# key: value"
  bool is_whole = false;  // something other than a comment follows, so no more of it can come
};

TextHeader read_text_header(std::string_view text);

// The offset of the first comment, or npos.
size_t find_text_comment(std::string_view text);

}  // namespace pbtool
