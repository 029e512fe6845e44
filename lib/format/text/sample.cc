#include "format/text/sample.h"

#include <algorithm>

#include "base/format.h"
#include "message/value.h"

namespace pbtool {
namespace {

constexpr size_t kLongestSample = size_t{1} << 20;

std::string zero_text(const Field& field) {
  if (field.domain == Domain::kEnum && !field.enumeration->values.empty())
    return std::string(field.enumeration->values[0].name.view());
  if (field.owner->well_known == WellKnown::kFieldMask) return "\"name\"";  // JSON cannot hold an empty path
  return field.domain == Domain::kBool ? "false" : field.wire_type == WireType::kLen ? "\"\"" : "0";
}

// The type, and whatever else a person needs to fill the field in.
std::string sample_comment(const Field& field) {
  constexpr size_t kMostNames = 8;
  std::string text = field.type_text();
  if (field.domain == Domain::kEnum) {
    std::vector<std::string> names = field.enumeration->names();
    if (names.size() > kMostNames) names.erase(names.begin() + kMostNames, names.end() - 1)[0] = "...";
    text += ": " + join(names, ", ");
  }
  for (const Field& other : field.owner->fields) {
    if (field.oneof != Field::kNoOneof && other.oneof == field.oneof && &other != &field)
      text += format("; or {}", other.text_name.view());
  }
  return text;
}

class SampleWriter {
 public:
  explicit SampleWriter(size_t deepest) : deepest_(deepest) {}

  void write_fields(const MessageType& type) {
    const auto times_open = std::count(open_.begin(), open_.end(), &type);
    // Required fields that lead round in a circle cannot all be there.
    if (times_open > 1 || text.size() > kLongestSample) return;
    const bool is_too_deep = open_.size() > deepest_ && type.well_known == WellKnown::kNone;
    const bool is_cut = !type.is_map_entry && (times_open != 0 || is_too_deep);
    is_whole = is_whole && !is_too_deep;
    const std::string indentation(2 * open_.size(), ' ');
    open_.push_back(&type);
    std::vector<bool> has_member(type.oneofs.size());
    for (const Field& field : type.fields) {
      if (field.is_extension || (is_cut && !field.required) ||
          (field.oneof != Field::kNoOneof && has_member[field.oneof]))
        continue;
      if (field.oneof != Field::kNoOneof) has_member[field.oneof] = true;
      text += format("{}{}{}  # {}\n", indentation, field.text_name.view(),
                     field.message != nullptr ? " {" : ": " + zero_text(field), sample_comment(field));
      if (field.message == nullptr) continue;
      write_fields(*field.message);
      text += indentation + "}\n";
    }
    open_.pop_back();
  }

  std::string text;
  bool is_whole = true;

 private:
  size_t deepest_;
  std::vector<const MessageType*> open_;
};

}  // namespace

// Types that refer to one another have more paths than could be printed, so it goes one level further at a
// time.
std::string sample_text(const MessageType& type) {
  constexpr size_t kDeepestSample = 64;
  std::string text;
  for (size_t deepest = 0; deepest < kDeepestSample; ++deepest) {
    SampleWriter writer(deepest);
    writer.write_fields(type);
    if (writer.text.size() > kLongestSample && deepest != 0) break;
    text = std::move(writer.text);
    if (writer.is_whole) break;
  }
  return text;
}

}  // namespace pbtool
