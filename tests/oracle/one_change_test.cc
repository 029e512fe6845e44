// One thing is changed in a random input of each framing and format, and diff must not call the two equal.
#include <google/protobuf/util/message_differencer.h>

#include "base/format.h"
#include "ecosystem/ecosystem.h"
#include "oracle/oracle.h"
#include "support/shell.h"
#include "wire/writer.h"

namespace pbtool::test {
namespace {

struct Spelling {
  const Format& format;
  const Framing& framing;

  bool holds_many() const { return !format.is_binary || framing.holds_many; }
};

struct Content {
  std::vector<std::string> records;
  Attributes attributes;
  std::string header = "kinds3.All";
  int status = 0;
};

std::string spelled(const Spelling& spelling, const Content& content) {
  Buffer out;
  if (&spelling.format == &kTextFormat) out.append(format("# proto-message: {}\n", content.header));
  for (const std::string& record : content.records) {
    if (spelling.format.is_binary) {
      spelling.framing.append(out, record, content.attributes);
      continue;
    }
    if (&record != content.records.data()) out.append(spelling.format.separator);
    out.append(Codec("kinds3.All").print(spelling.format, record));
  }
  if (&spelling.framing == &kGrpcFraming)
    out.append(wire(format("80 0000000d 'grpc-status:{}'", content.status)));
  if (spelling.format.encoding == nullptr) return std::string(out.view());
  struct : Sink {
    void write(std::string_view bytes) override { text += bytes; }
    std::string text;
  } sink;
  const std::unique_ptr<Sink> encoder = spelling.format.encoding->encoder(sink);
  encoder->write(out.view());
  encoder->finish();
  return sink.text;
}

// A message that every format can hold, and that is never empty.
std::string printable_message(Random& random) {
  while (true) {
    const std::string bytes = deterministic_bytes(*random_message("kinds3.All", random)) + wire("50 01");
    Codec codec("kinds3.All");
    if (error_of([&] { codec.json(bytes); }) == "no error" && codec.warnings.empty())
      return codec.canonical(bytes);
  }
}

// Flips bits until libprotobuf reads another message. The sign of a zero and the host in an Any's URL do not
// count.
std::string with_a_bit_flipped(const std::string& bytes, Random& random) {
  const auto meaning = [](const std::string& message) {
    Codec codec("kinds3.All");
    std::string json;
    const bool is_clean =
        error_of([&] { json = codec.json(message); }) == "no error" && codec.warnings.empty();
    return is_clean ? replaced(json, {{"-0", "0"}}) : "";
  };
  while (true) {
    std::string flipped = bytes;
    flipped[random.below(bytes.size())] ^= static_cast<char>(1 << random.below(8));
    const std::unique_ptr<Message> read = parse_message("kinds3.All", flipped);
    if (read != nullptr && !meaning(flipped).empty() && meaning(flipped) != meaning(bytes) &&
        !google::protobuf::util::MessageDifferencer::Equals(*read, *parse_message("kinds3.All", bytes)))
      return flipped;
  }
}

// The changes that this spelling can hold, each applied to a copy of the content.
std::vector<std::pair<std::string, Content>> changes_of(const Spelling& spelling, const Content& content,
                                                        Random& random) {
  std::vector<std::pair<std::string, Content>> changes;
  const auto change = [&](const std::string& name) -> Content& {
    return changes.emplace_back(name, content).second;
  };
  const size_t at = random.below(content.records.size());
  for (int flips = 0; flips < 4; ++flips)
    change("bit").records[at] = with_a_bit_flipped(content.records[at], random);
  if (spelling.format.holds_unknown_fields) change("unknown").records[at] += wire("f8 07 01");
  if (spelling.format.is_binary) change("wide").records[at] += wire("50 8180808010");
  if (spelling.holds_many()) {
    change("added").records.push_back(content.records[at]);
    change("removed").records.pop_back();
    Content& swapped = change("swapped");
    std::swap(swapped.records.front(), swapped.records.back());
  }
  if (&spelling.format == &kTextFormat) change("header").header = "kinds3.Item";
  if (&spelling.framing == &kGrpcFraming) change("status").status = 1 + static_cast<int>(random.below(9));
  // A digit more is a change to a name, a number and a list of indexes alike.
  for (const std::string_view name : spelling.framing.attributes) {
    if (name != kStatusAttribute) change(std::string(name.substr(1))).attributes.at(name).insert(1, "1");
  }
  return changes;
}

TEST_CASE("diff sees any one change, in every framing and format") {
  std::vector<Spelling> spellings;
  for (const Format* row : all_formats()) {
    for (const Framing* framing : all_framings()) {
      // A table cannot be written without a choice of columns.
      if (row->is_binary || (row->is_readable() && row != &kCsvFormat && framing == &kNoFraming))
        spellings.push_back({*row, *framing});
    }
  }
  Random random(14);
  const Shell shell;
  size_t compared = 0;
  for (const Spelling& spelling : spellings) {
    Content content = {{},
                       {{kSchemaIdAttribute, std::to_string(1 + random.below(1000))},
                        {"@message_indexes", "[1]"},
                        {"@api_version", "v1"},
                        {"@kind", "All"}}};
    while (content.records.size() < (spelling.holds_many() ? 3 : 1))
      content.records.push_back(printable_message(random));
    const auto changes = changes_of(spelling, content, random);
    shell.write("original", spelled(spelling, content));
    std::string script = format(
        "compare() {{ pbtool diff -q $ALL --from {} --framing {} original $1 >/dev/null && echo equal || "
        "echo $2 $?; }}\n"
        "compare original\n",
        spelling.format.name, spelling.framing.name);
    std::string expected = "equal\n";
    for (const auto& [name, changed] : changes) {
      const std::string file = std::to_string(compared++);
      shell.write(file, spelled(spelling, changed));
      script += format("compare {} {}\n", file, name);
      expected += name + " 1\n";
    }
    CHECK(shell.out(script) == expected);
  }
  CHECK(compared > 200);
}

}  // namespace
}  // namespace pbtool::test
