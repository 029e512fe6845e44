// The comparison against libprotobuf's MessageDifferencer, on seeded random messages.
#include <google/protobuf/util/field_comparator.h>
#include <google/protobuf/util/message_differencer.h>

#include "base/format.h"
#include "oracle/oracle.h"
#include "query/compiled_path.h"
#include "support/differ.h"

namespace pbtool::test {
namespace {

namespace pb = google::protobuf;
using Descriptor = pb::FieldDescriptor;
using pb::util::MessageDifferencer;

std::unique_ptr<Message> copy_of(const Message& message) {
  std::unique_ptr<Message> copy(message.New());
  copy->CopyFrom(message);
  return copy;
}

const Descriptor* field_named(const Message& message, const char* name) {
  return message.GetDescriptor()->FindFieldByName(name);
}

// Goes down through some of the messages that there are, extending `path`.
Message& pick_message(Message& message, Random& random, std::string& path) {
  const pb::Reflection& access = *message.GetReflection();
  const Descriptor* child = field_named(message, "child");
  const Descriptor* children = field_named(message, "children");
  if (const int count = access.FieldSize(message, children); count > 0 && random.one_in(2)) {
    const auto index = static_cast<int>(random.below(count));
    path += format("children[{}].", index);
    return pick_message(*access.MutableRepeatedMessage(&message, children, index), random, path);
  }
  if (!access.HasField(message, child) || random.one_in(2)) return message;
  path += "child.";
  return pick_message(*access.MutableMessage(&message, child), random, path);
}

// Returns the path of what it has changed.
std::string change_one_value(Message& root, Random& random) {
  std::string path;
  Message& message = pick_message(root, random, path);
  const pb::Reflection& access = *message.GetReflection();
  const Descriptor* strings = field_named(message, "r_string");
  const int count = access.FieldSize(message, strings);
  switch (random.below(5)) {
    case 0:
      access.SetUInt64(&message, field_named(message, "f_uint64"),
                       access.GetUInt64(message, field_named(message, "f_uint64")) ^ 1);
      return path + "f_uint64";
    case 1: access.SetString(&message, field_named(message, "f_string"), "changed"); return path + "f_string";
    case 2: access.MutableUnknownFields(&message)->AddVarint(777, 1); return path + "777";
    case 3:
      if (count == 0) break;
      access.SetRepeatedString(&message, strings, count / 2, "changed");
      return format("{}r_string[{}]", path, count / 2);
    default: break;
  }
  access.AddString(&message, strings, "added");
  return format("{}r_string[{}]", path, count);
}

// A change that one option or another forgives.
void disturb(Message& root, Random& random) {
  std::string path;
  Message& message = pick_message(root, random, path);
  const pb::Reflection& access = *message.GetReflection();
  const Descriptor* real = field_named(message, "f_double");
  const Descriptor* list = field_named(message, random.one_in(2) ? "children" : "r_string");
  const int count = access.FieldSize(message, list);
  switch (random.below(6)) {
    case 0:
      return access.SetDouble(&message, real,
                              access.GetDouble(message, real) + (random.one_in(2) ? 0.25 : 0.75));
    case 1:
      return access.SetDouble(&message, real,
                              access.GetDouble(message, real) * (random.one_in(2) ? 1.001 : 1.1));
    case 2: return count > 1 ? access.SwapElements(&message, list, 0, count - 1) : void();
    case 3: return access.SetInt64(&message, field_named(message, "f_int64"), 42);
    case 4: return void(access.AddMessage(&message, field_named(message, "children")));
    default:
      return access.ClearField(&message, field_named(message, random.one_in(2) ? "f_int64" : "counts"));
  }
}

TEST_CASE("equal or not, MessageDifferencer agrees") {
  std::array<int, 2> verdicts = {};
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    Random random(seed);
    const std::unique_ptr<Message> left = random_message("kinds2.All", random);
    const std::unique_ptr<Message> right = copy_of(*left);
    for (size_t count = 1 + random.below(2); count > 0; --count) disturb(*right, random);

    Differ ours("kinds2.All");
    MessageDifferencer theirs;
    pb::util::DefaultFieldComparator floats;
    floats.set_treat_nan_as_equal(true);
    theirs.set_field_comparator(&floats);
    if (random.one_in(2)) {
      ours.settings.abs_tol = random.one_in(2) ? 0.5 : 0;
      ours.settings.rel_tol = random.one_in(2) ? 0.01 : 0;
      floats.set_float_comparison(pb::util::DefaultFieldComparator::APPROXIMATE);
      floats.SetDefaultFractionAndMargin(ours.settings.rel_tol, ours.settings.abs_tol);
    }
    if (random.one_in(2)) {
      ours.settings.ignore = {"**.f_int64"};
      theirs.IgnoreField(field_named(*left, "f_int64"));
    }
    if (random.one_in(2)) {
      ours.settings.unordered = {"**.r_string"};
      theirs.TreatAsSet(field_named(*left, "r_string"));
    }
    if (random.one_in(3)) {
      ours.settings.unordered.emplace_back("**.children");
      theirs.TreatAsSet(field_named(*left, "children"));
    } else if (random.one_in(2)) {
      ours.settings.keys = {"**.children=f_uint32"};
      theirs.TreatAsMap(field_named(*left, "children"), field_named(*left, "f_uint32"));
    }
    // With keys that repeat, MessageDifferencer takes the first element that has the key, equal or not.
    if (!ours.settings.keys.empty()) {
      const auto number = [](auto& self, Message& message) -> void {
        const pb::Reflection& access = *message.GetReflection();
        std::vector<const Descriptor*> fields;
        access.ListFields(message, &fields);
        for (const Descriptor* field : fields) {
          if (field->message_type() == nullptr || field->is_map()) continue;
          for (int i = 0; i < (field->is_repeated() ? access.FieldSize(message, field) : 1); ++i) {
            Message& inner = field->is_repeated() ? *access.MutableRepeatedMessage(&message, field, i)
                                                  : *access.MutableMessage(&message, field);
            if (field->name() == "children")
              inner.GetReflection()->SetUInt32(&inner, field_named(inner, "f_uint32"), i);
            self(self, inner);
          }
        }
      };
      number(number, *left);
      number(number, *right);
      const Descriptor* children = field_named(*left, "children");
      if (const int count = right->GetReflection()->FieldSize(*right, children); count > 1)
        right->GetReflection()->SwapElements(right.get(), children, 0, count - 1);
    }
    ours.settings.partial = random.one_in(4);
    if (ours.settings.partial) theirs.set_scope(MessageDifferencer::PARTIAL);

    const std::vector<std::string> found =
        ours.paths(deterministic_bytes(*left), deterministic_bytes(*right));
    INFO("seed ", seed, ": ", join(found, ", "));
    CHECK(found.empty() == theirs.Compare(*left, *right));
    ++verdicts[found.empty() ? 1 : 0];
  }
  CHECK(std::min(verdicts[0], verdicts[1]) > 400);
}

TEST_CASE("a message equals every re-encoding of itself") {
  for (const std::string type : {"kinds2.All", "kinds3.All"}) {
    for (uint64_t seed = 0; seed < 300; ++seed) {
      INFO(type, ", seed ", seed);
      Random random(seed);
      const std::unique_ptr<Message> message = random_message(type, random);
      const std::string bytes = deterministic_bytes(*message);
      const std::string other = scrambled(*message->GetDescriptor(), bytes, random);
      // Scrambling may give a oneof or a list another meaning.
      const std::string same = deterministic_bytes(*parse_message(type, other));
      Differ differ(type);
      if (seed % 2 == 0) differ.settings.unordered = {"**.children"};
      CHECK(join(differ.paths(same, other), ", ") == std::string());
    }
  }
}

TEST_CASE("one change is reported at its own path, which --ignore and --select take") {
  for (const std::string type : {"kinds2.All", "kinds3.All"}) {
    for (uint64_t seed = 0; seed < 300; ++seed) {
      INFO(type, ", seed ", seed);
      Random random(seed);
      const std::unique_ptr<Message> left = random_message(type, random);
      const std::unique_ptr<Message> right = copy_of(*left);
      const std::string path = change_one_value(*right, random);
      const std::array bytes = {deterministic_bytes(*left), deterministic_bytes(*right)};
      Differ differ(type);
      const std::vector<std::string> found = differ.paths(bytes[0], bytes[1]);
      REQUIRE(found.size() == 1);
      CHECK(found[0].substr(found[0].find(' ') + 1) == path);

      differ.settings.ignore = {path};
      CHECK(differ.paths(bytes[0], bytes[1]).empty());
      Warnings warnings;
      Reader reader(schema(), {}, UnknownFields::kKeep, warnings);
      size_t matches = 0;
      CompiledPath(parse_path(path), differ.codec.type, schema(), {})
          .find(reader, differ.codec.type, reader.start(bytes[1]), [&](const Match&) { ++matches; });
      CHECK(matches == 1);
    }
  }
}

}  // namespace
}  // namespace pbtool::test
