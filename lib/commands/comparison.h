// Compares two inputs: what diff does once, and check for each pair of files.
#pragma once

#include "diff/compare.h"
#include "diff/report.h"
#include "diff/schema_pair.h"
#include "input/probe.h"
#include "pbtool/commands.h"

namespace pbtool {

ReadOptions side_options(const DiffSettings& settings, Side side, const std::string& path);

class Comparison {
 public:
  // Probes both, and settles their type.
  static Comparison of_files(const DiffSettings& settings, std::array<InputFile, 2> files,
                             SchemaCache& schemas, Reporter& reporter);

  Comparison(std::array<ProbedInput, 2> inputs, std::array<ReadOptions, 2> options,
             const CompareOptions& compare, Reporter& reporter);

  ProbedInput& input(Side side) { return inputs_[side]; }
  const ReadOptions& options(Side side) const { return options_[side]; }
  const Rules& rules() const { return rules_; }
  bool has_two_schemas() const { return schemas_ != nullptr; }
  // For the records of the difference that is being reported.
  ValueText& values() { return values_; }

  // Throws for an option that fits no field. Where the types may differ, only run() can tell.
  void require_fit() const;

  // Trouble with either input is thrown.
  void run(const Comparer::Report& report);

 private:
  std::array<ProbedInput, 2> checked(std::array<ProbedInput, 2> inputs) const;

  std::unique_ptr<SchemaPair> paired_schemas() const;
  const Schema& schema() const {
    return schemas_ != nullptr ? schemas_->schema() : *inputs_[kLeft].type.schema;
  }
  bool are_versions_of_one_type() const;

  void show_values_of(const RecordType& left, const RecordType& right);

  Reporter& reporter_;
  std::array<ReadOptions, 2> options_;
  std::array<ProbedInput, 2> inputs_;
  std::unique_ptr<SchemaPair> schemas_;  // if the sides have different versions of a schema
  const MessageType& type_;              // that both are compared as
  Rules rules_;
  ValueText values_;
  bool has_run_ = false;
};

}  // namespace pbtool
