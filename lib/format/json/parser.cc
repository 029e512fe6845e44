#include "format/json/parser.h"

#include "base/format.h"
#include "base/quote.h"
#include "format/building_parser.h"
#include "format/json/bytes.h"
#include "format/json/scalars.h"
#include "format/json/straight_parser.h"
#include "format/json/string_forms.h"
#include "format/lookup_errors.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

// For any other field, null means "not set".
bool takes_null(const Field& field) {
  if (field.repeated) return false;
  if (field.message != nullptr) return field.message->well_known == WellKnown::kValue;
  return field.enumeration != nullptr && field.enumeration->is_null_value;
}

class JsonParser final : public BuildingParser<JsonLexer> {
 public:
  JsonParser(JsonWords words, const Schema& schema, const ParseOptions& options, Warnings& warnings)
      : BuildingParser(schema, options, MessageBuilder::RepeatedKeys::kRefuse, warnings),
        options_(options),
        straight_(builder_, lexer_, options) {
    lexer_.set_words(words);
  }

 private:
  std::string_view parse_whole() override {
    if (builder_.type().well_known == WellKnown::kNone && lexer_.peek() == '[') {
      fail("expected an object, found an array",
           "to read its elements as a stream, pass it through: jq -c '.[]'");
    }
    parse_content();
    const std::string_view message = builder_.finish();
    if (lexer_.peek() == '{')
      fail("a second JSON value follows the first", "several messages need --framing");
    if (!lexer_.at_end()) lexer_.fail_token("the end of the input");
    return message;
  }

  std::unique_ptr<ListParser> make_helper(const ParseOptions& options, Warnings& warnings) const override {
    return std::make_unique<JsonParser>(lexer_.words(), builder_.schema(), options, warnings);
  }

  // Reads one JSON value into the builder's open message.
  void parse_content() {
    if (builder_.type().well_known != WellKnown::kNone) return parse_well_known();
    if (straight_.parse()) return;
    lexer_.for_each_member([this](std::string_view key) { parse_member(key); });
  }

  void parse_member(std::string_view key) {
    const Field* field = builder_.type().find_json_name(key);
    if (field == nullptr) return skip_unknown(key);
    const char* key_token = lexer_.token();
    // A null after a value would clear it, so it counts as a second one.
    if ((lexer_.peek() | 0x20) == 'n' && !takes_null(*field) && !builder_.was_selected(*field) &&
        unquoted_enum_value(*field) == nullptr && lexer_.take_word("null"))
      return;
    lexer_.point_at(key_token);
    const bool again = field->repeated && builder_.was_selected(*field);
    builder_.select(*field);
    if (again) fail("the field is given twice", "put all of its elements under one key");
    parse_selected(*field);
    builder_.deselect();
  }

  [[gnu::noinline]] void skip_unknown(std::string_view key) {
    if (!ignore_unknown_) fail_unknown_field(builder_.type(), key, Spelling::kJson);
    lexer_.skip_value(builder_.limits(), builder_.depth_left());
  }

  void parse_selected(const Field& field) {
    if (!field.repeated) return parse_value(field);
    if (field.is_map) return parse_map(field);
    parse_list(field);
  }

  void parse_field(const Field& field) {
    builder_.select(field);
    parse_selected(field);
  }

  [[gnu::noinline]] void parse_list(const Field& field) {
    lexer_.for_each_element([&] {
      parse_value(field);
      if (sharing_.is_due(builder_, lexer_)) [[unlikely]] {
        share_json_list(sharing_, *this, lexer_, field);
      }
    });
  }

  bool parse_next(const Field& field, const char* /*stop*/) override {
    if (!lexer_.take(',')) return false;
    field.is_map ? parse_entry(field, lexer_.key()) : parse_value(field);
    lexer_.peek();
    return true;
  }

  [[gnu::noinline]] void parse_map(const Field& map) {
    lexer_.for_each_member([&](std::string_view key) {
      parse_entry(map, key);
      if (sharing_.is_due(builder_, lexer_)) [[unlikely]] {
        share_json_list(sharing_, *this, lexer_, map);
      }
    });
  }

