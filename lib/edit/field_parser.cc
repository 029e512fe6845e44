#include "edit/field_parser.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "edit/wire_level.h"
#include "format/formats.h"
#include "format/json/bytes.h"
#include "format/text/numbered_parser.h"
#include "format/text/syntax_tree.h"
#include "io/text_encoding.h"
#include "message/findings.h"
#include "query/path.h"

namespace pbtool {
namespace {

bool is_string_or_bytes(const Field& field) {
  return field.domain == Domain::kString || field.domain == Domain::kBytes;
}

// After any opening brackets comes a quoted key, or nothing that is a name.
bool looks_like_json(std::string_view value) {
  const size_t brace = value.find('{');
  return brace != std::string_view::npos && trim(value.substr(brace + 1)).starts_with('"');
}

void require_one_field(std::string_view text, const Limits& limits) {
  size_t count = 0;
  for_each_top_syntax(text, limits, [&count](const SyntaxNode& field) {
    if (++count > 1) fail(format("expected nothing after the value, found {}", excerpt(field.text)));
  });
}

std::string example_element(const Field& field, const MessageType* message) {
  if (message != nullptr) {
    if (message->well_known == WellKnown::kTimestamp) return "2026-01-31T12:00:00Z";
    if (message->well_known == WellKnown::kDuration) return "1.5s";
    for (const Field& inner : message->fields) {
      if (inner.message == nullptr)
        return format("{{{}: {}}}", inner.text_name.view(), example_element(inner, nullptr));
    }
    return "{}";
  }
  if (field.domain == Domain::kEnum && !field.enumeration->values.empty())
    return std::string(field.enumeration->values.back().name.view());
  return is_string_or_bytes(field)       ? "\"text\""
         : field.domain == Domain::kBool ? "true"
         : is_real(field)                ? "1.5"
                                         : "42";
}

}  // namespace

std::string string_in_value(std::string_view value) {
  try {
    return parse_literal(value).text;
  } catch (const Error& as_text) {
    try {
      JsonLexer lexer;
      lexer.start(value);
      std::string text(lexer.string("a string"));
      if (lexer.peek() != 0) lexer.fail_expected("nothing more");
      return text;
    } catch (const Error&) {
      throw Error(as_text);
    }
  }
}

FieldParser::FieldParser(const Schema& schema, const ParseOptions& options)
    : schema_(schema),
      options_(options),
      literals_(kTextFormat.parser(schema, {options.limits, options.ignore_unknown}, warnings_)) {}

const MessageType& FieldParser::holder_of(const ValueTarget& target) {
  const auto [known, is_new] = holders_.try_emplace(target);
  MessageType& holder = known->second;
  if (!is_new) return holder;
  Field& field = holder.fields.emplace_back(*target.field);
  field.name = field.json_name = holder.full_name = "value";
  field.text_name = Name(field.name);
  field.oneof = Field::kNoOneof;
  field.implicit = field.required = field.is_extension = false;
  if (!target.is_whole_list) field.repeated = field.packed = false;
  if (target.embedded != nullptr) {
    field.kind = Kind::kMessage;
    field.domain = Domain::kMessage;
    field.message = target.embedded;
  }
  holder.index();
  return holder;
}

std::string_view FieldParser::parse_literal(const Field& field, std::string_view literal) {
  return literals_->parse(holder_of({&field}), scratch_.assign("value:").append(literal));
}

std::string FieldParser::parse_with(Parser& parser, const ValueTarget& target, const std::string& message) {
  warnings_ = {};
  std::string fields(parser.parse(holder_of(target), message));
  // A later operation may still give a required field.
  for (const Warning& warning : warnings_.take()) {
    if (warning.subject.topic != Subject::kMissingField) throw Error(warning.diagnostic);
  }
  if (fields.empty() && !target.is_whole_list) fail("null is no value", "--delete removes a field");
  return fields;
}

std::string FieldParser::parse_value(const ValueTarget& target, std::string_view value) {
  const Field& field = *target.field;
  const bool is_list = target.is_whole_list && (field.is_map || value.starts_with('['));
  const bool is_message = field.message != nullptr || target.embedded != nullptr;
  if (is_string_or_bytes(field) && !is_message && !is_list) {
    std::string bytes = string_in_value(value);
    if (is_hex_id(bytes, field, options_.hex_id_size)) bytes = kHexEncoding.decode(bytes);
    if (field.must_be_utf8 && !is_utf8(bytes)) fail(not_utf8(bytes));
    return wrapped_in_field(field.number, WireType::kLen, bytes);
  }
  if (field.message != nullptr && field.message->well_known == WellKnown::kWrapper && !is_list &&
      !value.starts_with('{') && is_string_or_bytes(field.message->fields[0])) {
    const std::string inner = parse_value({field.message->fields.data()}, value);
    return wrapped_in_field(field.number, field.wire_type, only_field(inner).value == 0 ? "" : inner);
  }
  if (!target.is_whole_list && field.repeated && !is_message && value.starts_with('['))
    fail("this takes one element, not a list");
  if (trim(value).empty()) fail("the value is empty", "--delete removes a field");
  const auto as_json = [&](std::string_view json) {
    return format(
        fmt::runtime(target.is_whole_list && !is_list ? R"({{"value":[{}]}})" : R"({{"value":{}}})"), json);
  };
  // The last is for a message that JSON spells as a string, such as a time.
  struct Reading {
    const Format& format;
    std::string message;
  };
  const bool is_json_first =
      is_message && (looks_like_json(value) || value.find_first_of("{<") == std::string_view::npos);
  const Reading text = {kTextFormat, format("value:{}", value)};
  const Reading json = {kJsonFormat, as_json(value)};
  std::vector<Reading> readings = is_json_first ? std::vector{json, text} : std::vector{text, json};
  const bool is_word_for_message =
      is_message && value.find_first_of("{[<\"") != 0 && value != "null" && !is_json_number(value) &&
      (options_.shape != nullptr ||
       (field.message != nullptr && field.message->well_known != WellKnown::kNone));
  if (is_word_for_message) readings.push_back({kJsonFormat, as_json(json_string(value))});
  // In text format, {} would be a Value of no kind.
  if (is_message && field.message != nullptr && field.message->well_known == WellKnown::kValue &&
      trim(value) == "{}")
    readings = std::vector{json};
  std::optional<Error> misfit;
  for (const Reading& reading : readings) {
    try {
      if (&reading.format == &kTextFormat) require_one_field(reading.message, options_.limits);
      return parse_with(*reading.format.parser(schema_, options_, warnings_), target, reading.message);
    } catch (const Error& error) {
      if (!misfit || is_word_for_message) misfit = error;
    }
  }
  const Diagnostic& found = misfit->diagnostic();
  const size_t inner = found.path.find('.');
  fail(inner == std::string::npos ? found.cause : format("{}: {}", found.path.substr(inner + 1), found.cause),
       found.remedy);
}

std::string FieldParser::parse_numbered(uint32_t number, std::string_view value) const {
  const std::string field = format("{}:{}", number, value);
  try {
    TextLexer lexer;
    lexer.start(field);
    Buffer out;
    parse_numbered_field(lexer, out, options_.limits, options_.limits.max_depth);
    if (lexer.peek() != 0) lexer.fail_expected("nothing more");
    return std::string(out.view());
  } catch (const Error&) {
    if (value.empty() || is_letter(value[0])) return wrapped_in_field(number, WireType::kLen, value);
    throw;
  }
}

std::string example_value(const ValueTarget& target) {
  const Field& field = *target.field;
  if (field.is_map)
    return format("[{{key: {} value: {}}}]", example_value({&field.map_key()}),
                  example_value({&field.map_value()}));
  const std::string element =
      example_element(field, target.embedded != nullptr ? target.embedded : field.message);
  return target.is_whole_list ? format("[{}]", element) : element;
}

}  // namespace pbtool
