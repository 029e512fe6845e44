#include "format/json/printer.h"

#include "format/brief.h"
#include "format/json/bytes.h"
#include "format/json/numbered_printer.h"
#include "format/json/straight_printer.h"
#include "format/json/string_forms.h"
#include "format/json/writer.h"
#include "format/lookup_errors.h"
#include "format/shared_printing.h"
#include "message/findings.h"
#include "message/view.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

class JsonPrinter final : public Printer {
 public:
  JsonPrinter(Reader& reader, Buffer& out, const PrintOptions& options)
      : reader_(reader),
        out_(out),
        json_(out, options.pretty),
        key_(options.proto_names ? &Field::proto_key : &Field::json_key),
        options_(options),
        numbers_(options),
        straight_(reader, out, options) {}

  void print(const MessageType& type, const Value& message) override {
    json_.reset();
    if (&type == &MessageType::schemaless()) {
      print_numbered_json(json_, message.bytes(), reader_.depth_left() - 1, nested_printer());
    } else {
      print_message(type, message);
    }
    out_.push('\n');
  }

  void print_scalar(const Field& field, const Value& value) override {
    &field == &count_field() ? out_.append(std::to_string(value.bits)) : print_value(field, value);
    out_.push('\n');
  }

  void print_entries(const FieldView& map) override {
    json_.reset();
    print_map(map);
    out_.push('\n');
  }

 private:
  void print_message(const MessageType& type, const Value& message) {
    if (straight_.print(type, message, json_.indentation())) return;
    const MessageView view(reader_, type, message);
    if (type.well_known != WellKnown::kNone) return print_well_known(view, message);
    json_.open('{');
    print_members(view);
    json_.close('}');
  }

  [[gnu::always_inline]] void print_members(const MessageView& view) {
    size_t next_index = 0;
    for (const FieldView present : view) {
      const Field& field = present.field();
      if (options_.emit_defaults) print_defaults(view.type(), next_index, field.index);
      next_index = field.index + 1;
      json_.key(field.*key_);
      if (field.repeated) {
        print_repeated(present);
      } else {
        print_value(field, present.value());
      }
    }
    if (options_.emit_defaults) print_defaults(view.type(), next_index, view.type().fields.size());
    if (reader_.embedded_types() != nullptr && view.has_unknown()) print_opened_unknown(view);
  }

  // An unknown field is printed, under its number, only if --as has said what it holds.
  [[gnu::noinline]] void print_opened_unknown(const MessageView& view) {
    std::vector<WireField> opened;
    view.for_each_unknown([&](std::string_view fields) {
      Cursor cursor(fields, Limits::kDeepest);
      for (WireField wire; cursor.read(wire);) {
        if (reader_.embedded_types()->has_value_in(wire.whole())) opened.push_back(wire);
      }
    });
    print_numbered_json_members(json_, std::move(opened), reader_.depth_left(), nested_printer());
  }

  ValueOverride nested_printer() {
    return [this](const WireField& unknown) {
      const MessageType* type = embedded_type(reader_, unknown);
      if (type != nullptr) print_message(*type, {unknown.payload, unknown.value});
      return type != nullptr;
    };
  }

  // Fields with presence stay out: printing a default would say that they are set.
  [[gnu::noinline]] void print_defaults(const MessageType& type, size_t from, size_t to) {
    for (size_t index = from; index < to; ++index) {
      const Field& field = type.fields[index];
      if (field.is_extension || !(field.implicit || field.repeated)) continue;
      json_.key(field.*key_);
      print_absent(field);
    }
  }

  void print_absent(const Field& field) {
    if (!field.repeated) return print_value(field, Value());
    out_.append(field.is_map ? "{}" : "[]");
  }

  [[gnu::noinline]] void print_repeated(const FieldView& present) {
    const Field& field = present.field();
    if (field.is_map) return print_map(present);
    json_.open('[');
    if (is_worth_sharing(present, reader_, options_.threads)) [[unlikely]] {
      share_list(present);
    } else {
      present.for_each([&](const Value& element) { print_element(field, element); });
    }
    json_.close(']');
  }

  [[gnu::always_inline]] void print_element(const Field& field, const Value& element) {
    json_.next();
    print_value(field, element);
  }

  [[gnu::noinline]] void share_list(const FieldView& list) {
    const size_t indent = json_.indentation();
    print_shared(list, *this, reader_, out_, options_,
                 [&](JsonPrinter& printer, const FieldView::Piece& piece, bool is_first) {
                   printer.json_.reset(indent, is_first);
                   printer.print_piece(list, piece);
                 });
    json_.reset(indent, false);
  }

  void print_piece(const FieldView& list, const FieldView::Piece& piece) {
    const Field& field = list.field();
    if (!field.is_map)
      return list.for_each_in(piece, [&](const Value& element) { print_element(field, element); });
    list.for_each_entry_in(piece, reader_,
                           [&](const Value& key, const Value& value) { print_entry(field, key, value); });
  }

