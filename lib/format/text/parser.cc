#include "format/text/parser.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/quote.h"
#include "format/building_parser.h"
#include "format/lookup_errors.h"
#include "format/text/numbered_parser.h"
#include "format/text/straight_parser.h"
#include "format/text/syntax.h"
#include "message/findings.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

class TextParser final : public BuildingParser<TextLexer> {
 public:
  TextParser(const Schema& schema, const ParseOptions& options, Warnings& warnings)
      : BuildingParser(schema, options, MessageBuilder::RepeatedKeys::kLastWins, warnings),
        straight_(builder_, lexer_, options) {}

 private:
  std::string_view parse_whole() override {
    if (!straight_.parse_all()) for_each_top_field(lexer_, [this] { parse_field(); });
    return builder_.finish();
  }

  std::unique_ptr<ListParser> make_helper(const ParseOptions& options, Warnings& warnings) const override {
    return std::make_unique<TextParser>(builder_.schema(), options, warnings);
  }

  void parse_field() {
    const MessageType& type = builder_.type();
    std::string_view name;
    if (lexer_.at_identifier()) [[likely]] {
      name = lexer_.identifier();
    } else if (lexer_.peek() == '[') {
      name = lexer_.bracketed_name();
      if (type.well_known == WellKnown::kAny) return parse_expanded(name.substr(1, name.size() - 2));
    } else {
      return parse_numbered();
    }
    const Field* field = type.find_text_name(name);
    if (field == nullptr) return skip_unknown(name);
    builder_.select(*field);
    parse_after_name(*field);
    constexpr size_t kStride = 4096;  // between two chances to share the list
    if (field->repeated)
      straight_.parse_more_numbers(*field, lexer_.rest().data() + std::min(kStride, lexer_.rest().size()));
    if (field->repeated && sharing_.is_due(builder_, lexer_)) [[unlikely]] {
      share_list(*field);
    }
    builder_.deselect();
  }

  [[gnu::always_inline]] void parse_after_name(const Field& field) {
    if (!lexer_.take(':') && field.message == nullptr) fail_without_colon(field);
    lexer_.peek() == '[' ? parse_list(field) : parse_value(field);
  }

  bool parse_next(const Field& field, const char* stop) override {
    if (!at_element(field)) return false;
    lexer_.identifier();
    parse_after_name(field);
    straight_.parse_more_numbers(field, stop);
    lexer_.peek();
    return true;
  }

  bool at_element(const Field& field) {
    const std::string_view name = field.text_name.view();
    return lexer_.at_identifier() && lexer_.rest().starts_with(name) && lexer_.rest().size() > name.size() &&
           !is_word(lexer_.rest()[name.size()]);
  }

  // The sign of an element is its name, with the indentation that tells it from fields further in.
  [[gnu::noinline]] void share_list(const Field& field) {
    if (!at_element(field)) return;
    const std::string_view before = lexer_.before();
    const size_t last = before.find_last_not_of(" \t");
    const size_t offset = before.size() - last;
    sharing_.parse(*this, field, {before.data() + last, offset + field.text_name.view().size() + 1}, offset);
  }

  [[gnu::noinline]] void parse_list(const Field& field) {
    if (!field.repeated) fail("a list is given, but the field is not repeated");
    for_each_value(lexer_, [&] { parse_value(field); });
  }

  void parse_value(const Field& field) {
    switch (field.domain) {
      case Domain::kMessage: builder_.open(); return parse_message();
      case Domain::kString:
      case Domain::kBytes: return parse_string(field);
      case Domain::kFloat: return parse_real<float>(field);
      case Domain::kDouble: return parse_real<double>(field);
      case Domain::kBool: return parse_bool();
      case Domain::kEnum: return parse_enum(field);
      default: return builder_.add_number(parse_integer(field, lexer_.number("an integer")));
    }
  }

  void parse_message() {
    if (!straight_.parse_braces()) for_each_field(lexer_, [this] { parse_field(); });
    builder_.close();
  }

  [[gnu::noinline]] void parse_string(const Field& field) {
    const std::string_view bytes = lexer_.string();
    // The input is UTF-8, so only an escape can have made the string anything else.
    if (field.must_be_utf8 && bytes.data() != lexer_.token() + 1 && !is_utf8(bytes)) fail(not_utf8(bytes));
    builder_.add_bytes(bytes);
  }

  static uint64_t parse_integer(const Field& field, TextLexer::Number number) {
    Integer integer;
    const IntegerStatus status = parse_integer_literal(number, integer);
    const std::optional<uint64_t> bits = integer_bits(field.domain, integer);
    const bool is_unsigned = field.domain == Domain::kUint32 || field.domain == Domain::kUint64;
    if (status == IntegerStatus::kOk && bits && !(is_unsigned && number.negative)) return *bits;
    fail_integer(field, number, status);
  }

  [[noreturn]] static void fail_integer(const Field& field, TextLexer::Number number, IntegerStatus status) {
    if (status != IntegerStatus::kFraction) fail(out_of_range(field, number.text()));
    const bool octal =
        number.digits[0] == '0' && std::all_of(number.digits.begin(), number.digits.end(), is_digit);
    fail(format("expected an integer, found {}", excerpt(number.text())),
         octal ? "a leading zero makes a number octal" : "");
  }

