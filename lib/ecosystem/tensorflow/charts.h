// What plot draws of TensorFlow's messages: an event log's summaries, and the histograms in any other
// message.
#pragma once

#include <memory>

#include "explore/collector.h"

namespace pbtool {

std::unique_ptr<ChartReader> make_summary_reader(Collector& collector);

}  // namespace pbtool
