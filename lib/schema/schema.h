// All the types that one run knows: those that were loaded, and beneath them the bundled ones.
// Loading comes first. After it the const members may be called from any thread.
#pragma once

#include <memory>
#include <string_view>

#include "schema/types.h"

namespace pbtool {

class Names;
struct Declaration;

class Schema {
 public:
  Schema();
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;
  ~Schema();

  Names& names();
  const Names& names() const;

  // By full name or unique suffix, or by a method as in services.h. Throws, with candidates, if that names no
  // one type.
  const MessageType& message(std::string_view name) const;

  // By full name; nullptr if there is none.
  const MessageType* find_message(std::string_view full_name) const;

  const MessageType& message(const Declaration& declaration) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pbtool
