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
  std::string_view value = {};
  std::string_view note = {};
  std::string_view fault = {};
};

namespace {

constexpr size_t kLongestValue = 200;  // in characters, beyond which no terminal has room

void append_string(Buffer& out, std::string_view bytes, size_t room) {
  const size_t size = character_start(bytes, std::min(bytes.size(), room));
  append_text_string(out, bytes.substr(0, size), HighBytes::kKeepUtf8);
  if (size < bytes.size()) out.append("...");
}

void append_number(Buffer& out, uint64_t number) {
  out.commit(write_unsigned(out.reserve(kNumberRoom), number));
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
  value_.clear();
  note_.clear();
  if (part.is_packed_run()) {
    value_.append(packed_text(*part.field, wire.bytes()));
  } else if (!wire.has_bytes()) {
    value_.append(part.field != nullptr ? scalar_text(*part.field, value_of(*part.field, wire))
                                        : unknown_number_text(wire.type, wire.value));
  } else {
    is_plain_text(wire.bytes()) ? append_string(value_, wire.bytes(), room)
                                : value_.append(count_of(wire.value, "byte"));
  }
  if (part.field == nullptr) note_.append(other_readings(wire));
  row.value = value_.view();
  add_field(walk, part, row);
}

void HexDump::open(const Dissector& walk, const Part& part) {
  note_.clear();
  note_.append(part.message->is_map_entry ? "entry" : last_part(part.message->full_name));
  if (!note_.empty()) note_.append(", ");
  note_.append(count_of(part.wire.value, "byte"));
  Row row = {.kind = "message", .size = static_cast<uint64_t>(part.wire.payload - part.wire.begin)};
  add_field(walk, part, row);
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
  const std::string text = describe();
  (role == Dissector::Role::kDamage ? row.fault : row.note) = text;
  add(walk, row);
}

void HexDump::add_field(const Dissector& walk, const Part& part, Row& row) {
  const WireField& wire = part.wire;
  uint64_t tag = 0;
  row.offset = walk.offset_of(wire.begin);
  row.part = &part;
  row.tag_size = static_cast<uint64_t>(read_varint(wire.begin, wire.end, tag) - wire.begin);
  row.head_size = static_cast<uint64_t>(wire.payload - wire.begin);
  row.fault = part.fault;
  const auto add_note = [this](std::string_view note) {
    if (!note_.empty() && !note.empty()) note_.append("; ");
    note_.append(note);
  };
  if (part.field == nullptr && !part.owner->fields.empty()) {
    const std::string readings(note_.view());
    const Field* declared = part.owner->find(wire.number);
    note_.clear();
    add_note(declared == nullptr ? "unknown"
                                 : format("{} is declared as {}", declared->name, declared->type_text()));
    add_note(readings);
  }
  if (part.fault.empty() && !wire.is_minimal()) add_note("padded");
  add_note(part.warning);
  row.note = note_.view();
  add(walk, row);
}

void HexDump::add(const Dissector& walk, const Row& row) {
  constexpr uint64_t kLinesBeforeFold = 2;
  if (style_.as_json) return add_json(walk, row);

  if (walk.record() && std::exchange(record_, walk.record()) != walk.record()) {
    const std::string heading =
        format("record {}{}", *record_, walk.entry() != nullptr ? ", key " + quote(walk.entry()->key) : "");
    out_.append(format("{}\n", style_.color ? colored(Color::kBold, heading) : heading));
  }
  for (uint64_t from = 0; from < row.size; from += line_bytes_) {
    line_.clear();
    add_offset(row.offset + from);
    const bool folds =
        style_.folds && from == kLinesBeforeFold * line_bytes_ && row.size - from > line_bytes_;
    folds ? add_text(Color::kFaint, "... " + std::to_string(row.size - from) + " more")
          : add_hex(walk, row, from);
    if (from == 0) add_annotation(walk, row);
    out_.append(line_.view().substr(0, line_.view().find_last_not_of(' ') + 1));
    out_.push('\n');
    if (folds) return;
  }
}

inline void HexDump::add_text(Color color, std::string_view text) {
  if (style_.color) line_.commit(write_color_code(line_.reserve(kColorCodeRoom), color));
  line_.append(text);
  if (style_.color) line_.append(kColorReset);
}

void HexDump::add_offset(uint64_t offset) {
  char text[2 * kNumberRoom];
  char* const digits = std::fill_n(text, kNumberRoom, ' ');
  const char* end = write_unsigned(digits, offset);
  add_text(Color::kFaint, {std::min<const char*>(digits, end - style_.offset_digits), end});
  line_.append("  ");
}

// One line's bytes, padded: the tag, the length and the value each in a colour of their own.
void HexDump::add_hex(const Dissector& walk, const Row& row, uint64_t from) {
  const std::string_view bytes = walk.bytes_at(row.offset, row.size);
  const uint64_t end = std::min(row.size, from + line_bytes_);
  char* to = line_.reserve(line_bytes_ * (3 + 2 * kColorCodeRoom) + 1);
  for (uint64_t at = from; at < end; ++at) {
    const bool is_plain = !style_.color || (row.part != nullptr && row.fault.empty() && at >= row.head_size);
    if (!is_plain)
      to = write_color_code(to, !row.fault.empty()    ? Color::kRed
                                : row.part == nullptr ? Color::kMagenta
                                : at < row.tag_size   ? Color::kCyan
                                                      : Color::kYellow);
    *to++ = hex_digit(static_cast<uint8_t>(bytes[at]) >> 4);
    *to++ = hex_digit(static_cast<uint8_t>(bytes[at]));
    if (!is_plain) to = std::copy(kColorReset.begin(), kColorReset.end(), to);
    *to++ = ' ';
  }
  line_.commit(std::fill_n(to, 3 * (from + line_bytes_ - end) + 1, ' '));
}

void HexDump::add_annotation(const Dissector& walk, const Row& row) {
  constexpr size_t kDeepestIndent = 12;
  constexpr size_t kLeastRoom = 16;
  const size_t depth = walk.parts().size() - (row.part != nullptr ? 1 : 0);
  const size_t indent = std::min(depth, kDeepestIndent) * (style_.width < 100 ? 1 : 2);
  line_.commit(std::fill_n(line_.reserve(indent), indent, ' '));
  size_t used = style_.offset_digits + 3 + 3 * line_bytes_ + indent;
  // Adds the lead, and in colour what `write` appends. Only values and notes give way to the terminal's edge.
  const auto add = [&](std::string_view lead, Color color, bool may_be_cut, auto write) {
    line_.append(lead);
    used += lead.size();
    if (style_.color) line_.commit(write_color_code(line_.reserve(kColorCodeRoom), color));
    const size_t start = line_.size();
    write();
    const size_t room = std::max(style_.width - std::min(used, style_.width), kLeastRoom);
    if (may_be_cut && style_.folds && line_.size() - start > room) {
      const std::string cut = shortened(line_.view().substr(start), room);
      line_.truncate(start);
      line_.append(cut);
    }
    used +=
        may_be_cut && !row.note.empty() ? count_characters(line_.view().substr(start)) : line_.size() - start;
    if (style_.color) line_.append(kColorReset);
  };
  const Part* part = row.part;
  const Field* field = part != nullptr ? part->field : nullptr;
  if (part != nullptr)
    add("", Color::kCyan, false, [&] {
      append_number(line_, part->wire.number);
      line_.push(':');
      line_.append(row.kind == "end" ? "end-group" : short_name(part->wire.type));
    });
  if (field != nullptr && !field->name.empty())
    add(" ", Color::kBold, false, [&] {
      line_.append(field->name);
      if (!field->repeated || field->is_map || part->is_packed_run()) return;
      line_.push('[');
      append_number(line_, part->index);
      line_.push(']');
    });
  if (!row.value.empty()) add(" = ", Color::kGreen, true, [&] { line_.append(row.value); });
  const std::string_view gap = part != nullptr ? "  " : "";
  if (!row.note.empty())
    add(gap, Color::kFaint, true, [&] {
      if (part != nullptr) line_.push('(');
      line_.append(row.note);
      if (part != nullptr) line_.push(')');
    });
  if (!row.fault.empty()) add(gap, Color::kRed, false, [&] { line_.append("!! " + printable(row.fault)); });
}

void HexDump::add_json(const Dissector& walk, const Row& row) {
  JsonWriter json(out_, false);
  const auto number = [&](std::string_view key, uint64_t value) {
    json.key(key);
    append_number(out_, value);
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
