#include "wire/cursor.h"

#include "support/codec.h"
#include "wire/writer.h"

namespace pbtool::test {
namespace {

WireStatus first_fault(const std::string& bytes, uint32_t depth = 100) {
  Cursor cursor(bytes, depth);
  WireField field;
  WireStatus status = WireStatus::kOk;
  while (status == WireStatus::kOk) status = cursor.next(field);
  return status;
}

TEST_CASE("each fault has its status") {
  CHECK(first_fault(wire("08 01 12 00 1d 00000000 23 08 01 24")) == WireStatus::kEnd);
  CHECK(first_fault(wire("88")) == WireStatus::kCutTag);
  CHECK(first_fault(wire("88 80 80 80 10 01")) == WireStatus::kBadTag);
  CHECK(first_fault(wire("88 80 80 80 80 00 01")) == WireStatus::kBadTag);
  CHECK(first_fault(wire("00")) == WireStatus::kFieldZero);
  CHECK(first_fault(wire("0e")) == WireStatus::kBadWireType);
  CHECK(first_fault(wire("09 00 00")) == WireStatus::kCutValue);
  CHECK(first_fault(wire("08 80808080808080808080 00")) == WireStatus::kLongVarint);
  CHECK(first_fault(wire("0a 80 80 80 80 80 00")) == WireStatus::kLongLength);
  CHECK(first_fault(wire("0a ff ff ff ff 7f")) == WireStatus::kCutPayload);
  CHECK(first_fault(wire("0b 14")) == WireStatus::kStrayEndGroup);
  CHECK(first_fault(wire("0b 08 01")) == WireStatus::kUnclosedGroup);
  CHECK(first_fault(wire("0b 0b 0c 0c"), 1) == WireStatus::kTooDeep);
}

TEST_CASE("padding is told from the shortest form") {
  const auto minimal = [](const std::string& bytes) {
    WireField field;
    REQUIRE(Cursor(bytes).read(field));
    return field.is_minimal();
  };
  CHECK(minimal(wire("08 ffffffffffffffffff 01")));
  CHECK(!minimal(wire("08 ffffffffffffffffff 7f")));
  CHECK(!minimal(wire("08 81 00")));
  CHECK(!minimal(wire("88 00 01")));
  CHECK(!minimal(wire("0a 80 00")));
  CHECK(!minimal(wire("0b 8c 00")));
}

TEST_CASE("a field closed in place has the shortest length") {
  for (const size_t size : {0, 127, 128, 16383, 16384}) {
    const std::string payload(size, 'x');
    Buffer in_place;
    const size_t start = open_field(in_place, 1, WireType::kLen);
    in_place.append(payload);
    close_field(in_place, 1, WireType::kLen, start);
    Buffer direct;
    append_bytes_field(direct, 1, payload);
    CHECK(in_place.view() == direct.view());
  }
}

}  // namespace
}  // namespace pbtool::test
