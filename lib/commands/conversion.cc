// decode, encode and convert.

#include <filesystem>

#include "base/format.h"
#include "base/threads.h"
#include "commands/commands.h"
#include "commands/inputs.h"
#include "commands/output_name.h"
#include "explore/type_hint.h"
#include "input/diagnose.h"
#include "input/probe.h"
#include "output/csv.h"
#include "output/raw_transcoder.h"
#include "output/report_output.h"
#include "pipeline/record_loop.h"
#include "schema/load.h"

namespace pbtool {
namespace {

void check_settings(const ConvertSettings& settings, const Format& to) {
  if (!settings.out_framing.empty() && !to.is_binary)
    fail("--out-framing is for binary output", "add --to binary");
  if (to.is_table && settings.select.empty()) fail("CSV needs columns", "give a --select for each");
  const bool selects_origin = std::any_of(settings.select.begin(), settings.select.end(), is_origin_path);
  if ((settings.with_origin || selects_origin) && to.is_binary && !settings.count)
    fail("binary output has no place for origins", "give --to json");
  if (settings.with_origin && to.is_table)
    fail("CSV has a column for each --select, and no others",
         "give --select @file, --select @index and so on");
  if (settings.input.raw && !settings.input.type.empty()) fail("--raw uses no schema, so it takes no --type");
  for (const std::string& path : settings.files) {
    if (settings.count) refuse_to_replace(path, settings.output);
  }
  if (settings.input.follow && settings.files.size() > 1)
    fail("--follow takes one file, since it never ends");
  if (settings.input.follow && settings.count && settings.records.limit == RecordSelection::kNoLimit)
    fail("--follow never ends, so --count would never be printed");
}

// Whether a header or a file's name may have a say in what --type means.
bool may_name_type(const ConvertSettings& settings) {
  const InputOptions& input = settings.input;
  return std::any_of(settings.files.begin(), settings.files.end(), [&](const std::string& path) {
    const Format* from = input.from.empty() ? format_by_extension(path) : &format_named(input.from);
    return (from != nullptr ? from->has_comment_header : !input.assume_binary) ||
           !known_file(path).type.empty();
  });
}

// 0 unless all are plain files.
uint64_t total_size(const std::vector<std::string>& paths) {
  uint64_t total = 0;
  std::error_code error;
  for (const std::string& path : paths) {
    total += std::filesystem::file_size(path, error);
    if (error) return 0;
  }
  return total;
}

bool picks_records(const RecordSelection& records) {
  return !records.where.empty() || records.skip != 0 || records.limit != RecordSelection::kNoLimit;
}

// Whether damage is to be printed, as --raw does with whole records.
bool shows_damage(const ConvertSettings& settings, const Format& to) {
  return settings.input.raw && !settings.with_origin && settings.select.empty() &&
         settings.records.where.empty() && !settings.count && !settings.format.protoc_style && !to.is_binary;
}

// Several --selects give one message, and so the origins among them stand beside it.
std::vector<const OriginPath*> printed_origins(const ConvertSettings& settings, const Format& to) {
  std::vector<const OriginPath*> origins;
  for (const OriginPath& path : origin_paths()) {
    const auto is_it = [&](const std::string& selected) { return trim(selected) == path.name; };
    if (settings.with_origin || (settings.select.size() > 1 && !to.is_table &&
                                 std::any_of(settings.select.begin(), settings.select.end(), is_it)))
      origins.push_back(&path);
  }
  return origins;
}

RecordConsumer::Depth needed_depth(const ConvertSettings& settings, const ProbedInput& input) {
  using Depth = RecordConsumer::Depth;
  const bool is_framed = input.format->is_binary && input.is_stream();
  if (settings.count) return is_framed || !settings.records.where.empty() ? Depth::kNone : Depth::kMessage;
  if (!settings.select.empty()) return settings.with_origin ? Depth::kOpened : Depth::kOrigin;
  const bool is_reframed = is_framed && !settings.out_framing.empty() && !settings.input.ignore_unknown &&
                           framing_named(settings.out_framing).holds_many;
  return is_reframed ? Depth::kStored : Depth::kMessage;
}

class Conversion {
 public:
  Conversion(const ConvertSettings& settings, const Format& to, Reporter& reporter)
      : settings_(settings),
        to_(to),
        options_(settings.input, settings.schemas),
        schemas_(reporter),
        queries_({settings.records.where, settings.count ? std::vector<std::string>() : settings.select,
                  settings.as, settings.expand,
                  settings.select.size() > 1 && !to.is_table && !settings.count}),
        state_(settings.records, reporter),
        writer_(settings.output, settings.count ? kJsonFormat : to,
                settings.out_compression.empty() ? compression_for_output(settings.output)
                                                 : compression_named(settings.out_compression),
                settings.count ? "never" : settings.color, &reporter.progress) {
    options_.keeps_every_byte =
        shows_damage(settings, to) && to.has_comment_header && !picks_records(settings.records);
  }

  Outcome run() {
    const auto schema = std::make_shared<Schema>();
    load_schemas(*schema, settings_.schemas, warnings_);
    state_.warn_all(warnings_);
    // Better said once and at once than for each input, after waiting for it.
    if (!options_.type.empty() && options_.files.empty() && !may_name_type(settings_))
      schema->message(options_.type);
    if (options_.follow && writer_.file().is_atomic() && settings_.records.limit == RecordSelection::kNoLimit)
      fail("--follow never ends, and -o appears only at the end", "redirect the output with > instead");
    state_.reporter().progress.bytes_to_read = total_size(settings_.files);
    for (const std::string& path : settings_.files) {
      if (state_.left_to_admit() != 0 || &path == settings_.files.data()) convert_file(path, schema);
    }
    try {
      if (!state_.has_failed()) queries_.require_some_fit(state_.reporter());
    } catch (const Error& error) {
      state_.error(error.diagnostic());
    }
    return fine_if(finish());
  }

