// Puts fields that have just been written in order, where they lie. That is all that a level needs if each
// field was given once, and it is much less work than rewriting the level through a view.
#pragma once

#include "base/buffer.h"
#include "base/stack.h"
#include "message/value.h"

namespace pbtool {

class FieldSorter {
 public:
  // The occurrences of each field must lie together.
  void sort_fields(char* start, const char* end);

  // False, with nothing changed, if an entry is incomplete or a key occurs twice.
  bool sort_entries(const Field& map, char* start, const char* end);

 private:
  // A field, and what it is sorted by.
  struct Span {
    std::string_view bytes;
    Value key;
  };

  void write_spans(char* start);

  Stack<Span> spans_;
  Buffer sorted_;
};

}  // namespace pbtool
