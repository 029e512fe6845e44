#include "explore/dissecting.h"

namespace pbtool {
namespace {

class DissectingWorker : public RecordWorker {
 public:
  DissectingWorker(const WorkerContext& context, Findings& findings)
      : dissector_(context), findings_(findings) {}

  void take(const DecodedRecord& decoded) override {
    Record record = decoded.record;
    if (record.is_detached) record.origin.offset = 0;
    dissector_.walk(record, visitor(decoded.is_in_turn));
  }
  bool show(const Record& record) override {
    if (record.kind != Record::kMessage) dissector_.walk(record, visitor(false));
    return record.kind != Record::kMessage;
  }
  void hand_over() override { findings_.add(dissector_.take_findings()); }

 private:
  virtual Dissector::Visitor& visitor(bool is_in_turn) = 0;

  Dissector dissector_;
  Findings& findings_;
};

class DumpWorker final : public DissectingWorker {
 public:
  DumpWorker(const WorkerContext& context, Findings& findings, const DumpStyle& style)
      : DissectingWorker(context, findings), dump_(context.out, style) {}

 private:
  Dissector::Visitor& visitor(bool /*is_in_turn*/) override { return dump_; }

  HexDump dump_;
};

class SizeWorker final : public DissectingWorker {
 public:
  SizeWorker(const WorkerContext& context, Findings& findings, Sizes& total)
      : DissectingWorker(context, findings), total_(total), part_(total.new_part()) {}

  void hand_over() override {
    DissectingWorker::hand_over();
    total_.take(part_);
  }

 private:
  // A large record goes straight into the total, whose rows are bounded.
  Dissector::Visitor& visitor(bool is_in_turn) override { return is_in_turn ? total_ : part_; }

  Sizes& total_;
  Sizes part_;
};

template <typename Worker, typename Argument>
class ConsumerOf : public DissectingConsumer {
 public:
  ConsumerOf(Sink& out, Argument& argument) : DissectingConsumer(out), argument_(argument) {}

  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override {
    return std::make_unique<Worker>(context, findings, argument_);
  }

 private:
  Argument& argument_;
};

}  // namespace

std::unique_ptr<DissectingConsumer> make_dump_consumer(Sink& out, const DumpStyle& style) {
  return std::make_unique<ConsumerOf<DumpWorker, const DumpStyle>>(out, style);
}

std::unique_ptr<DissectingConsumer> make_size_consumer(Sink& out, Sizes& sizes, RecordGroups& by_type) {
  struct SizeConsumer final : ConsumerOf<SizeWorker, Sizes> {
    SizeConsumer(Sink& to, Sizes& total, RecordGroups& types) : ConsumerOf(to, total), groups(types) {}
    void merge(const Record& record, std::string_view /*output*/) override { groups.add_by_type(record); }
    RecordGroups& groups;
  };
  return std::make_unique<SizeConsumer>(out, sizes, by_type);
}

}  // namespace pbtool
