#include "ecosystem/tensorflow/flat.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "query/path.h"

namespace pbtool {
namespace {

// What a flat path names.
struct FeaturePath {
  size_t section;
  std::string name;
  std::vector<std::string> subscripts;
};

// Nothing for a path that is spelled as the protobuf fields are.
std::optional<FeaturePath> read_feature_path(std::string_view text, bool is_sequence) {
  std::vector<Literal> parts;
  size_t names = 0;
  for (const Step& step : parse_path(text).steps) {
    if (step.is_any_depth() || step.subscript == Step::Subscript::kMatching) return std::nullopt;
    if (!step.name.empty()) {
      parts.push_back({step.name, true});
      names = parts.size();
    }
    if (step.has_brackets)
      parts.push_back(step.subscript == Step::Subscript::kAll ? Literal{"*"} : step.literal);
  }
  const bool has_section = is_sequence && parts.size() > 1 && parts[1].quoted &&
                           (parts[0].text == kFlatSectionNames[0] || parts[0].text == kFlatSectionNames[1]);
  const size_t own = has_section ? 1 : 0;
  if (parts.empty() || names > own + 1) return std::nullopt;
  FeaturePath path = {has_section && parts[0].text == kFlatSectionNames[1] ? 1U : 0U, parts[own].text, {}};
  for (size_t at = own + 1; at < parts.size(); ++at) {
    if (parts[at].quoted || path.subscripts.size() > path.section) return std::nullopt;
    path.subscripts.push_back(format("[{}]", parts[at].text));
  }
  return path;
}

class FlatShape final : public JsonShape, public TableShape {
 public:
  FlatShape(const Schema& schema, const MessageType& type, std::shared_ptr<FlatColumns> columns)
      : schema_(schema), type_(type), sections_(sections_of(type)), columns_(std::move(columns)) {}

  const std::shared_ptr<FlatColumns>& shared_columns() const { return columns_; }

  bool has_yaml_1_1() const override { return false; }
  std::unique_ptr<Parser> parser(const ParseOptions& options, Warnings& warnings) const override {
    return make_flat_parser(schema_, *columns_, nullptr, options, warnings);
  }
  std::unique_ptr<Printer> printer(Reader& reader, Buffer& out, const PrintOptions& options) const override {
    return make_flat_printer(type_, reader, out, options);
  }

  std::string member_path(const std::string& text) const override {
    const std::string path = protobuf_path(text);
    const size_t key_end = path.rfind("\"]");
    const std::string rest = key_end == std::string::npos ? "" : path.substr(key_end + 2);
    return path != text && (rest == ".**.value" || rest == ".feature.**.value") ? path.substr(0, key_end + 2)
                                                                                : path;
  }

  std::string protobuf_path(const std::string& text) const override {
    std::optional<FeaturePath> path = read_feature_path(text, is_sequence());
    if (is_sequence() && (text == kFlatSectionNames[0] || text == kFlatSectionNames[1]))
      return map_path(text == kFlatSectionNames[1] ? 1 : 0);
    if (!path) return text;
    // In a SequenceExample, a name alone is also that of a list, as it is in CSV.
    if (is_sequence() && path->section == 0 && columns_->is_list(path->name) &&
        !text.starts_with(kFlatSectionNames[0]))
      path->section = 1;
    path->subscripts.resize(2);
    return format("{}[{}]{}.**.value{}", map_path(path->section), quote(path->name),
                  path->section == 1 ? ".feature" + path->subscripts[0] : "",
                  path->subscripts[path->section]);
  }

  std::string printed_path(const std::string& text) const override {
    for (size_t section = 0; section < sections_.size(); ++section) {
      const std::string start = map_path(section);
      if (!text.starts_with(start + "[\"") || !text.ends_with("\"]")) continue;
      const std::string key = text.substr(start.size());
      const std::string name = key.substr(2, key.size() - 4);
      const bool is_plain =
          !name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_word);
      if (!is_sequence()) return is_plain ? name : key;
      return format("{}{}", kFlatSectionNames[section], is_plain ? "." + name : key);
    }
    return text;
  }

  const TableShape* table() const override { return this; }
  bool wants_more_records() const override { return columns_->wants_more_records(); }
  void settle() const override { columns_->settle(); }
  std::vector<std::string> columns() const override { return columns_->headers(); }

  std::string column_name(const std::string& text) const override {
    const std::optional<FeaturePath> path = read_feature_path(text, is_sequence());
    return path && path->section == 0 && path->subscripts.empty() ? path->name : text;
  }

  void append_cell(Buffer& out, std::string_view values, size_t count) const override {
    append_flat_cell(out, values, count);
  }
  std::unique_ptr<Parser> row_parser(const CsvHeader& header, const ParseOptions& options,
                                     Warnings& warnings) const override {
    return make_flat_parser(schema_, *columns_, &header, options, warnings);
  }
  std::unique_ptr<Printer> row_printer(Reader& reader, Buffer& out,
                                       const PrintOptions& options) const override {
    return make_flat_row_printer(type_, *columns_, reader, out, options);
  }

 private:
  bool is_sequence() const { return sections_.size() == 2; }
  std::string map_path(size_t section) const {
    return qualified(sections_[section].holder->name, sections_[section].map->name);
  }

  const Schema& schema_;
  const MessageType& type_;
  std::vector<FeatureSection> sections_;
  std::shared_ptr<FlatColumns> columns_;
};

void learn_columns(const RecordType& type, FlatColumns& columns, const InputClues& clues, bool waits) {
  Warnings unread;
  Reader reader(clues.schema, clues.limits, UnknownFields::kIgnore, unread);
  const std::vector<FeatureSection> sections = sections_of(*type.message);
  const auto learn_names = [&](std::string_view wire) {
    const MessageView example(reader, *type.message, reader.start(wire));
    for (const FeatureSection& section : sections)
      for_each_feature(reader, example, section, [&](const Value& name, const Value&) {
        columns.learn(name.bytes(), section.has_steps);
      });
    columns.count_record();
  };
  columns.start_input(waits);
  clues.for_each_message({type, columns.records_wanted(), waits, learn_names});
}

}  // namespace

void give_flat_shape(RecordType& type, const InputClues& clues) {
  const auto* earlier = dynamic_cast<const FlatShape*>(clues.request.earlier.get());
  const std::shared_ptr<FlatColumns> columns =
      earlier != nullptr ? earlier->shared_columns() : std::make_shared<FlatColumns>(clues.request.columns);
  type.schema = clues.owned_schema;
  type.shape = std::make_shared<FlatShape>(clues.schema, *type.message, columns);
  const bool is_flat_text = !clues.format.holds_unknown_fields;
  if (!is_flat_text && !clues.request.columns.empty())
    fail(format("--column is for JSON and CSV, and this is {}", clues.format.description));
  const bool is_needed = is_flat_text || clues.request.is_for_table;
  if (is_needed || type.message->full_name == kSequenceExample)
    learn_columns(type, *columns, clues, is_needed);
  if (!is_flat_text || clues.is_type_given || !columns->has_sections()) return;
  type.message = &clues.schema.message(kSequenceExample);
  type.shape = std::make_shared<FlatShape>(clues.schema, *type.message, columns);
}

}  // namespace pbtool
