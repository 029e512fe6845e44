#include "support/differ.h"

#include "base/format.h"
#include "diff/compare.h"
#include "diff/report.h"

namespace pbtool::test {
namespace {

void compare(const Differ& differ, std::string_view left, std::string_view right,
             const Comparer::Report& report) {
  const MessageType& type = differ.codec.type;
  const Rules rules(differ.settings, type, schema());
  if (!rules.misfits().empty()) throw Error(rules.misfits().front().error);
  Comparer(schema(), {}, UnknownFields::kKeep, rules, report)
      .compare_messages(Item::root(type, left), Item::root(type, right));
}

}  // namespace

std::vector<std::string> Differ::paths(std::string_view left, std::string_view right) const {
  std::vector<std::string> found;
  compare(*this, left, right,
          [&](const Difference& each) { found.push_back(format("{} {}", kOpNames[each.op], each.path)); });
  return found;
}

std::string Differ::text(std::string_view left, std::string_view right) {
  ValueText values(schema(), {}, UnknownFields::kKeep);
  std::string report;
  compare(*this, codec.from_text(left), codec.from_text(right),
          [&](const Difference& each) { report += difference_text(each, values, {}); });
  return std::string(trim(report));
}

}  // namespace pbtool::test
