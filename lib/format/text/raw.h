// Any bytes at all as text, and back: fields by number as far as there are any, and the rest as it is.
#pragma once

#include <memory>
#include <string_view>

#include "format/codec.h"

namespace pbtool {

// Starts a record that holds what was left of a stream when its framing broke. It is written without a frame.
constexpr std::string_view kUnframed = "!unframed";

// The fields of a message, and the words for any bytes before and after them that wrap it.
struct WrappedFields {
  std::string_view fields;
  std::string_view comment = {};  // beside the first of those bytes in raw text
  std::string_view start_name = {};
  std::string_view end_name = {};
};

// With comments that give each value's other readings and say what is wrong with the rest.
void print_raw(Buffer& out, std::string_view bytes, const WrappedFields& wrapped, uint32_t depth_left);

void print_unframed(Buffer& out, std::string_view bytes);
bool is_unframed(std::string_view text);

// Whether these first bytes are a field number and its colon or bracket, a comment, or a line of raw bytes.
bool starts_as_raw_text(std::string_view start);

// Unlike the parser of text format, it does not ask that the result be well-formed.
std::unique_ptr<Parser> make_raw_parser(const Limits& limits);

}  // namespace pbtool
