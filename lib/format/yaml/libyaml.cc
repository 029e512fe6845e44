#include "format/yaml/libyaml.h"

#include <algorithm>
#include <new>

#include "base/limits.h"
#include "base/utf8.h"

namespace pbtool {

Libyaml::Libyaml(std::string_view text, std::string_view input)
    : text_(text), is_ascii_(count_characters(text) == text.size()) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
  yaml_parser_set_input_string(
      &parser_, reinterpret_cast<const unsigned char*>(input.empty() ? "" : input.data()), input.size());
}

Libyaml::~Libyaml() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

const yaml_event_t* Libyaml::next_event() {
  yaml_event_delete(&event_);
  if (yaml_parser_parse(&parser_, &event_) != 0) return &event_;
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  return nullptr;
}

std::optional<YamlToken> Libyaml::next_token() {
  // The time that libyaml takes for a token grows with the number of open brackets.
  if (open_brackets_.size() > 2 * (size_t{Limits::kDeepest} + 1)) return std::nullopt;
  yaml_token_t token;
  if (yaml_parser_scan(&parser_, &token) == 0 || token.type == YAML_NO_TOKEN) return std::nullopt;
  YamlToken result = {.begin = offset_of(token.start_mark),
                      .end = offset_of(token.end_mark),
                      .is_in_braces = open_brackets_.ends_with('{')};
  switch (token.type) {
    case YAML_FLOW_MAPPING_START_TOKEN: open_brackets_ += '{'; break;
    case YAML_FLOW_SEQUENCE_START_TOKEN: open_brackets_ += '['; break;
    case YAML_FLOW_MAPPING_END_TOKEN:
    case YAML_FLOW_SEQUENCE_END_TOKEN:
      if (!open_brackets_.empty()) open_brackets_.pop_back();
      break;
    case YAML_ANCHOR_TOKEN:
    case YAML_ALIAS_TOKEN: result.kind = YamlToken::kName; break;
    case YAML_SCALAR_TOKEN:
      result.kind = YamlToken::kScalar;
      if (token.data.scalar.style == YAML_LITERAL_SCALAR_STYLE) result.kind = YamlToken::kLiteral;
      if (token.data.scalar.style == YAML_FOLDED_SCALAR_STYLE) result.kind = YamlToken::kFolded;
      break;
    default: break;
  }
  yaml_token_delete(&token);
  return result;
}

// A mark counts characters. Each is near the one before, so the walk is short.
size_t Libyaml::offset_of(const yaml_mark_t& mark) {
  if (is_ascii_) return std::min(mark.index, text_.size());
  const auto continues = [this] { return bytes_ < text_.size() && (text_[bytes_] & 0xC0) == 0x80; };
  for (; characters_ < mark.index && bytes_ < text_.size(); ++characters_) {
    for (++bytes_; continues();) ++bytes_;
  }
  for (; characters_ > mark.index && bytes_ > 0; --characters_) {
    for (--bytes_; bytes_ > 0 && continues();) --bytes_;
  }
  return bytes_;
}

}  // namespace pbtool
