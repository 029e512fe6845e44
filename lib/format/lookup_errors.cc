#include "format/lookup_errors.h"

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "schema/well_known.h"

namespace pbtool {

void fail_unknown_field(const MessageType& type, std::string_view name, Spelling spelling) {
  // Suggest in the style that the user writes.
  const bool json_names = spelling == Spelling::kJson && name.find('_') == std::string_view::npos;
  std::vector<std::string> names;
  for (const Field& field : type.fields) {
    names.emplace_back(json_names                    ? field.json_name
                       : spelling == Spelling::kJson ? field.name
                                                     : field.text_name.view());
  }
  std::string remedy = suggestion(name, names, "fields");
  if (remedy.empty()) {
    remedy =
        format("`pbtool schema show {}` lists the fields; --ignore-unknown skips others", type.full_name);
  }
  if (type.full_name.empty())
    fail(format("the field {} needs a type", excerpt(name)), "name the message with --type");
  fail(format("unknown field {} in {}", excerpt(name), type.full_name), std::move(remedy));
}

void fail_unknown_enum(const EnumType& type, std::string_view given) {
  std::string remedy = suggestion(given, type.names(), "values");
  if (remedy.empty()) remedy = format("`pbtool schema show {}` lists the values", type.full_name);
  fail(format("unknown value {} of the enum {}", excerpt(given), type.full_name), std::move(remedy));
}

std::string unknown_packed_type(std::string_view url) {
  const std::string_view name = type_name_in_url(url);
  if (name.empty())
    return format("the Any's type URL {} does not end in a slash and a type name", excerpt(url));
  return format("the Any holds a {}, which is not a known type", name);
}

}  // namespace pbtool
