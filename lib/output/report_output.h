// Where a command other than a conversion prints: standard output, or -o with the compression that its name
// asks for.
#pragma once

#include <string>

#include "base/warnings.h"
#include "io/layered_output.h"

namespace pbtool {

class ReportOutput final : public Sink {
 public:
  ReportOutput(const std::string& path, Reporter& reporter)
      : path_(path), output_(path, compression_for_output(path)), reporter_(reporter) {}

  bool is_terminal() const { return output_.file().is_terminal(); }
  size_t width() const { return output_.file().width(); }

  // `when` is the value of --color.
  bool has_color(std::string_view when) const;

  void write(std::string_view bytes) override;
  void flush() override { output_.flush(); }
  void finish() override { output_.finish(); }

  // What could be made of damaged input is worth a new file, but never worth an old one.
  void finish(bool is_sound);

 private:
  std::string path_;
  LayeredOutput output_;
  Reporter& reporter_;
};

// `to` if it is given, or else the format that the output's name ends in, or else "text".
std::string report_format(const std::string& to, const std::string& path);

void write_report(const std::string& path, std::string_view text, Reporter& reporter);

// Says why a file was not replaced.
Diagnostic left_as_it_was(const std::string& path);

}  // namespace pbtool
