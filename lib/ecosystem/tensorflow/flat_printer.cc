// Examples as flat JSON, and as rows of CSV.
#include <cmath>

#include "base/format.h"
#include "ecosystem/tensorflow/flat.h"
#include "ecosystem/tensorflow/flat_straight.h"
#include "format/csv/cells.h"
#include "format/json/bytes.h"
#include "format/json/printer.h"
#include "format/json/writer.h"

namespace pbtool {
namespace {

constexpr std::string_view kFloatOpening = R"({"float":")";

// A feature's values stay on one line, even in indented JSON.
class FeatureWriter {
 public:
  FeatureWriter(Reader& reader, Buffer& out, const PrintOptions& options)
      : reader_(reader),
        out_(out),
        bytes_(options.bytes.value_or(BytesSpelling::kUtf8)),
        is_brief_(options.brief),
        is_pretty_(options.pretty) {}

  // Appends a Feature or a FeatureList as an array, and returns the size of that.
  size_t append_array(const MessageType& type, const Value& message) {
    const MessageView view(reader_, type, message);
    if (!view.empty() && !type.fields[0].repeated) {
      const FieldView list = *view.begin();
      return append_array(*list.field().message, list.value());
    }
    size_t count = 0;
    out_.push('[');
    if (!view.empty()) {
      const Field& field = type.fields[0];
      (*view.begin()).for_each([&](const Value& value) __attribute__((always_inline)) {
        if (count++ != 0) out_.commit(std::copy_n(", ", 2, out_.reserve(2)) - (is_pretty_ ? 0 : 1));
        field.message != nullptr ? void(append_array(*field.message, value)) : append_value(field, value);
      });
    }
    out_.push(']');
    return count;
  }

  [[gnu::always_inline]] void append_value(const Field& field, const Value& value) {
    if (field.domain == Domain::kBytes) return append_json_bytes(out_, value.bytes(), bytes_, is_brief_);
    char* start = out_.reserve(kNumberRoom);
    if (field.domain == Domain::kInt64) return out_.commit(write_signed(start, value.as_signed()));
    if (!std::isfinite(value.as_float())) return append_special(value.as_float());
    out_.commit(write_flat_float(start, value.as_float()));
  }

 private:
  [[gnu::noinline]] void append_special(float real) {
    out_.append(format("{}{}\"}}", kFloatOpening,
                       std::isnan(real) ? "NaN"
                       : real > 0       ? "Infinity"
                                        : "-Infinity"));
  }

  Reader& reader_;
  Buffer& out_;
  BytesSpelling bytes_;
  bool is_brief_;
  bool is_pretty_;
};

PrintOptions without_shape(PrintOptions options) {
  options.shape = nullptr;
  options.int64_numbers = true;
  options.bytes = options.bytes.value_or(BytesSpelling::kUtf8);
  return options;
}

// What a protobuf path selects inside a record is printed as ProtoJSON, unless it is a feature or its value.
class FlatPrinter : public Printer {
 public:
  FlatPrinter(const MessageType& type, Reader& reader, Buffer& out, const PrintOptions& options)
      : type_(type),
        sections_(sections_of(type)),
        reader_(reader),
        out_(out),
        json_(out, options.pretty),
        features_(reader, out, options),
        straight_(reader, out, options),
        plain_(make_json_printer(reader, out, without_shape(options))) {}

  void print(const MessageType& type, const Value& message) override {
    if (is_feature(type)) {
      features_.append_array(type, message);
      return out_.push('\n');
    }
    if (&type != &type_) return plain_->print(type, message);
    const bool is_sequence = sections_.size() == 2;
    if (!is_sequence && straight_.print(type, message)) return out_.push('\n');
    const MessageView example(reader_, type, message);
    json_.reset();
    if (is_sequence) json_.open('{');
    for (const FeatureSection& section : sections_) {
      if (is_sequence) json_.key(kFlatSectionNames[section.has_steps ? 1 : 0]);
      json_.open('{');
      for_each_feature(reader_, example, section,
                       [&](const Value& name, const Value& value) { add_member(*section.map, name, value); });
      json_.close('}');
    }
    if (is_sequence) json_.close('}');
    out_.push('\n');
  }

  void print_scalar(const Field& field, const Value& value) override {
    if (field.domain != Domain::kFloat) return plain_->print_scalar(field, value);
    features_.append_value(field, value);
    out_.push('\n');
  }

