// Builds and owns the codec's tables: a type when it is first asked for, with every type that it reaches.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "schema/names.h"
#include "schema/types.h"

namespace pbtool {

class Tables {
 public:
  explicit Tables(const Names& names) : names_(names) {}

  // Throws if a type that it reaches is missing or makes no sense. Nothing half-built is kept.
  const MessageType& message(const Declaration& declaration);

 private:
  MessageType& enlist(const Declaration& declaration);
  const EnumType& enumeration(const Declaration& declaration);
  void fill(const Declaration& declaration, MessageType& type);
  Field make_field(Descriptor descriptor, const Declaration& scope, Features features);
  const Declaration& referenced_type(Descriptor field, const Declaration& scope) const;

  const Names& names_;
  std::unordered_map<const Declaration*, std::unique_ptr<MessageType>> messages_;
  std::unordered_map<const Declaration*, std::unique_ptr<EnumType>> enums_;
  std::vector<const Declaration*> under_way_;
};

}  // namespace pbtool
