#include "commands/golden_file.h"

#include <unistd.h>

#include <filesystem>

#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "diff/text_patch.h"
#include "format/text/splitter.h"
#include "output/record_writer.h"
#include "pipeline/message_queue.h"
#include "schema/names.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

struct GoldenForm {
  const Format* format;
  const Framing* framing = &kNoFraming;
  const Compression* compression = nullptr;
  RecordType type = {};  // with the shape and the attributes that are to be written
  const Compression* inner_compression = nullptr;
  bool is_pretty = false;
  std::string header = {};
  bool has_crlf = false;
  bool may_drop_status = true;
  bool has_bare_records = false;  // it is a stream whose records do not name their types
};

// Makes the folders that a path lacks, and takes away again those that are left empty.
class NewFolders {
 public:
  explicit NewFolders(const fs::path& folder) {
    std::error_code error;
    for (fs::path each = folder; each.has_relative_path() && !fs::exists(each, error);
         each = each.parent_path())
      made_.push_back(each);
    if (!made_.empty()) fs::create_directories(folder, error);
    if (error)
      throw Error({.cause = "cannot make the folder: " + error.message(), .input = folder}, Fault::kSystem);
  }
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders() {
    for (const fs::path& folder : made_) rmdir(folder.c_str());
  }

 private:
  std::vector<fs::path> made_;  // the innermost first
};

// What lets a text file be read with no --type and, if the schema is .proto source, no --schema.
std::string type_header(const InputDescription& input, const fs::path& golden) {
  const RecordType& type = input.type;
  if (!type.text_header.empty()) return type.text_header;
  if (!type.is_known())
    return input.declared_type().empty() ? "" : format("# proto-message: {}\n", input.declared_type());
  const std::string& origin = type.schema->names().find_type(type.message->full_name)->file->origin;
  const std::string file =
      origin.ends_with(".proto")
          ? format("# proto-file: {}\n", fs::proximate(origin, fs::absolute(golden).parent_path()).string())
          : "";
  return format("{}# proto-message: {}\n", file, type.message->full_name);
}

// The text from its first line that is neither blank nor a comment.
std::string_view after_leading_comments(std::string_view text) {
  for (text = without_byte_order_mark(text); !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!trim(line).empty() && !trim(line).starts_with('#')) break;
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return text;
}

