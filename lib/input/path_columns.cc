#include "input/path_columns.h"

#include <charconv>

#include "base/format.h"
#include "format/json/parser.h"
#include "format/json/writer.h"
#include "query/compiled_path.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

// A part of the message that some columns fill: a field, an element of a list, or the value in a map.
struct Slot {
  const Field* field = nullptr;
  bool is_element = false;
  std::optional<size_t> column = {};  // that has all of it
  bool is_in_list = false;            // that column's path gives no index for a list on its way

  // By a field's JSON name, by a map's key, or by an index.
  std::map<std::pair<uint64_t, std::string>, Slot> inner = {};

  bool is_list() const { return field != nullptr && field->repeated && !field->is_map && !is_element; }
  bool is_map() const { return field != nullptr && field->is_map && !is_element; }
};

Slot& inner_slot(Slot& outer, std::pair<uint64_t, std::string> key, const Field& field, bool is_element) {
  if (outer.column) fail("another column fills all of what holds it");
  return outer.inner.try_emplace(std::move(key), Slot{&field, is_element}).first->second;
}

// The path is known to fit the type.
void add_column(Slot& root, const MessageType& root_type, const Path& path, size_t column) {
  Slot* slot = &root;
  const MessageType* type = &root_type;
  bool is_in_list = false;
  for (const Step& step : path.steps) {
    const Field* field = type != nullptr ? find_field(*type, step.name) : nullptr;
    if (field == nullptr || step.subscript == Step::Subscript::kMatching)
      fail("a column names one place, so its path has only fields, indexes and keys");
    if (type->well_known != WellKnown::kNone)
      fail(format("a {} takes one cell, so leave out .{}", last_part(type->full_name), step.name));
    slot = &inner_slot(*slot, {0, field->json_name}, *field, false);
    const bool has_subscript = step.subscript == Step::Subscript::kLiteral;
    if (field->repeated && (has_subscript || &step != &path.steps.back())) {
      if (field->is_map && !has_subscript) fail(format("{} is a map, so it needs a key", field->name));
      const std::string& text = step.literal.text;
      uint64_t index = 0;
      if (!field->is_map) std::from_chars(text.data(), text.data() + text.size(), index);
      slot = &inner_slot(*slot, {index, field->is_map ? text : ""}, *field, true);
      is_in_list = is_in_list || !has_subscript;
    }
    type = element_of(*field).message;
  }
  if (slot->column || !slot->inner.empty()) fail("another column fills the same place");
  slot->column = column;
  slot->is_in_list = is_in_list;
}

class PathRowParser final : public Parser {
 public:
  PathRowParser(const CsvHeader& header, const MessageType& type, const Schema& schema,
                const ParseOptions& options, Warnings& warnings)
      : header_(header),
        options_(options),
        warnings_(warnings),
        rows_(header),
        json_(make_json_parser(schema, options, warnings)) {
    for (size_t column = 0; column < header.names.size(); ++column) {
      const std::string& name = header.names[column];
      try {
        if (const std::optional<Path> path = fitting_path(name, type, schema))
          add_column(root_, type, *path, column);
      } catch (Error& error) {
        error.diagnostic().cause.insert(0, format("in the header of column {}: ", column + 1));
        error.diagnostic().line = header.line;
        throw;
      }
    }
  }

  std::string_view parse(const MessageType& type, std::string_view input) override {
    cells_ = rows_.read(input);
    text_.clear();
    starts_.clear();
    if (!append(root_)) text_.append("{}");
    try {
      const std::string_view message = json_->parse(type, text_.view());
      for (Warning& warning : warnings_.pending()) place(warning.diagnostic);
      return message;
    } catch (Error& error) {
      place(error.diagnostic());
      throw;
    }
  }

 private:
  std::optional<Path> fitting_path(const std::string& name, const MessageType& type,
                                   const Schema& schema) const {
    try {
      if (name.empty()) return std::nullopt;
      Path path = parse_path(name);
      if (CompiledPath(path, type, schema, {}).origin() != nullptr)
        fail(format("{} tells of a record, and is no part of it", name),
             "--ignore-unknown drops such a column");
      return path;
    } catch (const Error&) {
      if (options_.ignore_unknown) return std::nullopt;
      throw;
    }
  }

