// guess.
#include <algorithm>

#include "base/ascii.h"
#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"
#include "commands/exploration.h"
#include "commands/report_output.h"
#include "pipeline/diagnose.h"
#include "pipeline/type_hint.h"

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
    lines += format("{{\"type\":{},\"score\":{:.3f},\"framing\":{},\"evidence\":{}}}\n",
                    json_string(type->full_name), fit.score, json_string(guesses.framing->name),
                    json_string(fit.evidence()));
  }
  return lines;
}

std::string framing_line(const Guesses& guesses, const OpenedInput& opened) {
  const Framing& framing = *guesses.framing;
  std::string line = format("The input is {}", framing.description);
  if (framing.holds_many)
    line += format(" ({}{})", guesses.is_all_examined || guesses.is_cut_short ? "" : "at least ",
                   count_of(guesses.records, "record"));
  if (opened.compression != nullptr) line += format(", compressed with {}", opened.compression->name);
  return line + (guesses.is_cut_short ? ", and is cut short.\n" : ".\n");
}

std::string for_a_person(const Guesses& guesses, const Sample& sample, const OpenedInput& opened,
                         const ExploreSettings& settings, bool color) {
  std::string text = framing_line(guesses, opened);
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
  for (const std::string& schema : settings.input.schemas.paths) arguments += " -s " + shell_word(schema);
  for (const std::string& root : settings.input.schemas.import_roots) arguments += " -I " + shell_word(root);
  if (guesses.is_cut_short || guesses.damage) arguments += " --keep-going";
  return text + format("\nTry: pbtool decode -t {}{}{}\n", best.type->full_name, arguments,
                       path == "-" ? "" : " " + shell_word(path.starts_with('-') ? "./" + path : path));
}

}  // namespace

bool run_guess(const ExploreSettings& settings, Reporter& reporter) {
  if (settings.files.size() > 1) fail("guess takes one file");
  const std::string& path = settings.files.front();
  const Limits& limits = settings.input.limits;
  const std::shared_ptr<const Schema> schema = load_schema(settings.input.schemas, reporter);
  try {
    Warnings unread;
    OpenedInput opened = open_input(InputSource::open(path, reporter.progress()), settings.input,
                                    kBinaryFormat, schema, unread);
    if (!opened.format->is_binary)
      fail(format("this is {}, and guess reads binary", opened.format->description));
    try {
      opened.input.peek(kGuessSample);
    } catch (Error& error) {
      if (error.fault() == Fault::kSystem || opened.input.window().empty()) throw;
      error.diagnostic().name_input(opened.name);
      reporter.warn(error.diagnostic());
    }
    const Sample sample =
        sample_of(opened, opened.framing != &kNoFraming || !settings.input.framing.empty(), false);
    if (sample.bytes.empty()) fail("the input is empty, which every type fits");
    const Guesses guesses = guess(*opened.schema, sample, limits, settings.top != 0 ? settings.top : 5);
    if (guesses.framing == nullptr) {
      const std::string reason = explain_failure({*opened.schema, MessageType::schemaless(), limits},
                                                 sample.bytes.substr(0, kGuessSample), *opened.framing);
      fail("nothing fits: this is not valid protobuf in any framing",
           reason.empty() ? "pbtool inspect shows where it goes wrong" : reason);
    }
    if (guesses.damage) reporter.warn({.cause = guesses.damage->summary(), .input = opened.name});
    ReportOutput output(settings.output, reporter);
    const bool is_json = settings.output_format() == "json";
    output.write(is_json ? as_json(guesses)
                         : for_a_person(guesses, sample, opened, settings, output.has_color(settings.color)));
    output.finish();
    if (is_json && guesses.candidates.empty())
      reporter.note({.cause = "no known type fits", .input = opened.name});
  } catch (Error& error) {
    error.diagnostic().name_input(input_name(path));
    throw;
  }
  return true;
}

}  // namespace pbtool
