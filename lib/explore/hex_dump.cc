#include "explore/hex_dump.h"

#include "base/ascii.h"
#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"
#include "format/json/writer.h"
#include "message/readings.h"

namespace pbtool {

struct HexDump::Row {
  std::string_view kind;  // "field", "message", "end", "framing" or "damage"
  uint64_t offset = 0;
  uint64_t size = 0;
  const Part* part = nullptr;
  uint64_t tag_size = 0;
  uint64_t head_size = 0;  // of the tag and the length
  std::string value = {};
  std::string note = {};
  std::string fault = {};
};

namespace {

constexpr size_t kLongestValue = 200;  // in characters, beyond which no terminal has room

std::string string_text(std::string_view bytes, size_t room) {
  const size_t size = character_start(bytes, std::min(bytes.size(), room));
  return quote(bytes.substr(0, size)) + (size < bytes.size() ? "..." : "");
}

std::string packed_text(const Field& field, std::string_view run) {
  std::string text;
  size_t count = 0;
  for_each_packed(field, run, [&](const Value& element) {
    if (text.size() < kLongestValue) text += (count == 0 ? "" : ", ") + scalar_text(field, element);
    ++count;
  });
  return format("{}: {}{}", count_of(count, "value"), text, text.size() < kLongestValue ? "" : ", ...");
}

std::string_view short_name(WireType type) { return type == WireType::kLen ? "len" : wire_type_name(type); }

}  // namespace

void HexDump::value(const Dissector& walk, const Part& part) {
  const WireField& wire = part.wire;
  const size_t room = style_.as_json || !style_.folds ? wire.value : kLongestValue;
  Row row = {.kind = "field", .size = wire.whole().size()};
  if (part.is_packed_run()) {
    row.value = packed_text(*part.field, wire.bytes());
  } else if (!wire.has_bytes()) {
    row.value = part.field != nullptr ? scalar_text(*part.field, value_of(*part.field, wire))
                                      : unknown_number_text(wire.type, wire.value);
  } else {
    row.value = is_plain_text(wire.bytes()) ? string_text(wire.bytes(), room) : count_of(wire.value, "byte");
  }
  if (part.field == nullptr) row.note = other_readings(wire);
  add_field(walk, part, std::move(row));
}

void HexDump::open(const Dissector& walk, const Part& part) {
  const std::string_view type = part.message->is_map_entry ? "entry" : last_part(part.message->full_name);
  add_field(walk, part,
            {.kind = "message",
             .size = static_cast<uint64_t>(part.wire.payload - part.wire.begin),
             .note = format("{}{}{}", type, type.empty() ? "" : ", ", count_of(part.wire.value, "byte"))});
}

void HexDump::close(const Dissector& walk, const Part& part) {
  if (part.wire.type != WireType::kGroup) return;
  const char* tag = part.wire.payload + part.wire.value;
  const auto size = static_cast<uint64_t>(part.wire.end - tag);
  add(walk, {"end", walk.offset_of(tag), size, &part, size, size});
}

void HexDump::other(const Dissector& walk, Dissector::Role role, uint64_t offset, uint64_t size,
                    const Dissector::Describe& describe) {
  Row row = {role == Dissector::Role::kDamage ? "damage" : "framing", offset, size};
  (role == Dissector::Role::kDamage ? row.fault : row.note) = describe();
  add(walk, row);
}

void HexDump::add_field(const Dissector& walk, const Part& part, Row row) {
  const WireField& wire = part.wire;
  uint64_t tag = 0;
  row.offset = walk.offset_of(wire.begin);
  row.part = &part;
  row.tag_size = static_cast<uint64_t>(read_varint(wire.begin, wire.end, tag) - wire.begin);
  row.head_size = static_cast<uint64_t>(wire.payload - wire.begin);
  row.fault = part.fault;
  std::vector<std::string> notes;
  if (!row.note.empty()) notes.push_back(row.note);
  if (const Field* declared = part.owner->find(wire.number);
      part.field == nullptr && !part.owner->fields.empty())
    notes.insert(notes.begin(), declared == nullptr
                                    ? "unknown"
                                    : format("{} is declared as {}", declared->name, declared->type_text()));
  if (part.fault.empty() && !wire.is_minimal()) notes.emplace_back("padded");
  if (!part.warning.empty()) notes.push_back(part.warning);
  row.note = join(notes, "; ");
  add(walk, row);
}

void HexDump::add(const Dissector& walk, const Row& row) {
  constexpr uint64_t kLinesBeforeFold = 2;
  if (style_.as_json) return add_json(walk, row);
  const auto faint = [this](const std::string& text) {
    return style_.color ? colored(Color::kFaint, text) : text;
  };
  if (walk.record() && std::exchange(record_, walk.record()) != walk.record()) {
    const std::string heading =
        format("record {}{}", *record_, walk.entry() != nullptr ? ", key " + quote(walk.entry()->key) : "");
    out_.append(format("{}\n", style_.color ? colored(Color::kBold, heading) : heading));
  }
  for (uint64_t from = 0; from < row.size; from += line_bytes_) {
    const std::string offset = faint(format("{:>{}}", row.offset + from, style_.offset_digits));
    if (style_.folds && from == kLinesBeforeFold * line_bytes_ && row.size - from > line_bytes_)
      return out_.append(format("{}  {}\n", offset, faint(format("... {} more", row.size - from))));
    const std::string line =
        format("{}  {}{}", offset, hex_of(walk, row, from), from == 0 ? annotation(walk, row) : "");
    out_.append(std::string_view(line).substr(0, line.find_last_not_of(' ') + 1));
    out_.push('\n');
  }
}

// One line's bytes, padded: the tag, the length and the value each in a colour of their own.
std::string HexDump::hex_of(const Dissector& walk, const Row& row, uint64_t from) const {
  const std::string_view bytes = walk.bytes_at(row.offset, row.size);
  std::string hex;
  const uint64_t end = std::min(row.size, from + line_bytes_);
  for (uint64_t at = from; at < end; ++at) {
    const auto byte = static_cast<uint8_t>(bytes[at]);
    const std::string digits = {hex_digit(byte >> 4), hex_digit(byte)};
    const bool is_plain = !style_.color || (row.part != nullptr && row.fault.empty() && at >= row.head_size);
    const Color color = !row.fault.empty()    ? Color::kRed
                        : row.part == nullptr ? Color::kMagenta
                        : at < row.tag_size   ? Color::kCyan
                                              : Color::kYellow;
    hex += (is_plain ? digits : colored(color, digits)) + ' ';
  }
  return hex + std::string(3 * (from + line_bytes_ - end) + 1, ' ');
}

std::string HexDump::annotation(const Dissector& walk, const Row& row) const {
  constexpr size_t kDeepestIndent = 12;
  const size_t depth = walk.parts().size() - (row.part != nullptr ? 1 : 0);
  std::string text(std::min(depth, kDeepestIndent) * (style_.width < 100 ? 1 : 2), ' ');
  size_t used = style_.offset_digits + 3 + 3 * line_bytes_ + text.size();
  // Only values and notes give way to the terminal's edge.
  const auto add = [&](std::string_view lead, Color color, std::string part, bool may_be_cut) {
    if (part.empty()) return;
    used += lead.size();
    if (may_be_cut && style_.folds)
      part = shortened(part, std::max<size_t>(style_.width - std::min(used, style_.width), 16));
    used += count_characters(part);
    text.append(lead).append(style_.color ? colored(color, part) : part);
  };
  if (const Part* part = row.part) {
    add("", Color::kCyan,
        format("{}:{}", part->wire.number, row.kind == "end" ? "end-group" : short_name(part->wire.type)),
        false);
    const Field* field = part->field;
    const bool has_index = field != nullptr && field->repeated && !field->is_map && !part->is_packed_run();
    if (field != nullptr)
      add(" ", Color::kBold, has_index ? format("{}[{}]", field->name, part->index) : field->name, false);
  }
  add(" = ", Color::kGreen, row.value, true);
  add(row.part != nullptr ? "  " : "", Color::kFaint,
      row.note.empty() || row.part == nullptr ? row.note : format("({})", row.note), true);
  add(row.part != nullptr ? "  " : "", Color::kRed, row.fault.empty() ? "" : "!! " + printable(row.fault),
      false);
  return text;
}

void HexDump::add_json(const Dissector& walk, const Row& row) {
  JsonWriter json(out_, false);
  const auto number = [&](std::string_view key, uint64_t value) {
    json.key(key);
    out_.append(std::to_string(value));
  };
  const auto text = [&](std::string_view key, std::string_view value) {
    if (value.empty() && key != "path") return;
    json.key(key);
    append_json_string(out_, value);
  };
  json.open('{');
  number("offset", row.offset);
  number("length", row.size);
  text("path", walk.path());
  text("kind", row.kind);
  if (walk.record()) number("record", *walk.record());
  if (row.part != nullptr) {
    number("field", row.part->wire.number);
    text("wire_type", short_name(row.part->wire.type));
  }
  text("value", row.value);
  text("note", row.note);
  text("error", row.fault);
  json.close('}');
  out_.push('\n');
}

}  // namespace pbtool
