#include "dialect/dialect.h"

#include <fnmatch.h>
#include <algorithm>

#include <array>

#include "base/format.h"

namespace pbtool {

std::span<const Dialect* const> all_dialects() {
  static constexpr std::array kDialects = {&kKubernetesDialect, &kTensorFlowDialect};
  return kDialects;
}

KnownFile known_file(std::string_view path) {
  const std::string name = lower_case(path.substr(path.rfind('/') + 1));
  for (const Dialect* dialect : all_dialects()) {
    for (const KnownFile& known : dialect->known_files) {
      if (fnmatch(known.pattern, name.c_str(), 0) == 0) return known;
    }
  }
  return {};
}

Sign find_sign(std::string_view start) {
  Sign sign = Sign::kNone;
  for (const Dialect* dialect : all_dialects()) {
    if (sign == Sign::kNone && dialect->find_sign != nullptr) sign = dialect->find_sign(start);
  }
  return sign;
}

Content unwrap(Input& input, const Limits& limits) {
  for (const Dialect* dialect : all_dialects()) {
    if (dialect->unwrap != nullptr && dialect->unwrap(input, limits) == Content::kJson) return Content::kJson;
  }
  return Content::kMessage;
}

Meaning find_meaning(const MessageType& type) {
  Meaning meaning;
  meaning.is_one_value = type.well_known == WellKnown::kTimestamp ||
                         type.well_known == WellKnown::kDuration ||
                         type.well_known == WellKnown::kFieldMask || type.well_known == WellKnown::kWrapper;
  const Field* name = type.find_text_name("name");
  if (name != nullptr && !name->repeated && name->domain == Domain::kString) meaning.naming = "name";
  for (const Dialect* dialect : all_dialects()) dialect->add_meaning(type, meaning);
  return meaning;
}

bool is_document(const MessageType& type) {
  if (type.fields.size() != 1 || type.fields[0].domain != Domain::kBytes) return false;
  return std::any_of(all_dialects().begin(), all_dialects().end(), [&type](const Dialect* dialect) {
    return dialect->is_document != nullptr && dialect->is_document(type);
  });
}

std::optional<Embedded> find_embedded(const Schema& schema, std::string_view bytes) {
  for (const Dialect* dialect : all_dialects()) {
    if (dialect->find_embedded == nullptr) continue;
    if (const std::optional<Embedded> found = dialect->find_embedded(schema, bytes)) return found;
  }
  return std::nullopt;
}

std::span<const MessageCheck> known_checks() {
  static const std::vector<MessageCheck> checks = [] {
    std::vector<MessageCheck> all;
    for (const Dialect* dialect : all_dialects())
      all.insert(all.end(), dialect->checks.begin(), dialect->checks.end());
    return all;
  }();
  return checks;
}

template <Amendment Dialect::*kAmendment>
const Field* amend_by_any_dialect(Buffer& out, Reader& reader, const MessageView& view) {
  for (const Dialect* dialect : all_dialects()) {
    const Amendment amend = dialect->*kAmendment;
    if (const Field* replaced = amend != nullptr ? amend(out, reader, view) : nullptr) return replaced;
  }
  return nullptr;
}

const Field* expand_values(Buffer& out, Reader& reader, const MessageView& view) {
  return amend_by_any_dialect<&Dialect::amend>(out, reader, view);
}

const Field* spell_out_values(Buffer& out, Reader& reader, const MessageView& view) {
  return amend_by_any_dialect<&Dialect::spell_out>(out, reader, view);
}
Nesting known_nesting(const Schema& schema) {
  Nesting nesting;
  for (const Dialect* dialect : all_dialects()) {
    for (const NestedField& nested : dialect->nested_fields) {
      const MessageType* owner = schema.find_message(nested.message);
      const MessageType* held = schema.find_message(nested.holds);
      const Field* field = owner != nullptr ? owner->find_text_name(nested.field) : nullptr;
      if (field != nullptr && field->domain == Domain::kBytes && held != nullptr)
        nesting.rules.push_back({field, held, true});
    }
  }
  return nesting;
}

}  // namespace pbtool
