#include "message/view.h"

#include <algorithm>

#include "message/findings.h"

namespace pbtool {
namespace {

using Run = Reader::Run;

// How far the fields seen so far are from needing anything but a list.
struct Order {
  uint32_t last_number = 0;
  bool regular = true;
  uint64_t oneofs_seen = 0;
  size_t first_open_run = 0;  // those before it lie in another part, or before a stray with a declared number
};

// Runs get longer as they get more, so that gigabytes do not make a large index.
bool is_full(const Run& run, const Stack<Run>& runs) {
  return run.end - run.begin >= FieldView::kPieceSize + static_cast<ptrdiff_t>(runs.size());
}

// Lists that are interleaved would take a run for each element. So a run may reach over a few other fields.
bool extend_recent_run(Stack<Run>& runs, const Order& order, const Field& field, const WireField& wire) {
  constexpr size_t kRecent = 16;
  constexpr ptrdiff_t kLongestGap = 256;
  for (size_t index = runs.size();
       index-- > std::max(order.first_open_run, runs.size() - std::min(runs.size(), kRecent));) {
    Run& run = runs[index];
    if (run.field != &field) continue;
    const bool reaches = wire.begin - run.end <= kLongestGap && !is_full(run, runs);
    if (reaches) run.end = wire.end;
    return reaches;
  }
  return false;
}

// Lists an occurrence of a field that has its declared wire type, or is packed.
// In a long message, runs are kept to the size of a piece.
template <bool kIsLong>
[[gnu::always_inline]] inline void add_run(Reader& reader, Stack<Run>& runs, Order& order, const Field& field,
                                           const WireField& wire) {
  const Value value = value_of(field, wire);
  check_utf8(reader, field, value);
  if (value.bits != wire.value && is_too_wide(field.kind, wire.value)) [[unlikely]] {
    warn_too_wide(reader, field, wire.payload, wire.value);
  }
  if (field.number <= order.last_number) {
    const bool goes_on =
        field.repeated && !runs.empty() && runs.back().field == &field && runs.back().end == wire.begin;
    if (goes_on && !(kIsLong && is_full(runs.back(), runs))) {
      runs.back().end = wire.end;
      return;
    }
    if (!goes_on) order.regular = false;
  }
  if constexpr (kIsLong) {
    if (!order.regular && field.repeated && extend_recent_run(runs, order, field, wire)) return;
  }
  order.last_number = field.number;
  if (field.oneof != Field::kNoOneof) {
    const uint64_t bit = uint64_t{1} << (field.oneof % 64);
    order.regular = order.regular && (order.oneofs_seen & bit) == 0;
    order.oneofs_seen |= bit;
  }
  // While all is regular, a zero has no earlier value to overwrite.
  if (value.bits == 0 && field.implicit && order.regular) return;
  Run& run = runs.push();
  run.field = &field;
  run.value.assign(value);
  run.begin = wire.begin;
  run.end = wire.end;
}

// Each field's place follows from the one before, so without this every tag would be a wait for memory.
[[gnu::always_inline]] inline void fetch_after(const WireField& wire, const char* end) {
  constexpr ptrdiff_t kAhead = 4096;
  constexpr ptrdiff_t kLine = 64;
  if (end - wire.end < kAhead || wire.end - wire.begin > kAhead / 4) return;
  for (const char* at = wire.begin; at < wire.end; at += kLine) __builtin_prefetch(at + kAhead);
}

// Lists fields for as long as nothing about them is unusual. Returns the bytes that are left.
template <bool kIsLong>
[[gnu::always_inline]] inline std::string_view add_usual(Reader& reader, Reader::Level& level, Order& order,
                                                         std::string_view bytes) {
  const MessageType& type = *level.type;
  const char* end = bytes.data() + bytes.size();
  const char* at = bytes.data();
  uint64_t count = 0;
  for (WireField wire; at != end && Cursor::read_flat(at, end, wire) == WireStatus::kOk;
       at = wire.end, ++count) {
    const Field* field = type.find(wire.number);
    if (field == nullptr || field->closed_enum) [[unlikely]] {
      break;
    }
    if (wire.type != field->wire_type &&
        (!field->takes(wire.type) || wire.value == 0 || can_be_too_wide(field->kind)))
      break;
    if constexpr (kIsLong) fetch_after(wire, end);
    add_run<kIsLong>(reader, level.runs, order, *field, wire);
  }
  reader.tally().known += count;
  return {at, end};
}

// Finishes a level that has more to it than usual fields in order.
class Indexer {
 public:
  Indexer(const Reader::Scope& scope, MessageView::Purpose purpose, Order order)
      : reader_(scope.reader()),
        level_(scope.level()),
        type_(*level_.type),
        runs_(level_.runs),
        purpose_(purpose),
        order_(order) {}

