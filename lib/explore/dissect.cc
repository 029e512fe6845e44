#include "explore/dissect.h"

#include "base/format.h"
#include "base/quote.h"
#include "format/text/raw.h"
#include "message/findings.h"
#include "message/path_text.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

const Field* fitting_field(const MessageType& type, const WireField& wire) {
  const Field* field = type.find(wire.number);
  return field != nullptr && field->takes(wire.type) ? field : nullptr;
}

// Where fields start again after damage: several in a row that the type has, or fewer that reach the very
// end. Without a type, numbers that are small have to do.
size_t find_resumption(const MessageType& type, std::string_view bytes) {
  constexpr size_t kFarthest = size_t{1} << 20;
  constexpr uint32_t kSmallNumber = 64;
  const size_t convincing = type.fields.empty() ? 8 : 4;
  for (size_t at = 1; at < std::min(bytes.size(), kFarthest); ++at) {
    Cursor cursor(bytes.substr(at), 0);
    size_t count = 0;
    uint32_t last = 0;
    for (WireField wire; count < convincing && cursor.read(wire); last = wire.number, ++count) {
      if (type.fields.empty() ? wire.number > kSmallNumber || wire.number < last
                              : fitting_field(type, wire) == nullptr)
        break;
      if (cursor.at_end()) return at;
    }
    if (count == convincing) return at;
  }
  return bytes.size();
}

}  // namespace

void Findings::add(Diagnostic fault) {
  constexpr size_t kMostKept = 5;
  fault.path = abridged(std::move(fault.path));
  if (++fault_count <= kMostKept) faults.push_back(std::move(fault));
}

void Findings::add(const Findings& later) {
  for (const Diagnostic& fault : later.faults) add(fault);
  fault_count += later.fault_count - later.faults.size();
  tally.known += later.tally.known;
  tally.unknown += later.tally.unknown;
}

Dissector::Dissector(const WorkerContext& context)
    : context_(context),
      limits_(context.reader.limits()),
      embedded_types_(known_embedded_types(*context.type.schema)),
      reader_(*context.type.schema, limits_, UnknownFields::kKeep, unread_),
      tree_(reader_) {
  reader_.use(&embedded_types_);
}

void Dissector::walk(const Record& record, Visitor& visitor) {
  visitor_ = &visitor;
  current_ = &record;
  record_ = record.kind == Record::kMessage && context_.input.is_stream() ? std::optional(record.origin.index)
                                                                          : std::nullopt;
  const uint64_t end = record.origin.offset + record.frame.size();
  uint64_t done = record.origin.offset;
  const auto pass_to = [&](uint64_t offset, Role role, const auto& describe) {
    if (offset != done) visitor.other(*this, role, done, offset - done, describe);
    done = offset;
  };
  if (record.kind != Record::kMessage)
    return pass_to(end, record.kind == Record::kDamage ? Role::kDamage : Role::kFraming,
                   [&] { return std::string(record.payload); });

  const std::string_view framing =
      (context_.type.wrapping != nullptr ? context_.type.wrapping : context_.input.framing)->name;
  const std::string& title = context_.type.title;
  pass_to(done + record.header_size, Role::kFraming, [&] {
    return format("{} header: {}{}{}", framing, title, title.empty() ? "" : ", ",
                  count_of(record.payload.size(), "byte"));
  });
  if (context_.type.is_json_only) {
    pass_to(end, Role::kJson, [] { return "an object that is stored as JSON"; });
  } else if (context_.type.format != nullptr) {
    pass_to(end, Role::kBytes, [] { return "a value of no known type"; });
  } else if (record.is_copied) {
    pass_to(end, Role::kCompressed, [] { return "compressed message"; });
  } else {
    payload_offset_ = std::exchange(done, done + record.payload.size());
    walk_payload(record.payload);
  }
  pass_to(end, Role::kFraming, [&] { return format("{} trailer", framing); });
  visitor.end_record(*this, record);
}

void Dissector::walk_payload(std::string_view payload) {
  payload_ = payload.data();
  reader_.start(payload);
  const WrappedFields wrapped =
      context_.type.is_known() ? WrappedFields{payload} : find_wrapped_fields(payload);
  const auto pass = [&](const char* first, const char* last, std::string_view name) {
    if (first != last)
      visitor_->other(*this, Role::kFraming, offset_of(first), last - first,
                      [name] { return std::string(name); });
  };
  pass(payload.data(), wrapped.fields.data(), wrapped.start_name);
  walk_message(*context_.type.message, wrapped.fields);
  pass(wrapped.fields.data() + wrapped.fields.size(), payload.data() + payload.size(), wrapped.end_name);
}

void Dissector::walk_message(const MessageType& type, std::string_view bytes) {
  Counts counts;
  std::string_view packed_url;
  while (!bytes.empty()) {
    Cursor cursor(bytes, depth_left());
    WireField wire;
    WireStatus status = WireStatus::kOk;
    while ((status = cursor.next(wire)) == WireStatus::kOk) {
      const Field* field = fitting_field(type, wire);
      if (field != nullptr && type.well_known == WellKnown::kAny && field->index == kAnyUrl)
        packed_url = wire.bytes();
      if (&type != &MessageType::schemaless())
        ++(field != nullptr ? findings_.tally.known : findings_.tally.unknown);
      walk_field({.wire = wire, .field = field, .owner = &type}, packed_url, counts);
    }
    bytes = status == WireStatus::kEnd ? "" : walk_damage(type, cursor, status, wire, counts);
  }
}

