#include "oracle/oracle.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <bit>
#include <cmath>
#include <set>

#include "base/format.h"
#include "support/shell.h"
#include "wire/cursor.h"
#include "wire/writer.h"

namespace pbtool::test {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

// Compiled by protoc, so that nothing of pbtool's is in the oracle.
const pb::DescriptorPool& pool() {
  static pb::DescriptorPool built;
  if (built.FindFileByName("kinds3.proto") == nullptr) {
    pb::FileDescriptorSet set;
    REQUIRE(set.ParseFromString(
        Shell().out("protoc -I$SCHEMAS --include_imports -o set kinds2.proto kinds3.proto; cat set")));
    for (const pb::FileDescriptorProto& file : set.file()) REQUIRE(built.BuildFile(file) != nullptr);
  }
  return built;
}

template <typename Real, typename Bits>
Real random_real(Random& random) {
  switch (random.below(6)) {
    case 0: return static_cast<Real>(static_cast<int64_t>(random.number()));
    case 1: return static_cast<Real>(random.below(100000)) / 1000;
    case 2: return random.one_in(2) ? INFINITY : -INFINITY;
    default: break;
  }
  const auto real = std::bit_cast<Real>(static_cast<Bits>(random.bits()));
  return std::isnan(real) ? NAN : real;
}

void fill(Message& message, Random& random, int depth);

// These types allow only some of the values that their fields can hold.
bool fill_well_known(Message& message, Random& random) {
  const std::string name(message.GetDescriptor()->full_name());
  const auto nanos = random.below(1000) * (random.one_in(2) ? 1'000'000 : 999);
  const size_t seconds = random.below(250'000'000'000);
  std::string text;
  if (name == "google.protobuf.Timestamp")
    text = format("seconds: {} nanos: {}", int64_t(seconds) - 60'000'000'000, nanos);
  if (name == "google.protobuf.Duration")
    text = format("seconds: {0}{1} nanos: {0}{2}", random.one_in(2) ? "-" : "", seconds, nanos);
  if (name == "google.protobuf.FieldMask") text = "paths: 'one_two.three' paths: 'four'";
  if (name == "google.protobuf.Any")
    text = format("[type.googleapis.com/kinds3.Item] {{ count: {} }}", nanos);
  if (name == "google.protobuf.Value") {
    const char* const kinds[] = {"null_value: NULL_VALUE",
                                 "number_value: -2.5",
                                 "string_value: 'x'",
                                 "bool_value: false",
                                 "list_value { values { number_value: 1 } values { list_value {} } }",
                                 "struct_value { fields { key: 'k' value { struct_value {} } } }"};
    text = kinds[random.below(std::size(kinds))];
  }
  if (!text.empty()) REQUIRE(pb::TextFormat::ParseFromString(text, &message));
  return !text.empty();
}

void add_value(Message& message, const Field* field, Random& random, int depth) {
  const pb::Reflection& access = *message.GetReflection();
#define STORE(Kind, value)                                               \
  return field->is_repeated() ? access.Add##Kind(&message, field, value) \
                              : access.Set##Kind(&message, field, value)
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32: STORE(Int32, static_cast<int32_t>(random.number()));
    case Field::CPPTYPE_INT64: STORE(Int64, static_cast<int64_t>(random.number()));
    case Field::CPPTYPE_UINT32: STORE(UInt32, static_cast<uint32_t>(random.number()));
    case Field::CPPTYPE_UINT64: STORE(UInt64, random.number());
    case Field::CPPTYPE_DOUBLE: STORE(Double, (random_real<double, uint64_t>(random)));
    case Field::CPPTYPE_FLOAT: STORE(Float, (random_real<float, uint32_t>(random)));
    case Field::CPPTYPE_BOOL: STORE(Bool, random.one_in(2));
    case Field::CPPTYPE_ENUM:
      STORE(Enum,
            field->enum_type()->value(static_cast<int>(random.below(field->enum_type()->value_count()))));
    case Field::CPPTYPE_STRING:
      STORE(String, field->type() == Field::TYPE_BYTES ? random.bytes(40) : random.text());
    case Field::CPPTYPE_MESSAGE:
      return fill(field->is_repeated() ? *access.AddMessage(&message, field)
                                       : *access.MutableMessage(&message, field),
                  random, depth + 1);
  }
#undef STORE
}

void fill(Message& message, Random& random, int depth) {
  if (fill_well_known(message, random)) return;
  const pb::Descriptor& type = *message.GetDescriptor();
  std::vector<const Field*> fields;
  pool().FindAllExtensions(&type, &fields);
  for (int i = 0; i < type.field_count(); ++i) fields.push_back(type.field(i));
  for (const Field* field : fields) {
    const bool wanted =
        type.options().map_entry() || (depth < 4 && random.one_in(fields.size() < 10 ? 2 : 2 + 8 * depth));
    for (size_t count = !wanted ? 0 : field->is_repeated() ? 1 + random.below(3) : 1; count > 0; --count) {
      add_value(message, field, random, depth);
    }
  }
}

// A DynamicMessage keeps every entry of a map. The rule is that the last with each key wins.
void drop_replaced_entries(Message& message) {
  const pb::Reflection& access = *message.GetReflection();
  std::vector<const Field*> fields;
  access.ListFields(message, &fields);
  for (const Field* field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      drop_replaced_entries(*access.MutableMessage(&message, field));
      continue;
    }
    std::set<std::string> keys;
    for (int i = access.FieldSize(message, field) - 1; i >= 0; --i) {
      Message& element = *access.MutableRepeatedMessage(&message, field, i);
      drop_replaced_entries(element);
      if (!field->is_map()) continue;
      std::string key;
      pb::TextFormat::PrintFieldValueToString(element, element.GetDescriptor()->field(0), -1, &key);
      if (keys.insert(key).second) continue;
      access.SwapElements(&message, field, i, access.FieldSize(message, field) - 1);
      access.RemoveLast(&message, field);
    }
  }
}

WireType element_wire_type(const Field& field) {
  const std::set<Field::Type> wide = {Field::TYPE_DOUBLE, Field::TYPE_FIXED64, Field::TYPE_SFIXED64};
  const std::set<Field::Type> narrow = {Field::TYPE_FLOAT, Field::TYPE_FIXED32, Field::TYPE_SFIXED32};
  return wide.contains(field.type())     ? WireType::kFixed64
         : narrow.contains(field.type()) ? WireType::kFixed32
                                         : WireType::kVarint;
}

std::string field_bytes(uint32_t number, WireType type, std::string_view payload) {
  Buffer out;
  const bool nests = type == WireType::kLen || type == WireType::kGroup;
  const size_t start = open_field(out, number, type);
  out.append(payload);
  if (nests) close_field(out, number, type, start);
  return std::string(out.view());
}

void respell(const Field& field, const WireField& wire, Random& random, std::vector<std::string>& pieces) {
  const std::string_view payload = wire.has_bytes() ? wire.bytes() : std::string_view(wire.payload, wire.end);
  if (field.message_type() != nullptr && field.message_type()->full_name() != "google.protobuf.Any") {
    const std::string inner = scrambled(*field.message_type(), payload, random);
    Cursor first(inner);
    WireField skipped;
    if (!field.is_repeated()) first.read(skipped);
    const size_t cut = inner.size() - first.rest().size();
    if (cut != 0) pieces.push_back(field_bytes(wire.number, wire.type, inner.substr(0, cut)));
    pieces.push_back(field_bytes(wire.number, wire.type, inner.substr(cut)));
  } else if (field.is_packable() && wire.type == WireType::kLen) {
    const WireType type = element_wire_type(field);
    for (const char* at = wire.payload; at != wire.end;) {
      uint64_t value = 0;
      const char* end = type == WireType::kVarint ? read_varint(at, wire.end, value)
                                                  : at + (type == WireType::kFixed32 ? 4 : 8);
      pieces.push_back(field_bytes(wire.number, random.one_in(2) ? type : WireType::kLen, {at, end}));
      at = end;
    }
  } else if (field.is_packable()) {
    pieces.push_back(field_bytes(wire.number, random.one_in(2) ? wire.type : WireType::kLen, payload));
  } else {
    if (wire.type == WireType::kVarint && random.one_in(3))
      pieces.push_back(field_bytes(wire.number, wire.type, "\x01"));
    pieces.emplace_back(wire.whole());
    if (wire.type == WireType::kVarint && payload.size() < 9 && random.one_in(3)) {
      pieces.back().back() |= static_cast<char>(0x80);
      pieces.back() += '\0';
    }
  }
}

}  // namespace

