#include "pipeline/expansion.h"

#include "base/format.h"
#include "base/quote.h"
#include "dialect/dialect.h"
#include "message/unknown.h"

namespace pbtool {

bool ask_for_expansion(const std::vector<std::string>& paths, const MessageType& root, const Schema& schema,
                       const std::vector<std::string>& assignments) {
  bool is_wanted = false;
  for (const std::string& path : paths) {
    const auto ends = [&](Amendment amend) {
      try {
        return Selector(parse_path(path), root, schema, Expansion(amend, assignments, root, schema).nesting())
            .ends();
      } catch (const Error&) {
        return std::vector<const Field*>();
      }
    };
    const std::vector<const Field*> plain = ends(nullptr);
    is_wanted = is_wanted || (plain.empty() && !ends(expand_values).empty());
    for (const Field* field : plain) {
      const Meaning meaning = is_stand_in(*field) ? Meaning() : find_meaning(*field->owner);
      if (field == meaning.packed_values) return false;
      is_wanted = is_wanted || meaning.is_unpacked_into(*field);
    }
  }
  return is_wanted;
}

Expansion::Expansion(Amendment amend, const std::vector<std::string>& assignments, const MessageType& root,
                     const Schema& schema)
    : amend_(amend), root_(root) {
  if (amend != nullptr) nesting_ = known_nesting(schema);
  for (const std::string& assignment : assignments) {
    std::string_view rest = assignment;
    Selector selector(take_path(rest), root, schema, nesting_);
    if (!rest.starts_with('=')) fail(format("--as takes PATH=TYPE, not {}", quote(assignment)));
    const MessageType& type = schema.message(rest.substr(1));
    const size_t earlier_rules = nesting_.rules.size();
    for (const Field* field : selector.ends()) {
      // A field that the schema does not know may be bytes too.
      if (field->domain == Domain::kBytes || is_stand_in(*field))
        nesting_.rules.push_back({field, &type, false});
    }
    if (nesting_.rules.size() == earlier_rules) {
      fail(format("--as is for bytes fields, and {} is {}", selector.path().text,
                  selector.ends().front()->type_text()));
    }
    assignments_.emplace_back(std::move(selector), &type);
  }
}

Value Expansion::start(Reader& reader, Nesting& marks, std::string_view wire) const {
  const Value message = reader.start(wire);
  marks.values.clear();
  for (const auto& assignment : assignments_) {
    const auto mark = [&](const Value& value) { marks.values[value.data] = assignment.second; };
    const Reader::Quiet quiet(reader);
    assignment.first.find(reader, root_, message, [&](const Match& match) {
      if (match.map != nullptr)
        return match.map->for_each_entry([&](const Value&, const Value& value) { mark(value); });
      const bool has_bytes = match.field->wire_type == WireType::kLen || match.message != nullptr;
      if (match.anchor != nullptr && has_bytes) mark(match.value);
    });
  }
  return message;
}

Value Expansion::unpack(Reader& reader, Nesting& marks, const Value& message, Buffer& scratch) const {
  if (amend_ == nullptr) return message;
  scratch.clear();
  write_canonical(scratch, reader, MessageView(reader, root_, message), Reach::kDeep, amend_);
  return start(reader, marks, scratch.view());
}

}  // namespace pbtool
