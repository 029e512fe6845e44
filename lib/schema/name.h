// Names that are quick to print and to look up: the two things done for every field of every message.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "base/block.h"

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
  [[gnu::always_inline]] char* write(char* out) const {
    const char* from = padded_.data();
    const size_t size = size_;
    std::memcpy(out, from, kChunk);
    if (size > kChunk) [[unlikely]] {
      std::memcpy(out, from, size);
    }
    return out + size;
  }

  // Whether the text at `at` starts with the name, and goes on after it.
  [[gnu::always_inline]] bool is_at(const char* at, const char* end) const {
    if (static_cast<size_t>(end - at) <= size_) return false;
    const size_t same = first_match(load_block(at, end) != load_block(padded_.data()));
    return same >= size_ || (same == kBlockSize && std::memcmp(at, padded_.data(), size_) == 0);
  }

 private:
  std::string padded_;
  size_t size_;
};

// A hash table from borrowed names to borrowed things. The first thing added under a name stays.
template <typename Thing>
class NameIndex {
 public:
  void reserve(size_t count) {
    slots_.assign(std::bit_ceil(3 * count + 1), {});
    mask_ = slots_.size() - 1;
  }

  // At most as many as were reserved.
  void add(std::string_view name, const Thing* thing) {
    Slot& slot = slots_[position(name)];
    if (slot.thing == nullptr) slot = {ends_of(name), name, thing};
  }

  [[gnu::always_inline]] const Thing* find(std::string_view name) const {
    return slots_[position(name)].thing;
  }

 private:
  // The first and last bytes of a name. With its size, they are all of one that has at most 16.
  struct Ends {
    uint64_t head = 0;
    uint64_t tail = 0;
  };

  struct Slot {
    Ends ends;
    std::string_view name;
    const Thing* thing = nullptr;
  };

  template <typename Word>
  static Ends words_at_ends(std::string_view name) {
    Word head = 0;
    Word tail = 0;
    std::memcpy(&head, name.data(), sizeof head);
    std::memcpy(&tail, name.data() + name.size() - sizeof tail, sizeof tail);
    return {head, tail};
  }

  [[gnu::always_inline]] static Ends ends_of(std::string_view name) {
    if (name.size() >= 8) return words_at_ends<uint64_t>(name);
    if (name.size() >= 4) return words_at_ends<uint32_t>(name);
    if (name.size() >= 2) return words_at_ends<uint16_t>(name);
    return name.empty() ? Ends() : words_at_ends<uint8_t>(name);
  }

  [[gnu::always_inline]] size_t position(std::string_view name) const {
    const Ends ends = ends_of(name);
    const uint64_t mixed = (ends.head + name.size()) ^ std::rotl(ends.tail, 29);
    for (size_t at = ((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15) >> 40;; ++at) {
      const Slot& slot = slots_[at & mask_];
      const bool alike =
          slot.ends.head == ends.head && slot.ends.tail == ends.tail && slot.name.size() == name.size();
      if ((alike && (name.size() <= 2 * sizeof(uint64_t) || slot.name == name)) || slot.thing == nullptr)
        return at & mask_;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1);
  size_t mask_ = 0;
};

}  // namespace pbtool
