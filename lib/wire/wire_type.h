// Wire types and tags.
#pragma once

#include <cstdint>
#include <string_view>

namespace pbtool {

enum class WireType : uint8_t {
  kVarint = 0,
  kFixed64 = 1,
  kLen = 2,
  kGroup = 3,
  kEndGroup = 4,
  kFixed32 = 5
};

constexpr uint32_t kLargestFieldNumber = (uint32_t{1} << 29) - 1;

constexpr uint32_t make_tag(uint32_t number, WireType type) {
  return number << 3 | static_cast<uint32_t>(type);
}

constexpr std::string_view wire_type_name(WireType type) {
  constexpr std::string_view kNames[] = {"varint", "fixed64",   "length-delimited",
                                         "group",  "end-group", "fixed32"};
  return kNames[static_cast<uint8_t>(type)];
}

}  // namespace pbtool
