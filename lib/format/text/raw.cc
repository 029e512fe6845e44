#include "format/text/raw.h"

#include "base/format.h"
#include "base/utf8.h"
#include "format/text/numbered_parser.h"
#include "format/text/numbered_printer.h"
#include "format/text/syntax.h"
#include "message/unknown.h"

namespace pbtool {
namespace {

void print_in_pieces(Lines& lines, std::string_view bytes, std::string_view comment) {
  constexpr size_t kPiece = 32;
  for (size_t at = 0; at < bytes.size(); at += kPiece)
    print_bytes_as_they_are(lines, bytes.substr(at, kPiece), at == 0 ? comment : "");
}

// A message that is cut short is just more bytes after its tag and length, so its fields can still be shown.
void print_damaged(Lines& lines, std::string_view bytes, uint32_t depth_left) {
  Cursor cursor(bytes, depth_left);
  WireField field;
  const WireStatus status = cursor.skip_fields(field);
  const std::string_view rest = cursor.rest();
  print_numbered(lines, bytes.substr(0, bytes.size() - rest.size()), depth_left, Comments::kOtherReadings);
  if (rest.empty()) return;
  const std::string cause = cursor.describe(status, field);
  const std::optional<std::string_view> inner =
      depth_left == 0 ? std::nullopt : fields_in_unfinished(rest, field);
  if (!inner) return print_in_pieces(lines, rest, cause);
  print_bytes_as_they_are(lines, rest.substr(0, rest.size() - inner->size()),
                          field.type == WireType::kGroup
                              ? format("group {} starts, but is not whole", field.number)
                              : format("field {}, {}", field.number, cause));
  lines.indent();
  print_damaged(lines, *inner, depth_left - 1);
}

class RawParser final : public Parser {
 public:
  explicit RawParser(const Limits& limits) : limits_(limits) {}

  std::string_view parse(const MessageType& /*type*/, std::string_view input) override {
    out_.clear();
    lexer_.start(input);
    try {
      if (is_unframed(input)) {
        lexer_.take('!');
        lexer_.peek();
        lexer_.identifier();
      }
      for_each_top_field(lexer_, [this] {
        if (!at_numbered_field(lexer_))
          lexer_.fail_expected("a field number", "for fields by name, give --type in place of --raw");
        parse_numbered_field(lexer_, out_, limits_, limits_.max_depth);
      });
    } catch (Error& error) {
      lexer_.place(error.diagnostic());
      throw;
    }
    return out_.view();
  }

 private:
  Limits limits_;
  TextLexer lexer_;
  Buffer out_;
};

}  // namespace

void print_raw(Buffer& out, std::string_view bytes, const WrappedFields& wrapped, uint32_t depth_left) {
  Lines lines(out);
  const std::string_view fields = wrapped.fields;
  const auto start = static_cast<size_t>(fields.data() - bytes.data());
  if (start != 0) print_bytes_as_they_are(lines, bytes.substr(0, start), wrapped.comment);
  print_damaged(lines, fields, depth_left);
  lines.reset();
  print_in_pieces(lines, bytes.substr(start + fields.size()), "");
}

void print_unframed(Buffer& out, std::string_view bytes) {
  out.append(format("{}  # the framing is damaged from here on\n", kUnframed));
  Lines lines(out);
  print_in_pieces(lines, bytes, "");
}

bool is_unframed(std::string_view text) {
  TextLexer lexer;
  lexer.start(text);
  return lexer.peek() == '!' && lexer.rest().starts_with(kUnframed);
}

bool starts_as_raw_text(std::string_view start) {
  constexpr size_t kExamined = 256;
  start = without_byte_order_mark(start).substr(0, kExamined);
  const std::string_view text = trim(start);
  const size_t after_number = text.find_first_not_of("0123456789 ");
  return !has_control_bytes(start) && after_number != std::string_view::npos &&
         std::string_view(after_number == 0 ? "!#-" : ":{<").find(text[after_number]) !=
             std::string_view::npos;
}

std::unique_ptr<Parser> make_raw_parser(const Limits& limits) { return std::make_unique<RawParser>(limits); }

}  // namespace pbtool
