#include <algorithm>

#include "base/base64.h"
#include "base/format.h"
#include "base/go_duration.h"
#include "base/suggest.h"
#include "base/time_text.h"
#include "ecosystem/kubernetes/kinds.h"
#include "ecosystem/kubernetes/layout.h"
#include "ecosystem/kubernetes/quantity.h"
#include "ecosystem/kubernetes/shape.h"
#include "format/json/bytes.h"
#include "format/json/copy.h"
#include "format/json/parser.h"
#include "format/json/scalars.h"
#include "format/shared_parsing.h"
#include "message/builder.h"

namespace pbtool {
namespace {

using Form = Layout::Form;

// A member of a JSON object that belongs to an inlined field, and so is read after the others.
struct Entry {
  const Field* field;
  const char* value;
};
using Entries = std::span<const Entry>;

class KubernetesParser final : public Parser, public ListParser {
 public:
  KubernetesParser(const KubernetesShape& shape, const ParseOptions& options, Warnings& warnings)
      : shape_(shape),
        options_(options),
        sharing_(options),
        outer_(make_builder(warnings)),
        embedded_(make_builder(warnings)) {}

  std::string_view parse(const MessageType& type, std::string_view input) override {
    lexer_.start(input, options_.threads);
    sharing_.start(input);
    given_.clear();
    builder_ = &outer_;
    outer_.start(type);
    is_watch_ = type.full_name == kWatchEvent && shape_.label.kind.empty();
    try {
      if (!shape_.label.kind.empty()) check_label();
      parse_content(true);
      const std::string_view message = outer_.finish();
      if (lexer_.peek() == '{')
        fail("a second object follows the first",
             "a stored value holds one; pick it with --skip and --limit");
      if (!lexer_.at_end()) lexer_.fail_token("the end of the input");
      return message;
    } catch (Error& error) {
      lexer_.place(error.diagnostic());
      error.diagnostic().path = builder_ == &outer_ ? outer_.path() : qualified("object", embedded_.path());
      throw;
    }
  }

 private:
  MessageBuilder make_builder(Warnings& warnings) {
    return {shape_.schema, options_.limits, MessageBuilder::RepeatedKeys::kRefuse, warnings,
            [this](Diagnostic& warning) { lexer_.place(warning); }};
  }

  Scanner& scanner() override { return lexer_; }
  MessageBuilder& builder() override { return *builder_; }

  bool parse_next(const Field& field, const char* /*stop*/) override {
    if (!lexer_.take(',')) return false;
    parse_value(field, true);
    lexer_.peek();
    return true;
  }

  std::unique_ptr<ListParser> make_helper(const ParseOptions& options, Warnings& warnings) const override {
    auto helper = std::make_unique<KubernetesParser>(shape_, options, warnings);
    helper->builder_ = &helper->outer_;
    return helper;
  }

  void check_label() {
    const TypeMeta label = peek_label(lexer_, options_.limits);
    if (label.kind.empty() ||
        (label.kind == shape_.label.kind && label.api_version == shape_.label.api_version))
      return;
    fail(format("this is a {} of {}, but the input's type is {} of {}", label.kind, label.api_version,
                shape_.label.kind, shape_.label.api_version),
         "without --type, each object is read as its own kind");
  }

  // Fills the open message from the value that comes next or, if there is none, with what Go writes for a
  // zero.
  void parse_content(bool has_value) {
    const MessageType& type = builder_->type();
    const Form form = layouts_.of(type).form;
    has_value = has_value && !lexer_.take_word("null");
    switch (form) {
      case Form::kStruct: return parse_struct(has_value);
      case Form::kTime:
      case Form::kMicroTime: return has_value ? parse_time(form) : void();
      case Form::kDuration:
        return add_number(0, has_value ? parse_go_duration(lexer_.string("a duration as a string")) : 0);
      case Form::kQuantity:
        return add_bytes(0, has_value ? canonical_quantity(string_or_number("a quantity")) : "0");
      case Form::kIntOrString: return parse_int_or_string(has_value);
      case Form::kRawJson: return has_value ? parse_raw() : void();
      case Form::kBareList:
        builder_->select(type.fields[0]);
        return has_value ? parse_repeated(type.fields[0]) : void();
      case Form::kSchemaOrBool:
      case Form::kSchemaOrList: return parse_schema_or_other(form, has_value);
    }
  }

