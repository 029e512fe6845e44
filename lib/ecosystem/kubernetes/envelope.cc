#include "ecosystem/kubernetes/envelope.h"

#include <algorithm>

#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "framing/whole.h"
#include "wire/cursor.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

constexpr std::string_view kEnvelopeAttributes[] = {kApiVersionAttribute, kKindAttribute};
constexpr uint32_t kTypeMeta = 1, kRaw = 2, kContentEncoding = 3, kContentType = 4;
constexpr uint32_t kApiVersion = 1, kKind = 2;

// Returns whether they are whole.
bool read_type_meta(std::string_view bytes, TypeMeta& label) {
  Cursor cursor(bytes);
  for (WireField field; cursor.read(field);) {
    if (field.type != WireType::kLen) return false;
    if (field.number == kApiVersion) label.api_version = field.bytes();
    if (field.number == kKind) label.kind = field.bytes();
    if (field.number > kKind) return false;
  }
  return cursor.at_end();
}

class EnvelopeFramer final : public WholeFramer {
 public:
  using WholeFramer::WholeFramer;

  std::optional<Frame> next(std::string_view window, bool complete) override {
    std::optional<Frame> frame = WholeFramer::next(window, complete);
    if (frame) {
      frame->payload = read_envelope(window).object;
      frame->header = {window.data(), frame->payload.data()};
    }
    return frame;
  }
};

Attributes envelope_attributes(const RecordType& type, bool is_part) {
  if (type.ecosystem == nullptr || is_part) {
    fail("an envelope names the kind of a whole Kubernetes object, and this is none",
         "give --out-framing none or, for an object without an envelope, --dialect k8s");
  }
  return type.attributes;
}

void append_envelope(Buffer& out, std::string_view payload, const Attributes& attributes) {
  const TypeMeta label = TypeMeta::of(attributes);
  Buffer type_meta;
  append_bytes_field(type_meta, kApiVersion, label.api_version);
  append_bytes_field(type_meta, kKind, label.kind);
  out.append(kEnvelopeMagic);
  append_bytes_field(out, kTypeMeta, type_meta.view());
  append_bytes_field(out, kRaw, payload);
  append_bytes_field(out, kContentEncoding, "");
  append_bytes_field(out, kContentType, "");
}

// The newline that etcdctl appends is left out, since the API server could not read the value with it.
void refill_envelope(Buffer& out, std::string_view frame, std::string_view payload) {
  out.append(kEnvelopeMagic);
  Cursor cursor(frame.substr(kEnvelopeMagic.size()));
  for (WireField field; cursor.read(field);)
    field.number == kRaw&& field.bytes() != payload ? append_bytes_field(out, kRaw, payload)
                                                    : out.append(field.whole());
}

// A length, then a WatchEvent, which starts with its type.
bool starts_watch(std::string_view bytes) {
  if (bytes.size() < kFramingSignature || bytes[0] != 0 || bytes[4] != '\n') return false;
  constexpr std::string_view kTypes[] = {"ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"};
  return std::any_of(std::begin(kTypes), std::end(kTypes), [bytes](std::string_view type) {
    return static_cast<size_t>(bytes[5]) == type.size() && type.starts_with(bytes.substr(6, 5));
  });
}

}  // namespace

TypeMeta TypeMeta::of(const Attributes& attributes) {
  if (!attributes.contains(kKindAttribute)) return {};
  return {attributes.at(kApiVersionAttribute), attributes.at(kKindAttribute)};
}

Attributes TypeMeta::attributes() const {
  return {{kApiVersionAttribute, api_version}, {kKindAttribute, kind}};
}

Envelope read_envelope(std::string_view bytes) {
  size_t offset = 0;
  const auto refuse = [&offset](const std::string& cause, std::string remedy = {}) {
    throw Error(
        {.cause = "in the Kubernetes envelope: " + cause, .remedy = std::move(remedy), .offset = offset},
        Fault::kMalformed);
  };
  if (!is_envelope(bytes)) refuse(R"(it does not start with "k8s\0")");
  Envelope envelope = {{}, bytes.substr(kEnvelopeMagic.size(), 0)};
  Cursor cursor(bytes.substr(kEnvelopeMagic.size()));
  bool has_object = false;
  for (WireField field; !cursor.at_end() && cursor.rest() != "\n" && cursor.rest() != "\r\n";) {
    offset = bytes.size() - cursor.rest().size();
    if (has_object && cursor.rest().starts_with("\n/"))
      refuse("another value follows it", std::string(kSeveralValuesRemedy));
    if (const WireStatus status = cursor.next(field); status != WireStatus::kOk)
      refuse(cursor.describe(status, field),
             envelope.label.kind.empty()
                 ? ""
                 : format("it holds a {} of {}; pbtool decode --raw shows what is left of it",
                          envelope.label.kind, envelope.label.api_version));
    if (field.type != WireType::kLen || field.number > kContentType || (has_object && field.number <= kRaw))
      refuse("something else follows the object", std::string(kSeveralValuesRemedy));
    if (field.number == kTypeMeta && !read_type_meta(field.bytes(), envelope.label))
      refuse("its apiVersion and kind are damaged");
    if (field.number == kRaw) envelope.object = field.bytes();
    has_object = has_object || field.number == kRaw;
    if (field.number > kRaw && field.value != 0 && !field.bytes().ends_with("protobuf"))
      refuse(format("the object is {}, not protobuf", excerpt(field.bytes())));
  }
  offset = bytes.size();
  if (!has_object) refuse("truncated: it ends before the object");
  return envelope;
}

const Framing kEnvelopeFraming = {.name = "k8s",
                                  .description = "a Kubernetes envelope",
                                  .holds_many = false,
                                  .framer = make_framer<EnvelopeFramer>,
                                  .append = append_envelope,
                                  .has_signature = is_envelope,
                                  .attributes = kEnvelopeAttributes,
                                  .attributes_for = envelope_attributes,
                                  .content = "Kubernetes object",
                                  .refill = refill_envelope};

const Framing kWatchFraming = {"k8s-watch",
                               "a Kubernetes watch stream",
                               true,
                               [](const Limits& limits) { return kU32BigFraming.framer(limits); },
                               [](Buffer& out, std::string_view payload, const Attributes& attributes) {
                                 kU32BigFraming.append(out, payload, attributes);
                               },
                               starts_watch};

}  // namespace pbtool
