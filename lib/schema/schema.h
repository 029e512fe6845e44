// All the types that one run knows: those that were loaded, and beneath them the bundled ones.
// Loading comes first. After it the const members may be called from any thread.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "schema/types.h"

namespace pbtool {

class Names;
struct Declaration;

class Schema;

// What a text file's header has led to.
struct NamedSchema {
  std::shared_ptr<const Schema> schema;
  std::string package;  // of the first file that it names
};

class Schema {
 public:
  using FindMessage = std::function<const MessageType*(std::string_view full_name)>;

  Schema();
  // One that has the names of `base`, which must outlive it, but whose types come from `find`.
  Schema(const Schema& base, FindMessage find);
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

  // The schemas that headers name are kept with the one of the run, so each is loaded only once.
  NamedSchema remembered(const std::string& key, const std::function<NamedSchema()>& load) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pbtool
