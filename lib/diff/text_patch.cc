#include "diff/text_patch.h"

#include <deque>

#include "base/format.h"
#include "base/source_text.h"
#include "diff/compare.h"
#include "diff/list_pair.h"
#include "edit/text_document.h"
#include "edit/wire_level.h"
#include "format/text/splitter.h"
#include "message/canonical.h"
#include "message/unknown.h"
#include "schema/well_known.h"

namespace pbtool {
namespace {

// How one list becomes another, by the positions in each.
struct ListChanges {
  static constexpr size_t kNone = SIZE_MAX;
  struct Step {
    size_t left;  // kNone for an element that is new
    size_t right;
    PathState place = {};
  };

  std::vector<Step> steps;  // in RIGHT's order
  std::vector<size_t> removed;
};

// An element that has moved is removed and added. One that is ignored is in neither part.
ListChanges changes_between(Comparer& comparer, std::span<const Item> left, std::span<const Item> right,
                            const PathState& place) {
  ListPair lists(comparer, left, right, place, ListPair::Naming::kByName);
  ListChanges changes;
  for (const Pairing& pairing : lists.align().pairings) {
    PathState inner = lists.place_of(pairing);
    const bool stays =
        pairing.left != Pairing::kNone && pairing.right != Pairing::kNone && !pairing.has_moved;
    if (comparer.rules().is_ignored(inner) && !stays) continue;
    if (pairing.left != Pairing::kNone && !stays)
      changes.removed.push_back(lists.position(kLeft, pairing.left));
    if (pairing.right != Pairing::kNone)
      changes.steps.push_back({stays ? lists.position(kLeft, pairing.left) : ListChanges::kNone,
                               lists.position(kRight, pairing.right), std::move(inner)});
  }
  std::sort(changes.steps.begin(), changes.steps.end(),
            [](const auto& a, const auto& b) { return a.right < b.right; });
  return changes;
}

// Finds the splices that turn LEFT, as a TextDocument reads it, into RIGHT, which is canonical.
class SpliceFinder {
 public:
  explicit SpliceFinder(Comparer& comparer)
      : comparer_(comparer), rules_(comparer.rules()), tree_(comparer.tree()), reader_(tree_.reader()) {}

  Splices run(const Item& left, const Item& right, const PathState& place) {
    patch_message(left, right, place);
    return std::exchange(splices_, {});
  }

 private:
  struct FieldPair {
    const WireLevel& level;
    const Field* field;  // nullptr if it is unknown
    uint32_t number;
    Occurrences left;
    Occurrences right;
    const MessageType* packed;
    uint32_t depth;
  };

  const MessageType* packed_type(const Item& any) {
    const Reader::Aside aside(reader_, any.bytes());
    return readable_packed_type(reader_, MessageView(reader_, *any.message, any.value()));
  }

  void patch_message(const Item& left, const Item& right, const PathState& place) {
    const MessageType& type = *left.message;
    const MessageType* packed = type.well_known == WellKnown::kAny && packed_type(left) == packed_type(right)
                                    ? packed_type(left)
                                    : nullptr;
    const WireLevel old_level(type, left.value());
    const WireLevel new_level(type, right.value());
    std::set<uint32_t> numbers;
    for (const WireLevel* level : {&old_level, &new_level}) {
      for (const Occurrence& each : level->all()) numbers.insert(each.number);
    }
    for (const uint32_t number : numbers) {
      const Field* field = type.find(number);
      if (packed != nullptr && field != nullptr && field->index == kAnyUrl) continue;
      const FieldPair pair = {
          old_level, field, number, old_level.find(number), new_level.find(number), packed, left.depth + 1};
      const PathState inner =
          rules_.paths().enter_field(place, Branch{.number = number, .field = field, .packed = packed});
      if (rules_.is_ignored(inner)) continue;
      field == nullptr || (field->repeated && !field->is_map) ? patch_list(pair, inner)
      : field->is_map                                         ? patch_map(pair, inner)
                                                              : patch_single(pair, inner);
    }
  }

  Item item_of(const FieldPair& pair, const Element& element) const {
    const Field& field = pair.field != nullptr
                             ? *pair.field
                             : stand_in(*element.occurrence, reader_.limits().max_depth + 1 - pair.depth);
    return {&field, element.value.data, element.value.bits,
            pair.packed != nullptr ? pair.packed : field.message, pair.depth};
  }

