// Most messages hold nothing that a view would warn of or refuse, and that does not depend on which
// occurrences count. So one pass over the bytes can clear them, several times as fast as opening them.
#pragma once

#include "message/findings.h"
#include "message/view.h"

namespace pbtool {

// `stops_at(field, wire)` picks the strings, bytes and messages that the caller wants to see for itself.
template <typename Stop>
class QuickCheck {
 public:
  QuickCheck(const Reader& reader, Stop stops_at) : reader_(reader), stops_at_(stops_at) {}

  // False if there is any doubt.
  bool clears(const MessageType& type, std::string_view message, uint32_t depth_left) {
    const char* at = message.data();
    const char* end = at + message.size();
    if (depth_left == 0 || type.has_required) return doubt(at);
    for (WireField wire; at != end; at = wire.end, ++field_count_) {
      if (Cursor::read_flat(at, end, wire) != WireStatus::kOk) return doubt(at);
      const Field* field = type.find(wire.number);
      if (field == nullptr || !field->takes(wire.type) || (field->is_map && field->closed_enum) ||
          (field->wire_type == WireType::kLen && stops_at_(*field, wire)))
        return doubt(at);
      if (field->message == nullptr) {
        if (!clears_scalars(*field, wire)) return doubt(at);
      } else if (!clears(*field->message, wire.bytes(), depth_left - 1)) {
        return false;
      }
    }
    return true;
  }

  uint64_t field_count() const { return field_count_; }

  // Once clears() has failed: where it stopped. The messages that end before that place are clear.
  const char* place_of_doubt() const { return place_of_doubt_; }

 private:
  bool doubt(const char* at) {
    place_of_doubt_ = at;
    return false;
  }

  bool clears_scalars(const Field& field, const WireField& wire) const {
    if (wire.type != field.wire_type) return is_flawless_run(field, wire.bytes());
    if (wire.type != WireType::kLen) return is_flawless_number(field, wire.value);
    return !field.must_be_utf8 || is_utf8(wire.bytes(), reader_.readable_end(wire.bytes()));
  }

  const Reader& reader_;
  Stop stops_at_;
  uint64_t field_count_ = 0;
  const char* place_of_doubt_ = nullptr;
};

}  // namespace pbtool
