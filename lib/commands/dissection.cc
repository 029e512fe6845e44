// inspect and stats.

#include "base/format.h"
#include "base/json_line.h"
#include "base/quote.h"
#include "commands/commands.h"
#include "commands/inputs.h"
#include "explore/dissecting.h"
#include "explore/size_report.h"
#include "explore/type_hint.h"
#include "input/diagnose.h"
#include "input/probe.h"
#include "message/findings.h"
#include "output/record_writer.h"
#include "output/report_output.h"
#include "pipeline/message_queue.h"

namespace pbtool {
namespace {

// A stream in which each record names its own type.
ProbedInput encoded_as_stored(const ProbedInput& text, const std::deque<QueuedMessage>& messages,
                              ReadOptions options) {
  Warnings unread;
  Reader reader(*text.type.schema, options.limits, UnknownFields::kKeep, unread);
  Buffer bytes;
  for (const QueuedMessage& message : messages) {
    RecordEncoder(RecordForm(*message.type, kBinaryFormat, kVarintFraming, {}), reader, bytes)
        .add_message(*message.type->message, reader.start(message.bytes()));
  }
  options.from = kBinaryFormat.name;
  options.framing = kVarintFraming.name;
  options.compression = "none";
  return probe({text.path, Input::of(std::string(bytes.view()))}, options, text.type.schema, unread);
}

// Text has no wire bytes of its own, so it is encoded first.
ProbedInput encoded(ProbedInput& text, const ReadOptions& options, Reporter& reporter) {
  require_readable_without_type(text, options);
  std::deque<QueuedMessage> messages(1);
  MessageQueue queue(text, options);
  while (queue.next(messages.back())) messages.emplace_back();
  messages.pop_back();
  queue.report_to(reporter);
  const bool types_differ = std::any_of(messages.begin(), messages.end(), [&](const QueuedMessage& message) {
    return message.type->type_name() != text.type.type_name();
  });
  if (text.type.is_json_only && !types_differ)
    throw Error(
        {.cause = "this object is stored as JSON, so it has no binary encoding to show", .input = text.name});
  note(reporter, {.cause = format("this is {}, so its binary encoding is shown", text.format->description),
                  .input = text.name});

  if (types_differ) return encoded_as_stored(text, messages, options);
  InputDescription binary = text;
  binary.format = &kBinaryFormat;
  binary.framing = messages.size() > 1 ? &kVarintFraming : &kNoFraming;
  binary.type = {text.type.schema, text.type.message};
  binary.classifier = nullptr;
  binary.types_may_differ = false;
  Buffer bytes;
  for (const QueuedMessage& message : messages) binary.framing->append(bytes, message.bytes(), {});
  return {std::move(binary), Input::of(std::string(bytes.view()))};
}

// A wrapping that is damaged or names an unknown type is just what these commands are for, so it is shown by
// number.
bool can_go_by_number(const InputDescription& input, Input& bytes, const Error& error,
                      const ReadOptions& options) {
  return error.fault() != Fault::kLimit && (options.type.empty() || error.fault() == Fault::kMalformed) &&
         input.format->is_binary &&
         ask_ecosystems(&Ecosystem::find_signature, bytes.window()) == Signature::kInValue;
}

ProbedInput probe_as_binary(const std::string& path, const ReadOptions& options,
                            const std::shared_ptr<const Schema>& schema, Reporter& reporter) {
  InputFile file = InputFile::open(path, reporter.progress);
  Warnings warnings;
  InputDescription description = probe_labels(file, options, schema, warnings);
  const bool is_named_binary = description.format != nullptr && description.format->is_binary;
  try {
    description = probe_content(description, file.bytes, options, warnings);
  } catch (const Error& error) {
    if (!is_named_binary || !can_go_by_number(description, file.bytes, error, options)) throw;
    description.type = {schema};
    note(reporter,
         {.cause = format("{}, so fields are shown by number", error.what()), .input = description.name});
  }
  warn_all(reporter, warnings);
  // JSON that a store holds in the place of a message is shown as the bytes that it is.
  if (is_named_binary && description.type.is_json_only) description.format = &kBinaryFormat;
  ProbedInput input(std::move(description), std::move(file.bytes));
  if (!input.format->is_binary) input = ProbedInput(encoded(input, options, reporter));
  if (const Compression* compression =
          input.inner_compression != nullptr ? input.inner_compression : input.compression)
    note(reporter,
         {.cause = format("this is {} data; offsets and sizes are those of what it holds", compression->name),
          .input = input.name});
  if (!input.is_stream()) naming_input(input.name, [&] { input.bytes.read_all(options.limits); });
  return input;
}

// Returns whether the input was sound. The faults are reported after all that could be shown.
bool dissect(ProbedInput& input, const ReadOptions& options, const RecordSelection& selection,
             DissectingConsumer& consumer, Reporter& reporter) {
  const std::string_view sample = input.is_stream() ? input.sample() : input.bytes.window();
  RunState state(selection, reporter);
  QueryCache queries({.where = selection.where});
  RecordLoop(input, options, queries, consumer, state).run();
  if (!state.has_failed()) naming_input(input.name, [&] { queries.require_some_fit(reporter); });

  const Findings& findings = consumer.findings;
  for (const Diagnostic& fault : findings.faults) state.error(fault);
  if (findings.tally.is_mostly_unknown())
    state.warn({{}, wrong_type_warning(*input.type.message, findings.tally)});
  if (findings.fault_count > findings.faults.size())
    note(reporter,
         {.cause = format("there are {} faults in all", findings.fault_count), .input = input.name});
  const std::string reason = findings.fault_count == 0
                                 ? ""
                                 : explain_failure({*input.type.schema, *input.type.message, options.limits},
                                                   sample, *input.framing);
  if (!reason.empty()) note(reporter, {.cause = reason, .input = input.name});
  return !state.has_failed();
}

std::string size_report(Sizes& sizes, const ExploreSettings& settings, size_t shown,
                        const std::string& subject, const ReportOutput& output) {
  const std::vector<SizeRow> rows = sizes.rows();
  if (report_format(settings.to, settings.output) == "json")
    return settings.largest ? largest_as_json(sizes.largest()) : sizes_as_json(rows);
  const bool color = output.has_color(settings.color);
  uint64_t total = 0;
  for (const SizeRow& row : rows) total += row.bytes;
  std::string text = format("{}{}\n", size_text(total), subject);
  if (!settings.largest && total != 0) text += '\n' + size_table(rows, shown, output.width(), color);
  if (!sizes.largest().empty()) text += '\n' + largest_table(sizes.largest(), color);
  return text;
}

std::string group_report(const RecordGroups& groups, const ExploreSettings& settings, size_t shown,
                         const ReportOutput& output) {
  const std::vector<SizeRow> rows = groups.rows();
  if (report_format(settings.to, settings.output) == "json") return groups_as_json(rows);
  SizeRow all;
  for (const SizeRow& row : rows) all = {"", all.bytes + row.bytes, all.count + row.count};
  const std::string text = format("{} in {}\n", size_text(all.bytes), count_of(all.count, "record"));
  return rows.empty() ? text
                      : text + '\n' +
                            size_table(rows, shown, output.width(), output.has_color(settings.color),
                                       settings.by.empty() ? "@type" : settings.by);
}

// Returns whether the inputs were sound.
bool sum_by_path(RecordGroups& groups, const std::vector<std::string>& files, const ExploreSettings& settings,
                 const std::shared_ptr<const Schema>& schema, Reporter& reporter) {
  if (settings.largest)
    fail("--by sums whole records, so it has no --largest elements",
         "--by @key or --by @index lists the largest records");
  const ReadOptions options(settings.input, settings.schemas);
  RunState state(settings.records, reporter);
  QueryCache queries({.where = settings.records.where, .select = {settings.by}});
  for (const std::string& path : files) {
    try {
      Warnings warnings;
      ProbedInput input = probe(InputFile::open(path, reporter.progress), options, schema, warnings);
      state.warn_all(warnings);
      if (queries.reads_payloads()) require_readable_without_type(input, options);
      if (files.size() > 1 && input.type.ecosystem != nullptr) input.types_may_differ = true;
      RecordLoop(input, options, queries, groups, state).run();
    } catch (const Error& error) {
      state.error(error.diagnostic());
    }
  }
  if (!state.has_failed()) queries.require_some_fit(reporter);
  return !state.has_failed();
}

}  // namespace

Outcome inspect_file(const ExploreSettings& settings, Reporter& reporter) {
  if (settings.files.size() != 1) fail("inspect takes one file");
  const ReadOptions options(settings.input, settings.schemas);
  ProbedInput input =
      probe_as_binary(settings.files.front(), options, load_schema(settings.schemas, reporter), reporter);
  ReportOutput output(settings.output, reporter);
  DumpStyle style = {report_format(settings.to, settings.output) == "json", output.has_color(settings.color),
                     !settings.full, output.width()};
  if (input.bytes.is_complete())
    style.offset_digits = std::to_string(input.bytes.offset() + input.bytes.window().size()).size();
  if (!input.bytes.peek_until_fault(1) && input.bytes.window().empty() && input.prefix.empty())
    note(reporter, {.cause = "the input is empty", .input = input.name});
  const bool is_sound =
      dissect(input, options, settings.records, *make_dump_consumer(output, style), reporter);
  output.finish(is_sound);
  return fine_if(is_sound);
}

Outcome sum_up_sizes(const ExploreSettings& settings, Reporter& reporter) {
  const size_t shown = settings.top != 0 ? settings.top : 20;
  const ReadOptions options(settings.input, settings.schemas);
  const std::shared_ptr<const Schema> schema = load_schema(settings.schemas, reporter);
  ReportOutput output(settings.output, reporter);
  const std::vector<std::string> files = files_of(settings.files, settings.output);
  RecordGroups groups;
  if (!settings.by.empty()) {
    const bool is_sound = sum_by_path(groups, files, settings, schema, reporter);
    if (is_sound || groups.size() != 0) output.write(group_report(groups, settings, shown, output));
    output.finish(is_sound);
    return fine_if(is_sound);
  }
  Sizes sizes(settings.largest ? shown : (shown + 1) / 2);
  std::optional<InputDescription> first;
  bool is_sound = true;
  bool has_records = files.size() > 1;
  for (const std::string& path : files) {
    std::optional<ProbedInput> input;
    try {
      input.emplace(probe_as_binary(path, options, schema, reporter));
    } catch (const Error& error) {
      reporter.report(Severity::kError, error.diagnostic());
      is_sound = false;
      continue;
    }
    if (!first && !input->has_types() && !options.raw && !reporter.is_quiet)
      note(reporter, {.cause = "no type is given, so fields are shown by number",
                      .remedy = type_hint(*input, options.limits),
                      .input = input->name});
    if (!first) first = *input;
    has_records = has_records || input->is_stream();
    if (files.size() > 1) sizes.start_file(input->name);
    is_sound =
        dissect(*input, options, settings.records, *make_size_consumer(output, sizes, groups), reporter) &&
        is_sound;
  }
  if (!first) return Outcome::kTrouble;
  const std::string type =
      groups.size() == 1 ? json_member(groups.rows()[0].path, "").value_or("") : first->type.name();
  const std::string subject = (has_records ? " in " + count_of(sizes.records(), "record") : "") +
                              (first->type.is_known() ? " of " + first->type.name()
                               : type.empty()         ? ""
                                                      : " of " + printable_line(type));
  output.write(groups.size() > 1 && !settings.largest ? group_report(groups, settings, shown, output)
                                                      : size_report(sizes, settings, shown, subject, output));
  output.finish(is_sound);
  return fine_if(is_sound);
}

}  // namespace pbtool
