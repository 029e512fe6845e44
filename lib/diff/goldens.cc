#include "diff/goldens.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/format.h"
#include "ecosystem/ecosystem.h"
#include "format/formats.h"
#include "io/compression.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

// These say that a file is protobuf, but not in which format.
constexpr std::string_view kOtherExtensions[] = {".pb",       ".bin",       ".protobuf",
                                                 ".tfrecord", ".tfrecords", ".pbstream"};

std::string without_extensions(fs::path path) {
  while (true) {
    const std::string extension = lower_case(path.extension().string());
    const bool is_known =
        format_by_extension(extension) != nullptr || compression_by_extension(extension) != nullptr ||
        std::count(std::begin(kOtherExtensions), std::end(kOtherExtensions), extension) != 0;
    if (!is_known) return path;
    path.replace_extension();
  }
}

bool is_data(const fs::path& file) {
  const std::string name = lower_case(file.filename().string());
  return !name.ends_with(".proto") && !name.ends_with(".md") && name != "readme" &&
         role_of(file) != FileRole::kPartOfAnother;
}

[[noreturn]] void fail_at(const std::string& path, std::string cause, std::string remedy = {}) {
  throw Error({.cause = std::move(cause), .remedy = std::move(remedy), .input = path});
}

// Relative paths. A link that leads nowhere is listed, so that it is reported.
std::set<std::string> list_files(const fs::path& folder, const std::vector<std::string>& others) {
  std::set<std::string> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink, error);
  fs::path last = folder;
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    last = entry->path();
    std::error_code ignored;
    const auto is_same = [&](const std::string& other) { return fs::equivalent(last, other, ignored); };
    if (last.filename().string().starts_with('.') || std::any_of(others.begin(), others.end(), is_same)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored) && is_data(last)) {
      files.insert(last.lexically_relative(folder));
    }
  }
  if (error) fail_at(last, format("cannot list the folder: {}", error.message()));
  return files;
}

std::vector<FilePair> pair_folders(const fs::path& golden, const fs::path& actual,
                                   std::vector<std::string> others) {
  // Either may lie inside the other.
  others.push_back(golden);
  others.push_back(actual);
  struct Candidates {
    std::vector<std::string> goldens;
    std::vector<std::string> actuals;
  };
  std::map<std::string, Candidates> by_name;
  if (fs::exists(golden)) {
    for (const std::string& file : list_files(golden, others))
      by_name[without_extensions(file)].goldens.push_back(file);
  }
  for (const std::string& file : list_files(actual, others))
    by_name[without_extensions(file)].actuals.push_back(file);

  std::vector<FilePair> pairs;
  for (auto& [name, files] : by_name) {
    const bool is_crowded = files.goldens.size() > 1 || files.actuals.size() > 1;
    // Files that share a name are told apart by their extensions: a.json goes with a.json or a.json.txtpb.
    for (const std::string_view added : {"", ".txtpb"}) {
      for (const std::string& file : is_crowded ? files.actuals : std::vector<std::string>()) {
        if (std::erase(files.goldens, file + std::string(added)) == 0) continue;
        pairs.push_back({file, golden / (file + std::string(added)), actual / file});
        std::erase(files.actuals, file);
      }
    }
    if (files.goldens.empty() || files.actuals.empty()) {
      for (const std::string& file : files.goldens)
        pairs.push_back({is_crowded ? file : name, golden / file, ""});
      for (const std::string& file : files.actuals) {
        const std::string& own_name = is_crowded ? file : name;
        pairs.push_back({own_name, golden / (own_name + ".txtpb"), actual / file, false});
      }
      continue;
    }
    FilePair& pair = pairs.emplace_back(FilePair{name, golden / files.goldens[0], actual / files.actuals[0]});
    if (files.goldens.size() + files.actuals.size() > 2) {
      pair.trouble = format("it is not clear which go together: the goldens are {}, and the actual files {}",
                            join(files.goldens, " and "), join(files.actuals, " and "));
    }
  }
  return pairs;
}

}  // namespace

std::vector<FilePair> pair_files(const std::string& golden, const std::string& actual,
                                 const std::vector<std::string>& others) {
  if (actual != "-" && !fs::exists(actual)) fail_at(actual, "there is no such file or folder");
  const bool has_golden = golden == "-" || fs::exists(golden);
  if (has_golden && fs::is_directory(golden) != fs::is_directory(actual)) {
    fail(format("{} is a folder, but {} is not", fs::is_directory(golden) ? golden : actual,
                fs::is_directory(golden) ? actual : golden),
         "give two files or two folders");
  }
  if (fs::is_directory(actual)) return pair_folders(golden, actual, others);
  return {{without_extensions(fs::path(golden).filename()), golden, actual, has_golden}};
}

}  // namespace pbtool
