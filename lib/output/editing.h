// The consumer behind edit.
#pragma once

#include "edit/editor.h"
#include "output/rewriting.h"
#include "pbtool/commands.h"

namespace pbtool {

// What a run has found out about its edits and conditions, across its inputs.
class EditTally {
 public:
  explicit EditTally(const EditSettings& settings);

  QueryCache& conditions() { return conditions_; }

  // Call this for each type that is met.
  void note_fit(const Editor& editor, const RecordType& type);
  void note_matches(const Editor& editor);

  // Whether finish() is sure not to throw.
  bool is_settled(const Reporter& reporter) const;

  // Throws for a path that has fitted none of the types. Warns of an edit that has matched nothing.
  void finish(Reporter& reporter);

 private:
  struct Verdict {
    std::optional<Error> misfit;
    bool fits = false;
    bool has_matched = false;
  };

  const std::vector<Edit>& edits_;
  QueryCache conditions_;
  std::vector<Verdict> verdicts_;
};

class RecordEditor final : public RewritingConsumer {
 public:
  // Throws for a bad value and, unless the input's types may differ, for a bad path.
  RecordEditor(const ProbedInput& input, Sink& out, const EditSettings& settings, EditTally& tally);

  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override;

 private:
  class EditWorker;

  const EditSettings& settings_;
  EditTally& tally_;
};

}  // namespace pbtool
