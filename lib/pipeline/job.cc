#include "pipeline/job.h"

#include "base/format.h"
#include "framing/confluent.h"
#include "pipeline/diagnose.h"
#include "pipeline/type_hint.h"
#include "schema/type_indexes.h"

namespace pbtool {
namespace {

void plan_selection(Job& job) {
  const ConvertSettings& settings = job.settings;
  const OpenedInput& opened = job.input;
  const bool expands =
      settings.expand || ask_for_expansion(settings.select, *opened.type, *opened.schema, settings.as);
  if (expands || !settings.as.empty())
    job.expansion.emplace(expands ? expand_values : nullptr, settings.as, *opened.type, *opened.schema);
  const Nesting nesting = job.expansion ? job.expansion->nesting() : Nesting();
  // In a message that is cut down, defaults would stand for fields that are set but not selected.
  if (settings.select.size() > 1 && &job.to != &kCsvFormat) {
    job.print.emit_defaults = false;
    job.print.omit_absent = true;
  }
  for (const std::string& path : settings.select)
    job.selectors.emplace_back(parse_path(path), *opened.type, *opened.schema, nesting);
  for (const std::string& test : settings.where) {
    if (expands ||
        !ask_for_expansion({Condition::path_in(test)}, *opened.type, *opened.schema, settings.as)) {
      job.conditions.emplace_back(test, *opened.type, *opened.schema, nesting);
      continue;
    }
    if (!job.hidden_values)
      job.hidden_values.emplace(expand_values, settings.as, *opened.type, *opened.schema);
    job.hidden_conditions.emplace_back(test, *opened.type, *opened.schema, job.hidden_values->nesting());
  }
}

// A file named x.tfrecord will be read as Examples, whatever has been selected into it.
void require_promised_type(const Job& job) {
  const KnownFile known = known_file(job.settings.output);
  if (known.type.empty() || job.selectors.size() != 1 || &job.to != &kBinaryFormat ||
      !job.settings.out_framing.empty() || job.settings.count)
    return;
  const auto is_promised = [&](const MessageType* type) {
    return type != nullptr && (type->full_name == known.type || type->full_name == known.other_type);
  };
  for (const Field* field : job.selectors.front().ends()) {
    const auto opens_it = [&](const Nesting::Rule& rule) {
      return rule.field == field && is_promised(rule.type);
    };
    if (is_promised(field->message) ||
        (job.expansion &&
         std::any_of(job.expansion->nesting().rules.begin(), job.expansion->nesting().rules.end(), opens_it)))
      continue;
    fail(format("{} would be read as {}, but --select {} takes out {}", job.settings.output, known.type,
                job.settings.select.front(),
                field->message != nullptr ? field->message->full_name : facts_of(field->kind).name),
         format("a second --select keeps the message around it; to write only these values, give "
                "--out-framing {}",
                job.out_framing.name));
  }
}
FrameLabel confluent_label(OpenedInput& opened, const ConvertSettings& settings) {
  if (settings.select.size() == 1)
    fail("a Confluent header names the whole message, not a part that --select takes out");
  FrameLabel label;
  const bool inherits = opened.format->is_binary && opened.framing == &kConfluentFraming;
  if (inherits) {
    label = read_confluent_header(opened.input.read_all(settings.input.limits)).label;
  } else if (opened.has_type()) {
    label.type_indexes = indexes_of_type(*opened.schema, *opened.type);
  } else {
    fail("a Confluent header says which message follows", "name it with --type");
  }
  if (settings.schema_id != ConvertSettings::kNoLimit) {
    label.schema_id = static_cast<uint32_t>(settings.schema_id);
    label.schema_guid.clear();
  } else if (!inherits) {
    fail("a Confluent header holds the schema's id in the registry", "give it with --schema-id");
  }
  return label;
}

}  // namespace

void require_convertible(OpenedInput& opened, const ConvertSettings& settings, const Format& to) {
  // This is what etcdctl prints for a key that does not exist, and what a failed export leaves.
  if (opened.input.peek(1).empty() && !opened.has_type() && !settings.input.raw &&
      !opened.framing->holds_many) {
    fail("the input is empty, and no type is given");
  }
  if (!opened.has_type() && !to.holds_unknown_fields && !settings.count && !settings.input.raw) {
    const Trial trial(*opened.schema, *opened.type, settings.input.limits);
    const std::string_view start = opened.input.window();
    const bool is_odd = opened.format->is_binary && opened.framing == &kNoFraming && !is_well_formed(start);
    const std::string found = is_odd ? explain_failure(trial, start, kNoFraming) : "";
    fail(format("{} needs field names, and no type is given", to.description),
         found.empty() ? type_hint(opened, settings.input.limits) + "; --raw goes by field number" : found);
  }
  require_readable_without_type(opened, settings.input);
  if (settings.input.follow && opened.format->is_binary && !opened.framing->holds_many) {
    fail("--follow needs records, since one message is not whole until the file ends",
         "give their --framing");
  }
}

Job plan_job(OpenedInput& opened, const ConvertSettings& settings, const Format& to,
             const Framing& out_framing) {
  // What is stored as JSON has no other form as text or binary.
  const bool stays_json =
      opened.identity && opened.identity->is_json_only && (&to == &kTextFormat || to.is_binary);
  if (stays_json && to.is_binary && &out_framing != &kNoFraming)
    fail("this object is stored as JSON, which takes no framing");
  Job job = {.settings = settings,
             .input = opened,
             .to = stays_json ? kJsonFormat : to,
             .out_framing = out_framing,
             .print = settings.print,
             .holds_one_message = to.is_binary && !out_framing.holds_many && !settings.count};
  job.print.threads = job.is_stream() ? 1 : settings.input.threads;
  job.print.shape = opened.shape();
  if (opened.identity) job.label = opened.identity->label;
  if (to.is_binary && &out_framing == &kEnvelopeFraming &&
      (!opened.identity || settings.select.size() == 1)) {
    fail("an envelope names the kind of a whole Kubernetes object, and this is none",
         "give --out-framing none or, for an object without an envelope, --dialect k8s");
  }
  if (to.is_binary && &out_framing == &kConfluentFraming) job.label = confluent_label(opened, settings);
  plan_selection(job);
  require_promised_type(job);
  return job;
}

}  // namespace pbtool
