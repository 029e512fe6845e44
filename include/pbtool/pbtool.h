// pbtool as a library: convert, read, write and compare protobuf messages with no generated code. This header
// includes the others, and adds two classes that work on plain strings.
//
//   find_package(pbtool REQUIRED)
//   target_link_libraries(app PRIVATE pbtool::pbtool)
//
// Formats, framings and types go by the names that the command line takes. Nothing here prints or exits. One
// object serves one thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pbtool/commands.h"
#include "pbtool/streams.h"

namespace pbtool {

// Converts messages of one type.
class MessageCodec {
 public:
  // `schemas` are paths, as for --schema. The bundled types need none.
  explicit MessageCodec(std::string_view type, const std::vector<std::string>& schemas = {});
  MessageCodec(MessageCodec&& other) noexcept;
  MessageCodec& operator=(MessageCodec&& other) noexcept;
  ~MessageCodec();

  // `from` and `to` are "binary", "text", "json" or "yaml".
  std::string convert(std::string_view message, std::string_view from, std::string_view to);

  // What the last call, or else the loading of the schemas, had to leave out or found odd.
  const std::vector<std::string>& warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Reads the binary records of a file as they arrive, in little memory. gzip, zlib and zstd are detected.
class RecordFile {
 public:
  // "-" is standard input. Without a framing, one that identifies itself is detected; else the file is one
  // record.
  explicit RecordFile(const std::string& path, std::string_view framing = {});
  RecordFile(RecordFile&& other) noexcept;
  RecordFile& operator=(RecordFile&& other) noexcept;
  ~RecordFile();

  // Nothing at the end. The bytes are valid until the next call.
  std::optional<std::string_view> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pbtool
