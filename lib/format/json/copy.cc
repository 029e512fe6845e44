#include "format/json/copy.h"

#include "base/utf8.h"

namespace pbtool {
namespace {

// The string that was just read, as it was spelled unless that could disturb a terminal.
void copy_string(const JsonLexer& lexer, const char* start, std::string_view value, Buffer& out) {
  const std::string_view token(start, lexer.rest().data());
  if (is_plain_text(token)) return out.append(token);
  append_json_string(out, value);
}

}  // namespace

void copy_json(JsonLexer& lexer, JsonWriter& writer, const Limits& limits, uint32_t depth_left) {
  const char c = lexer.peek();
  const char* start = lexer.token();
  if (c == '"') return copy_string(lexer, start, lexer.string(""), writer.out());
  if (c != '{' && c != '[') {
    lexer.skip_value(limits, 0);
    return writer.out().append({start, lexer.rest().data()});
  }
  if (depth_left == 0) throw too_deep(limits);
  writer.open(c);
  if (c == '{') {
    lexer.for_each_member([&](std::string_view /*key*/) {
      writer.next();
      lexer.rewind(lexer.token());
      copy_json(lexer, writer, limits, 0);
      lexer.take(':');
      writer.colon();
      copy_json(lexer, writer, limits, depth_left - 1);
    });
  } else {
    lexer.for_each_element([&] {
      writer.next();
      copy_json(lexer, writer, limits, depth_left - 1);
    });
  }
  writer.close(c == '{' ? '}' : ']');
}

}  // namespace pbtool
