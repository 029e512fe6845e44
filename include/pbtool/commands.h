// The commands of the pbtool program, as functions. Each reads and writes the files that its settings name,
// where "-" is standard input and no output is standard output. Errors go to the reporter; only a lack of
// memory is thrown.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "pbtool/diagnostic.h"
#include "pbtool/options.h"

namespace pbtool {

// The program's exit status.
enum class Outcome : uint8_t { kFine = 0, kDifferent = 1, kTrouble = 2 };

struct CommandSettings {
  SchemaSources schemas;
  InputOptions input;
  std::string output;
  std::string to;
  std::string color = "auto";
};

// decode, encode and convert.
struct ConvertSettings : CommandSettings {
  static constexpr uint64_t kNoSchemaId = UINT64_MAX;

  std::vector<std::string> files;
  RecordSelection records;
  FormatOptions format;
  std::string out_framing;
  uint64_t schema_id = kNoSchemaId;
  bool expand = false;
  std::vector<std::string> as;
  std::vector<std::string> select;
  bool count = false;
  bool with_origin = false;
  std::string out_compression;
  std::string
      usual_to;  // the format if `to` is empty, as "text" is for decode; else the output's name says it
  uint64_t sample = 0;  // 0 for all the records
  uint64_t seed = 0;
  std::string split;
  uint64_t shards = 0;
};

Outcome run_convert(const ConvertSettings& settings, Reporter& reporter);

struct RewriteSettings : CommandSettings {
  std::vector<std::string> files;
  bool in_place = false;
};

struct EditSettings : RewriteSettings {
  std::vector<Edit> edits;
  std::vector<std::string> where;
  std::vector<std::string> as;
  FormatOptions format;
};

Outcome run_edit(const EditSettings& settings, Reporter& reporter);

struct FmtSettings : RewriteSettings {
  bool check = false;
};

Outcome run_fmt(const FmtSettings& settings, Reporter& reporter);

// The `from` and `framing` of `input` serve a side that has none of its own and does not show it.
struct DiffSettings : CommandSettings {
  struct OneSide {
    std::string path;
    std::string from;
    std::string framing;
    std::vector<std::string> schemas = {};  // for this side alone, besides those for both
  };

  std::array<OneSide, 2> sides;
  CompareOptions compare;
};

Outcome run_diff(const DiffSettings& settings, Reporter& reporter);

// The goldens are the first side.
struct CheckSettings : DiffSettings {
  bool update = false;
  std::string junit;
  std::string config;      // a file in either folder that is not to be compared
  bool annotates = false;  // for GitHub Actions
};

Outcome run_check(const CheckSettings& settings, Reporter& reporter);

struct ExploreSettings : CommandSettings {
  std::vector<std::string> files;
  RecordSelection records;

  bool full = false;  // inspect

  uint64_t top = 0;  // stats, summary and guess; 0 for their usual number of rows
  bool largest = false;
  std::string by;  // stats

  std::vector<std::string> select;  // plot and summary
  std::vector<std::string> as;
  std::string tag;
  bool log = false;
  bool histogram = false;
  bool tags = false;
  double smooth = 0;
};

Outcome run_inspect(const ExploreSettings& settings, Reporter& reporter);
Outcome run_stats(const ExploreSettings& settings, Reporter& reporter);
Outcome run_summary(const ExploreSettings& settings, Reporter& reporter);
Outcome run_guess(const ExploreSettings& settings, Reporter& reporter);
Outcome run_plot(const ExploreSettings& settings, Reporter& reporter);

struct SchemaSettings {
  SchemaSources schemas;
  std::string output;
  std::string pattern;             // list
  std::vector<std::string> names;  // show and export
  std::string proto_dir;           // export
  bool services = false;           // list

  // For sample, which takes one name or a method.
  std::string to;
  std::string method;
  bool response = false;
  std::string color = "auto";
};

Outcome run_schema_list(const SchemaSettings& settings, Reporter& reporter);
Outcome run_schema_show(const SchemaSettings& settings, Reporter& reporter);
Outcome run_schema_export(const SchemaSettings& settings, Reporter& reporter);
Outcome run_schema_sample(const SchemaSettings& settings, Reporter& reporter);

}  // namespace pbtool
