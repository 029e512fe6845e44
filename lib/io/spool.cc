#include "io/spool.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/error.h"

namespace pbtool {

Spool::~Spool() {
  if (descriptor_ >= 0) close(descriptor_);
}

size_t Spool::add_stream() {
  streams_.emplace_back();
  return streams_.size() - 1;
}

void Spool::append(size_t stream, std::string_view bytes) {
  constexpr size_t kMostHeld = size_t{16} << 20;
  if (bytes.empty()) return;
  if (streams_[stream].held.empty()) holders_.push_back(stream);
  streams_[stream].held += bytes;
  held_size_ += bytes.size();
  if (held_size_ > kMostHeld) store();
}

void Spool::store() {
  if (descriptor_ < 0) {
    std::filesystem::path folder = std::filesystem::absolute(folder_);
    for (std::error_code ignored;
         !std::filesystem::is_directory(folder, ignored) && folder.has_relative_path();)
      folder = folder.parent_path();
    std::string name = folder / ".pbtool-XXXXXX";
    descriptor_ = mkstemp(name.data());
    if (descriptor_ < 0) fail_system(folder_, "write");
    unlink(name.c_str());
  }
  for (const size_t holder : holders_) {
    Stream& stream = streams_[holder];
    stream.stored.emplace_back(stored_size_, stream.held.size());
    stored_size_ += stream.held.size();
    for (std::string_view rest = stream.held; !rest.empty();) {
      const ssize_t count = write(descriptor_, rest.data(), rest.size());
      if (count < 0 && errno != EINTR) fail_system(folder_, "write");
      rest.remove_prefix(static_cast<size_t>(std::max<ssize_t>(count, 0)));
    }
    std::string().swap(stream.held);
  }
  holders_.clear();
  held_size_ = 0;
}

void Spool::copy_to(Sink& out, size_t stream) const {
  Buffer piece;
  for (const auto& [offset, size] : streams_[stream].stored) {
    char* room = piece.reserve(size);
    for (size_t done = 0; done < size;) {
      const ssize_t count = pread(descriptor_, room + done, size - done, static_cast<off_t>(offset + done));
      if (count == 0 || (count < 0 && errno != EINTR)) fail_system(folder_, "read back");
      done += static_cast<size_t>(std::max<ssize_t>(count, 0));
    }
    out.write({room, size});
  }
  out.write(streams_[stream].held);
}

}  // namespace pbtool
