// Compiles .proto files into the loaded catalog. A file that was asked for by name is compiled at once, and
// one in a folder only when something in it is wanted. Either takes its imports along.
//
// A missing or broken import does not spoil a file. It leaves a gap, which is an error only for a type that
// needs something from there.
#pragma once

#include <map>

#include "schema/source/source_files.h"

namespace pbtool {

class Linker;
class Names;
struct ParsedFile;

constexpr std::string_view kFileLeftOut = " (so this file is left out)";
constexpr std::string_view kOptionLeftOut = " (so the option is left out)";

class SourceSet {
 public:
  SourceSet(Names& names, const std::vector<std::string>& import_roots);
  SourceSet(const SourceSet&) = delete;
  SourceSet& operator=(const SourceSet&) = delete;
  ~SourceSet();

  void add_file(const std::filesystem::path& path, std::string_view text);
  void add_folder(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files);

  // Call this once all are added. It throws for a fault in a file that was asked for by name.
  void compile_required();

  // These throw nothing. A file that cannot be compiled gets a fault, and Names is told.
  void compile(SourceUnit& unit);
  void compile_all();

  SourceFiles& files() { return files_; }

 private:
  void link(SourceUnit& unit);
  std::vector<std::string> link_imports(SourceUnit& unit, ParsedFile& file, std::vector<std::string>& paths);
  void link_itself(SourceUnit& unit, ParsedFile& file);
  void report_lacking(const SourceUnit& unit, ParsedFile& file, const std::vector<std::string>& lacking);
  const SchemaFile* compiled(std::string_view name) const;

  Names& names_;
  SourceFiles files_;
  std::map<std::string, const SchemaFile*, std::less<>> by_name_;
  std::unique_ptr<Linker> strict_;
  std::unique_ptr<Linker> tolerant_;
};

}  // namespace pbtool
