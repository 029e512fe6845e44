#include "base/json_line.h"

#include <nlohmann/json.hpp>

#include "base/quote.h"

namespace pbtool {

std::string json_line(const JsonMembers& members) {
  nlohmann::ordered_json object = nlohmann::ordered_json::object();
  for (const auto& member : members)
    std::visit([&](const auto& value) { object[member.first] = value; }, member.second);
  const std::string line = object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  // JSON lets some control characters stand, which a terminal would obey.
  return (printable(line) == line ? line
                                  : object.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)) +
         '\n';
}

}  // namespace pbtool
