#include "output/csv.h"

#include <algorithm>

#include "format/csv/cells.h"
#include "format/json/printer.h"

namespace pbtool {
namespace {

bool fans_out(const CompiledPath& column) {
  return std::any_of(column.exact_steps().begin(), column.exact_steps().end(),
                     [](const auto& step) { return step.fans_out; });
}

bool has_any_depth(const CompiledPath& column) {
  return std::any_of(column.atoms().begin(), column.atoms().end(),
                     [](const PathAtom& atom) { return atom.kind == PathAtom::kAnyDepth; });
}

bool is_integer(const Match& match) {
  const bool wrapped = match.message != nullptr && match.message->well_known == WellKnown::kWrapper;
  return (wrapped ? match.message->fields.front() : *match.field).domain <= Domain::kUint64;
}

// The values, which are in order of anchor, that are the element or lie inside it.
template <typename Values, typename Visit>
void for_each_inside(Values& values, const Match& element, Visit visit) {
  const auto visit_between = [&](const char* first, const char* last) {
    auto value = std::partition_point(values.begin(), values.end(),
                                      [first](const auto& each) { return std::less()(each.anchor, first); });
    for (; value != values.end() && std::less_equal()(value->anchor, last); ++value) visit(*value);
  };
  visit_between(element.anchor, element.anchor);
  for (const Value* part = &element.value; part != nullptr && element.message != nullptr; part = part->next)
    visit_between(part->data + 1, part->data + part->bits);
}
bool same_step(const CompiledPath& a, const CompiledPath& b, size_t index) {
  if (index >= b.exact_steps().size()) return false;
  const CompiledPath::ExactStep& x = a.exact_steps()[index];
  const CompiledPath::ExactStep& y = b.exact_steps()[index];
  return x.field == y.field && x.choice == y.choice && x.fans_out == y.fans_out;
}

}  // namespace

std::string csv_header(std::span<const std::string> paths, const JsonShape* shape) {
  const TableShape* table = shape != nullptr ? shape->table() : nullptr;
  std::vector<std::string> names =
      paths.empty() && table != nullptr ? table->columns() : std::vector<std::string>();
  for (const std::string& path : paths) names.push_back(table != nullptr ? table->column_name(path) : path);
  Buffer out;
  for (const std::string& name : names) {
    // A spreadsheet finds no function by the name of an origin, so that keeps its @.
    append_csv_cell(out, name, name.starts_with('@') && std::all_of(name.begin() + 1, name.end(), is_word));
    out.push(&name == &names.back() ? '\n' : ',');
  }
  return std::string(out.view());
}

CsvRows::CsvRows(Reader& reader, std::span<const CompiledPath> columns, PrintOptions options)
    : reader_(reader),
      columns_(columns),
      cells_(columns.size()),
      deep_values_(columns.size()),
      from_element_(columns.size()),
      table_(options.shape != nullptr ? options.shape->table() : nullptr) {
  options.pretty = false;
  printer_ = make_json_printer(reader, json_, options);
  find_row_step();
}

void CsvRows::find_row_step() {
  const auto first = std::find_if(columns_.begin(), columns_.end(), fans_out);
  if (first == columns_.end()) return;
  for (size_t step = 0; step < first->exact_steps().size(); ++step) {
    const auto agrees = [&](const CompiledPath& column) {
      return !fans_out(column) || same_step(*first, column, step);
    };
    if (!std::all_of(columns_.begin(), columns_.end(), agrees)) break;
    if (!first->exact_steps()[step].fans_out) continue;
    row_path_ = first->up_to(step);
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (fans_out(columns_[i])) from_element_[i] = columns_[i].after(step);
    }
  }
}

