// CSV whose header has paths, such as id, address.town and labels["tier"]. A row is read by way of ProtoJSON.
#pragma once

#include "format/codec.h"
#include "format/csv/table.h"

namespace pbtool {

// Throws if the header does not fit the type.
std::unique_ptr<Parser> make_path_row_parser(const CsvHeader& header, const MessageType& type,
                                             const Schema& schema, ParseOptions options, Warnings& warnings);

}  // namespace pbtool
