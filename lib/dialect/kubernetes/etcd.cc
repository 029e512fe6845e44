#include "dialect/kubernetes/etcd.h"

#include "base/format.h"
#include "base/quote.h"
#include "framing/k8s.h"

namespace pbtool {
namespace {

constexpr std::string_view kEncrypted = "k8s:enc:";

}  // namespace

bool is_etcd_value(std::string_view bytes) {
  return etcd_key_size(bytes) != 0 || is_envelope(bytes) || bytes.starts_with(kEncrypted);
}

// A key's line cannot be the start of a message or of an envelope.
Content unwrap_etcd_value(Input& input, const Limits& limits) {
  if (input.peek(1).starts_with('/')) input.consume(etcd_key_size(input.read_all(limits)));
  constexpr size_t kLongestPrefix = 100;
  if (input.window().starts_with('k') && input.peek(kFramingSignature).starts_with(kEncrypted)) {
    fail(format("this etcd value is encrypted at rest (provider {})",
                excerpt(split(input.peek(kLongestPrefix).substr(0, kLongestPrefix), ':')[2])),
         "read the object through the API server instead");
  }
  if (input.window().starts_with(kCborMagic[0]) && input.peek(kCborMagic.size()).starts_with(kCborMagic)) {
    fail(
        "this value is CBOR, not protobuf or JSON, as when the API server stores custom resources with "
        "CBORServingAndStorage",
        "read the object through the API server instead");
  }
  return input.window().starts_with('{') ? Content::kJson : Content::kMessage;
}

}  // namespace pbtool
