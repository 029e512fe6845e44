// Applies an operation to JSON that no schema describes, such as a message may embed. What it does not change
// keeps its spelling and its order.
#pragma once

#include "edit/operation.h"

namespace pbtool {

struct EditedJson {
  std::optional<std::string> text;  // if it has changed
  bool has_kept = false;            // for --keep: a path has ended in it
};

// `json` is one valid value.
EditedJson edit_json(Operation& operation, Tree& tree, std::string_view json, const EditPlace& place);

}  // namespace pbtool