  // `rest` is what is left of the message's first part.
  [[gnu::noinline]] void finish(std::string_view rest) {
    scan(rest);
    for (const Value* part = level_.message.next; part != nullptr; part = part->next) {
      order_.first_open_run = runs_.size();
      scan(part->bytes());
    }
    if (!order_.regular) settle();
    if (type_.has_required) check_required();
  }

 private:
  void scan(std::string_view rest) {
    while (!(rest = add_usual<true>(reader_, level_, order_, rest)).empty()) {
      Cursor cursor(rest, reader_.depth_left());
      WireField wire;
      if (const WireStatus status = cursor.next(wire); status != WireStatus::kOk)
        reader_.fail(cursor, status, wire);
      add_unusual(type_.find(wire.number), wire);
      rest = cursor.rest();
    }
  }

  void add_unusual(const Field* field, WireField wire) {
    if (type_.is_message_set && wire.number == kItemNumber) {
      if (const std::optional<WireField> item = read_message_set_item(wire)) {
        field = type_.find(item->number);
        if (field != nullptr) wire = *item;
      }
    }
    if (field != nullptr && field->takes(wire.type)) {
      if (wire.type != field->wire_type) return add_packed(*field, wire);
      if (is_accepted(*field, wire)) return add_known(*field, wire);
    }
    ++reader_.tally().unknown;
    if (field != nullptr) order_.first_open_run = runs_.size();
    set_aside(wire, {wire.whole()});
  }

  void add_known(const Field& field, const WireField& wire) {
    ++reader_.tally().known;
    add_run<true>(reader_, runs_, order_, field, wire);
  }

  bool is_accepted(const Field& field, const WireField& wire) {
    if (!field.is_map || !field.closed_enum) return is_listed(field, wire.value);
    const Reader::Quiet quiet(reader_);
    const MessageView entry(reader_, *field.message, {wire.payload, wire.value});
    return field.map_value().enumeration->find(entry.value_at(1).as_int32()) != nullptr;
  }

  void add_packed(const Field& field, const WireField& wire) {
    bool any = wire.value != 0;
    if (field.closed_enum) {
      any = false;
      const bool whole = for_each_packed(field, wire.bytes(), [&](const Value& element) {
        if (is_listed(field, element.bits)) {
          any = true;
          return;
        }
        WireField stray = wire;
        stray.type = WireType::kVarint;
        read_varint(element.data, wire.end, stray.value);  // all 64 bits, although an enum has 32
        set_aside(stray, {{}, field.number, stray.value});
      });
      if (!whole) fail_packed_run(reader_, field, wire);
    }
    if (can_be_too_wide(field.kind) && has_long_varint(wire.bytes())) check_widths(field, wire.bytes());
    if (any) add_known(field, wire);
  }

  void check_widths(const Field& field, std::string_view run) {
    for_each_packed(field, run, [&](const Value& element) {
      const uint64_t raw = varint_of(element);
      if (is_too_wide(field.kind, raw) && is_listed(field, raw))
        warn_too_wide(reader_, field, element.data, raw);
    });
  }

  void set_aside(const WireField& wire, const Reader::UnknownRun& run) {
    const bool is_asked_for =
        reader_.embedded_types() != nullptr && reader_.embedded_types()->has_value_in(wire.whole());
    if (reader_.unknown_fields() == UnknownFields::kIgnore && !is_asked_for) return;
    const bool kept =
        (reader_.unknown_fields() == UnknownFields::kKeep || is_asked_for) && !type_.is_map_entry;
    if (type_.is_map_entry) ++reader_.dropped();
    const bool needs_word =
        type_.find(wire.number) != nullptr ||
        (!kept && (purpose_ == MessageView::kForItself || reader_.unknown_fields() == UnknownFields::kKeep));
    if (needs_word) warn_unknown(reader_, type_, wire, kept);
    if (!kept) return;
    std::vector<Reader::UnknownRun>& unknown = level_.unknown;
    if (run.number == 0 && !unknown.empty() && unknown.back().number == 0 &&
        unknown.back().bytes.data() + unknown.back().bytes.size() == wire.begin) {
      unknown.back().bytes = {unknown.back().bytes.data(), wire.end};
    } else {
      unknown.push_back(run);
    }
  }

