#include "ecosystem/kubernetes/record_types.h"

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "ecosystem/kubernetes/etcd_value.h"
#include "ecosystem/kubernetes/kinds.h"
#include "ecosystem/kubernetes/layout.h"
#include "ecosystem/kubernetes/shape.h"
#include "format/yaml/to_json.h"
#include "schema/names.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

std::string name_of(const TypeMeta& label) {
  return label.kind.empty() || label.api_version.empty() ? "" : label.api_version + '/' + label.kind;
}

// Most manifests have these two on plain lines of their own, and need not be parsed whole to find them.
std::string_view label_lines(std::string_view yaml, std::string& lines) {
  size_t found = 0;
  for (const std::string_view line : split(yaml, '\n')) {
    if (!line.starts_with("apiVersion: ") && !line.starts_with("kind: ")) continue;
    const std::string_view value = trim(line.substr(line.find(' ') + 1));
    if (value.empty() || !is_letter(value[0])) return yaml;
    lines += format("{}\n", line);
    ++found;
  }
  return found == 2 ? lines : yaml;
}

// Nothing unless all of the text is one JSON object.
std::optional<TypeMeta> label_of_object(std::string_view text, const Limits& limits) {
  try {
    JsonLexer lexer;
    lexer.start(text);
    if (lexer.peek() != '{') return std::nullopt;
    TypeMeta label = read_label(lexer, limits);
    return lexer.peek() == 0 ? std::optional(std::move(label)) : std::nullopt;
  } catch (const Error& error) {
    if (error.fault() == Fault::kLimit) throw;
    return std::nullopt;
  }
}

// Puts a value that is no message into the first field of one. For a deletion, that is JSON's null.
template <bool kIsDeletion>
class CarryingParser final : public Parser {
 public:
  static std::unique_ptr<Parser> make(const Schema& /*schema*/, const ParseOptions& /*options*/,
                                      Warnings& /*warnings*/) {
    return std::make_unique<CarryingParser>();
  }

  std::string_view parse(const MessageType& /*type*/, std::string_view input) override {
    wire_.clear();
    append_bytes_field(wire_, 1, kIsDeletion ? "null" : input);
    return wire_.view();
  }

 private:
  Buffer wire_;
};

const Format kBytesValues = {
    .name = "bytes", .description = "bytes", .extensions = "", .parser = CarryingParser<false>::make};
const Format kDeletions = {
    .name = "deletion", .description = "a deletion", .extensions = "", .parser = CarryingParser<true>::make};

RecordType stored_type(RecordType type, const Format& in) {
  type.format = &in;
  return type;
}

class ValueClassifier final : public Classifier {
 public:
  explicit ValueClassifier(const InputClues& clues)
      : schema_(clues.schema), limits_(clues.limits), is_type_given_(clues.is_type_given) {}

  void classify(Record& record) override {
    const std::string_view value = record.payload;
    if (record.origin.entry != nullptr && record.origin.entry->is_deleted) {
      record.type = type_for("deletion", [&] { return stored_type(json_type(schema_, {}), kDeletions); });
    } else if (is_envelope(value)) {
      const Envelope envelope = read_envelope(value);
      const TypeMeta& label = envelope.label;
      record.type =
          type_for("envelope " + label.api_version + ' ' + label.kind, [&] { return object_type(label); });
      if (record.type->wrapping != nullptr) record.narrow(envelope.object);
    } else if (const char* what = unreadable_etcd_value(value)) {
      record.type = type_for(
          what, [&] { return bytes_type(format("some values are {}, and are shown as bytes", what)); });
    } else if (const std::optional<TypeMeta> label =
                   value.starts_with('{') ? label_of_object(value, limits_) : std::nullopt) {
      record.type = type_for("json " + name_of(*label),
                             [&] { return stored_type(json_type(schema_, *label), kJsonFormat); });
    } else if (!is_type_given_) {
      record.type = type_for("bytes", [&] { return bytes_type(""); });
    }
  }

 private:
  RecordType bytes_type(std::string warning) const {
    return {.schema = nullptr,
            .message = &schema_.message("google.protobuf.BytesValue"),
            .warning = std::move(warning),
            .format = &kBytesValues,
            .shown_name = ""};
  }

  // One kind that is newer than the bundled ones must not keep a person from all the others.
  RecordType object_type(const TypeMeta& label) const {
    if (const MessageType* message = find_kind(schema_, label)) {
      RecordType type = enveloped_type(schema_, *message, label);
      type.wrapping = &kEnvelopeFraming;
      return type;
    }
    RecordType type = bytes_type(
        format("the kind {} of {} is not bundled, so it is shown as bytes; -s loads its generated.proto",
               quote(label.kind), quote(label.api_version)));
    type.shown_name = name_of(label);
    return type;
  }

  const Schema& schema_;
  Limits limits_;
  bool is_type_given_;
};

class ManifestClassifier final : public Classifier {
 public:
  explicit ManifestClassifier(const InputClues& clues)
      : schema_(clues.schema),
        limits_(clues.limits),
        format_(clues.format),
        needs_envelope_(needs_envelope(clues)) {}

