// The gRPC services of a schema.
#pragma once

#include "schema/names.h"

namespace pbtool {

struct Service {
  std::string full_name;
  Descriptor descriptor;
  const SchemaFile* file;
};

// Those whose names end in `suffix`, or all if it is empty. The loaded ones come first, and each name once.
std::vector<Service> find_services(const Names& names, std::string_view suffix, bool loaded_only = false);

// Such as pkg.Service/Method, sorted.
std::vector<std::string> method_names(const Names& names, bool loaded_only = false);

// Wherever a type is named, pkg.Service/Method stands for that method's request, and
// pkg.Service/Method:response for its reply.
std::string method_type_name(std::string_view method, bool is_response);
inline bool is_method_type_name(std::string_view name) { return name.find('/') != std::string_view::npos; }

// The service may go by a unique suffix. Throws, with candidates, if that is no one method.
const Declaration& type_of_method(const Names& names, std::string_view name);

}  // namespace pbtool