  // Applies the rules for fields that are out of order or occur more than once.
  void settle() {
    if (order_.oneofs_seen != 0) drop_cleared_members();
    // Runs lie at rising addresses, so this is a stable sort that needs no extra memory.
    std::sort(runs_.begin(), runs_.end(), [](const Run& a, const Run& b) {
      return a.field != b.field ? a.field < b.field : a.begin < b.begin;
    });
    // Survivors move to the front. The later parts of a merged message are chained to its first.
    std::vector<std::pair<size_t, Value>> later_parts;
    size_t kept = 0;
    for (size_t i = 0; i < runs_.size(); ++i) {
      const Run run = runs_[i];
      const Field& field = *run.field;
      const bool again = kept != 0 && runs_[kept - 1].field == &field;
      const bool overwritten = i + 1 < runs_.size() && runs_[i + 1].field == &field;
      const bool is_void =
          field.message == nullptr && (overwritten || (field.implicit && run.value.bits == 0));
      if (!field.repeated && field.message != nullptr && again) {
        later_parts.emplace_back(kept - 1, run.value);
      } else if (field.repeated || !is_void) {
        runs_[kept++] = run;
      }
    }
    runs_.truncate(kept);
    level_.merged.resize(later_parts.size());
    for (size_t i = later_parts.size(); i-- > 0;) {
      Value& first = runs_[later_parts[i].first].value;
      level_.merged[i] = later_parts[i].second;
      level_.merged[i].next = first.next;
      first.next = &level_.merged[i];
    }
  }

  // Setting a member of a oneof clears the others, so only its last unbroken series of one member counts.
  void drop_cleared_members() {
    struct Choice {
      const Field* member = nullptr;
      bool broken = false;
    };
    std::vector<Choice> choices(type_.oneofs.size());
    for (Run* run = runs_.end(); run != runs_.begin();) {
      --run;
      if (run->field->oneof == Field::kNoOneof) continue;
      Choice& choice = choices[run->field->oneof];
      if (choice.member == nullptr) choice.member = run->field;
      choice.broken = choice.broken || choice.member != run->field;
      if (!choice.broken) continue;
      if (run->field->message != nullptr) validate(reader_, *run->field->message, run->value);
      run->field = nullptr;
    }
    const Run* end =
        std::remove_if(runs_.begin(), runs_.end(), [](const Run& run) { return run.field == nullptr; });
    runs_.truncate(static_cast<size_t>(end - runs_.begin()));
  }

  void check_required() {
    const Run* run = runs_.begin();
    for (const Field& field : type_.fields) {
      while (run != runs_.end() && run->field < &field) ++run;
      if (field.required && (run == runs_.end() || run->field != &field))
        warn_missing(reader_, field, level_.message);
    }
  }

  Reader& reader_;
  Reader::Level& level_;
  const MessageType& type_;
  Stack<Run>& runs_;
  MessageView::Purpose purpose_;
  Order order_;
};

}  // namespace

MessageView::MessageView(Reader& reader, const MessageType& type, const Value& message, Purpose purpose)
    : scope_(reader, type, message) {
  Reader::Level& level = scope_.level();
  level.runs.clear();
  level.unknown.clear();
  level.sorted_map = nullptr;
  Order order;
  const bool is_long = message.bits > FieldView::kPieceSize;
  const std::string_view rest =
      is_long ? message.bytes() : add_usual<false>(reader, level, order, message.bytes());
  if (!rest.empty() || message.next != nullptr || !order.regular || type.has_required) [[unlikely]] {
    Indexer(scope_, purpose, order).finish(rest);
  }
}

std::optional<FieldView> MessageView::find(const Field& field) const {
  for (const FieldView present : *this) {
    if (&present.field() == &field) return present;
  }
  return std::nullopt;
}

Value MessageView::value_at(size_t field_index) const {
  for (const Run& run : runs()) {
    if (run.field->index == field_index) return run.value;
  }
  return {};
}

std::optional<WireField> read_message_set_item(const WireField& group) {
  if (group.type != WireType::kGroup) return std::nullopt;
  WireField item = group;
  item.number = 0;
  Cursor cursor(group.bytes(), Limits::kDeepest);
  // As in libprotobuf, the first type id and the first payload count.
  for (WireField part; cursor.read(part);) {
    if (part.number == kItemTypeId && part.type == WireType::kVarint && item.number == 0) {
      item.number = static_cast<uint32_t>(part.value);
    } else if (part.number == kItemPayload && part.type == WireType::kLen && item.type == WireType::kGroup) {
      item.type = WireType::kLen;
      item.payload = part.payload;
      item.value = part.value;
    }
  }
  return item.number != 0 && item.type == WireType::kLen ? std::optional(item) : std::nullopt;
}

void fail_utf8(const Reader& reader, std::string_view text) {
  reader.fail(Value::of(text), not_utf8(text),
              "if it is not meant to be text, the field should be declared as bytes", Fault::kMalformed);
}

}  // namespace pbtool