void CsvRows::append(Buffer& out, const Record& record, const Value& message) {
  const MessageType& type = *record.type->message;
  const auto add = [this](const Match& match) { add_to_cell(match); };
  const auto per_element = [this](size_t i) { return from_element_[i].has_value(); };
  for (size_t i = 0; i < columns_.size(); ++i) {
    start_cell();
    if (row_path_ && !per_element(i) && has_any_depth(columns_[i])) {
      gather_deep_values(i, type, message);
    } else if (!per_element(i)) {
      columns_[i].find(reader_, record, message, add);
    }
    finish_cell(cells_[i]);
  }
  bool any = false;
  const auto append_element = [&](const Match& element) {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (!per_element(i) && deep_values_[i].empty()) continue;
      start_cell();
      if (!per_element(i)) {
        add_deep_values(i, &element);
      } else if (from_element_[i]->atoms().front().kind == PathAtom::kEnd) {
        add(element);
      } else if (element.message != nullptr) {
        from_element_[i]->find(reader_, *element.message, element.value, add);
      }
      finish_cell(cells_[i]);
    }
    append_row(out);
    any = true;
  };
  if (row_path_) row_path_->find(reader_, type, message, append_element);
  bool has_rest = !any;
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (!per_element(i) && deep_values_[i].empty()) continue;
    start_cell();
    add_deep_values(i, nullptr);
    has_rest = has_rest || values_ != 0;
    finish_cell(cells_[i]);
    deep_values_[i].clear();
  }
  if (has_rest) append_row(out);
}

// If no value lies in an element, they all go into the cell at once, to be repeated in each row.
void CsvRows::gather_deep_values(size_t column, const MessageType& type, const Value& message) {
  std::vector<DeepValue>& values = deep_values_[column];
  values.clear();
  columns_[column].find(reader_, type, message, [&](const Match& match) {
    match.print(*printer_);
    values.push_back({match.anchor, values.size(), std::string(json_.view().substr(0, json_.size() - 1)),
                      is_integer(match)});
    json_.clear();
  });
  std::sort(values.begin(), values.end(),
            [](const DeepValue& a, const DeepValue& b) { return std::less()(a.anchor, b.anchor); });
  bool has_inside = false;
  row_path_->find(reader_, type, message, [&](const Match& element) {
    for_each_inside(values, element, [&](DeepValue&) { has_inside = true; });
  });
  if (has_inside) return;
  add_deep_values(column, nullptr);
  values.clear();
}

// Those inside the element or, without one, all that no row has taken.
void CsvRows::add_deep_values(size_t column, const Match* element) {
  std::vector<const DeepValue*> taken;
  const auto take = [&taken](DeepValue& value) {
    if (!std::exchange(value.is_taken, true)) taken.push_back(&value);
  };
  if (element != nullptr) for_each_inside(deep_values_[column], *element, take);
  if (element == nullptr) std::for_each(deep_values_[column].begin(), deep_values_[column].end(), take);
  std::sort(taken.begin(), taken.end(),
            [](const DeepValue* a, const DeepValue* b) { return a->order < b->order; });
  for (const DeepValue* value : taken) add_to_cell(value->json, value->is_integer);
}

void CsvRows::append_row(Buffer& out) const {
  for (const Buffer& cell : cells_) {
    out.append(cell.view());
    out.push(&cell == &cells_.back() ? '\n' : ',');
  }
}

void CsvRows::start_cell() {
  json_.clear();
  values_ = 0;
}

void CsvRows::add_to_cell(const Match& match) {
  json_.push(values_++ == 0 ? '[' : ',');
  match.print(*printer_);
  json_.truncate(json_.size() - 1);
  is_integer_ = is_integer(match);
}

void CsvRows::add_to_cell(std::string_view json, bool is_integer) {
  json_.push(values_++ == 0 ? '[' : ',');
  json_.append(json);
  is_integer_ = is_integer;
}

void CsvRows::finish_cell(Buffer& out) {
  out.clear();
  if (values_ > (table_ != nullptr ? 0 : 1)) json_.push(']');
  if (values_ != 0 && table_ != nullptr) return table_->append_cell(out, json_.view(), values_);
  std::string_view cell = json_.view().substr(values_ == 1 ? 1 : 0);
  const bool is_string = cell.starts_with('"');
  if (is_string) {
    lexer_.start(cell);
    cell = lexer_.string("");
  }
  // A row that is one empty cell would otherwise be a blank line, which readers skip.
  if (cell.empty() && columns_.size() == 1) return out.append("\"\"");
  append_csv_cell(out, cell, !is_string || is_integer_);
}

}  // namespace pbtool
