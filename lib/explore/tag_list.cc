#include "explore/tag_list.h"

#include <algorithm>

#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "format/csv/cells.h"

namespace pbtool {
namespace {

std::string tag_table(std::span<const LoggedTag> tags, bool color) {
  using Cells = std::array<std::string, 5>;
  const bool has_runs =
      std::any_of(tags.begin(), tags.end(), [](const LoggedTag& each) { return !each.run.empty(); });
  std::vector<Cells> rows = {{"tag", "kind", "values", "steps", has_runs ? "run" : ""}};
  for (const LoggedTag& each : tags)
    rows.push_back({printable_line(each.tag), printable_line(each.kind), std::to_string(each.count),
                    each.first_step == each.last_step ? std::to_string(each.first_step)
                                                      : format("{} to {}", each.first_step, each.last_step),
                    printable_line(each.run)});
  std::array<size_t, 4> widths = {};
  for (const Cells& cells : rows) {
    for (size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], count_characters(cells[column]));
  }
  std::string text;
  for (const Cells& cells : rows) {
    std::string line = format("{:{}}  {:{}}  {:>{}}  {:{}}  {}", cells[0], widths[0], cells[1], widths[1],
                              cells[2], widths[2], cells[3], widths[3], cells[4]);
    line.resize(line.find_last_not_of(' ') + 1);
    text += (color && text.empty() ? colored(Color::kBold, line) : line) + '\n';
  }
  return text;
}

}  // namespace

std::string list_tags(std::span<const LoggedTag> tags, std::string_view to, bool color) {
  if (to == "text") return tag_table(tags, color);
  Buffer out;
  if (to == "csv") out.append("tag,kind,run,values,first_step,last_step\n");
  for (const LoggedTag& each : tags) {
    if (to == "json") {
      out.append(format(R"({{"tag":{},"kind":{},"run":{},"values":{},"first_step":{},"last_step":{}}})",
                        json_string(each.tag), json_string(each.kind), json_string(each.run), each.count,
                        each.first_step, each.last_step));
    } else {
      for (const std::string& cell : {each.tag, each.kind, each.run}) {
        append_csv_cell(out, cell, false);
        out.push(',');
      }
      out.append(format("{},{},{}", each.count, each.first_step, each.last_step));
    }
    out.push('\n');
  }
  return std::string(out.view());
}

}  // namespace pbtool
