#include "message/salvage.h"

#include "message/view.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

void salvage_level(Buffer& out, Reader& reader, const MessageType& type, std::string_view bytes,
                   uint32_t depth_left) {
  const auto descend = [&](const WireField& wire, std::string_view payload) {
    const Field* field = type.find(wire.number);
    if (field == nullptr || field->message == nullptr || field->wire_type != wire.type) return false;
    if (depth_left == 0) throw too_deep(reader.limits());
    const size_t start = open_field(out, wire.number, wire.type);
    salvage_level(out, reader, *field->message, payload, depth_left - 1);
    close_field(out, wire.number, wire.type, start);
    return true;
  };
  Cursor cursor(bytes, depth_left);
  WireField wire;
  WireStatus status = WireStatus::kOk;
  while ((status = cursor.next(wire)) == WireStatus::kOk) {
    if (wire.has_bytes() && descend(wire, wire.bytes())) continue;
    if (is_valid(reader, type, reader.start(wire.whole()))) out.append(wire.whole());
  }
  if (status == WireStatus::kCutPayload && wire.begin == cursor.rest().data()) {
    descend(wire, {wire.payload, bytes.data() + bytes.size()});
  }
}

}  // namespace

void salvage(Buffer& out, Reader& reader, const MessageType& type, std::string_view damaged) {
  salvage_level(out, reader, type, damaged, reader.limits().max_depth);
}

}  // namespace pbtool
