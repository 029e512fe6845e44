// Prints one long list on several threads.
//
// Each thread prints pieces of it with a reader of its own. A piece that gives a warning or an error there is
// printed again by the caller, which knows the path to it. So the output and the messages are those of one
// thread.
#pragma once

#include <functional>

#include "base/buffer.h"
#include "message/view.h"

namespace pbtool {

// Prints the elements of a piece. The flag says whether it starts the list.
using PrintPiece = std::function<void(const FieldView::Piece&, bool)>;

// Whether a list is long enough to gain.
inline bool is_worth_sharing(const FieldView& list, const Reader& reader, size_t threads) {
  return list.is_long() && threads > 1 && !list.field().closed_enum && reader.depth_left() > 1;
}

// `own` prints with `reader` to `out`; `make_printer` makes the like of it for another thread.
void print_shared(const FieldView& list, Reader& reader, Buffer& out, size_t threads, const PrintPiece& own,
                  const std::function<PrintPiece(Reader&, Buffer&)>& make_printer);

}  // namespace pbtool
