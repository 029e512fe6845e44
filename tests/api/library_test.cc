// The installed interface, beyond what the manual's examples show.
#include <future>

#include "base/warnings.h"
#include "pbtool/pbtool.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

SchemaSet kinds() { return SchemaSet({{source_path("tests/schemas/kinds3.proto")}}); }

template <typename Action>
Diagnostic failure_of(Action action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.diagnostic();
  }
  return {"no failure"};
}

std::string folder_of(const Shell& shell) { return shell.out("printf %s \"$PWD/\""); }

TEST_CASE("messages and text are edited, and text is formatted") {
  const Message bolt(kinds(), "Item", kBolt);
  CHECK(edit(bolt, {{Edit::kSet, "count=1"}, {Edit::kDelete, "name"}}).bytes() == wire("10 01"));
  CHECK(edit_text(kinds(), "Item", "count:1 # why\n", {{Edit::kSet, "count=2"}}) == "count:2 # why\n");
  CHECK(format_text("count:1 # why") == "count: 1  # why\n");
  CHECK(failure_of([&] { edit(bolt, {{Edit::kDelete, "nmae"}}); }).remedy == "did you mean name?");
  CHECK(failure_of([&] { edit(bolt, {{Edit::kRedact}}); }).cause == "--redact matched nothing");
  CHECK(failure_of([] { format_text("a {\n"); }).line == 1);
}

TEST_CASE("a message outlives its schema set, and prints with options") {
  const Message bolt(kinds(), "Item", kBolt);
  CHECK(bolt.type() == "kinds3.Item");
  CHECK(bolt.print("text") == kBoltText);
  CHECK(bolt.print("json", {.pretty = true}) == "{\n  \"name\": \"bolt\",\n  \"count\": 300\n}\n");
  CHECK(Message(kinds(), "Item", kBoltJson, "json").bytes() == kBolt);
  CHECK(failure_of([&] { bolt.print("csv"); }).cause == Has{"does not take CSV"});
}

TEST_CASE("a failure has its place as data, and limits hold") {
  const Diagnostic cut = failure_of([] { return Message(kinds(), "Item", wire("10 01 0a 09 'bo'")); });
  CHECK(cut.offset == 2);
  CHECK(cut.path == "name");
  const auto nested = [] {
    return Message(kinds(), "All", "children { children {} }", "text", {.max_depth = 1});
  };
  CHECK(failure_of(nested).cause == Has{"nested"});
}

TEST_CASE("a warning goes to the reporter, or else is thrown") {
  const Message newer(kinds(), "Item", kBolt + wire("98 06 01"));
  CHECK(failure_of([&] { newer.print("json"); }).cause == Has{"unknown field 99"});
  CollectingReporter reporter;
  CHECK(newer.print("json", {}, &reporter) == kBoltJson);
  CHECK(reporter.warnings.size() == 1);
}

TEST_CASE("threads share a path, which takes its type's messages from any schema set") {
  const FieldPath path(kinds(), "All", "children.f_int32");
  const Message message(kinds(), "All", "children { f_int32: 1 } children {}", "text");
  auto other = std::async(std::launch::async, [&] { return path.select(message); });
  CHECK(path.select(message) == std::vector<std::string>{"1", "0"});
  CHECK(other.get() == std::vector<std::string>{"1", "0"});
  CHECK(failure_of([&] { path.select(Message(kinds(), "Item", kBolt)); }).cause == Has{"is for kinds3.All"});
  CHECK(failure_of([] { return FieldPath(kinds(), "Item", "nme"); }).remedy == Has{"name"});
}

TEST_CASE("differences come as data, under diff's rules") {
  const SchemaSet schemas = kinds();
  const Message left(schemas, "Item", kBolt);
  const Message right(schemas, "Item", "name: 'nut' count: 300", "text");
  const Differences found = compare(left, right);
  REQUIRE(found.changes.size() == 1);
  const Change& change = found.changes[0];
  CHECK(change.op + ' ' + change.path + ' ' + change.left + ' ' + change.right ==
        R"(changed name "bolt" "nut")");
  CHECK(compare(left, right, {.ignore = {"name"}}).empty());
  CHECK(!compare(Message(schemas, "Item", ""), Message(schemas, "All", "")).empty());
  CHECK(failure_of([&] { compare(left, right, {.ignore = {"nme"}}); }).cause == Has{"fits no field"});
  CHECK(failure_of([&] { compare_with_golden("no-such.txtpb", left); }).input == "no-such.txtpb");
}

TEST_CASE("a writer's file appears when it is finished, and a reader goes past damage only if asked") {
  const Shell shell;
  const std::string path = folder_of(shell) + "items.bin";
  const SchemaSet schemas = kinds();
  MessageWriter writer(path, "binary", "varint");
  for (int i = 0; i < 3; ++i) writer.write(Message(schemas, "Item", kBolt));
  CHECK(shell.out("ls") == "");
  writer.finish();
  std::string bytes = shell.read("items.bin");
  bytes[11] = 0;
  shell.write("items.bin", bytes);

  const InputOptions options = {.type = "Item", .from = "binary", .framing = "varint"};
  MessageReader strict(path, schemas, options);
  CHECK(strict.next().has_value());
  CHECK(failure_of([&] { strict.next(); }).record == 1);
  CollectingReporter reporter;
  MessageReader lenient(path, schemas, options, {.keep_going = true}, &reporter);
  std::vector<uint64_t> offsets;
  while (lenient.next()) offsets.push_back(lenient.offset());
  CHECK(offsets == std::vector<uint64_t>{0, 20});
  CHECK(reporter.errors.size() == 1);
}

TEST_CASE("a command is a function") {
  const Shell shell;
  shell.write("in.json", kBoltJson);
  ConvertSettings settings;
  settings.schemas.paths = {source_path("tests/schemas/kinds3.proto")};
  settings.input.type = "Item";
  settings.files = {folder_of(shell) + "in.json"};
  settings.output = folder_of(shell) + "out.binpb";
  CollectingReporter reporter;
  CHECK(run_convert(settings, reporter) == Outcome::kFine);
  CHECK(shell.read("out.binpb") == kBolt);
  settings.input.type = "Nothing";
  CHECK(run_convert(settings, reporter) == Outcome::kTrouble);
  CHECK(reporter.errors.size() == 1);
}

}  // namespace
}  // namespace pbtool::test
