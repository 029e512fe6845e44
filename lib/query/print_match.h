// Prints what a path selected, whichever kind of thing it is.
#pragma once

#include "format/codec.h"
#include "query/selector.h"

namespace pbtool {

inline void print_match(Printer& printer, const Match& match) {
  if (match.map != nullptr) return printer.print_entries(*match.map);
  if (match.message != nullptr) return printer.print(*match.message, match.value);
  printer.print_scalar(*match.field, match.value);
}

}  // namespace pbtool
