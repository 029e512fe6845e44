#include "schema/schema.h"

#include <map>
#include <mutex>

#include "schema/names.h"
#include "schema/services.h"
#include "schema/tables.h"

namespace pbtool {

struct Schema::State {
  Names names;
  Tables tables{names};
  std::mutex building;
  const Schema* base = nullptr;
  FindMessage find;
  std::map<std::string, NamedSchema> named;
  std::mutex naming;
};

Schema::Schema() : state_(std::make_unique<State>()) {}
Schema::Schema(const Schema& base, FindMessage find) : Schema() {
  state_->base = &base;
  state_->find = std::move(find);
}
Schema::~Schema() = default;

Names& Schema::names() { return state_->names; }
const Names& Schema::names() const { return state_->base != nullptr ? state_->base->names() : state_->names; }

const MessageType& Schema::message(std::string_view name) const {
  return message(is_method_type_name(name) ? type_of_method(names(), name) : names().choose(name));
}

const MessageType* Schema::find_message(std::string_view full_name) const {
  if (state_->find) return state_->find(full_name);
  const Declaration* declaration = names().find_type(full_name);
  return declaration != nullptr && declaration->site == Site::kMessage ? &message(*declaration) : nullptr;
}

const MessageType& Schema::message(const Declaration& declaration) const {
  if (state_->find) return *state_->find(declaration.full_name);
  const std::lock_guard lock(state_->building);
  return state_->tables.message(declaration);
}

NamedSchema Schema::remembered(const std::string& key, const std::function<NamedSchema()>& load) const {
  const std::lock_guard lock(state_->naming);
  const auto known = state_->named.find(key);
  return known != state_->named.end() ? known->second : state_->named[key] = load();
}

}  // namespace pbtool
