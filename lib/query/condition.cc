#include "query/condition.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/format.h"

namespace pbtool {
namespace {

// A pattern's backslashes are its own, so only the quotes around it are taken off.
std::string pattern_text(std::string_view value) {
  const bool quoted = value.size() >= 2 && (value[0] == '"' || value[0] == '\'') && value.back() == value[0];
  return std::string(quoted ? value.substr(1, value.size() - 2) : value);
}

// An unquoted value may be any text, so the habits of other languages would be compared with in silence.
void refuse_slips(std::string_view value) {
  constexpr const char* kOrQuote = "; quote the value if it is meant as text";
  if (value.find_first_of("=<>~") == 0)
    fail("there is no such operator", format("they are == != < <= > >= ~{}", kOrQuote));
  for (const char* joiner : {"&&", "||", " and ", " or "}) {
    if (lower_case(value).find(joiner) == std::string::npos) continue;
    fail("a condition is one comparison", format("repeat --where to require several{}", kOrQuote));
  }
}

}  // namespace

Condition::Condition(std::string_view text, const MessageType& root, const Schema& schema,
                     const EmbeddedTypes& embedded_types)
    : path_(take_path(text), root, schema, embedded_types) {
  try {
    if (!trim(text).empty()) parse_comparison(trim(text));
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("in the condition {}{}: ", path_.text(), text));
    throw;
  }
}

void Condition::parse_comparison(std::string_view rest) {
  constexpr std::array<std::string_view, 8> kSigns = {"", "==", "!=", "<=", ">=", "<", ">", "~"};
  const auto* sign =
      std::find_if(kSigns.begin() + 1, kSigns.end(), [rest](auto s) { return rest.starts_with(s); });
  if (sign == kSigns.end()) fail("expected one of == != < <= > >= ~ after the path");
  operator_ = static_cast<Operator>(sign - kSigns.begin());
  const std::string_view value = trim(rest.substr(sign->size()));
  if (value.empty()) fail(format("expected a value after {}", *sign), R"(the empty string is "")");

  if (value[0] != '"' && value[0] != '\'') refuse_slips(value);

  if (operator_ == Operator::kMatches) {
    RE2::Options options(RE2::Quiet);
    pattern_ = std::make_shared<const RE2>(pattern_text(value), options);
    if (!pattern_->ok()) fail(format("invalid regular expression: {}", pattern_->error()));
    options.set_encoding(RE2::Options::EncodingLatin1);
    byte_pattern_ = std::make_shared<const RE2>(pattern_text(value), options);
    // Read byte by byte, a class such as [€£] would match each byte of its characters.
    const bool has_wide_class =
        count_characters(value) != value.size() && value.find('[') != std::string_view::npos;
    if (!byte_pattern_->ok() || has_wide_class) byte_pattern_.reset();
  } else {
    operand_ = Operand(parse_literal(value));
  }
  for (const Field* field : path_.ends()) {
    try {
      if (operator_ != Operator::kMatches || field->message != nullptr) operand_.require_fit(*field);
      return;
    } catch (const Error&) {
      if (field == path_.ends().back()) throw;
    }
  }
}

bool Condition::holds(Reader& reader, const Record& record, const Value& message) const {
  bool found = false;
  path_.find(reader, record, message, [&](const Match& match) { found = found || passes(match); });
  return found;
}

bool Condition::holds_for_origin(const Record& record) const {
  bool found = false;
  path_.find_origin(record, [&](const Match& match) { found = passes(match); });
  return found;
}

bool Condition::passes(const Match& match) const {
  bool found = false;
  match.for_each_value([&](const Field& field, const Value& value) {
    found = found || (operator_ == Operator::kPresent ? match.anchor != nullptr : passes(field, value));
  });
  return found;
}

bool Condition::passes(const Field& field, const Value& value) const {
  if (field.message != nullptr) return false;
  if (operator_ == Operator::kMatches) {
    const std::string text = scalar_text(field, value);
    return RE2::PartialMatch(text, *pattern_) ||
           (byte_pattern_ != nullptr && !is_utf8(text) && RE2::PartialMatch(text, *byte_pattern_));
  }
  const std::partial_ordering order = operand_.compare(field, value);
  switch (operator_) {
    case Operator::kEqual: return std::is_eq(order);
    case Operator::kNotEqual: return std::is_neq(order);
    case Operator::kAtMost: return std::is_lteq(order);
    case Operator::kAtLeast: return std::is_gteq(order);
    case Operator::kLess: return std::is_lt(order);
    default: return std::is_gt(order);
  }
}

}  // namespace pbtool
