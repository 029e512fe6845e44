// The consumers behind edit and fmt build on this one. It passes its input on as it is, with all that lies
// between the records, and puts new payloads into the frames of those that change.
#pragma once

#include <atomic>

#include "pipeline/consumer.h"

namespace pbtool {

class RewritingConsumer : public WritingConsumer {
 public:
  RewritingConsumer(const ProbedInput& input, Sink& out, Depth depth)
      : WritingConsumer(out), input_(input), depth_(depth) {}

  // Text format with no bytes at all is one empty message.
  Needs needs() const final {
    return {.depth = depth_,
            .holds_unknown_fields = input_.format->holds_unknown_fields,
            .one_message = input_.format->has_comment_header && input_.bytes.is_complete() &&
                           input_.bytes.window().empty() && !input_.is_stream(),
            .shown_damage = OnDamage::kShowEveryByte};
  }

  bool has_changed() const { return has_changed_; }

 protected:
  class Worker : public RecordWorker {
   public:
    Worker(RewritingConsumer& consumer, const WorkerContext& context)
        : context_(context), consumer_(consumer) {}

    void take(const DecodedRecord& decoded) final;
    bool show(const Record& record) final;

   protected:
    // The new payload, in the format of the old one, or nothing if the record stays. It lasts until the next
    // call.
    virtual std::optional<std::string_view> rewrite(const DecodedRecord& decoded) = 0;

    const WorkerContext& context_;

   private:
    void append_binary(const DecodedRecord& decoded, std::string_view payload);

    RewritingConsumer& consumer_;
    Buffer wrapped_;
  };

  const ProbedInput& input_;

 private:
  Depth depth_;
  std::atomic<bool> has_changed_ = false;
};

}  // namespace pbtool
