#include "schema/schema.h"

#include <mutex>

#include "schema/names.h"
#include "schema/services.h"
#include "schema/tables.h"

namespace pbtool {

struct Schema::State {
  Names names;
  Tables tables{names};
  std::mutex building;
};

Schema::Schema() : state_(std::make_unique<State>()) {}
Schema::~Schema() = default;

Names& Schema::names() { return state_->names; }
const Names& Schema::names() const { return state_->names; }

const MessageType& Schema::message(std::string_view name) const {
  return message(is_method_type_name(name) ? type_of_method(names(), name) : names().choose(name));
}

const MessageType* Schema::find_message(std::string_view full_name) const {
  const Declaration* declaration = names().find_type(full_name);
  return declaration != nullptr && declaration->site == Site::kMessage ? &message(*declaration) : nullptr;
}

const MessageType& Schema::message(const Declaration& declaration) const {
  const std::lock_guard lock(state_->building);
  return state_->tables.message(declaration);
}

}  // namespace pbtool
