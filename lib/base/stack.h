// A growable array of plain structs for hot loops. Unlike std::vector it hands out a slot to be filled in
// place. Copying in a struct that was just assembled makes the processor wait for its parts to reach memory
// first.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

namespace pbtool {

template <typename Item>
class Stack {
 public:
  // The slot holds whatever it held last: set every member.
  [[gnu::always_inline]] Item& push() {
    if (end_ == limit_) [[unlikely]] {
      grow();
    }
    return *end_++;
  }

  void pop() { --end_; }
  void clear() { end_ = items_.get(); }
  void truncate(size_t size) { end_ = items_.get() + size; }

  size_t size() const { return static_cast<size_t>(end_ - items_.get()); }
  bool empty() const { return end_ == items_.get(); }
  Item* begin() const { return items_.get(); }
  Item* end() const { return end_; }
  Item& back() const { return end_[-1]; }
  Item& operator[](size_t index) const { return items_[index]; }

 private:
  [[gnu::noinline]] void grow() {
    const size_t used = size();
    const size_t capacity = std::max<size_t>(8, 2 * used);
    auto larger = std::make_unique_for_overwrite<Item[]>(capacity);
    std::copy(begin(), end(), larger.get());
    items_ = std::move(larger);
    end_ = begin() + used;
    limit_ = begin() + capacity;
  }

  std::unique_ptr<Item[]> items_;
  Item* end_ = nullptr;
  Item* limit_ = nullptr;
};

}  // namespace pbtool
