#include "pbtool/streams.h"

#include "api/internals.h"
#include "commands/output_name.h"
#include "input/probe.h"
#include "pipeline/message_queue.h"

namespace pbtool {

struct MessageReader::State {
  State(const std::string& path, const SchemaSet& schemas, const InputOptions& given,
        const RecordSelection& selection, Reporter& to)
      : reporter(to),
        options(ReadOptions(given, Internals::sources(schemas)).for_file(path)),
        input(open(path, schemas)),
        queue(input, options, selection) {}

  ProbedInput open(const std::string& path, const SchemaSet& schemas) {
    Warnings warnings;
    const bool has_own_schemas = options.schemas.paths != Internals::sources(schemas).paths;
    ProbedInput probed = probe(
        {path, Input::open(path, options.follow)}, options,
        has_own_schemas ? load_schema(options.schemas, reporter) : Internals::schema(schemas), warnings);
    require_readable_without_type(probed, options);
    warn_all(reporter, warnings);
    return probed;
  }

  Reporter& reporter;
  ReadOptions options;
  ProbedInput input;
  MessageQueue queue;
  QueuedMessage last;
  std::map<const RecordType*, std::shared_ptr<const RecordType>>
      types;  // copies, which may outlive the input
};

MessageReader::MessageReader(const std::string& path, const SchemaSet& schemas, const InputOptions& options,
                             const RecordSelection& selection, Reporter* reporter)
    : state_(guarded([&] {
        return std::make_unique<State>(path, schemas, options, selection, given_or_strict(reporter));
      })) {}
MessageReader::MessageReader(MessageReader&& other) noexcept = default;
MessageReader& MessageReader::operator=(MessageReader&& other) noexcept = default;
MessageReader::~MessageReader() = default;

std::optional<Message> MessageReader::next() {
  return guarded([&state = *state_]() -> std::optional<Message> {
    const bool has_next = state.queue.next(state.last);
    state.queue.report_to(state.reporter);
    if (!has_next) return std::nullopt;
    state.queue.release_before(state.last);
    std::shared_ptr<const RecordType>& type = state.types[state.last.type];
    if (!type) type = std::make_shared<const RecordType>(*state.last.type);
    return Internals::message(type, state.last.bytes(), state.options.limits);
  });
}

uint64_t MessageReader::index() const { return state_->last.origin.index; }
uint64_t MessageReader::offset() const { return state_->last.origin.offset; }

std::optional<std::string> MessageReader::key() const {
  const Entry* entry = state_->last.origin.entry;
  return entry != nullptr ? std::optional<std::string>(entry->key) : std::nullopt;
}

struct MessageWriter::State {
  State(const ConvertSettings& settings, Reporter& given)
      : reporter(given),
        options(settings.format),
        to(output_format(settings)),
        framing(output_framing(settings, to, {.path = "", .name = "", .format = &kBinaryFormat})),
        writer(settings.output, to, compression_for_output(settings.output)) {
    writer.use(framing);
    if (to.is_table || to.is_verbatim) fail(format("a MessageWriter does not take {}", to.description));
  }

  Reporter& reporter;
  FormatOptions options;
  const Format& to;
  const Framing& framing;
  RecordWriter writer;
  std::shared_ptr<const RecordType> type;  // of the last message
  std::optional<MessagePrinter> printer;
};

MessageWriter::MessageWriter(const std::string& path, const std::string& to, const std::string& framing,
                             const FormatOptions& options, Reporter* reporter) {
  ConvertSettings settings;
  settings.output = path;
  settings.to = to;
  settings.out_framing = framing;
  settings.format = options;
  state_ = guarded([&] { return std::make_unique<State>(settings, given_or_strict(reporter)); });
}
MessageWriter::MessageWriter(MessageWriter&& other) noexcept = default;
MessageWriter& MessageWriter::operator=(MessageWriter&& other) noexcept = default;
MessageWriter::~MessageWriter() = default;

void MessageWriter::write(const Message& message) {
  guarded([&message, &state = *state_] {
    if (state.type && state.to.is_binary && !state.framing.holds_many)
      fail("there are several records, and unframed they would merge into one",
           "give a framing that holds several, such as varint");
    const std::shared_ptr<const RecordType>& type = Internals::type(message);
    if (type != state.type || !state.printer) {
      state.printer.emplace(*type, RecordForm(*type, state.to, state.framing, state.options),
                            Internals::limits(message));
      state.type = type;
    }
    MessagePrinter& printer = *state.printer;
    printer.out.clear();
    printer.encoder.add_message(*type->message, printer.reader.start(message.bytes()),
                                state.to.has_comment_header ? type->text_header : "");
    warn_all(state.reporter, printer.warnings);
    state.writer.write(printer.out.view());
  });
}

void MessageWriter::finish() {
  guarded([this] { state_->writer.finish(); });
}

}  // namespace pbtool
