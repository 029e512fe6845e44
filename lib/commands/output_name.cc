#include "commands/output_name.h"

#include "base/format.h"
#include "output/name_template.h"

namespace pbtool {
namespace {

// The framing that a name stands for, as x.tfrecord does but x.tfrecord.json does not.
const Framing* framing_by_name(const std::string& path) {
  return format_by_extension(path) == nullptr ? known_file(path).framing : nullptr;
}

}  // namespace

const Format& output_format(const ConvertSettings& settings) {
  const std::string& name = output_name(settings);
  if (NameTemplate::names_extension(settings.split)) {
    if (!settings.to.empty() && settings.to != kBytesFormat.name)
      fail(format("{{ext}} is for values that are written as they are, and not as {}",
                  format_named(settings.to).description),
           "leave out --to");
    return kBytesFormat;
  }
  if (!settings.to.empty()) return format_named(settings.to);
  // Text format has no flat shape.
  const bool wants_json = settings.input.flat && settings.usual_to == kTextFormat.name;
  if (settings.usual_to.empty() || wants_json || !settings.split.empty()) {
    if (const Format* named = format_by_extension(name)) return *named;
    if (settings.count) return kTextFormat;
    if (!settings.out_framing.empty() || known_file(name).framing != nullptr) return kBinaryFormat;
  }
  if (!settings.usual_to.empty()) return wants_json ? kJsonFormat : format_named(settings.usual_to);
  // Shards are most often named without an extension, and they stay what the input is.
  if (settings.shards != 0) return kBinaryFormat;
  fail(name.empty() ? "no output format is given" : format("the name {} does not tell the format", name),
       "give --to, such as --to binary, or -o with a name that ends in .binpb, .txtpb or .json");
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
  const Framing* named = framing_by_name(output_name(settings));
  if (!is_declared && to.is_binary && named != nullptr) return *named;
  // What --split writes to x.binpb is one message, whatever stream it comes from.
  const bool is_lone =
      !is_declared && first_input.is_stream() && format_by_extension(settings.split) == &kBinaryFormat;
  if (first_input.has_keys() || is_lone) return kNoFraming;
  return to.is_binary ? framing_in(*first_input.framing, to.encoding, "--out-framing varint, or --to")
                      : *first_input.framing;
}

void require_promised_type(const ConvertSettings& settings, const RecordForm& form, const Query& query) {
  const KnownFile known = known_file(output_name(settings));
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
    fail(format("{} would be read as {}, but --select {} takes out {}", output_name(settings), known.type,
                settings.select.front(),
                field->message != nullptr ? field->message->full_name : facts_of(field->kind).name),
         format("a second --select keeps the message around it; to write only these values, give "
                "--out-framing {}",
                form.framing->name));
  }
}

void note_misleading_name(const ConvertSettings& settings, const Format& to, const RecordForm& form,
                          Reporter& reporter) {
  const std::string& name = output_name(settings);
  const Framing* framing = framing_by_name(name);
  const Format* named = framing != nullptr ? &kBinaryFormat : format_by_extension(name);
  if (named == nullptr || settings.count || to.is_verbatim) return;
  const auto say = [&](std::string_view is, std::string_view said, const std::string& option) {
    note(reporter, {.cause = format("this is written as {}, although its name says {}", is, said),
                    .remedy = option.empty() ? "" : format("for that, give {}", option),
                    .input = name});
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
