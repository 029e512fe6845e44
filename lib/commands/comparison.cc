#include "commands/comparison.h"

#include <deque>
#include <filesystem>
#include <future>
#include <map>

#include "base/format.h"
#include "commands/commands.h"
#include "output/report_output.h"
#include "pipeline/message_queue.h"
#include "schema/catalog.h"
#include "schema/same_definition.h"

namespace pbtool {
namespace {

// The records of one side that have been read but not yet dealt with.
class Backlog {
 public:
  // Its records are read as the types of `schema`, and those of the input's own type as `type`. With a `pair`
  // they are translated into those.
  Backlog(ProbedInput& input, const ReadOptions& options, Side side, const Schema& schema,
          const MessageType& type, SchemaPair* pair)
      : input_(input),
        queue_(input, options),
        side_(side),
        type_(type),
        schema_(schema),
        pair_(pair),
        reader_(*input.type.schema, options.limits, UnknownFields::kKeep, unread_) {}

  // Records are aligned within a window, so that a stream of any length takes little memory.
  void fill(bool wants_all) {
    constexpr size_t kWindowRecords = 16'384;
    constexpr uint64_t kWindowBytes = uint64_t{32} << 20;
    while (!is_done_ &&
           (wants_all || items_.size() < 2 || (items_.size() < kWindowRecords && bytes_ < kWindowBytes))) {
      is_done_ = !queue_.next(held_.emplace_back());
      if (is_done_) return held_.pop_back();
      QueuedMessage& message = held_.back();
      const MessageType& own = *message.type->message;
      const MessageType& type = message_of(*message.type);
      if (!unread_values_)
        unread_values_ =
            ask_ecosystems(&Ecosystem::find_unread_values, reader_, own, reader_.start(message.bytes()));
      add_item(own, type);
      bytes_ += items_.back().bits;
    }
  }

  void report_to(Reporter& reporter) {
    queue_.report_to(reporter);
    if (!unread_values_ || std::exchange(has_warned_, true)) return;
    unread_values_->input = input_.name;
    warn(reporter, *unread_values_);
  }

  void settle_blank(bool is_stream) {
    if (!queue_.is_blank()) return;
    items_.clear();
    held_.assign(is_stream ? 0 : 1, {});
    if (!is_stream) add_item(*input_.type.message, type_);
  }

  void drop(size_t count) {
    for (size_t index = 0; index < count; ++index) bytes_ -= items_[index].bits;
    items_.erase(items_.begin(), items_.begin() + static_cast<ptrdiff_t>(count));
    held_.erase(held_.begin(), held_.begin() + static_cast<ptrdiff_t>(count));
    first_ += count;
    if (!held_.empty()) queue_.release_before(held_.front());
  }

  Comparer::Window window() const { return {items_, first_, is_done_}; }
  bool is_empty() const { return is_done_ && bytes_ == 0; }
  bool has_no_record() const { return items_.empty() && !queue_.is_blank(); }
  bool is_one_message() const { return is_done_ && items_.size() == 1 && !input_.is_stream(); }
  MessageQueue& queue() { return queue_; }

  // By its index in the input.
  const QueuedMessage& message(uint64_t index) const { return held_[index - first_]; }

  // Of its records so far or, if there are none, of the input.
  const std::map<const RecordType*, const MessageType*>& types() const { return types_; }
  const RecordType& first_type() const { return first_type_ != nullptr ? *first_type_ : input_.type; }
  bool has_one_type() const {
    return std::all_of(types_.begin(), types_.end(), [this](const auto& each) {
      return each.first->type_name() == first_type().type_name();
    });
  }

 private:
  const MessageType& message_of(const RecordType& type) {
    const MessageType*& known = types_[&type];
    if (first_type_ == nullptr) first_type_ = &type;
    if (known == nullptr)
      known = type.message->full_name == type_.full_name ||
                      (pair_ != nullptr && type.message == input_.type.message)
                  ? &type_
                  : schema_.find_message(type.message->full_name);
    if (known == nullptr) known = type.message;
    return *known;
  }

  // For the last message that is held.
  void add_item(const MessageType& own, const MessageType& type) {
    QueuedMessage& message = held_.back();
    if (pair_ != nullptr) {
      Buffer shared;
      pair_->translate(shared, reader_, side_, own, type, reader_.start(message.bytes()));
      message.copy = shared.view();
      message.lasting = "";
    }
    items_.push_back(Item::root(type, message.bytes()));
  }

