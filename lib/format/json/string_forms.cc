#include "format/json/string_forms.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/time_text.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

constexpr const char* kUseText = "--to text shows the value as it is";

std::string to_proto_path(std::string_view json_path) {
  std::string path;
  for (const char c : json_path) {
    if (is_upper(c)) path += '_';
    path += to_lower(c);
  }
  return path;
}

// What is wrong with the time, or nothing.
std::string time_fault(WellKnown kind, Time time) {
  if (kind == WellKnown::kTimestamp) {
    if (time.seconds < kEarliestTimestamp || time.seconds > kLatestTimestamp) {
      return format("seconds is {}, outside the years 1 to 9999", time.seconds);
    }
    if (time.nanos < 0 || time.nanos > kMostNanos)
      return format("nanos is {}, not from 0 to {}", time.nanos, kMostNanos);
    return {};
  }
  if (time.seconds < -kLongestDuration || time.seconds > kLongestDuration) {
    return format("seconds is {}, more than 10,000 years", time.seconds);
  }
  if (time.nanos < -kMostNanos || time.nanos > kMostNanos)
    return format("nanos is {}, a second or more", time.nanos);
  if ((time.seconds < 0 && time.nanos > 0) || (time.seconds > 0 && time.nanos < 0)) {
    return format("seconds ({}) and nanos ({}) differ in sign", time.seconds, time.nanos);
  }
  return {};
}

std::string field_mask_text(const Reader& reader, const MessageView& view) {
  std::vector<std::string> paths;
  for (const FieldView list : view) {
    list.for_each([&](const Value& path) {
      paths.push_back(to_json_name(path.bytes()));
      if (path.bits == 0 || trim(paths.back()) != paths.back() ||
          to_proto_path(paths.back()) != path.bytes() || paths.back().find(',') != std::string::npos) {
        reader.fail(
            path,
            format("the FieldMask path {} has no JSON form that reads back the same", excerpt(path.bytes())),
            kUseText);
      }
    });
  }
  return join(paths, ",");
}

void add_field_mask(MessageBuilder& builder, std::string_view text) {
  for (const std::string_view path : split(text, ',')) {
    if (path.find('_') != std::string_view::npos) {
      fail(format("the FieldMask path {} has an underscore", excerpt(path)),
           format("in JSON it is written {}", excerpt(to_json_name(path))));
    }
    if (trim(path) != path)
      fail(format("the FieldMask path {} has a space beside it", excerpt(path)),
           "part the paths with commas alone");
    if (path.empty()) continue;
    builder.select(builder.type().fields[kOnlyField]);
    builder.add_bytes(to_proto_path(path));
    builder.deselect();
  }
}

}  // namespace

std::optional<std::string> time_form(WellKnown kind, Time time) {
  if (!time_fault(kind, time).empty()) return std::nullopt;
  return kind == WellKnown::kTimestamp ? timestamp_text(time) : duration_text(time);
}

std::optional<Time> time_in_form(WellKnown kind, std::string_view text) {
  return kind == WellKnown::kTimestamp ? parse_timestamp(text) : parse_duration(text);
}

std::string to_string_form(const Reader& reader, const MessageView& view, const Value& message) {
  const WellKnown kind = view.type().well_known;
  if (kind == WellKnown::kFieldMask) return field_mask_text(reader, view);
  const Time time = {view.value_at(kSeconds).as_signed(), view.value_at(kNanos).as_int32()};
  if (std::optional<std::string> text = time_form(kind, time)) return std::move(*text);
  reader.fail(
      message,
      format("this {} has no JSON form: {}", last_part(view.type().full_name), time_fault(kind, time)),
      kUseText);
}

void from_string_form(MessageBuilder& builder, std::string_view text) {
  const MessageType& type = builder.type();
  if (type.well_known == WellKnown::kFieldMask) return add_field_mask(builder, text);
  const bool timestamp = type.well_known == WellKnown::kTimestamp;
  const std::optional<Time> time = time_in_form(type.well_known, text);
  if (!time) {
    fail(
        format("{} is not a valid {}", excerpt(text), last_part(type.full_name)),
        timestamp
            ? R"(write it as "2024-02-29T13:05:00Z" or "2024-02-29T13:05:00.25+01:00", in the years 1 to 9999)"
            : R"(write it in seconds, as "90s" or "-0.25s", up to 10,000 years)");
  }
  builder.select(type.fields[kSeconds]);
  builder.add_number(static_cast<uint64_t>(time->seconds));
  builder.select(type.fields[kNanos]);
  builder.add_number(static_cast<uint64_t>(int64_t{time->nanos}));
}

}  // namespace pbtool
