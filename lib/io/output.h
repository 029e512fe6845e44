// Where results go: standard output, or a file that is replaced only once all of it has been written.
#pragma once

#include <string>
#include <string_view>

#include "base/buffer.h"

namespace pbtool {

// Thrown when whoever was reading the output has gone. It is no error.
struct ClosedPipe {};

class Output final : public Sink {
 public:
  // "" and "-" are standard output. A device or pipe is written directly, and a symlink's target is replaced.
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() override;

  void write(std::string_view bytes) override;
  void finish() override;

  bool is_terminal() const;

  // In characters: the terminal's, or else $COLUMNS, or else 100.
  size_t width() const;

  // Whether a failure takes back all that was written.
  bool is_atomic() const { return !temporary_.empty(); }

  // Whether finish() would take the place of a file.
  bool replaces_file() const { return replaces_file_; }

 private:
  void open_temporary();

  std::string name_;
  std::string target_;
  std::string temporary_;
  int descriptor_ = -1;
  bool replaces_file_ = false;
};

// Removes the files that unfinished Outputs are writing. For signal handlers, in which it is safe to call.
void remove_unfinished_output();

// Throws if writing to `output` would replace the plain file `input`, which may be "-".
void refuse_to_replace(const std::string& input, const std::string& output);
void write_file(const std::string& path, std::string_view bytes);

}  // namespace pbtool
