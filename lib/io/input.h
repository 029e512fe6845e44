// A window on a stream of bytes that grows at the back and is consumed at the front.
// A plain file is mapped, so its window is all of it from the start and nothing is copied.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/limits.h"

namespace pbtool {

class Source {
 public:
  virtual ~Source() = default;

  // Waits at most once for more bytes. Returns how many it stored, perhaps none, or nothing at the end.
  virtual std::optional<size_t> read(char* to, size_t room) = 0;

  // Whether read() would return without waiting.
  virtual bool is_ready() = 0;

  // Makes a read that is waiting in another thread, and every later one, throw Cancelled.
  virtual void cancel() = 0;
};

struct Cancelled {};

// Counts the bytes that have been read, for another thread to show.
using Meter = std::atomic<uint64_t>;

constexpr std::string_view kLostPages = "an input file shrank, or its disk failed, while it was read";

class Input {
 public:
  explicit Input(std::unique_ptr<Source> source);

  // All of the bytes at once. `owner` keeps them alive.
  Input(std::string_view bytes, std::shared_ptr<const void> owner);

  static Input of(std::string bytes);

  // "-" is standard input. With `follow`, a plain file never ends: reading waits for it to grow.
  static Input open(const std::string& path, bool follow = false, Meter* meter = nullptr);

  std::string_view window() const { return window_; }

  // Whether the window reaches the end of the input.
  bool is_complete() const { return complete_; }

  // Whether bytes stay valid after they are consumed. Otherwise read_more() invalidates all earlier views.
  bool is_stable() const { return source_ == nullptr; }

  bool is_ready() const { return complete_ || source_->is_ready(); }
  void read_more();

  // The window, once it holds `size` bytes or all that is left.
  std::string_view peek(size_t size);

  // The window, once it is complete.
  std::string_view read_all(const Limits& limits);

  // Likewise, but damage or a limit is returned, and the window has what came before it.
  std::optional<Error> read_until_fault(const Limits& limits);

  void consume(size_t size) {
    window_.remove_prefix(size);
    offset_ += size;
  }

  // Of the window's first byte.
  uint64_t offset() const { return offset_; }

  // From now on, consumed bytes stay at hand until they are released.
  void keep_consumed() { keeps_consumed_ = true; }

  // Bytes in the window, or consumed and kept. What was consumed since the last read_more() is always kept.
  std::string_view at(uint64_t offset, size_t size) const {
    return {window_.data() + static_cast<ptrdiff_t>(offset - offset_), size};
  }

  // The window, and what is kept before it.
  size_t buffered() const { return window_.size() + (keeps_consumed_ ? offset_ - released_ : 0); }

  // Lets the system take back the memory before this offset. The bytes of a mapped file stay readable.
  void release_before(uint64_t offset);

  void cancel() {
    if (source_) source_->cancel();
  }

  // Throws if a mapped file has become shorter. Reading a page that it has lost raises SIGBUS, but what it
  // has lost of its last page reads as zeros.
  void require_intact() const;

 private:
  std::unique_ptr<Source> source_;
  std::shared_ptr<const void> owner_;
  Buffer buffer_;
  std::string_view window_;
  const char* mapping_ = nullptr;
  std::function<bool()> has_shrunk_;
  Meter* meter_ = nullptr;  // of a mapping, whose bytes count as read once they are released
  uint64_t offset_ = 0;
  uint64_t released_ = 0;
  bool complete_ = false;
  bool keeps_consumed_ = false;
};

// How messages name an input.
std::string input_name(const std::string& path);

std::string read_file(const std::string& path);

}  // namespace pbtool
