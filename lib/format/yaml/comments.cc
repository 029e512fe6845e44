#include "base/utf8.h"
#include "format/yaml/libyaml.h"
#include "format/yaml/lines.h"
#include "format/yaml/respelling.h"
#include "format/yaml/yaml.h"

namespace pbtool {

// libyaml drops comments, so one is a # that no token holds, or one in the header of a block scalar.
size_t find_yaml_comment(std::string_view document) {
  constexpr size_t kNone = std::string_view::npos;
  const std::string_view text = without_byte_order_mark(document.substr(0, find_invalid_utf8(document)));
  const size_t skipped = document.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  size_t sign = text.find('#');
  if (sign == kNone) return kNone;
  if (trim(text.substr(0, sign)).empty()) return skipped + sign;
  const RespelledYaml respelled(text, YamlVersion::k12);
  Libyaml scanner(text, respelled.input());
  while (const std::optional<YamlToken> token = scanner.next_token()) {
    const bool is_block = token->kind == YamlToken::kLiteral || token->kind == YamlToken::kFolded;
    if (sign < (is_block ? find_yaml_line_end(text, token->begin) : token->begin)) return skipped + sign;
    if (sign < token->end) sign = text.find('#', token->end);
    if (sign == kNone) break;
  }
  return kNone;
}

}  // namespace pbtool
