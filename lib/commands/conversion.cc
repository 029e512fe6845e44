// decode, encode and convert.

#include "base/format.h"
#include "base/threads.h"
#include "commands/commands.h"
#include "commands/conversion_options.h"
#include "commands/input_sequence.h"
#include "commands/inputs.h"
#include "commands/output_name.h"
#include "explore/type_hint.h"
#include "input/diagnose.h"
#include "output/csv.h"
#include "output/raw_transcoder.h"
#include "output/report_output.h"
#include "output/sampling.h"
#include "output/splitting.h"
#include "pipeline/record_loop.h"
#include "schema/load.h"

namespace pbtool {
namespace {

const Compression* output_compression(const ConvertSettings& settings) {
  return settings.out_compression.empty() ? compression_for_output(output_name(settings))
                                          : compression_named(settings.out_compression);
}

// --skip and --limit come after --sample.
RecordSelection selection_for_loop(const ConvertSettings& settings) {
  return settings.sample == 0
             ? settings.records
             : RecordSelection{.where = settings.records.where, .keep_going = settings.records.keep_going};
}

class Conversion {
 public:
  Conversion(const ConvertSettings& settings, const Format& to, Reporter& reporter)
      : settings_(settings),
        to_(to),
        options_(settings.input, settings.schemas),
        split_(settings.split.empty()
                   ? nullptr
                   : std::make_unique<SplitOutput>(NameTemplate(settings.split, settings.shards), to,
                                                   output_compression(settings))),
        queries_({settings.records.where, settings.count ? std::vector<std::string>() : settings.select,
                  settings.as, settings.expand, settings.select.size() > 1 && !to.is_table && !settings.count,
                  split_ ? split_->names().paths() : std::vector<std::string>()}),
        state_(selection_for_loop(settings), reporter),
        writer_(settings.output, writes_records() ? to : kJsonFormat,
                split_ ? nullptr : output_compression(settings), writes_records() ? settings.color : "never",
                &reporter.progress) {
    options_.keeps_every_byte =
        shows_damage(settings, to) && to.has_comment_header && !picks_records(settings);
    options_.shape_request.is_for_table = to.is_table && settings.select.empty() && !settings.count;
    if (settings.sample != 0) sample_.emplace(settings.sample, settings.seed);
  }

  Outcome run() {
    const auto schema = std::make_shared<Schema>();
    Warnings warnings;
    load_schemas(*schema, settings_.schemas, warnings);
    state_.warn_all(warnings);
    // Better said once and at once than for each input, after waiting for it.
    if (!options_.type.empty() && options_.files.empty() && !may_name_type(settings_))
      schema->message(options_.type);
    if (options_.follow && is_atomic() && settings_.records.limit == RecordSelection::kNoLimit)
      fail(format("--follow never ends, and {} only at the end",
                  split_ ? "the files of --split appear" : "-o appears"),
           "redirect the output with > instead");
    InputSequence inputs(settings_.files, options_, schema, state_);
    while (const std::optional<InputSequence::Opened> next = inputs.next())
      convert_input(next->input, next->options);
    try {
      if (!state_.has_failed()) queries_.require_some_fit(state_.reporter());
    } catch (const Error& error) {
      state_.error(error.diagnostic());
    }
    return fine_if(finish());
  }

 private:
  bool writes_records() const { return !settings_.count && !split_; }
  bool is_atomic() const { return split_ || writer_.file().is_atomic(); }

  void convert_input(const std::shared_ptr<ProbedInput>& input, const ReadOptions& options) {
    std::unique_ptr<RecordConsumer> consumer;
    std::optional<RecordLoop> loop;
    try {
      require_convertible(*input);
      consumer = make_consumer(*input);
      // The sample may outlast the input's turn, and its consumer needs the input's description.
      if (sample_)
        consumer = sample_->intake({consumer.release(), [input](RecordConsumer* own) { delete own; }});
      loop.emplace(*input, options, queries_, *consumer, state_);
    } catch (Error& error) {
      error.diagnostic().name_input(input->name);
      return state_.error(error.diagnostic());
    }

    if (to_.is_table && !settings_.count && !writer_.has_output()) {
      const std::string header = csv_header(settings_.select, input->type.shape.get());
      split_ ? split_->set_header(header) : writer_.write(header);
    }
    if (input->is_stream()) writer_.expect_stream();
    const bool may_be_several = settings_.files.size() > 1 || input->is_stream() ||
                                input->classifier != nullptr || !settings_.records.where.empty();
    if ((to_.is_verbatim || (holds_one_message() && may_be_several)) && !is_atomic()) writer_.hold();
    const bool needs_hint =
        lacks_type(*input) && !to_.is_binary && !settings_.count && !state_.reporter().is_quiet;
    const std::string hint = needs_hint ? type_hint(*input, options_.limits) : "";
    loop->run();
    loop.reset();
    input->bytes = Input::of({});
    if (needs_hint && !state_.has_failed())
      note(
          state_.reporter(),
          {.cause = "no type is given, so fields are shown by number", .remedy = hint, .input = input->name});
  }

  bool reads_payloads() const { return settings_.select.empty() || queries_.reads_payloads(); }
  bool lacks_type(const ProbedInput& input) const {
    return !input.has_types() && !options_.raw && reads_payloads();
  }

