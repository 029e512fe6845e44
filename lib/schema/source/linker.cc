#include "schema/source/linker.h"

#include <algorithm>

#include "base/format.h"

namespace pbtool {
namespace {

class FirstLinkError final : public pb::DescriptorPool::ErrorCollector {
 public:
  void PBTOOL_ON_ERROR(ErrorText /*file*/, ErrorText /*element*/, const pb::Message* where,
                       ErrorLocation which, ErrorText text) override {
    if (!message.empty()) return;
    declaration = where;
    part = which;
    message = text;
  }

  const pb::Message* declaration = nullptr;
  ErrorLocation part = OTHER;
  std::string message;
};

template <typename Declaration>
constexpr bool kIsField = std::is_same_v<Declaration, pb::FieldDescriptorProto>;

// Returns, for each declaration, whether it was a field with proto3's `optional`, which proto2 does not
// allow.
std::vector<bool> lower_to_proto2(pb::FileDescriptorProto& file) {
  std::vector<bool> was_optional;
  file.clear_syntax();
  for_each_declaration(file, [&]<typename Declaration>(Site /*site*/, Declaration& declaration) {
    was_optional.push_back(false);
    if constexpr (kIsField<Declaration>) {
      was_optional.back() = declaration.proto3_optional();
      declaration.clear_proto3_optional();
    }
  });
  return was_optional;
}

// An import that is already compiled lends only its names, so all else that a linker might dispute can go.
void strip_newer(pb::FileDescriptorProto& file) {
  clear_field(file, file_tag::kEdition);
  clear_field(file, file_tag::kOptionImport);
  file.clear_source_code_info();
  for_each_declaration(file, [](Site site, auto& declaration) {
    if (site == Site::kMessage) clear_field(declaration, message_tag::kVisibility);
    if (site == Site::kEnum) clear_field(declaration, enum_tag::kVisibility);
    if (!declaration.has_options()) return;
    clear_field(*declaration.mutable_options(), facts_of(site).features_field);
    declaration.mutable_options()->clear_uninterpreted_option();
  });
}

// Files that define features of their own extend this, which 3.21's descriptor.proto lacks.
void add_feature_set(pb::FileDescriptorProto& descriptor_proto) {
  for (const pb::DescriptorProto& message : descriptor_proto.message_type()) {
    if (message.name() == "FeatureSet") return;
  }
  pb::DescriptorProto& message = *descriptor_proto.add_message_type();
  message.set_name("FeatureSet");
  message.add_extension_range()->set_start(1000);
  message.mutable_extension_range(0)->set_end(10001);
}

}  // namespace

Linker::Linker(std::function<const SchemaFile*(std::string_view name)> find)
    : find_(std::move(find)), pool_(std::make_unique<pb::DescriptorPool>()) {}

std::string Linker::link(ParsedFile& file) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  const pb::LogSilencer silencer;  // of complaints about defaults that are not UTF-8, which proto2 allows
#endif
  try {
    return link_in_pool(file);
  } catch (const Error&) {
    if (linked_ == 0) throw;
  }
  // It may only clash with a file that it does not import. That matters only if the name is asked for.
  pool_ = std::make_unique<pb::DescriptorPool>();
  linked_ = 0;
  return link_in_pool(file);
}

std::string Linker::link_in_pool(ParsedFile& file) {
  std::set<std::string> under_way;
  add_imports_of(file.proto, under_way);
  if (file.was_optional.empty()) file.was_optional = lower_to_proto2(file.proto);

  FirstLinkError error;
  const pb::FileDescriptor* linked = pool_->BuildFileCollectingErrors(file.proto, &error);
  if (linked == nullptr) {
    const SourcePosition position =
        error.declaration ? file.position_of(*error.declaration, error.part) : SourcePosition();
    throw Error(file.diagnostic(position, error.message));
  }
  ++linked_;

  pb::FileDescriptorProto result;
  linked->CopyTo(&result);
  size_t index = 0;
  for_each_declaration(result, [&]<typename Declaration>(Site /*site*/, Declaration& declaration) {
    const ParsedFile::SetAside& aside = file.set_aside.at(index);
    if constexpr (kIsField<Declaration>) {
      if (file.was_optional.at(index)) declaration.set_proto3_optional(true);
    }
    const bool merged =
        declaration.MergeFromString(aside.declaration) &&
        (aside.options.empty() || declaration.mutable_options()->MergeFromString(aside.options));
    if (!merged) throw Error(file.diagnostic({}, "its options cannot be stored"));
    ++index;
  });
  return result.SerializeAsString();
}

void Linker::add_imports_of(const pb::FileDescriptorProto& file, std::set<std::string>& under_way) {
  for (const std::string& name : file.dependency()) add_import(name, under_way);
}

void Linker::add_import(const std::string& name, std::set<std::string>& under_way) {
  if (pool_->FindFileByName(name) != nullptr || !under_way.insert(name).second) return;
  const SchemaFile& compiled = *find_(name);
  const std::string_view bytes = compiled.descriptor.bytes();
  pb::FileDescriptorProto file;
  FirstLinkError error;
  if (file.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    strip_newer(file);
    drop_imports(file, [this](const std::string& import) { return find_(import) == nullptr; });
    if (name == "google/protobuf/descriptor.proto") add_feature_set(file);
    add_imports_of(file, under_way);
    lower_to_proto2(file);
    if (pool_->BuildFileCollectingErrors(file, &error) != nullptr) return;
  }
  throw Error({.cause = format("the imported file {} does not link: {}", name, error.message),
               .input = compiled.origin});
}

void drop_imports(pb::FileDescriptorProto& file, const std::function<bool(const std::string&)>& is_dropped) {
  for (int index = file.dependency_size() - 1; index >= 0; --index) {
    if (!is_dropped(file.dependency(index))) continue;
    file.mutable_dependency()->DeleteSubrange(index, 1);
    for (auto* indexes : {file.mutable_public_dependency(), file.mutable_weak_dependency()}) {
      indexes->erase(std::remove(indexes->begin(), indexes->end(), index), indexes->end());
      for (int& later : *indexes) later -= later > index ? 1 : 0;
    }
  }
}

}  // namespace pbtool
