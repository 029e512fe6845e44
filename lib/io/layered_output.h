// An Output behind the sinks that transform what is written to it.
#pragma once

#include <memory>
#include <vector>

#include "base/error.h"
#include "io/compression.h"
#include "io/output.h"
#include "io/text_encoding.h"

namespace pbtool {

class LayeredOutput final : public Sink {
 public:
  // `compression` may be nullptr.
  LayeredOutput(const std::string& path, const Compression* compression) : file_(path) {
    if (compression != nullptr && file_.is_terminal()) fail("compressed data is not written to a terminal");
    if (compression != nullptr) stack(compressing_sink(top(), *compression));
  }

  const Output& file() const { return file_; }

  // A further layer writes to top(), and then takes its place.
  Sink& top() { return layers_.empty() ? file_ : *layers_.back(); }
  void stack(std::unique_ptr<Sink> layer) { layers_.push_back(std::move(layer)); }

  void write(std::string_view bytes) override { top().write(bytes); }
  void flush() override { top().flush(); }
  void finish() override { top().finish(); }

 private:
  Output file_;
  std::vector<std::unique_ptr<Sink>> layers_;
};

}  // namespace pbtool
