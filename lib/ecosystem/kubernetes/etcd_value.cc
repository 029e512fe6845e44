#include "ecosystem/kubernetes/etcd_value.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "ecosystem/kubernetes/envelope.h"
#include "format/json/lexer.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

constexpr std::string_view kEncrypted = "k8s:enc:";
constexpr std::string_view kCborMagic = "\xD9\xD9\xF7";

// The size of the line with its key that etcdctl prints before a value, or 0 if there is none.
size_t etcd_key_size(std::string_view bytes) {
  const size_t end = bytes.substr(0, 2048).find('\n');
  if (!bytes.starts_with('/') || end == std::string_view::npos || !is_plain_text(bytes.substr(0, end)))
    return 0;
  const std::string_view value = bytes.substr(end + 1);
  return value.starts_with("k8s") || starts_as_json_object(value) || value.starts_with(kCborMagic) ? end + 1
                                                                                                   : 0;
}

}  // namespace

bool is_etcd_value(std::string_view bytes) {
  return etcd_key_size(bytes) != 0 || is_envelope(bytes) || bytes.starts_with(kEncrypted);
}

const char* unreadable_etcd_value(std::string_view value) {
  return value.starts_with(kEncrypted)   ? "encrypted at rest"
         : value.starts_with(kCborMagic) ? "CBOR"
                                         : nullptr;
}

// A key's line cannot be the start of a message or of an envelope.
std::optional<StoredValue> find_etcd_value(Input& input, const Framing* framing, const Limits& limits) {
  constexpr size_t kLongestPrefix = 100;
  if ((framing != nullptr && framing != &kEnvelopeFraming) || input.peek(1).find_first_of("/k{\xD9") != 0)
    return std::nullopt;
  const size_t key_size = input.window().starts_with('/') ? etcd_key_size(input.read_all(limits)) : 0;
  const std::string_view value = input.peek(kFramingSignature).substr(key_size);
  if (value.starts_with(kEncrypted)) {
    fail(format("this etcd value is encrypted at rest (provider {})",
                excerpt(split(input.peek(kLongestPrefix).substr(key_size, kLongestPrefix), ':')[2])),
         "read the object through the API server instead");
  }
  if (value.starts_with(kCborMagic)) {
    fail(
        "this value is CBOR, not protobuf or JSON, as when the API server stores custom resources with "
        "CBORServingAndStorage",
        "read the object through the API server instead");
  }
  // JSON has no line that starts with a slash. After an envelope, its reader finds the next key.
  if (key_size != 0 && value.starts_with('{') && value.find("\n/") != std::string_view::npos)
    fail("another value follows the first", std::string(kSeveralValuesRemedy));
  return StoredValue{key_size, "etcd key", value.starts_with('{')};
}

std::optional<WrappedFields> find_envelope_fields(std::string_view bytes) {
  bytes.remove_prefix(etcd_key_size(bytes));
  if (!is_envelope(bytes)) return std::nullopt;
  bytes.remove_prefix(kEnvelopeMagic.size());
  Cursor cursor(bytes);
  const auto at_newline = [&cursor] { return cursor.rest() == "\n" || cursor.rest() == "\r\n"; };
  for (WireField field; !at_newline() && cursor.read(field);) {
  }
  if (at_newline()) bytes.remove_suffix(cursor.rest().size());
  return WrappedFields{bytes, "a Kubernetes envelope: field 2 is the object",
                       "start of a Kubernetes envelope", "etcdctl's newline"};
}

}  // namespace pbtool
