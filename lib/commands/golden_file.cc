#include "commands/golden_file.h"

#include <unistd.h>

#include <filesystem>

#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "format/text/splitter.h"
#include "framing/confluent.h"
#include "io/layered_output.h"
#include "pipeline/message_stream.h"
#include "schema/names.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

struct GoldenForm {
  const Format* format;
  const Framing* framing = &kNoFraming;
  const Compression* compression = nullptr;
  FrameLabel label = {};
  PrintOptions print = {};
  std::string header = {};
  bool has_crlf = false;
  bool may_drop_status = true;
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
std::string type_header(const OpenedInput& input, const fs::path& golden) {
  if (input.identity && !input.identity->text_header.empty()) return input.identity->text_header;
  if (!input.has_type())
    return input.declared_type.empty() ? "" : format("# proto-message: {}\n", input.declared_type);
  const std::string& origin = input.schema->names().find_type(input.type->full_name)->file->origin;
  const std::string file =
      origin.ends_with(".proto")
          ? format("# proto-file: {}\n", fs::proximate(origin, fs::absolute(golden).parent_path()).string())
          : "";
  return format("{}# proto-message: {}\n", file, input.type->full_name);
}

std::string leading_comments(std::string_view text) {
  text = without_byte_order_mark(text);
  std::string comments;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!trim(line).empty() && !trim(line).starts_with('#')) break;
    if (trim(line) != trim(kLoneEmptyRecord)) comments += format("{}\n", trim(line));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return comments;
}

// The comments, with the lines that say what the file holds replaced by those of `header`.
std::string with_header(std::string_view comments, std::string header) {
  for (const std::string_view line : split(comments.substr(0, comments.rfind('\n')), '\n')) {
    const TextHeader own = read_text_header(line);
    if (own.message.empty() && own.files.size() == own.imports.size() && !own.others.contains("k8s-envelope"))
      header += format("{}\n", line);
  }
  return header;
}

bool has_confluent_header(const OpenedInput& input) {
  return input.format->is_binary && input.framing == &kConfluentFraming;
}

// The header of the actual record if it has one. Otherwise the golden's, if that can still be right.
FrameLabel confluent_label_for(OpenedInput* golden, OpenedInput& actual, const Limits& limits) {
  if (has_confluent_header(actual)) return read_confluent_header(actual.input.read_all(limits)).label;
  if (golden == nullptr || golden->type->full_name != actual.type->full_name)
    fail(format("it needs a Confluent header, and {} has none", actual.name),
         "write it with pbtool encode and --schema-id, or keep it as text format");
  return read_confluent_header(golden->input.read_all(limits)).label;
}
// The warnings of reading `actual` go to the reporter, if there is one.
void write_golden(const std::string& path, const GoldenForm& form, OpenedInput& actual,
                  const InputSettings& settings, Reporter* reporter) {
  const Format& to = *form.format;
  LayeredOutput sink(path, form.compression, to.armor);

  Warnings losses;
  Reader reader(*actual.schema, settings.limits, settings.unknown_fields(to.holds_unknown_fields), losses);
  Buffer out;
  Buffer wire;
  const std::unique_ptr<Printer> printer = to.printer(reader, to.is_binary ? wire : out, form.print);
  MessageStream stream(actual, settings);
  const auto write = [&](std::string_view bytes) {
    form.has_crlf ? sink.write(replaced(bytes, {{"\n", "\r\n"}})) : sink.write(bytes);
  };
  write(form.header);
  uint64_t count = 0;
  bool is_empty = true;
  for (Record record; stream.next(record); ++count) {
    out.clear();
    wire.clear();
    if (count != 0) out.append(to.separator);
    printer->print(*actual.type, reader.start(record.payload));
    if (to.is_binary) form.framing->append(out, wire.view(), form.label);
    for (const Warning& loss : losses.take()) {
      if (to.holds_unknown_fields || loss.subject.topic == Subject::kMissingField) continue;
      fail(format("it is left as it was, since {} cannot hold all of {}: {}", to.description, actual.name,
                  loss.diagnostic.cause),
           "keep this golden as text format, or give --ignore-unknown");
    }
    is_empty = is_empty && out.empty();
    write(out.view());
  }
  if (to.is_binary && !form.framing->holds_many && count != 1 && !stream.is_blank())
    fail(format("it is left as it was, since it holds one message and {} has {}", actual.name,
                count_of(count, "record")));
  if (const Attributes attributes = stream.attributes();
      attributes.contains(kStatusAttribute) && !form.may_drop_status)
    fail(format("it is left as it was, since the call in {} failed with grpc-status {}", actual.name,
                attributes.at(kStatusAttribute)),
         format("to keep its messages all the same, give --ignore {}", kStatusAttribute));
  if (count == 1 && is_empty && actual.is_stream() && &to == &kTextFormat) write(kLoneEmptyRecord);
  if (reporter != nullptr) reporter->warn_all(stream.take_warnings());
  sink.finish();
}

}  // namespace

