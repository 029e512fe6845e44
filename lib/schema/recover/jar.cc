// The zip archives that hold class files, other such archives or Python source.
#include <unzip.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/error.h"
#include "base/format.h"
#include "base/limits.h"
#include "schema/recover/recover.h"

namespace pbtool {
namespace {

struct ArchiveBytes {
  std::string_view bytes;
  uint64_t position = 0;
};

// minizip opens files by name, and a jar inside a jar has none. With these it reads from memory.
zlib_filefunc64_def functions_for(ArchiveBytes& source) {
  zlib_filefunc64_def functions = {};
  functions.opaque = &source;
  functions.zopen64_file = [](void* opaque, const void*, int) { return opaque; };
  functions.zread_file = [](void* opaque, void*, void* to, unsigned long size) -> unsigned long {
    auto& [bytes, position] = *static_cast<ArchiveBytes*>(opaque);
    const size_t count = bytes.copy(static_cast<char*>(to), size, std::min<uint64_t>(position, bytes.size()));
    position += count;
    return count;
  };
  functions.ztell64_file = [](void* opaque, void*) -> ZPOS64_T {
    return static_cast<ArchiveBytes*>(opaque)->position;
  };
  functions.zseek64_file = [](void* opaque, void*, ZPOS64_T offset, int origin) -> long {
    auto& [bytes, position] = *static_cast<ArchiveBytes*>(opaque);
    position = offset + (origin == ZLIB_FILEFUNC_SEEK_END   ? bytes.size()
                         : origin == ZLIB_FILEFUNC_SEEK_CUR ? position
                                                            : 0);
    return 0;
  };
  functions.zclose_file = functions.zerror_file = [](void*, void*) { return 0; };
  return functions;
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

// A jar may have a script in front that launches it.
bool is_zip(std::string_view bytes) {
  constexpr std::string_view kEntry = "PK\x03\x04";
  return bytes.starts_with(kEntry) ||
         (bytes.starts_with("#!") && bytes.find(kEntry) != std::string_view::npos);
}

void scan_zip(std::string_view bytes, Descriptors& found, int embedded_types) {
  ArchiveBytes source = {bytes};
  zlib_filefunc64_def functions = functions_for(source);
  const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen2_64("", &functions), unzClose);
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
      if (embedded_types < kMostNesting) scan_zip(content, found, embedded_types + 1);
    } else {
      scan_source(content, found);
    }
  }
}

}  // namespace pbtool
