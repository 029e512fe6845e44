#include "output/editing.h"

#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "pipeline/stages.h"

namespace pbtool {
namespace {

// A record of JSON or YAML, and what stands around the data that is printed anew.
struct ReprintedText {
  std::string_view before;
  std::string_view body;
  std::string_view after;
  bool needs_marker = false;  // the data starts on the line of the document's marker
};

// A YAML document keeps its first comments and the markers that part it from its neighbours.
ReprintedText split_for_reprinting(std::string_view record, const Format& in) {
  if (in.separator.empty()) return {{}, trim(record), record.substr(record.find_last_not_of(" \t\r\n") + 1)};
  std::string_view body = without_byte_order_mark(record);
  const std::string_view marker = trim(in.separator);
  for (size_t end = 0; (end = body.find('\n')) != std::string_view::npos; body.remove_prefix(end + 1)) {
    const std::string_view line = trim(body.substr(0, std::min(end, body.find('#'))));
    if (!line.empty() && line != marker && line[0] != '%') break;
  }
  const size_t last_line = trim(body).rfind('\n') + 1 + static_cast<size_t>(trim(body).data() - body.data());
  const std::string_view after =
      body.substr(body.substr(last_line).starts_with("...") ? last_line : body.size());
  return {{record.data(), body.data()}, {body.data(), after.data()}, after, body.starts_with(marker)};
}

}  // namespace

EditTally::EditTally(const EditSettings& settings)
    : edits_(settings.edits),
      conditions_({.where = settings.where, .as = settings.as}),
      verdicts_(edits_.size()) {}

void EditTally::note_fit(const Editor& editor, const RecordType& type) {
  conditions_.meet(type);
  for (size_t index = 0; index < verdicts_.size(); ++index) {
    Verdict& verdict = verdicts_[index];
    const auto misfit = editor.misfits().find(index);
    verdict.fits = verdict.fits || misfit == editor.misfits().end();
    if (!verdict.fits && !verdict.misfit) verdict.misfit = misfit->second;
  }
}

void EditTally::note_matches(const Editor& editor) {
  for (const size_t index : editor.matched_edits()) verdicts_[index].has_matched = true;
}

bool EditTally::is_settled(const Reporter& reporter) const {
  return conditions_.has_some_fit() &&
         std::all_of(verdicts_.begin(), verdicts_.end(), [&](const Verdict& verdict) {
           return reporter.is_strict ? verdict.has_matched : verdict.fits || !verdict.misfit;
         });
}

void EditTally::finish(Reporter& reporter) {
  conditions_.require_some_fit(reporter);
  for (const Verdict& verdict : verdicts_) {
    if (!verdict.fits && verdict.misfit) throw Error(*verdict.misfit);
  }
  for (size_t index = 0; index < verdicts_.size(); ++index) {
    if (!verdicts_[index].has_matched) warn(reporter, matched_nothing(edits_[index]));
  }
}

class RecordEditor::EditWorker final : public Worker {
 public:
  EditWorker(RecordEditor& consumer, const WorkerContext& context)
      : Worker(consumer, context),
        settings_(consumer.settings_),
        tally_(consumer.tally_),
        format_(context.input.format_of(context.type)),
        editor_(settings_.edits, settings_.as, context.type, context.reader.limits(),
                settings_.input.ignore_unknown),
        choosing_{context.input, context.type, tally_.conditions().for_type(context.type), context.reader,
                  context.out},
        passes_conditions_(with_stages(choosing_, [](const DecodedRecord&) { return true; })) {}

  void hand_over() override {
    if (std::exchange(has_new_records_, false)) {
      tally_.note_fit(editor_, context_.type);
      tally_.note_matches(editor_);
    }
  }

