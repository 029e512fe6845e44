#include "commands/input_sequence.h"

#include <filesystem>

#include "base/threads.h"

namespace pbtool {

// The window grows until the input's turn comes. A fault waits there for the reader of records.
void InputSequence::Entry::read_ahead(size_t most) {
  reading = std::async(std::launch::async | std::launch::deferred, [this, most] {
    Input& bytes = opened.input->bytes;
    try {
      while (!is_wanted && !bytes.is_complete() && bytes.window().size() < most) bytes.read_more();
    } catch (const Error&) {
      return;
    }
  });
}

void InputSequence::Entry::stop_reading() {
  is_wanted = true;
  if (reading.valid()) reading.wait();
}

InputSequence::InputSequence(const std::vector<std::string>& paths, ReadOptions options,
                             std::shared_ptr<const Schema> schema, RunState& state)
    : paths_(paths),
      options_(std::move(options)),
      schema_(std::move(schema)),
      state_(state),
      schemas_(state.reporter()) {
  uint64_t total = 0;
  std::error_code error;
  for (const std::string& path : paths) total += error ? 0 : std::filesystem::file_size(path, error);
  state.reporter().progress.bytes_to_read = error ? 0 : total;
}

void InputSequence::probe_next() {
  const std::string& path = paths_[probed_++];
  Entry& entry = entries_.emplace_back(options_.for_file(path));
  const ReadOptions& own = entry.opened.options;
  try {
    const auto input = std::make_shared<ProbedInput>(
        probe(InputFile::open(path, state_.reporter().progress, own.follow), own,
              own.schemas.paths == options_.schemas.paths ? schema_ : schemas_[own.schemas], entry.warnings));
    if (paths_.size() > 1 && (input->type.ecosystem != nullptr || !own.files.empty()))
      input->types_may_differ = true;
    if (input->type.shape != nullptr) options_.shape_request.earlier = input->type.shape;
    entry.opened.input = input;
  } catch (Error& error) {
    for (Warning& warning : entry.warnings.pending()) warning.diagnostic.name_input(input_name(path));
    error.diagnostic().name_input(input_name(path));
    entry.error = error;
  }
}

// Only a plain file is opened early, since opening a pipe may wait.
void InputSequence::work_ahead() {
  constexpr size_t kMostOpen = 64;
  constexpr size_t kMostForOne = size_t{256} << 20;
  constexpr size_t kMostForAll = size_t{1} << 30;
  const size_t ahead = state_.selection().limit == RecordSelection::kNoLimit
                           ? std::min(thread_count(options_.threads), kMostThreads) - 1
                           : 0;
  const auto is_compressed = [](const Entry& entry) {
    return entry.opened.input != nullptr && entry.opened.input->compression != nullptr;
  };
  const auto is_wanted = [&] {
    const JsonShape* shape = options_.shape_request.earlier.get();
    const bool lacks_records =
        shape != nullptr && shape->table() != nullptr && shape->table()->wants_more_records();
    return entries_.size() < kMostOpen &&
           (lacks_records || (entries_.size() <= ahead && is_compressed(entries_.front())));
  };
  std::error_code ignored;
  while (probed_ < paths_.size() && is_wanted() && paths_[probed_] != "-" &&
         std::filesystem::is_regular_file(paths_[probed_], ignored))
    probe_next();
  for (size_t at = 1; at <= ahead && at < entries_.size(); ++at) {
    if (is_compressed(entries_[at]) && !entries_[at].reading.valid())
      entries_[at].read_ahead(
          std::min<uint64_t>({kMostForOne, kMostForAll / ahead, options_.limits.max_size / 2}));
  }
}

std::optional<InputSequence::Opened> InputSequence::next() {
  while (probed_ == 0 || state_.left_to_admit() != 0) {
    if (entries_.empty() && probed_ == paths_.size()) break;
    if (entries_.empty()) probe_next();
    work_ahead();
    Entry& entry = entries_.front();
    entry.stop_reading();
    if (entry.reading.valid()) entry.reading.get();
    state_.warn_all(entry.warnings);
    if (entry.error) state_.error(entry.error->diagnostic());
    Opened opened = std::move(entry.opened);
    entries_.pop_front();
    if (opened.input != nullptr) return opened;
  }
  return std::nullopt;
}

}  // namespace pbtool
