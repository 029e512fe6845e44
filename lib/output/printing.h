// The consumer behind decode, encode and convert: it prints each record, or the values that are selected in
// it.
#pragma once

#include "output/record_writer.h"
#include "pipeline/consumer.h"

namespace pbtool {

struct PrintPlan {
  const Format& to;
  const Framing& framing;
  FormatOptions format = {};
  Attributes attributes = {};    // that take the place of the records' own
  size_t threads = 1;            // to share a long list among
  bool keeps_bytes = false;      // binary records are reframed untouched
  bool has_own_framing = false;  // none was asked for, so a record that names its type keeps what names it
  std::vector<const OriginPath*> origins = {};  // to print beside each value
  RecordConsumer::Depth depth = RecordConsumer::Depth::kMessage;
  bool is_whole = true;  // nothing is selected
};

class RecordPrinter : public WritingConsumer {
 public:
  // `records` counts what has been written to `out`, over all the inputs.
  RecordPrinter(const ProbedInput& input, PrintPlan plan, bool is_one_message, Sink& out, uint64_t& records)
      : WritingConsumer(out),
        input_(input),
        plan_(std::move(plan)),
        is_one_message_(is_one_message),
        records_(records) {}

  // Throws if records of this type cannot be written so.
  RecordForm form_for(const RecordType& type, const Query& query) const;

  // Whether its output can be followed by more.
  bool holds_many() const {
    return !plan_.to.is_verbatim && (!plan_.to.is_binary || plan_.framing.holds_many);
  }

  Needs needs() const override {
    return {.depth = plan_.depth,
            .holds_unknown_fields = plan_.to.holds_unknown_fields || plan_.to.is_verbatim,
            .one_message = is_one_message_};
  }
  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override;
  void merge(const Record& record, std::string_view output) override;

  Sink* overflow() override { return plan_.to.is_verbatim ? nullptr : WritingConsumer::overflow(); }

 protected:
  const ProbedInput& input_;
  PrintPlan plan_;

 private:
  bool is_one_message_;
  uint64_t& records_;
  bool has_text_ = false;  // a message has been printed as text format
};

// For --to bytes, a worker's output has each value as a field. This takes them apart.
std::vector<std::string_view> fields_of(std::string_view output);

// For --count. The records of a binary stream are not looked at, unless there are conditions.
class RecordCounter final : public RecordConsumer {
 public:
  explicit RecordCounter(Needs needs) : needs_(needs) {}

  Needs needs() const override { return needs_; }
  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override;
  void merge(const Record& /*record*/, std::string_view /*output*/) override {}

 private:
  Needs needs_;
};

}  // namespace pbtool
