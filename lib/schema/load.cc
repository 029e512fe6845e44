#include "schema/load.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "base/source_text.h"
#include "io/compression.h"
#include "io/folder.h"
#include "schema/names.h"
#include "schema/recover/imports.h"
#include "schema/recover/recover.h"
#include "schema/source/source_set.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extensions) {
  const std::vector<std::string_view> list = split(extensions, ' ');
  return std::find(list.begin(), list.end(), lower_case(path.extension().string())) != list.end();
}

constexpr std::string_view kGeneratedSource = ".java .py .cc .cpp .go .cs .rb .php .ts .js .mjs .cjs";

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
        source_set_(names_.add_sources(roots_)) {
    for (const std::string& root : roots_) {
      std::error_code ignored;
      if (!fs::is_directory(root, ignored))
        warnings.add({}, {.cause = "this import root is not a folder", .input = root});
    }
  }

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

  void finish() {
    add_siblings();
    restore_imports(generated_, names_);
    for (RecoveredFile& file : generated_) names_.compiled().add(std::move(file.descriptor), file.origin);
    source_set_.compile_required();
    names_.report_problems(warnings_);
  }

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
      try {
        found += add_descriptors(recover_descriptors(read_file(file)), file);
      } catch (Error& error) {
        error.diagnostic().name_input(file.native());
        if (error.fault() == Fault::kSystem) throw;
        names_.add_problem(error.diagnostic(), kFileLeftOut);
      }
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
    for (std::string& descriptor : descriptors) {
      edition_of(Descriptor(descriptor));  // so that an unknown one is refused under the file's name
      if (has_extension(origin, kGeneratedSource)) {
        generated_.push_back({std::move(descriptor), origin});
      } else {
        names_.compiled().add(std::move(descriptor), origin);
      }
    }
    return descriptors.size();
  }

  // Google's own types come with the language's runtime, and are bundled here.
  void add_siblings() {
    std::set<std::string> known;
    for (const RecoveredFile& file : generated_) known.emplace(Descriptor(file.descriptor).name());
    // NOLINTNEXTLINE(modernize-loop-convert): a sibling has imports of its own
    for (size_t index = 0; index < generated_.size(); ++index) {
      const RecoveredFile file = generated_[index];
      const Descriptor descriptor(file.descriptor);
      for (const std::string_view name : descriptor.texts(file_tag::kImport)) {
        if (name.starts_with("google/protobuf/") || names_.compiled().find_file(name) != nullptr ||
            known.contains(std::string(name)))
          continue;
        const std::optional<fs::path> sibling = find_sibling(file.origin, descriptor.name(), name, roots_);
        if (!sibling) continue;
        known.emplace(name);
        try {
          add_descriptors(recover_descriptors(read_file(*sibling)), *sibling);
        } catch (Error& error) {
          error.diagnostic().name_input(sibling->native());
          names_.add_problem(error.diagnostic(), kFileLeftOut);
        }
      }
    }
  }

  Names& names_;
  Warnings& warnings_;
  std::vector<std::string> roots_;
  SourceSet& source_set_;
  std::vector<RecoveredFile> generated_;  // from source code, which may need more before it is added
};

std::optional<fs::path> find_named_file(const std::string& name, const std::string& naming_file,
                                        const SchemaSources& sources) {
  const std::vector<std::string> given = split_lists(sources.import_roots);
  std::vector<fs::path> roots(given.begin(), given.end());
  roots.push_back(fs::path(naming_file).parent_path());
  if (std::optional<fs::path> path = find_under(roots, name)) return path;
  for (fs::path& folder : folders_around(naming_file)) roots.push_back(std::move(folder));
  if (std::optional<fs::path> path = find_under(roots, name)) return path;
  return find_under(roots, fs::path(name).relative_path());  // as in Bazel's //pkg/file.proto
}

}  // namespace

void load_schemas(Schema& schema, const SchemaSources& sources, Warnings& warnings) {
  if (sources.paths.empty()) return;
  Loader loader(schema, sources, warnings);
  for (const std::string& path : split_lists(sources.paths)) loader.add(path);
  loader.finish();
}

NamedSchema load_named_files(const Schema& given, const std::vector<std::string>& names,
                             const std::string& naming_file, const SchemaSources& sources, bool with_given,
                             Warnings& warnings) {
  std::vector<std::optional<fs::path>> paths;
  std::string key = with_given ? "+" : "";
  for (const std::string& name : names) {
    const std::optional<fs::path>& path = paths.emplace_back(find_named_file(name, naming_file, sources));
    struct stat status = {};
    key += path && stat(path->c_str(), &status) == 0
               ? format("{}:{}:{}\n", status.st_dev, status.st_ino, status.st_mtime)
               : name + '\n';
  }
  NamedSchema named = given.remembered(key, [&] {
    const auto own = std::make_shared<Schema>();
    Warnings shown_before;
    if (with_given) load_schemas(*own, sources, shown_before);
    Loader loader(*own, sources, warnings);
    for (const std::optional<fs::path>& path : paths) {
      if (path) loader.add(*path);
    }
    loader.finish();
    const SchemaFile* first = paths[0] ? nullptr : own->names().find_file(names[0]);
    for (const SchemaFile& file : own->names().compiled().files()) {
      if (first == nullptr && file.origin == paths[0]) first = &file;
    }
    return NamedSchema{own, first == nullptr ? "" : std::string(first->descriptor.text(file_tag::kPackage))};
  });
  for (size_t index = 0; index < names.size(); ++index) {
    if (!paths[index] && named.schema->names().find_file(names[index]) == nullptr)
      warnings.add({}, {.cause = format("its header names {}, which is not found", names[index]),
                        .remedy = "give the folder that it is under with -I, or the file itself with -s"});
  }
  return named;
}

}  // namespace pbtool
