#include "format/text/header.h"

#include "base/format.h"
#include "base/utf8.h"

namespace pbtool {

TextHeader read_text_header(std::string_view text) {
  TextHeader header;
  text = without_byte_order_mark(text);
  while (!text.empty()) {
    const size_t line_end = text.find_first_of("\r\n");
    const std::string_view line = trim(text.substr(0, line_end));
    text = line_end == std::string_view::npos ? "" : text.substr(line_end + 1);
    if (line.empty()) continue;
    if (line[0] != '#') {
      header.is_whole = !kByteOrderMark.starts_with(line);
      break;
    }
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    const std::string_view key = trim(line.substr(1, colon - 1));
    const std::string_view value = trim(line.substr(colon + 1));
    header.others.emplace(key, value);
    if (key == "proto-message") header.message = value;
    if ((key == "proto-file" || key == "proto-import") && !value.empty()) header.files.emplace_back(value);
    if (key == "proto-import" && !value.empty()) header.imports.emplace_back(value);
  }
  return header;
}

size_t find_text_comment(std::string_view text) {
  if (text.find('#') == std::string_view::npos) return std::string_view::npos;
  char open_quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (open_quote == 0 && c == '#') return at;
    if (open_quote == 0 ? c == '"' || c == '\'' : c == open_quote) open_quote = open_quote == 0 ? c : '\0';
    if (c == '\\') ++at;
  }
  return std::string_view::npos;
}

}  // namespace pbtool
