// A condition of --where, fitted to a message type. It holds if any of its tests does.
#pragma once

#include "query/compiled_path.h"
#include "query/condition_syntax.h"
#include "query/predicate.h"

namespace pbtool {

class Condition {
 public:
  // Throws unless the test suits some field that the path can end at.
  void add(const Test& test, CompiledPath path);

  // For a test whose path fits no field of the type, and so has no values.
  void add_misfit(const Test& test);

  // A test of values holds if any of them passes.
  bool holds(Reader& reader, const Record& record, const Value& message) const;

  // For a condition whose paths all start with @.
  bool holds_for_origin(const Record& record) const;
  bool needs_type() const;

  bool never_holds() const { return !always_holds_ && tests_.empty(); }

  template <typename Visit>
  void for_each_path(Visit visit) {
    for (FittedTest& test : tests_) visit(test.path);
  }

 private:
  struct FittedTest {
    CompiledPath path;
    Predicate predicate;
    bool counts;
    bool is_length;
  };

  template <typename Find>
  bool holds_with(Reader* reader, Find find) const;

  std::vector<FittedTest> tests_;
  // Fields that the tests count, and that are on the wire even when they are unset.
  std::vector<const Field*> unprinted_zeros_;
  bool always_holds_ = false;
};

}  // namespace pbtool
