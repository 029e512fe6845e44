// guess.
#include <algorithm>
#include <cmath>

#include "base/ascii.h"
#include "base/color.h"
#include "base/format.h"
#include "base/json_line.h"
#include "base/quote.h"
#include "commands/commands.h"
#include "explore/type_hint.h"
#include "input/diagnose.h"
#include "input/probe.h"
#include "output/report_output.h"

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
  if (input.compression != nullptr) line += format(", compressed with {}", input.compression->name);
  return line + (guesses.is_cut_short ? ", and is cut short.\n" : ".\n");
}

std::string for_a_person(const Guesses& guesses, const Sample& sample, const ProbedInput& input,
                         const ExploreSettings& settings, bool color) {
  std::string text = framing_line(guesses, input);
  const std::string& path = settings.files.front();
  std::string arguments = options_for(guesses, sample);
  if (!settings.input.framing.empty()) arguments += " --framing " + settings.input.framing;
  if (!settings.input.from.empty()) arguments += " --from " + settings.input.from;
  if (guesses.candidates.empty())
    return text + format(
                      "No known type fits it. Load its schema with -s, or see its fields with: pbtool decode "
                      "--raw{}\n",
                      arguments);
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
  for (const std::string& schema : settings.schemas.paths) arguments += " -s " + shell_word(schema);
  for (const std::string& root : settings.schemas.import_roots) arguments += " -I " + shell_word(root);
  if (guesses.is_cut_short || guesses.damage) arguments += " --keep-going";
  return text + format("\nTry: pbtool decode -t {}{}{}\n", best.type->full_name, arguments,
                       path == "-" ? "" : " " + shell_word(path.starts_with('-') ? "./" + path : path));
}

}  // namespace

Outcome guess_type(const ExploreSettings& settings, Reporter& reporter) {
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
    const Sample sample = sample_of(input, input.framing != &kNoFraming || !options.framing.empty(), false);
    if (sample.bytes.empty()) fail("the input is empty, which every type fits");
    const Guesses guesses =
        guess(*input.type.schema, sample, options.limits, settings.top != 0 ? settings.top : 5);
    if (guesses.framing == nullptr) {
      const std::string reason =
          explain_failure({*input.type.schema, MessageType::schemaless(), options.limits},
                          sample.bytes.substr(0, kGuessSample), *input.framing);
      fail("nothing fits: this is not valid protobuf in any framing",
           reason.empty() ? "pbtool inspect shows where it goes wrong" : reason);
    }
    if (guesses.damage) warn(reporter, {.cause = guesses.damage->summary(), .input = input.name});
    ReportOutput output(settings.output, reporter);
    const bool is_json = report_format(settings.to, settings.output) == "json";
    output.write(is_json ? as_json(guesses)
                         : for_a_person(guesses, sample, input, settings, output.has_color(settings.color)));
    output.finish();
    if (is_json && guesses.candidates.empty())
      note(reporter, {.cause = "no known type fits", .input = input.name});
  });
  return Outcome::kFine;
}

}  // namespace pbtool
