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

std::optional<std::string> json_member(std::string_view json, const char* pointer) {
  constexpr int kDeepest = 32;  // dump() follows nesting by recursion
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*value*/) { return depth <= kDeepest; };
  const auto document = nlohmann::ordered_json::parse(json, is_shallow, false);
  const nlohmann::ordered_json::json_pointer place(pointer);
  if (document.is_discarded() || !document.contains(place) || document[place].is_null()) return std::nullopt;
  return document[place].is_string() ? document[place].get<std::string>() : document[place].dump();
}

}  // namespace pbtool