  ProbedInput& input_;
  MessageQueue queue_;
  Side side_;
  const MessageType& type_;
  const Schema& schema_;
  SchemaPair* pair_;
  Warnings unread_;
  Reader reader_;
  std::optional<Diagnostic> unread_values_;
  bool has_warned_ = false;
  std::map<const RecordType*, const MessageType*> types_;
  const RecordType* first_type_ = nullptr;
  std::vector<Item> items_;
  std::deque<QueuedMessage> held_;
  uint64_t first_ = 0;
  uint64_t bytes_ = 0;
  bool is_done_ = false;
};

// On two threads, unless there is too little to do.
void fill_both(Backlog& left, Backlog& right, bool wants_all, bool is_small) {
  const auto policy = is_small ? std::launch::deferred : std::launch::async | std::launch::deferred;
  std::future<void> other = std::async(policy, [&] { right.fill(wants_all); });
  left.fill(wants_all);
  other.get();
}

// Both containers give their records in order of key. Returns how many of each window it has dealt with.
std::array<size_t, 2> compare_by_keys(Comparer& comparer, const Backlog& left, const Backlog& right) {
  const std::array windows = {left.window(), right.window()};
  std::array<size_t, 2> done = {};
  const auto has = [&](Side side) { return done[side] < windows[side].records.size(); };
  const auto index = [&](Side side) { return windows[side].first + done[side]; };
  const auto key = [&](Side side) {
    return (side == kLeft ? left : right).message(index(side)).origin.entry->key;
  };
  while ((has(kLeft) || has(kRight)) && (has(kLeft) || windows[kLeft].is_last) &&
         (has(kRight) || windows[kRight].is_last)) {
    const bool takes_left = has(kLeft) && (!has(kRight) || key(kLeft) <= key(kRight));
    const bool takes_right = has(kRight) && (!has(kLeft) || key(kRight) <= key(kLeft));
    comparer.compare_by_key(
        key(takes_left ? kLeft : kRight), takes_left ? &windows[kLeft].records[done[kLeft]] : nullptr,
        takes_right ? &windows[kRight].records[done[kRight]] : nullptr, {index(kLeft), index(kRight)});
    done[kLeft] += takes_left ? 1 : 0;
    done[kRight] += takes_right ? 1 : 0;
  }
  return done;
}

void report_change(const Comparer::Report& report, std::string_view path, const std::string& left,
                   const std::string& right) {
  const auto item = [](const std::string& text) {
    return Item{&stand_in(Kind::kString), text.data(), text.size()};
  };
  const std::array items = {item(left), item(right)};
  report({.op = Difference::kChanged,
          .left = &items[kLeft],
          .right = &items[kRight],
          .path = path,
          .family = path});
}

// What only one side's form can hold is no difference, but for a call that has failed.
void compare_attributes(Attributes left, Attributes right, const Rules& rules,
                        const Comparer::Report& report) {
  left.emplace(kStatusAttribute, "0");
  right.emplace(kStatusAttribute, "0");
  for (const auto& [path, value] : left) {
    const auto other = right.find(path);
    if (other == right.end() || other->second == value || rules.ignores_attribute(path)) continue;
    if (path == kHeaderAttribute && (has_suffix(value, other->second) || has_suffix(other->second, value)))
      continue;
    report_change(report, path, value, other->second);
  }
}
}  // namespace

ReadOptions side_options(const DiffSettings& settings, Side side, const std::string& path) {
  const DiffSettings::OneSide& given = settings.sides[side];
  ReadOptions common(settings.input, settings.schemas);
  if (format_by_extension(path) != nullptr) common.from.clear();
  ReadOptions own = common.for_file(path);
  if (!given.from.empty()) own.from = given.from;
  own.as_given = side == kLeft && settings.compare.partial;
  own.framing_may_yield = given.framing.empty();
  if (!own.framing_may_yield) own.framing = given.framing;
  return own;
}

Comparison Comparison::of_files(const DiffSettings& settings, std::array<InputFile, 2> files,
                                SchemaCache& schemas, Reporter& reporter) {
  std::array options = {side_options(settings, kLeft, files[kLeft].path),
                        side_options(settings, kRight, files[kRight].path)};
  // A golden's name often differs from that of its actual file, so a rule for one of them gives both their
  // type.
  const Side ruled = options[kRight].rule_for(files[kRight].path) != nullptr ? kRight : kLeft;
  if (ReadOptions& other = options[1 - ruled]; other.rule_for(files[1 - ruled].path) == nullptr)
    other.type = options[ruled].type;
  options[1 - ruled].schemas = options[ruled].schemas;
  std::array<std::shared_ptr<const Schema>, 2> loaded;
  for (const Side side : {kLeft, kRight}) {
    const std::vector<std::string>& own = settings.sides[side].schemas;
    options[side].schemas.paths.insert(options[side].schemas.paths.begin(), own.begin(), own.end());
    loaded[side] = schemas[options[side].schemas];
  }
  Warnings warnings;
  std::array<ProbedInput, 2> inputs = [&] {
    try {
      return probe_pair(std::move(files), options, loaded, warnings);
    } catch (Error& error) {
      if (options[kLeft].schemas.paths.empty() != options[kRight].schemas.paths.empty() &&
          error.diagnostic().cause.starts_with("unknown type"))
        error.diagnostic().remedy =
            "give both --left-schema and --right-schema, or give -s for the other side";
      throw;
    }
  }();
  warn_all(reporter, warnings);
  return {std::move(inputs), options, settings.compare, reporter};
}

Comparison::Comparison(std::array<ProbedInput, 2> inputs, std::array<ReadOptions, 2> options,
                       const CompareOptions& compare, Reporter& reporter)
    : reporter_(reporter),
      options_(std::move(options)),
      inputs_(checked(std::move(inputs))),
      schemas_(paired_schemas()),
      type_(schemas_ != nullptr && are_versions_of_one_type()
                ? schemas_->shared_type(*inputs_[kLeft].type.message, *inputs_[kRight].type.message)
                : *inputs_[kLeft].type.message),
      rules_(compare, type_, schema(),
             inputs_[kLeft].type.shape != nullptr ? inputs_[kLeft].type.shape.get()
                                                  : inputs_[kRight].type.shape.get()),
      values_(schema(), options_[kLeft].limits, options_[kLeft].unknown_fields()) {
  if (schemas_ != nullptr && !compare.as.empty())
    fail("--as needs one schema for both sides, and they have different versions of it");
  show_values_of(inputs_[kLeft].type, inputs_[kRight].type);
}

// With a schema for each side, the package may have changed too, as from shop.v1 to shop.v2.
bool Comparison::are_versions_of_one_type() const {
  const std::string& left = inputs_[kLeft].type.message->full_name;
  const std::string& right = inputs_[kRight].type.message->full_name;
  return left == right || (options_[kLeft].schemas.paths != options_[kRight].schemas.paths &&
                           last_part(left) == last_part(right));
}

std::unique_ptr<SchemaPair> Comparison::paired_schemas() const {
  const RecordType& left = inputs_[kLeft].type;
  const RecordType& right = inputs_[kRight].type;
  const bool are_given = options_[kLeft].schemas.paths != options_[kRight].schemas.paths;
  const bool differ =
      are_versions_of_one_type() &&
      (are_given ||
       !find_different_definition(*left.schema, *left.message, *right.schema, *right.message).empty());
  return differ ? std::make_unique<SchemaPair>(*left.schema, *right.schema) : nullptr;
}

// A type without a shape of its own is shown in the other side's.
void Comparison::show_values_of(const RecordType& left, const RecordType& right) {
  const JsonShape* shared = (left.shape != nullptr ? left : right).shape.get();
  values_.use_shapes(left.message == right.message || schemas_ != nullptr
                         ? std::array{shared, shared}
                         : std::array<const JsonShape*, 2>{left.shape.get(), right.shape.get()});
}

void Comparison::require_fit() const {
  const bool is_settled = has_run_ || (!inputs_[kLeft].types_may_differ && !inputs_[kRight].types_may_differ);
  if (is_settled && !rules_.misfits().empty()) throw Error(rules_.misfits().front().error);
}

std::array<ProbedInput, 2> Comparison::checked(std::array<ProbedInput, 2> inputs) const {
  for (const Side side : {kLeft, kRight}) {
    ProbedInput& input = inputs[side];
    const ProbedInput& other = inputs[1 - side];
    const bool is_plain = input.type.ecosystem == nullptr;
    require_readable_without_type(input, options_[side]);
    // This is what a store's client prints for a key that does not exist.
    if (!other.framing->content.empty() && is_plain && input.bytes.peek(1).empty())
      throw Error({.cause = format("the input is empty, which no {} is", other.framing->content),
                   .input = input.name});
    const std::string declared = input.declared_type();
    if (!declared.empty() && other.declared_type().empty() && input.type.is_known() && is_plain &&
        !has_suffix(input.type.name(), absolute_name(declared)))
      warn(reporter_,
           {.cause = format("its header names {}, but it is read as {}", declared, input.type.name()),
            .input = input.name});
  }
  return inputs;
}

void Comparison::run(const Comparer::Report& report) {
  constexpr size_t kSmall = size_t{256} << 10;
  const bool is_small = inputs_[kRight].bytes.is_complete() && inputs_[kRight].bytes.window().size() < kSmall;
  const bool may_differ = inputs_[kLeft].types_may_differ || inputs_[kRight].types_may_differ;
  const bool has_keys = inputs_[kLeft].has_keys() && inputs_[kRight].has_keys();
  Backlog left(inputs_[kLeft], options_[kLeft], kLeft, schema(), type_, schemas_.get());
  Backlog right(inputs_[kRight], options_[kRight], kRight, schema(), type_, schemas_.get());
  const PathState& root = rules_.paths().root();
  const auto wants_all = [&] {
    return !has_keys && (rules_.is_unordered(root) || !rules_.key_at(root).empty());
  };
  const auto fill = [&] {
    for (bool had_all = wants_all(), is_filled = false; !is_filled;
         is_filled = std::exchange(had_all, wants_all()) == wants_all()) {
      fill_both(left, right, had_all, is_small);
      for (Backlog* side : {&left, &right}) {
        side->report_to(reporter_);
        for (const auto& [own, message] : side->types()) {
          if (may_differ) rules_.fit_to(*message, schema(), own->shape.get());
        }
      }
    }
  };
  fill();
  has_run_ = true;
  const bool has_one_type_each = !has_keys && left.has_one_type() && right.has_one_type() &&
                                 (!may_differ || (left.window().is_last && right.window().is_last &&
                                                  !left.types().empty() && !right.types().empty()));
  if (has_one_type_each && (schemas_ == nullptr || may_differ) &&
      left.first_type().message->full_name != right.first_type().message->full_name)
    return report_change(report, "", left.first_type().name(), right.first_type().name());
  if (rules_.is_partial() && left.is_empty())
    warn(reporter_,
         {.cause = "it sets nothing, so with --partial anything equals it", .input = inputs_[kLeft].name});
  const bool are_streams = inputs_[kLeft].is_stream() || inputs_[kRight].is_stream() ||
                           left.has_no_record() || right.has_no_record();
  for (Backlog* side : {&left, &right}) side->settle_blank(are_streams);

  Comparer comparer(
      schema(), options_[kLeft].limits, options_[kLeft].unknown_fields(), rules_,
      [&](const Difference& difference) {
        const auto type_of = [&](const Backlog& side, std::optional<uint64_t> record) -> const RecordType& {
          return record ? *side.message(*record).type : side.first_type();
        };
        if (may_differ)
          show_values_of(type_of(left, difference.left_record), type_of(right, difference.right_record));
        report(difference);
      });
  if (options_[kLeft].as_given && !inputs_[kLeft].format->is_binary) comparer.take_left_as_given();
  if (left.is_one_message() && right.is_one_message()) {
    comparer.compare_messages(left.window().records[0], right.window().records[0]);
  } else {
    for (; !left.window().records.empty() || !right.window().records.empty(); fill()) {
      const auto [left_done, right_done] = has_keys ? compare_by_keys(comparer, left, right)
                                                    : comparer.compare_records(left.window(), right.window());
      left.drop(left_done);
      right.drop(right_done);
      reporter_.progress.records += left_done;
    }
  }
  show_values_of(inputs_[kLeft].type, inputs_[kRight].type);
  if (!rules_.is_ignored(root) && left.has_one_type() && right.has_one_type())
    compare_attributes(left.queue().attributes(), right.queue().attributes(), rules_, report);
  if (const std::optional<std::string>& path = comparer.capped_path()) {
    note(reporter_, {.cause = "this list is too long to try every pair of elements, so "
                              "some that are reported may have an equal",
                     .remedy = "--key names the field that tells them apart",
                     .path = *path});
  }
}

Outcome diff_files(const DiffSettings& settings, Reporter& reporter) {
  constexpr size_t kWriteAt = size_t{64} << 10;
  const std::string& left = settings.sides[kLeft].path;
  const std::string& right = settings.sides[kRight].path;
  if (left == "-" && right == "-") fail("only one side can be standard input");
  if (std::error_code ignored;
      std::filesystem::is_directory(left, ignored) && std::filesystem::is_directory(right, ignored))
    fail("diff compares two files, and these are folders", "pbtool check compares the files of two folders");
  SchemaCache schemas(reporter);
  Comparison comparison = Comparison::of_files(
      settings, {InputFile::open(left, reporter.progress), InputFile::open(right, reporter.progress)},
      schemas, reporter);
  comparison.require_fit();

  ReportOutput output(settings.output, reporter);
  const ReportStyle style = {output.has_color(settings.color), output.width()};
  const bool as_json = report_format(settings.to, settings.output) == "json";
  DifferenceCount count;
  Buffer out;
  try {
    comparison.run([&](const Difference& difference) {
      count.add(difference);
      as_json ? append_difference_json(out, difference, comparison.values())
              : out.append(difference_text(difference, comparison.values(), style));
      if (out.size() < kWriteAt) return;
      output.write(out.view());
      out.clear();
    });
    comparison.require_fit();
    if (count.total() != 0 && !as_json) out.append(format("{}\n{}", count.text(), count.commonest()));
    output.write(out.view());
    output.finish();
  } catch (const ClosedPipe&) {
    return Outcome::kDifferent;  // only a difference is ever written
  }
  return count.total() != 0 ? Outcome::kDifferent : Outcome::kFine;
}

}  // namespace pbtool
