// Where the records of a probed input come from, each with its type and its origin.
#pragma once

#include <memory>

#include "framing/record_reader.h"
#include "input/description.h"

namespace pbtool {

class RecordSource {
 public:
  using Status = RecordReader::Status;

  virtual ~RecordSource() = default;

  // It never waits. Unless the record is lasting, its bytes are valid until the next call. The warning or the
  // damage that a status announces is in `problem`.
  virtual Status next(Record& record, std::optional<Error>& problem) = 0;

  // What damage has cost so far.
  struct Losses {
    uint64_t bytes = 0;
    bool is_rest_lost = false;
  };
  virtual Losses losses() const { return {}; }

  // What the input has said of itself between its records.
  virtual Attributes attributes() const { return {}; }

  // A container lists its records without their payloads. This reads one, perhaps into `scratch`, on any
  // thread.
  virtual void load(Record& /*record*/, Buffer& /*scratch*/) const {}

  // At the end, the damage that has no place among the records.
  virtual std::vector<Error> finish() { return {}; }

  // These are for a source that can answer kNeedMore. Only read_more() waits.
  virtual bool is_ready() const { return true; }
  virtual void read_more() {}
};

struct SourceOptions {
  OnDamage on_damage = OnDamage::kStop;
  bool is_one_message = false;  // text is then not cut into records: the parser finds its end
  bool reads_payloads = true;
};

std::unique_ptr<RecordSource> open_records(ProbedInput& input, const ReadOptions& options,
                                           const SourceOptions& wanted);

}  // namespace pbtool
