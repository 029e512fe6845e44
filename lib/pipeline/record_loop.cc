#include "pipeline/record_loop.h"

#include "base/format.h"
#include "input/diagnose.h"
#include "message/salvage.h"
#include "pipeline/record_decoder.h"
#include "pipeline/stages.h"

namespace pbtool {

namespace {

using Depth = RecordConsumer::Depth;

Depth depth_for(const RecordConsumer::Needs& needs, const QueryCache& queries) {
  if (queries.reads_payloads()) return Depth::kMessage;
  return queries.reads_types() ? std::max(needs.depth, Depth::kOpened) : needs.depth;
}

}  // namespace

// All that one thread needs for the records of one type.
struct RecordLoop::Lane {
  Lane(RecordLoop& loop, const RecordType& type, const Query& query, Buffer& out)
      : decoder(loop.input_, type, loop.options_, loop.needs_.holds_unknown_fields, query.rewrites()),
        context{loop.input_, type, query, decoder.reader(), out},
        worker(loop.consumer_.make_worker(context)),
        stages([this](const DecodedRecord& decoded) {
          if (!is_skipping) worker->take(decoded);
          return true;
        }) {
    if (loop.depth_ == Depth::kMessage) stages = with_stages(context, stages);
  }

  RecordDecoder decoder;
  WorkerContext context;
  std::unique_ptr<RecordWorker> worker;
  Stage stages;
  bool is_skipping = false;
};

// What became of one record.
struct RecordLoop::Result {
  size_t end = 0;  // of its output
  bool has_passed = false;
  bool has_type = false;  // it has been opened, and its origin has passed
  std::vector<Warning> warnings = {};
  std::unique_ptr<Error> error = nullptr;
};

struct RecordLoop::Slot {
  Batch batch;
  Buffer out;
  std::vector<Result> results;
  Buffer unpacked;  // the payload of one record at a time
  std::map<const RecordType*, std::unique_ptr<Lane>> lanes;
};

// With conditions, only looking at a record tells whether it counts. With --keep-going, it may yet fail.
RecordLoop::RecordLoop(ProbedInput& input, const ReadOptions& options, QueryCache& queries,
                       RecordConsumer& consumer, RunState& state)
    : input_(input),
      options_(options),
      queries_(queries),
      consumer_(consumer),
      state_(state),
      selection_(state.selection()),
      needs_(consumer.needs()),
      depth_(depth_for(needs_, queries)),
      source_(open_records(
          input, options,
          {needs_.shown_damage.value_or(selection_.keep_going ? OnDamage::kSkip : OnDamage::kStop),
           needs_.one_message, depth_ > Depth::kOrigin})),
      batcher_(*source_, selection_.where.empty() ? state.left_to_skip() : 0,
               selection_.where.empty() && !selection_.keep_going ? state.left_to_admit()
                                                                  : RecordSelection::kNoLimit) {
  if (!input.types_may_differ) naming_input(input.name, [&] { queries.require_fit(input.type); });
  if (const JsonShape* shape = input.type.shape.get(); shape != nullptr && shape->table() != nullptr)
    shape->table()->settle();
  state.start_input(input);
  if (input.classifier == nullptr) meet(input.type);

  // With some slots to spare, a thread that is ahead goes on to another batch instead of waiting.
  const size_t threads =
      depth_ != Depth::kNone || !selection_.where.empty() ? thread_count(options.threads) : 1;
  slots_.resize(threads == 1 ? 1 : 3 * threads);
  pool_.emplace(
      threads, slots_.size(), [this](size_t slot) { return claim(slots_[slot]); },
      [this](size_t /*thread*/, size_t slot) { work(slots_[slot]); });
}

RecordLoop::~RecordLoop() { input_.bytes.cancel(); }

bool RecordLoop::step() {
  if (!pool_) return false;
  const std::optional<size_t> slot = pool_->next();
  if (slot) merge_batch(slots_[*slot]);
  if (!slot || is_stopped_) finish();
  return true;
}

OrderedPool::Claim RecordLoop::claim(Slot& slot) {
  using Claim = OrderedPool::Claim;
  batcher_.fill(slot.batch);
  if (slot.batch.status == RecordSource::Status::kEnd) return Claim::kLastPiece;
  if (slot.batch.status == RecordSource::Status::kNeedMore) return Claim::kPieceBeforeWait;
  return slot.batch.borrows() ? Claim::kPieceBeforeBarrier : Claim::kPiece;
}

// The records that this leaves wait for their turn: a large one, whose output is written as it is made, and
// any that a worker must not see before it is known to be admitted.
void RecordLoop::work(Slot& slot) {
  const bool has_limit = selection_.limit != RecordSelection::kNoLimit;
  if (needs_.gathers &&
      (selection_.where.empty() ? selection_.keep_going && has_limit : selection_.skip != 0 || has_limit))
    return;
  for (Record& record : slot.batch.records) {
    if (is_large(record) || (!process(slot, record, false) && !selection_.keep_going)) return;
  }
}

// Goes as far into the record as the conditions on its origin allow, and returns whether they have all
// passed.
bool RecordLoop::admit(Slot& slot, Record& record, Result& result) const {
  if (!queries_.admits_origin(record, false)) return false;
  if (depth_ < Depth::kStored) return true;
  if (record.origin.entry != nullptr) source_->load(record, slot.unpacked);
  if (input_.framing->encoding != nullptr) record.detach(record.payload);
  if (depth_ < Depth::kOpened) return true;
  open_record(record, input_, options_.limits, slot.unpacked);
  result.has_type = queries_.admits_origin(record, true);
  return result.has_type;
}

RecordLoop::Lane& RecordLoop::lane_for(Slot& slot, const RecordType& type) {
  std::unique_ptr<Lane>& lane = slot.lanes[&type];
  if (!lane) lane = std::make_unique<Lane>(*this, type, queries_.for_type(type), slot.out);
  return *lane;
}

// Returns whether all went well.
bool RecordLoop::process(Slot& slot, Record& record, bool is_in_turn) {
  Result& result = slot.results.emplace_back();
  const size_t start = result.end = slot.out.size();
  Lane* found = nullptr;
  const std::string_view frame = record.frame;
  const std::string_view payload = record.payload;
  try {
    if (record.kind == Record::kMessage && !admit(slot, record, result)) return true;
    result.has_passed = depth_ < Depth::kMessage && needs_.depth == Depth::kNone;
    if (result.has_passed) return true;
    found = &lane_for(slot, *record.type);
  } catch (const Error& error) {
    if (error.fault() == Fault::kSystem) throw;
    result.error = std::make_unique<Error>(error);
    place_in_input(result.error->diagnostic(), input_, record, true);
    return false;
  }
  Lane& lane = *found;
  lane.is_skipping = is_in_turn && state_.left_to_skip() != 0;
  try {
    if (record.kind == Record::kMessage && depth_ < Depth::kMessage) {
      result.has_passed = lane.stages({record, record.payload, {}, is_in_turn, frame, payload});
    } else if (record.kind == Record::kMessage) {
      if (lane.context.query.admits_none) return true;
      lane.decoder.decode(record, [&](std::string_view wire) {
        result.has_passed =
            lane.stages({record, wire, lane.decoder.reader().start(wire), is_in_turn, frame, payload});
      });
    } else if (!lane.is_skipping && (record.kind == Record::kDamage || selection_.where.empty())) {
      result.has_passed = lane.worker->show(record);
    }
  } catch (const Error& error) {
    if (error.fault() == Fault::kSystem) throw;
    result.error = std::make_unique<Error>(error);
    // Where a record is parsed, the decoder has done this.
    if (depth_ < Depth::kMessage) place_in_input(result.error->diagnostic(), input_, record, true);
    if (!slot.out.has_spilled()) slot.out.truncate(start);
    result.has_passed = !slot.out.has_spilled() && input_.format->is_binary && salvage(lane, record, error);
  }
  result.end = slot.out.size();
  if (!lane.decoder.warnings().pending().empty()) result.warnings = lane.decoder.warnings().take();
  return result.error == nullptr;
}

// Unless the worker can show a damaged record as it is, --keep-going takes what is readable of a lone one.
bool RecordLoop::salvage(Lane& lane, const Record& record, const Error& error) const {
  Buffer& out = lane.context.out;
  Reader& reader = lane.decoder.reader();
  const size_t start = out.size();
  try {
    if (!lane.is_skipping && lane.worker->show(record)) return true;
    if (!selection_.keep_going || input_.is_stream() || error.fault() != Fault::kMalformed) return false;
    Buffer readable;
    pbtool::salvage(readable, reader, *record.type->message, record.payload);
    const bool has_passed = lane.stages({record, readable.view(), reader.start(readable.view()), false});
    for (Warning& warning : lane.decoder.warnings().pending()) warning.diagnostic.offset.reset();
    return has_passed;
  } catch (const Error& further) {
    if (further.fault() == Fault::kSystem) throw;
    if (!out.has_spilled()) out.truncate(start);
    return false;
  }
}

void RecordLoop::merge_batch(Slot& slot) {
  using Status = RecordSource::Status;
  Batch& batch = slot.batch;
  state_.count(batch.skipped);
  size_t next = slot.results.size();
  merge_results(slot, 0);
  for (; next < batch.records.size() && !is_stopped_; ++next) {
    if (is_large(batch.records[next])) slot.out.spill_to(consumer_.overflow());
    process(slot, batch.records[next], true);
    slot.out.spill_to(nullptr);
    slot.unpacked = Buffer();
    merge_results(slot, next);
  }
  losses_ = batch.losses;
  is_stopped_ = is_stopped_ || state_.left_to_admit() == 0;
  if (is_stopped_) return;
  if (batch.status == Status::kWarning) state_.warn({{}, batch.problem->diagnostic()});
  if (batch.status == Status::kDamage) take_damage(*batch.problem);
  if (batch.status == Status::kNeedMore) consumer_.settle(true);
  if (!needs_.holds_records) input_.bytes.release_before(batch.end);
}

// The slot's results are those of its records from `first` on.
void RecordLoop::merge_results(Slot& slot, size_t first) {
  size_t start = 0;
  for (size_t i = 0; i < slot.results.size() && !is_stopped_; ++i) {
    Result& result = slot.results[i];
    const Record& record = slot.batch.records[first + i];
    if (result.has_type && input_.classifier != nullptr) meet(*record.type);
    if (!result.warnings.empty()) consumer_.settle(false);
    for (Warning& warning : result.warnings) state_.warn(std::move(warning));
    if (result.has_passed && state_.left_to_skip() == 0)
      consumer_.merge(record, slot.out.view().substr(start, result.end - start));
    if (result.has_passed && record.kind == Record::kMessage) state_.count(1);
    start = result.end;
    if (result.error) report_damage(*result.error);
    is_stopped_ = is_stopped_ || state_.left_to_admit() == 0;
  }
  consumer_.settle(false);
  for (const auto& [type, lane] : slot.lanes) {
    if (lane) lane->worker->hand_over();
  }
  state_.reporter().progress.records += slot.results.size();
  slot.results.clear();
  slot.out.clear();
}

void RecordLoop::meet(const RecordType& type) {
  if (!met_.insert(&type).second) return;
  queries_.meet(type);
  if (!type.note.empty() && state_.is_new(type.note))
    note(state_.reporter(), {.cause = type.note, .input = input_.name});
  if (type.warning.empty() || (input_.classifier != nullptr && !state_.is_new(type.warning))) return;
  consumer_.settle(false);
  state_.warn({{}, {.cause = type.warning}});
}

void RecordLoop::take_damage(Error& error) {
  Diagnostic& diagnostic = error.diagnostic();
  if (!input_.is_stream() && diagnostic.record == 0) diagnostic.record.reset();
  if (consumer_.take_fault(diagnostic)) return;
  if (damaged_ == 0 && error.fault() != Fault::kOther && input_.format->is_binary)
    add_explanation(diagnostic, {*input_.type.schema, *input_.type.message, options_.limits}, input_.sample(),
                    *input_.framing);
  report_damage(error);
}

void RecordLoop::report_damage(const Error& error) {
  consumer_.settle(false);
  ++damaged_;
  state_.error(error.diagnostic());
  is_stopped_ = !selection_.keep_going;
}

void RecordLoop::finish() {
  input_.bytes.cancel();
  pool_.reset();
  // How far the threads have looked beyond the last record would decide what is said.
  if (state_.left_to_admit() == 0 && !selection_.where.empty()) queries_.give_up_key_searches();
  naming_input(input_.name, [&] { input_.bytes.require_intact(); });
  consumer_.settle(false);
  for (const Error& fault : source_->finish()) state_.error(fault.diagnostic());
  if (!selection_.keep_going || needs_.shown_damage || damaged_ == 0 ||
      (!input_.is_stream() && input_.format->is_binary))
    return;
  std::string cause = format("skipped {}", count_of(damaged_, "damaged record"));
  if (losses_.bytes != 0) cause += format(" ({} without a good frame)", count_of(losses_.bytes, "byte"));
  cause += format(", and kept {}", state_.admitted() - admitted_before_);
  if (losses_.is_rest_lost) cause += "; nothing after the damage could be read";
  note(state_.reporter(), {.cause = std::move(cause), .input = input_.name});
}

}  // namespace pbtool
