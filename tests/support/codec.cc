#include "support/codec.h"

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "schema/load.h"

namespace pbtool::test {
namespace {

std::string summaries(Warnings& warnings) {
  std::string text;
  for (const Warning& warning : warnings.take()) text += warning.diagnostic.summary() + '\n';
  return text;
}

// Runs a conversion without the one-pass tries and then with them, and checks that the two agree in all.
std::string both_ways(bool& tries_straight, std::string_view input, std::string& warnings,
                      const std::function<std::string(Warnings&)>& convert) {
  constexpr size_t kLongestCompared = size_t{64} << 10;
  const auto outcome = [&](bool is_tried) {
    tries_straight = is_tried;
    Warnings found;
    std::string result;
    const std::string error = error_of([&] { result = convert(found); });
    return quote(result) + error + summaries(found);
  };
  if (input.size() <= kLongestCompared) {
    const std::string general = outcome(false);
    CHECK_MESSAGE(outcome(true) == general, quote(input));
  }
  Warnings found;
  std::string result = convert(found);
  warnings = summaries(found);
  return result;
}

}  // namespace

std::string source_path(std::string_view relative) { return format("{}/{}", PBTOOL_SOURCE_DIR, relative); }

const Schema& schema() {
  static Schema loaded;
  static const std::string warned = [] {
    Warnings warnings;
    load_schemas(loaded, {.paths = {source_path("tests/schemas")}, .import_roots = {}}, warnings);
    return summaries(warnings);
  }();
  if (!warned.empty()) fail(warned);
  return loaded;
}

std::string wire(std::string_view spelled) {
  std::string bytes;
  for (size_t at = 0; at < spelled.size(); ++at) {
    if (spelled[at] == '\'') {
      const size_t end = spelled.find('\'', at + 1);
      bytes += spelled.substr(at + 1, end - at - 1);
      at = end;
    } else if (spelled[at] != ' ') {
      bytes += static_cast<char>(hex_value(spelled[at]) << 4 | hex_value(spelled[at + 1]));
      ++at;
    }
  }
  return bytes;
}

Codec::Codec(std::string_view type_name)
    : type(type_name.empty() ? MessageType::schemaless() : schema().message(type_name)) {}

std::string Codec::print(const Format& to, std::string_view bytes) {
  const UnknownFields policy = parsing.ignore_unknown    ? UnknownFields::kIgnore
                               : to.holds_unknown_fields ? UnknownFields::kKeep
                                                         : UnknownFields::kReport;
  return both_ways(printing.tries_straight, bytes, warnings, [&](Warnings& found) {
    Reader reader(schema(), parsing.limits, policy, found);
    Buffer out;
    to.printer(reader, out, printing)->print(type, reader.start(bytes));
    return std::string(out.view());
  });
}

std::string Codec::parse(const Format& from, std::string_view input) {
  return both_ways(parsing.tries_straight, input, warnings, [&](Warnings& found) {
    return std::string(from.parser(schema(), parsing, found)->parse(type, input));
  });
}

std::string Codec::text(std::string_view bytes) {
  const std::string printed = print(kTextFormat, bytes);
  std::vector<std::string> lines;
  for (const std::string_view line : split(trim(printed), '\n')) lines.emplace_back(trim(line));
  return join(lines, " ");
}

std::string Codec::json(std::string_view bytes) { return std::string(trim(print(kJsonFormat, bytes))); }

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    const Diagnostic& diagnostic = error.diagnostic();
    return diagnostic.summary() + (diagnostic.remedy.empty() ? "" : " | " + diagnostic.remedy);
  }
  return "no error";
}

std::string repeated(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

}  // namespace pbtool::test
