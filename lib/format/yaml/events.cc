#include "format/yaml/events.h"

#include <algorithm>

#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"

namespace pbtool {
namespace {

template <typename Char>
std::string_view view_of(const Char* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// What an editor does not show, and libyaml does not name.
std::string unseen_cause(std::string_view text, size_t offset) {
  const size_t line_start = text.substr(0, offset).find_last_of("\r\n") + 1;
  if (text.substr(offset).starts_with('\t') && trim(text.substr(line_start, offset - line_start)).empty())
    return "a line is indented with a tab, and YAML takes only spaces";
  const auto has = [text](std::string_view part) { return text.find(part) != std::string_view::npos; };
  return has(":\xC2\xA0") || has("\n\xC2\xA0")
             ? "the text has no-break spaces (U+00A0) where YAML takes plain ones"
             : "";
}

}  // namespace

YamlEvent YamlEvents::next() {
  while (true) {
    const yaml_event_t* event = parser_.next_event();
    if (event == nullptr) refuse_syntax();
    const size_t offset = parser_.offset_of(event->start_mark);
    switch (event->type) {
      case YAML_SCALAR_EVENT: return scalar(*event, offset);
      case YAML_ALIAS_EVENT:
        return {YamlEvent::kAlias, offset, name_at(offset, '*', event->data.alias.anchor)};
      case YAML_SEQUENCE_START_EVENT:
        return {YamlEvent::kSequence, offset, name_at(offset, '&', event->data.sequence_start.anchor)};
      case YAML_MAPPING_START_EVENT:
        return {YamlEvent::kMapping, offset, name_at(offset, '&', event->data.mapping_start.anchor)};
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: return {YamlEvent::kClose, offset};
      case YAML_STREAM_END_EVENT:
      case YAML_NO_EVENT: return {YamlEvent::kEnd, offset};
      default: break;
    }
  }
}

YamlEvent YamlEvents::scalar(const yaml_event_t& event, size_t offset) {
  const auto& data = event.data.scalar;
  std::string_view value(reinterpret_cast<const char*>(data.value), data.length);
  // In brackets, libyaml takes the ? that starts a word for the sign of a key.
  if (offset != 0 && text_[offset - 1] == '?' && !value.empty())
    refuse(offset - 1, "invalid YAML: unexpected \"?\"", "if it is text, put it in quotes");
  if (respelled_ != nullptr)
    value = respelled_->restore(value, data.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
  const bool is_text = data.tag == nullptr && data.style != YAML_PLAIN_SCALAR_STYLE;
  return {YamlEvent::kScalar, offset, name_at(offset, '&', data.anchor), is_text ? "!" : view_of(data.tag),
          value};
}

// Two names can be respelled alike, so the name is taken from the text.
std::string_view YamlEvents::name_at(size_t offset, char sign, const yaml_char_t* name) const {
  if (name == nullptr || respelled_ == nullptr) return view_of(name);
  const char* start = text_.data() + text_.find(sign, offset) + 1;
  const char* text_end = text_.data() + text_.size();
  const char* end = start;
  for (; *name != 0 && end != text_end; ++name) end += read_character(end, text_end).size;
  return {start, end};
}

void YamlEvents::refuse(size_t offset, std::string cause, std::string remedy) const {
  Diagnostic diagnostic = {std::move(cause), std::move(remedy)};
  set_position(diagnostic, text_, text_.data() + offset);
  throw YamlSyntaxError(std::move(diagnostic));
}

void YamlEvents::refuse_syntax() {
  const yaml_parser_t& state = parser_.state();
  if (state.error == YAML_READER_ERROR) {
    const std::string_view input = respelled_ != nullptr ? respelled_->input() : text_;
    const size_t at = parser_.offset_of({count_characters(input.substr(0, state.problem_offset)), 0, 0});
    refuse(at, describe_character(text_.substr(at)) + " cannot stand in YAML");
  }
  const std::string_view problem = view_of(state.problem);
  const std::string_view context = view_of(state.context);
  const size_t start = parser_.offset_of(state.context_mark);
  const size_t at = parser_.offset_of(state.problem_mark);
  if (context.ends_with("a quoted scalar") && problem.starts_with("found unexpected"))
    refuse(start, "the string that opens here is never closed");
  if (context.starts_with("while parsing a flow") && !context.ends_with("node") && at == text_.size())
    refuse(start, "invalid YAML: the bracket that opens here is never closed");
  std::string remedy = unseen_cause(text_, at);
  if (context.ends_with("a simple key"))
    refuse(start, "invalid YAML: expected a key, then a colon and a space", std::move(remedy));
  if (problem.ends_with("cannot start any token") || problem.ends_with("<document start>") ||
      problem.ends_with("node content")) {
    const std::string found = at == text_.size() ? "end" : describe_character(text_.substr(at));
    refuse(at, "invalid YAML: unexpected " + found, std::move(remedy));
  }
  refuse(at, format("invalid YAML: {}", problem), std::move(remedy));
}

}  // namespace pbtool
