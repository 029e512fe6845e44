// An input with everything settled that is needed to read its records: decompressed, and with its format,
// framing, schema and type.
#pragma once

#include <memory>
#include <string>

#include "dialect/dialect.h"
#include "io/input.h"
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

  bool has_type() const { return type != &MessageType::schemaless(); }
};

// `schema` has `settings.schemas` loaded. A text header that names files gets a schema of its own.
OpenedInput open_input(const std::string& path, const InputSettings& settings, const Format& to,
                       std::shared_ptr<const Schema> schema, Warnings& warnings);

}  // namespace pbtool
