// Kubernetes' envelope: four bytes of magic, then a runtime.Unknown that names the kind and holds the object.
#pragma once

#include <string>
#include <string_view>

#include "framing/framing.h"

namespace pbtool {

constexpr std::string_view kApiVersionAttribute = "@api_version";
constexpr std::string_view kKindAttribute = "@kind";

constexpr std::string_view kEnvelopeMagic = {"k8s\0", 4};

// etcdctl's plain output parts values by newlines, which they hold too.
constexpr std::string_view kSeveralValuesRemedy = "for several keys, give etcdctl -w json";

struct TypeMeta {
  std::string api_version = {};
  std::string kind = {};

  static TypeMeta of(const Attributes& attributes);
  Attributes attributes() const;
};

struct Envelope {
  TypeMeta label;
  std::string_view object;
};

inline bool is_envelope(std::string_view bytes) { return bytes.starts_with(kEnvelopeMagic); }

// The newline that etcdctl appends is accepted.
Envelope read_envelope(std::string_view bytes);

extern const Framing kEnvelopeFraming;
extern const Framing kWatchFraming;

}  // namespace pbtool
