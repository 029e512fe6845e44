#include "query/predicate.h"

#include <re2/re2.h>

#include "base/format.h"
#include "base/quote.h"
#include "ecosystem/ecosystem.h"
#include "message/view.h"
#include "schema/well_known.h"

namespace pbtool {

Predicate::Predicate(Operator sign, Literal literal) : sign_(sign), operand_(std::move(literal)) {
  if (sign != Operator::kMatches) return;
  const std::string& text = operand_.literal().text;
  RE2::Options options(RE2::Quiet);
  pattern_ = std::make_shared<const RE2>(text, options);
  if (!pattern_->ok()) fail(format("invalid regular expression: {}", pattern_->error()));
  options.set_encoding(RE2::Options::EncodingLatin1);
  byte_pattern_ = std::make_shared<const RE2>(text, options);
  // Read byte by byte, a class such as [€£] would match each byte of its characters.
  const bool has_wide_class = count_characters(text) != text.size() && text.find('[') != std::string::npos;
  if (!byte_pattern_->ok() || has_wide_class) byte_pattern_.reset();
}

void Predicate::require_fit(const Field& field) const {
  if (sign_ == Operator::kPresent || (sign_ == Operator::kMatches && field.message == nullptr)) return;
  if (field.message == nullptr) return operand_.require_fit(field);
  if (field.message->well_known == WellKnown::kWrapper) return require_fit(field.message->fields[kOnlyField]);
  const Scale* scale = sign_ != Operator::kMatches ? find_scale(*field.message) : nullptr;
  if (scale == nullptr) return find_scalars(*field.message) != nullptr ? void() : operand_.require_fit(field);
  if (!scale->parse(operand_.literal().text))
    fail(format("{} is a {}, and {} is not one", field.owner->is_map_entry ? "the value" : field.name,
                last_part(field.message->full_name), quote(operand_.literal().text)),
         format("write it like {}", scale->example));
}

bool Predicate::passes(Reader& reader, const Field& field, const Value& value) const {
  return field.message == nullptr ? passes_scalar(field, value) : passes(reader, *field.message, value);
}

bool Predicate::passes(Reader& reader, const MessageType& type, const Value& value) const {
  const Scale* scale = sign_ != Operator::kMatches ? find_scale(type) : nullptr;
  const ScalarsOf scalars = scale == nullptr ? find_scalars(type) : nullptr;
  if (scale == nullptr && scalars == nullptr) return false;
  const MessageView view(reader, type, value, MessageView::kInPassing);
  if (scalars != nullptr) {
    // Where a value may be a number or a name, the name "http" is not greater than 80.
    const bool wants_number = type.fields.size() > 1 && sign_ != Operator::kMatches && operand_.is_number();
    bool has_passed = false;
    scalars(view, [&](const Field& own, const Value& scalar) {
      has_passed = has_passed || (wants_number && own.domain == Domain::kString ? sign_ == Operator::kNotEqual
                                                                                : passes_scalar(own, scalar));
    });
    return has_passed;
  }
  const std::optional<Amount> own = scale->read(view);
  const std::optional<Amount> given = scale->parse(operand_.literal().text);
  return accepts(own && given ? *own <=> *given : std::partial_ordering::unordered);
}

bool Predicate::passes_scalar(const Field& field, const Value& value) const {
  if (sign_ != Operator::kMatches) return accepts(operand_.compare(field, value));
  const std::string text = shown_text(field, value);
  return RE2::PartialMatch(text, *pattern_) ||
         (byte_pattern_ != nullptr && !is_utf8(text) && RE2::PartialMatch(text, *byte_pattern_));
}

bool Predicate::accepts(std::partial_ordering order) const {
  switch (sign_) {
    case Operator::kEqual: return std::is_eq(order);
    case Operator::kNotEqual: return std::is_neq(order);
    case Operator::kAtMost: return std::is_lteq(order);
    case Operator::kAtLeast: return std::is_gteq(order);
    case Operator::kLess: return std::is_lt(order);
    default: return std::is_gt(order);
  }
}

}  // namespace pbtool
