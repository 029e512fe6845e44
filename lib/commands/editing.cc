// edit.
#include "output/editing.h"

#include "base/format.h"
#include "commands/commands.h"
#include "commands/inputs.h"
#include "commands/rewritten_file.h"
#include "explore/type_hint.h"
#include "input/probe.h"

namespace pbtool {
namespace {

class EditRun {
 public:
  EditRun(const EditSettings& settings, Reporter& reporter)
      : settings_(settings),
        reporter_(reporter),
        common_(settings.input, settings.schemas),
        schemas_(reporter),
        tally_(settings) {}

  Outcome run() {
    schemas_[common_.schemas];
    for (const std::string& path : settings_.files) {
      is_sound_ = reporting_for(path, reporter_, [&] { return edit_file(path, reporter_); }) && is_sound_;
      if (has_bad_edit_ || (!is_sound_ && !settings_.in_place)) return Outcome::kTrouble;
    }
    if (is_sound_) tally_.finish(reporter_);
    if (!settings_.in_place) writer_->finish();
    for (const std::string& path : std::exchange(postponed_, {})) {
      CollectingReporter said_before;
      const bool is_written = tally_.is_settled(reporter_) &&
                              reporting_for(path, reporter_, [&] { return edit_file(path, said_before); });
      if (!is_written) note(reporter_, {.cause = "it is left as it was", .input = path});
      is_sound_ = is_sound_ && is_written;
    }
    return fine_if(is_sound_);
  }

 private:
  bool edit_file(const std::string& path, Reporter& reporter) {
    ReadOptions options = common_.for_file(path);
    // JSON and YAML are printed anew, and should not gain the zeros that only their binary form has.
    options.as_given = true;
    InputFile file = InputFile::open(path, reporter.progress);
    options.assume_binary = file.bytes.peek(1).empty();
    Warnings warnings;
    ProbedInput input = probe(std::move(file), options, schemas_[options.schemas], warnings);
    warn_all(reporter, warnings);
    if (settings_.files.size() > 1 && (input.type.ecosystem != nullptr || !options.files.empty()))
      input.types_may_differ = true;
    require_editable(input, options);
    if (settings_.in_place || writer_ == nullptr)
      writer_ = open_rewritten_output(settings_, input, reporter_.progress);
    // Only the end shows whether each path fits some type.
    if (input.types_may_differ && !input.is_stream() && !writer_->file().is_atomic()) writer_->hold();
    has_bad_edit_ = true;
    RecordEditor editor(input, *writer_, settings_, tally_);
    has_bad_edit_ = false;
    if (!rewrite_records(input, options, editor, reporter)) return false;
    if (!settings_.in_place || !editor.has_changed()) return true;
    // While the run as a whole may still fail, no file is written. This one is edited again at the end.
    tally_.is_settled(reporter_) ? writer_->finish() : postponed_.push_back(path);
    return true;
  }

  void require_editable(ProbedInput& input, const ReadOptions& options) {
    if (input.has_keys())
      fail(format("{} is only read, not written", input.framing->description),
           "take a record out first, as in: pbtool encode --where '@key == KEY'");
    if (input.format->is_table)
      fail("CSV is not edited in its own form", "encode it first, and edit the result");
    if (!input.has_types() && !options.raw)
      fail("no type is given", type_hint(input, options.limits) + "; --raw edits by field number");
    require_readable_without_type(input, options);
    if (settings_.in_place || settings_.files.size() == 1) return;
    const std::pair form = {input.format, input.framing};
    if (!(input.format->is_binary ? input.is_stream() : input.format->separator.empty()) ||
        form != form_.value_or(form))
      fail("several files would run together in one output",
           "give -i to edit each in place, or one file at a time");
    form_ = form;
  }

  const EditSettings& settings_;
  Reporter& reporter_;
  ReadOptions common_;
  SchemaCache schemas_;
  EditTally tally_;
  std::unique_ptr<RecordWriter> writer_;
  std::optional<std::pair<const Format*, const Framing*>> form_;
  std::vector<std::string> postponed_;
  bool is_sound_ = true;
  bool has_bad_edit_ = false;  // which would be as bad in all the other files
};

}  // namespace

Outcome edit_files(EditSettings settings, Reporter& reporter) {
  if (settings.edits.empty())
    fail("no operation is given", "give --set, --append, --delete, --keep, --rename or --redact");
  for (const Edit& edit : settings.edits) check_syntax(edit);
  if (settings.input.raw && !settings.input.type.empty()) fail("--raw uses no schema, so it takes no --type");
  settings.files = files_of(settings.files, settings.output);
  check_in_place(settings);
  return EditRun(settings, reporter).run();
}

}  // namespace pbtool
