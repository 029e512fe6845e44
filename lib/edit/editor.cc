#include "edit/editor.h"

#include "base/format.h"
#include "edit/wire_walk.h"
#include "format/formats.h"
#include "message/canonical.h"

namespace pbtool {

Editor::Editor(const std::vector<Edit>& edits, const std::vector<std::string>& as, const RecordType& type,
               const Limits& limits, bool ignore_unknown)
    : type_(*type.message),
      text_options_{.limits = limits, .ignore_unknown = ignore_unknown, .checks = known_checks},
      reader_(*type.schema, limits, UnknownFields::kKeep, unread_),
      tree_(reader_),
      parser_(
          *type.schema,
          {.limits = limits, .shape = type.shape.get(), .checks = known_checks, .hex_id_size = hex_id_size}) {
  const Schema& schema = *type.schema;
  // Where types differ, an --as may be meant for another. The conditions' QueryCache reports one that fits
  // none.
  std::vector<std::string> fitting;
  expansion_.emplace(expand_values, fitting, type_, schema);
  for (const std::string& text : as) {
    try {
      fitting.push_back(text);
      expansion_.emplace(Expansion(expand_values, fitting, type_, schema));
    } catch (const Error&) {
      fitting.pop_back();
    }
  }
  Operation* keeping = nullptr;
  for (size_t index = 0; index < edits.size(); ++index) {
    const Edit& edit = edits[index];
    const bool is_keep = edit.kind == Edit::kKeep;
    Operation& operation =
        is_keep && keeping != nullptr ? *keeping : operations_.emplace_back(edit.kind, parser_);
    if (is_keep && std::exchange(keeping, &operation) == nullptr) {
      for (const std::string_view name : type.naming_members) operation.add_name(name);
    }
    try {
      operation.add_path(edit, index, type, expansion_->embedded_types());
    } catch (const Error& error) {
      misfits_.emplace(index, error);
      if (!is_keep) operations_.pop_back();
      continue;
    }
    operation.require_value_fit(schema, expansion_->embedded_types());
  }
}

std::vector<size_t> Editor::matched_edits() const {
  std::vector<size_t> indexes;
  for (const Operation& operation : operations_) {
    for (const size_t index : operation.matched_edits()) indexes.push_back(index);
  }
  return indexes;
}

Splices Editor::splices_for(Operation& operation, std::string_view wire) {
  const Value message = expansion_->start(reader_, wire);
  const Reader::Quiet quiet(reader_);
  WireWalk walk(operation, tree_, warnings_);
  Splices splices = walk.run(type_, message);
  has_touched_required_ = has_touched_required_ || walk.has_touched_required();
  return splices;
}

void Editor::warn_of_missing_fields(std::string_view wire) {
  if (!std::exchange(has_touched_required_, false)) return;
  reader_.use(nullptr);
  open_all(reader_, type_, reader_.start(wire));
  for (Warning& warning : unread_.take()) {
    warning.diagnostic.offset.reset();
    if (warning.subject.topic == Subject::kMissingField)
      warnings_.add(warning.subject, std::move(warning.diagnostic));
  }
}

std::optional<std::string_view> Editor::edit_wire(std::string_view wire) {
  std::string_view current = Value::of(wire).bytes();
  for (Operation& operation : operations_) {
    Splices splices = splices_for(operation, current);
    if (splices.empty()) continue;
    next_wire_.clear();
    apply_splices(next_wire_, current, splices);
    wire_.swap(next_wire_);
    current = Value::of(wire_.view()).bytes();
  }
  warn_of_missing_fields(current);
  return current.data() == wire.data() || current == wire ? std::nullopt : std::optional(current);
}

std::string Editor::canonical(std::string_view wire) {
  Warnings said_before;
  Reader reader(reader_.schema(), reader_.limits(),
                text_options_.ignore_unknown ? UnknownFields::kIgnore : UnknownFields::kKeep, said_before);
  Buffer out;
  write_canonical(out, reader, MessageView(reader, type_, reader.start(wire)), Reach::kDeep);
  return std::string(out.view());
}

// After each operation the parser reads the new text, which has to mean what the same splices make of the
// bytes.
std::optional<std::string_view> Editor::edit_text(std::string_view text) {
  if (!document_) document_.emplace(reader_.schema(), text_options_);
  std::string_view current = text;
  std::string_view wire = document_->read(type_, current);
  for (Operation& operation : operations_) {
    Splices splices = splices_for(operation, wire);
    if (splices.empty()) continue;
    wire_.clear();
    apply_splices(wire_, wire, splices);
    text_ = document_->changed(splices, TextDocument::Zeros::kAreSpelled);
    current = text_;
    try {
      Warnings said_before;
      if (canonical(
              kTextFormat.parser(reader_.schema(), text_options_, said_before)->parse(type_, current)) !=
          canonical(wire_.view()))
        fail("the text cannot be changed in place to say that");
    } catch (const Error& error) {
      operation.refuse(error.diagnostic().cause, error.diagnostic().remedy);
    }
    if (&operation != &operations_.back()) wire = document_->read(type_, current);
  }
  warn_of_missing_fields(wire_.view());
  return current == text ? std::nullopt : std::optional(current);
}

Diagnostic matched_nothing(const Edit& edit) {
  return {.cause = option_text(edit) + " matched nothing",
          .remedy = edit.kind == Edit::kRedact
                        ? "it removes the fields that the schema marks [debug_redact = true]"
                        : ""};
}

}  // namespace pbtool
