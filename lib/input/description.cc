#include "input/description.h"

#include <fnmatch.h>

#include "schema/services.h"

namespace pbtool {

ReadOptions::ReadOptions(const InputOptions& given, SchemaSources sources)
    : InputOptions(given), schemas(std::move(sources)) {
  if (!method.empty() && (!type.empty() || raw))
    fail("--method names the type, so it takes neither --type nor --raw");
  if (response && method.empty()) fail("--response is for the reply of a --method, and none is given");
  if (!method.empty()) type = method_type_name(std::exchange(method, {}), std::exchange(response, false));
}

const FileRule* ReadOptions::rule_for(const std::string& path) const {
  const std::string name = path.substr(path.rfind('/') + 1);
  const auto fits = [&](const FileRule& rule) { return fnmatch(rule.match.c_str(), name.c_str(), 0) == 0; };
  const auto found = std::find_if(files.begin(), files.end(), fits);
  return found == files.end() || path == "-" ? nullptr : &*found;
}

ReadOptions ReadOptions::for_file(const std::string& path) const {
  ReadOptions own = *this;
  const FileRule* rule = rule_for(path);
  if (rule == nullptr) return own;
  if (!rule->type.empty() && !raw) own.type = rule->type;
  if (!rule->framing.empty()) own.framing = rule->framing;
  if (!rule->from.empty()) own.from = rule->from;
  own.schemas.paths.insert(own.schemas.paths.end(), rule->schemas.begin(), rule->schemas.end());
  return own;
}

}  // namespace pbtool
