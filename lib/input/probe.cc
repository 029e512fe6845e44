#include "input/probe.h"

#include <algorithm>

#include "base/format.h"
#include "input/detect.h"
#include "schema/load.h"
#include "schema/names.h"
#include "schema/services.h"

namespace pbtool {
namespace {

TextHeader read_header(Input& bytes) {
  for (;; bytes.read_more()) {
    TextHeader header = read_text_header(bytes.window().substr(0, kSignatureSample));
    if (header.is_whole || bytes.is_complete() || bytes.window().size() >= kSignatureSample) return header;
  }
}

bool is_loaded(const Schema& schema, std::string_view type) {
  if (is_method_type_name(type) || type.empty()) return !type.empty() && schema.names().has_loaded();
  return !schema.names().loaded_names(absolute_name(type)).empty();
}

// What was given with -s comes before the files that a header names. Returns the package of the first of
// those.
std::string load_header_files(InputDescription& input, const ReadOptions& options, Warnings& warnings) {
  const TextHeader& header = input.header;
  const Schema& given = *input.type.schema;
  const bool needs_files =
      !header.files.empty() && !is_loaded(given, options.type.empty() ? header.message : options.type);
  const auto is_given = [&](const std::string& name) { return given.names().find_file(name) != nullptr; };
  if (!needs_files && std::all_of(header.imports.begin(), header.imports.end(), is_given)) return {};
  const NamedSchema named = load_named_files(given, needs_files ? header.files : header.imports, input.path,
                                             options.schemas, !needs_files, warnings);
  input.type.schema = named.schema;
  return needs_files ? named.package : "";
}

void choose_type(InputDescription& input, const ReadOptions& options, Warnings& warnings) {
  const std::string package = load_header_files(input, options, warnings);
  const KnownFile known = known_file(input.path);
  const Schema& schema = *input.type.schema;
  if (!options.type.empty()) {
    // Of several types called Event, a file with a well-known name holds the one that goes with that name.
    const bool agrees = has_suffix(known.type, options.type) && !is_loaded(schema, options.type);
    input.type.message = &schema.message(agrees ? known.type : options.type);
    input.type_source = InputDescription::kOption;
  } else if (!input.header.message.empty()) {
    const MessageType* in_package = schema.find_message(qualified(package, input.header.message));
    input.type.message = in_package != nullptr ? in_package : &schema.message(input.header.message);
    input.type_source = InputDescription::kHeader;
  } else if (!known.type.empty()) {
    input.type.message = &schema.message(known.type);
    input.type.other_type = known.other_type;
    input.type_source = InputDescription::kFileName;
  }
}

bool has_manifest(const InputDescription& input) {
  return input.format != &kTextFormat &&
         (input.signature == Signature::kInText || input.signature == Signature::kInYaml);
}

// How well an input is likely to know its type.
enum class Certainty : uint8_t { kNone, kByName, kInManifest, kStated, kInWrapping };

Certainty certainty_of(const InputDescription& input) {
  if (input.signature == Signature::kInValue || input.signature == Signature::kInStream)
    return Certainty::kInWrapping;
  if (input.type_source > InputDescription::kFileName) return Certainty::kStated;
  if (has_manifest(input)) return Certainty::kInManifest;
  return input.type.is_known() ? Certainty::kByName : Certainty::kNone;
}

// Damage is left for the reader of records, which knows its place.
Signature signature_of(Input& bytes) {
  bytes.peek_until_fault(kSignatureSample);
  return ask_ecosystems(&Ecosystem::find_signature, bytes.window().substr(0, kSignatureSample));
}

RecordType borrowed_type(const RecordType& own, const RecordType& other) {
  if (other.is_json_only)
    return {.schema = other.schema,
            .message = other.message,
            .ecosystem = other.ecosystem,
            .shape = other.shape,
            .is_json_only = true};
  RecordType type = own;
  type.schema = other.schema;
  type.message = other.message;
  return type;
}

}  // namespace

InputFile InputFile::open(const std::string& path, Progress& progress, bool follow) {
  try {
    return {path, Input::open(path, follow, &progress.bytes_read)};
  } catch (Error& error) {
    if (const std::optional<std::string> main_file = ask_ecosystems(&Ecosystem::find_main_file, path))
      error.diagnostic().remedy = format("did you mean {}?", *main_file);
    throw;
  }
}

std::shared_ptr<const Schema> load_schema(const SchemaSources& sources, Reporter& reporter) {
  const auto schema = std::make_shared<Schema>();
  Warnings warnings;
  load_schemas(*schema, sources, warnings);
  warn_all(reporter, warnings);
  return schema;
}

InputDescription probe_labels(InputFile& file, const ReadOptions& options,
                              std::shared_ptr<const Schema> schema, Warnings& warnings) {
  InputDescription input = {.path = file.path, .name = input_name(file.path), .type = {std::move(schema)}};
  for (const Ecosystem* ecosystem : all_ecosystems()) {
    if (!options.dialect.empty() && ecosystem->dialect == options.dialect) input.forced_dialect = ecosystem;
  }
  naming_input(input.name, warnings, [&] {
    if (!options.raw && !options.keeps_every_byte && options.type.empty()) {
      if (const std::optional<std::string> main_file = ask_ecosystems(&Ecosystem::find_main_file, file.path))
        fail("this file holds only bare values, which another file describes", "give " + *main_file);
    }
    const bool goes_by_name = !(options.raw && options.assume_binary);
    input.format = !options.from.empty() ? &format_named(options.from)
                   : goes_by_name        ? format_by_extension(file.path)
                                         : nullptr;
    if (input.format == nullptr &&
        (options.assume_binary || (known_file(file.path).framing != nullptr && file.bytes.peek(1).empty())))
      input.format = &kBinaryFormat;
    if (input.format != nullptr && !input.format->is_readable())
      fail(format("{} is only written, not read", input.format->name));

    const bool may_be_framed =
        !options.framing.empty() && (input.format == &kBinaryFormat || input.format == nullptr);
    decompress(input, file.bytes, may_be_framed ? &framing_named(options.framing) : nullptr, options);
    if (input.format == nullptr || input.format->has_comment_header) input.header = read_header(file.bytes);
    if (!options.raw) choose_type(input, options, warnings);
    input.type.schema->names().report_problems(warnings);
  });
  return input;
}

ProbedInput probe(InputFile file, const ReadOptions& options, std::shared_ptr<const Schema> schema,
                  Warnings& warnings) {
  InputDescription input = probe_labels(file, options, std::move(schema), warnings);
  input = probe_content(std::move(input), file.bytes, options, warnings);
  return {std::move(input), std::move(file.bytes)};
}

InputDescription reconcile(InputDescription own, const InputDescription& other) {
  if (other.type.ecosystem != nullptr && has_manifest(own)) {
    own.forced_dialect = other.type.ecosystem;
    own.peer_type = other.type.message;
  } else if (other.type.is_known() && certainty_of(own) <= Certainty::kByName) {
    own.type = borrowed_type(own.type, other.type);
  }
  return own;
}

std::array<ProbedInput, 2> probe_pair(std::array<InputFile, 2> files,
                                      const std::array<ReadOptions, 2>& options,
                                      const std::array<std::shared_ptr<const Schema>, 2>& schemas,
                                      Warnings& warnings) {
  std::array<InputDescription, 2> inputs;
  for (const size_t side : {0, 1}) {
    inputs[side] = probe_labels(files[side], options[side], schemas[side], warnings);
    inputs[side].signature = signature_of(files[side].bytes);
  }
  const std::array certainties = {certainty_of(inputs[0]), certainty_of(inputs[1])};
  const size_t first = certainties[1] > certainties[0] ? 1 : 0;
  // A side that has a schema of its own borrows only the name of the type.
  const auto keep_own_schema = [&](size_t side) {
    RecordType& type = inputs[side].type;
    if (schemas[0] == schemas[1] || type.schema != inputs[1 - side].type.schema) return;
    type.schema = schemas[side];
    if (!type.is_known()) return;
    const std::string& name = type.message->full_name;
    type.message = &type.schema->message(type.schema->find_message(name) != nullptr ? std::string_view(name)
                                                                                    : last_part(name));
  };
  for (const size_t side : {first, 1 - first}) {
    if (certainties[side] < certainties[first]) inputs[side] = reconcile(inputs[side], inputs[first]);
    keep_own_schema(side);
    inputs[side] = probe_content(inputs[side], files[side].bytes, options[side], warnings);
  }
  for (const size_t side : {0, 1}) {
    if (!inputs[side].has_types())
      inputs[side].type = borrowed_type(inputs[side].type, inputs[1 - side].type);
    keep_own_schema(side);
  }
  return {ProbedInput(inputs[0], std::move(files[0].bytes)),
          ProbedInput(inputs[1], std::move(files[1].bytes))};
}

ProbedInput probe_beside(InputFile file, const ReadOptions& options, const InputDescription& other,
                         Warnings& warnings) {
  InputDescription input = probe_labels(file, options, other.type.schema, warnings);
  input.signature = signature_of(file.bytes);
  input = probe_content(reconcile(input, other), file.bytes, options, warnings);
  return {std::move(input), std::move(file.bytes)};
}

void require_readable_without_type(const InputDescription& input, const InputOptions& options) {
  if (input.has_types()) return;
  const auto refuse = [&](std::string cause) {
    throw Error({.cause = std::move(cause), .remedy = "name the message with --type", .input = input.name});
  };
  if (options.ignore_unknown)
    refuse("without a type every field is unknown, so --ignore-unknown would drop them all");
  if (!input.format->holds_unknown_fields)
    refuse(format("{} has field names, and no type is given", input.format->description));
}

}  // namespace pbtool
