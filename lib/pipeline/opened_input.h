// An input with everything settled that is needed to read its records: decompressed, and with its format,
// framing, schema and type.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "dialect/dialect.h"
#include "io/compression.h"
#include "io/input.h"
#include "pipeline/reporter.h"
#include "pipeline/settings.h"

namespace pbtool {

struct OpenedInput {
  std::string name;
  Input input;
  const Format* format = nullptr;
  const Framing* framing = &kNoFraming;  // of binary input; for text, the one declared for the binary side
  std::shared_ptr<const Schema> schema = nullptr;
  const MessageType* type = nullptr;      // schemaless() if nothing names one
  std::string header_type = {};           // if a text header is what named it
  std::optional<Identity> identity = {};  // if a dialect knows the input

  const Compression* compression = nullptr;
  std::string piped_start = {};  // what had arrived of a piped stream when it was opened
  std::string_view file = {};
  std::string declared_type = {};    // by a text header, whether or not the input is read as that
  std::string_view other_type = {};  // that such files often hold too, if only the file's name gave the type

  bool has_type() const { return type != &MessageType::schemaless(); }
  bool is_stream() const { return framing->holds_many; }
  const JsonShape* shape() const { return identity ? identity->shape.get() : nullptr; }

  // The input from its start, as far as it is at hand, for explaining a failure.
  std::string_view sample() const { return file.empty() ? piped_start : file; }
};

struct InputSource {
  std::string path;
  Input input;

  static InputSource open(const std::string& path, Progress& progress, bool follow = false) {
    return {path, Input::open(path, follow, &progress.bytes_read)};
  }
};

// With the schemas that the settings name. Their warnings go to the reporter.
std::shared_ptr<const Schema> load_schema(const SchemaSources& sources, Reporter& reporter);

// `schema` has `settings.schemas` loaded. A text header that names files gets a schema of its own.
OpenedInput open_input(InputSource source, const InputSettings& settings, const Format& to,
                       std::shared_ptr<const Schema> schema, Warnings& warnings);

// Two inputs to be compared. A type that only one of them names serves both. Errors and warnings name their
// input.
std::array<OpenedInput, 2> open_together(std::array<InputSource, 2> sources,
                                         const std::array<InputSettings, 2>& settings,
                                         const std::shared_ptr<const Schema>& schema, Warnings& warnings);

// Throws if the input has no type and cannot be read by field number.
void require_readable_without_type(const OpenedInput& input, const InputSettings& settings);

}  // namespace pbtool
