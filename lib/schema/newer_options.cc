#include "schema/newer_options.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/format.h"

namespace pbtool {
namespace {

constexpr NewerOption kFeatures[] = {
    {"field_presence", 1, "- EXPLICIT IMPLICIT LEGACY_REQUIRED"},
    {"enum_type", 2, "- OPEN CLOSED"},
    {"repeated_field_encoding", 3, "- PACKED EXPANDED"},
    {"utf8_validation", 4, "- - VERIFY NONE"},
    {"message_encoding", 5, "- LENGTH_PREFIXED DELIMITED"},
    {"json_format", 6, "- ALLOW LEGACY_BEST_EFFORT"},
    {"enforce_naming_style", 7, "- STYLE2024 STYLE_LEGACY"},
    {"default_symbol_visibility", 8, "- EXPORT_ALL EXPORT_TOP_LEVEL LOCAL_ALL STRICT"},
};

constexpr std::string_view kBool = "false true";

constexpr NewerOption kPlain[] = {
    {"debug_redact", 16, kBool, Site::kField},
    {"debug_redact", 3, kBool, Site::kEnumValue},
    {"retention", 17, "RETENTION_UNKNOWN RETENTION_RUNTIME RETENTION_SOURCE", Site::kField},
    {"targets", 19,
     "TARGET_TYPE_UNKNOWN TARGET_TYPE_FILE TARGET_TYPE_EXTENSION_RANGE TARGET_TYPE_MESSAGE TARGET_TYPE_FIELD "
     "TARGET_TYPE_ONEOF TARGET_TYPE_ENUM TARGET_TYPE_ENUM_ENTRY TARGET_TYPE_SERVICE TARGET_TYPE_METHOD",
     Site::kField},
    {"deprecated_legacy_json_field_conflicts", 11, kBool, Site::kMessage},
    {"deprecated_legacy_json_field_conflicts", 6, kBool, Site::kEnum},
    {"verification", 3, "DECLARATION UNVERIFIED", Site::kExtensionRange},
};

}  // namespace

std::optional<uint64_t> NewerOption::value_named(std::string_view value) const {
  const std::vector<std::string_view> names = split(values, ' ');
  if (value.size() == 1 && is_digit(value[0]) && name_of(value[0] - '0')) return value[0] - '0';
  const auto found = std::find(names.begin(), names.end(), value);
  return found == names.end() || value == "-" ? std::nullopt : std::optional<uint64_t>(found - names.begin());
}

std::optional<std::string_view> NewerOption::name_of(uint64_t value) const {
  const std::vector<std::string_view> names = split(values, ' ');
  return value < names.size() && names[value] != "-" ? std::optional(names[value]) : std::nullopt;
}

std::span<const NewerOption> feature_options() { return kFeatures; }
std::span<const NewerOption> plain_newer_options() { return kPlain; }

}  // namespace pbtool
