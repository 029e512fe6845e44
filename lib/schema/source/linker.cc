#include "schema/source/linker.h"

#include <algorithm>

#include "base/format.h"

namespace pbtool {
namespace {

class LinkErrors final : public pb::DescriptorPool::ErrorCollector {
 public:
  struct Entry {
    const pb::Message* declaration;
    ErrorLocation part;
    std::string message;

    // A custom option never changes how data is read, and a standard one may be newer than the linker.
    bool is_about_unknown_option() const {
      if (declaration == nullptr || declaration->GetDescriptor() != pb::UninterpretedOption::descriptor())
        return false;
      return static_cast<const pb::UninterpretedOption*>(declaration)->name(0).is_extension() ||
             message.find("\" unknown") != std::string::npos;
    }
  };

  void PBTOOL_ON_ERROR(ErrorText /*file*/, ErrorText /*element*/, const pb::Message* where,
                       ErrorLocation which, ErrorText text) override {
    all.push_back({where, which, std::string(text)});
  }

  std::vector<Entry> all;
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

Linker::Linker(std::function<const SchemaFile*(std::string_view name)> find, UndefinedTypes undefined_types)
    : find_(std::move(find)), undefined_types_(undefined_types) {}

void Linker::start_pool() {
  pool_ = std::make_unique<pb::DescriptorPool>();
  if (undefined_types_ == kLeaveAsWritten) pool_->AllowUnknownDependencies();
  linked_ = 0;
}

std::string Linker::link(ParsedFile& file) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  const pb::LogSilencer silencer;  // of complaints about defaults that are not UTF-8, which proto2 allows
#endif
  if (pool_ == nullptr) start_pool();
  try {
    return link_in_pool(file);
  } catch (const Error& error) {
    if (linked_ == 0 || error.diagnostic().cause.find("already") == std::string::npos) throw;
  }
  // It may only clash with a file that it does not import. That matters only if the name is asked for.
  start_pool();
  return link_in_pool(file);
}

// Each try finds the first bad option of every declaration.
const pb::FileDescriptor& Linker::build(ParsedFile& file) {
  for (;;) {
    LinkErrors errors;
    if (const pb::FileDescriptor* linked = pool_->BuildFileCollectingErrors(file.proto, &errors))
      return *linked;
    std::set<const pb::Message*> spared;
    for (const LinkErrors::Entry& error : errors.all) {
      Diagnostic fault = file.diagnostic(
          error.declaration != nullptr ? file.position_of(*error.declaration, error.part) : SourcePosition(),
          error.message);
      // An undefined type is taken for a message, though it may be an enum.
      const bool is_packed = undefined_types_ == kLeaveAsWritten && error.message.starts_with("[packed");
      if (!is_packed && !error.is_about_unknown_option()) throw Error(fault);
      if (!is_packed) file.dropped_options.push_back(std::move(fault));
      spared.insert(error.declaration);
    }
    size_t taken = 0;
    for_each_declaration(file.proto, [&](Site /*site*/, auto& declaration) {
      taken += take_options(declaration, [&](const pb::UninterpretedOption& option) {
                 return spared.contains(&option) || spared.contains(&declaration);
               }).size();
    });
    if (taken == 0)
      throw Error(file.diagnostic({}, errors.all.empty() ? "it does not link" : errors.all[0].message));
  }
}

std::string Linker::link_in_pool(ParsedFile& file) {
  std::set<std::string> under_way;
  add_imports_of(file.proto, under_way);
  if (file.was_optional.empty()) file.was_optional = lower_to_proto2(file.proto);

  pb::FileDescriptorProto result;
  build(file).CopyTo(&result);
  ++linked_;
  size_t index = 0;
  for_each_declaration(result, [&]<typename Declaration>(Site /*site*/, Declaration& declaration) {
    const ParsedFile::SetAside& aside = file.set_aside.at(index);
    take_options(declaration, [](const pb::UninterpretedOption&) { return true; });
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
  LinkErrors errors;
  if (file.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    strip_newer(file);
    drop_imports(file, [this](const std::string& import) { return find_(import) == nullptr; });
    if (name == "google/protobuf/descriptor.proto") add_feature_set(file);
    add_imports_of(file, under_way);
    lower_to_proto2(file);
    if (pool_->BuildFileCollectingErrors(file, &errors) != nullptr) return;
  }
  throw Error({.cause = format("the imported file {} does not link: {}", name,
                               errors.all.empty() ? "" : errors.all[0].message),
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