  void classify(Record& record) override {
    if (format_.has_comment_header) return classify_text(record);
    if (record.origin.index == 0) return;
    TypeMeta label;
    try {
      std::string scratch;
      JsonLexer lexer;
      lexer.start(json_with_label(record.payload, format_, limits_, scratch));
      label = peek_label(lexer, limits_);
    } catch (const Error&) {
      return;  // The parser will say where.
    }
    if (name_of(label).empty()) return;
    record.type = type_for(name_of(label), [&] { return manifest_type(schema_, label, needs_envelope_); });
  }

 private:
  void classify_text(Record& record) {
    const TextHeader header = read_text_header(record.payload);
    std::string_view body = trim(without_byte_order_mark(record.payload));
    while (body.starts_with('#')) body = trim(body.substr(std::min(body.find('\n'), body.size())));
    if (body.starts_with('{')) {
      const TypeMeta label = label_of_object(body, limits_).value_or(TypeMeta());
      record.origin.place.pass({record.payload.data(), body.data()});
      record.narrow(body);
      record.type = type_for("json " + name_of(label),
                             [&] { return stored_type(json_type(schema_, label), kJsonFormat); });
    } else if (const auto words = header.others.find(kEnvelopeHeader);
               words != header.others.end() && record.origin.index != 0) {
      record.type = type_for(header.message + ' ' + words->second, [&] {
        const TypeMeta label = label_in_header(words->second);
        RecordType type = enveloped_type(
            schema_, header.message.empty() ? require_kind(schema_, label) : schema_.message(header.message),
            label);
        type.wrapping = &kEnvelopeFraming;
        return type;
      });
    }
  }

  const Schema& schema_;
  Limits limits_;
  const Format& format_;
  bool needs_envelope_;
};

}  // namespace

RecordType shaped_type(const Schema& schema, const MessageType& message, const TypeMeta& label) {
  RecordType type = {.schema = nullptr,
                     .message = &message,
                     .shape = std::make_shared<KubernetesShape>(schema, message, label)};
  if (!label.kind.empty() || !label.api_version.empty()) type.attributes = label.attributes();
  return type;
}

RecordType enveloped_type(const Schema& schema, const MessageType& message, const TypeMeta& label) {
  RecordType type = shaped_type(schema, message, label);
  if (type.is_known() && !label.kind.empty() && last_part(message.full_name) != label.kind)
    type.warning =
        format("the data says that it is a {}, but it is read as {}", quote(label.kind), message.full_name);
  if (type.is_known()) type.text_header = format("# proto-message: {}\n", message.full_name);
  type.title = format("{} {}", label.api_version, label.kind);
  if (printable_line(type.title) != type.title) fail("the envelope's apiVersion or kind is not text");
  type.text_header += format("{}\n", trim(format("# {}: {}", kEnvelopeHeader, type.title)));
  return type;
}

RecordType json_type(const Schema& schema, const TypeMeta& label) {
  RecordType type = shaped_type(schema, schema.message(kRawExtension), {});
  type.is_json_only = true;
  static constexpr std::string_view kLabelMembers[] = {"apiVersion", "kind"};
  type.naming_members = kLabelMembers;
  type.shown_name = name_of(label);
  if (!label.kind.empty()) type.attributes = label.attributes();
  return type;
}

bool needs_envelope(const InputClues& clues) {
  return &clues.framing == &kEnvelopeFraming ||
         (clues.peer_type != nullptr && is_extension_kind(label_of(*clues.peer_type)));
}

RecordType manifest_type(const Schema& schema, const TypeMeta& label, bool needs_envelope) {
  const MessageType* message =
      is_extension_kind(label) && !needs_envelope ? nullptr : find_kind(schema, label);
  RecordType type = message != nullptr ? enveloped_type(schema, *message, label) : json_type(schema, label);
  if (message != nullptr) type.wrapping = &kEnvelopeFraming;
  if (message == nullptr && !is_custom_resource(schema, label))
    type.warning = format("the kind {} of {} is not bundled, so its fields are not checked",
                          quote(label.kind), quote(label.api_version));
  return type;
}

// A word alone is a kind if it starts with a capital, and otherwise a version.
TypeMeta label_in_header(const std::string& words) {
  const size_t lone_end = is_upper(words[0]) ? 0 : words.size();
  const size_t space = words.find(' ') != std::string::npos ? words.find(' ') : lone_end;
  return {.api_version = words.substr(0, space), .kind = std::string(trim(words.substr(space)))};
}

std::string_view json_with_label(std::string_view record, const Format& in, const Limits& limits,
                                 std::string& scratch) {
  if (&in == &kJsonFormat) return record;
  return scratch = yaml_to_json(label_lines(checked_text(record), scratch), limits).json;
}

std::shared_ptr<Classifier> make_value_classifier(const InputClues& clues) {
  return std::make_shared<ValueClassifier>(clues);
}

std::shared_ptr<Classifier> make_manifest_classifier(const InputClues& clues) {
  return std::make_shared<ManifestClassifier>(clues);
}

}  // namespace pbtool