  void parse_schema_or_other(Form form, bool has_value) {
    const MessageType& type = builder_->type();
    const bool is_schema = has_value && lexer_.peek() == '{';
    if (form == Form::kSchemaOrBool)
      add_number(0, is_schema || (has_value && read_json_bool(lexer_)) ? 1 : 0);
    if (!has_value || (form == Form::kSchemaOrBool && !is_schema)) return;
    const Field& field = is_schema ? *schema_in(type, form) : type.fields[1];
    builder_->select(field);
    is_schema ? parse_value(field, true) : parse_repeated(field);
  }

  void parse_struct(bool has_value) {
    const Layout& layout = layouts_.of(builder_->type());
    const size_t first = given_.size();
    std::vector<Entry> inlined;
    if (has_value) {
      lexer_.for_each_member([&](std::string_view key) {
        const Layout::Member* member = layout.members_by_key.find(key);
        const bool is_kind = key == "kind";
        check_key(key, layout, member, first);
        if (is_kind) check_kind();
        lexer_.peek();
        if (member != nullptr && member->path.size() == 1)
          return parse_field(*member->path[0], member->slot, true);
        if (member != nullptr) inlined.push_back({member->path.back(), lexer_.token()});
        lexer_.skip_value(options_.limits, 2 * builder_->depth_left());
      });
    }
    given_.truncate(first);
    const char* end = lexer_.rest().data();
    fill_fields(layout, inlined);
    lexer_.rewind(end);
  }

  // A null is the same as no value.
  void parse_field(const Field& field, const Layout::Slot& slot, bool has_value) {
    has_value = has_value && !lexer_.take_word("null");
    if (!has_value && (slot.is_pointer() || slot.is_slice || options_.as_given)) return;
    builder_->select(field);
    field.repeated ? parse_repeated(field) : parse_value(field, has_value);
    builder_->deselect();
  }

  // A kind that is not stored must be that of the type, or the object would change kinds in silence.
  void check_kind() {
    const MessageType& type = builder_->type();
    if (type.find_text_name("kind") != nullptr || lexer_.peek() != '"') return;
    const char* start = lexer_.token();
    const std::string_view kind = lexer_.string("");
    if (kind != last_part(type.full_name) && kind != shape_.label.kind && !options_.ignore_unknown) {
      fail(format("the kind is {}, but a {} belongs here", excerpt(kind), last_part(type.full_name)));
    }
    lexer_.rewind(start);
  }

  // An embedded object, such as a template or an item, may have an apiVersion and a kind that are not stored.
  void check_key(std::string_view key, const Layout& layout, const Layout::Member* member,
                 size_t first_given) {
    const void* identity = member;
    for (const char* name : {"apiVersion", "kind"}) {
      if (identity == nullptr && key == name &&
          (builder_->type().find_text_name("metadata") != nullptr ||
           builder_->depth_left() == options_.limits.max_depth))
        identity = name;
    }
    if (identity == nullptr) return refuse_unknown(key, layout);
    if (std::find(given_.begin() + first_given, given_.end(), identity) != given_.end())
      fail(format("the key {} is given twice", excerpt(key)));
    given_.push() = identity;
  }

  void refuse_unknown(std::string_view key, const Layout& layout) const {
    if (options_.ignore_unknown) return;
    std::vector<std::string> keys;
    keys.reserve(layout.members.size());
    for (const Layout::Member& member : layout.members) keys.push_back(member.slot.key);
    const std::string remedy = suggestion(key, keys, "fields");
    fail(format("unknown field {} in {}", excerpt(key), builder_->type().full_name),
         remedy.empty()
             ? "if it is from another version of Kubernetes, load that with -s, or give --ignore-unknown"
             : remedy);
  }

  // Go writes every field that is not a pointer, a slice or a map, whether or not the JSON has it.
  void fill_fields(const Layout& layout, Entries inlined) {
    for (const Entry& entry : inlined) {
      if (entry.field->owner != &builder_->type()) continue;
      lexer_.rewind(entry.value);
      parse_field(*entry.field, layout.slots[entry.field->index], true);
    }
    for (const Field* field : layout.always_written) {
      const Layout::Slot& slot = layout.slots[field->index];
      if (slot.mode != GoField::kInline) {
        if (!builder_->was_selected(*field)) parse_field(*field, slot, false);
        continue;
      }
      builder_->select(*field);
      builder_->open();
      fill_fields(layouts_.of(*field->message), inlined);
      builder_->close();
      builder_->deselect();
    }
  }

  void parse_repeated(const Field& field) {
    if (!field.is_map) {
      return lexer_.for_each_element([&] {
        parse_value(field, true);
        if (!is_watch_ && sharing_.is_due(*builder_, lexer_)) share_json_list(sharing_, *this, lexer_, field);
      });
    }
    lexer_.for_each_member([&](std::string_view key) {
      builder_->open();
      builder_->select(field.map_key());
      field.map_key().domain == Domain::kString ? builder_->add_bytes(key)
                                                : builder_->add_number(parse_json_key(field.map_key(), key));
      builder_->select(field.map_value());
      parse_value(field.map_value(), !lexer_.take_word("null"));
      builder_->close();
    });
  }

