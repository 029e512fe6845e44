#include "commands/rewritten_file.h"

#include <filesystem>

#include "base/format.h"
#include "pipeline/record_loop.h"

namespace pbtool {

void check_in_place(const RewriteSettings& settings) {
  if (!settings.in_place) return;
  if (!settings.output.empty()) fail("-i writes over each input, so it takes no -o");
  for (const std::string& path : settings.files) {
    std::error_code ignored;
    if (path == "-" || std::filesystem::is_other(path, ignored))
      fail(format("-i writes over a file, and {} is none", input_name(path)),
           "leave out -i to write to standard output");
  }
}

std::unique_ptr<RecordWriter> open_rewritten_output(const RewriteSettings& settings, const ProbedInput& input,
                                                    Progress& progress) {
  const Format* named = format_by_extension(settings.output);
  if (named != nullptr && named->name != input.format->name)
    fail(format("the result is {}, as the input is, but the name {} says {}", input.format->description,
                settings.output, named->description),
         "to change the format too, pipe the result into pbtool convert");
  if (input.format == &kBinaryFormat && !settings.in_place && settings.output.empty() &&
      Output("-").is_terminal())
    fail("binary is not written to a terminal", "give -i or -o FILE, or pipe it into pbtool decode");
  const Compression* compression = compression_for_output(settings.output);
  // The text has its separators already, so the writer is given a format that has none.
  auto writer = std::make_unique<RecordWriter>(settings.in_place ? input.path : settings.output,
                                               input.format->is_binary ? *input.format : kJsonFormat,
                                               compression != nullptr ? compression : input.compression,
                                               settings.in_place ? "never" : settings.color, &progress);
  if (input.format->is_binary) writer->use(*input.framing);
  writer->compress_before_encoding(input.inner_compression);
  return writer;
}

bool rewrite_records(ProbedInput& input, const ReadOptions& options, RewritingConsumer& consumer,
                     Reporter& reporter) {
  // What a store's client prints before a value would spoil it, if the result went back into the store.
  input.prefix.clear();
  QueryCache queries({});
  RunState state({}, reporter);
  RecordLoop(input, options, queries, consumer, state).run();
  return !state.has_failed();
}

}  // namespace pbtool
