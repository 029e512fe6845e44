#include "ecosystem/ecosystem.h"

#include <fnmatch.h>

#include "base/format.h"
#include "base/quote.h"
#include "io/text_encoding.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

template <typename Row>
std::vector<Row> gathered(std::span<const Row> Ecosystem::*list, std::span<const Row> first = {}) {
  std::vector<Row> all(first.begin(), first.end());
  for (const Ecosystem* ecosystem : all_ecosystems())
    all.insert(all.end(), (ecosystem->*list).begin(), (ecosystem->*list).end());
  return all;
}

}  // namespace

std::span<const Framing* const> all_framings() {
  static const std::vector<const Framing*> framings = gathered(&Ecosystem::framings, general_framings());
  return framings;
}

std::span<const Framing* const> all_containers() {
  static const std::vector<const Framing*> containers = gathered(&Ecosystem::containers);
  return containers;
}

std::vector<const Framing*> named_framings() {
  std::vector<const Framing*> framings(all_framings().begin(), all_framings().end());
  framings.push_back(&kBase64LinesFraming);
  framings.insert(framings.end(), all_containers().begin(), all_containers().end());
  return framings;
}

const Framing& framing_named(std::string_view name) {
  for (const Framing* framing : named_framings()) {
    if (framing->name == name) return *framing;
  }
  fail(format("unknown framing {}", quote(name)));
}

const Framing* framing_by_signature(std::string_view bytes) {
  for (const Framing* framing : all_framings()) {
    if (framing->has_signature != nullptr && framing->has_signature(bytes)) return framing;
  }
  return nullptr;
}

KnownFile known_file(std::string_view path) {
  const std::string name = lower_case(path.substr(path.rfind('/') + 1));
  for (const KnownFile& known : gathered(&Ecosystem::known_files)) {
    if (fnmatch(known.pattern, name.c_str(), 0) == 0) return known;
  }
  return {};
}

FileRole role_of(const std::string& path) { return ask_ecosystems(&Ecosystem::role_of, path); }

WrappedFields find_wrapped_fields(std::string_view bytes) {
  return ask_ecosystems(&Ecosystem::find_wrapped_fields, bytes).value_or(WrappedFields{bytes});
}

TypeTraits find_traits(const MessageType& type) {
  TypeTraits traits;
  traits.is_one_value = is_time(type.well_known) || type.well_known == WellKnown::kFieldMask ||
                        type.well_known == WellKnown::kWrapper;
  const Field* name = type.find_text_name("name");
  if (name != nullptr && !name->repeated && name->domain == Domain::kString) traits.naming = "name";
  for (const Ecosystem* ecosystem : all_ecosystems()) {
    if (ecosystem->add_traits != nullptr) ecosystem->add_traits(type, traits);
  }
  return traits;
}

const Scale* find_scale(const MessageType& type) {
  if (type.well_known == WellKnown::kTimestamp) return &kTimestampScale;
  if (type.well_known == WellKnown::kDuration) return &kDurationScale;
  return ask_ecosystems(&Ecosystem::find_scale, type);
}

ScalarsOf find_scalars(const MessageType& type) {
  if (type.well_known != WellKnown::kWrapper) return ask_ecosystems(&Ecosystem::find_scalars, type);
  return [](const MessageView& wrapper, const VisitScalar& visit) {
    visit(wrapper.type().fields[0], wrapper.value_at(0));
  };
}

size_t hex_id_size(const Field& field) {
  return field.domain == Domain::kBytes ? ask_ecosystems(&Ecosystem::hex_id_size, field) : 0;
}

std::string shown_text(const Field& field, const Value& value) {
  if (hex_id_size(field) == 0) return scalar_text(field, value);
  Buffer text;
  append_hex(text, value.bytes());
  return std::string(text.view());
}

EmbeddedTypes known_embedded_types(const Schema& schema) {
  EmbeddedTypes types;
  for (const EmbeddedField& embedded : gathered(&Ecosystem::embedded_fields)) {
    const MessageType* owner = schema.find_message(embedded.message);
    const MessageType* held = schema.find_message(embedded.holds);
    const Field* field = owner != nullptr ? owner->find_text_name(embedded.field) : nullptr;
    if (field != nullptr && field->domain == Domain::kBytes && held != nullptr)
      types.rules.push_back({field, held, true});
  }
  return types;
}

std::span<const MessageCheck> known_checks() {
  static const std::vector<MessageCheck> checks = gathered(&Ecosystem::checks);
  return checks;
}

const Field* expand_values(Buffer& out, Reader& reader, const MessageView& view) {
  return ask_ecosystems(&Ecosystem::expand, out, reader, view);
}

const Field* spell_out_values(Buffer& out, Reader& reader, const MessageView& view) {
  return ask_ecosystems(&Ecosystem::spell_out, out, reader, view);
}

}  // namespace pbtool
