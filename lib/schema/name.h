// Names that are quick to print and to look up: the two things done for every field of every message.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace pbtool {

// Padded, so that copying takes whole chunks and no branch on the exact size.
class Name {
 public:
  static constexpr size_t kChunk = 32;

  Name() : Name("") {}
  explicit Name(std::string_view text) : padded_(text), size_(text.size()) { padded_.resize(size_ + kChunk); }

  std::string_view view() const { return {padded_.data(), size_}; }
  size_t room() const { return size_ + kChunk; }

  // Needs room() bytes at `out`. Returns the end of the name.
  char* write(char* out) const {
    const char* from = padded_.data();
    const size_t size = size_;
    std::memcpy(out, from, kChunk);
    if (size > kChunk) [[unlikely]] {
      std::memcpy(out, from, size);
    }
    return out + size;
  }

 private:
  std::string padded_;
  size_t size_;
};

// A hash table from borrowed names to borrowed things. The first thing added under a name stays.
template <typename Thing>
class NameIndex {
 public:
  void reserve(size_t count) { slots_.assign(std::bit_ceil(3 * count + 1), {}); }

  // At most as many as were reserved.
  void add(std::string_view name, const Thing* thing) {
    Slot& slot = slots_[position(name)];
    if (slot.thing == nullptr) slot = {name, thing};
  }

  const Thing* find(std::string_view name) const { return slots_[position(name)].thing; }

 private:
  struct Slot {
    std::string_view name;
    const Thing* thing = nullptr;
  };

  static size_t hash(std::string_view name) {
    uint64_t mixed = name.size();
    if (name.size() >= 4) {
      for (const size_t at : {size_t{0}, name.size() / 2 - 2, name.size() - 4}) {
        uint32_t word = 0;
        std::memcpy(&word, name.data() + at, sizeof word);
        mixed = std::rotl(mixed, 19) ^ word;
      }
    } else {
      for (const char c : name) mixed = mixed << 8 | static_cast<uint8_t>(c);
    }
    return static_cast<size_t>(((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15) >> 40);
  }

  size_t position(std::string_view name) const {
    const size_t mask = slots_.size() - 1;
    size_t at = hash(name) & mask;
    while (slots_[at].thing != nullptr && slots_[at].name != name) at = (at + 1) & mask;
    return at;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1);
};

}  // namespace pbtool
