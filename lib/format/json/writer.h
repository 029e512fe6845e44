// JSON's punctuation and indentation, written straight into a Buffer.
#pragma once

#include <cstring>
#include <string_view>

#include "base/buffer.h"
#include "base/quote.h"
#include "schema/name.h"

namespace pbtool {

class JsonWriter {
 public:
  JsonWriter(Buffer& out, bool pretty) : out_(out), pretty_(pretty) {}

  Buffer& out() { return out_; }
  size_t indentation() const { return indent_; }

  // To the top, or into an array that another writer has opened.
  void reset(size_t indentation = 0, bool is_first = true) {
    indent_ = indentation;
    first_ = is_first;
  }

  void open(char bracket) {
    out_.push(bracket);
    indent_ += 2;
    first_ = true;
  }

  void close(char bracket) {
    indent_ -= 2;
    if (pretty_ && !first_) new_line();
    out_.push(bracket);
    first_ = false;
  }

  // Call before each element of an array, and before a key that is written by hand.
  void next() {
    if (!first_) out_.push(',');
    if (pretty_) new_line();
    first_ = false;
  }

  // Call after a key that is written by hand.
  void colon() {
    out_.push(':');
    if (pretty_) out_.push(' ');
  }

  void key(std::string_view name) {
    next();
    append_json_string(out_, name);
    colon();
  }

  // `quoted` is already a JSON string.
  void key(const Name& quoted) {
    if (pretty_) [[unlikely]] {
      return pretty_key(quoted);
    }
    char* at = out_.reserve(quoted.room() + 2);
    *at = ',';
    at = quoted.write(at + (first_ ? 0 : 1));
    *at = ':';
    out_.commit(at + 1);
    first_ = false;
  }

 private:
  [[gnu::noinline]] void pretty_key(const Name& quoted) {
    next();
    out_.append(quoted.view());
    colon();
  }

  [[gnu::noinline]] void new_line() {
    char* at = out_.reserve(1 + indent_);
    *at++ = '\n';
    std::memset(at, ' ', indent_);
    out_.commit(at + indent_);
  }

  Buffer& out_;
  bool pretty_;
  bool first_ = true;
  size_t indent_ = 0;
};

}  // namespace pbtool
