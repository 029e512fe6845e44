#include "input/record_source.h"

#include <utility>

#include "base/format.h"

namespace pbtool {
namespace {

// A framer over a stream of bytes, in which all the records have one type.
class StreamSource final : public RecordSource {
 public:
  StreamSource(ProbedInput& input, std::unique_ptr<Framer> framer, const Limits& limits, OnDamage on_damage)
      : input_(input),
        reader_(input.bytes, std::move(framer), limits, !input.format->is_binary, on_damage),
        shows_prefix_(on_damage == OnDamage::kShowEveryByte && !input.prefix.empty()),
        warns_if_empty_(!input.format->is_binary && !input.format->has_comment_header) {}

  Status next(Record& record, std::optional<Error>& problem) override {
    if (std::exchange(shows_prefix_, false)) {
      record = {.payload = input_.prefix_name,
                .frame = input_.prefix,
                .type = &input_.type,
                .kind = Record::kFraming,
                .is_copied = true};
      return Status::kRecord;
    }
    const Status status = reader_.next(record);
    record.type = &input_.type;
    record.is_lasting = !record.is_copied && input_.bytes.is_complete();
    if (status == Status::kRecord) return status;
    if (status == Status::kWarning) problem.emplace(reader_.warning());
    if (status == Status::kDamage) problem = reader_.damage();
    if (status != Status::kEnd || reader_.count() != 0 || !std::exchange(warns_if_empty_, false))
      return status;
    problem.emplace(
        Diagnostic{format("there is no {} in it, so it is read as no records", input_.format->description),
                   "an empty message is {}"});
    return Status::kWarning;
  }

  Losses losses() const override { return {reader_.bytes_lost(), reader_.has_given_up()}; }
  Attributes attributes() const override { return reader_.attributes(); }
  bool is_ready() const override { return input_.bytes.is_ready(); }
  void read_more() override { reader_.read_more(); }

 private:
  ProbedInput& input_;
  RecordReader reader_;
  bool shows_prefix_;
  bool warns_if_empty_;
};

}  // namespace

std::unique_ptr<RecordSource> open_records(ProbedInput& input, const Limits& limits, OnDamage on_damage,
                                           bool is_one_message) {
  const auto framer = input.format->is_binary ? input.framing->framer
                      : is_one_message        ? kNoFraming.framer
                                              : input.format->splitter;
  return std::make_unique<StreamSource>(input, framer(limits), limits, on_damage);
}

}  // namespace pbtool
