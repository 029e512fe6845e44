#include "schema/source/rules.h"

#include <algorithm>

#include "base/format.h"
#include "schema/newer_options.h"
#include "schema/types.h"

namespace pbtool {
namespace {

using Collector = pb::DescriptorPool::ErrorCollector;
using FieldProto = pb::FieldDescriptorProto;

class Rules {
 public:
  explicit Rules(const ParsedFile& file) : file_(file), is_proto3_(file.edition == Edition::kProto3) {}

  // `newer` holds the declaration's options that were set aside.
  template <typename Declaration>
  void check(Site site, const Declaration& declaration, Descriptor newer) {
    features_ = newer.child(facts_of(site).features_field);
    check_placement(site, declaration);
    if (site == Site::kFile) enums_are_closed_ = feature("enum_type") == "CLOSED";
    if constexpr (std::is_same_v<Declaration, FieldProto>) check_field(declaration);
    if constexpr (std::is_same_v<Declaration, pb::EnumDescriptorProto>) check_enum(declaration);
    if constexpr (std::is_same_v<Declaration, pb::DescriptorProto>) {
      constexpr uint32_t kAllowsJsonConflicts = 11;
      if (is_proto3_) check_proto3_message(declaration, newer.flag(kAllowsJsonConflicts));
    }
  }

 private:
  void require(bool holds, const pb::Message& declaration, std::string cause) const {
    if (!holds)
      throw Error(file_.diagnostic(file_.position_of(declaration, Collector::NAME), std::move(cause)));
  }

  // The value that the declaration itself gives the feature, or nothing.
  std::string_view feature(std::string_view name) const {
    for (const NewerOption& option : feature_options()) {
      if (option.name == name)
        return option.name_of(static_cast<uint64_t>(features_.number(option.number))).value_or("");
    }
    return {};
  }

  void check_placement(Site site, const pb::Message& declaration) const {
    if (site == Site::kFile || features_.bytes().empty()) return;
    for (const char* name :
         {"field_presence", "repeated_field_encoding", "utf8_validation", "message_encoding"}) {
      require(site == Site::kField || feature(name).empty(), declaration,
              format("{} is set on a field or a file", name));
    }
    require(site == Site::kEnum || feature("enum_type").empty(), declaration,
            "enum_type is set on an enum or a file");
  }

  void check_field(const FieldProto& field) const {
    require(field.type() != FieldProto::TYPE_GROUP, field, "groups are only for proto2");
    if (is_proto3_) {
      require(field.label() != FieldProto::LABEL_REQUIRED, field, "proto3 has no required fields");
      require(!field.has_default_value(), field, "proto3 has no default values");
      return;
    }
    const auto& options = field.options().uninterpreted_option();
    const auto is_packed = [](const pb::UninterpretedOption& option) {
      return !option.name(0).is_extension() && option.name(0).name_part() == "packed";
    };
    require(std::none_of(options.begin(), options.end(), is_packed), field,
            "editions have features.repeated_field_encoding in place of `packed`");
    require(field.label() != FieldProto::LABEL_REPEATED || feature("field_presence").empty(), field,
            "a repeated field has no field_presence");
    require(!field.has_type() || feature("message_encoding").empty(), field,
            "only a message has a message_encoding");
  }

  void check_enum(const pb::EnumDescriptorProto& type) const {
    const bool closed = feature("enum_type").empty() ? enums_are_closed_ : feature("enum_type") == "CLOSED";
    if (closed || type.value().empty()) return;
    require(type.value(0).number() == 0, type.value(0), "the first value of an open enum must be 0");
  }

  void check_proto3_message(const pb::DescriptorProto& message, bool allows_json_conflicts) const {
    require(message.extension_range().empty(), message, "proto3 has no extension ranges");
    std::map<std::string, std::string> owners;
    for (const FieldProto& field : message.field()) {
      const std::string json_name = field.has_json_name() ? field.json_name() : to_json_name(field.name());
      const std::string& owner = owners.try_emplace(json_name, field.name()).first->second;
      if (owner == field.name() || allows_json_conflicts) continue;
      require(false, field, format("{} and {} have the same JSON name, {}", owner, field.name(), json_name));
    }
  }

  const ParsedFile& file_;
  bool is_proto3_;
  bool enums_are_closed_ = false;
  Descriptor features_;
};

}  // namespace

void check_rules(ParsedFile& file) {
  if (file.edition == Edition::kProto2) return;
  Rules rules(file);
  size_t index = 0;
  for_each_declaration(file.proto, [&](Site site, const auto& declaration) {
    rules.check(site, declaration, Descriptor(file.set_aside.at(index++).options));
  });
}

}  // namespace pbtool
