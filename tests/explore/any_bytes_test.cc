// Raw text and the dissector take any bytes: random ones, and messages with some of theirs changed.
#include "base/quote.h"
#include "base/utf8.h"
#include "explore/dissect.h"
#include "explore/guess.h"
#include "format/text/raw.h"
#include "oracle/oracle.h"
#include "support/codec.h"
#include "support/dissect.h"

namespace pbtool::test {
namespace {

void for_each_sample(uint64_t count, const std::function<void(const std::string&)>& check) {
  for (uint64_t seed = 0; seed < count; ++seed) {
    Random random(seed);
    std::string bytes = random.bytes(60);
    if (seed % 3 != 0) {
      const std::unique_ptr<Message> message = random_message("kinds2.All", random);
      bytes = scrambled(*message->GetDescriptor(), deterministic_bytes(*message), random);
    }
    for (size_t changes = random.below(4); changes > 0 && !bytes.empty(); --changes) {
      const size_t at = random.below(bytes.size());
      bytes.replace(at, random.one_in(4) ? bytes.size() : random.below(2), random.bytes(2));
    }
    if (random.one_in(10)) bytes.insert(0, wire("'k8s' 00")).append(random.one_in(2) ? "\n" : "");
    INFO("seed ", seed);
    check(bytes);
  }
  const std::string nested = std::string(300, '\x0b') + std::string(300, '\x0c');
  check(nested);
  check(nested.substr(0, 400));
}

TEST_CASE("raw text is plain text, and gives back the same bytes") {
  const std::unique_ptr<Parser> parser = make_raw_parser({});
  for_each_sample(2000, [&](const std::string& bytes) {
    Buffer text;
    print_raw(text, bytes, find_wrapped_fields(bytes), Limits().max_depth);
    CHECK(is_plain_text(text.view()));
    CHECK(quote(parser->parse(MessageType::schemaless(), text.view())) == quote(bytes));
  });
}

struct Coverage final : Dissector::Visitor {
  void take(uint64_t offset, uint64_t size) {
    is_in_order = is_in_order && offset == end;
    end += size;
  }
  void value(const Dissector& walk, const Part& part) override {
    take(walk.offset_of(part.wire.begin), part.wire.whole().size());
  }
  void open(const Dissector& walk, const Part& part) override {
    take(walk.offset_of(part.wire.begin), part.wire.payload - part.wire.begin);
    walk.path(true);
  }
  void close(const Dissector& walk, const Part& part) override {
    const char* tag = part.wire.payload + part.wire.value;
    take(walk.offset_of(tag), part.wire.end - tag);
  }
  void other(const Dissector& /*walk*/, Dissector::Role /*role*/, uint64_t offset, uint64_t size,
             const Dissector::Describe& /*describe*/) override {
    take(offset, size);
  }

  uint64_t end = 0;
  bool is_in_order = true;
};

struct CoveringWorker final : RecordWorker {
  CoveringWorker(const WorkerContext& context, Coverage& total) : dissector(context), coverage(total) {}
  void take(const DecodedRecord& decoded) override { show(decoded.record); }
  bool show(const Record& record) override {
    dissector.walk(record, coverage);
    return true;
  }

  Dissector dissector;
  Coverage& coverage;
};

struct CoveringConsumer final : DissectingConsumer {
  using DissectingConsumer::DissectingConsumer;
  std::unique_ptr<RecordWorker> make_worker(const WorkerContext& context) override {
    return std::make_unique<CoveringWorker>(context, coverage);
  }

  Coverage coverage;
};

TEST_CASE("the dissector passes on every byte once, in any framing") {
  for_each_sample(400, [&](const std::string& bytes) {
    for (const MessageType* type :
         {&MessageType::schemaless(), &schema().message("kinds2.All"), &schema().message("kinds3.All")}) {
      for (const Framing* framing : all_framings()) {
        Discard out;
        CoveringConsumer consumer(out);
        dissect(bytes, schema(), *type, *framing, {}, consumer);
        CHECK((consumer.coverage.is_in_order && consumer.coverage.end == bytes.size()));
      }
    }
  });
}

TEST_CASE("a random message's own type is among the first guesses") {
  size_t hits = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const std::string type = seed % 2 == 0 ? "kinds2.All" : "kinds3.All";
    const std::string bytes = deterministic_bytes(*random_message(type, random));
    const Guesses guesses = guess(schema(), {bytes}, {}, 1);
    hits += !guesses.candidates.empty() && guesses.candidates[0].type->full_name == type ? 1 : 0;
  }
  CHECK(hits >= 38);
}

}  // namespace
}  // namespace pbtool::test
