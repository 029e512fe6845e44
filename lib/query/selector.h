// A path fitted to a message type, which finds its values while opening only the messages on the way to them.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "message/view.h"
#include "query/operand.h"
#include "query/path.h"

namespace pbtool {

// Valid during the call that it is passed to.
struct Match {
  const Field* field;  // for a map's value, the entry's value field
  Value value;
  const MessageType* message = nullptr;  // if the value is one, or is the bytes in an Any read as one
  const FieldView* map = nullptr;        // set instead of `value` if the path ends at a whole map
  const char* anchor = nullptr;  // tells this element from all others in the input; nullptr for a default
};

class Selector {
 public:
  using Visit = std::function<void(const Match&)>;

  // Throws, with a suggestion, if the path fits no field of `root`.
  Selector(Path path, const MessageType& root, const Schema& schema, const Nesting& nesting);

  const Path& path() const { return path_; }

  // The fields that the path can end at: a stand-in if it leads into JSON or to an unknown field.
  const std::vector<const Field*>& ends() const { return ends_; }

  // The field that this step goes through, if it can stand for several messages, as `node` does in node.op.
  const Field* fan_out(size_t step) const { return fan_outs_[step]; }

  // A field without presence that is not on the wire is zero. That zero is a match too, except below `**`.
  // `from` and `to` restrict the walk to some of the steps; `message` is then what the earlier ones lead to.
  void find(Reader& reader, const MessageType& type, const Value& message, const Visit& visit,
            size_t from = 0, size_t to = SIZE_MAX) const;

 private:
  class Walk;

  void split_before_document(const std::set<const MessageType*>& types, size_t index);

  Path path_;
  std::vector<Operand> operands_;  // one for each step
  std::vector<const Field*> ends_;
  std::vector<const Field*> fan_outs_;
};

// The field that names such as metadata.name lead to from an element of `list`, or nullptr if they leave the
// schema. Throws if they fit nothing.
const Field* find_member(const Field& list, std::string_view names);

}  // namespace pbtool
