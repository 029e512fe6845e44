// Recognises Kubernetes data: an envelope or a watch, a manifest, or text format that came out of an
// envelope.
#include "base/format.h"
#include "base/utf8.h"
#include "ecosystem/ecosystem.h"
#include "ecosystem/kubernetes/envelope.h"
#include "ecosystem/kubernetes/etcd.h"
#include "ecosystem/kubernetes/etcd_value.h"
#include "ecosystem/kubernetes/kinds.h"
#include "ecosystem/kubernetes/layout.h"
#include "ecosystem/kubernetes/printed_paths.h"
#include "ecosystem/kubernetes/quantity.h"
#include "ecosystem/kubernetes/record_types.h"

namespace pbtool {
namespace {

Identity identity_of(const InputClues& clues, const MessageType& type, const Framing& framing,
                     const TypeMeta& label) {
  Identity identity = {
      (&framing == &kEnvelopeFraming ? enveloped_type : shaped_type)(clues.schema, type, label), &framing};
  if (&framing == &kEnvelopeFraming && clues.format.is_binary) identity.type.attributes = label.attributes();
  if (&framing == &kWatchFraming) identity.type.text_header = format("# {}: watch\n", kEnvelopeHeader);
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

// The first object of some text, after which others may have other kinds.
Identity first_object(const InputClues& clues, RecordType type) {
  const Framing& own = type.is_json_only ? kNoFraming : kEnvelopeFraming;
  if (!type.is_json_only) type.wrapping = &kEnvelopeFraming;
  return {std::move(type), &clues.framing == &kNoFraming ? &own : &clues.framing,
          make_manifest_classifier(clues)};
}

// Only a custom resource is stored as JSON. Any other kind might need an envelope.
void check_binary_output(const RecordType& type) {
  const TypeMeta label = TypeMeta::of(type.attributes);
  if (type.is_json_only && type.format == nullptr && !label.kind.empty() &&
      !is_custom_resource(*type.schema, label))
    require_kind(*type.schema, label);
}

std::optional<Identity> identify_manifest(const InputClues& clues) {
  const std::string_view text = clues.first_record();
  std::string json;
  TypeMeta label;
  bool is_event = false;
  JsonLexer lexer;
  try {
    lexer.start(json_with_label(text, clues.format, clues.limits, json));
    label = peek_label(lexer, clues.limits);
    if (label.kind.empty() && lexer.peek() == '{') {
      lexer.for_each_member([&](std::string_view key) {
        is_event = is_event || (key == "object" && !peek_label(lexer, clues.limits).kind.empty());
        lexer.skip_value(clues.limits, 2 * clues.limits.max_depth);
      });
    }
  } catch (const Error&) {
    // It cannot be read as anything, and the parser will say where.
    return clues.type == nullptr ? std::optional(Identity{json_type(clues.schema, {}), &kNoFraming})
                                 : std::nullopt;
  }
  if (is_event) return watch(clues);
  const bool is_discovery = label.kind.starts_with("API") && find_kind(clues.schema, label) != nullptr;
  if (label.kind.empty() || (label.api_version.empty() && !is_discovery)) return std::nullopt;
  return clues.type != nullptr
             ? labelled(clues, label)
             : first_object(clues, manifest_type(clues.schema, label, needs_envelope(clues)));
}

// Whether the records of a binary stream are what a store holds.
bool holds_stored_values(const InputClues& clues) {
  if (!clues.framing.holds_many || clues.type == &MessageType::schemaless()) return false;
  if (&clues.framing == &kEtcdFraming) return true;
  if (clues.framing.container != nullptr) return false;
  const std::string_view first = clues.first_record();
  return is_etcd_value(first) || (!clues.is_type_given && starts_as_json_object(first));
}

std::optional<Identity> identify(const InputClues& clues) {
  if (clues.format.is_table) return std::nullopt;
  if (&clues.framing == &kWatchFraming) return watch(clues);
  const bool is_enveloped = &clues.framing == &kEnvelopeFraming;
  if (clues.format.is_binary) {
    if (holds_stored_values(clues))
      return Identity{{nullptr, clues.is_type_given ? clues.type : &MessageType::schemaless()},
                      &clues.framing,
                      make_value_classifier(clues)};
    if (is_enveloped && is_envelope(clues.first_record()))
      return labelled(clues, read_envelope(clues.first_record()).label);
  } else if (clues.format.has_comment_header) {
    if (const auto words = clues.header.others.find(kEnvelopeHeader); words != clues.header.others.end()) {
      if (words->second == "watch") return watch(clues);
      const TypeMeta label = label_in_header(words->second);
      if (clues.is_type_given) return labelled(clues, label);
      return first_object(
          clues,
          enveloped_type(clues.schema,
                         clues.type != nullptr ? *clues.type : require_kind(clues.schema, label), label));
    }
    // Text format has what is stored as JSON as it is.
    if (clues.type == nullptr && trim(clues.first_record()).starts_with('{'))
      return first_object(clues, json_type(clues.schema, {}));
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

// Envelopes are no messages, so the general search for a framing does not find that of several.
std::optional<std::string> explain_envelopes(std::string_view bytes) {
  for (const Framing* framing : {&kVarintFraming, &kU32BigFraming, &kU32LittleFraming}) {
    try {
      const std::optional<Frame> first = framing->framer({})->next(bytes, true);
      if (first && is_envelope(first->payload))
        return format("the input is Kubernetes envelopes, each after its length; read it with --framing {}",
                      framing->name);
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

void add_traits(const MessageType& type, TypeTraits& traits) {
  const Layout::Form form = form_of(type);
  const Field* schema = schema_in(type, form);
  if (form == Layout::Form::kBareList || form == Layout::Form::kSchemaOrList)
    traits.bare_list = &type.fields.back();
  if (form != Layout::Form::kStruct && form != Layout::Form::kBareList && schema == nullptr)
    traits.is_one_value = true;
  traits.is_compared_by_amount = form == Layout::Form::kQuantity;
  if (!type.full_name.starts_with("k8s.io.")) return;
  traits.has_keys_as_names = true;
  if (traits.naming.empty() && type.find_text_name("metadata") != nullptr) traits.naming = "metadata.name";
  Layouts layouts;
  for (const Field& field : type.fields) {
    const bool is_plain_member =
        form != Layout::Form::kStruct || !layouts.of(type).slots[field.index].is_pointer();
    traits.always_written.push_back(is_plain_member && !field.repeated && &field != schema);
    const GoField mode = layouts.of(type).slots[field.index].mode;
    if (form == Layout::Form::kStruct && !field.repeated &&
        (mode == GoField::kOmitZero || (mode == GoField::kOmitEmpty && field.message == nullptr)))
      traits.unprinted_zeros.push_back(&field);
  }
}

const Scale* kubernetes_scale(const MessageType& type) {
  static const Scale kNanoseconds = {
      kDurationScale.example, kDurationScale.parse,
      [](const MessageView& message) { return std::optional<Amount>(message.value_at(0).as_signed()); }};
  switch (form_of(type)) {
    case Layout::Form::kTime:
    case Layout::Form::kMicroTime: return &kTimestampScale;
    case Layout::Form::kDuration: return &kNanoseconds;
    case Layout::Form::kQuantity: return &kQuantityScale;
    default: return nullptr;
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
    return type == nullptr
               ? std::nullopt
               : std::optional(EmbeddedMessage{
                     type,
                     envelope.object,
                     format("{} {}", envelope.label.api_version, envelope.label.kind),
                     {{"apiVersion", envelope.label.api_version}, {"kind", envelope.label.kind}}});
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

const Ecosystem& kubernetes_ecosystem() {
  static constexpr const Framing* kFramings[] = {&kEnvelopeFraming, &kWatchFraming};
  static constexpr const Framing* kContainers[] = {&kEtcdFraming};
  static constexpr Ecosystem kRow = {.dialect = "k8s",
                                     .header_key = kEnvelopeHeader,
                                     .framings = kFramings,
                                     .containers = kContainers,
                                     .find_signature = signature_in,
                                     .find_stored_value = find_etcd_value,
                                     .identify = identify,
                                     .check_binary_output = check_binary_output,
                                     .find_wrapped_fields = find_envelope_fields,
                                     .explain_failure = explain_envelopes,
                                     .add_traits = add_traits,
                                     .find_scale = kubernetes_scale,
                                     .document_kind = kubernetes_document_kind,
                                     .find_embedded = open_envelope,
                                     .find_printed_name = find_json_key,
                                     .find_scalars = find_json_scalars};
  return kRow;
}

}  // namespace pbtool
