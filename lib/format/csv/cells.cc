#include "format/csv/cells.h"

#include <csv.h>

#include <algorithm>

#include "base/source_text.h"

namespace pbtool {
namespace {

constexpr unsigned char kStrict = CSV_STRICT | CSV_STRICT_FINI;

bool is_formula(std::string_view cell) {
  return cell.substr(std::min(cell.find_first_not_of(" \n"), cell.size())).find_first_of("=+-@\t\r") == 0;
}

}  // namespace

void append_csv_cell(Buffer& out, std::string_view cell, bool is_number) {
  const bool quoted = cell.find_first_of(",;\"\r\n\t") != std::string_view::npos;
  if (quoted) out.push('"');
  if (!is_number && is_formula(cell)) out.push('\'');
  for (const char c : cell) {
    if (c == '"') out.push('"');
    out.push(c);
  }
  if (quoted) out.push('"');
}

bool has_formula_guard(std::string_view cell) { return cell.starts_with('\'') && is_formula(cell.substr(1)); }

CsvCellReader::CsvCellReader(CsvDialect dialect)
    : parser_(new csv_parser, [](csv_parser* parser) {
        csv_free(parser);
        delete parser;
      }) {
  csv_init(parser_.get(), kStrict);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(dialect.delimiter));
  csv_set_space_func(
      parser_.get(),
      dialect.has_padding ? +[](unsigned char c) -> int { return c == ' '; }
                          : +[](unsigned char) { return 0; });
}

const std::vector<CsvCell>& CsvCellReader::read(std::string_view row) {
  // No cell is longer than its row, so neither buffer has to grow on the way.
  csv_set_blk_size(parser_.get(), row.size() + 1);
  texts_.clear();
  texts_.reserve(row.size());
  cells_.clear();
  const auto take = [](void* bytes, size_t size, void* self) {
    auto& reader = *static_cast<CsvCellReader*>(self);
    reader.texts_.append({static_cast<const char*>(bytes), size});
    const std::string_view text = reader.texts_.view().substr(reader.texts_.size() - size);
    const bool is_guarded = has_formula_guard(text);
    reader.cells_.push_back({text.substr(is_guarded ? 1 : 0), is_guarded});
  };
  const auto parse = [&](size_t from, size_t size, unsigned char options) {
    csv_set_opts(parser_.get(), options);
    return from + csv_parse(parser_.get(), row.data() + from, size, take, nullptr, this);
  };
  const auto refuse = [&](size_t at, const char* cause) {
    csv_set_opts(parser_.get(), 0);
    csv_fini(parser_.get(), nullptr, nullptr, nullptr);
    Diagnostic fault = {cause, R"(inside a quoted cell, a quote is written twice, as in "a 5"" disk")"};
    set_position(fault, row, row.data() + at);
    throw Error(fault);
  };
  // A quote in a cell that does not start with one is only a character, as it is to a spreadsheet.
  for (size_t at = 0; (at = parse(at, row.size() - at, kStrict)) < row.size(); at = parse(at, 1, 0)) {
    if (csv_error(parser_.get()) != CSV_EPARSE) throw std::bad_alloc();
    if (parser_->quoted != 0) refuse(at, "a quoted cell goes on after its closing quote");
  }
  csv_set_opts(parser_.get(), kStrict);
  if (csv_fini(parser_.get(), take, nullptr, this) != 0)
    refuse(0, "a quote in this row is never closed: the input ends first");
  return cells_;
}

}  // namespace pbtool