  void parse_value(const Field& field, bool has_value) {
    if (field.message != nullptr) {
      builder_->open();
      parse_content(has_value);
      return builder_->close();
    }
    if (!has_value)
      return field.wire_type == WireType::kLen ? builder_->add_bytes("") : builder_->add_number(0);
    switch (field.domain) {
      case Domain::kString: return builder_->add_bytes(lexer_.string("a string"));
      case Domain::kBytes: return builder_->add_bytes(read_bytes());
      case Domain::kBool: return builder_->add_number(read_json_bool(lexer_) ? 1 : 0);
      case Domain::kFloat:
      case Domain::kDouble: return builder_->add_number(read_json_real(lexer_, field));
      default: return builder_->add_number(read_integer(field));
    }
  }

  // Unlike ProtoJSON, Go takes only padded standard base64, which may be wrapped. That is what catches a
  // Secret's value given as it is.
  std::string_view read_bytes() {
    if (options_.bytes.value_or(BytesSpelling::kBase64) != BytesSpelling::kBase64)
      return read_json_bytes(lexer_, scratch_, *options_.bytes);
    std::string text(lexer_.string("a base64 string"));
    std::erase_if(text, [](char c) { return c == '\r' || c == '\n'; });
    scratch_.clear();
    if (text.size() % 4 != 0 || text.find_first_of("-_") != std::string::npos ||
        decode_base64(scratch_, text) != std::string_view::npos) {
      fail("the value is not padded base64", "encode it or, in a Secret, put it under stringData");
    }
    return scratch_.view();
  }

  uint64_t read_integer(const Field& field) { return parse_json_integer(field, lexer_.number("an integer")); }

  std::string_view string_or_number(std::string_view what) {
    return lexer_.at_number() ? lexer_.number(what) : lexer_.string(what);
  }

  void add_bytes(size_t index, std::string_view bytes) {
    builder_->select(builder_->type().fields[index]);
    builder_->add_bytes(bytes);
  }

  void add_number(size_t index, int64_t number) {
    builder_->select(builder_->type().fields[index]);
    builder_->add_number(static_cast<uint64_t>(number));
  }

  void parse_time(Form form) {
    const std::string_view text = lexer_.string("a time as a string");
    const std::optional<Time> time = parse_timestamp(text);
    if (!time) fail(format("{} is not a time", excerpt(text)), R"(write it as "2024-02-29T13:05:00Z")");
    if (time->seconds == kEarliestTimestamp && time->nanos == 0) return;  // Go's zero time
    add_number(0, time->seconds);
    add_number(1, form == Form::kTime ? 0 : time->nanos / 1000 * 1000);
  }

  void parse_int_or_string(bool has_value) {
    const bool is_string = has_value && !lexer_.at_number();
    const std::string_view text = has_value ? string_or_number("a number or a string") : "0";
    const uint64_t number = is_string ? 0 : parse_json_integer(builder_->type().fields[1], text);
    add_number(0, is_string ? 1 : 0);
    add_number(1, static_cast<int64_t>(number));
    add_bytes(2, is_string ? text : "");
  }

  void parse_raw() {
    Buffer raw;
    if (is_watch_ && builder_ == &outer_) {
      const TypeMeta label = peek_label(lexer_, options_.limits);
      embedded_.start(require_kind(shape_.schema, label));
      builder_ = &embedded_;
      parse_content(true);
      kEnvelopeFraming.append(raw, embedded_.finish(), label.attributes());
      builder_ = &outer_;
    } else {
      JsonWriter compact(raw, false);
      copy_json(lexer_, compact, options_.limits, 2 * builder_->depth_left());
    }
    add_bytes(0, raw.view());
  }

  const KubernetesShape& shape_;
  ParseOptions options_;
  SharedParsing sharing_;
  JsonLexer lexer_;
  Stack<const void*> given_;  // the keys that the open objects have had
  MessageBuilder outer_;
  MessageBuilder embedded_;  // of a watch event's object, which has an envelope of its own
  MessageBuilder* builder_ = nullptr;
  Layouts layouts_;
  Buffer scratch_;
  bool is_watch_ = false;
};

}  // namespace

std::unique_ptr<Parser> KubernetesShape::parser(const ParseOptions& options, Warnings& warnings) const {
  return std::make_unique<KubernetesParser>(*this, options, warnings);
}

}  // namespace pbtool
