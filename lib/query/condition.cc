#include "query/condition.h"

#include <algorithm>

#include "base/format.h"
#include "ecosystem/ecosystem.h"

namespace pbtool {
namespace {

// An array has as many values as a list of its elements would. Anything else is one value.
uint64_t length_of_document(Reader& reader, const Match& document) {
  if (document.value.next != nullptr) return 1;
  Tree tree(reader);
  const Item content = tree.look_inside(Item::root(*document.message, document.value.bytes()));
  return content.is_json() && content.data[0] == '[' ? Tree::Opened(tree, content)->items.size() : 1;
}

}  // namespace

void Condition::add(const Test& test, CompiledPath path) {
  try {
    // A path alone asks for at least one value.
    const bool is_alone = test.sign == Operator::kPresent;
    Predicate predicate =
        is_alone ? Predicate(Operator::kGreater, {"0"}) : Predicate(test.sign, test.literal);
    const bool counts = test.counts || is_alone;
    const std::vector<const Field*> fields = counts ? std::vector{&count_field()} : path.ends();
    for (const Field* field : fields) {
      try {
        predicate.require_fit(*field);
        break;
      } catch (const Error&) {
        if (field == fields.back()) throw;
      }
    }
    for (const Field* field : counts ? path.ends() : std::vector<const Field*>()) {
      if (field->owner != nullptr &&
          std::ranges::count(find_traits(*field->owner).unprinted_zeros, field) != 0)
        unprinted_zeros_.push_back(field);
    }
    tests_.push_back({std::move(path), std::move(predicate), counts, test.is_length});
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("in the condition {}: ", test.text));
    throw;
  }
}

void Condition::add_misfit(const Test& test) {
  always_holds_ =
      always_holds_ || (test.counts && Predicate(test.sign, test.literal).passes_scalar(count_field(), {}));
}

// Only a message needs the reader.
template <typename Find>
bool Condition::holds_with(Reader* reader, Find find) const {
  return always_holds_ || std::any_of(tests_.begin(), tests_.end(), [&](const FittedTest& test) {
           uint64_t count = 0;
           find(test.path, [&](const Match& match) {
             // An array inside JSON comes as a document of its own.
             if ((!test.counts || test.is_length) && reader != nullptr && match.message != nullptr &&
                 is_document(*match.message)) {
               count += test.is_length ? length_of_document(*reader, match)
                        : test.predicate.passes(*reader, *match.message, match.value) ? 1
                                                                                      : 0;
               return;
             }
             match.for_each_value([&](const Field& field, const Value& value) {
               if (test.counts) {
                 const bool is_unset = value.bits == 0 && value.next == nullptr &&
                                       std::ranges::count(unprinted_zeros_, &field) != 0;
                 count += match.anchor != nullptr && !is_unset ? 1 : 0;
               } else if (count == 0 && (reader != nullptr ? test.predicate.passes(*reader, field, value)
                                                           : test.predicate.passes_scalar(field, value))) {
                 count = 1;
               }
             });
           });
           return test.counts ? test.predicate.passes_scalar(count_field(), {"", count}) : count != 0;
         });
}

bool Condition::holds(Reader& reader, const Record& record, const Value& message) const {
  return holds_with(&reader, [&](const CompiledPath& path, const auto& visit) {
    path.find(reader, record, message, std::ref(visit));
  });
}

bool Condition::holds_for_origin(const Record& record) const {
  return holds_with(nullptr, [&](const CompiledPath& path, const auto& visit) {
    path.find_origin(record, std::ref(visit));
  });
}

bool Condition::needs_type() const {
  return std::any_of(tests_.begin(), tests_.end(),
                     [](const FittedTest& test) { return test.path.origin()->needs_type; });
}

}  // namespace pbtool
