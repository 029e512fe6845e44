// Converts all the records of one input, on several threads, and writes them in their order.
//
// The threads are alike. Each takes a batch, converts it and hands it in; whoever completes the next one in
// order writes it. No more than three batches a thread are ever in memory.
#pragma once

#include "pipeline/job.h"
#include "pipeline/ledger.h"

namespace pbtool {

// Trouble with the input goes to the ledger. Trouble with the output is thrown.
void convert_records(const Job& job, Input& input, Sink& out, Ledger& ledger);

}  // namespace pbtool
