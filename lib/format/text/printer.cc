#include "format/text/printer.h"

#include <algorithm>

#include "base/number_text.h"
#include "base/quote.h"
#include "format/brief.h"
#include "format/shared_printing.h"
#include "format/text/lexer.h"
#include "format/text/lines.h"
#include "format/text/numbered_printer.h"
#include "format/text/straight_printer.h"
#include "format/text/value_writer.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

class TextPrinter final : public Printer {
 public:
  TextPrinter(Reader& reader, Buffer& out, const PrintOptions& options)
      : reader_(reader), out_(out), lines_(out), options_(options), straight_(reader, out, options) {}

  void print(const MessageType& type, const Value& message) override {
    lines_.reset();
    print_fields(type, message);
  }

  void print_scalar(const Field& field, const Value& value) override { finish_line(field, value); }

  void print_entries(const FieldView& map) override {
    lines_.reset();
    print_map(map);
  }

 private:
  static constexpr size_t kValueRoom = kNumberRoom + 4;

  void print_fields(const MessageType& type, const Value& message) {
    if (straight_.print(type, message, lines_.indentation())) return;
    const MessageView view(reader_, type, message);
    if (type.well_known == WellKnown::kAny && !options_.protoc_style && print_expanded(view)) return;
    for (const FieldView present : view) {
      const Field& field = present.field();
      if (!field.repeated) {
        print_field(field, present.value());
      } else if (field.is_map) {
        print_map(present);
      } else {
        print_list(present);
      }
    }
    if (view.has_unknown()) print_unknown(view);
  }

  [[gnu::noinline]] void print_list(const FieldView& list) {
    const Field& field = list.field();
    if (is_worth_sharing(list, reader_, options_.threads)) [[unlikely]] {
      return share_list(list);
    }
    list.for_each([&](const Value& element) { print_field(field, element); });
  }

  [[gnu::noinline]] void share_list(const FieldView& list) {
    const size_t indent = lines_.indentation();
    print_shared(list, *this, reader_, out_, options_,
                 [&](TextPrinter& printer, const FieldView::Piece& piece, bool /*is_first*/) {
                   printer.lines_.reset(indent);
                   printer.print_piece(list, piece);
                 });
  }

  void print_piece(const FieldView& list, const FieldView::Piece& piece) {
    const Field& field = list.field();
    if (!field.is_map)
      return list.for_each_in(piece, [&](const Value& element) { print_field(field, element); });
    list.for_each_entry_in(piece, reader_,
                           [&](const Value& key, const Value& value) { print_entry(field, key, value); });
  }

  [[gnu::noinline]] void print_map(const FieldView& map) {
    if (is_worth_sharing(map, reader_, options_.threads)) return share_list(map);
    map.for_each_entry([&](const Value& key, const Value& value) { print_entry(map.field(), key, value); });
  }

  void print_entry(const Field& map, const Value& key, const Value& value) {
    lines_.open(start_field(map));
    print_field(map.map_key(), key);
    print_field(map.map_value(), value);
    lines_.close();
  }

  [[gnu::noinline]] void print_unknown(const MessageView& view) {
    view.for_each_unknown([&](std::string_view fields) {
      if (reader_.embedded_types() != nullptr && reader_.embedded_types()->has_value_in(fields)) {
        print_numbered(lines_, fields, reader_.depth_left(), Comments::kNone,
                       [this](const WireField& field) { return print_as_nested(field); });
      } else if (options_.protoc_style) {
        print_numbered_like_protoc(lines_, fields, view.type().is_message_set);
      } else {
        print_numbered(lines_, fields, reader_.depth_left());
      }
    });
  }

  bool print_as_nested(const WireField& unknown) {
    const MessageType* type = embedded_type(reader_, unknown);
    if (type == nullptr) return false;
    lines_.open(write_unsigned(lines_.start(kValueRoom), unknown.number));
    print_fields(*type, {unknown.payload, unknown.value});
    lines_.close();
    return true;
  }
  // Returns false, printing nothing, if the expanded form would not read back as the same Any.
  [[gnu::noinline]] bool print_expanded(const MessageView& any) {
    const std::string_view url = any.value_at(kAnyUrl).bytes();
    if (any.has_unknown() || !is_bracketable_url(url)) return false;
    const MessageType* type = readable_packed_type(reader_, any);
    if (type == nullptr) return false;
    char* at = lines_.start(url.size() + 2 + Lines::kOpenRoom);
    *at++ = '[';
    at = std::copy(url.begin(), url.end(), at);
    *at++ = ']';
    lines_.open(at);
    print_fields(*type, any.value_at(kAnyValue));
    lines_.close();
    return true;
  }

  char* start_field(const Field& field) {
    return field.text_name.write(lines_.start(field.text_name.room() + kValueRoom));
  }

  void print_field(const Field& field, const Value& value) {
    const MessageType* message =
        field.message != nullptr ? field.message : embedded_type(reader_, field, value);
    char* at = start_field(field);
    if (message != nullptr) {
      lines_.open(at);
      print_fields(*message, value);
      lines_.close();
    } else {
      out_.commit(std::copy_n(": ", 2, at));
      finish_line(field, value);
    }
  }

  void finish_line(const Field& field, const Value& value) {
    if (field.wire_type == WireType::kLen) {
      append_text_string(out_, value.bytes(), high_bytes_in(field, value.bytes(), options_.protoc_style),
                         reader_.readable_end(value.bytes()));
    } else {
      out_.commit(write_text_number(out_.reserve(text_number_room(field)), field, value));
    }
    out_.push('\n');
  }

  Reader& reader_;
  Buffer& out_;
  Lines lines_;
  PrintOptions options_;
  StraightTextPrinter straight_;
};

}  // namespace

std::unique_ptr<Printer> make_text_printer(Reader& reader, Buffer& out, const PrintOptions& options) {
  const auto whole = [&](Buffer& to) -> std::unique_ptr<Printer> {
    return std::make_unique<TextPrinter>(reader, to, options);
  };
  return options.brief ? make_brief_text_printer(out, whole) : whole(out);
}

}  // namespace pbtool
