// A window on a stream of bytes that grows at the back and is consumed at the front.
// A plain file is mapped, so its window is all of it from the start and nothing is copied.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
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

  // Waits at most once for more bytes, and appends those that have come, if any. Returns false at the end. If
  // it throws, what it has appended is good.
  virtual bool read(Buffer& out) = 0;

  // Whether read() would return without waiting.
  virtual bool is_ready() = 0;

  // Makes a read that is waiting in another thread, and every later one, throw Cancelled.
  virtual void cancel() = 0;
};

// About how much a Source appends at a time.
constexpr size_t kReadSize = size_t{256} << 10;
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

  bool is_ready() const { return complete_ || fault_ || source_->is_ready(); }
  // A fault in the source is thrown only once the bytes before it have been handed out.
  void read_more();

  // The window, once it holds `size` bytes or all that is left.
  std::string_view peek(size_t size);

  // Likewise, but damage only ends the wait. It is returned, and the next read_more() throws it.
  std::optional<Error> peek_until_fault(size_t size);
  // The window, once it is complete.
  std::string_view read_all(const Limits& limits);

  void consume(size_t size) {
    window_.remove_prefix(size);
    offset_ += size;
  }

  // Of the window's first byte.
  uint64_t offset() const { return offset_; }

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
  std::exception_ptr fault_;
};

// How messages name an input.
std::string input_name(const std::string& path);

std::string read_file(const std::string& path);

}  // namespace pbtool