  void parse_entry(const Field& map, std::string_view key) {
    builder_.open();
    builder_.select(map.map_key());
    if (map.map_key().domain == Domain::kString) {
      builder_.add_bytes(key);
    } else {
      builder_.add_number(parse_json_key(map.map_key(), key));
    }
    builder_.select(map.map_value());
    parse_value(map.map_value());
    builder_.close();
  }

  void parse_value(const Field& field) {
    switch (field.domain) {
      case Domain::kString: return builder_.add_bytes(lexer_.string("a string"));
      case Domain::kMessage:
        builder_.open();
        parse_content();
        return builder_.close();
      case Domain::kBytes: return builder_.add_bytes(read_json_bytes(lexer_, bytes_, field, options_));
      case Domain::kFloat:
      case Domain::kDouble: return builder_.add_number(read_json_real(lexer_, field));
      case Domain::kBool: return builder_.add_number(read_json_bool(lexer_) ? 1 : 0);
      case Domain::kEnum: return parse_enum(field);
      default: return builder_.add_number(read_json_integer(lexer_, field));
    }
  }

  // In YAML, an enum's value may have a name such as NULL or True. Only "null" itself is never a name.
  const EnumValue* unquoted_enum_value(const Field& field) {
    if (!lexer_.has_yaml_words() || field.enumeration == nullptr) return nullptr;
    const std::string_view word = lexer_.peek_word();
    return word.empty() || word == "null" ? nullptr : field.enumeration->find(word);
  }

  [[gnu::noinline]] void parse_enum(const Field& field) {
    const EnumType& type = *field.enumeration;
    if (const EnumValue* named = unquoted_enum_value(field)) {
      lexer_.skip_value(builder_.limits(), 0);
      return builder_.add_number(static_cast<uint64_t>(int64_t{named->number}));
    }
    if (type.is_null_value && lexer_.take_word("null")) return builder_.add_number(0);
    const std::string_view given =
        lexer_.at_number() ? lexer_.number("an enum value") : lexer_.string("an enum value");
    if (const EnumValue* named = type.find(given)) {
      return builder_.add_number(static_cast<uint64_t>(int64_t{named->number}));
    }
    if (is_json_number(given)) {
      const uint64_t bits = parse_json_integer(field, given);
      if (!type.closed || type.find(static_cast<int32_t>(bits)) != nullptr) return builder_.add_number(bits);
    }
    if (!ignore_unknown_) fail_unknown_enum(type, given);
    builder_.skip_value();
  }

  [[gnu::noinline]] void parse_well_known() {
    const MessageType& type = builder_.type();
    switch (type.well_known) {
      case WellKnown::kAny: return parse_any();
      case WellKnown::kValue: return parse_field(type.fields[dynamic_kind()]);
      case WellKnown::kWrapper:
        if (lexer_.peek() == '{')
          fail(format("expected a {} as its bare value, found an object", last_part(type.full_name)),
               R"(leave out the {"value": ...} around it)");
        [[fallthrough]];
      case WellKnown::kStruct:
      case WellKnown::kListValue: return parse_field(type.fields[kOnlyField]);
      case WellKnown::kTimestamp: return parse_string_form("Timestamp", "2024-02-29T13:05:00Z");
      case WellKnown::kDuration: return parse_string_form("Duration", "1.5s");
      default: return parse_string_form("FieldMask", "user.displayName,photo");
    }
  }

  void parse_string_form(std::string_view type, std::string_view example) {
    if (lexer_.peek() != '"')
      lexer_.fail_expected(format("a {} as a string", type), format("write it like \"{}\"", example));
    from_string_form(builder_, lexer_.string(""));
  }

  // The member of Value's oneof that suits what comes next.
  size_t dynamic_kind() {
    switch (lexer_.has_yaml_words() ? to_lower(lexer_.peek()) : lexer_.peek()) {
      case '{': return kStructValue;
      case '[': return kListValue;
      case '"': return kStringValue;
      case 't':
      case 'f': return kBoolValue;
      case 'n': return kNullValue;
      default: return kNumberValue;
    }
  }

