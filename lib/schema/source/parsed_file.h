// One .proto file, parsed but not linked, in a form that every libprotobuf accepts.
//
// Whatever 3.21 does not know (the edition, features, visibility, newer options) is taken out of `proto` and
// kept here as wire bytes, to be put back after linking.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "schema/source/protobuf.h"

namespace pbtool {

// From 0, with tabs as libprotobuf's tokenizer counts them.
struct SourcePosition {
  int line = -1;
  int column = 0;

  auto operator<=>(const SourcePosition&) const = default;
};

struct ParsedFile {
  using Part = pb::DescriptorPool::ErrorCollector::ErrorLocation;

  struct SetAside {
    std::string declaration;
    std::string options;
  };

  std::string path;
  std::string text;
  Edition edition = Edition::kProto2;
  int lines_added = 0;  // in front of the text that the parser saw
  pb::FileDescriptorProto proto;
  pb::compiler::SourceLocationTable locations;
  std::map<std::string, SourcePosition> import_positions;
  std::vector<SetAside> set_aside;  // in the order of for_each_declaration()
  std::vector<bool> was_optional;   // likewise, once the linker has made the file proto2

  std::vector<Diagnostic> dropped_options;  // that the linker does not know

  SourcePosition position_of(const pb::Message& declaration, Part part) const;
  Diagnostic diagnostic(SourcePosition position, std::string cause, std::string remedy = {}) const;
};

// Throws the first syntax error, with its line and column.
std::unique_ptr<ParsedFile> parse_proto_source(const std::string& path, std::string_view bytes);

// Takes the options that `is_taken` picks out of a declaration's options, and returns them.
template <typename Declaration, typename Predicate>
std::vector<pb::UninterpretedOption> take_options(Declaration& declaration, Predicate is_taken) {
  std::vector<pb::UninterpretedOption> taken;
  if (!declaration.has_options()) return taken;
  auto& options = *declaration.mutable_options()->mutable_uninterpreted_option();
  for (int i = 0; i < options.size();) {
    if (is_taken(options.Get(i))) {
      taken.push_back(options.Get(i));
      options.DeleteSubrange(i, 1);
    } else {
      ++i;
    }
  }
  if (declaration.options().ByteSizeLong() == 0 && !taken.empty()) declaration.clear_options();
  return taken;
}

}  // namespace pbtool
