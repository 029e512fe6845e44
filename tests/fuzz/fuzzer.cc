// libFuzzer's entry, for every parser of the project's own. $PBTOOL_FUZZ_TARGET names the one to run.
// An Error is a fine answer to any input. A crash, a hang or a broken promise is a finding.
#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <cstdio>
#include <cstdlib>

#include "base/crc32c.h"
#include "base/go_duration.h"
#include "base/quote.h"
#include "diff/compare.h"
#include "diff/report.h"
#include "ecosystem/kubernetes/shape.h"
#include "ecosystem/tensorflow/bundle_tensor.h"
#include "edit/editor.h"
#include "explore/hex_dump.h"
#include "format/proto/source.h"
#include "format/text/formatter.h"
#include "format/text/raw.h"
#include "input/probe.h"
#include "pipeline/message_queue.h"
#include "query/condition.h"
#include "schema/load.h"
#include "schema/names.h"
#include "schema/recover/recover.h"
#include "schema/source/source_set.h"
#include "support/dissect.h"
#include "support/trickle.h"

namespace pbtool {
namespace {

namespace pb = google::protobuf;

constexpr const char* kSchemas = PBTOOL_SOURCE_DIR "/tests/schemas";
constexpr Limits kLimits = {.max_depth = 60, .max_size = 1 << 20};

void require(bool holds, const char* promise, std::string_view one = {}, std::string_view other = {}) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n%s\n%s\n", promise, quote(one).c_str(), quote(other).c_str());
  std::abort();
}

const Schema& schema() {
  static const Schema& loaded = *[] {
    auto* result = new Schema;
    Warnings warnings;
    load_schemas(*result,
                 {{std::string(kSchemas) + "/kinds2.proto", std::string(kSchemas) + "/kinds3.proto"}, {}},
                 warnings);
    return result;
  }();
  return loaded;
}

// The first byte of an input picks the type.
const MessageType& take_type(std::string_view& input) {
  const bool is_proto2 = input.starts_with('2');
  input.remove_prefix(input.empty() ? 0 : 1);
  return *schema().find_message(is_proto2 ? "kinds2.All" : "kinds3.All");
}

// Nothing after an Error.
template <typename Action>
std::optional<std::string> attempt(Action action) {
  try {
    return action();
  } catch (const Error&) {
    return std::nullopt;
  }
}

// Calls `convert(tries_straight)` both ways.
template <typename Convert>
std::optional<std::string> attempt_both_ways(Convert convert) {
  const std::optional<std::string> general = attempt([&] { return convert(false); });
  std::optional<std::string> tried = attempt([&] { return convert(true); });
  require(general == tried, "the one-pass tries make no difference", general.value_or(""),
          tried.value_or(""));
  return tried;
}

std::optional<std::string> print(const Format& to, const MessageType& type, std::string_view bytes,
                                 const JsonShape* shape = nullptr) {
  return attempt_both_ways([&](bool tries_straight) {
    Warnings warnings;
    Reader reader(schema(), kLimits, to.holds_unknown_fields ? UnknownFields::kKeep : UnknownFields::kReport,
                  warnings);
    Buffer out;
    PrintOptions options = {.shape = shape};
    options.tries_straight = tries_straight;
    to.printer(reader, out, options)->print(type, reader.start(bytes));
    return std::string(out.view());
  });
}

std::optional<std::string> parse(const Format& from, const MessageType& type, std::string_view text,
                                 const JsonShape* shape = nullptr) {
  return attempt_both_ways([&](bool tries_straight) {
    Warnings warnings;
    ParseOptions options = {.limits = kLimits, .shape = shape};
    options.tries_straight = tries_straight;
    return std::string(from.parser(schema(), options, warnings)->parse(type, text));
  });
}

// Whether valid bytes hold more than their canonical form can, such as a varint that is too wide for its
// field. A comparison sees that.
bool holds_more_than_values(const MessageType& type, std::string_view bytes) {
  Warnings warnings;
  Reader reader(schema(), kLimits, UnknownFields::kKeep, warnings);
  Buffer out;
  kBinaryFormat.printer(reader, out, {})->print(type, reader.start(bytes));
  return reader.dropped() != 0;
}

// The report, which is empty if they mean the same.
std::optional<std::string> differences(const MessageType& type, std::string_view left, std::string_view right,
                                       const CompareOptions& settings = {}) {
  return attempt([&] {
    const Rules rules(settings, type, schema());
    ValueText values(schema(), kLimits, UnknownFields::kKeep);
    std::string report;
    const auto add = [&](const Difference& difference) { report += difference_text(difference, values, {}); };
    Comparer(schema(), kLimits, UnknownFields::kKeep, rules, add)
        .compare_messages(Item::root(type, left), Item::root(type, right));
    return report;
  });
}

std::unique_ptr<pb::Message> their_message(const MessageType& type) {
  struct Pool {
    Pool() {
      tree.MapPath("", kSchemas);
      for (const char* file : {"kinds2.proto", "kinds3.proto"})
        require(pool.FindFileByName(file) != nullptr, "libprotobuf loads the schemas");
    }
    pb::compiler::DiskSourceTree tree;
    pb::DescriptorPoolDatabase built_in{*pb::DescriptorPool::generated_pool()};
    pb::compiler::SourceTreeDescriptorDatabase sources{&tree, &built_in};
    pb::DescriptorPool pool{&sources};
    pb::DynamicMessageFactory factory;
  };
  static Pool& theirs = *new Pool;
  return std::unique_ptr<pb::Message>(
      theirs.factory.GetPrototype(theirs.pool.FindMessageTypeByName(type.full_name))->New());
}

// Where both take an input, they take it to mean the same. Closed enums are left out, since a DynamicMessage
// cuts an unlisted number to 32 bits, and in a map gives its entry the default. So are FieldMasks, in
// which 3.21 takes a run of capitals for one word.
void require_agreement(const MessageType& type, std::string_view ours, const pb::Message& theirs) {
  const std::string bytes = theirs.SerializePartialAsString();
  if (!print(kBinaryFormat, type, bytes)) return;
  const std::string report =
      differences(type, ours, bytes, {.ignore = {"**.14", "**.25", "**.29", "**.32", "**.43", "**.2000.4"}})
          .value_or("");
  require(report.empty(), "libprotobuf agrees", report);
}

// Printing and parsing once more changes nothing.
void require_round_trip(const Format& form, const MessageType& type, std::string_view bytes,
                        const JsonShape* shape = nullptr) {
  const std::optional<std::string> text = print(form, type, bytes, shape);
  if (!text) return;
  const std::optional<std::string> again = parse(form, type, *text, shape);
  require(again.has_value(), "what was printed parses", *text);
  require(print(form, type, *again, shape) == text, "it prints the same again", *text,
          print(form, type, *again, shape).value_or(""));
}

void fuzz_wire(std::string_view input) {
  const MessageType& type = take_type(input);
  const std::optional<std::string> canonical = print(kBinaryFormat, type, input);
  if (!canonical) return;
  require(print(kBinaryFormat, type, *canonical) == canonical, "the canonical form is its own");
  require_round_trip(kTextFormat, type, input);
  require_round_trip(kJsonFormat, type, input);
  if (holds_more_than_values(type, input)) return;
  require(differences(type, input, *canonical).value_or("").empty(), "it means the same");
  if (const std::unique_ptr<pb::Message> theirs = their_message(type);
      theirs->ParsePartialFromString(std::string(input)))
    require_agreement(type, input, *theirs);
}

void fuzz_text(std::string_view input) {
  const MessageType& type = take_type(input);
  const std::optional<std::string> bytes = parse(kTextFormat, type, input);
  if (!bytes) return;
  require_round_trip(kTextFormat, type, *bytes);
  // Without line feeds, a carriage return ends a comment: see docs/protoc.md.
  if (input.find('\r') != std::string_view::npos && input.find('\n') >= input.size() - 1) return;
  if (const std::unique_ptr<pb::Message> theirs = their_message(type);
      pb::TextFormat::ParseFromString(std::string(input), theirs.get()))
    require_agreement(type, *bytes, *theirs);
}

void fuzz_json(std::string_view input) {
  const MessageType& type = take_type(input);
  const std::optional<std::string> bytes = parse(kJsonFormat, type, input);
  if (!bytes) return;
  require_round_trip(kJsonFormat, type, *bytes);
  if (const std::unique_ptr<pb::Message> theirs = their_message(type);
      pb::util::JsonStringToMessage(std::string(input), theirs.get()).ok())
    require_agreement(type, *bytes, *theirs);
}

void fuzz_raw(std::string_view input) {
  const std::unique_ptr<Parser> parser = make_raw_parser(kLimits);
  const auto parse_raw = [&](std::string_view text) {
    return attempt([&] { return std::string(parser->parse(MessageType::schemaless(), text)); });
  };
  Buffer text;
  print_raw(text, input, find_wrapped_fields(input), kLimits.max_depth);
  require(parse_raw(text.view()) == input, "raw text gives the bytes back", text.view());
  parse_raw(input);
  print(kJsonFormat, MessageType::schemaless(), input);
}

// A condition or a path, a zero byte, and two messages parted by another.
void fuzz_paths(std::string_view input) {
  const MessageType& type = take_type(input);
  const std::string path(input.substr(0, input.find('\0')));
  input.remove_prefix(std::min(path.size() + 1, input.size()));
  const std::string_view left = input.substr(0, input.size() / 2);
  const std::string_view right = input.substr(left.size());
  attempt([&] {
    Warnings warnings;
    Reader reader(schema(), kLimits, UnknownFields::kKeep, warnings);
    const RecordType record_type = {nullptr, &type};
    Condition condition;
    for (const Test& test : parse_condition(path)) condition.add(test, {test.path, type, schema(), {}});
    return std::to_string(
        condition.holds(reader, {.payload = input, .type = &record_type}, reader.start(input)) ? 1 : 0);
  });
  if (!print(kBinaryFormat, type, left) || !print(kBinaryFormat, type, right)) return;
  differences(type, left, right);
  differences(type, left, right, {.ignore = {path}, .scrub = {"a"}, .partial = true});
  differences(type, left, right, {.unordered = {path}, .keys = {"children=f_int32"}, .abs_tol = 1});
}

void fuzz_framings(std::string_view input) {
  const MessageType& type = take_type(input);
  for (const Framing* framing : all_framings()) {
    test::Discard out;
    test::dissect(input, schema(), type, *framing, kLimits, *make_dump_consumer(out, {}));
  }
  for (const Format* row : all_formats()) {
    if (const TextEncoding* encoding = row->encoding) {
      const auto in_pieces = [&] {
        return std::string(
            encoding->decoded(test::Trickle::byte_by_byte(std::string(input))).read_all(kLimits));
      };
      require(attempt(in_pieces) == attempt([&] { return encoding->decode(input); }),
              "it reads the same in pieces", input);
    }
    attempt([&] {
      Input text(input, nullptr);
      if (row->splitter == nullptr) return std::string();
      RecordReader records(text, row->splitter(kLimits), kLimits, true);
      for (Record record; records.read(record);) {
      }
      return std::string();
    });
  }
}

void fuzz_kubernetes(std::string_view input) {
  const MessageType& type = *schema().find_message("k8s.io.api.core.v1.Pod");
  const KubernetesShape shape(schema(), type, {.api_version = "v1", .kind = "Pod"});
  print(format_named("yaml"), type, input, &shape);
  attempt([&] {
    const int64_t duration = parse_go_duration(input);
    require(parse_go_duration(go_duration_text(duration)) == duration, "a duration reads back", input);
    return std::string();
  });
  for (const Format* from : {&kJsonFormat, &format_named("yaml")}) {
    if (const std::optional<std::string> bytes = parse(*from, type, input, &shape))
      require_round_trip(kJsonFormat, type, *bytes, &shape);
  }
}

void fuzz_recovery(std::string_view input) {
  attempt([&] {
    Schema own;
    for (const std::string& descriptor : recover_descriptors(input))
      own.names().compiled().add(descriptor, "fuzz");
    for (const std::string& name : own.names().message_names(true)) own.find_message(name);
    return std::string();
  });
}

// The rewriting of editions, and what is set aside around libprotobuf's parser.
void fuzz_source(std::string_view input) {
  attempt([&] {
    Schema own;
    SourceSet& sources = own.names().add_sources({kSchemas});
    sources.add_file("fuzz.proto", input);
    sources.compile_required();
    for (const std::string& name : own.names().message_names(true)) own.find_message(name);
    return file_source(own, own.names().loaded().files().back());
  });
}

// Takes every record as a command does, and goes on past damage.
void read_records(std::string_view input, InputOptions options) {
  attempt([&] {
    options.limits = kLimits;
    options.threads = 1;
    const ReadOptions reading(options, {});
    Warnings warnings;
    ProbedInput probed =
        probe({"fuzz", Input(input, nullptr)}, reading, {&schema(), [](const Schema*) {}}, warnings);
    MessageQueue queue(probed, reading, {.keep_going = true});
    for (QueuedMessage message; queue.next(message);) {
    }
    return std::string();
  });
}

void fuzz_etcd(std::string_view input) {
  read_records(input, {.framing = "etcd", .history = input.size() % 2 != 0});
}

// Few changes to an index get past its checksums, so the input is also tried as one tensor: the size of its
// entry, the entry, and bytes that are dealt out to its slices.
void fuzz_checkpoint(std::string_view input) {
  read_records(input, {.framing = "tf-checkpoint"});
  if (input.empty()) return;
  attempt([&] {
    const std::string_view own = input.substr(1, static_cast<uint8_t>(input[0]));
    const std::string_view bytes = input.substr(1 + own.size());
    BundleEntry entry(own);
    const size_t count = std::max<size_t>(entry.slices.size(), 1);
    std::vector<TensorData> parts;
    for (size_t index = 0; index < count; ++index) {
      const std::string_view part = bytes.substr(index * (bytes.size() / count), bytes.size() / count);
      if (entry.checksum == 0 || index != 0) entry.checksum = masked_crc32c(part);
      if (!entry.slices.empty()) slice_key("name", entry.slices[index]);
      parts.emplace_back(entry, part);
    }
    Buffer tensor;
    append_tensor(tensor, entry, parts);
    return std::string();
  });
}

// The first byte picks the reader.
void fuzz_streams(std::string_view input) {
  static const std::vector<InputOptions> kReaders = {{.from = "base64", .framing = "lines"},
                                                     {.from = "hex", .framing = "lines"},
                                                     {.from = "json"},
                                                     {.framing = "grpc"},
                                                     {.framing = "varint"},
                                                     {.compression = "snappy"},
                                                     {.compression = "lz4"},
                                                     {}};
  if (input.empty()) return;
  InputOptions options = kReaders[static_cast<uint8_t>(input[0]) % kReaders.size()];
  options.type = "kinds3.All";
  read_records(input.substr(1), options);
}

// The syntax tree, under fmt and under an edit. The first line is the edit: a digit for its kind, and its
// argument.
void fuzz_syntax(std::string_view input) {
  const MessageType& type = take_type(input);
  const std::string_view line = input.substr(0, input.find('\n'));
  const std::string_view text = input.substr(std::min(line.size() + 1, input.size()));
  const auto formatted = [](std::string_view untidy) {
    return attempt([&] {
      Buffer out;
      append_formatted_text(out, untidy, kLimits);
      return std::string(out.view());
    });
  };
  const std::optional<std::string> tidy = formatted(text);
  const std::optional<std::string> bytes = parse(kTextFormat, type, text);
  if (tidy)
    require(formatted(*tidy) == tidy, "formatting twice changes nothing", *tidy,
            formatted(*tidy).value_or(""));
  if (!bytes) return;
  require(tidy && parse(kTextFormat, type, *tidy) == bytes, "formatting keeps the meaning",
          tidy.value_or(""));
  if (line.empty()) return;
  const Edit edit = {static_cast<Edit::Kind>(static_cast<uint8_t>(line[0]) % (Edit::kRedact + 1)),
                     std::string(line.substr(1))};
  attempt([&] {
    check_syntax(edit);
    Editor editor({edit}, {}, {{&schema(), [](const Schema*) {}}, &type}, kLimits);
    const std::string edited(editor.edit_wire(*bytes).value_or(*bytes));
    require(is_well_formed(edited, Limits::kDeepest), "an edit leaves a message", edited);
    return std::string(editor.edit_text(text).value_or(""));
  });
}

using Target = void (*)(std::string_view);

Target chosen_target() {
  const std::pair<std::string_view, Target> targets[] = {{"wire", fuzz_wire},
                                                         {"text", fuzz_text},
                                                         {"json", fuzz_json},
                                                         {"raw", fuzz_raw},
                                                         {"paths", fuzz_paths},
                                                         {"framings", fuzz_framings},
                                                         {"kubernetes", fuzz_kubernetes},
                                                         {"recovery", fuzz_recovery},
                                                         {"source", fuzz_source},
                                                         {"etcd", fuzz_etcd},
                                                         {"checkpoint", fuzz_checkpoint},
                                                         {"streams", fuzz_streams},
                                                         {"syntax", fuzz_syntax}};
  const char* name = std::getenv("PBTOOL_FUZZ_TARGET");
  for (const auto& [own_name, target] : targets) {
    if (name != nullptr && own_name == name) return target;
  }
  require(false, "PBTOOL_FUZZ_TARGET names a target");
  return nullptr;
}

}  // namespace
}  // namespace pbtool

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const pbtool::Target target = pbtool::chosen_target();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
