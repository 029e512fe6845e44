// The output of a conversion, from records to bytes: separators, colour, hex or base64, compression, the
// file.
#pragma once

#include <string>

#include "format/formats.h"
#include "io/layered_output.h"
#include "pipeline/reporter.h"
#include "pipeline/settings.h"

namespace pbtool {

class Destination final : public Sink {
 public:
  // Throws if binary would go to a terminal.
  Destination(const ConvertSettings& settings, const Format& to, Progress& progress);

  bool is_terminal() const { return output_.file().is_terminal(); }
  bool is_atomic() const { return output_.file().is_atomic(); }
  bool has_output() const { return written_ != 0; }

  // A Converter's output. The separator that starts the very first message is dropped.
  void write(std::string_view bytes) override;
  void flush() override { output_.flush(); }
  void finish() override;

  // Says that the output is a stream, so that one empty record must not look like none.
  void expect_stream() { is_stream_ = true; }

 private:
  LayeredOutput output_;
  std::string_view separator_;
  Progress& progress_;
  uint64_t written_ = 0;
  bool started_ = false;
  bool is_stream_ = false;
};

}  // namespace pbtool
