#include "output/splitting.h"

#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "base/threads.h"
#include "wire/writer.h"

namespace pbtool {

namespace fs = std::filesystem;

// A worker's output is the record's labels, as fields, and then its own output as one more.
class SplitOutput::Consumer final : public RecordConsumer {
 public:
  Consumer(SplitOutput& output, RecordPrinter printer, const ProbedInput& input)
      : output_(output), printer_(std::move(printer)), input_(input) {}

  Needs needs() const override {
    Needs needs = printer_.needs();
    if (!output_.names_.paths().empty()) needs.depth = Depth::kMessage;
    return needs;
  }

  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override {
    struct Inner {
      Inner(RecordPrinter& printer, const WorkerContext& outer)
          : context{outer.input, outer.type, outer.query, outer.reader, out},
            worker(printer.make_worker(context)) {}
      Buffer out;
      WorkerContext context;
      std::unique_ptr<RecordWorker> worker;
    };
    const bool is_of_values = context.query.selected.size() == 1;
    return worker_of([&context, is_of_values,
                      inner = std::make_shared<Inner>(printer_, context)](const DecodedRecord& decoded) {
      inner->out.clear();
      inner->worker->take(decoded);
      if (is_of_values && inner->out.empty()) return;
      for (size_t index = 0; index < decoded.labels.size(); ++index) {
        const std::vector<std::string>& values = decoded.labels[index];
        const std::string& path = context.query.label_texts[index];
        if (values.size() > 1)
          fail(format("{{{}}} has {} values, and a name takes one", path, values.size()),
               "pick one with an index, such as [0]");
        if (values.empty() || values[0].empty())
          fail(format("{{{}}} has no value, so there is no name for the file", path),
               format("--where '{}' leaves out the records that lack it", path));
        append_bytes_field(context.out, 1, values[0]);
      }
      append_bytes_field(context.out, 1, inner->out.view());
    });
  }

  void merge(const Record& record, std::string_view output) override {
    if (output.empty()) return;
    std::vector<std::string_view> fields = fields_of(output);
    const std::string_view printed = fields.back();
    const uint64_t shard = output_.records_++ % std::max<uint64_t>(output_.names_.shards(), 1);
    const Format& to = output_.to_;
    for (const std::string_view piece : to.is_verbatim ? fields_of(printed) : std::vector{printed}) {
      const std::string name = output_.names_.name_for(fields, shard, piece);
      if (output_.add(name, piece) || printer_.holds_many()) continue;
      throw Error({.cause = format("{} has a value already, and as {} it holds only one", name,
                                   to.is_verbatim ? "bytes" : "an unframed message"),
                   .remedy = "put a path that tells them apart, such as {@index}, in the template of --split",
                   .input = input_.name,
                   .record = record.origin.index});
    }
  }

 private:
  SplitOutput& output_;
  RecordPrinter printer_;
  const ProbedInput& input_;
};

std::unique_ptr<RecordConsumer> SplitOutput::consumer_for(const RecordPrinter& printer,
                                                          const ProbedInput& input) {
  return std::make_unique<Consumer>(*this, printer, input);
}

bool SplitOutput::add(const std::string& name, std::string_view bytes) {
  const auto [file, is_new] = files_.try_emplace(name);
  if (is_new) file->second = spool_.add_stream();
  spool_.append(file->second, bytes);
  return is_new;
}

bool SplitOutput::replaces_file() const {
  std::error_code ignored;
  return std::any_of(files_.begin(), files_.end(),
                     [&](const auto& file) { return fs::exists(file.first, ignored); });
}

// The name has no .. in it, so only a symbolic link could lead elsewhere.
void SplitOutput::require_inside(const std::string& name) const {
  constexpr size_t kLongestName = 255;
  const auto refuse = [&](const char* cause) { throw Error({.cause = cause, .input = name}); };
  std::error_code ignored;
  fs::path path = names_.folder();
  for (const std::string_view step : split(std::string_view(name).substr(names_.folder().size()), '/')) {
    if (step.size() > kLongestName) refuse("this name is too long for a file");
    if (files_.contains(path)) refuse("one value names a file, and another a folder of the same name");
    path /= step;
    if (names_.depends_on_data() && fs::is_symlink(path, ignored))
      refuse("a value leads to a symbolic link here, which --split does not follow");
  }
  if (fs::is_directory(path, ignored)) refuse("this is a folder, not a file");
}

size_t SplitOutput::finish(const Framing& framing, size_t threads) {
  for (uint64_t shard = 0; shard < names_.shards() && !names_.depends_on_data(); ++shard) {
    if (!to_.is_verbatim && (!to_.is_binary || framing.holds_many)) add(names_.name_for({}, shard, {}), {});
  }
  std::vector<const std::string*> names(files_.size());
  for (const auto& [name, stream] : files_) names[stream] = &name;
  for (const std::string* name : names) require_inside(*name);
  const auto write = [&](size_t stream, size_t /*thread*/, size_t /*slot*/) {
    std::error_code ignored;  // opening the file tells of it
    fs::create_directories(fs::path(*names[stream]).parent_path(), ignored);
    RecordWriter writer(*names[stream], to_, compression_);
    writer.use(framing);
    if (framing.holds_many) writer.expect_stream();
    writer.write(header_);
    spool_.copy_to(writer, stream);
    writer.finish();
  };
  OrderedWork{names.size(), std::min(threads, kMostThreads), write, [](size_t, size_t) { return true; }}
      .run();
  return names.size();
}

}  // namespace pbtool