  void print_entries(const FieldView& map) override {
    if (!is_feature(*map.field().map_value().message)) return plain_->print_entries(map);
    json_.reset();
    json_.open('{');
    map.for_each_entry([&](const Value& name, const Value& value) { add_member(map.field(), name, value); });
    json_.close('}');
    out_.push('\n');
  }

 private:
  bool is_feature(const MessageType& type) const {
    return std::any_of(sections_.begin(), sections_.end(), [&](const FeatureSection& section) {
      return section.map->map_value().message == &type;
    });
  }

  void add_member(const Field& map, const Value& name, const Value& value) {
    json_.next();
    append_json_string(out_, name.bytes(), reader_.readable_end(name.bytes()));
    json_.colon();
    features_.append_array(*map.map_value().message, value);
  }

  const MessageType& type_;
  std::vector<FeatureSection> sections_;
  Reader& reader_;
  Buffer& out_;
  JsonWriter json_;
  FeatureWriter features_;
  StraightFlatPrinter straight_;
  std::unique_ptr<Printer> plain_;
};

class FlatRowPrinter final : public FlatPrinter {
 public:
  FlatRowPrinter(const MessageType& type, const FlatColumns& columns, Reader& reader, Buffer& out,
                 const PrintOptions& options)
      : FlatPrinter(type, reader, out, options),
        sections_(sections_of(type)),
        columns_(columns),
        reader_(reader),
        out_(out),
        features_(reader, json_, options) {}

  void print(const MessageType& type, const Value& message) override {
    const MessageView example(reader_, type, message);
    size_t commas = 0;
    bool has_cell = false;
    for (const FeatureSection& section : sections_) {
      for_each_feature(reader_, example, section, [&](const Value& name, const Value& value) {
        const FlatColumns::Column* column = columns_.find(name.bytes(), section.has_steps);
        if (column == nullptr) return warn_of_late(name.bytes());
        for (; commas < column->position; ++commas) out_.push(',');
        json_.clear();
        const size_t count = features_.append_array(*section.map->map_value().message, value);
        append_flat_cell(out_, json_.view(), section.has_steps ? 0 : count);
        has_cell = true;
      });
    }
    // Readers skip a row that has nothing in it.
    if (!has_cell) out_.append("\"\"");
    for (; commas + 1 < columns_.size(); ++commas) out_.push(',');
    out_.push('\n');
  }

 private:
  void warn_of_late(std::string_view name) {
    const Subject subject = {Subject::kOther, &columns_, std::hash<std::string_view>()(name) | 1};
    if (reader_.should_warn(subject))
      reader_.warn(subject,
                   {format("the feature {} is left out, since the first 1,000 records gave it no column",
                           excerpt(name)),
                    "name the columns with --select, or use --to json"});
  }

  std::vector<FeatureSection> sections_;
  const FlatColumns& columns_;
  Reader& reader_;
  Buffer& out_;
  Buffer json_;
  FeatureWriter features_;
};

}  // namespace

// A lone string stays in its array if, bare, it would be read back as nothing or as something else.
void append_flat_cell(Buffer& out, std::string_view values, size_t count) {
  std::string_view lone = values.substr(1, values.size() - 2);
  if (count != 1) return append_csv_cell(out, values, true);
  if (lone.starts_with(kFloatOpening))
    lone = lone.substr(kFloatOpening.size(), lone.size() - kFloatOpening.size() - 2);
  if (!lone.starts_with('"')) return append_csv_cell(out, lone, true);
  JsonLexer lexer;
  lexer.start_unchecked(lone);
  const std::string_view text = lexer.string("");
  const std::string_view core = trim(text);
  const bool may_be_json =
      (core.starts_with('[') && core.ends_with(']')) ||
      (core.starts_with('{') && (core.find("\"base64\"") < 12 || core.find("\"float\"") < 12));
  const bool is_safe =
      !core.empty() && !may_be_json && !has_formula_guard(text) && !text.starts_with(kByteOrderMark);
  append_csv_cell(out, is_safe ? text : values, !is_safe);
}

std::unique_ptr<Printer> make_flat_printer(const MessageType& type, Reader& reader, Buffer& out,
                                           const PrintOptions& options) {
  return std::make_unique<FlatPrinter>(type, reader, out, options);
}

std::unique_ptr<Printer> make_flat_row_printer(const MessageType& type, FlatColumns& columns, Reader& reader,
                                               Buffer& out, const PrintOptions& options) {
  return std::make_unique<FlatRowPrinter>(type, columns, reader, out, options);
}

}  // namespace pbtool
