#include "query/origin.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "format/codec.h"
#include "message/unknown.h"

namespace pbtool {
namespace {

using OriginValue = std::optional<Value>;

Value text_value(std::string_view text, std::string& scratch) {
  return Value::of(is_utf8(text) ? text : std::string_view(scratch = printable_line(text)));
}

template <uint64_t Origin::*kNumber>
OriginValue number_in(const Record& record, std::string& /*scratch*/) {
  return Value{"", record.origin.*kNumber};
}

OriginValue file_in(const Record& record, std::string& scratch) {
  return text_value(record.origin.file, scratch);
}

OriginValue type_in(const Record& record, std::string& scratch) {
  const std::string_view name = record.type->type_name();
  return name.empty() ? OriginValue() : text_value(name, scratch);
}

OriginValue key_in(const Record& record, std::string& scratch) {
  return record.origin.entry == nullptr ? OriginValue() : text_value(record.origin.entry->key, scratch);
}

OriginValue revision_in(const Record& record, std::string& /*scratch*/) {
  const Entry* entry = record.origin.entry;
  return entry == nullptr || entry->revision == 0 ? OriginValue() : Value{"", entry->revision};
}

OriginValue deleted_in(const Record& record, std::string& /*scratch*/) {
  return Value{"", record.origin.entry != nullptr && record.origin.entry->is_deleted ? 1U : 0U};
}

constexpr OriginPath kOriginPaths[] = {
    {"@file", Kind::kString, file_in},
    {"@index", Kind::kUint64, number_in<&Origin::index>},
    {"@offset", Kind::kUint64, number_in<&Origin::offset>},
    {"@size", Kind::kUint64, number_in<&Origin::size>},
    {"@type", Kind::kString, type_in, true},
    {"@key", Kind::kString, key_in},
    {"@revision", Kind::kUint64, revision_in},
    {"@deleted", Kind::kBool, deleted_in},
};

}  // namespace

const Field& OriginPath::field() const { return kind == Kind::kUint64 ? count_field() : stand_in(kind); }

std::span<const OriginPath> origin_paths() { return kOriginPaths; }

bool is_origin_path(std::string_view text) { return trim(text).starts_with('@'); }

const OriginPath& origin_path_named(std::string_view name) {
  std::vector<std::string> names;
  for (const OriginPath& path : kOriginPaths) {
    if (path.name == name) return path;
    names.emplace_back(path.name);
  }
  fail(format("there is no path {}", name), suggestion(name, names, "paths with @"));
}

}  // namespace pbtool
