#include "schema/well_known.h"

#include "base/format.h"

namespace pbtool {
namespace {

struct Signature {
  std::string_view name;
  WellKnown kind;
  std::string_view fields;
};

constexpr Signature kSignatures[] = {
    {"Any", WellKnown::kAny, "1 string;2 bytes;"},
    {"Timestamp", WellKnown::kTimestamp, "1 int64;2 int32;"},
    {"Duration", WellKnown::kDuration, "1 int64;2 int32;"},
    {"FieldMask", WellKnown::kFieldMask, "1 repeated string;"},
    {"Struct", WellKnown::kStruct, "1 map<string, google.protobuf.Value>;"},
    {"ListValue", WellKnown::kListValue, "1 repeated google.protobuf.Value;"},
    {"Value", WellKnown::kValue,
     "1 google.protobuf.NullValue;2 double;3 string;4 bool;5 google.protobuf.Struct;6 "
     "google.protobuf.ListValue;"},
    {"DoubleValue", WellKnown::kWrapper, "1 double;"},
    {"FloatValue", WellKnown::kWrapper, "1 float;"},
    {"Int64Value", WellKnown::kWrapper, "1 int64;"},
    {"UInt64Value", WellKnown::kWrapper, "1 uint64;"},
    {"Int32Value", WellKnown::kWrapper, "1 int32;"},
    {"UInt32Value", WellKnown::kWrapper, "1 uint32;"},
    {"BoolValue", WellKnown::kWrapper, "1 bool;"},
    {"StringValue", WellKnown::kWrapper, "1 string;"},
    {"BytesValue", WellKnown::kWrapper, "1 bytes;"},
};

}  // namespace

WellKnown classify(const MessageType& type) {
  if (scope_of(type.full_name) != "google.protobuf") return WellKnown::kNone;
  for (const Signature& signature : kSignatures) {
    if (signature.name != last_part(type.full_name)) continue;
    std::string fields;
    for (const Field& field : type.fields) fields += format("{} {};", field.number, field.type_text());
    if (fields == signature.fields) return signature.kind;
  }
  return WellKnown::kNone;
}

std::string_view type_name_in_url(std::string_view url) {
  const size_t slash = url.rfind('/');
  return slash == std::string_view::npos ? std::string_view() : url.substr(slash + 1);
}

}  // namespace pbtool
