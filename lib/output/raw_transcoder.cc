#include "output/raw_transcoder.h"

#include "base/format.h"

namespace pbtool {
namespace {

class RawWorker final : public RecordWorker {
 public:
  RawWorker(const WorkerContext& context, const RecordForm& form, bool names_framing)
      : context_(context),
        to_(*form.format),
        encoder_(form, context.reader, context.out),
        names_framing_(names_framing) {}

  void take(const DecodedRecord& decoded) override {
    if (to_.is_binary)
      return is_unframed(decoded.record.payload) ? context_.out.append(decoded.wire)
                                                 : encoder_.add_bytes(decoded.wire);
    const std::string_view fields =
        to_.has_comment_header ? find_wrapped_fields(decoded.wire).fields : decoded.wire;
    open_all(context_.reader, *context_.type.message, Value::of(fields));
    print(decoded.record, decoded.wire);
  }

  bool show(const Record& record) override {
    print(record, record.payload);
    return true;
  }

 private:
  void print(const Record& record, std::string_view wire) {
    Buffer& out = context_.out;
    if (!to_.has_comment_header)
      return encoder_.add_message(*context_.type.message, context_.reader.start(wire));
    out.append(to_.separator);
    if (record.origin.index == 0 && names_framing_)
      out.append(format("# framing: {}\n", context_.input.framing->name));
    if (record.kind == Record::kDamage) return print_unframed(out, record.frame);
    print_raw(out, wire, find_wrapped_fields(wire), context_.reader.limits().max_depth);
  }

  const WorkerContext& context_;
  const Format& to_;
  RecordEncoder encoder_;
  bool names_framing_;
};

}  // namespace

RecordConsumer::Needs RawTranscoder::needs() const {
  Needs needs = RecordPrinter::needs();
  if (plan_.to.is_binary) return needs;
  const bool shows_rest = options_.keeps_every_byte && input_.format->is_binary && input_.is_stream();
  needs.shown_damage = shows_rest                  ? OnDamage::kShowRest
                       : options_.keeps_every_byte ? OnDamage::kStop
                                                   : OnDamage::kSkip;
  return needs;
}

// A framing that was detected has to be named, for encode to put it back.
std::unique_ptr<RecordWorker> RawTranscoder::make_worker(const WorkerContext& context) {
  return std::make_unique<RawWorker>(context, form_for(context.type, context.query),
                                     input_.is_stream() && options_.framing.empty());
}

}  // namespace pbtool
