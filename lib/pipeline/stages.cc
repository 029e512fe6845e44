#include "pipeline/stages.h"

#include "base/format.h"
#include "query/rewriter.h"
#include "schema/name.h"

namespace pbtool {
namespace {

struct ExpansionState {
  std::optional<Expansion> expansion;
  Buffer scratch = {};
};

DecodedRecord with_message(DecodedRecord decoded, const Value& message) {
  decoded.message = message;
  return decoded;
}

Stage hidden_filter(const WorkerContext& context, const Stage& next) {
  const auto state = std::make_shared<ExpansionState>(ExpansionState{context.query.hidden_values});
  return [&context, state, next](const DecodedRecord& decoded) {
    const Value expanded = state->expansion->unpack(context.reader, decoded.wire, state->scratch);
    for (const Condition& condition : context.query.hidden_conditions) {
      if (!condition.holds(context.reader, decoded.record, expanded)) return false;
    }
    context.reader.use(nullptr);
    return next(with_message(decoded, context.reader.start(decoded.wire)));
  };
}

Stage expander(const WorkerContext& context, const Stage& next) {
  const auto state = std::make_shared<ExpansionState>(ExpansionState{context.query.expansion});
  return [&context, state, next](const DecodedRecord& decoded) {
    return next(
        with_message(decoded, state->expansion->unpack(context.reader, decoded.wire, state->scratch)));
  };
}

Stage filter(const WorkerContext& context, const Stage& next) {
  return [&context, next](const DecodedRecord& decoded) {
    for (const Condition& condition : context.query.conditions) {
      const bool holds = condition.holds(context.reader, decoded.record, decoded.message);
      warn_of_other_type(context, true);
      if (!holds) return false;
    }
    return next(decoded);
  };
}

// It comes before the conditions, since a key is no slip if a record that they drop has it.
Stage key_watcher(const WorkerContext& context, const Stage& next) {
  return [&context, next](const DecodedRecord& decoded) {
    for (const KeyWatch& watch : context.query.watches)
      watch.search->look(context.reader, *context.type.message, decoded.message, watch.maps);
    return next(decoded);
  };
}

Stage labeller(const WorkerContext& context, const Stage& next) {
  return [&context, next](DecodedRecord decoded) {
    std::vector<std::vector<std::string>> labels;
    for (const CompiledPath& path : context.query.labels) {
      std::vector<std::string>& texts = labels.emplace_back();
      path.find(context.reader, decoded.record, decoded.message, [&](const Match& match) {
        match.for_each_value([&](const Field& field, const Value& value) {
          const auto add = [&](const Field& own, const Value& scalar) {
            texts.push_back(shown_text(own, scalar));
          };
          if (field.message == nullptr) return add(field, value);
          const ScalarsOf scalars = find_scalars(*field.message);
          if (scalars == nullptr)
            fail(format("{} is a message, which has no name", path.text()), "name one of its fields");
          scalars(MessageView(context.reader, *field.message, value, MessageView::kInPassing), add);
        });
      });
    }
    decoded.labels = labels;
    return next(decoded);
  };
}

Stage projector(const WorkerContext& context, const Stage& next) {
  const auto state = std::make_shared<ExpansionState>(ExpansionState{context.query.expansion});
  return [&context, state, next, paths = with_shared_walks(context.query.selected, *context.type.message)](
             const DecodedRecord& decoded) {
    Reader& reader = context.reader;
    Buffer& projected = state->scratch;
    projected.clear();
    project(projected, reader, decoded.record, decoded.message, paths);
    warn_of_other_type(context, !projected.empty());
    // Whether the type fits is judged by the record, not by what is left of it.
    const Reader::Tally tally = reader.tally();
    const bool has_passed =
        next(with_message(decoded, state->expansion ? state->expansion->start(reader, projected.view())
                                                    : reader.start(projected.view())));
    reader.tally() = tally;
    return has_passed;
  };
}

}  // namespace

Stage with_stages(const WorkerContext& context, Stage last) {
  const Query& query = context.query;
  if (query.projects) last = projector(context, last);
  if (!query.labels.empty()) last = labeller(context, last);
  if (!query.conditions.empty()) last = filter(context, last);
  if (!query.watches.empty()) last = key_watcher(context, last);
  if (query.expansion) last = expander(context, last);
  if (query.hidden_values) last = hidden_filter(context, last);
  return last;
}

void warn_of_other_type(const WorkerContext& context, bool has_found_something) {
  Reader& reader = context.reader;
  const Subject subject = {Subject::kWrongType, context.type.message};
  const std::string_view other = context.type.other_type;
  if (reader.tally().unknown == 0 || (has_found_something && other.empty()) ||
      reader.tally().is_mostly_unknown() || reader.unknown_fields() == UnknownFields::kIgnore ||
      !context.type.is_known() || !reader.should_warn(subject))
    return;
  reader.warn(
      subject,
      {.cause = format("{}fields that are unknown to {} were passed over, so that may be the wrong type",
                       has_found_something ? "" : "nothing is selected here, but ",
                       context.type.message->full_name),
       .remedy = other.empty() ? "pbtool guess finds the types that fit"
                               : format("such a file may also hold {}, for which give --type {}", other,
                                        last_part(other))});
}

}  // namespace pbtool
