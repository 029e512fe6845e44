// One message on each line, in hex or base64, as logs and the exports of databases have them.
#include "base/ascii.h"
#include "base/base64.h"
#include "base/format.h"
#include "base/utf8.h"
#include "framing/framing.h"
#include "io/text_encoding.h"

namespace pbtool {
namespace {

constexpr std::string_view kEmptyLine = "\"\"";

// Takes off "...", '...' and SQL's X'...'.
std::string_view unquoted(std::string_view line) {
  const size_t start = line.starts_with("X'") || line.starts_with("x'") ? 1 : 0;
  const bool is_quoted =
      line.size() >= start + 2 && (line[start] == '"' || line[start] == '\'') && line.back() == line[start];
  return is_quoted ? line.substr(start + 1, line.size() - start - 2) : line;
}

// JSON loggers escape some of its characters, and URLs others.
void decode_base64_line(Buffer& out, std::string_view line) {
  if (decode_base64(out, line) == std::string_view::npos) return;
  const std::string plain =
      replaced(percent_decoded(line),
               {{"\\/", "/"}, {"\\u003d", "="}, {"\\u003D", "="}, {"\\u002b", "+"}, {"\\u002B", "+"}});
  out.clear();
  const size_t fault = decode_base64(out, plain);
  if (fault == std::string_view::npos) return;
  if (is_base64_digit(plain[fault]) && plain.find_first_not_of('=', fault + 1) == std::string::npos)
    fail("a base64 digit is left over: the line is cut short or has one too many");
  if (is_base64_digit(plain[fault])) fail("the line goes on after its base64 has ended");
  fail(format("expected a base64 digit, found {}", describe_character(std::string_view(plain).substr(fault))),
       "each line has to hold one message and nothing else");
}

// PostgreSQL's COPY doubles the backslash of \x.
void decode_hex_line(Buffer& out, std::string_view line) {
  const std::string plain = percent_decoded(line.substr(line.starts_with("\\\\x") ? 1 : 0));
  if (plain != "\\x" && lower_case(plain.substr(0, 3)) != "0x") out.append(kHexEncoding.decode(plain));
}

template <void (*Decode)(Buffer&, std::string_view)>
class LineFramer final : public Framer {
 public:
  explicit LineFramer(const Limits& /*limits*/) {}

  std::optional<Frame> next(std::string_view window, bool complete) override {
    size_t end = window.substr(0, scanned_ + kLongestSearch).find('\n', scanned_);
    end = std::min(end, window.substr(0, std::min(end, scanned_ + kLongestSearch)).find('\r', scanned_));
    if (end == std::string_view::npos) end = window.find_first_of("\r\n", scanned_);
    scanned_ = end == std::string_view::npos ? window.size() : 0;
    if (window.empty() || (end == std::string_view::npos && !complete)) return std::nullopt;
    scanned_ = 0;
    line_size_ = std::min(end, window.size() - 1) + 1;
    const std::string_view line = trim(without_byte_order_mark(window.substr(0, line_size_)));
    if (line.empty()) return Frame{.size = line_size_, .is_record = false};
    bytes_.clear();
    Decode(bytes_, unquoted(line));
    return Frame{.size = line_size_, .payload = bytes_.view(), .is_copied = true};
  }

  std::optional<Recovery> recover(std::string_view /*window*/, bool /*complete*/) override {
    return Recovery{line_size_, true};
  }

 private:
  // The quick search for a line feed is bounded, since a file may have only carriage returns.
  static constexpr size_t kLongestSearch = size_t{64} << 10;

  size_t scanned_ = 0;
  size_t line_size_ = 0;
  Buffer bytes_;
};

template <void (*Spell)(Buffer&, std::string_view)>
void append_line(Buffer& out, std::string_view payload, const Attributes& /*attributes*/) {
  payload.empty() ? out.append(kEmptyLine) : Spell(out, payload);
  out.push('\n');
}

// The quotes, the prefix of hex, its capitals, base64's alphabet for URLs and the line's end all stay.
template <void (*Spell)(Buffer&, std::string_view)>
void refill_line(Buffer& out, std::string_view frame, std::string_view payload) {
  const std::string_view line = trim(without_byte_order_mark(frame));
  std::string_view digits = unquoted(line);
  Buffer spelled;
  Spell(spelled, payload);
  std::string text(spelled.view());
  if (Spell == append_hex) {
    if (const size_t x = digits.substr(0, 3).find_first_of("xX"); x != std::string_view::npos)
      digits.remove_prefix(x + 1);
    if (digits.find_first_of("ABCDEF") != std::string_view::npos)
      std::transform(text.begin(), text.end(), text.begin(), to_upper);
  } else if (digits.find_first_of("-_") != std::string_view::npos) {
    text = replaced(text, {{"+", "-"}, {"/", "_"}});
  }
  out.append({frame.data(), digits.data()});
  out.append(text.empty() && digits.size() == line.size() ? kEmptyLine : text);
  out.append({digits.data() + digits.size(), frame.data() + frame.size()});
}

}  // namespace

const Framing kBase64LinesFraming = {.name = "lines",
                                     .description = "base64 with a message on each line",
                                     .holds_many = true,
                                     .framer = make_framer<LineFramer<decode_base64_line>>,
                                     .append = append_line<append_base64>,
                                     .encoding = &kBase64Encoding,
                                     .refill = refill_line<append_base64>};

const Framing kHexLinesFraming = {.name = "lines",
                                  .description = "hex with a message on each line",
                                  .holds_many = true,
                                  .framer = make_framer<LineFramer<decode_hex_line>>,
                                  .append = append_line<append_hex>,
                                  .encoding = &kHexEncoding,
                                  .refill = refill_line<append_hex>};

const Framing& framing_in(const Framing& framing, const TextEncoding* encoding, std::string_view option) {
  if (framing.encoding == nullptr) return framing;
  if (encoding == nullptr)
    fail("the framing lines is for hex and base64", format("give {} base64 or hex", option));
  return encoding == &kHexEncoding ? kHexLinesFraming : kBase64LinesFraming;
}

}  // namespace pbtool
