// inspect and stats.
#include "base/format.h"
#include "commands/exploration.h"
#include "commands/report_output.h"
#include "explore/hex_dump.h"
#include "explore/size_report.h"
#include "framing/k8s.h"
#include "message/findings.h"
#include "pipeline/diagnose.h"
#include "pipeline/message_stream.h"
#include "pipeline/opener.h"
#include "pipeline/type_hint.h"

namespace pbtool {
namespace {

// Text has no wire bytes of its own, so it is encoded first.
void encode_in_place(OpenedInput& opened, const InputSettings& settings, Reporter& reporter) {
  require_readable_without_type(opened, settings);

  std::vector<std::string> messages;
  MessageStream stream(opened, settings);
  for (Record record; stream.next(record);) messages.emplace_back(record.payload);
  reporter.warn_all(stream.take_warnings());
  if (opened.identity && opened.identity->is_json_only)
    throw Error({.cause = "this object is stored as JSON, so it has no binary encoding to show",
                 .input = opened.name});
  opened.framing = messages.size() > 1 ? &kVarintFraming : &kNoFraming;
  Buffer bytes;
  for (const std::string& message : messages) opened.framing->append(bytes, message, {});
  reporter.note({.cause = format("this is {}, so its binary encoding is shown", opened.format->description),
                 .input = opened.name});
  opened.input = Input::of(std::string(bytes.view()));
  opened.file = opened.input.window();
}

// An envelope that is damaged or of an unknown kind is just what these commands are for, so it is shown by
// number. Returns false if the error is about something else.
bool reopen_by_number(OpenedInput& opened, const Error& error, const InputSettings& settings) {
  Input& input = opened.input;
  const auto from_start = [&input] { return input.at(0, input.offset() + input.window().size()); };
  if (error.fault() == Fault::kLimit || (!settings.type.empty() && error.fault() != Fault::kMalformed) ||
      opened.format == nullptr || !opened.format->is_binary || find_sign(from_start()) != Sign::kInValue ||
      input.read_until_fault(settings.limits))
    return false;
  opened.input = Input::of(std::string(from_start()));
  opened.file = opened.input.window();
  opened.framing = &kNoFraming;
  opened.type = &MessageType::schemaless();
  opened.identity.reset();
  return true;
}

// As etcd holds a custom resource.
bool is_stored_json(const OpenedInput& opened, const std::string& path, const InputSettings& settings) {
  return opened.identity && opened.identity->is_json_only && settings.from.empty() &&
         format_by_extension(path) == nullptr;
}

void dissect(Dissector& walk, OpenedInput& opened, const std::string& label, Dissector::Stretch stretch) {
  if (opened.identity && opened.identity->is_json_only) return walk.walk_json(opened.input);
  walk.walk(opened.input, *opened.framing, label, stretch);
}
OpenedInput open_binary(const std::string& path, const InputSettings& settings,
                        const std::shared_ptr<const Schema>& schema, Reporter& reporter) {
  OpenedInput opened = {.name = input_name(path),
                        .input = InputSource::open(path, reporter.progress()).input,
                        .schema = schema};
  Warnings warnings;
  try {
    Opener opener(path, settings, opened, warnings);
    opener.begin();
    opener.finish(kBinaryFormat);
    if (opened.framing == &kEnvelopeFraming && is_envelope(opened.input.window()))
      read_envelope(opened.input.read_all(settings.limits));
  } catch (Error& error) {
    error.diagnostic().name_input(opened.name);
    if (!reopen_by_number(opened, error, settings)) throw;
    reporter.note({.cause = format("{}, so fields are shown by number", error.what()), .input = opened.name});
  }
  reporter.warn_all(warnings.take());
  if (!opened.format->is_binary && !is_stored_json(opened, path, settings))
    encode_in_place(opened, settings, reporter);
  if (opened.compression != nullptr)
    reporter.note({.cause = format("this is {} data; offsets and sizes are those of what it holds",
                                   opened.compression->name),
                   .input = opened.name});
  return opened;
}

// All of a lone message, but only the start of a stream, which is walked as it arrives.
std::string_view bytes_to_explain(OpenedInput& opened, const Limits& limits) {
  return opened.is_stream() ? opened.sample() : opened.input.read_all(limits);
}

// Returns whether there were none.
bool report_faults(Dissector& walk, const OpenedInput& opened, std::string_view bytes, const Limits& limits,
                   Reporter& reporter) {
  for (Warning& warning : walk.warnings().take()) {
    warning.diagnostic.input = opened.name;
    reporter.warn(warning.diagnostic);
  }
  for (Diagnostic fault : walk.faults()) {
    fault.input = opened.name;
    reporter.report(Severity::kError, fault);
  }
  if (walk.tally().is_mostly_unknown()) {
    Diagnostic warning = wrong_type_warning(*opened.type, walk.tally());
    warning.input = opened.name;
    reporter.warn(warning);
  }
  if (walk.fault_count() == 0) return true;
  if (walk.fault_count() > walk.faults().size())
    reporter.note({.cause = format("there are {} faults in all", walk.fault_count()), .input = opened.name});
  const std::string reason = explain_failure({*opened.schema, *opened.type, limits}, bytes, *opened.framing);
  if (!reason.empty()) reporter.note({.cause = reason, .input = opened.name});
  return false;
}

std::string header_label(const OpenedInput& opened) {
  const bool has_kind = opened.identity && opened.framing == &kEnvelopeFraming;
  return has_kind ? format("{} {}, ", opened.identity->label.api_version, opened.identity->label.kind) : "";
}

}  // namespace

bool run_inspect(const ExploreSettings& settings, Reporter& reporter) {
  if (settings.files.size() > 1) fail("inspect takes one file");
  const Limits& limits = settings.input.limits;
  OpenedInput opened = open_binary(settings.files.front(), settings.input,
                                   load_schema(settings.input.schemas, reporter), reporter);
  const std::string_view sample = bytes_to_explain(opened, limits);
  ReportOutput output(settings.output, reporter);
  HexDump dump(
      opened.input, output,
      {settings.output_format() == "json", output.has_color(settings.color), !settings.full, output.width()});
  Dissector walk(*opened.schema, *opened.type, limits, dump);
  dissect(walk, opened, header_label(opened), {settings.skip, settings.limit});
  dump.write_rest();
  opened.input.require_intact();
  if (sample.empty() && opened.input.offset() == 0 && opened.input.is_complete())
    reporter.note({.cause = "the input is empty", .input = opened.name});
  const bool is_sound = report_faults(walk, opened, sample, limits, reporter);
  output.finish(is_sound);
  return is_sound;
}

bool run_stats(const ExploreSettings& settings, Reporter& reporter) {
  const size_t shown = settings.top != 0 ? settings.top : 20;
  const std::shared_ptr<const Schema> schema = load_schema(settings.input.schemas, reporter);
  ReportOutput output(settings.output, reporter);
  Sizes sizes(settings.largest ? shown : (shown + 1) / 2);
  std::string type;
  std::string first;  // the name of the first input that could be opened
  bool is_sound = true;
  bool is_stream = false;
  for (const std::string& path : settings.files) {
    std::optional<OpenedInput> attempt;
    try {
      attempt.emplace(open_binary(path, settings.input, schema, reporter));
    } catch (const Error& error) {
      reporter.report(Severity::kError, error.diagnostic());
      is_sound = false;
      continue;
    }
    OpenedInput& opened = *attempt;
    const std::string own_type =
        opened.identity && opened.identity->is_json_only ? "JSON" : opened.type->full_name;
    const bool is_first = first.empty();
    if (is_first) first = opened.name;
    if (!is_first && own_type != type)
      fail(format("{} holds another type than {}", opened.name, first), "give files of one type together");
    type = own_type;
    is_stream = is_stream || opened.is_stream();
    if (!opened.has_type() && !settings.input.raw && is_first)
      reporter.note({.cause = "no type is given, so fields are shown by number",
                     .remedy = type_hint(opened, settings.input.limits),
                     .input = opened.name});
    const std::string_view sample = bytes_to_explain(opened, settings.input.limits);
    if (settings.files.size() > 1) sizes.start_file(opened.name);
    Dissector walk(*opened.schema, *opened.type, settings.input.limits, sizes);
    dissect(walk, opened, "", {});
    opened.input.require_intact();
    is_sound = report_faults(walk, opened, sample, settings.input.limits, reporter) && is_sound;
  }
  if (first.empty()) return false;
  const std::vector<SizeRow> rows = sizes.rows();
  const bool color = output.has_color(settings.color);
  if (settings.output_format() == "json") {
    output.write(settings.largest ? largest_as_json(sizes.largest()) : sizes_as_json(rows));
  } else {
    uint64_t total = 0;
    for (const SizeRow& row : rows) total += row.bytes;
    const std::string records =
        is_stream || settings.files.size() > 1 ? " in " + count_of(sizes.records(), "record") : "";
    output.write(format("{}{}{}\n", size_text(total), records, type.empty() ? "" : " of " + type));
    if (!settings.largest && total != 0) output.write('\n' + size_table(rows, shown, output.width(), color));
    if (!sizes.largest().empty()) output.write('\n' + largest_table(sizes.largest(), color));
  }
  output.finish(is_sound);
  return is_sound;
}

}  // namespace pbtool
