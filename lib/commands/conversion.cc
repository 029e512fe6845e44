#include "commands/conversion.h"

#include <algorithm>
#include <filesystem>

#include "base/format.h"
#include "commands/report_output.h"
#include "pipeline/destination.h"
#include "pipeline/record_loop.h"
#include "pipeline/type_hint.h"
#include "query/csv.h"

namespace pbtool {
namespace {

const Format& output_format(const ConvertSettings& settings) {
  if (!settings.to.empty()) return format_named(settings.to);
  if (const Format* named = format_by_extension(settings.output)) return *named;
  if (settings.count) return kTextFormat;
  const bool binary = !settings.out_framing.empty() || known_file(settings.output).framing != nullptr;
  if (binary) return kBinaryFormat;
  fail(settings.output.empty() ? "no output format is given"
                               : format("the name {} does not tell the format", settings.output),
       "give --to, or -o with a name that ends in .binpb, .txtpb or .json");
}

void check_settings(const ConvertSettings& settings, const Format& to) {
  if (!settings.out_framing.empty() && !to.is_binary)
    fail("--out-framing is for binary output", "add --to binary");
  if (&to == &kCsvFormat && settings.select.empty()) fail("CSV needs columns", "give a --select for each");
  if (settings.input.raw && !settings.input.type.empty()) fail("--raw uses no schema, so it takes no --type");
  for (const std::string& path : settings.files) {
    if (settings.count) refuse_to_replace(path, settings.output);
  }
  if (settings.input.follow && settings.files.size() > 1)
    fail("--follow takes one file, since it never ends");
  if (settings.input.follow && settings.count && settings.limit == ConvertSettings::kNoLimit) {
    fail("--follow never ends, so --count would never be printed");
  }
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

// Holds back an unframed binary message until it is certain that no second one makes it an error.
class HeldMessage final : public Sink {
 public:
  void write(std::string_view bytes) override { bytes_.append(bytes); }
  std::string_view bytes() const { return bytes_.view(); }

 private:
  Buffer bytes_;
};

class Conversion {
 public:
  Conversion(const ConvertSettings& settings, const Format& to, Reporter& reporter)
      : settings_(settings),
        to_(to),
        ledger_(settings, reporter),
        destination_(settings, to, reporter.progress()) {}

  bool run() {
    const auto schema = std::make_shared<Schema>();
    load_schemas(*schema, settings_.input.schemas, warnings_);
    ledger_.warn_all(warnings_, "");
    // Better said once and at once than for each input, after waiting for it.
    if (!settings_.input.type.empty() && !may_name_type()) schema->message(settings_.input.type);
    if (settings_.input.follow && destination_.is_atomic() && settings_.limit == ConvertSettings::kNoLimit) {
      fail("--follow never ends, and -o appears only at the end", "redirect the output with > instead");
    }

    ledger_.progress().bytes_to_read = total_size(settings_.files);
    for (const std::string& path : settings_.files) {
      if (!ledger_.is_full() || &path == settings_.files.data()) convert_file(path, schema);
    }
    return finish();
  }

 private:
  // Whether a header or a file's name may have a say in what --type means.
  bool may_name_type() const {
    const InputSettings& input = settings_.input;
    return std::any_of(settings_.files.begin(), settings_.files.end(), [&](const std::string& path) {
      const Format* from = input.from.empty() ? format_by_extension(path) : &format_named(input.from);
      return from == &kTextFormat || (from == nullptr && !input.assume_binary) ||
             !known_file(path).type.empty();
    });
  }

  // The framing that the name given to -o stands for, as x.tfrecord does but x.tfrecord.json does not.
  const Framing* framing_by_name() const {
    return format_by_extension(settings_.output) == nullptr ? known_file(settings_.output).framing : nullptr;
  }

  void note_misleading_name(const Format& written) {
    const Framing* framing = framing_by_name();
    const Format* named = framing != nullptr ? &kBinaryFormat : format_by_extension(settings_.output);
    if (named == nullptr || settings_.count) return;
    const auto note = [this](std::string_view is, std::string_view said, const std::string& option) {
      ledger_.note({.cause = format("this is written as {}, although its name says {}", is, said),
                    .remedy = option.empty() ? "" : format("for that, give {}", option),
                    .input = settings_.output});
    };
    if (&written != &to_ && named->is_binary) return;  // JSON is how such an object is stored
    if (named != &written)
      return note(written.description, named->description,
                  named == &to_ ? "" : format("--to {}", named->name));
    const bool was_asked_for = !settings_.out_framing.empty() || !settings_.input.framing.empty();
    if (framing == nullptr && !was_asked_for) framing = &kNoFraming;
    if (written.is_binary && framing != nullptr && framing != out_framing_) {
      note(out_framing_->description, framing->description, format("--out-framing {}", framing->name));
    }
  }

  void convert_file(const std::string& path, const std::shared_ptr<const Schema>& schema) {
    std::optional<OpenedInput> opened;
    std::optional<Job> job;
    try {
      opened.emplace(open_input(InputSource::open(path, ledger_.progress(), settings_.input.follow),
                                settings_.input, to_, schema, warnings_));
      schemas_.push_back(opened->schema);
      job.emplace(plan(*opened));
    } catch (const Error& error) {
      ledger_.warn_all(warnings_, input_name(path));
      return ledger_.error(error.diagnostic(), input_name(path));
    }
    ledger_.warn_all(warnings_, opened->name);
    write_csv_header();
    if (job->is_stream() && !to_.separator.empty() && !settings_.count) destination_.expect_stream();
    job->print.pretty = job->print.pretty || (destination_.is_terminal() && !to_.is_binary);
    const bool several = settings_.files.size() > 1 || job->is_stream() || !settings_.where.empty();
    const bool hold = to_.is_binary && !job->out_framing.holds_many && several && !destination_.is_atomic();
    const bool needs_hint = !opened->has_type() && !settings_.input.raw && !to_.is_binary && !settings_.count;
    const std::string hint = needs_hint ? type_hint(*opened, settings_.input.limits) : "";
    convert_records(*job, opened->input, hold ? static_cast<Sink&>(held_) : destination_, ledger_);
    if (needs_hint && !ledger_.has_failed())
      ledger_.note({.cause = "no type is given, so fields are shown by number",
                    .remedy = hint,
                    .input = opened->name});
  }

  Job plan(OpenedInput& opened) {
    require_convertible(opened, settings_, to_);
    const bool is_first = out_framing_ == nullptr;
    if (is_first) out_framing_ = &choose_out_framing(opened);
    Job job = plan_job(opened, settings_, to_, *out_framing_);
    if (is_first) note_misleading_name(job.to);
    return job;
  }

  const Framing& choose_out_framing(const OpenedInput& opened) const {
    if (!settings_.out_framing.empty()) return framing_named(settings_.out_framing);
    const bool is_declared = !settings_.input.framing.empty() && !opened.format->is_binary;
    return !is_declared && to_.is_binary && framing_by_name() != nullptr ? *framing_by_name()
                                                                         : *opened.framing;
  }

  void write_csv_header() {
    if (&to_ == &kCsvFormat && !settings_.count && !destination_.has_output())
      destination_.write(csv_header(settings_.select));
  }

  bool finish() {
    const bool wants_one =
        to_.is_binary && !settings_.count && out_framing_ != nullptr && !out_framing_->holds_many;
    if (wants_one && ledger_.admitted() == 0 && !ledger_.has_failed()) {
      fail("no record is left, and unframed that would pass for an empty message");
    }
    const bool failed = ledger_.has_failed();
    if (failed && destination_.is_atomic()) {
      // What --keep-going salvages is worth a new file, but never worth an old one.
      if (!settings_.keep_going || !destination_.has_output()) return false;
      if (std::filesystem::exists(settings_.output)) {
        ledger_.note(left_as_it_was(settings_.output));
        return false;
      }
    }
    if (settings_.count && (!failed || ledger_.admitted() != 0))
      destination_.write(format("{}\n", ledger_.admitted()));
    destination_.write(held_.bytes());
    if (!failed || destination_.has_output()) destination_.finish();
    return !failed;
  }

  const ConvertSettings& settings_;
  const Format& to_;
  Ledger ledger_;
  Destination destination_;
  HeldMessage held_;
  Warnings warnings_;
  const Framing* out_framing_ = nullptr;  // the first input settles it for all
  std::vector<std::shared_ptr<const Schema>>
      schemas_;  // kept, since warnings are told apart by their types' addresses
};

}  // namespace

bool run_conversion(ConvertSettings settings, Reporter& reporter) {
  const Format& to = output_format(settings);
  check_settings(settings, to);
  if (settings.select == std::vector<std::string>{"."} && &to != &kCsvFormat) settings.select.clear();
  const bool is_whole_raw = settings.input.raw && settings.select.empty() && settings.where.empty() &&
                            !settings.count && !settings.print.protoc_style;
  settings.input.keeps_every_byte = is_whole_raw && &to == &kTextFormat && settings.skip == 0 &&
                                    settings.limit == ConvertSettings::kNoLimit;
  settings.shows_damage = is_whole_raw && !to.is_binary;
  settings.keep_going = settings.keep_going || settings.shows_damage;
  return Conversion(settings, to, reporter).run();
}

}  // namespace pbtool