  // Each cell starts a line of the JSON.
  void place(Diagnostic& diagnostic) const {
    if (diagnostic.line >= 2 && diagnostic.line - 2 < starts_.size() && diagnostic.path.empty())
      diagnostic.path = header_.names[starts_[diagnostic.line - 2]];
    diagnostic.line = diagnostic.column = 1;
  }

  // Returns false, and appends nothing, if all its cells are empty.
  bool append(const Slot& slot) {
    if (slot.column) return append_cell(slot, cells_[*slot.column].text);
    const size_t start = text_.size();
    for (const auto& [key, inner] : slot.inner) {
      const size_t before = text_.size();
      text_.push(before != start ? ',' : slot.is_list() ? '[' : '{');
      if (!slot.is_list()) {
        append_json_string(text_, key.second);
        text_.push(':');
      }
      if (!append(inner)) text_.truncate(before);
    }
    if (text_.size() == start) return false;
    text_.push(slot.is_list() ? ']' : '}');
    return true;
  }

  bool append_cell(const Slot& slot, std::string_view cell) {
    const Field* field = &element_of(*slot.field);
    const WellKnown kind = field->message != nullptr ? field->message->well_known : WellKnown::kNone;
    if (kind == WellKnown::kWrapper) field = &field->message->fields[kOnlyField];
    const bool is_text = field->domain == Domain::kString ||
                         (field->domain == Domain::kBytes && options_.bytes == BytesSpelling::kUtf8);
    if (!is_text || slot.is_map()) cell = trim(cell);
    if (cell.empty()) return false;
    text_.push('\n');
    starts_.push_back(*slot.column);
    const bool is_array = cell.starts_with('[') && is_json(cell);
    if (is_array && slot.is_in_list && !slot.is_list())
      throw Error({.cause = "this cell has several values, for a field inside a list",
                   .remedy = "give each element a column, as in items[0].name, or the whole list one",
                   .line = 1,
                   .column = 1,
                   .path = header_.names[*slot.column]});
    const bool is_lone = slot.is_list() && !is_array;
    const bool is_object = (field->message != nullptr || slot.is_map()) ||
                           (field->domain == Domain::kBytes && cell.starts_with(R"({"base64":)"));
    if (is_lone) text_.push('[');
    if ((slot.is_list() && is_array) ||
        (is_object && (cell.starts_with('{') || is_array || kind == WellKnown::kValue) && is_json(cell))) {
      text_.append(replaced(cell, {{"\n", " "}, {"\r", " "}}));
    } else if (const std::string word = lower_case(cell); field->domain == Domain::kBool) {
      // A spreadsheet writes TRUE, and a data frame True.
      text_.append(word == "true" || word == "1"    ? "true"
                   : word == "false" || word == "0" ? "false"
                                                    : json_string(cell));
    } else {
      append_json_string(text_, !is_real(*field) ? cell
                                : word == "nan"  ? "NaN"
                                : word == "inf"  ? "Infinity"
                                : word == "-inf" ? "-Infinity"
                                                 : cell);
    }
    if (is_lone) text_.push(']');
    return true;
  }

  bool is_json(std::string_view cell) {
    try {
      lexer_.start_unchecked(cell);
      lexer_.skip_value(options_.limits, 2 * options_.limits.max_depth + 1);
      return lexer_.peek() == 0;
    } catch (const Error&) {
      return false;
    }
  }

  const CsvHeader& header_;
  ParseOptions options_;
  Warnings& warnings_;
  CsvRowReader rows_;
  std::unique_ptr<Parser> json_;
  Slot root_;
  std::span<const CsvCell> cells_;
  Buffer text_;
  std::vector<size_t> starts_;  // the columns of the cells in it
  JsonLexer lexer_;
};

}  // namespace

std::unique_ptr<Parser> make_path_row_parser(const CsvHeader& header, const MessageType& type,
                                             const Schema& schema, ParseOptions options, Warnings& warnings) {
  options.shape = nullptr;
  options.threads = 1;
  return std::make_unique<PathRowParser>(header, type, schema, options, warnings);
}

}  // namespace pbtool
