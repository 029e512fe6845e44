// The standard options that not every supported libprotobuf knows. pbtool reads and prints them from this
// table, so that a schema means the same whichever is linked.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "schema/features.h"

namespace pbtool {

struct NewerOption {
  std::string_view name;
  uint32_t number;
  std::string_view values;  // their names, parted by spaces, numbered from 0; "-" where there is none
  Site site = Site::kFile;  // unused for features

  std::optional<uint64_t> value_named(std::string_view value) const;
  std::optional<std::string_view> name_of(uint64_t value) const;
};

// The fields of FeatureSet.
std::span<const NewerOption> feature_options();

// The rest that take a plain value.
std::span<const NewerOption> plain_newer_options();

}  // namespace pbtool