 private:
  std::optional<std::string_view> rewrite(const DecodedRecord& decoded) override {
    has_new_records_ = true;
    if (format_.is_binary) open_all(context_.reader, *context_.type.message, decoded.message);
    if (!settings_.where.empty() && !is_chosen(decoded)) return std::nullopt;
    const std::optional<std::string_view> edited = format_.has_comment_header
                                                       ? editor_.edit_text(decoded.record.payload)
                                                       : editor_.edit_wire(decoded.wire);
    for (Warning& warning : editor_.warnings().take()) warn(warning.subject, std::move(warning.diagnostic));
    return !edited || format_.is_binary || format_.has_comment_header
               ? edited
               : reprinted(decoded.record.payload, *edited);
  }

  void warn(const Subject& subject, Diagnostic diagnostic) {
    if (context_.reader.should_warn(subject)) context_.reader.warn(subject, std::move(diagnostic));
  }

  bool is_chosen(const DecodedRecord& decoded) {
    const QueryCache& conditions = tally_.conditions();
    const Reader::Quiet quiet(context_.reader);
    const bool is_chosen = !choosing_.query.admits_none && conditions.admits_origin(decoded.record, false) &&
                           conditions.admits_origin(decoded.record, true) && passes_conditions_(decoded);
    context_.reader.use(nullptr);
    return is_chosen;
  }

  std::string_view reprinted(std::string_view record, std::string_view wire) {
    if (format_.printer == nullptr)
      fail(format("this record is {}, which has no fields to edit", format_.description));
    const ReprintedText old = split_for_reprinting(record, format_);
    if (const size_t at =
            format_.find_comment != nullptr ? format_.find_comment(old.body) : std::string_view::npos;
        at != std::string_view::npos) {
      Diagnostic warning = {
          .cause = format("{} is printed anew, so the comments inside it are left out", format_.description)};
      set_position(warning, without_byte_order_mark(record), old.body.data() + at);
      warn({Subject::kOncePerInput, &context_.input}, std::move(warning));
    }
    const bool is_pretty = settings_.format.pretty || old.body.find('\n') != std::string_view::npos;
    std::unique_ptr<Printer>& printer = printers_[is_pretty ? 1 : 0];
    if (printer == nullptr) {
      PrintOptions options = PrintOptions::of(settings_.format);
      options.pretty = is_pretty;
      options.shape = context_.type.shape.get();
      options.omit_absent = true;
      printer = format_.printer(context_.reader, printed_, options);
    }
    printed_.clear();
    printer->print(*context_.type.message, context_.reader.start(wire));
    // An element of an array is indented as far as its closing bracket was.
    const std::string_view last_line = old.body.substr(old.body.rfind('\n') + 1);
    const bool is_json = format_.separator.empty();
    const std::string line_end =
        format("{}{}", has_crlf(record) ? "\r\n" : "\n",
               is_json ? last_line.substr(0, last_line.find_first_not_of(" \t")) : "");
    const std::string body = format("{}{}", old.needs_marker ? format_.separator : "",
                                    is_json ? trim(printed_.view()) : printed_.view());
    return text_.assign(old.before).append(replaced(body, {{"\n", line_end}})).append(old.after);
  }

  const EditSettings& settings_;
  EditTally& tally_;
  const Format& format_;
  Editor editor_;
  WorkerContext choosing_;
  Stage passes_conditions_;
  bool has_new_records_ = false;
  Buffer printed_;
  std::array<std::unique_ptr<Printer>, 2> printers_;
  std::string text_;
};

RecordEditor::RecordEditor(const ProbedInput& input, Sink& out, const EditSettings& settings,
                           EditTally& tally)
    : RewritingConsumer(input, out, Depth::kMessage), settings_(settings), tally_(tally) {
  const Editor editor(settings.edits, settings.as, input.type, settings.input.limits);
  if (input.types_may_differ) return;
  if (!editor.misfits().empty()) throw Error(editor.misfits().begin()->second);
  tally.conditions().require_fit(input.type);
}

std::unique_ptr<RecordWorker> RecordEditor::make_worker(const WorkerContext& context) {
  return std::make_unique<EditWorker>(*this, context);
}

}  // namespace pbtool