 private:
  void convert_file(const std::string& path, const std::shared_ptr<const Schema>& schema) {
    const ReadOptions options = options_.for_file(path);
    std::optional<ProbedInput> input;
    std::unique_ptr<RecordConsumer> consumer;
    std::optional<RecordLoop> loop;
    try {
      input.emplace(probe(
          InputFile::open(path, state_.reporter().progress, options.follow), options,
          options.schemas.paths == options_.schemas.paths ? schema : schemas_[options.schemas], warnings_));
      if (settings_.files.size() > 1 && (input->type.ecosystem != nullptr || !options.files.empty()))
        input->types_may_differ = true;
      require_convertible(*input);
      consumer = make_consumer(*input);
      loop.emplace(*input, options, queries_, *consumer, state_);
    } catch (Error& error) {
      for (Warning& warning : warnings_.pending()) warning.diagnostic.name_input(input_name(path));
      state_.warn_all(warnings_);
      error.diagnostic().name_input(input_name(path));
      return state_.error(error.diagnostic());
    }
    state_.warn_all(warnings_);

    if (to_.is_table && !settings_.count && !writer_.has_output())
      writer_.write(csv_header(settings_.select));
    if (input->is_stream()) writer_.expect_stream();
    const bool may_be_several = settings_.files.size() > 1 || input->is_stream() ||
                                input->classifier != nullptr || !settings_.records.where.empty();
    if (holds_one_message() && may_be_several && !writer_.file().is_atomic()) writer_.hold();
    const bool needs_hint =
        lacks_type(*input) && !to_.is_binary && !settings_.count && !state_.reporter().is_quiet;
    const std::string hint = needs_hint ? type_hint(*input, options_.limits) : "";
    loop->run();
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
    if (lacks_type(input) && !to_.holds_unknown_fields && !settings_.count) {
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
    writer_.use(*out_framing_);
    PrintPlan plan = {to_, *out_framing_, settings_.format};
    plan.origins = printed_origins(settings_, to_);
    plan.depth = needed_depth(settings_, input);
    plan.is_whole = settings_.select.empty();
    plan.has_own_framing =
        input.classifier != nullptr && settings_.out_framing.empty() && !out_framing_->holds_many;
    plan.format.pretty = plan.format.pretty || (writer_.file().is_terminal() && !to_.is_binary);
    if (settings_.schema_id != ConvertSettings::kNoSchemaId)
      plan.attributes[kSchemaIdAttribute] = std::to_string(settings_.schema_id);
    plan.threads = input.is_stream() ? 1 : thread_count(options_.threads);
    plan.keeps_bytes = (!settings_.out_framing.empty() || input.has_keys()) && !options_.ignore_unknown;

    // No bytes at all are an empty message in text format, but no records wherever a stream is meant.
    const bool is_empty_message = input.format->has_comment_header && !input.is_stream() &&
                                  !out_framing_->holds_many && input.bytes.peek(1).empty();
    RecordPrinter printer(input, plan,
                          is_empty_message || (holds_one_message() && !picks_records(settings_.records)),
                          writer_, written_);
    if (!input.types_may_differ) queries_.require_fit(input.type);
    const Query& query = queries_.for_type(input.type);
    const RecordForm form = printer.form_for(input.type, query);
    require_promised_type(settings_, form, query);
    if (is_first) note_misleading_name(settings_, to_, form, state_.reporter());

    if (settings_.count) return std::make_unique<RecordCounter>(printer.needs());
    if (shows_damage(settings_, to_) ||
        (input.format == &kRawTextFormat && to_.is_binary && settings_.select.empty()))
      return std::make_unique<RawTranscoder>(printer, options_);
    return std::make_unique<RecordPrinter>(printer);
  }

  // Whether nothing in the output would part a second message from the first.
  bool holds_one_message() const {
    return to_.is_binary && !settings_.count && out_framing_ != nullptr && !out_framing_->holds_many;
  }

  bool finish() {
    const bool has_failed = state_.has_failed();
    if (holds_one_message() && state_.admitted() == 0 && !has_failed)
      fail("no record is left, and unframed that would pass for an empty message");
    if (has_failed && writer_.file().is_atomic()) {
      // What --keep-going salvages is worth a new file, but never worth an old one.
      if (!settings_.records.keep_going || !writer_.has_output()) return false;
      if (writer_.file().replaces_file()) {
        note(state_.reporter(), left_as_it_was(settings_.output));
        return false;
      }
    }
    if (settings_.count && (!has_failed || state_.admitted() != 0))
      writer_.write(format("{}\n", state_.admitted()));
    if (!has_failed || writer_.has_output()) writer_.finish();
    return !has_failed;
  }

  const ConvertSettings& settings_;
  const Format& to_;
  ReadOptions options_;
  SchemaCache schemas_;  // of the files that have their own
  QueryCache queries_;
  RunState state_;
  RecordWriter writer_;
  Warnings warnings_;
  const Framing* out_framing_ = nullptr;  // the first input settles it for all
  uint64_t written_ = 0;
};

}  // namespace

Outcome convert_files(ConvertSettings settings, Reporter& reporter) {
  const Format& to = output_format(settings);
  settings.files = files_of(settings.files, settings.output);
  check_settings(settings, to);
  if (settings.select == std::vector<std::string>{"."} && !to.is_table) settings.select.clear();
  settings.records.keep_going = settings.records.keep_going || shows_damage(settings, to);
  return Conversion(settings, to, reporter).run();
}

}  // namespace pbtool
