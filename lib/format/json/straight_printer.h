// Prints a straight message as ProtoJSON in one pass. See message/straight.h.
#pragma once

#include "format/json/number_writer.h"
#include "message/straight.h"

namespace pbtool {

class StraightJsonPrinter : StraightPrinting {
 public:
  StraightJsonPrinter(Reader& reader, Buffer& out, const PrintOptions& options);

  // Returns false, having printed nothing, if the general printer has to do it.
  bool print(const MessageType& type, const Value& message, size_t indentation);

 private:
  struct Compact;
  struct Pretty;

  template <typename Layout>
  char* write_message(char* to, const MessageType& type, std::string_view bytes, uint32_t depth_left,
                      Layout layout);
  template <typename Layout>
  char* write_value(char* to, const Field& field, Value value, uint32_t depth_left, Layout layout);
  template <typename Layout>
  char* write_map(char* to, const Field& map, size_t first, uint32_t depth_left, Layout layout);
  template <typename Layout>
  char* write_packed(char* to, const Field& field, std::string_view run, Layout layout);
  char* write_well_known(char* to, const MessageType& type, std::string_view bytes);
  char* write_string(char* to, std::string_view text);
  char* write_bytes(char* to, const Field& field, Value value);

  PrintOptions options_;
  Name Field::*key_;
  JsonNumberWriter numbers_;
};

}  // namespace pbtool
