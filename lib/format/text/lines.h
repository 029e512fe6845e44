// The layout of text format: one field a line, two spaces a level.
#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/plain_string.h"

namespace pbtool {

class Lines {
 public:
  explicit Lines(Buffer& out) : out_(out) {}

  Buffer& out() { return out_; }
  size_t indentation() const { return indent_; }
  void reset(size_t indentation = 0) { indent_ = indentation; }

  // Starts a line and returns a place for `room` bytes of it, to be committed to out().
  char* start(size_t room) { return write_spaces(out_.reserve(indent_ + kSpacesAtOnce + room), indent_); }

  // Ends a started line, written up to `at`, with an opening bracket. Needs kOpenRoom bytes.
  static constexpr size_t kOpenRoom = 3;
  void open(char* at, char bracket = '{') {
    at[0] = ' ';
    at[1] = bracket;
    at[2] = '\n';
    out_.commit(at + kOpenRoom);
    indent_ += 2;
  }

  // For lines that belong to something without brackets.
  void indent() { indent_ += 2; }

  void close(char bracket = '}') {
    indent_ -= 2;
    char* at = start(2);
    at[0] = bracket;
    at[1] = '\n';
    out_.commit(at + 2);
  }

 private:
  Buffer& out_;
  size_t indent_ = 0;
};

}  // namespace pbtool