std::string leading_comments(std::string_view text) {
  std::string comments;
  for (std::string_view rest(without_byte_order_mark(text).data(), after_leading_comments(text).data());
       !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (trim(line) != trim(kLoneEmptyRecord)) comments += format("{}\n", trim(line));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return comments;
}

// The comments, with the lines that say what the file holds replaced by those of `header`.
std::string with_header(std::string_view comments, std::string header) {
  for (const std::string_view line : split(comments.substr(0, comments.rfind('\n')), '\n')) {
    const TextHeader own = read_text_header(line);
    const auto is_for = [&](const Ecosystem* ecosystem) {
      return !ecosystem->header_key.empty() && own.others.contains(ecosystem->header_key);
    };
    if (own.message.empty() && own.files.size() == own.imports.size() &&
        std::none_of(all_ecosystems().begin(), all_ecosystems().end(), is_for))
      header += format("{}\n", line);
  }
  return header;
}

// Its keys would be lost.
void refuse_container(const InputDescription& input) {
  if (input.has_keys())
    fail(format("{} is {}, which --update does not write", input.name, input.framing->description),
         "copy the actual files over the goldens");
}

RecordForm record_form(const GoldenForm& golden, const std::string& actual) {
  const auto is_given = [&](std::string_view name) { return golden.type.attributes.contains(name); };
  const Framing& framing = *golden.framing;
  if (golden.format->is_binary && framing.read_header != nullptr &&
      !std::all_of(framing.attributes.begin(), framing.attributes.end(), is_given))
    fail(format("it is {}, and {} has no such header", framing.description, actual),
         "write it with pbtool encode and its --schema-id, or keep it as text format");
  return {golden.type, *golden.format, framing, {.pretty = golden.is_pretty}};
}

// The actual file's messages, of which some may have been read ahead.
struct ActualMessages {
  ActualMessages(ProbedInput& of, const ReadOptions& with) : input(of), options(with), queue(of, with) {}

  bool next(QueuedMessage& message) {
    if (ahead.empty()) return queue.next(message);
    message = std::move(ahead.front());
    ahead.pop_front();
    return true;
  }

  // Call this at their end.
  void require_success(const GoldenForm& golden) const {
    if (const Attributes attributes = queue.attributes();
        attributes.contains(kStatusAttribute) && !golden.may_drop_status)
      fail(format("it is left as it was, since the call in {} failed with grpc-status {}", input.name,
                  attributes.at(kStatusAttribute)),
           format("to keep its messages all the same, give --ignore {}", kStatusAttribute));
  }

  ProbedInput& input;
  const ReadOptions& options;
  MessageQueue queue;
  std::deque<QueuedMessage> ahead;
};

// The warnings of reading the messages go to the reporter.
void write_golden(const std::string& path, const GoldenForm& golden, ActualMessages& messages,
                  Reporter& reporter) {
  const ProbedInput& actual = messages.input;
  const ReadOptions& options = messages.options;
  MessageQueue& queue = messages.queue;
  RecordForm form = record_form(golden, actual.name);
  if (golden.has_bare_records) form.wrapping = nullptr;
  const Format& to = *golden.format;
  RecordWriter writer(path, to, golden.compression);
  writer.use(*form.framing);
  writer.compress_before_encoding(golden.inner_compression);
  if (golden.has_crlf) writer.end_lines_with_crlf();
  if (actual.is_stream()) writer.expect_stream();
  writer.write_header(golden.header);

  Warnings losses;
  Reader reader(*actual.type.schema, options.limits, options.unknown_fields(to.holds_unknown_fields), losses);
  Buffer out;
  RecordEncoder encoder(form, reader, out);
  uint64_t count = 0;
  for (QueuedMessage message; messages.next(message); ++count, out.clear()) {
    const RecordType& type = *message.type;
    if (type.type_name() == golden.type.type_name() && type.is_json_only == golden.type.is_json_only &&
        (count == 0 || !type.is_json_only)) {
      encoder.add_message(*type.message, reader.start(message.bytes()));
    } else {
      if (golden.has_bare_records)
        fail(format("it is left as it was, since it holds one type and {} has several", actual.name));
      if (type.is_json_only && to.has_comment_header) out.append(to.separator);
      RecordEncoder(RecordForm(type, to, *golden.framing, {.pretty = golden.is_pretty}), reader, out)
          .add_message(*type.message, reader.start(message.bytes()),
                       to.has_comment_header ? type.text_header : "");
    }
    for (const Warning& loss : losses.take()) {
      if (to.holds_unknown_fields || loss.subject.topic == Subject::kMissingField) continue;
      fail(format("it is left as it was, since {} cannot hold all of {}: {}", to.description, actual.name,
                  loss.diagnostic.cause),
           "keep this golden as text format, or give --ignore-unknown");
    }
    writer.write(out.view());
    queue.release_before(message);
  }
  if (to.is_binary && !form.framing->holds_many && count != 1 && !queue.is_blank())
    fail(format("it is left as it was, since it holds one message and {} has {}", actual.name,
                count_of(count, "record")));
  messages.require_success(golden);
  queue.report_to(reporter);
  writer.finish();
}

size_t count_comments(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return static_cast<size_t>(std::count_if(lines.begin(), lines.end(), [](std::string_view line) {
    return find_text_comment(line) != std::string_view::npos;
  }));
}

// The golden's text after its header, with only what differs changed. Nothing if it has to be written anew.
std::optional<std::string> patched_body(Comparison& comparison, std::string_view old,
                                        ActualMessages& messages) {
  const ProbedInput& golden = comparison.input(kLeft);
  const auto is_of_own_type = [&](const RecordType& type) {
    return !type.is_json_only && type.type_name() == golden.type.type_name();
  };
  if (!golden.format->has_comment_header || !is_of_own_type(golden.type) ||
      !is_of_own_type(messages.input.type) || after_leading_comments(old).empty() ||
      old.find(trim(kLoneEmptyRecord)) != std::string_view::npos)
    return std::nullopt;
  std::vector<std::string_view> wanted;
  for (QueuedMessage message; messages.queue.next(message);) {
    wanted.push_back(messages.ahead.emplace_back(std::move(message)).bytes());
    if (!is_of_own_type(*messages.ahead.back().type)) return std::nullopt;
  }
  if (wanted.empty() && messages.queue.is_blank() && !messages.input.is_stream()) wanted.emplace_back("");
  return patched_text(after_leading_comments(old), wanted, golden.type, comparison.rules(),
                      comparison.options(kLeft));
}

// The actual type, in the golden's shape. What only the golden's wrapping says is kept if it can still be
// right.
RecordType written_type(const RecordType& golden, RecordType actual) {
  if (golden.ecosystem == nullptr || actual.ecosystem == nullptr) {
    actual.ecosystem = golden.ecosystem;
    actual.shape = golden.shape;
  }
  if (golden.message->full_name == actual.message->full_name)
    actual.attributes.insert(golden.attributes.begin(), golden.attributes.end());
  return actual;
}

}  // namespace

