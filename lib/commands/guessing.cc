// guess.
#include <algorithm>
#include <cmath>

#include "base/ascii.h"
#include "base/color.h"
#include "base/format.h"
#include "base/json_line.h"
#include "base/quote.h"
#include "commands/commands.h"
#include "ecosystem/container.h"
#include "explore/type_hint.h"
#include "input/diagnose.h"
#include "input/probe.h"
#include "output/report_output.h"
#include "pipeline/message_queue.h"

namespace pbtool {
namespace {

std::string options_for(const Guesses& guesses, const Sample& sample) {
  return sample.framing == nullptr && guesses.framing != &kNoFraming
             ? format(" --framing {}", guesses.framing->name)
             : "";
}

std::string shell_word(const std::string& word) {
  const bool is_plain = std::all_of(word.begin(), word.end(),
                                    [](char c) { return is_word(c) || c == '.' || c == '/' || c == '-'; });
  return is_plain ? word : format("'{}'", replaced(printable(word), {{"'", "'\\''"}}));
}

// Those that decode needs too and, if there is a type to try, the schemas and the file.
std::string given_options(const ExploreSettings& settings, bool has_type) {
  const std::string& path = settings.files.front();
  std::string arguments;
  if (!settings.input.from.empty()) arguments += " --from " + settings.input.from;
  if (!settings.input.compression.empty()) arguments += " --compression " + settings.input.compression;
  if (!has_type) return arguments;
  for (const std::string& schema : settings.schemas.paths) arguments += " -s " + shell_word(schema);
  for (const std::string& root : settings.schemas.import_roots) arguments += " -I " + shell_word(root);
  return arguments + (path == "-" ? "" : " " + shell_word(path.starts_with('-') ? "./" + path : path));
}

std::string as_json(const Guesses& guesses) {
  std::string lines;
  for (const auto& [type, fit] : guesses.candidates) {
    lines += json_line({{"type", type->full_name},
                        {"score", std::round(fit.score * 1000) / 1000},
                        {"framing", std::string(guesses.framing->name)},
                        {"evidence", fit.evidence()}});
  }
  return lines;
}

std::string framing_line(const Guesses& guesses, const ProbedInput& input) {
  const Framing& framing = *guesses.framing;
  std::string line = format("The input is {}", framing.description);
  if (framing.holds_many)
    line += format(" ({}{})", guesses.is_all_examined || guesses.is_cut_short ? "" : "at least ",
                   count_of(guesses.records, "record"));
  for (const Compression* compression : {input.inner_compression, input.compression}) {
    if (compression != nullptr) line += format(", compressed with {}", compression->name);
  }
  return line + (guesses.is_cut_short ? ", and is cut short.\n" : ".\n");
}

std::string for_a_person(const Guesses& guesses, const Sample& sample, const ProbedInput& input,
                         const ExploreSettings& settings, bool color) {
  std::string text = framing_line(guesses, input);
  std::string arguments = options_for(guesses, sample);
  if (!settings.input.framing.empty()) arguments += " --framing " + settings.input.framing;
  if (guesses.candidates.empty())
    return text + format(
                      "No known type fits it. Load its schema with -s, or see its fields with: pbtool decode "
                      "--raw{}{}\n",
                      arguments, given_options(settings, false));
  text += '\n';
  for (const auto& [type, fit] : guesses.candidates) {
    text += format("{:.2f}  {}\n      {}\n", fit.score,
                   color ? colored(Color::kBold, type->full_name) : type->full_name,
                   color ? colored(Color::kFaint, fit.evidence()) : fit.evidence());
  }
  const Guesses::Candidate& best = guesses.candidates.front();
  if (guesses.alike > guesses.candidates.size())
    text += format("\n{} types fit about as well, so the data says little.", guesses.alike);
  if (best.fit.fitting < best.fit.fields) text += "\nNone fits in full, so the right type may not be loaded.";
  if (guesses.is_cut_short || guesses.damage) arguments += " --keep-going";
  return text + format("\nTry: pbtool decode -t {}{}{}\n", best.type->full_name, arguments,
                       given_options(settings, true));
}

std::string inspection_hint(std::string_view bytes) {
  Cursor cursor(bytes);
  WireField field;
  if (!is_cut_short(cursor.skip_fields(field)) || cursor.rest().size() == bytes.size())
    return "pbtool inspect shows where it goes wrong";
  return format(
      "it may be a message that is cut short in the field at byte {}; pbtool inspect shows those before it",
      bytes.size() - cursor.rest().size());
}

// What the records of a container or a stream say of themselves, and a stream of the first of those that say
// nothing.
struct Census {
  uint64_t records = 0;
  std::map<std::string, uint64_t> by_type;
  Buffer untyped;
};

Census take_census(ProbedInput& input, const ReadOptions& options, Reporter& reporter) {
  struct Counter final : RecordConsumer {
    Needs needs() const override { return {.depth = Depth::kOpened}; }
    std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override {
      return worker_of([&context](const DecodedRecord& decoded) {
        if (context.type.type_name().empty() && !context.type.is_json_only && context.type.warning.empty() &&
            is_well_formed(decoded.wire))
          kVarintFraming.append(context.out, decoded.wire, {});
      });
    }
    void merge(const Record& record, std::string_view output) override {
      ++census.records;
      if (!record.type->type_name().empty()) ++census.by_type[std::string(record.type->type_name())];
      if (census.untyped.size() < kGuessSample && output.size() > 1) census.untyped.append(output);
    }
    Census census;
  } counter;
  CollectingReporter said;
  RunState state({.limit = input.has_keys() ? RecordSelection::kNoLimit : 200, .keep_going = true}, said);
  QueryCache queries({});
  RecordLoop(input, options, queries, counter, state).run();
  if (!said.errors.empty()) warn(reporter, said.errors.front());
  return std::move(counter.census);
}

// Its records come first, by the share of them that each type has. The likeliest types of the others follow.
std::string census_report(ProbedInput& input, const ReadOptions& options, const ExploreSettings& settings,
                          bool as_lines, Reporter& reporter) {
  const size_t shown = settings.top != 0 ? settings.top : 5;
  const Census census = take_census(input, options, reporter);
  std::vector<std::pair<std::string, uint64_t>> named(census.by_type.begin(), census.by_type.end());
  std::stable_sort(named.begin(), named.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  const Guesses others =
      census.untyped.empty()
          ? Guesses()
          : guess(*input.type.schema, {census.untyped.view(), true, &kVarintFraming}, options.limits, shown);
  std::string text = as_lines ? ""
                              : format("The input is {} ({}{}).\n\n", input.framing->description,
                                       !input.has_keys() && census.records == 200 ? "at least " : "",
                                       count_of(census.records, "record"));
  const auto add = [&](const std::string& type, double score, const std::string& evidence) {
    text += as_lines ? json_line({{"type", type},
                                  {"score", std::round(score * 1000) / 1000},
                                  {"framing", std::string(input.framing->name)},
                                  {"evidence", evidence}})
                     : format("{:.2f}  {}\n      {}\n", score, printable_line(type), evidence);
  };
  for (const auto& [type, count] : std::span(named).first(std::min(shown, named.size())))
    add(type, 1, format("the type of {}", count_of(count, "record")));
  for (const auto& [type, fit] : others.candidates) add(type->full_name, fit.score, fit.evidence());
  if (as_lines) return text;
  if (named.size() > shown) text += format("\npbtool stats lists all {} types.", named.size());
  if (named.empty() && others.candidates.empty())
    text += "No known type fits its records. Load their schema with -s.";
  std::string arguments =
      named.empty() && !others.candidates.empty() ? " -t " + others.candidates[0].type->full_name : "";
  if (!options.framing.empty()) arguments += " --framing " + options.framing;
  return text + format("\nTry: pbtool decode{}{}\n", arguments, given_options(settings, true));
}

// Lines, a container that does not say so, and compression that has no header have to be named in `given`.
// Returns the format to read the same bytes again in, if one was.
const Format* name_hidden_form(const ProbedInput& input, InputOptions& given) {
  if (!given.framing.empty() || input.is_stream() || !input.bytes.is_complete()) return nullptr;
  const std::string_view bytes = input.bytes.window();
  const std::string_view lines = bytes.substr(0, bytes.find('\n', kGuessSample));
  const FormatProbe schemaless(*input.type.schema, MessageType::schemaless(), given.limits);
  for (const Format* row : all_formats()) {
    if (row->encoding == nullptr || !given.from.empty() || !is_plain_text(lines) ||
        !reads_as_lines(schemaless, lines, *row->encoding))
      continue;
    given.from = row->name;
    given.framing = kBase64LinesFraming.name;
    return row;
  }
  for (const Framing* framing : all_containers()) {
    if (framing->container->resembles != nullptr && framing->container->resembles(bytes))
      given.framing = framing->name;
  }
  const bool is_block = given.compression.empty() && bytes.size() >= 4 && is_snappy_block(bytes);
  if (is_block) given.compression = kSnappy.name;
  return is_block || !given.framing.empty() ? &kBinaryFormat : nullptr;
}

}  // namespace

Outcome guess_type(const ExploreSettings& given, Reporter& reporter) {
  ExploreSettings settings = given;
  if (settings.files.size() != 1) fail("guess takes one file");
  const std::string& path = settings.files.front();
  ReadOptions options(settings.input, settings.schemas);
  options.reads_stored_json = false;
  const std::shared_ptr<const Schema> schema = load_schema(settings.schemas, reporter);
  naming_input(input_name(path), [&] {
    Warnings unread;
    ProbedInput input = probe(InputFile::open(path, reporter.progress), options, schema, unread);
    if (!input.format->is_binary)
      fail(format("this is {}, and guess reads binary", input.format->description));
    if (std::optional<Error> fault = input.bytes.peek_until_fault(kGuessSample)) {
      if (input.bytes.window().empty()) throw Error(*fault);
      fault->diagnostic().name_input(input.name);
      warn(reporter, fault->diagnostic());
    }
    std::optional<ProbedInput> outer;
    if (const Format* form = name_hidden_form(input, settings.input)) {
      options.framing = settings.input.framing;
      options.compression = settings.input.compression;
      options.from = form->name;
      outer.emplace(std::move(input));
      input = probe({path, Input(outer->bytes.window(), nullptr)}, options, schema, unread);
    }
    ReportOutput output(settings.output, reporter);
    const bool is_json = report_format(settings.to, settings.output) == "json";
    if (input.has_keys() || input.classifier != nullptr) {
      output.write(census_report(input, options, settings, is_json, reporter));
      return output.finish();
    }
    const Sample sample = sample_of(input, input.framing != &kNoFraming || !options.framing.empty(), false);
    if (sample.bytes.empty()) fail("the input is empty, which every type fits");
    const Guesses guesses =
        guess(*input.type.schema, sample, options.limits, settings.top != 0 ? settings.top : 5);
    if (guesses.framing == nullptr) {
      const std::string reason =
          explain_failure({*input.type.schema, MessageType::schemaless(), options.limits},
                          sample.bytes.substr(0, kGuessSample), *input.framing);
      fail("nothing fits: this is not valid protobuf in any framing",
           reason.empty() ? inspection_hint(sample.bytes) : reason);
    }
    if (guesses.damage) warn(reporter, {.cause = guesses.damage->summary(), .input = input.name});
    output.write(is_json ? as_json(guesses)
                         : for_a_person(guesses, sample, input, settings, output.has_color(settings.color)));
    output.finish();
    if (is_json && guesses.candidates.empty())
      note(reporter, {.cause = "no known type fits", .input = input.name});
  });
  return Outcome::kFine;
}

}  // namespace pbtool
