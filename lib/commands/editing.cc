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
      : settings_(settings), reporter_(reporter), schemas_(reporter), tally_(settings) {}

  Outcome run() {
    const ReadOptions common(settings_.input, settings_.schemas);
    schemas_[common.schemas];
    for (const std::string& path : settings_.files) {
      is_sound_ =
          reporting_for(path, reporter_, [&] { return edit_file(path, common.for_file(path)); }) && is_sound_;
      if (has_bad_edit_ || (!is_sound_ && !settings_.in_place)) break;
    }
    return fine_if(is_sound_);
  }

 private:
  bool edit_file(const std::string& path, ReadOptions options) {
    // JSON and YAML are printed anew, and should not gain the zeros that only their binary form has.
    options.as_given = true;
    Warnings warnings;
    ProbedInput input =
        probe(InputFile::open(path, reporter_.progress), options, schemas_[options.schemas], warnings);
    warn_all(reporter_, warnings);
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
    if (!rewrite_records(input, options, editor, reporter_)) return false;
    const bool is_last = &path == &settings_.files.back();
    if (is_last && is_sound_) finish_tally();
    if (settings_.in_place ? editor.has_changed() : is_last) writer_->finish();
    return true;
  }

  // What it finds is about the whole run, so only a lone input is named.
  void finish_tally() {
    try {
      tally_.finish(reporter_);
    } catch (Error& error) {
      if (settings_.files.size() > 1)
        error.diagnostic().name_input(format("{} and the other files", settings_.files[0]));
      throw;
    }
  }

  void require_editable(ProbedInput& input, const ReadOptions& options) {
    if (input.has_keys())
      fail(format("{} is only read, not written", input.framing->description),
           "take a record out first, as in: pbtool encode --where '@key == KEY'");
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
  SchemaCache schemas_;
  EditTally tally_;
  std::unique_ptr<RecordWriter> writer_;
  std::optional<std::pair<const Format*, const Framing*>> form_;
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