const MessageType* Dissector::message_in(Part& part, std::string_view packed_url) {
  if (!part.wire.has_bytes()) return nullptr;
  if (part.field == nullptr) return stand_in(part.wire, depth_left()).message;
  if (depth_left() == 0 && part.field->message != nullptr) part.fault = too_deep(limits_).what();
  if (depth_left() == 0) return nullptr;
  if (part.field->domain != Domain::kBytes) return part.field->message;
  part.is_packed_in_any = !packed_url.empty() && reader_.packed_type(packed_url) != nullptr;
  return part.is_packed_in_any ? reader_.packed_type(packed_url)
                               : embedded_type(reader_, *part.field, Value::of(part.wire.bytes()));
}

void Dissector::walk_field(Part part, std::string_view packed_url, Counts& counts) {
  const Field* field = part.field;
  if (part.message == nullptr) part.message = message_in(part, packed_url);
  size_t elements = 1;
  const auto check_width = [&](const Value& element) {
    if (can_be_too_wide(field->kind) && is_too_wide(field->kind, varint_of(element)))
      part.warning = too_wide_cause(*field, varint_of(element));
  };
  if (field != nullptr && part.wire.type == WireType::kVarint) check_width(value_of(*field, part.wire));
  if (part.is_packed_run()) {
    elements = 0;
    if (!for_each_packed(*field, part.wire.bytes(), [&](const Value& element) {
          ++elements;
          check_width(element);
        }))
      part.fault =
          format("the packed run does not hold a whole number of {} values", facts_of(field->kind).name);
  } else if (field != nullptr && field->must_be_utf8 && !is_utf8(part.wire.bytes())) {
    part.fault = not_utf8(part.wire.bytes());
  }
  if (field == nullptr || (field->repeated && !field->is_map)) {
    if (counts.number == 0) counts.number = part.wire.number;
    size_t& count = counts.number == part.wire.number ? counts.count : counts.others[part.wire.number];
    part.index = std::exchange(count, count + elements);
  }
  parts_.push_back(part);
  if (!part.fault.empty())
    findings_.add(
        {.cause = part.fault, .record = record_, .offset = offset_of(part.wire.begin), .path = path()});
  if (!part.warning.empty() && context_.reader.should_warn(too_wide_subject(*field)))
    context_.reader.warn(too_wide_subject(*field),
                         {.cause = part.warning, .offset = part.wire.begin - payload_, .path = path()});
  if (part.message == nullptr) {
    visitor_->value(*this, part);
  } else {
    visitor_->open(*this, part);
    walk_message(*part.message, part.wire.bytes());
    visitor_->close(*this, part);
  }
  parts_.pop_back();
}

// Returns what is left of the message.
std::string_view Dissector::walk_damage(const MessageType& type, const Cursor& cursor, WireStatus status,
                                        WireField wire, Counts& counts) {
  const std::string_view rest = cursor.rest();
  std::string cause = cursor.describe(status, wire);
  const bool is_cut = status == WireStatus::kCutPayload && wire.begin == rest.data();
  const char* end = rest.data() + rest.size();
  const Field* field = is_cut ? fitting_field(type, wire) : nullptr;
  const bool goes_in =
      field != nullptr ? field->message != nullptr : is_cut && fields_in_unfinished(rest, wire).has_value();
  if (goes_in && depth_left() != 0) {
    wire.value = static_cast<uint64_t>(end - wire.payload);
    wire.end = end;
    walk_field({wire, field, field != nullptr ? field->message : &MessageType::schemaless(), &type, 0, false,
                std::move(cause)},
               {}, counts);
    return {};
  }
  if (wire.begin != rest.data())
    cause = format("in the group that starts here, at byte {}: {}", offset_of(wire.begin), cause);
  if (field != nullptr) cause = format("{}: {}", field->name, cause);
  const size_t size =
      is_cut && (field != nullptr || type.fields.empty()) ? rest.size() : find_resumption(type, rest);
  findings_.add({.cause = cause, .record = record_, .offset = offset_of(rest.data()), .path = path()});
  visitor_->other(*this, Role::kDamage, offset_of(rest.data()), size, [&] { return cause; });
  return rest.substr(size);
}

std::string Dissector::path(bool by_name) const {
  std::string path;
  for (const Part& part : parts_) {
    if (part.field == nullptr) {
      path = qualified(path, std::to_string(part.wire.number));
      if (part.index != 0) append_index(path, part.index);
    } else if (part.is_packed_in_any) {
      append_packed_type(path, *part.message);
    } else if (!part.owner->is_map_entry) {
      append_field(path, *part.field);
    }
    if (part.field == nullptr || !part.field->repeated || part.is_packed_run()) continue;
    if (part.field->is_map) {
      append_entry_key(path, *part.field, part.wire.bytes());
      continue;
    }
    std::string subscript = format("[{}]", part.index);
    const std::string_view naming =
        by_name && part.message != nullptr ? tree_.traits_of(*part.message).naming : "";
    try {
      if (!naming.empty()) {
        tree_.for_each_member(Item::root(*part.message, part.wire.bytes()), naming, [&](const Item& name) {
          if (name.has_bytes() && name.bits != 0) subscript = format("[{}={}]", naming, quote(name.bytes()));
        });
      }
    } catch (const Error&) {
      subscript = format("[{}]", part.index);  // a damaged element has no name to go by
    }
    path += subscript;
  }
  return path;
}

}  // namespace pbtool
