// The cells of a row of CSV (RFC 4180), in both directions.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/buffer.h"

struct csv_parser;

namespace pbtool {

// Appends one cell. Text that a spreadsheet would run as a formula gets an apostrophe in front.
void append_csv_cell(Buffer& out, std::string_view cell, bool is_number);

// Whether the text starts with such an apostrophe, which reading takes off.
bool has_formula_guard(std::string_view cell);

struct CsvDialect {
  char delimiter = ',';
  bool has_padding = false;  // the spaces around a cell are no part of it
};

struct CsvCell {
  std::string_view text;
  bool was_guarded = false;  // so it is text, whatever it looks like
};

class CsvCellReader {
 public:
  explicit CsvCellReader(CsvDialect dialect);

  // The cells are valid until the next call. Throws, with a line and a column, for a quote that is out of
  // place.
  const std::vector<CsvCell>& read(std::string_view row);

 private:
  std::shared_ptr<csv_parser> parser_;
  Buffer texts_;
  std::vector<CsvCell> cells_;
};

}  // namespace pbtool
