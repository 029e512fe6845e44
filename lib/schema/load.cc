#include "schema/load.h"

#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "base/source_text.h"
#include "io/compression.h"
#include "io/folder.h"
#include "schema/names.h"
#include "schema/recover/recover.h"
#include "schema/source/source_set.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extensions) {
  const std::vector<std::string_view> list = split(extensions, ' ');
  return std::find(list.begin(), list.end(), lower_case(path.extension().string())) != list.end();
}

constexpr std::string_view kGeneratedSource = ".java .py .cc .cpp .go .cs";

// protoc takes several paths in one argument, parted by colons.
std::vector<std::string> split_lists(const std::vector<std::string>& arguments) {
  std::vector<std::string> paths;
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    for (const std::string_view path : split(argument, fs::exists(argument, ignored) ? '\0' : ':')) {
      if (!path.empty()) paths.emplace_back(path);
    }
  }
  return paths;
}

std::vector<fs::path> files_with(std::string_view extensions, const fs::path& folder) {
  std::vector<fs::path> files = files_under(folder);
  std::erase_if(files, [extensions](const fs::path& file) { return !has_extension(file, extensions); });
  return files;
}

class Loader {
 public:
  Loader(Schema& schema, const SchemaSources& sources, Warnings& warnings)
      : names_(schema.names()),
        warnings_(warnings),
        roots_(split_lists(sources.import_roots)),
        source_set_(names_, roots_, warnings) {
    for (const std::string& root : roots_) {
      std::error_code ignored;
      if (!fs::is_directory(root, ignored))
        warnings.add({}, {.cause = "this import root is not a folder", .input = root});
    }
  }

  const std::vector<std::string>& roots() const { return roots_; }

  void add(const std::string& argument) {
    const std::string path = under_roots(argument);
    try {
      std::error_code ignored;
      if (fs::is_directory(path, ignored)) return add_folder(path);
      add_file(path);
    } catch (Error& error) {
      error.diagnostic().name_input(path);
      throw;
    }
  }

  void finish() { source_set_.link(); }

 private:
  // As for protoc, a file may be named as it would be imported.
  std::string under_roots(const std::string& path) const {
    std::error_code ignored;
    if (fs::exists(path, ignored)) return path;
    for (const std::string& root : roots_) {
      if (fs::exists(fs::path(root) / path, ignored)) return fs::path(root) / path;
    }
    return path;
  }

  void add_folder(const fs::path& folder) {
    const std::vector<fs::path> sources = files_with(".proto", folder);
    source_set_.add_folder(folder, sources);
    if (!sources.empty()) return;
    size_t found = 0;
    for (const fs::path& file : files_with(format("{} .jar .class", kGeneratedSource), folder)) {
      found += add_descriptors(recover_descriptors(read_file(file)), file);
    }
    if (found == 0) fail("the folder holds no .proto file and no generated code");
  }

  void add_file(const std::string& path) {
    constexpr size_t kLongestHeader = 16;
    Input input = Input::open(path);
    const Compression* compression = compression_by_header(input.peek(kLongestHeader));
    if (compression != nullptr && compression->header_evidence != Compression::kWeak)
      input = decompressed(std::move(input), *compression);
    const std::string_view bytes = input.read_all(Limits());
    if (has_extension(path, ".proto") && bytes.empty())
      warnings_.add({}, {.cause = "the file is empty", .input = path});
    if (has_extension(path, ".proto") && !is_descriptor_set(bytes)) return source_set_.add_file(path, bytes);
    if (add_descriptors(recover_descriptors(bytes), path) != 0) return;

    if (has_extension(path, kGeneratedSource)) {
      fail("there is no descriptor in this source file",
           "give the file that protoc generated for the whole .proto; code for the lite runtime has none");
    }
    if (has_extension(path, ".json .txtpb .textproto .yaml")) {
      fail("a descriptor set or buf image is read only in binary",
           "write it as one, as with: buf build -o image.binpb");
    }
    if (bytes.empty()) fail("the file is empty");
    if (!looks_like_text(bytes) && !wide_encoding(bytes)) {
      if (bytes.starts_with('\n'))
        fail("this is not a whole descriptor set: it is cut short, or is some other message");
      fail("no descriptor is embedded in this file",
           "a program may keep them in its shared libraries, which ldd lists; one on the lite runtime has "
           "none");
    }
    source_set_.add_file(path, bytes);
  }

  size_t add_descriptors(std::vector<std::string> descriptors, const std::string& origin) {
    for (std::string& descriptor : descriptors) names_.loaded().add(std::move(descriptor), origin);
    return descriptors.size();
  }

  Names& names_;
  Warnings& warnings_;
  std::vector<std::string> roots_;
  SourceSet source_set_;
};

}  // namespace

void load_schemas(Schema& schema, const SchemaSources& sources, Warnings& warnings) {
  if (sources.paths.empty()) return;
  Loader loader(schema, sources, warnings);
  for (const std::string& path : split_lists(sources.paths)) loader.add(path);
  loader.finish();
}

std::string load_named_files(Schema& schema, const std::vector<std::string>& names,
                             const std::string& naming_file, const SchemaSources& sources,
                             Warnings& warnings) {
  Loader loader(schema, sources, warnings);
  std::vector<fs::path> roots(loader.roots().begin(), loader.roots().end());
  for (fs::path& folder : folders_around(naming_file)) roots.push_back(std::move(folder));
  std::string first;
  for (const std::string& name : names) {
    std::optional<fs::path> path = find_under(roots, name);
    if (!path) path = find_under(roots, fs::path(name).relative_path());  // as in Bazel's //pkg/file.proto
    if (path) {
      loader.add(*path);
    } else if (schema.names().find_file(name) == nullptr) {
      warnings.add({}, {.cause = format("its header names {}, which is not found", name),
                        .remedy = "give the folder that it is under with -I, or the file itself with -s"});
    }
    if (&name == names.data()) first = path.value_or(name);
  }
  loader.finish();
  for (const SchemaFile& file : schema.names().loaded().files()) {
    if (file.origin == first) return std::string(file.descriptor.text(file_tag::kPackage));
  }
  const SchemaFile* bundled = schema.names().find_file(first);
  return bundled == nullptr ? "" : std::string(bundled->descriptor.text(file_tag::kPackage));
}

}  // namespace pbtool
