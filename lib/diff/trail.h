// What the two halves of the Comparer share.
#pragma once

#include "diff/compare.h"

namespace pbtool {

// A field on both sides. Where one side lacks it, that side has an empty branch.
struct Comparer::BranchPair {
  const TreeLevel& left_level;
  const TreeLevel& right_level;
  Branch left;
  Branch right;
};

// Adds a step to the path for as long as it lives. A probe needs no path.
class Comparer::Trail {
 public:
  // `append` is called with each of the two paths that takes the step.
  template <typename Append>
  Trail(Comparer& comparer, bool is_in_family, Append append)
      : comparer_(comparer), path_size_(comparer.path_.size()), family_size_(comparer.family_.size()) {
    if (comparer.is_probing_) return;
    append(comparer.path_);
    if (is_in_family) append(comparer.family_);
  }
  Trail(const Trail&) = delete;
  Trail& operator=(const Trail&) = delete;
  ~Trail() {
    comparer_.path_.resize(path_size_);
    comparer_.family_.resize(family_size_);
  }

 private:
  Comparer& comparer_;
  size_t path_size_;
  size_t family_size_;
};

}  // namespace pbtool
