#include "message/reader.h"

#include <functional>

#include "message/path_text.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

bool holds(std::string_view bytes, const char* at) {
  return std::greater_equal()(at, bytes.data()) && std::less()(at, bytes.data() + bytes.size());
}

struct Occurrence {
  WireField wire;
  bool whole = false;  // if not, the field is damaged and only its tag may be known
  size_t index = 0;    // among the elements of its field
};

// The physical field of `message` that holds the byte `at`.
std::optional<Occurrence> find_occurrence(const MessageType& type, const Value& message, const char* at) {
  const Value* part = &message;
  while (part != nullptr && !holds(part->bytes(), at)) part = part->next;
  if (part == nullptr) return std::nullopt;

  Occurrence found;
  Cursor cursor(part->bytes(), Limits::kDeepest);
  const char* begin = nullptr;
  do {
    begin = cursor.rest().data();
    found.whole = cursor.read(found.wire);
  } while (found.whole && found.wire.end <= at);
  if (found.wire.begin != begin) {  // the fault lies inside a group: name the group
    Cursor({begin, found.wire.begin}, 0).next(found.wire);
  }
  if (const Field* field = type.find(found.wire.number); field != nullptr && field->repeated) {
    for (const Value* earlier = &message; earlier != part; earlier = earlier->next) {
      found.index += count_elements(*field, earlier->bytes());
    }
    found.index += count_elements(*field, {part->data, begin});
  }
  return found;
}

}  // namespace

Value Reader::start(std::string_view message) {
  const Value value = Value::of(message);
  begin_ = value.data;
  end_ = begin_ + message.size();
  tally_ = {};
  return value;
}

Reader::Aside::Aside(Reader& reader, std::string_view bytes)
    : quiet_(reader),
      reader_(reader),
      begin_(reader.begin_),
      end_(reader.end_),
      unknown_fields_(reader.unknown_fields_) {
  if (unknown_fields_ == UnknownFields::kReport) reader.unknown_fields_ = UnknownFields::kKeep;
  if (holds({begin_, end_}, bytes.data())) return;
  reader.begin_ = bytes.data();
  reader.end_ = bytes.data() + bytes.size();
}

Reader::Aside::~Aside() {
  reader_.begin_ = begin_;
  reader_.end_ = end_;
  reader_.unknown_fields_ = unknown_fields_;
}

const MessageType* Reader::packed_type(std::string_view url) {
  if (const auto known = packed_types_.find(url); known != packed_types_.end()) return known->second;
  const MessageType* type = schema_.find_message(type_name_in_url(url));
  constexpr size_t kMostRemembered = 1000;
  if (packed_types_.size() < kMostRemembered) packed_types_.emplace(url, type);
  return type;
}

void Reader::add_level(const Value& message) {
  if (depth_ > limits_.max_depth) fail_too_deep(locate(message));
  levels_.push_back(std::make_unique<Level>());
}

Diagnostic Reader::locate(const char* at) const {
  Diagnostic place;
  for (uint32_t depth = 0; depth < depth_; ++depth) {
    const Level& level = *levels_[depth];
    const std::optional<Occurrence> found = find_occurrence(*level.type, level.message, at);
    if (!found) continue;
    const WireField& wire = found->wire;
    place.offset = wire.begin - begin_;
    const Field* field = level.type->find(wire.number);
    if (field == nullptr || level.type->is_map_entry) continue;
    if (level.type->well_known == WellKnown::kAny && field->index == kAnyValue && depth + 1 < depth_) {
      append_packed_type(place.path, *levels_[depth + 1]->type);
      continue;
    }
    append_field(place.path, *field);
    if (!field->repeated || wire.type != field->wire_type) continue;
    if (!field->is_map) {
      append_index(place.path, found->index);
    } else if (found->whole) {
      append_entry_key(place.path, *field, wire.bytes());
    }
  }
  return place;
}

Diagnostic Reader::locate(const Value& value) const {
  if (value.data > begin_ && value.data <= end_) return locate(value.data - 1);
  // A default value is nowhere on the wire. What lacks it is the innermost level that is.
  for (uint32_t depth = depth_; depth-- > 0;) {
    const char* data = levels_[depth]->message.data;
    if (data > begin_ && data <= end_) return locate(data - 1);
  }
  return {};
}

void Reader::fail(const Value& value, std::string cause, std::string remedy, Fault fault) const {
  Diagnostic diagnostic = locate(value);
  diagnostic.cause = std::move(cause);
  diagnostic.remedy = std::move(remedy);
  throw Error(std::move(diagnostic), fault);
}

void Reader::fail(const Cursor& cursor, WireStatus status, const WireField& field) const {
  Diagnostic diagnostic = locate(field.begin);
  diagnostic.offset = field.begin - begin_;
  if (status == WireStatus::kTooDeep) fail_too_deep(std::move(diagnostic));
  diagnostic.cause = cursor.describe(status, field);
  throw Error(std::move(diagnostic), Fault::kMalformed);
}

void Reader::fail_too_deep(Diagnostic place) const {
  Error error = too_deep(limits_);
  error.diagnostic().offset = place.offset;
  error.diagnostic().path = abridged(std::move(place.path));
  throw Error(error);
}

}  // namespace pbtool
