// Which of the known types some data may be, and in which framing.
#pragma once

#include <string>
#include <vector>

#include "explore/fit.h"
#include "framing/framing.h"
#include "schema/schema.h"

namespace pbtool {

constexpr size_t kGuessSample = size_t{4} << 20;  // how much of a pipe is worth waiting for

struct Sample {
  std::string_view bytes;
  bool is_whole = true;
  const Framing* framing = nullptr;  // if it is known
  std::string_view named_type = {};  // that a file's name or an envelope gives
};

struct Guesses {
  struct Candidate {
    const MessageType* type;
    Fit fit;
  };

  const Framing* framing = nullptr;  // nullptr if the data is protobuf in no framing at all
  uint64_t records = 0;              // in the part that was examined
  bool is_all_examined = true;
  bool is_cut_short = false;
  std::optional<Diagnostic> damage = {};   // to the framing, at which the sample ends
  std::vector<Candidate> candidates = {};  // those that fit well enough, best first
  size_t alike = 0;                        // how many fit about as well as the first, shown or not
};

Guesses guess(const Schema& schema, const Sample& sample, const Limits& limits, size_t wanted);

}  // namespace pbtool
