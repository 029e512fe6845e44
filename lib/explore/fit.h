// How well a message type explains a profile of some data.
#pragma once

#include <string>

#include "explore/profile.h"
#include "message/embedded_types.h"
#include "schema/types.h"

namespace pbtool {

struct Fit {
  double score = 0;     // from 0 to 1
  uint32_t fields = 0;  // different ones, at any depth
  uint32_t fitting = 0;
  uint32_t opaque = 0;      // that fit only because bytes can be anything
  uint32_t strings = 0;     // that hold text
  uint32_t enums = 0;       // that hold only listed numbers
  double explained = 0;     // the share of the bytes that lie in fields that fit
  std::string misfit = {};  // the first, if `with_misfit` was given

  std::string evidence() const;
};

// `nesting` has the bytes fields that are known to hold messages.
Fit fit_of(const MessageType& type, const Profile& profile, const EmbeddedTypes& embedded_types,
           bool with_misfit = false);

}  // namespace pbtool
