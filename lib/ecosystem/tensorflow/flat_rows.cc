#include "ecosystem/tensorflow/flat_rows.h"

#include "base/format.h"
#include "base/quote.h"
#include "ecosystem/tensorflow/flat.h"
#include "format/json/bytes.h"

namespace pbtool {

void FlatRow::start() {
  storage_.clear();
  count_ = 0;
  has_sections_ = false;
}

FlatRow::Text FlatRow::store(std::string_view text) {
  storage_.append(text);
  return {storage_.size() - text.size(), text.size()};
}

FlatRow::Feature& FlatRow::add_feature(std::string_view name, const char* token) {
  if (count_ == features_.size()) features_.emplace_back();
  Feature& feature = features_[count_++];
  feature.name = store(name);
  feature.token = token;
  feature.is_list = false;
  feature.items.clear();
  feature.step_ends.clear();
  return feature;
}

void FlatRow::place(Diagnostic& diagnostic, const Feature& feature) {
  diagnostic.path = printable_line(text(feature.name));
  diagnostic.line = diagnostic.column = 1;
  if (feature.token == nullptr) return;
  lexer_.point_at(feature.token);
  lexer_.place(diagnostic);
}

// Whether the object that comes next holds features, and is no value itself.
bool FlatRow::at_section() {
  if (lexer_.peek() != '{') return false;
  const char* opening = lexer_.token();
  lexer_.advance();
  const std::string_view key = lexer_.peek() == '"' ? lexer_.string("") : "";
  const bool is_value = (key == "base64" || key == "float") && lexer_.take(':') && lexer_.peek() == '"';
  lexer_.rewind(opening);
  return !is_value;
}

void FlatRow::read_json(std::string_view json, bool takes_sections) {
  start();
  lexer_.start(json);
  try {
    lexer_.for_each_member([&](std::string_view key) {
      const bool is_list = key == kFlatSectionNames[1];
      if (!takes_sections || !(is_list || key == kFlatSectionNames[0]))
        return read_feature(key, std::nullopt);
      const char* token = lexer_.token();
      if (!at_section()) {
        lexer_.point_at(token);
        return read_feature(kFlatSectionNames[is_list ? 1 : 0], std::nullopt);
      }
      has_sections_ = true;
      lexer_.for_each_member([&](std::string_view name) { read_feature(name, is_list); });
    });
    if (lexer_.peek() == '{')
      fail("a second JSON value follows the first", "several messages need --framing");
    if (!lexer_.at_end()) lexer_.fail_token("the end of the input");
  } catch (Error& error) {
    lexer_.place(error.diagnostic());
    throw;
  }
}

void FlatRow::read_feature(std::string_view name, std::optional<bool> is_list) {
  Feature& feature = add_feature(name, lexer_.token());
  try {
    if (lexer_.take_word("null")) return void(--count_);
    read_values(feature);
    if (!is_list) return;
    if (feature.is_list && !*is_list)
      fail("a feature of the context takes no list of lists", R"(put it under "lists")");
    // A list of lone values has one in each step.
    for (size_t step = 1; *is_list && !feature.is_list && step <= feature.items.size(); ++step)
      feature.step_ends.push_back(step);
    feature.is_list = *is_list;
  } catch (Error& error) {
    error.diagnostic().path = printable_line(text(feature.name));
    throw;
  }
}

void FlatRow::read_values(Feature& feature) {
  if (lexer_.peek() != '[') return feature.items.push_back(read_item());
  lexer_.for_each_element([&] {
    const bool is_step = lexer_.peek() == '[';
    if (is_step != feature.is_list && !(feature.items.empty() && feature.step_ends.empty()))
      fail("this list has both values and lists");
    feature.is_list = is_step;
    if (!is_step) return feature.items.push_back(read_item());
    lexer_.for_each_element([&] { feature.items.push_back(read_item()); });
    feature.step_ends.push_back(feature.items.size());
  });
  if (feature.items.empty() && !feature.is_list) feature.is_list = columns_.is_list(text(feature.name));
}

FlatRow::Item FlatRow::read_item() {
  const char first = lexer_.peek();
  if (first == '"') return {Look::kString, store(lexer_.string(""))};
  // Python's json module writes these without quotes.
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (first != word[0] || !lexer_.rest().starts_with(word)) continue;
    lexer_.rewind(lexer_.token() + word.size());
    return {Look::kReal, store(word)};
  }
  if (lexer_.at_number()) {
    const std::string_view number = lexer_.number("");
    return {number.find_first_of(".eE") == std::string_view::npos ? Look::kInteger : Look::kReal,
            store(number)};
  }
  for (const std::string_view word : {"true", "false"}) {
    if (lexer_.take_word(word)) return {Look::kBool, store(word)};
  }
  constexpr const char* kExpected = R"(a number, a string, {"base64": "..."} or {"float": "NaN"})";
  if (first != '{') lexer_.fail_token(kExpected);
  if (at_section())
    lexer_.fail_expected(kExpected,
                         "a feature is a value or a list of them; ProtoJSON is read without --flat");
  Item item = {};
  size_t members = 0;
  lexer_.for_each_member([&](std::string_view key) {
    if (++members > 1) fail(format("expected one key, found also {}", excerpt(key)));
    item = key == "base64" ? Item{Look::kBytes, store(read_json_bytes(lexer_, scratch_))}
                           : Item{Look::kReal, store(lexer_.string(""))};
  });
  if (item.look == Look::kReal && look_of_cell(text(item.text)) > Look::kReal)
    fail(format("{} is not a float", excerpt(text(item.text))));
  return item;
}

// A cell that only starts as JSON does, such as "[1] see below", is text.
bool FlatRow::read_json_cell(std::string_view cell, Feature& feature) {
  try {
    lexer_.start_unchecked(cell);
    read_values(feature);
    if (lexer_.peek() == 0) return true;
  } catch (const Error& error) {
    if (error.fault() == Fault::kSystem) throw;
  }
  feature.items.clear();
  feature.step_ends.clear();
  feature.is_list = false;
  return false;
}

void FlatRow::read_cells(std::span<const CsvCell> cells, const CsvHeader& header, bool takes_sections) {
  start();
  for (size_t column = 0; column < cells.size(); ++column) {
    std::string_view name = header.names[column];
    const std::string_view cell = trim(cells[column].text);
    if (cell.empty()) continue;
    const bool is_marked_list = takes_sections && name.starts_with("lists.");
    Feature& feature = add_feature(name.substr(is_marked_list ? name.find('.') + 1 : 0), nullptr);
    if ((cell[0] != '[' && cell[0] != '{') || !read_json_cell(cell, feature))
      feature.items.push_back(
          {cells[column].was_guarded ? Look::kWord : look_of_cell(cell), store(cells[column].text)});
    for (size_t step = 1; is_marked_list && !feature.is_list && step <= feature.items.size(); ++step)
      feature.step_ends.push_back(step);
    feature.is_list = feature.is_list || is_marked_list;
  }
}

}  // namespace pbtool
