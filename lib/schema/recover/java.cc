// Compiled Java: class files (JVM specification, 4.4) and the zip archives that hold them.
#include <unzip.h>

#include <array>
#include <cstdio>
#include <memory>

#include "base/error.h"
#include "base/format.h"
#include "base/limits.h"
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

std::string read_entry(unzFile archive, const std::string& name) {
  std::string content;
  std::array<char, 65536> chunk;
  int count = unzOpenCurrentFile(archive) == UNZ_OK ? 1 : -1;
  while (count > 0 && (count = unzReadCurrentFile(archive, chunk.data(), chunk.size())) > 0) {
    content.append(chunk.data(), static_cast<size_t>(count));
    if (content.size() > Limits().max_size) fail(format("{} in the archive is too large", name));
  }
  if (count < 0 || unzCloseCurrentFile(archive) != UNZ_OK) fail(format("{} in the archive is damaged", name));
  return content;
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

// A jar may have a script in front that launches it.
bool is_zip(std::string_view bytes) {
  constexpr std::string_view kEntry = "PK\x03\x04";
  return bytes.starts_with(kEntry) ||
         (bytes.starts_with("#!") && bytes.find(kEntry) != std::string_view::npos);
}

void scan_zip(std::string_view bytes, Descriptors& found, int nesting) {
  // minizip opens files by name, and a jar inside a jar has none.
  const std::unique_ptr<FILE, int (*)(FILE*)> copy(std::tmpfile(), std::fclose);
  if (!copy || std::fwrite(bytes.data(), 1, bytes.size(), copy.get()) != bytes.size() ||
      std::fflush(copy.get()) != 0) {
    fail_system("", "make a temporary copy of the archive");
  }
  const std::unique_ptr<void, int (*)(unzFile)> archive(
      unzOpen64(format("/dev/fd/{}", fileno(copy.get())).c_str()), unzClose);
  if (!archive) fail("the archive is damaged or cut short");
  constexpr int kMostNesting = 2;
  for (int status = unzGoToFirstFile(archive.get()); status == UNZ_OK;
       status = unzGoToNextFile(archive.get())) {
    std::array<char, 4096> name_text = {};
    unzGetCurrentFileInfo64(archive.get(), nullptr, name_text.data(), name_text.size() - 1, nullptr, 0,
                            nullptr, 0);
    const std::string name = name_text.data();
    if (!name.ends_with(".class") && !name.ends_with(".jar") && !name.ends_with("_pb2.py")) continue;
    const std::string content = read_entry(archive.get(), name);
    if (is_class_file(content)) {
      scan_class_file(content, found);
    } else if (is_zip(content)) {
      if (nesting < kMostNesting) scan_zip(content, found, nesting + 1);
    } else {
      scan_source(content, found);
    }
  }
}

}  // namespace pbtool
