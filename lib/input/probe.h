// Finds out what an input is. A pipe cannot be read twice, so as a probe looks through compression, hex or
// base64, it replaces the Input with one that gives what they hold. Errors and warnings name the input.
#pragma once

#include <array>
#include <map>

#include "input/description.h"

namespace pbtool {

struct InputFile {
  std::string path;
  Input bytes;

  static InputFile open(const std::string& path, Progress& progress, bool follow = false);
};

// The warnings go to the reporter.
std::shared_ptr<const Schema> load_schema(const SchemaSources& sources, Reporter& reporter);

// Loads each set of sources once, for a run whose files may have schemas of their own.
class SchemaCache {
 public:
  explicit SchemaCache(Reporter& reporter) : reporter_(reporter) {}

  const std::shared_ptr<const Schema>& operator[](const SchemaSources& sources) {
    std::shared_ptr<const Schema>& schema = loaded_[sources.paths];
    if (schema == nullptr) schema = load_schema(sources, reporter_);
    return schema;
  }

 private:
  Reporter& reporter_;
  std::map<std::vector<std::string>, std::shared_ptr<const Schema>> loaded_;
};

// `schema` has `options.schemas` loaded. An input whose text header names other files gets a schema of its
// own.
ProbedInput probe(InputFile file, const ReadOptions& options, std::shared_ptr<const Schema> schema,
                  Warnings& warnings);

// The two halves of probe(). The first goes by the options, the file's name and a text header, and may leave
// the format open. The second settles the rest by the content.
InputDescription probe_labels(InputFile& file, const ReadOptions& options,
                              std::shared_ptr<const Schema> schema, Warnings& warnings);
InputDescription probe_content(InputDescription input, Input& bytes, const ReadOptions& options,
                               Warnings& warnings);

// What an input, between those halves, takes over from one that it is compared with and that knows its type
// better.
InputDescription reconcile(InputDescription own, const InputDescription& other);

// Two inputs that are to be compared. A type that only one of them names serves both.
std::array<ProbedInput, 2> probe_pair(std::array<InputFile, 2> files,
                                      const std::array<ReadOptions, 2>& options,
                                      const std::array<std::shared_ptr<const Schema>, 2>& schemas,
                                      Warnings& warnings);

// Likewise for one input, whose other side is known already.
ProbedInput probe_beside(InputFile file, const ReadOptions& options, const InputDescription& other,
                         Warnings& warnings);

// Throws if the input has no type and cannot be read by field number.
void require_readable_without_type(const InputDescription& input, const InputOptions& options);

}  // namespace pbtool
