// The three outputs of plot.
#pragma once

#include <span>
#include <string>

#include "explore/chart.h"

namespace pbtool {

struct ChartStyle {
  size_t width = 100;  // in characters
  bool color = false;
  bool is_log = false;
};

std::string draw_in_terminal(std::span<const Panel> panels, const ChartStyle& style);
std::string draw_as_svg(std::span<const Panel> panels, bool is_log);

// Every value, exactly. A last column names the run if there are several.
std::string chart_as_csv(std::span<const Panel> panels);

}  // namespace pbtool
