#include "format/shared_parsing.h"

#include <deque>

#include "base/threads.h"

namespace pbtool {
namespace {

constexpr size_t kPieceSize = size_t{256} << 10;

struct ParseHelper {
  Warnings warnings;
  std::unique_ptr<ListParser> parser;
};

struct ParseResult {
  const char* start = nullptr;  // nullptr if nothing was parsed
  const char* end = nullptr;
  Buffer elements;
};

// A helper sees no more than two pieces, so a huge element is left to the caller, which can share out the
// lists in it.
void parse_piece(ParseHelper& helper, const Field& field, std::string_view text, const char* stop,
                 ParseResult& result) {
  Scanner& scanner = helper.parser->scanner();
  MessageBuilder& builder = helper.parser->builder();
  scanner.start_unchecked(text);
  builder.start(*field.owner);
  builder.select(field);
  size_t good_size = 0;
  result.end = text.data();
  try {
    // What ends with the helper's view may go on past it.
    while (result.end < stop && helper.parser->parse_next(field, stop) && !scanner.at_end() &&
           helper.warnings.pending().empty() && builder.is_checked()) {
      result.end = scanner.rest().data();
      good_size = builder.first_elements().size();
    }
  } catch (const std::exception&) {
    // The caller will meet it too.
  }
  // This may have been a wrong guess, so what it warned of must be able to stop a later piece.
  helper.warnings = {};
  result.elements.append(builder.first_elements().substr(0, good_size));
  result.start = text.data();
}

}  // namespace

void SharedParsing::parse(ListParser& parser, const Field& field, std::string_view sign, size_t offset) {
  Scanner& scanner = parser.scanner();
  const std::string_view rest = scanner.rest();
  const char* const end = rest.data() + rest.size();
  next_try_ = end;  // for the lists inside the elements that this thread parses meanwhile
  OrderedWork work = {rest.size() / kPieceSize, std::min(options_.threads, kMostThreads), {}, {}};
  ParseOptions options = options_;
  options.threads = 1;
  options.limits.max_depth = parser.builder().depth_left();
  std::deque<ParseHelper> helpers(work.threads);
  for (ParseHelper& helper : helpers) helper.parser = parser.make_helper(options, helper.warnings);
  std::vector<ParseResult> results(work.slots());

  work.make = [&](size_t piece, size_t thread, size_t slot) {
    ParseResult& result = results[slot];
    result.start = nullptr;
    result.elements.clear();
    const std::string_view view = rest.substr(piece * kPieceSize, 2 * kPieceSize);
    const size_t found = piece == 0 ? 0 : view.substr(0, kPieceSize).find(sign);
    try {
      if (found != std::string_view::npos)
        parse_piece(helpers[thread], field, view.substr(piece == 0 ? 0 : found + offset),
                    view.data() + kPieceSize + offset, result);
    } catch (const std::bad_alloc&) {
      result.start = nullptr;
    }
  };
  size_t misses = 0;
  work.take = [&](size_t /*piece*/, size_t slot) {
    const ParseResult& result = results[slot];
    while (result.start != nullptr && scanner.rest().data() < result.start) {
      if (!parser.parse_next(field, result.start)) return false;
    }
    const bool is_hit = scanner.rest().data() == result.start && result.end != result.start;
    if (is_hit) {
      parser.builder().add_elements(result.elements.view());
      scanner.rewind(result.end);
    }
    misses = is_hit ? 0 : misses + 1;
    return misses < work.slots();
  };
  work.run();
  // A try that came to little is not repeated soon.
  const bool has_paid =
      static_cast<size_t>(scanner.rest().data() - rest.data()) >= kLeastRest && misses < work.slots();
  next_try_ = scanner.rest().data() + std::min(has_paid ? 0 : 8 * kLeastRest, scanner.rest().size());
}

}  // namespace pbtool
