#include "message/value.h"

#include "base/block.h"
#include "base/format.h"
#include "base/quote.h"

namespace pbtool {

bool is_whole_run(const Field& field, std::string_view run) {
  if (field.wire_type != WireType::kVarint)
    return run.size() % (field.wire_type == WireType::kFixed32 ? 4 : 8) == 0;
  if (has_long_varint(run)) return for_each_packed(field, run, [](const Value&) {});
  return run.empty() || static_cast<signed char>(run.back()) >= 0;
}

// Blocks overlap, so that none is missed.
bool has_long_varint(std::string_view run) {
  constexpr size_t kStep = kBlockSize - 3;
  const char* end = run.data() + run.size();
  const auto is_in = [end](const char* block) {
    const uint32_t goes_on = match_bits(load_block(block, end));
    return (goes_on & goes_on >> 1 & goes_on >> 2 & goes_on >> 3) != 0;
  };
  if (run.size() < kBlockSize) return run.size() >= 4 && is_in(run.data());
  for (size_t at = 0; at + kBlockSize < run.size(); at += kStep) {
    if (is_in(run.data() + at)) return true;
  }
  return is_in(end - kBlockSize);
}

std::string out_of_range(const Field& field, std::string_view number) {
  constexpr size_t kLongest = 40;
  return format("{}{} is out of range for {}", number.substr(0, kLongest),
                number.size() > kLongest ? "..." : "", facts_of(field.kind).name);
}

Value concatenated(Buffer& scratch, const Value& message) {
  for (const Value* part = &message; part != nullptr; part = part->next) scratch.append(part->bytes());
  return Value::of(scratch.view());
}

double real_value(const Field& field, uint64_t bits) {
  const Value value = {"", bits};
  switch (field.domain) {
    case Domain::kFloat: return value.as_float();
    case Domain::kDouble: return value.as_double();
    case Domain::kUint32:
    case Domain::kUint64: return static_cast<double>(bits);
    default: return static_cast<double>(value.as_signed());
  }
}

std::string key_text(const Field& key_field, const Value& key) {
  switch (key_field.domain) {
    case Domain::kString: return quote(key.bytes());
    case Domain::kBool: return key.bits != 0 ? "true" : "false";
    case Domain::kInt32:
    case Domain::kInt64: return std::to_string(key.as_signed());
    default: return std::to_string(key.bits);
  }
}

std::string scalar_text(const Field& field, const Value& value) {
  char digits[kNumberRoom];
  switch (field.domain) {
    case Domain::kString:
    case Domain::kBytes: return std::string(value.bytes());
    case Domain::kFloat: return {digits, write_like_protoc(digits, value.as_float())};
    case Domain::kDouble: return {digits, write_like_protoc(digits, value.as_double())};
    case Domain::kEnum:
      if (const EnumValue* named = field.enumeration->find(value.as_int32()))
        return std::string(named->name.view());
      return std::to_string(value.as_int32());
    default: return key_text(field, value);
  }
}

}  // namespace pbtool
