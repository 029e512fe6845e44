// The features that decide how values are read and written, for proto2, proto3 and editions alike.
#pragma once

#include <cstdint>
#include <string_view>

#include "schema/descriptor.h"

namespace pbtool {

// Numbered as in descriptor.proto.
enum class Edition : int32_t { kProto2 = 998, kProto3 = 999, k2023 = 1000, k2024 = 1001 };

// Throws for an edition newer than those above.
Edition edition_of(Descriptor file);

// "proto2", "2023" and so on.
std::string_view edition_name(Edition edition);

// The declarations that can carry options.
enum class Site : uint8_t {
  kFile,
  kMessage,
  kField,
  kOneof,
  kEnum,
  kEnumValue,
  kService,
  kMethod,
  kExtensionRange
};

struct SiteFacts {
  std::string_view options_type;  // full name
  uint32_t options_field;         // of the declaration
  uint32_t features_field;        // of its options
};

const SiteFacts& facts_of(Site site);

struct Features {
  bool implicit_presence = false;
  bool required = false;
  bool closed_enum = false;
  bool packed = false;
  bool verify_utf8 = false;
  bool delimited = false;

  static Features of_file(Descriptor file);

  // These features with what `declaration` sets, including proto2's `required`, `group` and `packed`.
  Features within(Site site, Descriptor declaration) const;
};

}  // namespace pbtool
