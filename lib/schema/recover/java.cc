// Java class files (JVM specification, 4.4).
#include <array>

#include "schema/recover/recover.h"

namespace pbtool {
namespace {

constexpr size_t kPoolCountAt = 8;
constexpr uint8_t kUtf8 = 1;
constexpr uint8_t kLong = 5;
constexpr uint8_t kDouble = 6;
constexpr uint8_t kString = 8;

// The size of a constant after its tag, by tag. A Utf8 constant's text comes on top. 0 for tags that do not
// exist.
constexpr std::array<uint8_t, 21> kConstantSizes = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                    4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

size_t number_at(std::string_view bytes, size_t at) {
  return static_cast<uint8_t>(bytes[at]) * size_t{256} + static_cast<uint8_t>(bytes[at + 1]);
}

// A descriptor's string has one character for each byte. NUL, and those from 0x80, take two bytes in the
// file.
void append_as_bytes(std::string& out, std::string_view modified_utf8) {
  for (size_t i = 0; i < modified_utf8.size(); ++i) {
    const char lead = modified_utf8[i];
    const bool is_pair = (lead & 0xE0) == 0xC0 && i + 1 < modified_utf8.size();
    out += is_pair ? static_cast<char>((lead & 0x03) << 6 | (modified_utf8[++i] & 0x3F)) : lead;
  }
}

}  // namespace

// A Mach-O file for several processors has the same magic, then a small count where a class has its version.
bool is_class_file(std::string_view bytes) {
  constexpr size_t kFirstVersion = 45;
  return bytes.size() > kPoolCountAt + 2 && bytes.starts_with("\xCA\xFE\xBA\xBE") &&
         number_at(bytes, 6) >= kFirstVersion;
}

// A long descriptor is several string constants, which the compiler lists in the order of their use.
void scan_class_file(std::string_view bytes, Descriptors& found) {
  if (bytes.find(".proto") == std::string_view::npos) return;
  std::vector<std::string_view> texts(number_at(bytes, kPoolCountAt));
  std::vector<size_t> literals;
  size_t at = kPoolCountAt + 2;
  for (size_t index = 1; index < texts.size() && at + 3 <= bytes.size(); ++index) {
    const auto tag = static_cast<uint8_t>(bytes[at++]);
    if (tag >= kConstantSizes.size() || kConstantSizes[tag] == 0) return;
    if (tag == kUtf8) texts[index] = bytes.substr(at + 2, number_at(bytes, at));
    if (tag == kString) literals.push_back(number_at(bytes, at));
    at += kConstantSizes[tag] + texts[index].size();
    if (tag == kLong || tag == kDouble) ++index;
  }
  std::string joined;
  for (const size_t index : literals) append_as_bytes(joined, index < texts.size() ? texts[index] : "");
  scan_bytes(joined, found);
}

}  // namespace pbtool
