#include "message/path_text.h"

#include "base/format.h"
#include "base/limits.h"

namespace pbtool {
namespace {

void append_subscript(std::string& path, std::string_view text) { ((path += '[') += text) += ']'; }

}  // namespace

void append_field(std::string& path, const Field& field) {
  if (!path.empty()) path += '.';
  path += field.name;
}

void append_index(std::string& path, size_t index) { append_subscript(path, std::to_string(index)); }

void append_key(std::string& path, const Field& key_field, const Value& key) {
  append_subscript(path, key_text(key_field, key));
}

void append_entry_key(std::string& path, const Field& map, std::string_view entry) {
  const Field& key_field = map.map_key();
  Value key;
  Cursor cursor(entry);
  for (WireField wire; cursor.read(wire);) {
    if (wire.number == key_field.number && wire.type == key_field.wire_type) key = value_of(key_field, wire);
  }
  append_key(path, key_field, key);
}

void append_packed_type(std::string& path, const MessageType& type) {
  path = qualified(path, format("[{}]", type.full_name));
}

std::string abridged(std::string path) {
  constexpr size_t kKept = 50;
  if (path.size() < 3 * kKept) return path;
  const size_t head = path.find('.', kKept);
  const size_t tail = path.rfind('.', path.size() - kKept);
  return head < tail && tail != std::string::npos ? path.replace(head, tail - head, ".**") : path;
}

size_t count_elements(const Field& field, std::string_view fields) {
  size_t count = 0;
  Cursor cursor(fields, Limits::kDeepest);
  for (WireField wire; cursor.read(wire);) {
    if (wire.number != field.number) continue;
    if (wire.type == field.wire_type) {
      ++count;
    } else if (field.takes(wire.type)) {
      for_each_packed(field, wire.bytes(), [&count](const Value&) { ++count; });
    }
  }
  return count;
}

}  // namespace pbtool
