#include "io/input.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <utility>

#include "base/error.h"

namespace pbtool {
namespace {

constexpr int kPollMilliseconds =
    50;  // how soon a cancellation, or the growth of a followed file, is noticed

class FileSource final : public Source {
 public:
  FileSource(int descriptor, std::string name, Meter* meter)
      : descriptor_(descriptor), name_(std::move(name)), meter_(meter) {}
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override {
    if (descriptor_ != STDIN_FILENO) close(descriptor_);
  }

  void follow() { follow_ = true; }

  bool read(Buffer& out) override {
    if (cancelled_) throw Cancelled();
    if (!wait(kPollMilliseconds)) return true;
    char* room = out.reserve(kReadSize);
    const ssize_t count = ::read(descriptor_, room, kReadSize);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return true;
    if (count < 0) fail_system(name_, "read");
    if (meter_ != nullptr) *meter_ += static_cast<uint64_t>(count);
    out.commit(room + count);
    return count != 0 || follow_;
  }

  bool is_ready() override { return wait(0); }
  void cancel() override { cancelled_ = true; }

  bool is_shorter_than(uint64_t size) const {
    struct stat status = {};
    return fstat(descriptor_, &status) == 0 && static_cast<uint64_t>(status.st_size) < size;
  }

 private:
  bool wait(int milliseconds) {
    if (!follow_) {
      pollfd request = {descriptor_, POLLIN, 0};
      return poll(&request, 1, milliseconds) != 0;
    }
    struct stat status = {};
    if (fstat(descriptor_, &status) != 0) fail_system(name_, "read");
    const off_t at = lseek(descriptor_, 0, SEEK_CUR);
    if (status.st_size < at && milliseconds != 0) {
      throw Error({.cause = "the file shrank while it was followed", .input = name_}, Fault::kSystem);
    }
    if (status.st_size > at) return true;
    poll(nullptr, 0, milliseconds);
    return false;
  }

  int descriptor_;
  std::string name_;
  Meter* meter_;
  bool follow_ = false;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace

Input::Input(std::unique_ptr<Source> source) : source_(std::move(source)), window_(buffer_.view()) {}

Input::Input(std::string_view bytes, std::shared_ptr<const void> owner)
    : owner_(std::move(owner)), window_(bytes), complete_(true) {}

Input Input::of(std::string bytes) {
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {*owner, owner};
}

Input Input::open(const std::string& path, bool follow, Meter* meter) {
  const int descriptor = path == "-" ? STDIN_FILENO : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_system(path, "open");
  auto source = std::make_unique<FileSource>(descriptor, input_name(path), meter);
  struct stat status = {};
  if (fstat(descriptor, &status) != 0) fail_system(input_name(path), "read");
  if (S_ISDIR(status.st_mode))
    throw Error({.cause = "this is a folder, not a file", .input = path}, Fault::kSystem);
  if (S_ISREG(status.st_mode) && follow) {
    source->follow();
  } else if (S_ISREG(status.st_mode) && status.st_size > 0 && lseek(descriptor, 0, SEEK_CUR) == 0) {
    const auto size = static_cast<size_t>(status.st_size);
    if (void* pages = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0); pages != MAP_FAILED) {
      const std::shared_ptr<void> owner(pages, [size](void* mapped) { munmap(mapped, size); });
      Input input({static_cast<const char*>(pages), size}, owner);
      input.mapping_ = static_cast<const char*>(pages);
      input.has_shrunk_ = [file = std::shared_ptr(std::move(source)), size] {
        return file->is_shorter_than(size);
      };
      input.meter_ = meter;
      return input;
    }
  }
  return Input(std::move(source));
}

void Input::read_more() {
  if (complete_) return;
  if (fault_) std::rethrow_exception(fault_);
  const size_t size = window_.size();
  if (window_.data() != buffer_.data()) {
    std::memmove(buffer_.data(), window_.data(), size);
    buffer_.truncate(size);
    window_ = buffer_.view();
  }
  try {
    complete_ = !source_->read(buffer_);
  } catch (const Error&) {
    fault_ = std::current_exception();
  }
  window_ = buffer_.view();
  if (fault_ && window_.size() == size) std::rethrow_exception(fault_);
}

std::string_view Input::peek(size_t size) {
  while (window_.size() < size && !complete_) read_more();
  return window_;
}

std::string_view Input::read_all(const Limits& limits) {
  while (!complete_) {
    read_more();
    if (window_.size() > limits.max_size) throw too_large(limits, "the input");
  }
  return window_;
}

std::optional<Error> Input::peek_until_fault(size_t size) {
  try {
    peek(size);
    return std::nullopt;
  } catch (const Error& error) {
    if (error.fault() == Fault::kSystem) throw;
    return error;
  }
}

void Input::release_before(uint64_t offset) {
  constexpr uint64_t kStep = uint64_t{2} << 20;  // a multiple of any page size
  if (mapping_ == nullptr || offset <= released_) return;
  if (meter_ != nullptr) *meter_ += offset - released_;
  const uint64_t from = std::exchange(released_, offset) / kStep * kStep;
  const uint64_t to = offset / kStep * kStep;
  if (to != from) madvise(const_cast<char*>(mapping_) + from, to - from, MADV_DONTNEED);
}

void Input::require_intact() const {
  if (has_shrunk_ && has_shrunk_()) throw Error({.cause = std::string(kLostPages)}, Fault::kSystem);
}

std::string input_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::string read_file(const std::string& path) { return std::string(Input::open(path).read_all(Limits())); }

}  // namespace pbtool
