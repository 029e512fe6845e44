// Prints descriptors as .proto source that protoc compiles back to the same declarations.
// libprotobuf's own printer will not do: before 22 it knows nothing of editions.
#pragma once

#include <string>

#include "schema/catalog.h"
#include "schema/schema.h"
#include "schema/services.h"

namespace pbtool {

std::string file_source(const Schema& schema, const SchemaFile& file);

// One message or enum, under a comment that says where it is from.
std::string type_source(const Schema& schema, const Declaration& type);
std::string service_source(const Schema& schema, const Service& service);

}  // namespace pbtool
