#include "ecosystem/kubernetes/quantity.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"

namespace pbtool {
namespace {

__extension__ using Wide = unsigned __int128;

constexpr std::string_view kDecimalSuffixes = "num kMGTPE";  // from 1e-9, by thousands
constexpr std::string_view kBinarySuffixes = " KMGTPE";      // each followed by i
constexpr int kNano = -9;
constexpr size_t kMostDigits = 20;  // so that even times 2^60 they fit

struct Quantity {
  bool negative = false;
  std::string digits;  // as written, less the point and needless leading zeros
  int exponent = 0;    // of ten
  size_t binary_power = 0;
  bool has_exponent_suffix = false;
};

[[noreturn]] void refuse(std::string_view text) {
  fail(format("{} is not a quantity", excerpt(text)), "write it as 2, 0.5, 500m, 128Mi, 1G or 1e3");
}

Quantity parse(std::string_view text) {
  Quantity quantity;
  quantity.negative = text.starts_with('-');
  std::string_view rest = text.substr(quantity.negative || text.starts_with('+') ? 1 : 0);
  const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789."));
  const size_t point = std::min(number.find('.'), number.size());
  std::string_view fraction = number.substr(std::min(point + 1, number.size()));
  while (point + fraction.size() >= kMostDigits && fraction.ends_with('0')) fraction.remove_suffix(1);
  const std::string_view whole = number.substr(0, point);
  const size_t zeros = whole.empty() ? 0 : std::min(whole.find_first_not_of('0'), whole.size() - 1);
  quantity.digits =
      std::string(whole.empty() && !fraction.empty() ? "0" : whole.substr(zeros)).append(fraction);
  if (quantity.digits.empty() || quantity.digits.size() > kMostDigits ||
      fraction.find('.') != std::string_view::npos)
    refuse(text);

  rest.remove_prefix(number.size());
  int power = 0;
  if (rest.size() == 2 && rest[1] == 'i' && kBinarySuffixes.find(rest[0], 1) != std::string_view::npos) {
    quantity.binary_power = kBinarySuffixes.find(rest[0]);
  } else if (rest.size() == 1 && rest != " " && kDecimalSuffixes.find(rest[0]) != std::string_view::npos) {
    power = kNano + 3 * static_cast<int>(kDecimalSuffixes.find(rest[0]));
  } else if (!rest.empty()) {
    if (rest[0] != 'e' && rest[0] != 'E') refuse(text);
    rest.remove_prefix(rest.substr(1).starts_with('+') && !rest.substr(2).starts_with('-') ? 2 : 1);
    const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), power);
    if (error != std::errc() || stop != rest.data() + rest.size() || power > 1000 || power < -1000)
      refuse(text);
    quantity.has_exponent_suffix = true;
  }
  quantity.exponent = power - static_cast<int>(fraction.size());
  return quantity;
}

// The server keeps the spelling of one whose digits and scale already are what it would write.
bool is_kept_as_written(const Quantity& quantity) {
  if (quantity.binary_power != 0) {
    return quantity.exponent == 0 && quantity.digits.size() + 3 * quantity.binary_power < 15 &&
           std::stoull(quantity.digits) % 8 != 0;
  }
  return quantity.digits.size() <= 18 && quantity.exponent >= kNano && quantity.exponent % 3 == 0 &&
         !quantity.digits.ends_with("000") && quantity.digits[0] != '0';
}

std::string digits_of(Wide value) {
  std::string digits;
  for (; value != 0; value /= 10) digits += static_cast<char>('0' + static_cast<int>(value % 10));
  return {digits.rbegin(), digits.rend()};
}

// Its size is `value` times ten to the `exponent`. What is finer than a nano is rounded up.
std::pair<Wide, int> magnitude_of(const Quantity& quantity) {
  Wide value = 0;
  for (const char digit : quantity.digits) value = value * 10 + static_cast<unsigned>(digit - '0');
  value <<= 10 * quantity.binary_power;
  int exponent = quantity.exponent;
  for (; exponent < kNano; ++exponent) value = (value + 9) / 10;
  return {value, exponent};
}

std::optional<Amount> parse_amount(std::string_view text) {
  constexpr Wide kLargest = Wide{1} << 123;
  try {
    const Quantity quantity = parse(trim(text));
    auto [value, exponent] = magnitude_of(quantity);
    for (; exponent > kNano && value < kLargest; --exponent) value *= 10;
    if (value >= kLargest) return std::nullopt;
    return quantity.negative ? -static_cast<Amount>(value) : static_cast<Amount>(value);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

const Scale kQuantityScale = {"2, 500m or 128Mi", parse_amount, [](const MessageView& message) {
                                return parse_amount(message.empty() ? "0" : message.value_at(0).bytes());
                              }};

std::string canonical_quantity(std::string_view text) {
  text = trim(text);
  const Quantity quantity = parse(text);
  if (is_kept_as_written(quantity)) return std::string(text);

  auto [value, exponent] = magnitude_of(quantity);
  if (value == 0) return "0";
  for (; exponent < 0 && value % 10 == 0; ++exponent) value /= 10;
  const std::string sign = quantity.negative ? "-" : "";

  if (quantity.binary_power != 0 && exponent == 0 && value >= 1024) {
    value = std::min<Wide>(value, INT64_MAX);
    size_t power = 0;
    for (; value % 1024 == 0; ++power) value /= 1024;
    return sign + digits_of(value) + (power == 0 ? "" : format("{}i", kBinarySuffixes[power]));
  }
  for (; value % 10 == 0; ++exponent) value /= 10;
  std::string digits = sign + digits_of(value);
  for (; exponent % 3 != 0; --exponent) digits += '0';
  if (exponent == 0) return digits;
  if (quantity.has_exponent_suffix) return format("{}e{}", digits, exponent);
  const auto index = static_cast<size_t>((exponent - kNano) / 3);
  if (index >= kDecimalSuffixes.size()) refuse(text);
  return digits + kDecimalSuffixes[index];
}

}  // namespace pbtool
