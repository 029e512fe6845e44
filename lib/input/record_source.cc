#include "input/record_source.h"

#include <utility>

#include "base/format.h"
#include "base/utf8.h"
#include "ecosystem/container.h"

namespace pbtool {
namespace {

bool starts_with_array(const ProbedInput& input) {
  return input.format->element_splitter != nullptr &&
         trim(without_byte_order_mark(input.bytes.window().substr(0, 4096))).starts_with('[');
}

// A framer over a stream of bytes.
class StreamSource final : public RecordSource {
 public:
  StreamSource(ProbedInput& input, std::unique_ptr<Framer> framer, const Limits& limits, OnDamage on_damage)
      : input_(input),
        reader_(input.bytes, std::move(framer), limits,
                !input.format->is_binary || input.framing->encoding != nullptr, on_damage),
        shows_prefix_(on_damage == OnDamage::kShowEveryByte && !input.prefix.empty()),
        warns_if_empty_(!input.format->is_binary && !input.format->has_comment_header &&
                        !starts_with_array(input) && !input.format->is_table) {}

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
    record.origin.file = input_.path.c_str();
    record.is_lasting = !record.is_copied && input_.bytes.is_complete();
    if (status == Status::kRecord) return status;
    if (status == Status::kWarning) problem.emplace(reader_.warning());
    if (status == Status::kWarning && input_.format->is_table) {
      problem->diagnostic().offset.reset();
      problem->diagnostic().line = record.origin.place.line;
    }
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

class ContainerSource final : public RecordSource {
 public:
  ContainerSource(const ProbedInput& input, std::unique_ptr<Container> container)
      : input_(input), container_(std::move(container)) {}

  Status next(Record& record, std::optional<Error>& problem) override {
    if (!container_->warning.empty()) {
      problem.emplace(Diagnostic{std::exchange(container_->warning, {})});
      return Status::kWarning;
    }
    if (index_ == container_->entries.size()) return Status::kEnd;
    const Entry& entry = container_->entries[index_];
    record = {.payload = {},
              .type = &input_.type,
              .origin = {index_++, entry.offset, {}, entry.size, input_.path.c_str(), &entry},
              .is_lasting = true};
    return Status::kRecord;
  }

  void load(Record& record, Buffer& scratch) const override {
    scratch.clear();
    record.frame = record.payload = container_->read(*record.origin.entry, scratch);
    record.is_detached = !container_->is_in_place;
    record.is_lasting = scratch.empty();
  }

  std::vector<Error> finish() override {
    container_->finish();
    return std::move(container_->faults);
  }

 private:
  const ProbedInput& input_;
  std::unique_ptr<Container> container_;
  uint64_t index_ = 0;
};

std::unique_ptr<Framer> framer_for(ProbedInput& input, const Limits& limits, bool is_one_message) {
  if (is_one_message && !input.format->is_binary && !input.format->is_table && input.classifier == nullptr) {
    input.bytes.peek_until_fault(kSignatureSample);
    if (!starts_with_array(input)) return kNoFraming.framer(limits);
  }
  return input.make_framer(limits);
}

}  // namespace

std::unique_ptr<RecordSource> open_records(ProbedInput& input, const ReadOptions& options,
                                           const SourceOptions& wanted) {
  const Limits& limits = options.limits;
  if (!input.has_keys())
    return std::make_unique<StreamSource>(input, framer_for(input, limits, wanted.is_one_message), limits,
                                          wanted.on_damage);
  return naming_input(input.name, [&] {
    return std::make_unique<ContainerSource>(
        input, input.framing->container->open({input.bytes.read_all(limits), input.path, limits,
                                               options.history, wanted.reads_payloads}));
  });
}

}  // namespace pbtool
