// fmt.
#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "commands/commands.h"
#include "commands/rewritten_file.h"
#include "format/text/formatter.h"
#include "input/probe.h"
#include "io/folder.h"
#include "output/report_output.h"

namespace pbtool {
namespace {

class RecordFormatter final : public RewritingConsumer {
 public:
  using RewritingConsumer::RewritingConsumer;

  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override {
    return std::make_unique<FormatWorker>(*this, context);
  }

 private:
  class FormatWorker final : public Worker {
   public:
    using Worker::Worker;

   private:
    std::optional<std::string_view> rewrite(const DecodedRecord& decoded) override {
      if (context_.type.format != nullptr) return std::nullopt;  // JSON among the records
      text_.clear();
      append_formatted_text(text_, decoded.record.payload, context_.reader.limits());
      return text_.view();
    }

    Buffer text_;
  };
};

struct DiscardingSink final : Sink {
  void write(std::string_view /*bytes*/) override {}
};

// Caffe's name for text format says too little to count in other commands.
std::vector<std::string> text_files_of(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code ignored; path == "-" || !std::filesystem::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    for (const std::filesystem::path& file : files_under(path)) {
      if (format_by_extension(file.string()) == &kTextFormat ||
          lower_case(file.extension().string()) == ".prototxt")
        files.push_back(file);
    }
  }
  return files;
}

ProbedInput probe_text(const std::string& path, const ReadOptions& options, SchemaCache& schemas,
                       Reporter& reporter) {
  if (const Format* named = format_by_extension(path); named != nullptr && named != &kTextFormat)
    fail(format("fmt lays out text format, and this file's name says {}", named->description));
  Warnings warnings;
  InputFile file = InputFile::open(path, reporter.progress);
  const std::shared_ptr<const Schema>& schema = schemas[options.schemas];
  try {
    ProbedInput input = probe(std::move(file), options, schema, warnings);
    warn_all(reporter, warnings);
    return input;
  } catch (Error& error) {
    std::string& remedy = error.diagnostic().remedy;
    if (options.type.empty() && !options.raw && error.diagnostic().cause.find("UTF-") == std::string::npos)
      remedy += format("{}--raw lays the file out without checking it against its header's type",
                       remedy.empty() ? "" : "\n");
    throw;
  }
}

}  // namespace

Outcome format_files(FmtSettings settings, Reporter& reporter) {
  using Depth = RecordConsumer::Depth;
  if (settings.check && settings.in_place) fail("--check changes nothing, so it does not go with -i");
  settings.files = text_files_of(settings.files);
  if (settings.files.empty()) note(reporter, {.cause = "there is no file with an extension of text format"});
  if (settings.files.size() > 1 && !settings.in_place && !settings.check)
    fail("several files would run together in one output",
         "give -i to rewrite each, or --check to list those that would change");
  check_in_place(settings);
  for (const std::string& path : settings.files) {
    if (settings.check) refuse_to_replace(path, settings.output);
  }
  SchemaCache schemas(reporter);
  schemas[settings.schemas];
  std::string changing;
  bool is_sound = true;
  for (const std::string& path : settings.files) {
    const auto format_file = [&] {
      ReadOptions options = ReadOptions(settings.input, settings.schemas).for_file(path);
      options.from = kTextFormat.name;
      options.framing.clear();
      ProbedInput input = probe_text(path, options, schemas, reporter);
      DiscardingSink nowhere;
      const std::unique_ptr<RecordWriter> writer =
          settings.check ? nullptr : open_rewritten_output(settings, input, reporter.progress);
      RecordFormatter formatter(
          input, writer != nullptr ? static_cast<Sink&>(*writer) : nowhere,
          input.type_source > InputDescription::kFileName ? Depth::kMessage : Depth::kOpened);
      if (!rewrite_records(input, options, formatter, reporter)) return false;
      if (formatter.has_changed()) changing += printable_line(input.name) + '\n';
      if (writer != nullptr && (formatter.has_changed() || !settings.in_place)) writer->finish();
      return true;
    };
    is_sound = reporting_for(path, reporter, format_file) && is_sound;
  }
  if (settings.check) write_report(settings.output, changing, reporter);
  return !is_sound                             ? Outcome::kTrouble
         : settings.check && !changing.empty() ? Outcome::kDifferent
                                               : Outcome::kFine;
}

}  // namespace pbtool
