#include "format/shared_printing.h"

#include <deque>

#include "base/threads.h"
#include "format/codec.h"
#include "message/unknown.h"

namespace pbtool {
namespace {

struct PrintHelper {
  PrintHelper(const Reader& parent, const std::function<PrintPiece(Reader&, Buffer&)>& make_printer)
      : reader(parent, warnings), print(make_printer(reader, out)) {}

  Warnings warnings;
  Reader reader;
  Buffer out;
  PrintPiece print;
};

struct PrintResult {
  Buffer text;
  Reader::Tally tally;
  bool is_clean = false;
};

}  // namespace

void print_pieces(const FieldView& list, Reader& reader, Buffer& out, size_t threads, const PrintPiece& own,
                  const std::function<PrintPiece(Reader&, Buffer&)>& make_printer) {
  const std::vector<FieldView::Piece> pieces = list.pieces();
  OrderedWork work = {pieces.size(), std::min(threads, kMostThreads), {}, {}};
  std::deque<PrintHelper> helpers;
  while (helpers.size() < work.threads) helpers.emplace_back(reader, make_printer);
  std::vector<PrintResult> results(work.slots());

  work.make = [&](size_t piece, size_t thread, size_t slot) {
    PrintHelper& helper = helpers[thread];
    PrintResult& result = results[slot];
    result.is_clean = false;
    // The output of a huge element is not held in memory.
    if (pieces[piece].size > 16 * FieldView::kPieceSize) return;
    try {
      helper.out.clear();
      helper.reader.tally() = {};
      helper.print(pieces[piece], piece == 0);
    } catch (const std::exception&) {
      return;
    }
    result.text.swap(helper.out);
    result.tally = helper.reader.tally();
    result.is_clean = helper.warnings.take().empty();
  };
  work.take = [&](size_t piece, size_t slot) {
    const PrintResult& result = results[slot];
    if (result.is_clean) {
      out.append_large(result.text.view());
      reader.tally().known += result.tally.known;
      reader.tally().unknown += result.tally.unknown;
    } else {
      own(pieces[piece], piece == 0);
    }
    return true;
  };
  work.run();
}

const Field& count_field() {
  static const Field field = stand_in(Kind::kUint64);
  return field;
}

}  // namespace pbtool
