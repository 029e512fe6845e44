#include "schema/services.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "schema/types.h"

namespace pbtool {
namespace {

constexpr std::string_view kResponseEnding = ":response";

[[noreturn]] void fail_unknown_method(const Names& names, std::string_view name) {
  std::vector<std::string> known = method_names(names, true);
  const std::string cause = format("unknown method {}", quote(name));
  if (known.empty()) fail(cause, "no service is loaded; give its schema with -s");
  // A slip in the method's own name is the likeliest.
  const std::string_view service = name.substr(0, name.find('/'));
  const auto is_of_other = [&](const std::string& each) {
    return !has_suffix(std::string_view(each).substr(0, each.find('/')), service);
  };
  if (!std::all_of(known.begin(), known.end(), is_of_other)) std::erase_if(known, is_of_other);
  fail(cause, suggestion(name, known, "methods").empty() ? "`pbtool schema list --services` shows the methods"
                                                         : suggestion(name, known, "methods"));
}

}  // namespace

std::vector<Service> find_services(const Names& names, std::string_view suffix, bool loaded_only) {
  names.compile_services(suffix);
  std::vector<Service> services;
  std::set<std::string> seen;
  for (const Catalog* catalog : {&names.compiled(), &Catalog::bundled()}) {
    for (const SchemaFile& file : catalog->files()) {
      for (const Descriptor service : file.descriptor.children(file_tag::kService)) {
        std::string name = qualified(file.descriptor.text(file_tag::kPackage), service.name());
        if ((suffix.empty() || has_suffix(name, suffix)) && seen.insert(name).second)
          services.push_back({std::move(name), service, &file});
      }
    }
    if (loaded_only) break;
  }
  return services;
}

std::vector<std::string> method_names(const Names& names, bool loaded_only) {
  std::vector<std::string> methods;
  for (const Service& service : find_services(names, "", loaded_only)) {
    for (const Descriptor method : service.descriptor.children(service_tag::kMethod))
      methods.push_back(format("{}/{}", service.full_name, method.name()));
  }
  std::sort(methods.begin(), methods.end());
  return methods;
}

// grpcurl also writes pkg.Service.Method, and a method's own name may be enough.
std::string method_type_name(std::string_view method, bool is_response) {
  const std::string_view name = method.substr(method.starts_with('/') ? 1 : 0);
  return (is_method_type_name(name) ? std::string(name) : format("{}/{}", scope_of(name), last_part(name)))
      .append(is_response ? kResponseEnding : "");
}

const Declaration& type_of_method(const Names& names, std::string_view name) {
  const bool is_response = name.ends_with(kResponseEnding);
  if (is_response) name.remove_suffix(kResponseEnding.size());
  const std::string_view service_name = name.substr(0, name.rfind('/'));
  std::vector<std::string> fitting;
  const Declaration* type = nullptr;
  std::string_view reference;
  const SchemaFile* file = nullptr;
  for (const Service& service : find_services(names, service_name, names.has_loaded())) {
    for (const Descriptor method : service.descriptor.children(service_tag::kMethod)) {
      if (method.name() != name.substr(service_name.size() + 1)) continue;
      reference = method.text(is_response ? method_tag::kOutput : method_tag::kInput);
      file = service.file;
      type = names.find_reference(reference, service.full_name, *file);
      if (service.full_name == service_name && type != nullptr && type->site == Site::kMessage) return *type;
      fitting.push_back(format("{}/{}", service.full_name, method.name()));
    }
  }
  if (service_name.empty()) name.remove_prefix(1);
  if (fitting.empty()) fail_unknown_method(names, name);
  if (fitting.size() > 1)
    fail(format("the method {} is ambiguous", quote(name)), "give one of: " + join(fitting, ", "));
  if (type == nullptr || type->site != Site::kMessage) names.fail_reference(fitting[0], reference, *file);
  return *type;
}

}  // namespace pbtool
