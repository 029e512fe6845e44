// Example and SequenceExample: their fields, and how inputs that hold them are recognised.
#pragma once

#include <array>

#include "ecosystem/ecosystem.h"

namespace pbtool {

constexpr std::string_view kExample = "tensorflow.Example";
constexpr std::string_view kSequenceExample = "tensorflow.SequenceExample";

// In the order of a Feature's fields.
enum class FeatureKind : uint8_t { kBytes, kFloat, kInt64 };
constexpr std::array<std::string_view, 3> kFeatureKindNames = {"bytes", "float", "int64"};

// One of the two maps that such a message may have.
struct FeatureSection {
  const Field* holder;  // features, context or feature_lists
  const Field* map;
  bool has_steps;  // each of its values is a list of Features
};

// Throws unless the type is one of the two, with the fields that TensorFlow gives it.
std::vector<FeatureSection> sections_of(const MessageType& type);

// Calls `visit(name, value)` for each feature of the section, in order of name.
template <typename Visit>
void for_each_feature(Reader& reader, const MessageView& example, const FeatureSection& section,
                      Visit visit) {
  const std::optional<FieldView> holder = example.find(*section.holder);
  if (!holder) return;
  const MessageView features(reader, *section.holder->message, holder->value());
  if (const std::optional<FieldView> map = features.find(*section.map)) map->for_each_entry(visit);
}

std::optional<Identity> identify_examples(const InputClues& clues);

}  // namespace pbtool
