#include "io/text_encoding.h"

#include <exception>
#include <utility>

#include "base/ascii.h"
#include "base/base64.h"
#include "base/error.h"
#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"

namespace pbtool {
namespace {

[[noreturn]] void fail_at(std::string_view text, size_t at, std::string cause, std::string remedy = {}) {
  Diagnostic diagnostic = {.cause = std::move(cause), .remedy = std::move(remedy)};
  set_position(diagnostic, text, text.data() + at);
  throw Error(std::move(diagnostic));
}

size_t decode_hex(Buffer& out, std::string_view text, bool is_last, size_t& open_digits) {
  for (size_t at = 0; at < text.size();) {
    const size_t earlier = std::exchange(open_digits, 0);
    if (earlier == 0 &&
        (is_space(text[at]) || std::string_view(",:]}").find(text[at]) != std::string_view::npos)) {
      ++at;
      continue;
    }
    if (earlier == 0 && (text[at] == '[' || text[at] == '{')) {
      const std::string_view first =
          text.substr(std::min(text.find_first_not_of(" \t\r\n", at + 1), text.size()), 2);
      if (first.size() < 2 && !is_last) return at;
      if (lower_case(first) != "0x" && first.find_first_of("]}") != 0)
        fail_at(text, at, "the numbers in this list may be decimal, since they have no 0x",
                "if they are hex, leave out the brackets");
      ++at;
      continue;
    }
    const size_t word = at;
    const bool prefixed = earlier == 0 && (text[at] == '0' || text[at] == '\\') && at + 1 < text.size() &&
                          to_lower(text[at + 1]) == 'x';
    const size_t start = prefixed ? at + 2 : at;
    for (at = start; at < text.size() && hex_value(text[at]) >= 0;) ++at;
    const size_t digits = earlier + at - start;
    const std::string_view rest = text.substr(at);
    // In a dump the first column is an offset. Taken for data, it would change the message in silence.
    if (digits > 2 && rest.starts_with(": "))
      fail_at(text, at, "this is a dump with offsets, not plain hex", "turn it back into bytes with: xxd -r");
    for (size_t i = start; i + 1 < at; i += 2)
      out.push(static_cast<char>(hex_value(text[i]) << 4 | hex_value(text[i + 1])));
    if (!is_last && (rest.empty() || rest == ":" || rest == "-" || (digits == 0 && rest == "\\"))) {
      open_digits = digits - digits % 2;
      return digits < 2 ? word : at - digits % 2;
    }
    if (digits == 0 || (!rest.empty() && is_letter(rest[0])))
      fail_at(text, at, format("expected a hex digit, found {}", describe_character(rest)));
    if (prefixed && digits == 1) {
      out.push(static_cast<char>(hex_value(text[start])));
    } else if (digits % 2 != 0) {
      fail_at(text, at - 1, "a hex digit is left over: each byte takes two");
    }
    // Only between digits, so that a minus sign is still an error.
    if (rest.size() > 1 && rest[0] == '-' && hex_value(rest[1]) >= 0) ++at;
  }
  return text.size();
}

size_t decode_wrapped_base64(Buffer& out, std::string_view text, bool is_last, size_t& /*open_digits*/) {
  constexpr size_t kGroup = 4;
  std::string group;
  size_t first_digit = 0;
  const auto end_group = [&] {
    if (decode_base64(out, group) != std::string_view::npos)
      fail_at(text, first_digit, "a base64 digit is left over: the text is cut short or has one too many");
    group.clear();
  };
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_base64_digit(text[at])) {
      if (group.empty()) first_digit = at;
      group += text[at];
    } else if (text[at] != '=' && !is_space(text[at])) {
      fail_at(text, at, format("expected a base64 digit, found {}", describe_character(text.substr(at))),
              text[at] == '%' ? std::string(kPercentRemedy) : "");
    }
    if (text[at] == '=' || group.size() == kGroup) end_group();
  }
  if (is_last) end_group();
  return group.empty() ? text.size() : first_digit;
}

class DecodingSource final : public Source {
 public:
  DecodingSource(Input text, const TextEncoding& encoding) : text_(std::move(text)), encoding_(encoding) {}

  // A piece at a time, since the window on a plain file is all of it.
  bool read(Buffer& out) override {
    if (text_.is_complete() && text_.window().empty()) return false;
    if (is_waiting_) text_.read_more();
    const std::string_view piece = text_.window().substr(0, piece_size_);
    is_waiting_ = piece.size() == text_.window().size();
    try {
      const size_t size =
          encoding_.decode_piece(out, piece, is_waiting_ && text_.is_complete(), open_digits_);
      if (size == 0 && !is_waiting_) piece_size_ *= 2;
      place_.pass(piece.substr(0, size));
      text_.consume(size);
      text_.release_before(text_.offset());
    } catch (Error& error) {
      place_.shift(error.diagnostic());
      throw;
    }
    return true;
  }

  bool is_ready() override { return !is_waiting_ || text_.is_ready(); }
  void cancel() override { text_.cancel(); }

 private:
  Input text_;
  const TextEncoding& encoding_;
  TextPlace place_;
  size_t piece_size_ = kReadSize;
  size_t open_digits_ = 0;
  bool is_waiting_ = false;  // for more text, since all that could be has been decoded
};

// `Spell` turns each `kGroup` bytes into text of their own.
template <void (*Spell)(Buffer&, std::string_view), size_t kGroup>
class Encoder final : public Sink {
 public:
  explicit Encoder(Sink& out) : out_(out) {}
  static std::unique_ptr<Sink> make(Sink& out) { return std::make_unique<Encoder>(out); }

  void write(std::string_view bytes) override {
    constexpr size_t kChunk = size_t{1} << 20;
    for (size_t at = 0; at < bytes.size(); at += kChunk) {
      held_ += bytes.substr(at, kChunk);
      pass_on(held_.size() - held_.size() % kGroup);
    }
  }

  void flush() override { out_.flush(); }

  void finish() override {
    pass_on(held_.size());
    out_.write("\n");
    out_.finish();
  }

 private:
  void pass_on(size_t size) {
    text_.clear();
    Spell(text_, std::string_view(held_).substr(0, size));
    held_.erase(0, size);
    out_.write(text_.view());
  }

  Sink& out_;
  std::string held_;
  Buffer text_;
};

}  // namespace

void append_hex(Buffer& out, std::string_view bytes) {
  char* at = out.reserve(2 * bytes.size());
  for (const char byte : bytes) {
    *at++ = hex_digit(static_cast<uint8_t>(byte) >> 4);
    *at++ = hex_digit(static_cast<uint8_t>(byte));
  }
  out.commit(at);
}

std::string TextEncoding::decode(std::string_view text) const {
  Buffer bytes;
  size_t open_digits = 0;
  decode_piece(bytes, checked_text(text), true, open_digits);
  return std::string(bytes.view());
}

Input TextEncoding::decoded(Input&& text) const {
  constexpr size_t kLongestMark = 4;
  const std::string_view start = text.peek(kLongestMark);
  refuse_wide_encoding(start);
  text.consume(start.size() - without_byte_order_mark(start).size());
  return Input(std::make_unique<DecodingSource>(std::move(text), *this));
}

const TextEncoding kHexEncoding = {decode_hex, Encoder<append_hex, 1>::make, "\r\n"};
const TextEncoding kBase64Encoding = {decode_wrapped_base64, Encoder<append_base64, 3>::make, " \t\r\n"};

}  // namespace pbtool
