#include "commands/conversion_options.h"

#include "base/format.h"

namespace pbtool {
namespace {

void check_split(const ConvertSettings& settings) {
  if (settings.split.empty()) {
    if (settings.shards != 0)
      fail("--shards needs --split", "as in: --split 'out/train-{shard}-of-{shards}.tfrecord'");
    return;
  }
  if (!settings.output.empty()) fail("--split names the output's files, so it takes no -o");
  if (settings.count)
    fail("--count writes no records, so it takes no --split", "stats --by PATH counts by a value");
}

}  // namespace

void check_conversion(const ConvertSettings& settings, const Format& to) {
  if (!settings.out_framing.empty() && !to.is_binary)
    fail("--out-framing is for binary output", "add --to binary");
  check_split(settings);
  if (to.is_table && settings.select.empty() && !settings.input.flat &&
      settings.input.dialect != kFlatDialect)
    fail("CSV needs columns", "give a --select for each or, for Examples, --flat");
  if (to.is_verbatim && !settings.count && (settings.select.size() != 1 || settings.with_origin))
    fail("--to bytes writes one string or bytes value as it is", "name that with one --select");
  if (settings.format.brief && (to.is_binary || to.is_verbatim))
    fail(format("--brief is for reading, and the output is {}", to.description));
  const bool selects_origin = std::any_of(settings.select.begin(), settings.select.end(), is_origin_path);
  if ((settings.with_origin || selects_origin) && to.is_binary && !settings.count)
    fail("binary output has no place for origins", "give --to json");
  if (settings.with_origin && to.is_table)
    fail("CSV has a column for each --select, and no others",
         "give --select @file, --select @index and so on");
  if (settings.input.raw && !settings.input.type.empty()) fail("--raw uses no schema, so it takes no --type");
  for (const std::string& path : settings.files) {
    if (settings.count) refuse_to_replace(path, settings.output);
  }
  if (settings.input.follow && settings.files.size() > 1)
    fail("--follow takes one file, since it never ends");
  if (settings.input.follow && settings.count && settings.records.limit == RecordSelection::kNoLimit)
    fail("--follow never ends, so --count would never be printed");
  if (settings.input.follow && settings.sample != 0)
    fail("--follow never ends, so --sample would never be drawn");
}

bool may_name_type(const ConvertSettings& settings) {
  const InputOptions& input = settings.input;
  return std::any_of(settings.files.begin(), settings.files.end(), [&](const std::string& path) {
    const Format* from = input.from.empty() ? format_by_extension(path) : &format_named(input.from);
    return (from != nullptr ? from->has_comment_header : !input.assume_binary) ||
           !known_file(path).type.empty();
  });
}

bool picks_records(const ConvertSettings& settings) {
  const RecordSelection& records = settings.records;
  return settings.sample != 0 || !records.where.empty() || records.skip != 0 ||
         records.limit != RecordSelection::kNoLimit;
}

bool shows_damage(const ConvertSettings& settings, const Format& to) {
  return settings.input.raw && !settings.with_origin && settings.select.empty() &&
         settings.records.where.empty() && !settings.count && !settings.format.protoc_style &&
         !to.is_binary && !settings.format.brief && settings.split.empty() && settings.sample == 0;
}

std::vector<const OriginPath*> printed_origins(const ConvertSettings& settings, const Format& to) {
  std::vector<const OriginPath*> origins;
  for (const OriginPath& path : origin_paths()) {
    const auto is_it = [&](const std::string& selected) { return trim(selected) == path.name; };
    if (settings.with_origin || (settings.select.size() > 1 && !to.is_table &&
                                 std::any_of(settings.select.begin(), settings.select.end(), is_it)))
      origins.push_back(&path);
  }
  return origins;
}

RecordConsumer::Depth needed_depth(const ConvertSettings& settings, const ProbedInput& input) {
  using Depth = RecordConsumer::Depth;
  const bool is_framed = input.format->is_binary && input.is_stream();
  if (settings.count) return is_framed || !settings.records.where.empty() ? Depth::kNone : Depth::kMessage;
  if (!settings.select.empty()) return settings.with_origin ? Depth::kOpened : Depth::kOrigin;
  const bool is_reframed = is_framed && !settings.out_framing.empty() && !settings.input.ignore_unknown &&
                           framing_named(settings.out_framing).holds_many;
  return is_reframed ? Depth::kStored : Depth::kMessage;
}

}  // namespace pbtool
