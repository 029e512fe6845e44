// Prints a straight message as text format in one pass. See message/straight.h.
#pragma once

#include "format/codec.h"
#include "message/straight.h"

namespace pbtool {

class StraightTextPrinter : StraightPrinting {
 public:
  StraightTextPrinter(Reader& reader, Buffer& out, const PrintOptions& options)
      : StraightPrinting(reader, out, options.tries_straight), protoc_style_(options.protoc_style) {}

  // Returns false, having printed nothing, if the general printer has to do it.
  bool print(const MessageType& type, const Value& message, size_t indentation);

 private:
  char* write_fields(char* to, const MessageType& type, std::string_view bytes, uint32_t depth_left,
                     size_t indentation);
  char* write_field(char* to, const Field& field, Value value, uint32_t depth_left, size_t indentation);
  char* write_map(char* to, const Field& map, size_t first, uint32_t depth_left, size_t indentation);
  char* write_packed(char* to, const Field& field, std::string_view run, size_t indentation);
  char* write_number(char* to, const Field& field, Value value);
  char* write_name(char* to, const Field& field, size_t indentation);
  char* write_closing(char* to, size_t indentation);
  char* write_escaped(char* to, const Field& field, std::string_view bytes);

  bool protoc_style_;
};

}  // namespace pbtool
