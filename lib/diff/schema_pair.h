// Two versions of a schema, as one. Each side's messages are translated into types that have the fields and
// enum values of both, paired by name. The comparison then runs as it does for a single schema.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "diff/align.h"
#include "message/view.h"

namespace pbtool {

class SchemaPair {
 public:
  SchemaPair(const Schema& left, const Schema& right);

  // Its types are the shared ones, by the names of the left side or, failing that, of the right.
  const Schema& schema() const { return shared_; }

  const MessageType& shared_type(const MessageType& left, const MessageType& right);

  // Appends a valid message of one side's type as one of `shared`. Both sides may do so at once.
  void translate(Buffer& out, Reader& reader, Side side, const MessageType& own, const MessageType& shared,
                 const Value& message);

 private:
  // Where one field of a side goes.
  struct Route {
    const Field* field = nullptr;
    const std::map<int32_t, int32_t>* enum_numbers = nullptr;
  };
  struct SharedType {
    MessageType type;
    std::array<std::vector<Route>, 2> routes;  // by the index of a side's field
  };
  struct SharedEnum {
    EnumType type;
    std::array<std::map<int32_t, int32_t>, 2> numbers;
  };
  template <typename Type>
  using Both = std::array<const Type*, 2>;

  const MessageType* find(std::string_view full_name);
  const MessageType& pair(Both<MessageType> types);
  const SharedEnum& pair(Both<EnumType> types);
  Field shared_field(Both<Field> fields, std::array<Route, 2>& routes);
  const SharedType* find_routes(const MessageType& shared);
  void translate_any(Buffer& out, Reader& reader, Side side, const MessageView& any);
  void translate_value(Buffer& out, Reader& reader, Side side, const Field& own, const Route& route,
                       Value value);

  std::array<const Schema*, 2> sides_;
  Schema shared_;
  std::recursive_mutex mutex_;
  std::map<Both<MessageType>, const MessageType*> pairs_;
  std::map<const MessageType*, std::unique_ptr<SharedType>> types_;
  std::map<Both<EnumType>, SharedEnum> enums_;
};

}  // namespace pbtool
