#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/format.h"
#include "base/go_duration.h"
#include "ecosystem/kubernetes/envelope.h"
#include "ecosystem/kubernetes/kinds.h"
#include "ecosystem/kubernetes/layout.h"
#include "ecosystem/kubernetes/shape.h"
#include "format/json/bytes.h"
#include "format/json/copy.h"
#include "format/json/numbered_printer.h"
#include "format/shared_printing.h"
#include "message/findings.h"
#include "message/view.h"
#include "schema/catalog.h"

namespace pbtool {
namespace {

using Form = Layout::Form;

const TypeMeta kNoLabel;

// Go writes the shortest digits, with an exponent only below 1e-6 and from 1e21: 365, 0.05, 1e-9, 1e+21.
std::string go_number_text(double number) {
  char text[32];
  char* end = std::to_chars(text, std::end(text), number, std::chars_format::scientific).ptr;
  const std::string_view scientific(text, end);
  if (number != 0 && (std::abs(number) < 1e-6 || std::abs(number) >= 1e21))
    return replaced(scientific, {{"e-0", "e-"}});
  if (std::abs(number) < 1e15)
    return {text, std::to_chars(text, std::end(text), number, std::chars_format::fixed).ptr};
  // Without an exponent, to_chars() would give all the exact digits of so large a number.
  const size_t size = std::stoul(std::string(end - 2, end)) + (number < 0 ? 2 : 1);
  std::string digits = replaced(scientific.substr(0, scientific.find('e')), {{".", ""}});
  return digits.size() > size ? digits.insert(size, ".") : digits.append(size - digits.size(), '0');
}

class KubernetesPrinter final : public Printer {
 public:
  KubernetesPrinter(const KubernetesShape& shape, Reader& reader, Buffer& out, const PrintOptions& options)
      : shape_(shape), reader_(reader), out_(out), json_(out, options.pretty), options_(options) {}

  void print(const MessageType& type, const Value& message) override {
    json_.reset();
    const bool is_whole = &type == &shape_.root && reader_.depth_left() > reader_.limits().max_depth;
    if (&type == &MessageType::schemaless()) {
      print_numbered_json(json_, message.bytes(), reader_.depth_left() - 1);
    } else {
      print_message(type, message, is_whole ? shape_.label : TypeMeta());
    }
    out_.push('\n');
  }

  void print_scalar(const Field& field, const Value& value) override {
    print_value(field, value);
    out_.push('\n');
  }

  void print_entries(const FieldView& map) override {
    json_.reset();
    print_repeated(map, kNoLabel);
    out_.push('\n');
  }

 private:
  void print_message(const MessageType& type, const Value& message, const TypeMeta& label) {
    const MessageView view(reader_, type, message);
    const Layout& layout = layouts_.of(type);
    switch (layout.form) {
      case Form::kStruct: return print_struct(view, layout, label);
      case Form::kTime:
      case Form::kMicroTime: return print_time(view, message, layout.form);
      case Form::kDuration: return out_.append(json_string(go_duration_text(view.value_at(0).as_signed())));
      case Form::kQuantity: return view.empty() ? out_.append("\"0\"") : print_string(view.value_at(0));
      case Form::kIntOrString:
        return view.value_at(0).bits == 0 ? print_value(type.fields[1], view.value_at(1))
                                          : print_string(view.value_at(2));
      case Form::kRawJson: return print_raw(view.value_at(0));
      case Form::kBareList: return view.empty() ? out_.append("[]") : print_repeated(*view.begin(), kNoLabel);
      case Form::kSchemaOrBool: {
        const size_t index = view.find(type.fields[1]) ? 1 : 0;
        return print_value(type.fields[index], view.value_at(index));
      }
      case Form::kSchemaOrList:
        if (const std::optional<FieldView> list = view.find(type.fields[1]))
          return print_repeated(*list, kNoLabel);
        return view.empty() ? out_.append("null") : print_value(type.fields[0], view.value_at(0));
    }
  }

  void print_struct(const MessageView& view, const Layout& layout, const TypeMeta& label) {
    if (view.has_unknown() && reader_.unknown_fields() != UnknownFields::kKeep)
      fail("Kubernetes' shape has no place for the unknown field that --as opens",
           "give --dialect proto, or --to text");
    const std::vector<Layout::Member>& members = options_.sort_keys ? layout.sorted_members : layout.members;
    json_.open('{');
    label.kind.empty() ? print_members(view, members, 0, label) : print_labelled(view, members, label);
    json_.close('}');
  }