  void require_convertible(ProbedInput& input) const {
    if (!reads_payloads()) return;
    // This is what a store's client prints for a key that does not exist, and what a failed export leaves.
    if (input.bytes.peek(1).empty() && lacks_type(input) && !input.is_stream())
      fail("the input is empty, and no type is given");
    if (lacks_type(input) && !to_.holds_unknown_fields && !to_.is_verbatim && !settings_.count) {
      const std::string_view start = input.bytes.window();
      const bool is_odd = input.format->is_binary && input.framing == &kNoFraming && !is_well_formed(start);
      const std::string found =
          is_odd
              ? explain_failure({*input.type.schema, *input.type.message, options_.limits}, start, kNoFraming)
              : "";
      fail(format("{} needs field names, and no type is given", to_.description),
           found.empty() ? type_hint(input, options_.limits) + "; --raw goes by field number" : found);
    }
    require_readable_without_type(input, options_);
  }

  std::unique_ptr<RecordConsumer> make_consumer(ProbedInput& input) {
    const bool is_first = out_framing_ == nullptr;
    if (is_first) out_framing_ = &output_framing(settings_, to_, input);
    if (!split_) writer_.use(*out_framing_);
    PrintPlan plan = {to_, *out_framing_, settings_.format};
    plan.origins = printed_origins(settings_, to_);
    plan.depth = needed_depth(settings_, input);
    plan.is_whole = settings_.select.empty();
    plan.has_own_framing =
        input.classifier != nullptr && settings_.out_framing.empty() && !out_framing_->holds_many;
    plan.format.pretty = plan.format.pretty || (writer_.file().is_terminal() && !to_.is_binary && !split_);
    if (settings_.schema_id != ConvertSettings::kNoSchemaId)
      plan.attributes[kSchemaIdAttribute] = std::to_string(settings_.schema_id);
    plan.threads = input.is_stream() ? 1 : thread_count(options_.threads);
    plan.keeps_bytes = (!settings_.out_framing.empty() || input.has_keys()) && !options_.ignore_unknown;

    // No bytes at all are an empty message in text format, but no records wherever a stream is meant.
    const bool is_empty_message = input.format->has_comment_header && !input.is_stream() &&
                                  !out_framing_->holds_many && input.bytes.peek(1).empty();
    RecordPrinter printer(input, plan, is_empty_message || (holds_one_message() && !picks_records(settings_)),
                          writer_, written_);
    if (!input.types_may_differ) queries_.require_fit(input.type);
    const Query& query = queries_.for_type(input.type);
    const RecordForm form = printer.form_for(input.type, query);
    require_promised_type(settings_, form, query);
    if (is_first) note_misleading_name(settings_, to_, form, state_.reporter());

    if (settings_.count) return std::make_unique<RecordCounter>(printer.needs());
    if (split_) return split_->consumer_for(printer, input);
    if (shows_damage(settings_, to_) ||
        (input.format == &kRawTextFormat && to_.is_binary && settings_.select.empty()))
      return std::make_unique<RawTranscoder>(printer, options_);
    return std::make_unique<RecordPrinter>(printer);
  }

  // Whether nothing in the output would part a second message from the first.
  bool holds_one_message() const {
    return to_.is_binary && writes_records() && out_framing_ != nullptr && !out_framing_->holds_many;
  }

  bool finish() {
    const bool has_failed = state_.has_failed();
    // A sample of what came before an error would pass for one of the whole input.
    if (sample_ && has_failed && !settings_.records.keep_going) return false;
    const uint64_t admitted = sample_ ? sample_->finish(settings_.records) : state_.admitted();
    if (holds_one_message() && admitted == 0 && !has_failed)
      fail("no record is left, and unframed that would pass for an empty message");
    if (to_.is_verbatim && writes_records() && written_ == 0 && !has_failed)
      fail("no value is selected, and no bytes would pass for an empty one");
    if (has_failed && is_atomic()) {
      // What --keep-going salvages is worth a new file, but never worth an old one.
      if (!settings_.records.keep_going || !(split_ ? split_->has_output() : writer_.has_output()))
        return false;
      if (split_ ? split_->replaces_file() : writer_.file().replaces_file()) {
        note(state_.reporter(), left_as_it_was(output_name(settings_)));
        return false;
      }
    }
    if (settings_.count && (!has_failed || admitted != 0)) writer_.write(format("{}\n", admitted));
    if (split_ && split_->finish(*out_framing_, thread_count(options_.threads)) == 0)
      note(state_.reporter(), {.cause = "there is nothing to write, so --split has made no file"});
    if (!has_failed || writer_.has_output()) writer_.finish();
    return !has_failed;
  }

  const ConvertSettings& settings_;
  const Format& to_;
  ReadOptions options_;
  std::unique_ptr<SplitOutput> split_;
  QueryCache queries_;
  RunState state_;
  RecordWriter writer_;
  std::optional<RecordSample> sample_;
  const Framing* out_framing_ = nullptr;  // the first input settles it for all
  uint64_t written_ = 0;
};

}  // namespace

Outcome convert_files(ConvertSettings settings, Reporter& reporter) {
  const Format& to = output_format(settings);
  settings.files = files_of(settings.files, settings.output);
  check_conversion(settings, to);
  if (settings.select == std::vector<std::string>{"."} && !to.is_table) settings.select.clear();
  settings.records.keep_going = settings.records.keep_going || shows_damage(settings, to);
  return Conversion(settings, to, reporter).run();
}

}  // namespace pbtool
