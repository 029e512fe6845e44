#include "base/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace pbtool {
namespace {

constexpr size_t kFirstCapacity = 4096;
constexpr size_t kHeldBack = size_t{4} << 20;       // output up to this size appears whole or not at all
constexpr size_t kSpillWindow = size_t{256} << 10;  // once spilling, stay within the processor's cache

// One fault then brings in 2 MiB, where it would take 512.
void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] size_t size) {
#ifdef MADV_HUGEPAGE
  const size_t into_page = reinterpret_cast<uintptr_t>(block) % static_cast<size_t>(getpagesize());
  if (size > 2 * kHeldBack) madvise(static_cast<char*>(block) - into_page, into_page + size, MADV_HUGEPAGE);
#endif
}

char no_storage = 0;  // gives an empty buffer pointers that are valid for arithmetic and memcpy

}  // namespace

Buffer::Buffer() : begin_(&no_storage), end_(begin_), limit_(begin_) {}

Buffer::~Buffer() {
  if (capacity_ != 0) std::free(begin_);
}

void Buffer::swap(Buffer& other) noexcept {
  std::swap(begin_, other.begin_);
  std::swap(end_, other.end_);
  std::swap(limit_, other.limit_);
  std::swap(capacity_, other.capacity_);
  std::swap(sink_, other.sink_);
  std::swap(spilled_, other.spilled_);
}

void Buffer::append_large(std::string_view bytes) {
  if (sink_ == nullptr || bytes.size() < (spilled_ ? kSpillWindow / 8 : kHeldBack)) return append(bytes);
  spill();
  sink_->write(bytes);
}

void Buffer::spill() {
  spilled_ = true;
  const std::string_view held = view();
  clear();
  if (!held.empty()) sink_->write(held);
}

void Buffer::make_room(size_t size) {
  if (sink_ != nullptr && (spilled_ || this->size() >= kHeldBack)) spill();
  const size_t used = this->size();
  if (capacity_ - used < size) {
    const size_t capacity = std::max({kFirstCapacity, capacity_ + capacity_ / 2, used + size});
    // realloc moves large blocks by remapping their pages, so growing never holds two copies.
    void* block = std::realloc(capacity_ == 0 ? nullptr : begin_, capacity);
    if (block == nullptr) throw std::bad_alloc();
    ask_for_huge_pages(block, capacity);
    begin_ = static_cast<char*>(block);
    end_ = begin_ + used;
    capacity_ = capacity;
  }
  limit_ = begin_ + (spilled_ ? std::min(capacity_, std::max(kSpillWindow, size)) : capacity_);
}

}  // namespace pbtool