  [[gnu::noinline]] void print_labelled(const MessageView& view, std::span<const Layout::Member> members,
                                        const TypeMeta& label) {
    std::array<std::pair<std::string_view, std::string_view>, 2> extras = {
        {{"kind", label.kind}, {"apiVersion", label.api_version}}};
    if (options_.sort_keys) std::swap(extras[0], extras[1]);
    for (const auto& [key, text] : extras) {
      size_t before = 0;
      while (options_.sort_keys && before < members.size() && members[before].slot.key <= key) ++before;
      print_members(view, members.first(before), 0, label);
      members = members.subspan(before);
      if (text.empty()) continue;
      json_.key(key);
      append_json_string(out_, text);
    }
    print_members(view, members, 0, label);
  }

  // `step` says how many inlined fields lie above the view.
  void print_members(const MessageView& view, std::span<const Layout::Member> members, size_t step,
                     const TypeMeta& label) {
    uint64_t may_be_present = 0;
    for (const FieldView present : view) may_be_present |= uint64_t{1} << present.field().index % 64;
    for (auto member = members.begin(); member != members.end();) {
      const Field& field = *member->path[step];
      if (step + 1 == member->path.size()) {
        if (member->is_printed_when_absent || (may_be_present >> field.index % 64 & 1) != 0)
          print_member(view.find(field), *member, label);
        ++member;
        continue;
      }
      const auto first = member;
      while (member != members.end() && member->path[step] == &field) ++member;
      const Reader::Tally counted = reader_.tally();  // sorted members may open it several times
      const MessageView inlined(reader_, *field.message, view.value_at(field.index));
      reader_.tally() = counted;
      print_members(inlined, {first, member}, step + 1, kNoLabel);
    }
  }

  [[gnu::always_inline]] void print_member(const std::optional<FieldView>& present,
                                           const Layout::Member& member, const TypeMeta& label) {
    const Field& field = *member.path.back();
    if (is_omitted(member, present)) return;
    json_.key(member.quoted_key);
    const bool is_items = label.kind.ends_with("List") && member.slot.key == "items";
    if (present && field.repeated) {
      // The server labels these items, and no others.
      const bool labelled = is_items && label.kind == "PartialObjectMetadataList";
      labelled ? print_repeated(*present, {.api_version = label.api_version, .kind = "PartialObjectMetadata"})
               : print_repeated(*present, kNoLabel);
    } else if (present || !(member.slot.is_pointer() || member.slot.is_slice)) {
      print_value(field, present ? present->value() : Value());
    } else {
      out_.append(is_items ? "[]" : "null");
    }
  }

  bool is_omitted(const Layout::Member& member, const std::optional<FieldView>& present) const {
    if (!present) return options_.omit_absent || !member.is_printed_when_absent;
    if (options_.omit_absent || member.is_printed_when_absent || member.slot.mode == GoField::kPointer)
      return false;
    return !present->field().repeated && present->value().bits == 0 && present->value().next == nullptr;
  }

  void print_repeated(const FieldView& present, const TypeMeta& item_label) {
    const Field& field = present.field();
    json_.open(field.is_map ? '{' : '[');
    if (field.is_map) {
      present.for_each_entry([&](const Value& key, const Value& value) {
        json_.next();
        print_key(field.map_key(), key);
        json_.colon();
        print_value(field.map_value(), value);
      });
    } else if (is_worth_sharing(present, reader_, options_.threads)) {
      share_list(present, item_label);
    } else {
      present.for_each([&](const Value& element) { print_element(field, element, item_label); });
    }
    json_.close(field.is_map ? '}' : ']');
  }

  void print_element(const Field& field, const Value& element, const TypeMeta& label) {
    json_.next();
    print_value(field, element, label);
  }

  [[gnu::noinline]] void share_list(const FieldView& list, const TypeMeta& item_label) {
    const size_t indent = json_.indentation();
    const auto print_piece = [&](KubernetesPrinter& printer, const FieldView::Piece& piece, bool is_first) {
      printer.json_.reset(indent, is_first);
      list.for_each_in(
          piece, [&](const Value& element) { printer.print_element(list.field(), element, item_label); });
    };
    print_shared(list, *this, reader_, out_, options_, print_piece, shape_);
    json_.reset(indent, false);
  }

