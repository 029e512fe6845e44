#include "pipeline/record_loop.h"

#include <mutex>
#include <thread>

#include "base/format.h"
#include "framing/whole.h"
#include "pipeline/batch.h"
#include "pipeline/converter.h"
#include "pipeline/turns.h"

namespace pbtool {
namespace {

std::unique_ptr<Framer> framer_for(const Job& job) {
  const ConvertSettings& settings = job.settings;
  const OpenedInput& input = job.input;
  if (input.format->is_binary) return input.framing->framer(settings.input.limits);
  // Where only one message is wanted, the parser finds its end, and no pass is spent on looking for it.
  const bool picks =
      !settings.where.empty() || settings.skip != 0 || settings.limit != ConvertSettings::kNoLimit;
  // No bytes at all are an empty message in text format, but no records wherever a stream is meant.
  const bool is_empty_message = input.format == &kTextFormat && !job.is_stream() &&
                                !job.out_framing.holds_many && input.input.is_complete() &&
                                input.input.window().empty();
  if ((job.holds_one_message && !picks) || is_empty_message)
    return make_framer<WholeFramer>(settings.input.limits);
  return input.format->splitter(settings.input.limits);
}

// What converting one record came to.
struct Outcome {
  size_t end = 0;  // of its output
  bool passed = false;
  std::vector<Warning> warnings = {};
  std::unique_ptr<Error> error = nullptr;
};

class RecordLoop {
 public:
  RecordLoop(const Job& job, Input& input, Sink& out, Ledger& ledger)
      : job_(job),
        input_(input),
        out_(out),
        ledger_(ledger),
        records_(input, framer_for(job), job.settings.input.limits, !job.input.format->is_binary),
        batcher_(input, records_, quota(), job.settings.keep_going && !job.settings.input.keeps_every_byte) {}

  void run() {
    work();
    for (std::thread& helper : helpers_) helper.join();
    if (failure_) std::rethrow_exception(failure_);
    input_.require_intact();
    if (const auto warning = empty_input_warning(*job_.input.format); warning && records_.is_at_empty_end())
      ledger_.warn({{}, *warning}, job_.input.name);
    if (job_.settings.keep_going && !job_.settings.shows_damage && damaged_ != 0 &&
        (job_.is_stream() || !job_.input.format->is_binary))
      report_losses();
  }

 private:
  struct Worker {
    explicit Worker(const Job& job) : converter(job, out) {}

    Buffer out;
    Converter converter;
    Batch batch;
    std::vector<Outcome> outcomes;
  };

  // With conditions, only converting a record tells whether it counts. With --keep-going, it may yet fail.
  Batcher::Quota quota() const {
    if (!job_.settings.where.empty()) return {};
    return {ledger_.left_to_skip(), job_.settings.keep_going ? UINT64_MAX : ledger_.left_to_admit()};
  }

  void work() {
    try {
      while (Worker* worker = turns_.take_worker(job_)) {
        std::unique_lock reading(reading_);
        if (turns_.is_stopped() || !batcher_.fill(worker->batch)) return;
        const uint64_t ticket = tickets_++;
        const bool borrows = worker->batch.borrows;
        if (ticket == 1 && !worker->batch.is_last) start_helpers();
        if (!borrows) reading.unlock();
        convert_batch(*worker);
        turns_.hand_in(ticket, *worker, [this](Worker& next) { deliver_batch(next); });
        if (borrows) turns_.wait_until_delivered(ticket);
      }
    } catch (const Cancelled&) {
      stop();
    } catch (...) {
      std::call_once(has_failed_, [this] { failure_ = std::current_exception(); });
      stop();
    }
  }

  void start_helpers() {
    if (Converter::only_counts(job_)) return;
    try {
      while (helpers_.size() + 1 < threads_) helpers_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      return;  // fewer threads give the same result
    }
  }

  // Its output is written as it is made, so it has to wait for its turn.
  static bool ends_with_large_record(const Batch& batch) {
    return !batch.records.empty() && batch.records.back().payload.size() >= Batcher::kLargeRecord;
  }

  void convert_batch(Worker& worker) {
    const std::vector<Record>& records = worker.batch.records;
    const size_t count = records.size() - (ends_with_large_record(worker.batch) ? 1 : 0);
    for (size_t i = 0; i < count; ++i) {
      if (!convert(worker, records[i]) && !job_.settings.keep_going) break;
    }
  }

  void deliver_batch(Worker& worker) {
    ledger_.skipped(worker.batch.skipped);
    deliver(worker);
    if (ends_with_large_record(worker.batch) && !turns_.is_stopped()) {
      if (!ledger_.is_skipping()) worker.out.spill_to(&out_);
      convert(worker, worker.batch.records.back());
      worker.out.spill_to(nullptr);
      deliver(worker);
    }
    if (!turns_.is_stopped()) deliver_end(worker);
  }

  // Returns whether all went well.
  bool convert(Worker& worker, const Record& record) {
    Outcome& outcome = worker.outcomes.emplace_back();
    const size_t start = worker.out.size();
    try {
      outcome.passed = Converter::only_counts(job_) || worker.converter.convert(record);
    } catch (const Error& error) {
      if (error.fault() == Fault::kSystem) throw;
      outcome.error = std::make_unique<Error>(error);
      if (!worker.out.has_spilled()) {
        worker.out.truncate(start);
        outcome.passed = salvage(worker, record, error);
      }
    }
    outcome.end = worker.out.size();
    outcome.warnings = worker.converter.take_warnings();
    return outcome.error == nullptr;
  }

