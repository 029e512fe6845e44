// Kubernetes' envelope: four bytes of magic, then a runtime.Unknown that names the kind and holds the object.
#pragma once

#include "framing/framing.h"

namespace pbtool {

struct Envelope {
  FrameLabel label;
  std::string_view object;
};

// The tag that Kubernetes puts before an object in CBOR.
constexpr std::string_view kCborMagic = "\xD9\xD9\xF7";
bool is_envelope(std::string_view bytes);

// How many bytes lie before an envelope's fields: etcdctl's key line, if there is one, and the magic. 0 for
// anything else.
size_t envelope_start_size(std::string_view bytes);

// The newline that etcdctl appends is accepted.
Envelope read_envelope(std::string_view bytes);

// The size of the line with its key that etcdctl prints before a value, or 0 if there is none.
size_t etcd_key_size(std::string_view bytes);

}  // namespace pbtool
