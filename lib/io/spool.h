// Many streams of bytes that grow side by side, and are read when all are whole. Past a few MiB they wait in
// one nameless file, so neither memory nor the limit on open files bounds them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/buffer.h"

namespace pbtool {

class Spool {
 public:
  // That file is made in `folder` or, if there is none yet, in the nearest one above it.
  explicit Spool(std::string folder) : folder_(std::move(folder)) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  // Streams are numbered from 0.
  size_t add_stream();
  void append(size_t stream, std::string_view bytes);

  // Any thread may call this.
  void copy_to(Sink& out, size_t stream) const;

 private:
  struct Stream {
    std::vector<std::pair<uint64_t, size_t>> stored = {};  // the offsets and sizes of its pieces in the file
    std::string held = {};
  };

  void store();

  std::string folder_;
  int descriptor_ = -1;
  uint64_t stored_size_ = 0;
  size_t held_size_ = 0;
  std::vector<Stream> streams_;
  std::vector<size_t> holders_;  // the streams that hold something
};

}  // namespace pbtool
