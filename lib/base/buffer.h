// The growable byte buffer that every printer and builder writes into, and the Sink that it can spill to.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

namespace pbtool {

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::string_view bytes) = 0;

  // Passes on whatever is held back, because no more will come for a while.
  virtual void flush() {}

  // Ends the output. Without this call it counts as failed.
  virtual void finish() {}
};

class Buffer {
 public:
  Buffer();
  Buffer(Buffer&& other) noexcept : Buffer() { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer();

  // Returns a place for at least `size` bytes. Write there, then pass the end of what was written to
  // commit().
  char* reserve(size_t size) {
    if (static_cast<size_t>(limit_ - end_) < size) [[unlikely]] {
      make_room(size);
    }
    return end_;
  }
  void commit(char* end) { end_ = end; }

  // The end of the place that reserve() gave, which may be larger than was asked for. Nothing moves or
  // spills while all that is reserved lies before it.
  const char* limit() const { return limit_; }

  void push(char byte) {
    char* at = reserve(1);
    *at = byte;
    end_ = at + 1;
  }
  void append(std::string_view bytes) {
    if (bytes.empty()) return;
    char* at = reserve(bytes.size());
    std::memcpy(at, bytes.data(), bytes.size());
    end_ = at + bytes.size();
  }

  // Like append(), but bytes too many to hold go straight to the sink, if there is one.
  void append_large(std::string_view bytes);

  char* data() { return begin_; }
  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  bool empty() const { return end_ == begin_; }
  std::string_view view() const { return {begin_, size()}; }
  void truncate(size_t size) { end_ = begin_ + size; }
  void clear() { end_ = begin_; }
  void swap(Buffer& other) noexcept;

  // From now on, content past a few MiB is written to `sink` and forgotten, so it can no longer be taken
  // back. Passing nullptr makes the buffer hold everything again.
  void spill_to(Sink* sink) {
    sink_ = sink;
    spilled_ = false;
  }
  bool has_spilled() const { return spilled_; }

 private:
  void make_room(size_t size);
  void spill();

  char* begin_;
  char* end_;
  char* limit_;
  size_t capacity_ = 0;
  Sink* sink_ = nullptr;
  bool spilled_ = false;
};

}  // namespace pbtool
