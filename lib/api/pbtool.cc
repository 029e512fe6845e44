#include "pbtool/pbtool.h"

#include "base/format.h"
#include "framing/record_reader.h"
#include "message/reader.h"
#include "pipeline/opened_input.h"

namespace pbtool {
namespace {

template <typename Action>
auto guarded(const std::string& input, Action action) {
  try {
    return action();
  } catch (Error& error) {
    error.diagnostic().name_input(input);
    throw Failure(error.diagnostic().summary(), error.diagnostic().remedy);
  }
}

const Format& message_format(std::string_view name) {
  const Format& row = format_named(name);
  if (!row.is_readable() || row.armor != nullptr)
    fail(format("a MessageCodec does not take {}", row.description));
  return row;
}

std::vector<std::string> summaries(Warnings& warnings) {
  std::vector<std::string> lines;
  for (const Warning& warning : warnings.take()) lines.push_back(warning.diagnostic.summary());
  return lines;
}

}  // namespace

struct MessageCodec::State {
  Schema schema;
  const MessageType* type = nullptr;
  std::vector<std::string> warnings;
};

MessageCodec::MessageCodec(std::string_view type, const std::vector<std::string>& schemas)
    : state_(std::make_unique<State>()) {
  guarded("", [&] {
    Warnings warnings;
    load_schemas(state_->schema, {schemas, {}}, warnings);
    state_->type = &state_->schema.message(type);
    state_->warnings = summaries(warnings);
  });
}

MessageCodec::MessageCodec(MessageCodec&& other) noexcept = default;
MessageCodec& MessageCodec::operator=(MessageCodec&& other) noexcept = default;
MessageCodec::~MessageCodec() = default;

std::string MessageCodec::convert(std::string_view message, std::string_view from, std::string_view to) {
  state_->warnings.clear();
  return guarded("", [&] {
    const Format& source = message_format(from);
    const Format& target = message_format(to);
    Warnings warnings;
    const std::unique_ptr<Parser> parser =
        source.is_binary ? nullptr
                         : source.parser(state_->schema, {.limits = {}, .checks = known_checks}, warnings);
    Reader reader(state_->schema, {},
                  target.holds_unknown_fields ? UnknownFields::kKeep : UnknownFields::kReport, warnings);
    Buffer out;
    target.printer(reader, out, {})
        ->print(*state_->type, reader.start(parser ? parser->parse(*state_->type, message) : message));
    state_->warnings = summaries(warnings);
    return std::string(out.view());
  });
}

const std::vector<std::string>& MessageCodec::warnings() const { return state_->warnings; }

struct RecordFile::State {
  explicit State(OpenedInput input)
      : opened(std::move(input)), records(opened.input, opened.framing->framer({}), {}, false) {}

  OpenedInput opened;
  RecordReader records;
};

RecordFile::RecordFile(const std::string& path, std::string_view framing) {
  guarded(input_name(path), [&] {
    Warnings unread;
    const InputSettings settings = {.framing = std::string(framing), .assume_binary = true, .raw = true};
    state_ = std::make_unique<State>(
        open_input({path, Input::open(path)}, settings, kBinaryFormat, std::make_shared<Schema>(), unread));
  });
}

RecordFile::RecordFile(RecordFile&& other) noexcept = default;
RecordFile& RecordFile::operator=(RecordFile&& other) noexcept = default;
RecordFile::~RecordFile() = default;

std::optional<std::string_view> RecordFile::next() {
  return guarded(state_->opened.name, [&]() -> std::optional<std::string_view> {
    Record record;
    if (!state_->records.read(record)) return std::nullopt;
    state_->opened.input.release_before(record.offset);
    return record.payload;
  });
}

}  // namespace pbtool
