#include "schema/features.h"

#include <array>

#include "base/error.h"
#include "base/format.h"

namespace pbtool {
namespace {

// Fields of FeatureSet, each with the values that matter here.
constexpr uint32_t kFieldPresence = 1, kImplicit = 2, kLegacyRequired = 3;
constexpr uint32_t kEnumType = 2, kClosed = 2;
constexpr uint32_t kRepeatedEncoding = 3, kPacked = 1;
constexpr uint32_t kUtf8Validation = 4, kVerify = 2;
constexpr uint32_t kMessageEncoding = 5, kDelimited = 2;

}  // namespace

Edition edition_of(Descriptor file) {
  const std::string_view syntax = file.text(file_tag::kSyntax);
  if (syntax.empty() || syntax == "proto2") return Edition::kProto2;
  if (syntax == "proto3") return Edition::kProto3;
  const auto edition = static_cast<Edition>(file.number(file_tag::kEdition));
  if (syntax == "editions" && (edition == Edition::k2023 || edition == Edition::k2024)) return edition;
  fail(format("{} is of an edition that pbtool does not know (number {})", file.name(),
              static_cast<int>(edition)),
       "proto2, proto3 and editions 2023 and 2024 are supported");
}

std::string_view edition_name(Edition edition) {
  switch (edition) {
    case Edition::kProto2: return "proto2";
    case Edition::kProto3: return "proto3";
    case Edition::k2023: return "2023";
    case Edition::k2024: return "2024";
  }
  return {};
}

const SiteFacts& facts_of(Site site) {
  static constexpr std::array<SiteFacts, 9> kFacts = {{
      {"google.protobuf.FileOptions", file_tag::kOptions, 50},
      {"google.protobuf.MessageOptions", message_tag::kOptions, 12},
      {"google.protobuf.FieldOptions", field_tag::kOptions, 21},
      {"google.protobuf.OneofOptions", oneof_tag::kOptions, 1},
      {"google.protobuf.EnumOptions", enum_tag::kOptions, 7},
      {"google.protobuf.EnumValueOptions", enum_value_tag::kOptions, 2},
      {"google.protobuf.ServiceOptions", service_tag::kOptions, 34},
      {"google.protobuf.MethodOptions", method_tag::kOptions, 35},
      {"google.protobuf.ExtensionRangeOptions", range_tag::kOptions, 50},
  }};
  return kFacts.at(static_cast<size_t>(site));
}

Features Features::of_file(Descriptor file) {
  const Edition edition = edition_of(file);
  const Features defaults = {.implicit_presence = edition == Edition::kProto3,
                             .closed_enum = edition == Edition::kProto2,
                             .packed = edition != Edition::kProto2,
                             .verify_utf8 = edition != Edition::kProto2};
  return defaults.within(Site::kFile, file);
}

Features Features::within(Site site, Descriptor declaration) const {
  Features result = *this;
  const Descriptor options = declaration.child(facts_of(site).options_field);
  for (const Descriptor set : options.children(facts_of(site).features_field)) {
    const auto apply = [&set](uint32_t feature, uint32_t value, bool& target) {
      if (set.has(feature)) target = set.number(feature) == value;
    };
    apply(kFieldPresence, kImplicit, result.implicit_presence);
    apply(kFieldPresence, kLegacyRequired, result.required);
    apply(kEnumType, kClosed, result.closed_enum);
    apply(kRepeatedEncoding, kPacked, result.packed);
    apply(kUtf8Validation, kVerify, result.verify_utf8);
    apply(kMessageEncoding, kDelimited, result.delimited);
  }
  if (site == Site::kField) {
    if (declaration.number(field_tag::kLabel) == field_tag::kLabelRequired) result.required = true;
    if (declaration.number(field_tag::kType) == field_tag::kTypeGroup) result.delimited = true;
    if (options.has(option_tag::kPacked)) result.packed = options.flag(option_tag::kPacked);
  }
  return result;
}

}  // namespace pbtool
