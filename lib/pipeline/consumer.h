// What a command does with records. The record loop gives every consumer its threads, --where, --skip,
// --limit, --keep-going, progress, and errors and warnings with their places.
#pragma once

#include <memory>

#include "framing/record_reader.h"
#include "input/description.h"
#include "query/query.h"

namespace pbtool {

// A record on its way through the stages.
struct DecodedRecord {
  const Record& record;
  std::string_view wire;  // its payload as wire bytes
  Value message;          // as the stages so far have left it, in the reader of the WorkerContext
  bool is_in_turn;        // every record before it has been merged, and this is the thread that merges

  // As they were before the record was opened, which takes off hex, base64, compression and an envelope.
  std::string_view stored_frame = {};
  std::string_view stored_payload = {};

  // For each of the query's labels, its values as text.
  std::span<const std::vector<std::string>> labels = {};
};

// What the stages and the worker for one thread and one type share.
struct WorkerContext {
  const ProbedInput& input;
  const RecordType& type;
  const Query& query;
  Reader& reader;
  Buffer& out;  // for the output of each record
};

// The part of a consumer that runs on any thread.
class RecordWorker {
 public:
  virtual ~RecordWorker() = default;

  // If it throws, the record counts as damaged and its output is taken back.
  virtual void take(const DecodedRecord& decoded) = 0;

  // Offers a binary record that has failed, or bytes that are no message. Returns whether it has shown them.
  virtual bool show(const Record& /*record*/) { return false; }

  // Adds what it has gathered to its consumer. This is called in order, after each batch.
  virtual void hand_over() {}
};

// Calls a function for each record.
template <typename Take>
std::unique_ptr<RecordWorker> worker_of(Take take) {
  struct Taking final : RecordWorker {
    explicit Taking(Take given) : function(std::move(given)) {}
    void take(const DecodedRecord& decoded) override { function(decoded); }
    Take function;
  };
  return std::make_unique<Taking>(std::move(take));
}

class RecordConsumer {
 public:
  // How far into a record its workers look.
  enum class Depth : uint8_t {
    kNone,    // there are no workers, and the records are only counted
    kOrigin,  // they get no payload
    kStored,  // they get it as its frame has it: still compressed or in its envelope, if it is so
    kOpened,  // they get its type and its message, which is not parsed
    kMessage,
  };

  struct Needs {
    Depth depth = Depth::kMessage;     // the loop goes further where a path needs that
    bool holds_unknown_fields = true;  // if not, they are reported as lost
    bool one_message = false;          // text is one message, so no pass is spent on looking for its end
    bool gathers = false;        // workers keep state, so they may see only the records that are admitted
    bool holds_records = false;  // it looks at lasting records later, and releases the input's memory itself
    std::optional<OnDamage> shown_damage = {};  // what to do about it, if damage is shown and so is no loss
  };

  virtual ~RecordConsumer() = default;

  virtual Needs needs() const = 0;

  // Any thread may call this. All the others are called by the loop's own thread, in the order of the
  // records.
  virtual std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) = 0;

  // Takes the output of a record that is admitted. It is valid until settle().
  virtual void merge(const Record& record, std::string_view output) = 0;

  // This comes after each batch, and before each warning or error. If `is_idle`, no more will come for a
  // while.
  virtual void settle(bool /*is_idle*/) {}

  // Where a large record's output goes while it is being made, or nullptr if it has to be merged whole.
  virtual Sink* overflow() { return nullptr; }

  // Offers a fault in the framing. Returns whether it is the consumer that will report it.
  virtual bool take_fault(const Diagnostic& /*fault*/) { return false; }
};

// A consumer whose workers' output is written as it is. Neighbouring outputs go to the sink in one call.
class WritingConsumer : public RecordConsumer {
 public:
  explicit WritingConsumer(Sink& out) : out_(out) {}

  void merge(const Record& /*record*/, std::string_view output) override {
    if (output.data() != pending_.data() + pending_.size()) settle(false);
    pending_ = {output.data() - pending_.size(), pending_.size() + output.size()};
  }
  void settle(bool is_idle) override {
    if (!pending_.empty()) out_.write(std::exchange(pending_, {}));
    if (is_idle) out_.flush();
  }
  Sink* overflow() override { return &out_; }

 protected:
  // Writes after all that has been merged.
  void write(std::string_view bytes) {
    settle(false);
    out_.write(bytes);
  }

 private:
  Sink& out_;
  std::string_view pending_;
};

}  // namespace pbtool
