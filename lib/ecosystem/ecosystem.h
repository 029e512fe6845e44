// What is particular to one project's data: how its inputs are recognised, and what its types mean. An
// ecosystem is a folder beside this file and one row in table.cc. All other code knows only the struct below,
// in which every member is optional.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/formats.h"
#include "format/text/header.h"
#include "format/text/raw.h"
#include "io/input.h"
#include "message/builder.h"
#include "message/canonical.h"
#include "message/scale.h"

namespace pbtool {

class ChartReader;
class Classifier;
class Collector;

// What files hold by convention.
struct KnownFile {
  const char* pattern = "";  // of their names, in lower case
  std::string_view type = {};
  const Framing* framing = nullptr;
  std::string_view other_type = {};  // that such files often hold too
  bool is_run_log = false;           // plot takes all such files in a folder for one run
};

// What a file in a folder is to the commands that take folders.
enum class FileRole : uint8_t {
  kRecords,
  kPartOfAnother,  // it is read through that one
  kOpaque,         // it lies beside the data, and is no protobuf
};

// Whether the first bytes of an input promise that it names its own type, and in what.
enum class Signature : uint8_t { kNone, kInText, kInYaml, kInValue, kInStream };
constexpr size_t kSignatureSample = size_t{64} << 10;

// A value as it comes out of a project's store.
struct StoredValue {
  size_t prefix_size = 0;  // of what stands before it, such as a line with its key
  std::string_view prefix_name = {};
  bool may_be_json = false;
};

// --flat is short for this --dialect.
constexpr std::string_view kFlatDialect = "flat";

// What a command wants of a JSON shape.
struct ShapeRequest {
  std::vector<std::string> columns = {};  // as --column gives them
  bool is_for_table = false;              // whole records will be printed as rows
  bool is_for_paths = false;              // none was asked for, but its names for paths are welcome
  std::shared_ptr<const JsonShape> earlier = nullptr;  // of the input before this one
};

// A look at an input's first records, as wire bytes. One that cannot be read is passed over.
struct MessageSample {
  const RecordType& type;
  size_t most;
  bool waits;  // if not, it takes the first, and what else is at hand within kSignatureSample
  std::function<void(std::string_view wire)> visit;
};

// What is known of an input when an ecosystem is asked whether it is one of its own.
struct InputClues {
  const Schema& schema;
  const Limits& limits;
  const Format& format;
  const Framing& framing;
  const TextHeader& header;
  const MessageType* type;  // if something else has named it, or --raw has said that there is none
  bool is_type_given;       // by --type or --raw, so that it holds for every record
  bool is_forced;           // by --dialect

  // This waits for it, and is empty if there is none. A lone binary message comes with its frame.
  std::function<std::string_view()> first_record;
  std::function<void(const MessageSample&)> for_each_message;

  const std::shared_ptr<const Schema>& owned_schema;
  const ShapeRequest& request;
  const MessageType* peer_type;  // of the input that it is compared with, if that has forced the dialect
};

struct Identity {
  RecordType type;                                   // without its schema and its ecosystem
  const Framing* framing;                            // of the binary side
  std::shared_ptr<Classifier> classifier = nullptr;  // if later records may have other types
  bool names_own_type = true;                        // so that other inputs of the run may name other types
};

// A bytes field that holds a message.
struct EmbeddedField {
  std::string_view message;
  std::string_view field;
  std::string_view holds;
};

// A message inside bytes that name its type.
struct EmbeddedMessage {
  const MessageType* type;
  std::string_view bytes;
  std::string label;  // the words that name the type
  std::vector<std::pair<std::string_view, std::string>> members =
      {};  // that are printed as if they were its fields
};

// The field that a name in a path leads to. A project's JSON may show a field's members in the place of the
// field, as it shows volumeSource.secret as secret. That field is passed, and the name is looked for inside
// it.
struct NamedField {
  const Field* field = nullptr;
  bool is_passed = false;
};

// Visits the numbers or strings that a message is printed as, as a wrapper is printed as its value.
using VisitScalar = std::function<void(const Field& field, const Value& value)>;
using ScalarsOf = void (*)(const MessageView& message, const VisitScalar& visit);

// A document is a message whose one field holds JSON or an EmbeddedMessage. A bookkeeping one only lists the
// names of other fields, so it is no excuse for a path that fits nothing else.
enum class DocumentKind : uint8_t { kNone, kContent, kBookkeeping };

// What a message stands for, beyond its fields.
struct TypeTraits {
  bool is_one_value = false;              // such as a time, which a person thinks of whole
  std::vector<bool> always_written = {};  // by the field's index: its encoder writes a zero for "not set"
  std::vector<const Field*> unprinted_zeros = {};  // those of them whose zero is not printed either
  std::string_view naming = {};                    // the members that hold its name, such as metadata.name
  std::string_view path_hint = {};                 // for a path that names none of its fields
  const Field* bare_list = nullptr;    // that is printed in the message's place, and so takes its subscript
  bool has_keys_as_names = false;      // labels.app is labels["app"]
  bool is_compared_by_amount = false;  // on its Scale, however it is spelled
  bool is_column = false;              // all the values inside it are one list to a person, as in a Feature
  std::vector<std::string_view> landmarks =
      {};  // members that tell a person where a difference is, as a step does