  [[gnu::always_inline]] void print_value(const Field& field, const Value& value,
                                          const TypeMeta& label = kNoLabel) {
    if (field.message != nullptr) return print_message(*field.message, value, label);
    field.domain == Domain::kString ? print_string(value) : print_other(field, value);
  }

  [[gnu::noinline]] void print_other(const Field& field, const Value& value) {
    if (field.domain == Domain::kBool)
      return out_.commit(write_bool(out_.reserve(kNumberRoom), value.bits != 0));
    if (field.domain == Domain::kEnum || field.domain == Domain::kInt32 || field.domain == Domain::kInt64)
      return out_.commit(write_signed(out_.reserve(kNumberRoom), value.as_signed()));
    if (field.domain != Domain::kBytes) {
      const std::string text = scalar_text(field, value);
      if (text == "nan" || text.ends_with("inf"))
        reader_.fail(value, format("{} has no form in Kubernetes' JSON", text));
      return out_.append(field.domain == Domain::kDouble ? go_number_text(value.as_double()) : text);
    }
    if (const MessageType* nested = embedded_type(reader_, field, value))
      return print_message(*nested, value, {});
    append_json_bytes(out_, value.bytes(), options_.bytes.value_or(BytesSpelling::kBase64), options_.brief);
  }

  void print_key(const Field& field, const Value& key) {
    if (field.domain == Domain::kString) return print_string(key);
    append_json_string(out_, key_text(field, key));
  }

  void print_string(const Value& text) {
    if (!append_json_string(out_, text.bytes(), reader_.readable_end(text.bytes()))) warn_of_bad_bytes(text);
  }

  [[gnu::noinline]] void warn_of_bad_bytes(const Value& text) {
    const Subject subject = {Subject::kOther, &shape_};
    if (!reader_.should_warn(subject)) return;
    Diagnostic warning = reader_.locate(text);
    warning.cause = not_utf8(text.bytes()) + "; like the API server, pbtool shows each bad byte as U+FFFD";
    warning.remedy = "--to text keeps the bytes";
    reader_.warn(subject, std::move(warning));
  }

  void print_time(const MessageView& view, const Value& message, Form form) {
    if (view.empty()) return out_.append("null");
    const std::optional<std::string> text = time_text(view, form);
    if (!text) reader_.fail(message, "this time is out of range", "--to text shows the value as it is");
    append_json_string(out_, *text);
  }

  void print_raw(const Value& raw) {
    if (raw.bits == 0) return out_.append("null");
    const MessageType* type = nullptr;
    Envelope envelope;
    try {
      if (!is_envelope(raw.bytes())) {
        JsonLexer lexer;
        lexer.start(raw.bytes());
        copy_json(lexer, json_, reader_.limits(), 2 * reader_.depth_left());
        if (lexer.peek() != 0) lexer.fail_token("the end");
        return;
      }
      envelope = read_envelope(raw.bytes());
      type = &require_kind(shape_.schema, envelope.label);
    } catch (const Error& error) {
      if (error.fault() == Fault::kSystem) throw;
      reader_.fail(raw, format("in the embedded object: {}", error.what()), "--to text shows its bytes");
    }
    print_message(*type, Value::of(envelope.object), envelope.label);
  }

  const KubernetesShape& shape_;
  Reader& reader_;
  Buffer& out_;
  JsonWriter json_;
  Layouts layouts_;
  PrintOptions options_;
};

}  // namespace

std::string KubernetesShape::protobuf_path(const std::string& path) const {
  const std::string_view name = absolute_name(path);
  if (label.kind.empty() || root.find_text_name(name) != nullptr) return path;
  return name == "kind"         ? std::string(kKindAttribute)
         : name == "apiVersion" ? std::string(kApiVersionAttribute)
                                : path;
}

std::unique_ptr<Printer> KubernetesShape::printer(Reader& reader, Buffer& out,
                                                  const PrintOptions& options) const {
  return std::make_unique<KubernetesPrinter>(*this, reader, out, options);
}

}  // namespace pbtool
