// The consumer for whole records under --raw. It turns any bytes at all into text, damage too, and that text
// back into the same bytes.
#pragma once

#include "output/printing.h"

namespace pbtool {

class RawTranscoder final : public RecordPrinter {
 public:
  RawTranscoder(const RecordPrinter& ordinary, const ReadOptions& options)
      : RecordPrinter(ordinary), options_(options) {}

  Needs needs() const override;
  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override;

 private:
  const ReadOptions& options_;
};

}  // namespace pbtool
