// The program that Google's conformance runner talks to. Every request goes through the table of formats,
// as the commands' input does. Usage: testee INCLUDE_DIR, the folder with the suite's .proto files.
#include <cstdio>
#include <filesystem>

#include "base/format.h"
#include "base/quote.h"
#include "format/formats.h"
#include "framing/record_reader.h"
#include "io/output.h"
#include "message/view.h"
#include "schema/descriptor.h"
#include "schema/load.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// Numbers from conformance.proto.
constexpr uint32_t kOutputFormat = 3, kMessageType = 4, kCategory = 5, kPrintUnknownFields = 9;
constexpr uint32_t kParseError = 1, kSkipped = 5, kSerializeError = 6;
constexpr int64_t kIgnoreUnknownCategory = 3;

struct Payload {
  const Format* format;
  uint32_t in_request;
  uint32_t in_response;
  int64_t wire_format;
};

const Payload kPayloads[] = {{&kBinaryFormat, 1, 3, 1}, {&kJsonFormat, 2, 4, 2}, {&kTextFormat, 8, 8, 4}};

void answer(const Schema& schema, Descriptor request, Buffer& response) {
  if (request.text(kMessageType) == "conformance.FailureSet")
    return append_bytes_field(response, kPayloads[0].in_response, "");
  const MessageType* type = schema.find_message(request.text(kMessageType));
  const Payload* from = nullptr;
  const Payload* to = nullptr;
  for (const Payload& payload : kPayloads) {
    if (request.has(payload.in_request)) from = &payload;
    if (request.number(kOutputFormat) == payload.wire_format) to = &payload;
  }
  if (type == nullptr || from == nullptr || to == nullptr)
    return append_bytes_field(response, kSkipped, "not supported");

  Warnings warnings;
  const bool keeps_unknown = to->format->is_binary || request.flag(kPrintUnknownFields);
  Reader reader(schema, Limits(), keeps_unknown ? UnknownFields::kKeep : UnknownFields::kIgnore, warnings);
  uint32_t failure = kParseError;
  try {
    std::string_view wire = request.text(from->in_request);
    std::unique_ptr<Parser> parser;
    if (from->format->parser != nullptr) {
      const ParseOptions options = {.limits = {},
                                    .ignore_unknown = request.number(kCategory) == kIgnoreUnknownCategory};
      parser = from->format->parser(schema, options, warnings);
      wire = parser->parse(*type, wire);
    }
    // Printing finds the same faults, but the suite wants them told apart from values that have no output
    // form.
    validate(reader, *type, reader.start(wire));
    failure = kSerializeError;
    Buffer printed;
    to->format->printer(reader, printed, {})->print(*type, reader.start(wire));
    append_bytes_field(response, to->in_response, printed.view());
  } catch (const Error& error) {
    append_bytes_field(response, failure, printable(error.diagnostic().summary()));
  }
}

void serve(const std::filesystem::path& include_dir) {
  SchemaSources sources = {.paths = {}, .import_roots = {include_dir}};
  for (const char* name : {"proto2", "proto3", "proto2_editions", "proto3_editions", "edition2023"}) {
    sources.paths.push_back(include_dir / format("google/protobuf/test_messages_{}.proto", name));
  }
  Schema schema;
  Warnings warnings;
  load_schemas(schema, sources, warnings);

  Input input = Input::open("-");
  RecordReader requests(input, kU32LittleFraming.framer(Limits()), Limits(), false);
  Output output("-");
  for (Record request; requests.read(request);) {
    Buffer response;
    answer(schema, Descriptor(request.payload), response);
    Buffer frame;
    kU32LittleFraming.append(frame, response.view(), {});
    output.write(frame.view());
  }
}

}  // namespace
}  // namespace pbtool

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  try {
    pbtool::serve(argv[1]);
  } catch (const pbtool::Error& error) {
    std::fprintf(stderr, "testee: %s\n", error.diagnostic().summary().c_str());
    return 2;
  }
}