std::unique_ptr<Message> new_message(const std::string& type_name) {
  const pb::Descriptor* type = pool().FindMessageTypeByName(type_name);
  static pb::DynamicMessageFactory factory(&pool());
  return std::unique_ptr<Message>(factory.GetPrototype(type)->New());
}

std::unique_ptr<Message> random_message(const std::string& type_name, Random& random) {
  std::unique_ptr<Message> message = new_message(type_name);
  fill(*message, random, 0);
  drop_replaced_entries(*message);
  return message;
}

std::unique_ptr<Message> parse_message(const std::string& type_name, const std::string& bytes) {
  std::unique_ptr<Message> message = new_message(type_name);
  if (!message->ParsePartialFromString(bytes)) return nullptr;
  drop_replaced_entries(*message);
  return message;
}

std::string deterministic_bytes(const Message& message) {
  std::string bytes;
  {
    pb::io::StringOutputStream stream(&bytes);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    REQUIRE(message.SerializePartialToCodedStream(&coded));
  }
  return bytes;
}

std::string scrambled(const pb::Descriptor& type, std::string_view bytes, Random& random) {
  std::vector<std::string> pieces;
  Cursor cursor(bytes);
  for (WireField wire; cursor.read(wire);) {
    const auto number = static_cast<int>(wire.number);
    const Field* field = type.FindFieldByNumber(number);
    respell(field != nullptr ? *field : *pool().FindExtensionByNumber(&type, number), wire, random, pieces);
  }
  for (size_t i = pieces.size(); i > 1; --i) std::swap(pieces[i - 1], pieces[random.below(i)]);
  return join(pieces, "");
}

}  // namespace pbtool::test