  template <typename Real>
  [[gnu::noinline]] void parse_real(const Field& field) {
    const TextLexer::Number number = lexer_.number("a number");
    const std::optional<Real> value = parse_real_literal<Real>(number);
    if (!value) fail(format("expected a decimal number, found {}", excerpt(number.text())));
    if (std::isinf(*value) && !is_letter(number.digits[0])) {
      builder_.warn({Subject::kOther, field.owner, field.number},
                    out_of_range(field, number.text()) + ", so it becomes infinity");
    }
    builder_.add_number(bits_of(*value));
  }

  [[gnu::noinline]] void parse_bool() {
    const TextLexer::Number word = lexer_.number("true or false");
    const std::string_view text = word.digits;
    Integer integer;
    if (text == "true" || text == "True" || text == "t") {
      integer.magnitude = 1;
    } else if (text != "false" && text != "False" && text != "f" &&
               parse_integer_literal(word, integer) != IntegerStatus::kOk) {
      integer.magnitude = 2;
    }
    if (word.negative || integer.magnitude > 1)
      fail(format("expected true or false, found {}", excerpt(word.text())));
    builder_.add_number(integer.magnitude);
  }

  [[gnu::noinline]] void parse_enum(const Field& field) {
    if (lexer_.at_string()) lexer_.fail_expected("an enum value", "write its name without quotes");
    const TextLexer::Number given = lexer_.number("an enum value");
    if (is_digit(given.digits[0])) {
      const uint64_t bits = parse_integer(field, given);
      const bool listed = field.enumeration->find(static_cast<int32_t>(bits)) != nullptr;
      if (listed || !field.enumeration->closed) return builder_.add_number(bits);
    } else if (const EnumValue* named = field.enumeration->find(given.digits);
               named != nullptr && !given.negative) {
      return builder_.add_number(static_cast<uint64_t>(int64_t{named->number}));
    }
    if (!ignore_unknown_) fail_unknown_enum(*field.enumeration, given.text());
    builder_.skip_value();
  }

  [[gnu::noinline]] void parse_expanded(std::string_view url) {
    if (!is_bracketable_url(url))
      fail(format("{} is not a type URL such as type.googleapis.com/pkg.Type", excerpt(url)));
    const MessageType* type = builder_.packed_type(url);
    if (type == nullptr) fail(unknown_packed_type(url), kLoadPackedType);
    const MessageType& any = builder_.type();
    builder_.select(any.fields[kAnyUrl]);
    builder_.add_bytes(url);
    builder_.select(any.fields[kAnyValue]);
    lexer_.take(':');
    builder_.open(*type);
    parse_message();
    builder_.deselect();
  }

  [[gnu::noinline]] void parse_numbered() {
    require_numbered_field(lexer_);
    numbered_.clear();
    parse_numbered_field(lexer_, numbered_, builder_.limits(), builder_.depth_left());
    WireField field;
    const bool declared =
        Cursor(numbered_.view()).read(field) && builder_.type().find(field.number) != nullptr;
    if (declared || !ignore_unknown_) builder_.add_wire_fields(numbered_.view());
  }

  [[gnu::noinline]] void skip_unknown(std::string_view name) {
    const MessageType& type = builder_.type();
    const auto reserved = std::find(type.reserved_names.begin(), type.reserved_names.end(), name);
    if (!ignore_unknown_) {
      if (reserved == type.reserved_names.end()) fail_unknown_field(type, name, Spelling::kText);
      builder_.warn({Subject::kOther, &*reserved},
                    format("{} is a reserved name in {}, so its value is left out", name, type.full_name));
    }
    skip_value(builder_.depth_left());
  }

  void skip_value(uint32_t depth_left) {
    take_colon_before_any_value(lexer_);
    for_each_value(lexer_, [&] {
      if (lexer_.at_string()) {
        lexer_.string();
      } else if (!at_message(lexer_)) {
        lexer_.number("a value");
      } else {
        if (depth_left == 0) throw too_deep(builder_.limits());
        for_each_field(lexer_, [&] { skip_field(depth_left - 1); });
      }
    });
  }

  void skip_field(uint32_t depth_left) {
    if (at_numbered_field(lexer_)) {
      numbered_.clear();
      return parse_numbered_field(lexer_, numbered_, builder_.limits(), depth_left);
    }
    if (lexer_.at_identifier()) {
      lexer_.identifier();
    } else if (lexer_.peek() == '[') {
      lexer_.bracketed_name();
    } else {
      lexer_.fail_expected("a field name");
    }
    skip_value(depth_left);
  }

  [[noreturn]] void fail_without_colon(const Field& field) {
    lexer_.fail_expected(
        "\":\"", at_message(lexer_) ? format("its type is {}, not a message", field.type_text()) : "");
  }

  StraightTextParser straight_;
  Buffer numbered_;
};

}  // namespace

std::unique_ptr<Parser> make_text_parser(const Schema& schema, const ParseOptions& options,
                                         Warnings& warnings) {
  return std::make_unique<TextParser>(schema, options, warnings);
}

}  // namespace pbtool
