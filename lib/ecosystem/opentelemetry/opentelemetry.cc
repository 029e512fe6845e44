// OpenTelemetry: OTLP/JSON is ProtoJSON with ids in hex and enums as numbers.
#include "ecosystem/ecosystem.h"
#include "format/json/parser.h"
#include "format/json/printer.h"
#include "schema/names.h"

namespace pbtool {
namespace {

constexpr std::string_view kOtlpPackages = "opentelemetry.proto.";

size_t otlp_id_size(const Field& field) {
  if (field.owner == nullptr || !field.owner->full_name.starts_with(kOtlpPackages)) return 0;
  return field.name == "trace_id" ? 16 : field.name == "span_id" || field.name == "parent_span_id" ? 8 : 0;
}

class OtlpShape final : public JsonShape {
 public:
  explicit OtlpShape(const Schema& schema) : schema_(schema) {}

  bool has_yaml_1_1() const override { return false; }

  // The general parser takes ids in hex, and enums in both spellings.
  bool is_read_as_protojson() const override { return true; }
  std::unique_ptr<Parser> parser(const ParseOptions& given, Warnings& warnings) const override {
    ParseOptions options = given;
    options.shape = nullptr;
    return kJsonFormat.parser(schema_, options, warnings);
  }

  std::unique_ptr<Printer> printer(Reader& reader, Buffer& out, const PrintOptions& given) const override {
    PrintOptions options = given;
    options.shape = nullptr;
    options.enum_numbers = true;
    options.hex_id_size = otlp_id_size;
    return make_json_printer(reader, out, options);
  }

 private:
  const Schema& schema_;
};

// Whoever loads these schemas with -s may have scripts that expect ProtoJSON.
std::optional<Identity> identify_otlp(const InputClues& clues) {
  if (clues.type == nullptr || clues.type->full_name.empty()) return std::nullopt;
  const bool is_bundled = clues.type->full_name.starts_with(kOtlpPackages) &&
                          clues.schema.names().find_type(clues.type->full_name)->file->origin.empty();
  if (!is_bundled && !clues.is_forced) return std::nullopt;
  return Identity{
      .type = {.schema = nullptr, .message = clues.type, .shape = std::make_shared<OtlpShape>(clues.schema)},
      .framing = &clues.framing,
      .names_own_type = false};
}

}  // namespace

const Ecosystem& opentelemetry_ecosystem() {
  static constexpr Ecosystem kRow = {
      .dialect = "otlp", .identify = identify_otlp, .hex_id_size = otlp_id_size};
  return kRow;
}

}  // namespace pbtool
