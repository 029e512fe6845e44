// Takes a row of flat JSON or CSV apart into its features. What kind each has is left open.
#pragma once

#include "ecosystem/tensorflow/flat_columns.h"
#include "format/csv/table.h"
#include "format/json/lexer.h"

namespace pbtool {

class FlatRow {
 public:
  // A stretch of the row's own storage.
  struct Text {
    size_t start;
    size_t size;
  };
  struct Item {
    Look look;
    Text text;
  };
  struct Feature {
    Text name;
    const char* token;  // where it starts in JSON
    bool is_list = false;
    std::vector<Item> items = {};
    std::vector<size_t> step_ends = {};  // of a list, among the items
  };

  FlatRow(const FlatColumns& columns, const Limits& limits) : columns_(columns), limits_(limits) {}

  // With `takes_sections`, the names "context" and "lists" may stand for those of a SequenceExample.
  void read_json(std::string_view json, bool takes_sections);
  void read_cells(std::span<const CsvCell> cells, const CsvHeader& header, bool takes_sections);

  // Those that are left out are not among them.
  std::span<const Feature> features() const { return std::span(features_).first(count_); }
  std::string_view text(Text stretch) const { return storage_.view().substr(stretch.start, stretch.size); }
  bool has_sections() const { return has_sections_; }

  // Gives a diagnostic the feature's place and name.
  void place(Diagnostic& diagnostic, const Feature& feature);

 private:
  void start();
  Text store(std::string_view text);
  Feature& add_feature(std::string_view name, const char* token);
  bool at_section();
  void read_feature(std::string_view name, std::optional<bool> is_list);
  void read_values(Feature& feature);
  Item read_item();
  bool read_json_cell(std::string_view cell, Feature& feature);

  const FlatColumns& columns_;
  Limits limits_;
  JsonLexer lexer_;
  Buffer storage_;
  Buffer scratch_;
  std::vector<Feature> features_;  // more than count_, so that their room is used again
  size_t count_ = 0;
  bool has_sections_ = false;
};

}  // namespace pbtool
