// CSV as spreadsheets and data frames save it: a header, and then a record in each row.
#pragma once

#include <optional>
#include <string>

#include "format/csv/cells.h"
#include "framing/framing.h"

namespace pbtool {

struct CsvHeader {
  CsvDialect dialect;
  std::vector<std::string> names;  // a column that is only left over may have none
  size_t end = 0;                  // the offset after it
  uint64_t line = 1;
};

// Whether the first line could be a header of several columns, and could not be text format.
bool starts_as_csv(std::string_view text);

// It takes the header and a few rows to tell the delimiter, so this gives nothing until `text` has them or is
// `complete`.
std::optional<CsvHeader> read_csv_header(std::string_view text, bool complete, Warnings& warnings);

// Finds the rows below the header. Empty ones are stepped over.
std::unique_ptr<Framer> make_csv_splitter(const CsvHeader& header);

class CsvRowReader {
 public:
  explicit CsvRowReader(const CsvHeader& header) : header_(header), cells_(header.dialect) {}

  // A cell for each column. Throws if the row does not fit the header.
  std::span<const CsvCell> read(std::string_view row);

 private:
  const CsvHeader& header_;
  CsvCellReader cells_;
};

}  // namespace pbtool