  // In a tensor, the bytes of `packed_values` stand for one of `unpacked_fields`, and `unpack` turns them
  // into it.
  const Field* packed_values = nullptr;
  std::vector<std::string_view> unpacked_fields = {};
  FieldExpander unpack = nullptr;

  bool is_unpacked_into(const Field& field) const {
    return std::find(unpacked_fields.begin(), unpacked_fields.end(), field.name) != unpacked_fields.end();
  }
  bool is_always_written(const Field& field) const {
    return field.index < always_written.size() && always_written[field.index];
  }
};

struct Ecosystem {
  // How its inputs are recognised.
  std::string_view dialect = {};     // its name for --dialect, if it has a JSON shape of its own
  std::string_view header_key = {};  // of the comment that its RecordType::text_header adds
  std::span<const Framing* const> framings = {};
  std::span<const Framing* const> containers = {};
  std::span<const KnownFile> known_files = {};
  FileRole (*role_of)(const std::string& path) = nullptr;
  // The file to give in the place of this path, which names only a part of a container or no file at all.
  std::optional<std::string> (*find_main_file)(const std::string& path) = nullptr;
  Signature (*find_signature)(std::string_view start) = nullptr;
  // For binary input, whose `framing` is the declared one or nullptr. It throws for a value that cannot be
  // read.
  std::optional<StoredValue> (*find_stored_value)(Input& input, const Framing* framing,
                                                  const Limits& limits) = nullptr;
  std::optional<Identity> (*identify)(const InputClues& clues) = nullptr;
  // Throws if records of one of its types cannot be written in binary.
  void (*check_binary_output)(const RecordType& type) = nullptr;
  // For --raw, which takes no wrapping off.
  std::optional<WrappedFields> (*find_wrapped_fields)(std::string_view bytes) = nullptr;
  // Why bytes do not parse, if it is for a habit of this ecosystem's tools.
  std::optional<std::string> (*explain_failure)(std::string_view bytes) = nullptr;

  // What its types mean.
  std::span<const EmbeddedField> embedded_fields = {};
  FieldExpander expand = nullptr;     // for --expand
  FieldExpander spell_out = nullptr;  // the same for charts, with every value that a message stands for
  // For text and JSON input. They refuse what the project's own tools would read as something else than it
  // shows.
  std::span<const MessageCheck> checks = {};
  void (*add_traits)(const MessageType& type, TypeTraits& traits) = nullptr;
  const Scale* (*find_scale)(const MessageType& type) = nullptr;
  DocumentKind (*document_kind)(const MessageType& type) = nullptr;
  std::optional<EmbeddedMessage> (*find_embedded)(const Schema& schema, std::string_view bytes) = nullptr;
  std::unique_ptr<ChartReader> (*chart_reader)(Collector& collector) = nullptr;
  // For a name that none of the type's fields has, but its JSON does.
  std::optional<NamedField> (*find_printed_name)(const MessageType& type, std::string_view name) = nullptr;
  ScalarsOf (*find_scalars)(const MessageType& type) = nullptr;
  HexIdSize hex_id_size = nullptr;
  // The warning for a comparison, if some of a message's values lie where they are not read.
  std::optional<Diagnostic> (*find_unread_values)(Reader& reader, const MessageType& type,
                                                  const Value& message) = nullptr;
};

std::span<const Ecosystem* const> all_ecosystems();

// The first answer that any ecosystem's hook gives, such as ask_ecosystems(&Ecosystem::find_signature,
// bytes).
template <typename Result, typename... Parameters, typename... Arguments>
Result ask_ecosystems(Result (*Ecosystem::*hook)(Parameters...), Arguments&&... arguments) {
  for (const Ecosystem* ecosystem : all_ecosystems()) {
    if (ecosystem->*hook == nullptr) continue;
    if (Result result = (ecosystem->*hook)(arguments...); static_cast<bool>(result)) return result;
  }
  return {};
}

// Those of binary streams: the general ones, and then the ecosystems' own.
std::span<const Framing* const> all_framings();
std::span<const Framing* const> all_containers();

// All that --framing takes: those, and lines.
std::vector<const Framing*> named_framings();
const Framing& framing_named(std::string_view name);
const Framing* framing_by_signature(std::string_view bytes);

// Each of these gathers from all the ecosystems.
KnownFile known_file(std::string_view path);  // empty if the name says nothing
FileRole role_of(const std::string& path);
WrappedFields find_wrapped_fields(std::string_view bytes);
TypeTraits find_traits(const MessageType& type);
const Scale* find_scale(const MessageType& type);  // nullptr unless it stands for an amount
ScalarsOf find_scalars(const MessageType& type);   // nullptr unless it is printed as scalars
size_t hex_id_size(const Field& field);
// As scalar_text(), but an id is in hex.
std::string shown_text(const Field& field, const Value& value);
EmbeddedTypes known_embedded_types(const Schema& schema);
std::span<const MessageCheck> known_checks();
const Field* expand_values(Buffer& out, Reader& reader, const MessageView& view);
const Field* spell_out_values(Buffer& out, Reader& reader, const MessageView& view);

inline DocumentKind document_kind(const MessageType& type) {
  if (type.fields.size() != 1 || type.fields[0].domain != Domain::kBytes) return DocumentKind::kNone;
  return ask_ecosystems(&Ecosystem::document_kind, type);
}

inline bool is_document(const MessageType& type) { return document_kind(type) != DocumentKind::kNone; }

}  // namespace pbtool
