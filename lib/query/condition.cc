#include "query/condition.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/quote.h"

namespace pbtool {
namespace {

// A pattern's backslashes are its own, so only the quotes around it are taken off.
std::string pattern_text(std::string_view value) {
  const bool quoted = value.size() >= 2 && (value[0] == '"' || value[0] == '\'') && value.back() == value[0];
  return std::string(quoted ? value.substr(1, value.size() - 2) : value);
}

}  // namespace

Condition::Condition(std::string_view text, const MessageType& root, const Schema& schema)
    : selector_(take_path(text), root, schema) {
  try {
    if (!trim(text).empty()) parse_comparison(trim(text));
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("in the condition {}{}: ", selector_.path().text, text));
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

  if (operator_ == Operator::kMatches) {
    pattern_ = std::make_shared<const RE2>(pattern_text(value), RE2::Quiet);
    if (!pattern_->ok()) fail(format("invalid regular expression: {}", pattern_->error()));
  } else {
    if (value[0] != '"' && value[0] != '\'' &&
        (value.find(" && ") != std::string_view::npos || value.find(" || ") != std::string_view::npos)) {
      fail("a condition is one comparison",
           "repeat --where to require several; quote the value if it is meant as text");
    }
    operand_ = Operand(parse_literal(value));
  }
  for (const Field* field : selector_.ends()) {
    try {
      if (operator_ != Operator::kMatches || field->message != nullptr) operand_.require_fit(*field);
      return;
    } catch (const Error&) {
      if (field == selector_.ends().back()) throw;
    }
  }
}

bool Condition::holds(Reader& reader, const MessageType& type, const Value& message) const {
  bool found = false;
  selector_.find(reader, type, message, [&](const Match& match) {
    if (match.map == nullptr) {
      found = found || passes(match);
      return;
    }
    match.map->for_each_entry([&](const Value&, const Value& value) {
      found = found || passes({.field = &match.field->map_value(), .value = value, .anchor = match.anchor});
    });
  });
  return found;
}

bool Condition::passes(const Match& match) const {
  if (operator_ == Operator::kPresent) return match.anchor != nullptr;
  if (match.field->message != nullptr) return false;
  if (operator_ == Operator::kMatches)
    return RE2::PartialMatch(scalar_text(*match.field, match.value), *pattern_);
  const std::partial_ordering order = operand_.compare(*match.field, match.value);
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
