#include "io/armor.h"

#include "base/ascii.h"
#include "base/base64.h"
#include "base/error.h"
#include "base/format.h"
#include "base/source_text.h"

namespace pbtool {
namespace {

[[noreturn]] void fail_at(std::string_view text, size_t at, std::string cause, std::string remedy = {}) {
  Diagnostic diagnostic = {.cause = std::move(cause), .remedy = std::move(remedy)};
  set_position(diagnostic, text, text.data() + at);
  throw Error(std::move(diagnostic));
}

std::string decode_hex(std::string_view input) {
  const std::string_view text = checked_text(input);
  std::string bytes;
  for (size_t at = 0; at < text.size();) {
    if (is_space(text[at]) || text[at] == ',' || text[at] == ':') {
      ++at;
      continue;
    }
    const bool prefixed =
        (text[at] == '0' || text[at] == '\\') && at + 1 < text.size() && to_lower(text[at + 1]) == 'x';
    const size_t start = prefixed ? at + 2 : at;
    for (at = start; at < text.size() && hex_value(text[at]) >= 0;) ++at;
    const size_t digits = at - start;
    if (digits == 0 || (at < text.size() && is_letter(text[at]))) {
      fail_at(text, at, format("expected a hex digit, found {}", describe_character(text.substr(at))));
    }
    // In a dump the first column is an offset. Taken for data, it would change the message in silence.
    if (digits > 2 && text.substr(at).starts_with(": ")) {
      fail_at(text, start, "this is a dump with offsets, not plain hex",
              "turn it back into bytes with: xxd -r");
    }
    if (prefixed && digits == 1) {
      bytes += static_cast<char>(hex_value(text[start]));
      continue;
    }
    if (digits % 2 != 0) fail_at(text, at - 1, "a hex digit is left over: each byte takes two");
    for (size_t i = start; i < at; i += 2)
      bytes += static_cast<char>(hex_value(text[i]) << 4 | hex_value(text[i + 1]));
  }
  return bytes;
}

std::string decode_wrapped_base64(std::string_view input) {
  const std::string_view text = checked_text(input);
  Buffer bytes;
  std::string piece;
  size_t last_digit = 0;
  const auto end_piece = [&] {
    if (decode_base64(bytes, piece) != std::string_view::npos) {
      fail_at(text, last_digit, "a base64 digit is left over: the text is cut short or has one too many");
    }
    piece.clear();
  };
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_base64_digit(text[at])) {
      piece += text[at];
      last_digit = at;
    } else if (text[at] == '=') {
      end_piece();
    } else if (!is_space(text[at])) {
      fail_at(text, at, format("expected a base64 digit, found {}", describe_character(text.substr(at))));
    }
  }
  end_piece();
  return std::string(bytes.view());
}

void append_hex(Buffer& out, std::string_view bytes) {
  char* at = out.reserve(2 * bytes.size());
  for (const char byte : bytes) {
    *at++ = hex_digit(static_cast<uint8_t>(byte) >> 4);
    *at++ = hex_digit(static_cast<uint8_t>(byte));
  }
  out.commit(at);
}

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

const Armor kHexArmor = {decode_hex, Encoder<append_hex, 1>::make};
const Armor kBase64Armor = {decode_wrapped_base64, Encoder<append_base64, 3>::make};

}  // namespace pbtool
