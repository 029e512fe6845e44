#include "schema/descriptor.h"

#include "wire/cursor.h"

namespace pbtool {
namespace {

template <typename Visit>
void for_each_occurrence(std::string_view bytes, uint32_t number, Visit visit) {
  Cursor cursor(bytes);
  for (WireField field; cursor.read(field);) {
    if (field.number == number) visit(field);
  }
}

}  // namespace

// Compilers write it first, which spares a pass over all the rest.
std::string_view Descriptor::name() const {
  WireField first;
  return Cursor(bytes_).read(first) && first.number == 1 && first.type == WireType::kLen ? first.bytes()
                                                                                         : text(1);
}

bool Descriptor::has(uint32_t field) const {
  bool found = false;
  for_each_occurrence(bytes_, field, [&](const WireField&) { found = true; });
  return found;
}

std::string_view Descriptor::text(uint32_t field) const {
  std::string_view last;
  for_each_occurrence(bytes_, field, [&](const WireField& found) {
    if (found.type == WireType::kLen) last = found.bytes();
  });
  return last;
}

int64_t Descriptor::number(uint32_t field) const {
  uint64_t last = 0;
  for_each_occurrence(bytes_, field, [&](const WireField& found) {
    if (!found.has_bytes()) last = found.value;
  });
  return static_cast<int64_t>(last);
}

std::vector<std::string_view> Descriptor::texts(uint32_t field) const {
  std::vector<std::string_view> all;
  for_each_occurrence(bytes_, field, [&](const WireField& found) {
    if (found.type == WireType::kLen) all.push_back(found.bytes());
  });
  return all;
}

std::vector<int64_t> Descriptor::numbers(uint32_t field) const {
  std::vector<int64_t> all;
  for_each_occurrence(bytes_, field, [&](const WireField& found) {
    uint64_t value = 0;
    for (const char* at = found.payload; (at = read_varint(at, found.end, value)) != nullptr;) {
      all.push_back(static_cast<int64_t>(value));
    }
  });
  return all;
}

std::vector<Descriptor> Descriptor::children(uint32_t field) const {
  const std::vector<std::string_view> all = texts(field);
  return {all.begin(), all.end()};
}

}  // namespace pbtool