  std::string field_of(const FieldPair& pair, const Element& element) {
    if (element.packed.empty()) return std::string(element.occurrence->whole());
    Buffer field;
    write_element(field, reader_, *pair.field, element.value);
    return std::string(field.view());
  }

  void patch_element(const FieldPair& pair, const Element& old, const Element& wanted,
                     const PathState& place) {
    const Item left = item_of(pair, old);
    const Item right = item_of(pair, wanted);
    if (rules_.is_ignored(place) || comparer_.is_equal(left, right, place)) return;
    if (left.message != nullptr && left.field == right.field) return patch_message(left, right, place);
    splices_.push_back(old.replaced_by(field_of(pair, wanted)));
  }

  void patch_single(const FieldPair& pair, const PathState& place) {
    const Field& field = *pair.field;
    const std::vector<Element> old = elements_in(pair.left, &field);
    const std::vector<Element> wanted = elements_in(pair.right, &field);
    if (!old.empty() && !wanted.empty()) return patch_element(pair, old.back(), wanted.back(), place);
    if (old.empty() && wanted.empty()) return;
    const Element& only = old.empty() ? wanted.back() : old.back();
    if (field.implicit || field.owner->is_map_entry ||
        tree_.traits_of(*field.owner).is_always_written(field)) {
      const Item item = item_of(pair, only);
      if (comparer_.is_equal(item, {item.field, "", 0, item.message, item.depth}, place)) return;
    }
    if (old.empty()) return splices_.push_back(pair.level.insertion(pair.number, field_of(pair, only)));
    Buffer zero;
    if (field.implicit) write_element(zero, reader_, field, {});
    splices_.emplace_back(only.replaced_by(zero.view())).is_zero = field.implicit;
  }

  void patch_list(const FieldPair& pair, const PathState& place) {
    const std::array elements = {elements_in(pair.left, pair.field), elements_in(pair.right, pair.field)};
    std::array<std::vector<Item>, 2> items;
    for (const Side side : {kLeft, kRight}) {
      for (const Element& element : elements[side]) items[side].push_back(item_of(pair, element));
    }
    const ListChanges changes = changes_between(comparer_, items[kLeft], items[kRight], place);
    for (const size_t index : changes.removed) splices_.push_back(elements[kLeft][index].replaced_by(""));
    const Element* last = nullptr;
    for (const ListChanges::Step& step : changes.steps) {
      const Element& wanted = elements[kRight][step.right];
      if (step.left != ListChanges::kNone) {
        last = &elements[kLeft][step.left];
        patch_element(pair, *last, wanted, step.place);
        continue;
      }
      const std::string field = field_of(pair, wanted);
      splices_.push_back(last != nullptr     ? last->followed_by(field)
                         : pair.left.empty() ? pair.level.insertion(pair.number, field)
                                             : pair.left[0].preceded_by(field));
    }
  }

  void patch_map(const FieldPair& pair, const PathState& place) {
    const Field& field = *pair.field;
    const WireMap old(reader_, field, pair.left);
    const WireMap wanted(reader_, field, pair.right);
    const auto place_of = [&](const KeyedEntries& entries) {
      return rules_.paths().enter_entry(place, tree_, {.field = &field}, &entries.key, nullptr);
    };
    for (const KeyedEntries& entries : old.entries()) {
      if (wanted.find(entries.key) != nullptr || rules_.is_ignored(place_of(entries))) continue;
      for (const Occurrence& each : entries.all) splices_.push_back(each.replaced_by(""));
    }
    for (const KeyedEntries& entries : wanted.entries()) {
      const PathState inner = place_of(entries);
      const KeyedEntries* earlier = old.find(entries.key);
      if (rules_.is_ignored(inner)) continue;
      if (earlier == nullptr) {
        splices_.push_back(old.insertion(pair.level, entries.key, entries.all.back().whole()));
        continue;
      }
      const WireLevel old_entry(*field.message, value_of(field, earlier->all.back()));
      const WireLevel new_entry(*field.message, value_of(field, entries.all.back()));
      const Field& value = field.map_value();
      patch_single({old_entry, &value, value.number, old_entry.find(value.number),
                    new_entry.find(value.number), nullptr, pair.depth + 1},
                   inner);
    }
  }

