// Small tables that remember something about an object, in a slot that is picked by its address.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace pbtool {

// Several objects may share a slot.
template <typename Slot, size_t kCount>
[[gnu::always_inline]] inline Slot& slot_by_address(std::array<Slot, kCount>& slots, const void* object) {
  static_assert(std::has_single_bit(kCount) && kCount > 1);
  return slots[reinterpret_cast<uintptr_t>(object) * 0x9E3779B97F4A7C15 >> (64 - std::countr_zero(kCount))];
}

}  // namespace pbtool
