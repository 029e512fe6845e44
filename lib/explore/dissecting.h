// The consumers behind inspect and stats. Both have a Dissector on each thread, and see every byte of the
// input.
#pragma once

#include "explore/hex_dump.h"
#include "explore/record_groups.h"
#include "explore/sizes.h"

namespace pbtool {

// Damage is shown in its place, and reported only at the end.
class DissectingConsumer : public WritingConsumer {
 public:
  using WritingConsumer::WritingConsumer;

  Needs needs() const override { return {.gathers = true, .shown_damage = OnDamage::kShowEveryByte}; }
  bool take_fault(const Diagnostic& fault) override {
    findings.add(fault);
    return true;
  }

  Findings findings;
};

std::unique_ptr<DissectingConsumer> make_dump_consumer(Sink& out, const DumpStyle& style);

// It adds to `sizes` and to `by_type`, and writes nothing.
std::unique_ptr<DissectingConsumer> make_size_consumer(Sink& out, Sizes& sizes, RecordGroups& by_type);

}  // namespace pbtool
