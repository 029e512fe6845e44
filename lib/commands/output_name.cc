#include "commands/output_name.h"

#include "base/format.h"

namespace pbtool {
namespace {

// The framing that a name stands for, as x.tfrecord does but x.tfrecord.json does not.
const Framing* framing_by_name(const std::string& path) {
  return format_by_extension(path) == nullptr ? known_file(path).framing : nullptr;
}

}  // namespace

const Format& output_format(const ConvertSettings& settings) {
  if (!settings.to.empty()) return format_named(settings.to);
  if (const Format* named = format_by_extension(settings.output)) return *named;
  if (settings.count) return kTextFormat;
  if (!settings.out_framing.empty() || known_file(settings.output).framing != nullptr) return kBinaryFormat;
  fail(settings.output.empty() ? "no output format is given"
                               : format("the name {} does not tell the format", settings.output),
       "give --to, or -o with a name that ends in .binpb, .txtpb or .json");
}

const Framing& output_framing(const ConvertSettings& settings, const Format& to,
                              const InputDescription& first_input) {
  if (!settings.out_framing.empty()) {
    const Framing& asked = framing_named(settings.out_framing);
    if (asked.container != nullptr)
      fail(format("{} is only read, not written", asked.description),
           "give --out-framing varint, or another");
    return framing_in(asked, to.encoding, "--to");
  }
  const bool is_declared = !settings.input.framing.empty() && !first_input.format->is_binary;
  const Framing* named = framing_by_name(settings.output);
  if (!is_declared && to.is_binary && named != nullptr) return *named;
  if (first_input.has_keys()) return kNoFraming;
  return to.is_binary ? framing_in(*first_input.framing, to.encoding, "--out-framing varint, or --to")
                      : *first_input.framing;
}

void require_promised_type(const ConvertSettings& settings, const RecordForm& form, const Query& query) {
  const KnownFile known = known_file(settings.output);
  if (known.type.empty() || query.selected.size() != 1 || form.format != &kBinaryFormat ||
      !settings.out_framing.empty() || settings.count)
    return;
  const auto is_promised = [&](const MessageType* type) {
    return type != nullptr && (type->full_name == known.type || type->full_name == known.other_type);
  };
  const EmbeddedTypes embedded = query.expansion ? query.expansion->embedded_types() : EmbeddedTypes();
  for (const Field* field : query.selected.front().ends()) {
    const auto opens_it = [&](const EmbeddedTypes::Rule& rule) {
      return rule.field == field && is_promised(rule.type);
    };
    if (is_promised(field->message) || std::any_of(embedded.rules.begin(), embedded.rules.end(), opens_it))
      continue;
    fail(format("{} would be read as {}, but --select {} takes out {}", settings.output, known.type,
                settings.select.front(),
                field->message != nullptr ? field->message->full_name : facts_of(field->kind).name),
         format("a second --select keeps the message around it; to write only these values, give "
                "--out-framing {}",
                form.framing->name));
  }
}

void note_misleading_name(const ConvertSettings& settings, const Format& to, const RecordForm& form,
                          Reporter& reporter) {
  const Framing* framing = framing_by_name(settings.output);
  const Format* named = framing != nullptr ? &kBinaryFormat : format_by_extension(settings.output);
  if (named == nullptr || settings.count) return;
  const auto say = [&](std::string_view is, std::string_view said, const std::string& option) {
    note(reporter, {.cause = format("this is written as {}, although its name says {}", is, said),
                    .remedy = option.empty() ? "" : format("for that, give {}", option),
                    .input = settings.output});
  };
  if (form.format != &to && named->is_binary) return;  // JSON is how such an object is stored
  if (named != form.format)
    return say(form.format->description, named->description,
               named == &to ? "" : format("--to {}", named->name));
  if (framing == nullptr && settings.out_framing.empty() && settings.input.framing.empty())
    framing = &kNoFraming;
  if (form.format->is_binary && framing != nullptr && framing != form.framing)
    say(form.framing->description, framing->description, format("--out-framing {}", framing->name));
}

}  // namespace pbtool
