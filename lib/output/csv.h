// Selected values as CSV (RFC 4180, with line feeds): a column for each path.
//
// A message gives one row, unless all the paths that pass through a list of messages pass through the same
// one, as node.name and node.op do. Then each of its elements gives a row, and the other columns repeat. A
// cell is a value's JSON form without its quotes; several values make a JSON array.
//
// A path with ** may lead both into those elements and past them. Each row then has the values inside its own
// element, and the others get a row of their own. If there are only others, they repeat.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "format/codec.h"
#include "format/json/lexer.h"
#include "query/compiled_path.h"

namespace pbtool {

// With no paths, it names the columns of the shape's table.
std::string csv_header(std::span<const std::string> paths, const JsonShape* shape);

class CsvRows {
 public:
  CsvRows(Reader& reader, std::span<const CompiledPath> columns, PrintOptions options);

  void append(Buffer& out, const Record& record, const Value& message);

 private:
  void find_row_step();
  void gather_deep_values(size_t column, const MessageType& type, const Value& message);
  void add_deep_values(size_t column, const Match* element);
  void append_row(Buffer& out) const;
  void start_cell();
  void add_to_cell(const Match& match);
  void add_to_cell(std::string_view json, bool is_integer);
  void finish_cell(Buffer& out);

  // What a path with ** has found, until a row takes it.
  struct DeepValue {
    const char* anchor;
    size_t order;
    std::string json;
    bool is_integer;
    bool is_taken = false;
  };
  Reader& reader_;
  std::span<const CompiledPath> columns_;
  std::vector<Buffer> cells_;
  std::vector<std::vector<DeepValue>> deep_values_;        // for each column, in order of anchor
  std::optional<CompiledPath> row_path_;                   // to the elements that each give a row
  std::vector<std::optional<CompiledPath>> from_element_;  // for each column that passes through them
  const TableShape* table_;
  Buffer json_;
  std::unique_ptr<Printer> printer_;
  JsonLexer lexer_;
  size_t values_ = 0;
  bool is_integer_ = false;
};

}  // namespace pbtool
