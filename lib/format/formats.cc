#include "format/formats.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/base64.h"
#include "base/format.h"
#include "base/quote.h"
#include "format/binary.h"
#include "format/json/lexer.h"
#include "format/json/parser.h"
#include "format/json/printer.h"
#include "format/json/splitter.h"
#include "format/text/header.h"
#include "format/text/parser.h"
#include "format/text/printer.h"
#include "format/text/raw.h"
#include "format/text/splitter.h"
#include "format/yaml/from_json.h"
#include "format/yaml/yaml.h"
#include "io/compression.h"

namespace pbtool {
namespace {

// Besides objects, the well-known types are arrays, strings, numbers and words.
bool may_start_json(std::string_view text) {
  if (text.empty() || text.find("\n---") != std::string_view::npos) return false;
  if (text[0] == '[')
    return text.size() < 2 || !is_letter(text[1]) || text.find_first_of(":{") == std::string_view::npos;
  if (text[0] == '{' || text[0] == '"') return true;
  return text == "true" || text == "false" || text == "null" || is_json_number(text);
}

bool may_start_text(std::string_view text) { return !text.starts_with('{'); }

bool may_start_hex(std::string_view text) {
  return !text.empty() &&
         text.find_first_not_of("0123456789abcdefABCDEFxX\\,:-[] \t\r\n") == std::string_view::npos;
}

bool may_start_base64(std::string_view text) {
  const auto belongs = [](char c) { return is_base64_digit(c) || c == '=' || c == '\r' || c == '\n'; };
  return !text.empty() && std::all_of(text.begin(), text.end(), belongs);
}

const Format kHexFormat = {.name = "hex",
                           .description = "hex",
                           .extensions = "",
                           .is_binary = true,
                           .encoding = &kHexEncoding,
                           .holds_unknown_fields = true,
                           .may_start = may_start_hex,
                           .printer = make_binary_printer};

const Format kBase64Format = {.name = "base64",
                              .description = "base64",
                              .extensions = "",
                              .is_binary = true,
                              .encoding = &kBase64Encoding,
                              .holds_unknown_fields = true,
                              .may_start = may_start_base64,
                              .printer = make_binary_printer};

// It starts with a document marker, or with a key and a colon.
bool may_start_yaml(std::string_view text) {
  while (text.starts_with('#')) text = trim(text.substr(std::min(text.find('\n'), text.size())));
  const std::string_view line = text.substr(0, text.find('\n'));
  const size_t colon = line.find(':');
  return text.starts_with("---") || (text.starts_with('{') && text.find("\n---") != std::string_view::npos) ||
         (colon != std::string_view::npos && line.find('{') > colon);
}

constexpr std::array kFormats = {&kJsonFormat,   &kTextFormat,   &kYamlFormat, &kHexFormat,
                                 &kBase64Format, &kBinaryFormat, &kCsvFormat,  &kBytesFormat};

}  // namespace

const Format kBinaryFormat = {.name = "binary",
                              .description = "binary",
                              .extensions = ".binpb",
                              .is_binary = true,
                              .holds_unknown_fields = true,
                              .printer = make_binary_printer};

const Format kTextFormat = {.name = "text",
                            .description = "text format",
                            .extensions = ".txtpb .textproto .textpb .pbtxt",
                            .holds_unknown_fields = true,
                            .has_comment_header = true,
                            .may_start = may_start_text,
                            .parser = make_text_parser,
                            .printer = make_text_printer,
                            .splitter = make_text_splitter,
                            .separator = kRecordSeparator,
                            .find_comment = find_text_comment};

const Format kRawTextFormat = [] {
  Format raw = kTextFormat;
  raw.parser = [](const Schema&, const ParseOptions& options, Warnings&) {
    return make_raw_parser(options.limits);
  };
  return raw;
}();

const Format kYamlFormat = {.name = "yaml",
                            .description = "YAML",
                            .extensions = ".yaml .yml",
                            .may_start = may_start_yaml,
                            .parser = make_yaml_parser,
                            .printer = make_yaml_printer,
                            .splitter = make_yaml_splitter,
                            .separator = kRecordSeparator,
                            .find_comment = find_yaml_comment,
                            .from_json = [](Buffer& out, std::string_view json) { append_yaml(out, json); }};
const Format kJsonFormat = {.name = "json",
                            .description = "JSON",
                            .extensions = ".json .jsonl .ndjson",
                            .may_start = may_start_json,
                            .parser = make_json_parser,
                            .printer = make_json_printer,
                            .splitter = make_json_splitter,
                            .element_splitter = make_json_element_splitter};

// Its cells are the JSON forms of values. See output/csv.h for writing it, and csv/table.h for reading it.
const Format kCsvFormat = {.name = "csv",
                           .description = "CSV",
                           .extensions = ".csv",
                           .is_table = true,
                           .printer = make_json_printer};

const Format kBytesFormat = {
    .name = "bytes", .description = "a value as it is", .extensions = "", .is_verbatim = true};

std::optional<BytesSpelling> bytes_spelling_named(std::string_view name) {
  const auto* found = std::find(kBytesSpellings.begin(), kBytesSpellings.end(), name);
  if (found != kBytesSpellings.end()) return static_cast<BytesSpelling>(found - kBytesSpellings.begin());
  if (!name.empty()) fail(format("unknown spelling of bytes {}", quote(name)));
  return std::nullopt;
}

std::unique_ptr<Framer> Format::splitter_for(const MessageType& type, const Limits& limits) const {
  const bool takes_array = type.well_known == WellKnown::kListValue || type.well_known == WellKnown::kValue;
  return (element_splitter != nullptr && !takes_array ? element_splitter : splitter)(limits);
}

std::span<const Format* const> all_formats() { return kFormats; }

const Format& format_named(std::string_view name) {
  for (const Format* row : kFormats) {
    if (row->name == name) return *row;
  }
  fail(format("unknown format {}", quote(name)));
}

const Format* format_by_extension(std::string_view path) {
  const std::string lower = lower_case(without_compression_extension(path));
  for (const Format* row : kFormats) {
    for (const std::string_view extension : split(row->extensions, ' ')) {
      if (lower.ends_with(extension)) return row;
    }
  }
  return nullptr;
}

}  // namespace pbtool
