// Recognises Kubernetes data: an envelope or a watch, a manifest, or text format that came out of an
// envelope.
#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "dialect/dialect.h"
#include "dialect/kubernetes/etcd.h"
#include "dialect/kubernetes/kinds.h"
#include "dialect/kubernetes/layout.h"
#include "dialect/kubernetes/shape.h"
#include "format/yaml/to_json.h"
#include "framing/k8s.h"

namespace pbtool {
namespace {

constexpr std::string_view kEnvelopeHeader = "k8s-envelope";

Identity identity_of(const Clues& clues, const MessageType& type, const Framing& framing,
                     const FrameLabel& label) {
  Identity identity = {&type, &framing, label, std::make_shared<KubernetesShape>(clues.schema, type, label)};
  if (&framing == &kWatchFraming) identity.text_header = format("# {}: watch\n", kEnvelopeHeader);
  if (&framing != &kEnvelopeFraming) return identity;
  if (!type.full_name.empty() && !label.kind.empty() && last_part(type.full_name) != label.kind) {
    identity.warning =
        format("the data says that it is a {}, but it is read as {}", quote(label.kind), type.full_name);
  }
  if (!type.full_name.empty()) identity.text_header = format("# proto-message: {}\n", type.full_name);
  const std::string words = format("{} {}", label.api_version, label.kind);
  if (printable(words) != words || words.find('\n') != std::string::npos)
    fail("the envelope's apiVersion or kind is not text");
  identity.text_header += format("{}\n", trim(format("# {}: {}", kEnvelopeHeader, words)));
  return identity;
}

Identity labelled(const Clues& clues, const FrameLabel& label) {
  const Framing& framing = &clues.framing == &kNoFraming ? kEnvelopeFraming : clues.framing;
  return identity_of(clues, clues.type != nullptr ? *clues.type : require_kind(clues.schema, label), framing,
                     label);
}

Identity watch(const Clues& clues) {
  const MessageType& type = clues.type != nullptr ? *clues.type : clues.schema.message(kWatchEvent);
  return identity_of(clues, type, &clues.framing == &kNoFraming ? kWatchFraming : clues.framing, {});
}

// Custom resources have no message. As a RawExtension, their JSON comes out as it went in.
Identity stored_as_json(const Clues& clues, const FrameLabel& label = {}) {
  Identity identity = identity_of(clues, clues.schema.message(kRawExtension), kNoFraming, label);
  identity.is_json_only = true;
  return identity;
}

std::optional<Identity> identify_manifest(const Clues& clues) {
  std::string_view text = clues.first_record();
  std::string json;
  FrameLabel label;
  bool is_event = false;
  bool is_etcd_listing = false;
  JsonLexer lexer;
  try {
    if (&clues.format != &kJsonFormat) text = json = yaml_to_json(checked_text(text), clues.limits).json;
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
  const bool has_message = clues.type != nullptr || find_kind(clues.schema, label) != nullptr;
  const bool needs_message =
      clues.is_to_binary && (!is_custom_resource(clues.schema, label) || &clues.framing != &kNoFraming);
  if (has_message || needs_message) return labelled(clues, label);
  // With a label, a later object of another kind is refused. It might need an envelope.
  Identity identity = stored_as_json(clues, clues.is_to_binary ? label : FrameLabel());
  if (!is_custom_resource(clues.schema, label))
    identity.warning = format("the kind {} of {} is not bundled, so its fields are not checked",
                              quote(label.kind), quote(label.api_version));
  return identity;
}

std::optional<Identity> identify(const Clues& clues) {
  if (&clues.framing == &kWatchFraming) return watch(clues);
  const bool is_enveloped = &clues.framing == &kEnvelopeFraming;
  if (clues.format.is_binary) {
    if (is_enveloped && is_envelope(clues.first_record()))
      return labelled(clues, read_envelope(clues.first_record()).label);
  } else if (&clues.format == &kTextFormat) {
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
  return identity_of(clues, *clues.type, clues.framing,
                     is_whole_object ? label_of(*clues.type) : FrameLabel());
}

Sign sign_in(std::string_view start) {
  if (is_etcd_value(start)) return Sign::kInValue;
  if (kWatchFraming.has_signature(start)) return Sign::kInStream;
  if (has_control_bytes(start) || start.find("apiVersion") == std::string_view::npos) return Sign::kNone;
  const bool starts_line = trim(without_byte_order_mark(start)).starts_with("apiVersion:") ||
                           start.find("\napiVersion:") != std::string_view::npos;
  return starts_line ? Sign::kInYaml : Sign::kInText;
}

void add_meaning(const MessageType& type, Meaning& meaning) {
  const Layout::Form form = form_of(type);
  if (form != Layout::Form::kStruct && form != Layout::Form::kBareList) meaning.is_one_value = true;
  if (!type.full_name.starts_with("k8s.io.")) return;
  if (meaning.naming.empty() && type.find_text_name("metadata") != nullptr) meaning.naming = "metadata.name";
  Layouts layouts;
  for (const Field& field : type.fields) {
    const bool is_plain_member =
        form != Layout::Form::kStruct || !layouts.of(type).slots[field.index].is_pointer();
    meaning.always_written.push_back(is_plain_member && !field.repeated);
  }
}

bool holds_json(const MessageType& type) { return form_of(type) == Layout::Form::kRawJson; }

std::optional<Embedded> open_envelope(const Schema& schema, std::string_view bytes) {
  try {
    if (!is_envelope(bytes)) return std::nullopt;
    const Envelope envelope = read_envelope(bytes);
    const MessageType* type = find_kind(schema, envelope.label);
    return type == nullptr
               ? std::nullopt
               : std::optional(Embedded{type, envelope.object,
                                        format("{} {}", envelope.label.api_version, envelope.label.kind)});
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

const Dialect kKubernetesDialect = {.name = "k8s",
                                    .find_sign = sign_in,
                                    .unwrap = unwrap_etcd_value,
                                    .identify = identify,
                                    .add_meaning = add_meaning,
                                    .is_document = holds_json,
                                    .find_embedded = open_envelope};

}  // namespace pbtool
