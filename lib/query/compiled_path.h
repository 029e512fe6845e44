// A path that is fitted to a message type. It finds its values while opening only the messages on the way to
// them. Selections, conditions, --as, diff's rules and the names of list elements all go by it. Threads may
// share one.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "format/codec.h"
#include "query/origin.h"
#include "query/path_set.h"

namespace pbtool {

// It is valid during the call that it is passed to.
struct Match {
  const Field* field;  // for a map's value, the entry's value field
  Value value;
  const MessageType* message = nullptr;  // if the value is one, or is the bytes in an Any read as one
  const FieldView* map = nullptr;        // set instead of `value` if the path ends at a whole map
  const char* anchor = nullptr;  // tells this element from all others in the input; nullptr for a default

  // Calls `visit(field, value)` with the value, or with each value of a whole map.
  template <typename Visit>
  void for_each_value(Visit visit) const {
    if (map == nullptr) return visit(*field, value);
    map->for_each_entry([&](const Value&, const Value& each) { visit(field->map_value(), each); });
  }

  void print(Printer& printer) const {
    if (map != nullptr) return printer.print_entries(*map);
    message != nullptr ? printer.print(*message, value) : printer.print_scalar(*field, value);
  }
};

class CompiledPath {
 public:
  using Visit = std::function<void(const Match&)>;
  using VisitItem = std::function<void(const Item&)>;

  // Throws, with a suggestion, if the path fits no field of `root`.
  CompiledPath(const Path& path, const MessageType& root, const Schema& schema,
               const EmbeddedTypes& embedded_types);

  // A chain of names, such as metadata.name, for messages of any type. With no names it matches nothing.
  explicit CompiledPath(std::string_view names);

  // Finds all that these paths do, in no set order, but in a single walk. Each must start with `**`.
  static CompiledPath any_of(std::span<const CompiledPath> paths);
  bool starts_at_any_depth() const { return !atoms().empty() && atoms()[0].kind == PathAtom::kAnyDepth; }

  const std::string& text() const { return text_; }

  // nullptr unless it starts with @.
  const OriginPath* origin() const { return origin_; }

  // Has `flag` set when the path first finds something in a record.
  void report_matches_to(std::atomic<bool>& flag) { has_matched_ = &flag; }
  std::span<const PathAtom> atoms() const { return atoms_.atoms(); }

  // The fields that the path can end at: a stand-in if it leads into JSON or to an unknown field.
  const std::vector<const Field*>& ends() const { return ends_; }

  // A step that the schema settles, as are all before the first `**`.
  struct ExactStep {
    const Field* field;
    std::string choice;  // what its brackets pick, if that is not everything
    bool fans_out;       // it can stand for several messages, as `node` does in node.op
    size_t end;          // the position after its atoms
  };
  const std::vector<ExactStep>& exact_steps() const { return exact_steps_; }

  // The path to each element of a step that fans out, and the path from there on.
  CompiledPath up_to(size_t step) const;
  CompiledPath after(size_t step) const;

  // Each string that it takes for a map's key, after the path to that map.
  std::vector<std::pair<CompiledPath, std::string>> string_keys() const;

  // A field without presence that is not on the wire is zero. That zero is a match too, except below `**`.
  void find(Reader& reader, const MessageType& type, const Value& message, const Visit& visit) const;
  void find(Tree& tree, const Item& item, const VisitItem& visit) const;

  // The same from the top of a record, where the path may also be one of its origin.
  void find(Reader& reader, const Record& record, const Value& message, const Visit& visit) const;
  void find_origin(const Record& record, const Visit& visit) const;

 private:
  explicit CompiledPath(std::span<const PathAtom> atoms) { atoms_.add(atoms); }
  void fit(std::vector<PathAtom>& atoms, const MessageType& root, const Schema& schema,
           const EmbeddedTypes& embedded_types);

  std::string text_;
  const OriginPath* origin_ = nullptr;
  std::string attribute_;
  std::atomic<bool>* has_matched_ = nullptr;
  PathSet atoms_;
  std::vector<uint32_t> starts_;  // of the paths in it, if it was made by any_of()
  std::vector<const Field*> ends_;
  std::vector<ExactStep> exact_steps_;
};

// A path in a JSON shape, which may be nullptr, with the steps of its protobuf spelling.
Path through_fields(Path path, const JsonShape* shape,
                    std::string (JsonShape::*spelling)(const std::string&) const = &JsonShape::protobuf_path);

inline const Field& element_of(const Field& field) { return field.is_map ? field.map_value() : field; }

// The field that names such as metadata.name lead to from an element of `list`, or nullptr if they leave the
// schema. Throws if they fit nothing.
const Field* find_member(const Field& list, std::string_view names);

}  // namespace pbtool
