// The options that readers, writers and commands share. Each member stands for the command-line option of the
// same name and takes the same text. An empty string is an option that was not given.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pbtool {

// The bounds on what an input may ask of the program.
struct Limits {
  // Nested messages are followed by recursion. This many levels fit a stack of 8 MiB.
  static constexpr uint32_t kDeepest = 5000;

  uint32_t max_depth = 256;               // levels of messages below the root
  uint64_t max_size = uint64_t{2} << 30;  // bytes of anything that must be held in memory whole
};

struct SchemaSources {
  // .proto files, folders, descriptor sets, buf images, generated source, jars and executables. They are only
  // ever read, never run.
  std::vector<std::string> paths = {};

  // If there are none, import roots are worked out from where each .proto file lies.
  std::vector<std::string> import_roots = {};
};

// What to take for the files whose base name fits a glob, as [[files]] in a config file says.
struct FileRule {
  std::string match;
  std::string type = {};
  std::string framing = {};
  std::string from = {};
  std::vector<std::string> schemas = {};  // to load as well
};

// How to read an input. What is not given here is worked out from the input's name and content.
struct InputOptions {
  std::string type = {};
  std::string from = {};
  std::string framing = {};
  std::string dialect = {};
  bool assume_binary = false;  // unless `from` or the name gives the format; otherwise the content decides
  bool raw = false;
  bool follow = false;
  bool ignore_unknown = false;
  Limits limits = {};
  uint64_t threads = 0;  // 0 for one on each core
  std::string compression = {};
  bool history = false;
  std::string method =
      {};  // in the place of `type`: the request of this gRPC method or, with `response`, its reply
  bool response = false;
  std::vector<FileRule> files = {};  // the first that fits a file comes before the members above
  bool flat = false;
  std::vector<std::string> columns = {};  // NAME=KIND
  std::string bytes = {};
};

// Which records to take. `where` applies first, then `skip`, then `limit`.
struct RecordSelection {
  static constexpr uint64_t kNoLimit = UINT64_MAX;

  std::vector<std::string> where = {};
  uint64_t skip = 0;
  uint64_t limit = kNoLimit;
  bool keep_going = false;
};

// How to print text format, JSON and YAML.
struct FormatOptions {
  bool protoc_style = false;
  bool pretty = false;
  bool proto_names = false;
  bool enum_numbers = false;
  bool emit_defaults = false;
  std::string bytes = {};
  bool int64_numbers = false;
  bool brief = false;
};

// One operation of `pbtool edit`, such as {Edit::kSet, "spec.replicas=3"}.
struct Edit {
  enum Kind : uint8_t { kSet, kAppend, kDelete, kKeep, kRename, kRedact };

  Kind kind;
  std::string argument = {};
};

// What counts as a difference.
struct CompareOptions {
  std::vector<std::string> ignore = {};
  std::vector<std::string> unordered = {};
  std::vector<std::string> keys = {};  // PATH=FIELD[,FIELD...]
  std::vector<std::string> as = {};    // PATH=TYPE
  std::vector<std::string> scrub = {};
  double abs_tol = 0;
  double rel_tol = 0;
  bool partial = false;
};

// The values that `from`, `to`, `framing`, `compression`, `dialect` and `bytes` take.
enum class Formats : uint8_t { kAll, kReadable, kBinary };
std::vector<std::string> format_names(Formats which);
std::vector<std::string> framing_names();
std::vector<std::string> compression_names();
std::vector<std::string> dialect_names();
std::vector<std::string> bytes_names();

}  // namespace pbtool