  bool salvage(Worker& worker, const Record& record, const Error& error) {
    const bool wanted = job_.settings.shows_damage ||
                        (job_.settings.keep_going && !job_.is_stream() && error.fault() == Fault::kMalformed);
    if (!wanted || !job_.input.format->is_binary) return false;
    const size_t start = worker.out.size();
    try {
      worker.converter.convert_salvaged(record);
      return true;
    } catch (const Error& further) {
      if (further.fault() == Fault::kSystem) throw;
      if (!worker.out.has_spilled()) worker.out.truncate(start);
      return false;
    }
  }

  // Writes the outcomes so far, with as few calls as their warnings and errors allow.
  void deliver(Worker& worker) {
    size_t written = 0;
    size_t kept = 0;
    const auto write_kept = [&] {
      out_.write(worker.out.view().substr(written, kept - written));
      written = kept;
    };
    for (Outcome& outcome : worker.outcomes) {
      if (turns_.is_stopped()) break;
      if (!outcome.warnings.empty()) write_kept();
      for (Warning& warning : outcome.warnings) ledger_.warn(std::move(warning), job_.input.name);
      if (outcome.passed && admit()) {
        kept = outcome.end;
      } else if (outcome.end != kept) {
        write_kept();
        written = kept = outcome.end;
      }
      if (outcome.error) {
        write_kept();
        report_damage(*outcome.error);
      }
      if (ledger_.is_full()) stop();
    }
    write_kept();
    ledger_.progress().records += worker.outcomes.size();
    worker.outcomes.clear();
    worker.out.clear();
  }

  bool admit() {
    const bool admitted = ledger_.admit();
    if (admitted && ledger_.admitted() > 1 && job_.holds_one_message) {
      const std::string framing = format("give {} varint, or another that holds several, or ",
                                         job_.input.format->is_binary ? "--out-framing" : "--framing");
      throw Error({.cause = "there are several records, and unframed they would merge into one",
                   .remedy = (job_.to.is_binary ? framing : "") + "pick one with --skip and --limit",
                   .input = job_.input.name});
    }
    return admitted;
  }

  void deliver_end(Worker& worker) {
    Batch& batch = worker.batch;
    if (batch.warning) ledger_.warn({{}, std::move(*batch.warning)}, job_.input.name);
    if (batch.damage) {
      const bool shows_rest =
          job_.settings.input.keeps_every_byte && job_.input.format->is_binary && job_.is_stream();
      const std::optional<Error> further = shows_rest ? deliver_rest(worker) : std::nullopt;
      if (!job_.is_stream() && batch.damage->diagnostic().record == 0)
        batch.damage->diagnostic().record.reset();
      if (damaged_ == 0) worker.converter.explain(*batch.damage);
      report_damage(*batch.damage);
      if (further && further->diagnostic().cause != batch.damage->what()) report_damage(*further);
      gave_up_ = batch.is_last;
    }
    if (batch.is_idle) out_.flush();
    input_.release_before(batch.end);
  }

  // Returns why the rest could not be read to its end.
  std::optional<Error> deliver_rest(Worker& worker) {
    std::optional<Error> fault = input_.read_until_fault(job_.settings.input.limits);
    worker.converter.convert_unframed(worker.batch.damage->diagnostic().record.value_or(0), input_.window());
    out_.write(worker.out.view());
    worker.out.clear();
    return fault;
  }

  void report_damage(const Error& error) {
    ++damaged_;
    ledger_.error(error.diagnostic(), job_.input.name);
    if (!job_.settings.keep_going) stop();
  }

  void report_losses() {
    std::string cause = format("skipped {}", count_of(damaged_, "damaged record"));
    if (records_.bytes_lost() != 0)
      cause += format(" ({} without a good frame)", count_of(records_.bytes_lost(), "byte"));
    if (gave_up_) cause += "; nothing after the last could be read";
    ledger_.note({.cause = std::move(cause), .input = job_.input.name});
  }

  void stop() {
    turns_.stop();
    input_.cancel();
  }

  // With some to spare, a thread that is ahead goes on to another batch instead of waiting for its turn.
  static constexpr size_t kWorkersPerThread = 3;

  const Job& job_;
  Input& input_;
  Sink& out_;
  Ledger& ledger_;
  const uint64_t threads_ = job_.settings.input.threads;

  std::mutex reading_;  // guards the members down to the next blank line
  RecordReader records_;
  Batcher batcher_;
  uint64_t tickets_ = 0;
  std::vector<std::thread> helpers_;

  Turns<Worker> turns_{kWorkersPerThread * threads_};
  std::once_flag has_failed_;
  std::exception_ptr failure_;

  uint64_t damaged_ = 0;  // like the ledger and the output, these belong to whoever has the turn
  bool gave_up_ = false;
};

}  // namespace

void convert_records(const Job& job, Input& input, Sink& out, Ledger& ledger) {
  RecordLoop(job, input, out, ledger).run();
}

}  // namespace pbtool
