// Prints one long list or map on several threads.
//
// Each thread prints pieces of it with a reader of its own. A piece that gives a warning or an error there is
// printed again by the caller, which knows the path to it. So the output and the messages are those of one
// thread.
#pragma once

#include <functional>

#include "format/codec.h"
#include "message/view.h"

namespace pbtool {

// Prints the elements of a piece. The flag says whether it starts the list.
using PrintPiece = std::function<void(const FieldView::Piece&, bool)>;

// Whether a list is long enough to gain.
inline bool is_worth_sharing(const FieldView& list, const Reader& reader, size_t threads) {
  return list.is_long() && threads > 1 && !list.field().closed_enum && reader.depth_left() > 2;
}

// `own` prints with `reader` to `out`; `make_printer` makes the like of it for another thread.
void print_pieces(const FieldView& list, Reader& reader, Buffer& out, size_t threads, const PrintPiece& own,
                  const std::function<PrintPiece(Reader&, Buffer&)>& make_printer);

// Calls `print(printer, piece, is_first)` with `own` and with other printers of its class, which are made
// from the `leading` arguments, a reader, a buffer and the options.
template <typename Own, typename Print, typename... Leading>
void print_shared(const FieldView& list, Own& own, Reader& reader, Buffer& out, const PrintOptions& options,
                  Print print, const Leading&... leading) {
  const auto printing = [&print](auto printer) -> PrintPiece {
    return
        [&print, printer](const FieldView::Piece& piece, bool is_first) { print(*printer, piece, is_first); };
  };
  PrintOptions alone = options;
  alone.threads = 1;
  print_pieces(list, reader, out, options.threads, printing(&own),
               [&](Reader& other_reader, Buffer& other_out) {
                 return printing(std::make_shared<Own>(leading..., other_reader, other_out, alone));
               });
}

}  // namespace pbtool
