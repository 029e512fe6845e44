#include "query/expansion.h"

#include "base/format.h"
#include "base/quote.h"
#include "ecosystem/ecosystem.h"
#include "message/quick_check.h"
#include "message/unknown.h"

namespace pbtool {

bool ask_for_expansion(const std::vector<std::string>& paths, const MessageType& root, const Schema& schema,
                       const std::vector<std::string>& assignments) {
  bool is_wanted = false;
  for (const std::string& path : paths) {
    const auto ends = [&](FieldExpander expand) {
      try {
        return CompiledPath(parse_path(path), root, schema,
                            Expansion(expand, assignments, root, schema).embedded_types())
            .ends();
      } catch (const Error&) {
        return std::vector<const Field*>();
      }
    };
    const std::vector<const Field*> plain = ends(nullptr);
    is_wanted = is_wanted || (plain.empty() && !ends(expand_values).empty());
    for (const Field* field : plain) {
      const TypeTraits traits = is_stand_in(*field) ? TypeTraits() : find_traits(*field->owner);
      if (field == traits.packed_values) return false;
      is_wanted = is_wanted || traits.is_unpacked_into(*field);
    }
  }
  return is_wanted;
}

TypeAssignment::TypeAssignment(const std::string& text, const Schema& schema) {
  std::string_view rest = text;
  path = take_path(rest);
  if (is_origin_path(text) || !rest.starts_with('=') || trim(rest.substr(1)).empty())
    fail(format("--as takes PATH=TYPE, not {}", quote(text)));
  type = &schema.message(trim(rest.substr(1)));
}

void TypeAssignment::open(const CompiledPath& compiled, EmbeddedTypes& embedded_types) const {
  const size_t earlier_rules = embedded_types.rules.size();
  for (const Field* field : compiled.ends()) {
    // A field that the schema does not know may be bytes too.
    if (field->domain == Domain::kBytes || is_stand_in(*field))
      embedded_types.rules.push_back({field, type, false});
  }
  if (embedded_types.rules.size() == earlier_rules)
    fail(format("--as is for bytes fields, and {} is {}", path.text, compiled.ends().front()->type_text()));
}

Expansion::Expansion(FieldExpander expand, const std::vector<std::string>& assignments,
                     const MessageType& root, const Schema& schema)
    : expand_(expand), root_(root) {
  if (expand != nullptr) embedded_types_ = known_embedded_types(schema);
  for (const std::string& text : assignments) {
    const TypeAssignment assignment(text, schema);
    assignments_.emplace_back(CompiledPath(assignment.path, root, schema, embedded_types_), assignment.type);
    assignment.open(assignments_.back().first, embedded_types_);
  }
}

Value Expansion::start(Reader& reader, std::string_view wire) {
  reader.use(&embedded_types_);
  const Value message = reader.start(wire);
  embedded_types_.values.clear();
  for (const auto& assignment : assignments_) {
    const Reader::Quiet quiet(reader);
    assignment.first.find(reader, root_, message, [&](const Match& match) {
      if (match.anchor == nullptr || (match.field->wire_type != WireType::kLen && match.message == nullptr))
        return;
      match.for_each_value(
          [&](const Field&, const Value& value) { embedded_types_.values[value.data] = assignment.second; });
    });
  }
  return message;
}

inline bool Expansion::is_opened(const MessageType& type) {
  auto& recent = slot_by_address(recently_opened_, &type);
  if (recent.first == &type) return recent.second;
  const auto [known, is_new] = is_opened_.try_emplace(&type);
  if (is_new) known->second = type.well_known == WellKnown::kAny || find_traits(type).unpack != nullptr;
  return (recent = *known).second;
}

// A flawless message that hides nothing is copied. A check that fails is remembered, or else it would be
// repeated at each level on the way down to what stopped it.
CopyTest Expansion::copy_test(Reader& reader) {
  return [this, &reader, checked = std::string_view()](const MessageType& type,
                                                       std::string_view message) mutable {
    if (is_opened(type)) return false;
    const char* stop = checked.data() + checked.size();
    if (std::less_equal()(checked.data(), message.data()) && std::less_equal()(message.data(), stop))
      return std::less()(message.data() + message.size(), stop);
    QuickCheck check(reader, [&](const Field& field, const WireField& wire) {
      return field.message != nullptr ? is_opened(*field.message)
                                      : may_hold_message(reader, field, Value::of(wire.bytes()));
    });
    if (check.clears(type, message, reader.depth_left())) return true;
    checked = {message.data(), check.place_of_doubt()};
    return false;
  };
}

Value Expansion::unpack(Reader& reader, std::string_view wire, Buffer& scratch) {
  const Value message = start(reader, wire);
  if (expand_ == nullptr) return message;
  scratch.clear();
  write_expanded(scratch, reader, MessageView(reader, root_, message), expand_, copy_test(reader));
  return start(reader, scratch.view());
}

}  // namespace pbtool
