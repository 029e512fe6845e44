// --flat: an Example as {"label":[3],"name":["cat"]}, and a SequenceExample as
// {"context":{...},"lists":{...}}. In CSV each feature is a column.
#pragma once

#include "ecosystem/tensorflow/examples.h"
#include "ecosystem/tensorflow/flat_columns.h"

namespace pbtool {

constexpr std::string_view kFlatSectionNames[] = {"context", "lists"};

// It looks at the first records for the columns, if they will be needed.
void give_flat_shape(RecordType& type, const InputClues& clues);

std::unique_ptr<Printer> make_flat_printer(const MessageType& type, Reader& reader, Buffer& out,
                                           const PrintOptions& options);
std::unique_ptr<Printer> make_flat_row_printer(const MessageType& type, FlatColumns& columns, Reader& reader,
                                               Buffer& out, const PrintOptions& options);

// `values` is a JSON array of `count` flat values.
void append_flat_cell(Buffer& out, std::string_view values, size_t count);

// With a header it reads rows of CSV, and otherwise JSON. While the columns are not settled, it only tells
// them of each row.
std::unique_ptr<Parser> make_flat_parser(const Schema& schema, FlatColumns& columns, const CsvHeader* header,
                                         const ParseOptions& options, Warnings& warnings);

}  // namespace pbtool
