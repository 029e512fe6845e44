// Selected values as CSV (RFC 4180, with line feeds): a column for each path.
//
// A message gives one row, unless all the paths that pass through a list of messages pass through the same
// one, as node.name and node.op do. Then each of its elements gives a row, and the other columns repeat. A
// cell is a value's JSON form without its quotes; several values make a JSON array.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "format/codec.h"
#include "format/json/lexer.h"
#include "query/selector.h"

namespace pbtool {

std::string csv_header(std::span<const std::string> paths);

// Appends one cell. Text that a spreadsheet would run as a formula gets an apostrophe in front.
void append_csv_cell(Buffer& out, std::string_view cell, bool is_number);

class CsvRows {
 public:
  CsvRows(Reader& reader, std::span<const Selector> columns, PrintOptions options);

  void append(Buffer& out, const MessageType& type, const Value& message);

 private:
  void find_row_step();
  void append_row(Buffer& out) const;
  void start_cell();
  void add_to_cell(const Match& match);
  void finish_cell(Buffer& out);

  Reader& reader_;
  std::span<const Selector> columns_;
  std::vector<Buffer> cells_;
  const Selector* row_path_ = nullptr;
  size_t row_steps_ = 0;  // how many of its steps lead to a row's element
  Buffer json_;
  std::unique_ptr<Printer> printer_;
  JsonLexer lexer_;
  size_t values_ = 0;
  bool is_integer_ = false;
};

}  // namespace pbtool