  [[gnu::noinline]] void parse_any() {
    const MessageType* type = read_packed_type();
    if (type == nullptr) return;
    builder_.select(builder_.type().fields[kAnyValue]);
    builder_.open(*type);
    bool has_type = false;
    bool has_value = false;
    // Some writers treat Empty as having a form of its own.
    const bool wrapped = type->well_known != WellKnown::kNone || type->full_name == "google.protobuf.Empty";
    lexer_.for_each_member([&](std::string_view key) {
      if (key == "@type") {
        if (std::exchange(has_type, true)) fail("\"@type\" is given twice");
        lexer_.string("a type URL");
      } else if (!wrapped) {
        parse_member(key);
      } else if (key == "value") {
        if (std::exchange(has_value, true)) fail("\"value\" is given twice");
        parse_content();
      } else {
        if (!ignore_unknown_) fail_beside_value(*type, key);
        skip_unknown(key);
      }
    });
    if (type->well_known == WellKnown::kValue && !has_value) fail("the Any has no \"value\"");
    builder_.close();
  }

  [[noreturn, gnu::noinline]] static void fail_beside_value(const MessageType& type, std::string_view key) {
    fail(format("unknown field {} in an Any", excerpt(key)),
         format("a {} goes under the key \"value\"", type.full_name));
  }

  // Looks ahead for "@type", which may come last, and sets the URL. Leaves the lexer before the object,
  // unless that is empty: then it returns nullptr.
  [[gnu::noinline]] const MessageType* read_packed_type() {
    if (!lexer_.take('{')) lexer_.fail_token("an object");
    const char* opening = lexer_.token();
    if (lexer_.take('}')) return nullptr;
    do {
      const bool found = lexer_.string("a key in double quotes") == "@type";
      if (!lexer_.take(':')) lexer_.fail_token("\":\"");
      if (!found) {
        // An array is a level here but not in a message, so allow for one around each.
        lexer_.skip_value(builder_.limits(), 2 * builder_.depth_left());
        continue;
      }
      const std::string_view url = lexer_.string("a type URL");
      const MessageType* type = builder_.packed_type(url);
      if (type == nullptr) fail(unknown_packed_type(url), kLoadPackedType);
      builder_.select(builder_.type().fields[kAnyUrl]);
      builder_.add_bytes(url);
      lexer_.rewind(opening);
      return type;
    } while (lexer_.take(','));
    if (lexer_.peek() != '}') lexer_.fail_token(R"("," or "}")");
    lexer_.point_at(opening);
    fail("the Any has no \"@type\"", R"(add one, such as "@type": "type.googleapis.com/pkg.Type")");
  }

  ParseOptions options_;
  StraightJsonParser straight_;
  Buffer bytes_;
};

}  // namespace

// The sign of an element is the comma and the space before it and, for an object, its first key.
void share_json_list(SharedParsing& sharing, ListParser& parser, JsonLexer& lexer, const Field& field) {
  constexpr size_t kLongestSign = 200;
  if (lexer.peek() != ',') return;
  const std::string_view next = lexer.rest().substr(0, kLongestSign);
  const size_t value = std::min(next.find_first_not_of(" \t\r\n", 1), next.size() - 1);
  const size_t size = next[value] == '{' ? next.find(':') : next[value] == '"' ? value + 1 : value;
  // A key looks like any other, so the end of the object before it has to help.
  const size_t offset = field.is_map && lexer.before().ends_with('}') ? 1 : 0;
  sharing.parse(parser, field, {next.data() - offset, offset + std::min(size, next.size())}, offset);
}

std::unique_ptr<Parser> make_json_parser(const Schema& schema, const ParseOptions& options,
                                         Warnings& warnings) {
  return make_json_parser_with(JsonWords::kOwn, schema, options, warnings);
}

std::unique_ptr<Parser> make_json_parser_with(JsonWords words, const Schema& schema,
                                              const ParseOptions& options, Warnings& warnings) {
  if (options.shape != nullptr) return options.shape->parser(options, warnings);
  return std::make_unique<JsonParser>(words, schema, options, warnings);
}

}  // namespace pbtool
