// The groups of options that several commands share.
#pragma once

#include "command.h"

namespace pbtool {

Option files_option(std::vector<std::string>& files, std::string value_name = "FILE...",
                    const std::string& help = "Files or folders to read");

// Call after parsing.
void default_to_standard_input(std::vector<std::string>& files);

Option output_option(std::string& path, std::string help = "Write here, all or nothing");
Option dialect_option(InputOptions& input);
Option flat_option(InputOptions& input);
Option column_option(InputOptions& input);
Option bytes_option(InputOptions& input);
Option compression_option(InputOptions& input);
Option history_option(InputOptions& input);

Option config_option(std::string& path,
                     std::string help = "Take types, framings and schemas from this TOML file");

// --method and --response.
std::vector<Option> method_options(std::string& method, bool& response);

// -t, those two and --raw.
std::vector<Option> type_options(InputOptions& input);

std::vector<Option> limit_options(Limits& limits);

Option strict_option();

// --strict, --ignore-unknown and the limits.
std::vector<Option> checking_options(InputOptions& input);

Option where_option(RecordSelection& records);
Option threads_option(InputOptions& input);

// --skip and --limit.
std::vector<Option> range_options(RecordSelection& records);

// -s and -I.
std::vector<Option> schema_options(SchemaSources& sources);

// Call after parsing: adds the paths in PBTOOL_SCHEMA.
void add_schemas_from_environment(SchemaSources& sources);

// Call after parsing: adds what the console and the environment say.
void complete(CommandSettings& settings);

// -q and --color.
std::vector<Option> console_options();

inline std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace pbtool
