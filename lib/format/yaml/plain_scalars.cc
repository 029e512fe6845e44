#include "format/yaml/plain_scalars.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>

#include "base/ascii.h"
#include "base/number_text.h"
#include "format/json/lexer.h"

namespace pbtool {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

PlainScalar read_word(std::string_view text, YamlVersion version) {
  const bool is_11 = version == YamlVersion::k11;
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {PlainScalar::kNull, "null"};
  if (is_one_of(text, {"true", "True", "TRUE"}) ||
      (is_11 && is_one_of(text, {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON"})))
    return {PlainScalar::kBool, "true"};
  if (is_one_of(text, {"false", "False", "FALSE"}) ||
      (is_11 && is_one_of(text, {"n", "N", "no", "No", "NO", "off", "Off", "OFF"})))
    return {PlainScalar::kBool, "false"};
  return {};
}

std::optional<uint64_t> read_digits(std::string_view digits, int base) {
  uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
  return stop == end && error == std::errc() ? std::optional(value) : std::nullopt;
}

// JSON wants no plus sign, and a digit on both sides of the point.
PlainScalar read_decimal(bool is_negative, std::string_view digits) {
  if (digits.empty() || !(is_digit(digits[0]) || digits[0] == '.')) return {};
  std::string json(digits);
  if (const size_t point = json.find('.'); point != std::string::npos) {
    if (json.find_first_of("eE") < point) return {};
    const bool has_fraction = point + 1 < json.size() && is_digit(json[point + 1]);
    if (point == 0 && has_fraction) json.insert(0, 1, '0');
    if (point != 0 && !has_fraction) json.erase(point, 1);
  }
  if (!is_json_number(json) || std::count(digits.begin(), digits.end(), '.') > 1) return {};
  if (is_negative) json.insert(0, 1, '-');
  const bool is_whole = std::all_of(digits.begin(), digits.end(), is_digit);
  return {is_whole ? PlainScalar::kInteger : PlainScalar::kReal, std::move(json)};
}

PlainScalar read_core_number(std::string_view text) {
  if (!text.starts_with("0x") && !text.starts_with("0o"))
    return read_decimal(text[0] == '-', without_sign(text));
  const std::optional<uint64_t> value = read_digits(text.substr(2), text[1] == 'x' ? 16 : 8);
  return value ? PlainScalar{PlainScalar::kInteger, std::to_string(*value)} : PlainScalar();
}

// One of Go's integer literals. With a sign it must fit an int64, and without one a uint64.
PlainScalar read_go_integer(std::string_view text) {
  std::string_view digits = without_sign(text);
  int base = digits.starts_with('0') ? 8 : 10;
  if (text.starts_with("0b-") || text.starts_with("0b+")) {
    // go-yaml takes a binary number's sign after the prefix too.
    text.remove_prefix(2);
    digits = without_sign(text);
    base = 2;
  } else if (const size_t prefix = base == 8 && digits.size() > 2
                                       ? std::string_view("box").find(to_lower(digits[1]))
                                       : std::string_view::npos;
             prefix != std::string_view::npos) {
    constexpr int kBases[] = {2, 8, 16};
    base = kBases[prefix];
    digits.remove_prefix(2);
  }
  const std::optional<uint64_t> value = read_digits(digits, base);
  const uint64_t largest = text[0] == '-' ? uint64_t{INT64_MAX} + 1 : text[0] == '+' ? INT64_MAX : UINT64_MAX;
  if (!value || *value > largest) return {};
  return {PlainScalar::kInteger, (text[0] == '-' && *value != 0 ? "-" : "") + std::to_string(*value)};
}

template <typename Real>
std::string shortest_text(Real value, std::chars_format notation) {
  char text[kNumberRoom];
  return {text, std::to_chars(text, text + sizeof text, value, notation).ptr};
}

PlainScalar read_go_real(std::string_view text) {
  std::string_view digits = without_sign(text);
  while (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) digits.remove_prefix(1);
  PlainScalar scalar = read_decimal(text[0] == '-', digits);
  if (scalar.type == PlainScalar::kString) return scalar;
  const double value = parse_real<double>(scalar.json).value_or(HUGE_VAL);
  if (std::isinf(value)) return {};
  // kubectl writes such a number out, and a quantity keeps its notation: 129e6 is stored as 129M.
  if (scalar.json.find_first_of("eE") != std::string::npos && std::abs(value) >= 1e-6 &&
      std::abs(value) < 1e21)
    scalar.json = shortest_text(value, std::chars_format::fixed);
  scalar.type = PlainScalar::kReal;
  return scalar;
}

PlainScalar read_go_number(std::string_view text) {
  // After a leading point an underscore must stand between digits. In other numbers it may stand anywhere.
  for (size_t at = 1; text[0] == '.' && at < text.size(); ++at) {
    if (text[at] == '_' && !(is_digit(text[at - 1]) && at + 1 < text.size() && is_digit(text[at + 1])))
      return {};
  }
  std::string bare(text);
  std::erase(bare, '_');
  PlainScalar scalar = read_go_integer(bare);
  if (scalar.type == PlainScalar::kString) scalar = read_go_real(bare);
  return scalar;
}

}  // namespace

PlainScalar read_plain_scalar(std::string_view text, YamlVersion version) {
  if (text.empty() || !(is_digit(text[0]) || text[0] == '-' || text[0] == '+' || text[0] == '.'))
    return text.size() <= 5 ? read_word(text, version) : PlainScalar();
  if (is_one_of(text, {".nan", ".NaN", ".NAN"})) return {PlainScalar::kNotFinite, ".nan"};
  if (is_one_of(without_sign(text), {".inf", ".Inf", ".INF"}))
    return {PlainScalar::kNotFinite, text[0] == '-' ? "-.inf" : ".inf"};
  return version == YamlVersion::k11 ? read_go_number(text) : read_core_number(text);
}

// A real is rounded to a float, and written as Go's %g would.
std::string kubectl_key(const PlainScalar& scalar) {
  if (scalar.type != PlainScalar::kReal) return scalar.json;
  const float value = parse_real<float>(scalar.json).value_or(0);
  if (std::isinf(value)) return value < 0 ? "-.inf" : ".inf";
  const bool is_fixed = value == 0 || (std::abs(value) >= 1e-4F && std::abs(value) < 1e6F);
  return shortest_text(value, is_fixed ? std::chars_format::fixed : std::chars_format::scientific);
}

}  // namespace pbtool
