#include "base/source_text.h"

#include <algorithm>

#include "base/format.h"
#include "base/quote.h"
#include "base/threads.h"
#include "base/utf8.h"

namespace pbtool {

using namespace std::string_view_literals;

namespace {

// Of whole pieces that are UTF-8. This is the first pass over a mapped file, so the threads share its page
// faults too.
size_t size_of_valid_start(std::string_view bytes, size_t threads) {
  constexpr size_t kPiece = size_t{2} << 20;
  const auto start_of = [bytes](size_t piece) { return character_start(bytes, piece * kPiece); };
  if (bytes.size() < 2 * kPiece) return 0;
  OrderedWork work = {bytes.size() / kPiece, threads, {}, {}};
  std::vector<char> is_valid(work.slots());
  size_t size = 0;
  work.make = [&](size_t piece, size_t /*thread*/, size_t slot) {
    is_valid[slot] = is_utf8(bytes.substr(start_of(piece), start_of(piece + 1) - start_of(piece))) ? 1 : 0;
  };
  work.take = [&](size_t piece, size_t slot) {
    if (is_valid[slot] != 0) size = start_of(piece + 1);
    return is_valid[slot] != 0;
  };
  work.run();
  return size;
}

}  // namespace

std::optional<std::string_view> wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  // Without a mark, ASCII shows as text with a zero beside every byte.
  const std::string_view start = bytes.substr(0, 16);
  if (start.size() < 4) return std::nullopt;
  const size_t zero_side = start[0] == 0 ? 0 : 1;
  for (size_t i = 0; i < start.size(); ++i) {
    if (i % 2 == zero_side ? start[i] != 0 : !is_plain_text(start.substr(i, 1))) return std::nullopt;
  }
  return "UTF-16";
}

void refuse_wide_encoding(std::string_view bytes) {
  if (const auto encoding = wide_encoding(bytes)) {
    fail(format("the text is {}, not UTF-8", *encoding),
         format("save it as UTF-8, or convert it with: iconv -f {} -t UTF-8", *encoding));
  }
}

std::string_view checked_text(std::string_view bytes, size_t threads) {
  refuse_wide_encoding(bytes);
  bytes = without_byte_order_mark(bytes);
  const size_t start = threads > 1 ? size_of_valid_start(bytes, threads) : 0;
  size_t bad = find_invalid_utf8(bytes.substr(start));
  if (bad == std::string_view::npos) return bytes;
  bad += start;
  Diagnostic diagnostic = {
      .cause = format("the text is not UTF-8: it has the byte {:#04x}", static_cast<uint8_t>(bytes[bad])),
      .remedy = "if it is in an encoding such as Latin-1 or Windows-1252, save it as UTF-8"};
  set_position(diagnostic, bytes, bytes.data() + bad);
  throw Error(std::move(diagnostic));
}

std::string with_line_feeds(std::string_view text) {
  std::string result(text);
  for (size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (text.substr(at + 1, 1) != "\n") result[at] = '\n';
  }
  return result;
}

uint64_t count_line_feeds(std::string_view text) {
  return count_matches(text.data(), text.data() + text.size(), [](Block b) { return b == '\n'; });
}

void TextPlace::pass(std::string_view text) {
  const uint64_t lines = count_line_feeds(text);
  line += lines;
  column =
      lines == 0 ? column + count_characters(text) : 1 + count_characters(text.substr(text.rfind('\n') + 1));
}

void TextPlace::shift(Diagnostic& diagnostic) const {
  if (diagnostic.line <= 1) diagnostic.column = std::max<uint64_t>(diagnostic.column, 1) + column - 1;
  diagnostic.line = std::max<uint64_t>(diagnostic.line, 1) + line - 1;
}

void set_position(Diagnostic& diagnostic, std::string_view text, const char* at) {
  TextPlace place;
  place.pass({text.data(), at});
  diagnostic.line = place.line;
  diagnostic.column = place.column;
}

std::string describe_character(std::string_view rest) {
  if (rest.empty()) return "the end of the input";
  const auto [code, size] = read_character(rest.data(), rest.data() + rest.size());
  const auto number = static_cast<uint32_t>(code);
  if (size == 0) return format("the byte {:#04x}", static_cast<uint8_t>(rest[0]));
  if (code >= 0x2018 && code <= 0x201F) return format("a typographic quote (U+{:04X})", number);
  if (code == 0xA0 || code == 0x202F) return format("a no-break space (U+{:04X})", number);
  if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
    return format("a typographic dash (U+{:04X})", number);
  if (code == 0xFEFF) return "a byte order mark (U+FEFF)";
  if (code == '\n' || code == '\r') return "the end of the line";
  if (is_control(code)) return format("a control character (U+{:04X})", number);
  if (code == '"') return "a double quote";
  if (code == '\'') return "a single quote";
  const std::string shown = quote(rest.substr(0, size));
  return size == 1 ? shown : format("{} (U+{:04X})", shown, number);
}

}  // namespace pbtool