void rewrite_golden(Comparison& comparison, Reporter& reporter) {
  ProbedInput& golden = comparison.input(kLeft);
  ProbedInput& actual = comparison.input(kRight);
  GoldenForm form = {golden.format, golden.framing, golden.compression,
                     written_type(golden.type, actual.type), golden.inner_compression};
  refuse_container(golden);
  if (comparison.has_two_schemas())
    throw Error(
        {.cause = "it is left as it was, since it has another version of the schema than the actual file",
         .remedy = "delete it, and --update writes it anew",
         .input = golden.name});
  if (golden.format->is_table)
    throw Error({.cause = "a golden in CSV is not updated",
                 .remedy = "write it anew with pbtool decode --to csv",
                 .input = golden.name});
  form.has_bare_records = golden.format->is_binary && golden.is_stream() && golden.classifier == nullptr &&
                          actual.type.wrapping != nullptr;
  form.may_drop_status = comparison.rules().ignores_attribute(kStatusAttribute);
  const std::string old = with_line_feeds(
      golden.format->is_binary ? "" : golden.bytes.read_all(comparison.options(kLeft).limits));
  const std::string_view first_line = trim(trim(old).substr(0, trim(old).find('\n')));
  form.is_pretty = first_line.size() < trim(old).size() && !first_line.ends_with('}');
  if (!golden.format->separator.empty()) form.header = leading_comments(old);
  const std::string declared =
      actual.type.is_known() ? actual.type.message->full_name : actual.declared_type();
  const bool has_stale_type =
      golden.type.message->full_name != actual.type.message->full_name ||
      (!golden.declared_type().empty() && !declared.empty() && !has_suffix(declared, golden.declared_type()));
  const bool has_stale_label = golden.type.ecosystem != nullptr && actual.type.ecosystem != nullptr &&
                               golden.type.text_header != actual.type.text_header;
  if (golden.format->has_comment_header && (has_stale_type || has_stale_label))
    form.header = with_header(form.header, type_header(actual, golden.path));
  if (old.starts_with(kByteOrderMark)) form.header.insert(0, kByteOrderMark);
  form.has_crlf = has_crlf(old);
  refuse_container(actual);
  ActualMessages messages(actual, comparison.options(kRight));
  const std::string_view body = after_leading_comments(old);
  if (const std::optional<std::string> patched = patched_body(comparison, old, messages)) {
    messages.require_success(form);
    if (const size_t before = count_comments(body), after = count_comments(*patched); after < before)
      note(reporter, {.cause = format("{} went with values that were removed or moved",
                                      count_of(before - after, "comment")),
                      .input = golden.name});
    LayeredOutput output(golden.path, golden.compression);
    output.write(has_stale_type || has_stale_label
                     ? replaced(form.header, {{"\n", form.has_crlf ? "\r\n" : "\n"}})
                     : old.substr(0, old.size() - body.size()));
    output.write(*patched);
    return output.finish();
  }
  // Headers between the records are written again.
  const bool loses_comments = golden.format->find_comment != nullptr &&
                              (golden.classifier == nullptr || !golden.format->has_comment_header) &&
                              golden.format->find_comment(body) != std::string_view::npos;
  if (loses_comments)
    warn(reporter,
         {.cause = "it is written anew, so only the comments at its top stay", .input = golden.name});
  CollectingReporter shown_before;
  write_golden(golden.path, form, messages, shown_before);
}

std::string add_golden(std::string path, InputFile file, const DiffSettings& settings, SchemaCache& schemas,
                       Reporter& reporter) {
  const ReadOptions options = side_options(settings, kRight, file.path);
  Warnings warnings;
  ProbedInput actual = probe(std::move(file), options, schemas[options.schemas], warnings);
  require_readable_without_type(actual, options);
  // Text format would hold JSON as one long string.
  if (actual.type.is_json_only && path.ends_with(".txtpb")) path = fs::path(path).replace_extension(".json");
  const Format* named = format_by_extension(path);
  const bool has_same_ending =
      fs::path(path).extension() == fs::path(actual.name).extension() && fs::path(path).has_extension();
  GoldenForm form = {named != nullptr  ? named
                     : has_same_ending ? actual.format
                                       : &kTextFormat,
                     actual.framing, compression_for_output(path), actual.type};
  form.may_drop_status =
      std::count(settings.compare.ignore.begin(), settings.compare.ignore.end(), kStatusAttribute) != 0;
  form.is_pretty = !actual.is_stream() && !path.ends_with(".jsonl") && !path.ends_with(".ndjson");
  if (form.format->has_comment_header) form.header = type_header(actual, path);
  if (!form.header.empty()) form.header += '\n';

  warn_all(reporter, warnings);
  const NewFolders folders(fs::path(path).parent_path());
  refuse_container(actual);
  ActualMessages messages(actual, options);
  write_golden(path, form, messages, reporter);
  if (!actual.type.is_known() && !options.raw)
    note(reporter, {.cause = "no type is given, so its fields go by number",
                    .remedy = "name the message with --type",
                    .input = path});
  return path;
}

}  // namespace pbtool