  [[gnu::noinline]] void print_map(const FieldView& map) {
    const Field& field = map.field();
    json_.open('{');
    if (is_worth_sharing(map, reader_, options_.threads)) [[unlikely]] {
      share_list(map);
    } else {
      map.for_each_entry([&](const Value& key, const Value& value) { print_entry(field, key, value); });
    }
    json_.close('}');
  }

  void print_entry(const Field& map, const Value& key, const Value& value) {
    json_.next();
    map.map_key().domain == Domain::kString ? print_string(key) : print_number_key(map.map_key(), key);
    json_.colon();
    print_value(map.map_value(), value);
  }

  [[gnu::noinline]] void print_number_key(const Field& field, const Value& key) {
    append_json_string(out_, key_text(field, key));
  }

  [[gnu::always_inline]] void print_value(const Field& field, const Value& value) {
    if (field.domain == Domain::kString) return print_string(value);
    if (field.domain == Domain::kMessage) return print_message(*field.message, value);
    print_other(field, value);
  }

  void print_string(const Value& text) {
    if (!append_json_string(out_, text.bytes(), reader_.readable_end(text.bytes()))) fail_string(text);
  }

  [[noreturn, gnu::noinline]] void fail_string(const Value& text) const {
    reader_.fail(text, not_utf8(text.bytes()) + ", and JSON cannot hold that",
                 "--to text shows it with escapes");
  }

  void print_other(const Field& field, const Value& value) {
    if (field.domain != Domain::kBytes)
      return out_.commit(numbers_.write(out_.reserve(JsonNumberWriter::room(field)), field, value));
    if (const MessageType* nested = embedded_type(reader_, field, value))
      return print_message(*nested, value);
    append_json_bytes(out_, field, value.bytes(), options_);
  }

  [[gnu::noinline]] void print_well_known(const MessageView& view, const Value& message) {
    const MessageType& type = view.type();
    switch (type.well_known) {
      case WellKnown::kAny: return print_any(view, message);
      case WellKnown::kValue: return print_dynamic_value(view, message);
      case WellKnown::kWrapper: return print_value(type.fields[kOnlyField], view.value_at(kOnlyField));
      case WellKnown::kStruct:
      case WellKnown::kListValue:
        return view.empty() ? print_absent(type.fields[kOnlyField]) : print_repeated(*view.begin());
      default: return print_string_form(view, message);
    }
  }

  [[gnu::noinline]] void print_string_form(const MessageView& view, const Value& message) {
    append_json_string(out_, to_string_form(reader_, view, message));
  }

  void print_dynamic_value(const MessageView& view, const Value& message) {
    if (view.empty()) fail_without_form(message, "this Value has no JSON form: none of its kinds is set");
    const FieldView kind = *view.begin();
    if (kind.field().index == kNullValue) return out_.append("null");
    if (kind.field().index == kNumberValue && !std::isfinite(kind.value().as_double())) {
      fail_without_form(kind.value(),
                        "a Value that is NaN or infinite has no JSON form: it would read back as a string");
    }
    print_value(kind.field(), kind.value());
  }

  [[noreturn, gnu::noinline]] void fail_without_form(const Value& value, const char* cause) const {
    reader_.fail(value, cause, "--to text shows the value as it is");
  }

  [[gnu::noinline]] void print_any(const MessageView& any, const Value& message) {
    if (any.empty()) return out_.append("{}");
    const Value url = any.value_at(kAnyUrl);
    const Value payload = any.value_at(kAnyValue);
    const MessageType* type = reader_.packed_type(url.bytes());
    if (type == nullptr) fail_any(message, url.bytes());
    json_.open('{');
    json_.key("@type");
    print_string(url);
    if (type->well_known == WellKnown::kNone) {
      print_members(MessageView(reader_, *type, payload));
    } else {
      json_.key("value");
      print_message(*type, payload);
    }
    json_.close('}');
  }

  [[noreturn, gnu::noinline]] void fail_any(const Value& message, std::string_view url) const {
    reader_.fail(message, unknown_packed_type(url), std::string(kLoadPackedType) + ", or use --to text");
  }

  Reader& reader_;
  Buffer& out_;
  JsonWriter json_;
  Name Field::*key_;
  PrintOptions options_;
  JsonNumberWriter numbers_;
  StraightJsonPrinter straight_;
};

}  // namespace

std::unique_ptr<Printer> make_json_printer(Reader& reader, Buffer& out, const PrintOptions& options) {
  const auto whole = [&](Buffer& to) -> std::unique_ptr<Printer> {
    if (options.shape != nullptr) return options.shape->printer(reader, to, options);
    return std::make_unique<JsonPrinter>(reader, to, options);
  };
  return options.brief ? make_brief_json_printer(out, whole, options.pretty) : whole(out);
}

}  // namespace pbtool