  Comparer& comparer_;
  const Rules& rules_;
  Tree& tree_;
  Reader& reader_;
  Splices splices_;
};

class TextPatcher {
 public:
  TextPatcher(const RecordType& type, const Rules& rules, const ReadOptions& options)
      : type_(*type.message),
        parsing_{.limits = options.limits, .ignore_unknown = options.ignore_unknown},
        reader_(*type.schema, options.limits, options.unknown_fields(), unread_),
        parser_(kTextFormat.parser(*type.schema, parsing_, unread_)),
        document_(*type.schema, parsing_),
        comparer_(*type.schema, options.limits, options.unknown_fields(), rules,
                  [this](const Difference&) { has_difference_ = true; }) {}

  std::optional<std::string> run(std::string_view text, std::span<const std::string_view> messages) {
    std::vector<Item> wanted;
    for (const std::string_view message : messages) wanted.push_back(kept(printed(kBinaryFormat, message)));
    std::vector<Frame> frames;
    const std::vector<Item> old = read_records(text, frames);
    const std::string_view line_end = has_crlf(text) ? "\r\n" : "\n";
    const bool is_one_message = old.size() == 1 && wanted.size() == 1;
    const PathState& root = comparer_.rules().paths().root();
    const ListChanges changes =
        is_one_message ? ListChanges{{{0, 0, root}}, {}} : changes_between(comparer_, old, wanted, root);

    std::string result;
    std::string_view separator;  // the line that followed the last record
    for (const ListChanges::Step& step : changes.steps) {
      if (!result.empty() && !result.ends_with('\n')) result += line_end;
      if (&step != changes.steps.data())
        result += separator.ends_with('\n') ? std::string(separator) : format("---{}", line_end);
      const bool is_new = step.left == ListChanges::kNone;
      const std::string_view record = is_new ? "" : frames[step.left].payload;
      separator =
          is_new ? ""
                 : std::string_view(record.data() + record.size(), frames[step.left].size - record.size());
      result += is_new ? replaced(printed(kTextFormat, wanted[step.right].bytes()), {{"\n", line_end}})
                       : patched(record, wanted[step.right], step.place);
    }
    // The parser and the comparison have the last word.
    const std::vector<Item> outcome = read_records(result, frames);
    if (outcome.size() != wanted.size() || (!is_one_message && outcome.size() == 1 && outcome[0].bits == 0))
      return std::nullopt;
    comparer_.compare_records({outcome}, {wanted});
    return has_difference_ ? std::nullopt : std::optional(result);
  }

 private:
  Item kept(std::string_view message) { return Item::root(type_, storage_.emplace_back(message)); }

  std::string printed(const Format& to, std::string_view message) {
    Buffer out;
    to.printer(reader_, out, {})->print(type_, reader_.start(message));
    return std::string(out.view());
  }

  std::vector<Item> read_records(std::string_view text, std::vector<Frame>& frames) {
    std::vector<Item> records;
    const std::unique_ptr<Framer> splitter = make_text_splitter(parsing_.limits);
    while (const std::optional<Frame> frame = splitter->next(text, true)) {
      const std::string named = read_text_header(frame->payload).message;
      if (!named.empty() && !has_suffix(type_.full_name, named)) fail("this record has another type");
      frames.push_back(*frame);
      records.push_back(kept(parser_->parse(type_, frame->payload)));
      text.remove_prefix(frame->size);
    }
    return records;
  }

  std::string patched(std::string_view record, const Item& wanted, const PathState& place) {
    Splices splices =
        SpliceFinder(comparer_).run(Item::root(type_, document_.read(type_, record)), wanted, place);
    return document_.changed(splices, TextDocument::Zeros::kStayOnlyForComments);
  }

  const MessageType& type_;
  ParseOptions parsing_;
  Warnings unread_;
  Reader reader_;
  std::unique_ptr<Parser> parser_;
  TextDocument document_;
  Comparer comparer_;
  bool has_difference_ = false;
  std::deque<std::string> storage_;
};

}  // namespace

std::optional<std::string> patched_text(std::string_view text, std::span<const std::string_view> wanted,
                                        const RecordType& type, const Rules& rules,
                                        const ReadOptions& options) {
  try {
    return TextPatcher(type, rules, options).run(text, wanted);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace pbtool
