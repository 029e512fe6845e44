#include "commands/comparison.h"

#include <deque>
#include <future>

#include "base/format.h"
#include "commands/report_output.h"
#include "pipeline/message_stream.h"
#include "schema/catalog.h"
#include "schema/same_definition.h"

namespace pbtool {
namespace {

// The records of one side that have been read but not yet dealt with.
class Backlog {
 public:
  Backlog(OpenedInput& input, const InputSettings& settings, const MessageType& type)
      : input_(input), stream_(input, settings), type_(type) {}

  // Records are aligned within a window, so that a stream of any length takes little memory.
  void fill(bool wants_all) {
    constexpr size_t kWindowRecords = 16'384;
    constexpr uint64_t kWindowBytes = uint64_t{32} << 20;
    while (!is_done_ &&
           (wants_all || items_.size() < 2 || (items_.size() < kWindowRecords && bytes_ < kWindowBytes))) {
      Record record;
      is_done_ = !stream_.next(record);
      if (is_done_) break;
      Held& held = held_.emplace_back(Held{record.offset, {}});
      if (!stream_.is_lasting(record)) record.payload = held.copy = record.payload;
      items_.push_back(Item::root(type_, record.payload));
      bytes_ += record.payload.size();
    }
  }

  void settle_blank(bool is_stream) {
    if (!stream_.is_blank()) return;
    items_.assign(is_stream ? 0 : 1, Item::root(type_, ""));
    held_.resize(items_.size());
  }

  void drop(size_t count) {
    for (size_t index = 0; index < count; ++index) bytes_ -= items_[index].bits;
    items_.erase(items_.begin(), items_.begin() + static_cast<ptrdiff_t>(count));
    held_.erase(held_.begin(), held_.begin() + static_cast<ptrdiff_t>(count));
    first_ += count;
    if (!held_.empty()) input_.input.release_before(held_.front().offset);
  }

  Comparer::Window window() const { return {items_, first_, is_done_}; }
  bool is_empty() const { return is_done_ && bytes_ == 0; }
  bool has_no_record() const { return items_.empty() && !stream_.is_blank(); }
  bool is_one_message() const { return is_done_ && items_.size() == 1 && !input_.is_stream(); }
  MessageStream& stream() { return stream_; }

 private:
  struct Held {
    uint64_t offset = 0;
    std::string copy;
  };