void rewrite_golden(const std::string& path, OpenedInput& golden, OpenedInput& actual,
                    const InputSettings& actual_settings, const Rules& rules) {
  GoldenForm form = {golden.format, golden.framing, golden.compression};
  form.may_drop_status = rules.ignores_attribute(kStatusAttribute);
  if (golden.identity) {
    const Identity& identity = actual.identity ? *actual.identity : *golden.identity;
    form.label = identity.label;
    form.print.shape = identity.shape.get();
  }
  const std::string old =
      with_line_feeds(golden.format->is_binary ? "" : golden.input.read_all(actual_settings.limits));
  if (has_confluent_header(golden)) form.label = confluent_label_for(&golden, actual, actual_settings.limits);
  const std::string_view first_line = trim(trim(old).substr(0, trim(old).find('\n')));
  form.print.pretty = first_line.size() < trim(old).size() && !first_line.ends_with('}');
  if (!golden.format->separator.empty()) form.header = leading_comments(old);
  const std::string declared = actual.has_type() ? actual.type->full_name : actual.declared_type;
  const bool has_stale_type =
      golden.type->full_name != actual.type->full_name ||
      (!golden.declared_type.empty() && !declared.empty() && !has_suffix(declared, golden.declared_type));
  const bool has_stale_label =
      golden.identity && actual.identity && golden.identity->text_header != actual.identity->text_header;
  if (golden.format == &kTextFormat && (has_stale_type || has_stale_label))
    form.header = with_header(form.header, type_header(actual, path));
  if (old.starts_with(kByteOrderMark)) form.header.insert(0, kByteOrderMark);
  form.has_crlf = old.substr(0, old.find('\n')).ends_with('\r');
  write_golden(path, form, actual, actual_settings, nullptr);
}

std::string add_golden(std::string path, InputSource source, const InputSettings& actual_settings,
                       const std::shared_ptr<const Schema>& schema, bool ignores_status, Reporter& reporter) {
  Warnings opening;
  OpenedInput actual = open_input(std::move(source), actual_settings, kTextFormat, schema, opening);
  require_readable_without_type(actual, actual_settings);
  // Text format would hold JSON as one long string.
  if (actual.identity && actual.identity->is_json_only && path.ends_with(".txtpb"))
    path = fs::path(path).replace_extension(".json");
  const Format* named = format_by_extension(path);
  const bool has_same_ending =
      fs::path(path).extension() == fs::path(actual.name).extension() && fs::path(path).has_extension();
  GoldenForm form = {named != nullptr  ? named
                     : has_same_ending ? actual.format
                                       : &kTextFormat,
                     actual.framing, compression_for_output(path)};
  form.may_drop_status = ignores_status;
  if (form.format->is_binary && form.framing == &kConfluentFraming)
    form.label = confluent_label_for(nullptr, actual, actual_settings.limits);
  form.print.pretty = !actual.is_stream() && !path.ends_with(".jsonl") && !path.ends_with(".ndjson");
  if (actual.identity) {
    form.label = actual.identity->label;
    form.print.shape = actual.identity->shape.get();
  }
  if (form.format == &kTextFormat) form.header = type_header(actual, path);
  if (!form.header.empty()) form.header += '\n';
  reporter.warn_all(opening.take());
  const NewFolders folders(fs::path(path).parent_path());
  write_golden(path, form, actual, actual_settings, &reporter);
  if (!actual.has_type() && !actual_settings.raw)
    reporter.note({.cause = "no type is given, so its fields go by number",
                   .remedy = "name the message with --type",
                   .input = path});
  return path;
}

}  // namespace pbtool
