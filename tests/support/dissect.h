// Runs the record loop as inspect does, over bytes in a given framing.
#pragma once

#include "explore/dissecting.h"
#include "pipeline/record_loop.h"

namespace pbtool::test {

inline void dissect(std::string_view bytes, const Schema& schema, const MessageType& type,
                    const Framing& framing, const Limits& limits, DissectingConsumer& consumer) {
  const std::shared_ptr<const Schema> unowned(&schema, [](const Schema* /*schema*/) {});
  ProbedInput input(
      {.path = "-", .name = "", .format = &kBinaryFormat, .framing = &framing, .type = {unowned, &type}},
      Input(bytes, nullptr));
  const ReadOptions options({.limits = limits, .threads = 1}, {});
  CollectingReporter reporter;
  RunState state({.keep_going = true}, reporter);
  QueryCache queries({});
  RecordLoop(input, options, queries, consumer, state).run();
}

struct Discard final : Sink {
  void write(std::string_view /*bytes*/) override {}
};

}  // namespace pbtool::test
