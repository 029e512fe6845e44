// Recognises Kubernetes data: an envelope or a watch, a manifest, or text format that came out of an
// envelope.
#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "ecosystem/ecosystem.h"
#include "ecosystem/kubernetes/envelope.h"
#include "ecosystem/kubernetes/etcd.h"
#include "ecosystem/kubernetes/kinds.h"
#include "ecosystem/kubernetes/layout.h"
#include "ecosystem/kubernetes/shape.h"
#include "format/yaml/to_json.h"

namespace pbtool {
namespace {

constexpr std::string_view kEnvelopeHeader = "k8s-envelope";

Identity identity_of(const InputClues& clues, const MessageType& type, const Framing& framing,
                     const TypeMeta& label) {
  Identity identity = {{.schema = nullptr,
                        .message = &type,
                        .shape = std::make_shared<KubernetesShape>(clues.schema, type, label)},
                       &framing};
  RecordType& own = identity.type;
  if (!label.kind.empty() || !label.api_version.empty() ||
      (&framing == &kEnvelopeFraming && clues.format.is_binary))
    own.attributes = label.attributes();
  if (&framing == &kWatchFraming) own.text_header = format("# {}: watch\n", kEnvelopeHeader);
  if (&framing != &kEnvelopeFraming) return identity;
  if (own.is_known() && !label.kind.empty() && last_part(type.full_name) != label.kind)
    own.warning =
        format("the data says that it is a {}, but it is read as {}", quote(label.kind), type.full_name);
  if (own.is_known()) own.text_header = format("# proto-message: {}\n", type.full_name);
  own.title = format("{} {}", label.api_version, label.kind);
  if (printable_line(own.title) != own.title) fail("the envelope's apiVersion or kind is not text");
  own.text_header += format("{}\n", trim(format("# {}: {}", kEnvelopeHeader, own.title)));
  return identity;
}

Identity labelled(const InputClues& clues, const TypeMeta& label) {
  const Framing& framing = &clues.framing == &kNoFraming ? kEnvelopeFraming : clues.framing;
  return identity_of(clues, clues.type != nullptr ? *clues.type : require_kind(clues.schema, label), framing,
                     label);
}

Identity watch(const InputClues& clues) {
  const MessageType& type = clues.type != nullptr ? *clues.type : clues.schema.message(kWatchEvent);
  return identity_of(clues, type, &clues.framing == &kNoFraming ? kWatchFraming : clues.framing, {});
}

// Custom resources have no message. As a RawExtension, their JSON comes out as it went in.
Identity stored_as_json(const InputClues& clues) {
  Identity identity = identity_of(clues, clues.schema.message(kRawExtension), kNoFraming, {});
  identity.type.is_json_only = true;
  return identity;
}

// Only a custom resource is stored as JSON. With a label, a later object of another kind is refused, since
// that one might need an envelope.
void prepare_binary_output(RecordType& type, const Framing& framing) {
  const TypeMeta label = TypeMeta::of(type.attributes);
  if (!type.is_json_only || label.kind.empty()) return;
  if (!is_custom_resource(*type.schema, label) || &framing != &kNoFraming) require_kind(*type.schema, label);
  type.shape = std::make_shared<KubernetesShape>(*type.schema, *type.message, label);
}

// Most manifests have these two on plain lines of their own, and need not be parsed whole to find them.
std::string_view label_lines(std::string_view yaml, std::string& lines) {
  size_t found = 0;
  for (const std::string_view line : split(yaml, '\n')) {
    const std::string_view value = trim(line.substr(line.find(' ') + 1));
    if (!line.starts_with("apiVersion: ") && !line.starts_with("kind: ")) continue;
    if (value.empty() || !is_letter(value[0])) return yaml;
    lines += format("{}\n", line);
    ++found;
  }
  return found == 2 ? lines : yaml;
}

std::optional<Identity> identify_manifest(const InputClues& clues) {
  std::string_view text = clues.first_record();
  std::string json;
  TypeMeta label;
  bool is_event = false;
  bool is_etcd_listing = false;
  JsonLexer lexer;
  try {
    if (&clues.format != &kJsonFormat)
      text = json = yaml_to_json(label_lines(checked_text(text), json), clues.limits).json;
    lexer.start(text);
    label = peek_label(lexer, clues.limits);
    if (label.kind.empty() && lexer.peek() == '{') {
      lexer.for_each_member([&](std::string_view key) {
        is_etcd_listing = is_etcd_listing || key == "kvs";
        is_event = is_event || (key == "object" && !peek_label(lexer, clues.limits).kind.empty());
        lexer.skip_value(clues.limits, 2 * clues.limits.max_depth);
      });
    }
  } catch (const Error&) {
    // It cannot be read as anything, and the parser will say where.
    return clues.type == nullptr ? std::optional(stored_as_json(clues)) : std::nullopt;
  }
  if (is_event) return watch(clues);
  if (is_etcd_listing && clues.type == nullptr) {
    fail("this is etcdctl's JSON, which holds each value as base64",
         "leave out -w json, or pass it through: jq -r '.kvs[0].value' | pbtool decode --from base64");
  }
  const bool is_discovery = label.kind.starts_with("API") && find_kind(clues.schema, label) != nullptr;
  if (label.kind.empty() || (label.api_version.empty() && !is_discovery)) return std::nullopt;
  if (clues.type != nullptr || find_kind(clues.schema, label) != nullptr) return labelled(clues, label);
  Identity identity = stored_as_json(clues);
  identity.type.attributes = label.attributes();
  if (!is_custom_resource(clues.schema, label))
    identity.type.warning = format("the kind {} of {} is not bundled, so its fields are not checked",
                                   quote(label.kind), quote(label.api_version));
  return identity;
}

std::optional<Identity> identify(const InputClues& clues) {
  if (&clues.framing == &kWatchFraming) return watch(clues);
  const bool is_enveloped = &clues.framing == &kEnvelopeFraming;
  if (clues.format.is_binary) {
    if (is_enveloped && is_envelope(clues.first_record()))
      return labelled(clues, read_envelope(clues.first_record()).label);
  } else if (clues.format.has_comment_header) {
    if (const auto words = clues.header.others.find(kEnvelopeHeader); words != clues.header.others.end()) {
      if (words->second == "watch") return watch(clues);
      // A word alone is a kind if it starts with a capital, and otherwise a version.
      const size_t lone_end = is_upper(words->second[0]) ? 0 : words->second.size();
      const size_t space = words->second.find(' ') != std::string::npos ? words->second.find(' ') : lone_end;
      return labelled(clues, {.api_version = words->second.substr(0, space),
                              .kind = std::string(trim(words->second.substr(space)))});
    }
  } else if (clues.type == nullptr || clues.is_forced || is_enveloped) {
    if (std::optional<Identity> identity = identify_manifest(clues)) return identity;
  }
  if (clues.type == nullptr || !(is_enveloped || clues.is_forced)) return std::nullopt;
  const bool is_whole_object = is_enveloped || clues.type->find_text_name("metadata") != nullptr;
  return identity_of(clues, *clues.type, clues.framing, is_whole_object ? label_of(*clues.type) : TypeMeta());
}

Signature signature_in(std::string_view start) {
  if (is_etcd_value(start)) return Signature::kInValue;
  if (kWatchFraming.has_signature(start)) return Signature::kInStream;
  if (has_control_bytes(start) || start.find("apiVersion") == std::string_view::npos) return Signature::kNone;
  const bool starts_line = trim(without_byte_order_mark(start)).starts_with("apiVersion:") ||
                           start.find("\napiVersion:") != std::string_view::npos;
  return starts_line ? Signature::kInYaml : Signature::kInText;
}

void add_traits(const MessageType& type, TypeTraits& traits) {
  const Layout::Form form = form_of(type);
  if (form != Layout::Form::kStruct && form != Layout::Form::kBareList) traits.is_one_value = true;
  if (!type.full_name.starts_with("k8s.io.")) return;
  if (traits.naming.empty() && type.find_text_name("metadata") != nullptr) traits.naming = "metadata.name";
  Layouts layouts;
  for (const Field& field : type.fields) {
    const bool is_plain_member =
        form != Layout::Form::kStruct || !layouts.of(type).slots[field.index].is_pointer();
    traits.always_written.push_back(is_plain_member && !field.repeated);
  }
}

DocumentKind kubernetes_document_kind(const MessageType& type) {
  if (form_of(type) != Layout::Form::kRawJson) return DocumentKind::kNone;
  return type.full_name.ends_with("FieldsV1") ? DocumentKind::kBookkeeping : DocumentKind::kContent;
}

std::optional<EmbeddedMessage> open_envelope(const Schema& schema, std::string_view bytes) {
  try {
    if (!is_envelope(bytes)) return std::nullopt;
    const Envelope envelope = read_envelope(bytes);
    const MessageType* type = find_kind(schema, envelope.label);
    return type == nullptr ? std::nullopt
                           : std::optional(EmbeddedMessage{
                                 type, envelope.object,
                                 format("{} {}", envelope.label.api_version, envelope.label.kind)});
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

const Ecosystem& kubernetes_ecosystem() {
  static constexpr const Framing* kFramings[] = {&kEnvelopeFraming, &kWatchFraming};
  static constexpr Ecosystem kRow = {.dialect = "k8s",
                                     .header_key = kEnvelopeHeader,
                                     .framings = kFramings,
                                     .find_signature = signature_in,
                                     .find_stored_value = find_etcd_value,
                                     .identify = identify,
                                     .prepare_binary_output = prepare_binary_output,
                                     .find_wrapped_fields = find_envelope_fields,
                                     .add_traits = add_traits,
                                     .document_kind = kubernetes_document_kind,
                                     .find_embedded = open_envelope};
  return kRow;
}

}  // namespace pbtool