  OpenedInput& input_;
  MessageStream stream_;
  const MessageType& type_;
  std::vector<Item> items_;
  std::deque<Held> held_;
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

const JsonShape* shape_of(const std::array<OpenedInput, 2>& inputs) {
  for (const OpenedInput& input : inputs) {
    if (input.shape() != nullptr && input.type == inputs[kLeft].type) return input.shape();
  }
  return nullptr;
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
std::string type_name(const OpenedInput& input) {
  return input.identity && input.identity->is_json_only ? "JSON" : input.type->full_name;
}

}  // namespace

InputSettings DiffSettings::input_of(Side side, const std::string& path) const {
  InputSettings own = input;
  if (!sides[side].from.empty() || format_by_extension(path) != nullptr) own.from = sides[side].from;
  own.as_given = side == kLeft && compare.partial;
  own.framing_may_yield = sides[side].framing.empty();
  if (!own.framing_may_yield) own.framing = sides[side].framing;
  return own;
}

Comparison::Comparison(const DiffSettings& settings, std::array<InputSource, 2> sources,
                       const std::shared_ptr<const Schema>& schema, Reporter& reporter)
    : settings_(settings),
      reporter_(reporter),
      input_settings_{settings.input_of(kLeft, sources[kLeft].path),
                      settings.input_of(kRight, sources[kRight].path)},
      inputs_(open(std::move(sources), schema)),
      rules_(settings.compare, *inputs_[kLeft].type, *inputs_[kLeft].schema),
      values_(*inputs_[kLeft].schema, settings.input.limits, shape_of(inputs_),
              settings.input.unknown_fields()) {}

std::array<OpenedInput, 2> Comparison::open(std::array<InputSource, 2> sources,
                                            const std::shared_ptr<const Schema>& schema) {
  Warnings warnings;
  std::array<OpenedInput, 2> inputs = open_together(std::move(sources), input_settings_, schema, warnings);
  reporter_.warn_all(warnings.take());
  for (const Side side : {kLeft, kRight}) {
    OpenedInput& input = inputs[side];
    require_readable_without_type(input, settings_.input);
    // This is what etcdctl prints for a key that does not exist.
    if (inputs[1 - side].framing == &kEnvelopeFraming && !input.identity && input.input.peek(1).empty())
      throw Error({.cause = "the input is empty, which no Kubernetes object is", .input = input.name});
    const std::string& declared = input.declared_type;
    if (!declared.empty() && inputs[1 - side].declared_type.empty() && input.has_type() && !input.identity &&
        !has_suffix(input.type->full_name, absolute_name(declared)))
      reporter_.warn(
          {.cause = format("its header names {}, but it is read as {}", declared, input.type->full_name),
           .input = input.name});
  }
  const auto& [left, right] = inputs;
  if (left.type->full_name != right.type->full_name) return inputs;
  if (const std::string found =
          find_different_definition(*left.schema, *left.type, *right.schema, *right.type);
      !found.empty()) {
    fail(format("{} and {} have different versions of {}: they disagree on {}", left.name, right.name,
                left.type->full_name, found),
         "to read both with one version, give its schema with -s");
  }
  return inputs;
}

void Comparison::run(const Comparer::Report& report) {
  constexpr size_t kSmall = size_t{256} << 10;
  const bool is_small = inputs_[kRight].input.is_complete() && inputs_[kRight].input.window().size() < kSmall;
  const MessageType& type = *inputs_[kLeft].type;
  Backlog left(inputs_[kLeft], input_settings_[kLeft], type);
  Backlog right(inputs_[kRight], input_settings_[kRight], type);
  const Place& root = rules_.patterns().root();
  const auto fill = [&] {
    fill_both(left, right, rules_.is_unordered(root) || !rules_.key_at(root).empty(), is_small);
    for (Backlog* side : {&left, &right}) reporter_.warn_all(side->stream().take_warnings());
  };
  fill();
  if (!has_one_type())
    return report_change(report, "", type_name(inputs_[kLeft]), type_name(inputs_[kRight]));
  if (rules_.is_partial() && left.is_empty())
    reporter_.warn(
        {.cause = "it sets nothing, so with --partial anything equals it", .input = inputs_[kLeft].name});
  const bool are_streams = inputs_[kLeft].is_stream() || inputs_[kRight].is_stream() ||
                           left.has_no_record() || right.has_no_record();
  for (Backlog* side : {&left, &right}) side->settle_blank(are_streams);

  Comparer comparer(*inputs_[kLeft].schema, settings_.input.limits, settings_.input.unknown_fields(), rules_,
                    report);
  if (input_settings_[kLeft].as_given && !inputs_[kLeft].format->is_binary) comparer.take_left_as_given();
  if (left.is_one_message() && right.is_one_message()) {
    comparer.compare_messages(left.window().records[0], right.window().records[0]);
  } else {
    for (; !left.window().records.empty() || !right.window().records.empty(); fill()) {
      const auto [left_done, right_done] = comparer.compare_records(left.window(), right.window());
      left.drop(left_done);
      right.drop(right_done);
      reporter_.progress().records += left_done;
    }
  }
  if (!rules_.is_ignored(root))
    compare_attributes(left.stream().attributes(), right.stream().attributes(), rules_, report);
  if (const std::optional<std::string>& path = comparer.capped_path()) {
    reporter_.note({.cause = "this list is too long to try every pair of elements, so "
                             "some that are reported may have an equal",
                    .remedy = "--key names the field that tells them apart",
                    .path = *path});
  }
}

bool run_diff(const DiffSettings& settings, Reporter& reporter) {
  constexpr size_t kWriteAt = size_t{64} << 10;
  const std::string& left = settings.sides[kLeft].path;
  const std::string& right = settings.sides[kRight].path;
  if (left == "-" && right == "-") fail("only one side can be standard input");
  Comparison comparison(
      settings, {InputSource::open(left, reporter.progress()), InputSource::open(right, reporter.progress())},
      load_schema(settings.input.schemas, reporter), reporter);
  if (!comparison.rules().misfits().empty()) throw Error(comparison.rules().misfits().front().error);

  ReportOutput output(settings.output, reporter);
  const ReportStyle style = {output.has_color(settings.color), output.width()};
  const bool as_json =
      settings.to == "json" || (settings.to.empty() && format_by_extension(settings.output) == &kJsonFormat);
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
    if (count.total() != 0 && !as_json) out.append(format("{}\n{}", count.text(), count.commonest()));
    output.write(out.view());
    output.finish();
  } catch (const ClosedPipe&) {
    return true;  // only a difference is ever written
  }
  return count.total() != 0;
}

}  // namespace pbtool
