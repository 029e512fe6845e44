#include "pbtool/pbtool.h"

#include "api/internals.h"
#include "base/format.h"
#include "framing/record_reader.h"
#include "input/probe.h"

namespace pbtool {

struct MessageCodec::State final : Reporter {
  State(std::string_view name, const std::vector<std::string>& paths)
      : schemas({paths, {}}, this),
        type(guarded([&] { return Internals::schema(schemas)->message(name).full_name; })) {}

  // The parser and the printer may both find that a required field is missing.
  void report(Severity /*severity*/, const Diagnostic& diagnostic) override {
    const auto says_it = [&](const std::string& earlier) { return earlier.ends_with(diagnostic.cause); };
    if (std::none_of(warnings.begin(), warnings.end(), says_it)) warnings.push_back(diagnostic.summary());
  }

  std::vector<std::string> warnings;
  SchemaSet schemas;
  std::string type;
};

MessageCodec::MessageCodec(std::string_view type, const std::vector<std::string>& schemas)
    : state_(std::make_unique<State>(type, schemas)) {}
MessageCodec::MessageCodec(MessageCodec&& other) noexcept = default;
MessageCodec& MessageCodec::operator=(MessageCodec&& other) noexcept = default;
MessageCodec::~MessageCodec() = default;

std::string MessageCodec::convert(std::string_view message, std::string_view from, std::string_view to) {
  state_->warnings.clear();
  return Message(state_->schemas, state_->type, message, from, {}, state_.get()).print(to, {}, state_.get());
}

const std::vector<std::string>& MessageCodec::warnings() const { return state_->warnings; }

// Its payloads need not be messages, so they are not decoded.
struct RecordFile::State {
  explicit State(ProbedInput probed)
      : input(std::move(probed)), records(input.bytes, input.framing->framer({}), {}, false) {}

  ProbedInput input;
  RecordReader records;
};

RecordFile::RecordFile(const std::string& path, std::string_view framing) {
  guarded([&] {
    Warnings unread;
    const ReadOptions options({.framing = std::string(framing), .assume_binary = true, .raw = true}, {});
    ProbedInput input = probe({path, Input::open(path)}, options, std::make_shared<Schema>(), unread);
    if (input.framing->container != nullptr)
      throw Error({.cause = format("this is {}", input.framing->description),
                   .remedy = "a MessageReader reads it",
                   .input = input.name});
    state_ = std::make_unique<State>(std::move(input));
  });
}

RecordFile::RecordFile(RecordFile&& other) noexcept = default;
RecordFile& RecordFile::operator=(RecordFile&& other) noexcept = default;
RecordFile::~RecordFile() = default;

std::optional<std::string_view> RecordFile::next() {
  Record record;
  if (!guarded(
          [&] { return naming_input(state_->input.name, [&] { return state_->records.read(record); }); }))
    return std::nullopt;
  state_->input.bytes.release_before(record.origin.offset);
  return record.payload;
}

}  // namespace pbtool
