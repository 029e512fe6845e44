#include "format/json/bytes.h"

#include <algorithm>

#include "base/base64.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "format/brief.h"
#include "io/text_encoding.h"

namespace pbtool {

void append_json_bytes(Buffer& out, std::string_view bytes, BytesSpelling spelling, bool is_brief) {
  if (spelling == BytesSpelling::kUtf8 && is_utf8(bytes)) return void(append_json_string(out, bytes));
  const auto spell = spelling == BytesSpelling::kHex ? append_hex : append_base64;
  if (is_brief && bytes.size() > kLongestBriefBytes) {
    Buffer start;
    spell(start, bytes.substr(0, kBriefStart / 2));
    return append_cut_value(out, bytes.size(), start.view());
  }
  out.append(spelling == BytesSpelling::kUtf8 ? R"({"base64":")" : "\"");
  spell(out, bytes);
  out.append(spelling == BytesSpelling::kUtf8 ? "\"}" : "\"");
}

void append_json_bytes(Buffer& out, const Field& field, std::string_view bytes, const PrintOptions& options) {
  if (options.hex_id_size != nullptr && options.hex_id_size(field) != 0)
    return append_json_bytes(out, bytes, BytesSpelling::kHex);
  append_json_bytes(out, bytes, options.bytes.value_or(BytesSpelling::kBase64), options.brief);
}

std::string_view read_json_bytes(JsonLexer& lexer, Buffer& scratch, BytesSpelling spelling) {
  if (spelling != BytesSpelling::kUtf8 || lexer.peek() != '{') {
    const char* what = spelling == BytesSpelling::kUtf8  ? "a string"
                       : spelling == BytesSpelling::kHex ? "a hex string"
                                                         : "a base64 string";
    if (lexer.peek() == '{' && lexer.rest().substr(0, 40).find("\"base64\"") != std::string_view::npos)
      lexer.fail_expected(what, "bytes that are spelled so need --bytes utf8");
    return decode_spelled_bytes(lexer.string(what), scratch, spelling);
  }
  size_t members = 0;
  lexer.for_each_member([&](std::string_view key) {
    if (key != "base64" || ++members > 1)
      fail(format(R"(expected only the key "base64", found {})", excerpt(key)));
    read_json_bytes(lexer, scratch);
  });
  if (members == 0) fail(R"(expected a string or {"base64": "..."}, found an empty object)");
  return scratch.view();
}

// Hex digits are valid base64 too, so an id of another length would be misread in silence.
std::string_view read_json_bytes(JsonLexer& lexer, Buffer& scratch, const Field& field,
                                 const ParseOptions& options) {
  const BytesSpelling spelling = options.bytes.value_or(BytesSpelling::kBase64);
  const size_t id_size =
      options.hex_id_size != nullptr && lexer.peek() == '"' ? options.hex_id_size(field) : 0;
  if (id_size == 0) return read_json_bytes(lexer, scratch, spelling);
  const std::string_view text = lexer.string("");
  if (is_hex_id(text, field, options.hex_id_size))
    return decode_spelled_bytes(text, scratch, BytesSpelling::kHex);
  if (spelling == BytesSpelling::kBase64 && text.size() == 2 * id_size)
    return decode_spelled_bytes(text, scratch, BytesSpelling::kHex);  // which names the digit that is wrong
  if (!text.empty() && spelling == BytesSpelling::kBase64 && text.size() != (4 * id_size + 2) / 3 &&
      text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos)
    fail(format("{} has {} hex digits, and this id takes {}", excerpt(text), text.size(), 2 * id_size),
         "to read ids of any length as hex, give --bytes hex");
  return decode_spelled_bytes(text, scratch, spelling);
}

bool is_hex_id(std::string_view text, const Field& field, HexIdSize id_size) {
  return id_size != nullptr && !text.empty() && text.size() == 2 * id_size(field) &&
         std::all_of(text.begin(), text.end(), [](char c) { return hex_value(c) >= 0; });
}

std::string_view decode_spelled_bytes(std::string_view text, Buffer& scratch, BytesSpelling spelling) {
  if (spelling == BytesSpelling::kUtf8) return text;
  scratch.clear();
  if (spelling == BytesSpelling::kHex) {
    for (size_t at = 0; at < text.size(); at += 2) {
      if (at + 1 == text.size() || hex_value(text[at]) < 0 || hex_value(text[at + 1]) < 0)
        fail(format("{} is not hex: position {} does not start a pair of digits", excerpt(text), at));
      scratch.push(static_cast<char>(hex_value(text[at]) << 4 | hex_value(text[at + 1])));
    }
  } else if (const size_t fault = decode_base64(scratch, text); fault != std::string_view::npos) {
    fail(format("{} is not base64: {} at position {}", excerpt(text),
                is_base64_digit(text[fault]) ? "a digit is left over"
                                             : "it has " + describe_character(text.substr(fault)),
                fault),
         "JSON holds a bytes field as base64, unless --bytes says otherwise");
  }
  return scratch.view();
}

}  // namespace pbtool
