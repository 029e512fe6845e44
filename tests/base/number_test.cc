// The quick ways of printing and reading numbers, against the C and C++ libraries.
#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/number_text.h"
#include "support/random.h"

namespace pbtool::test {
namespace {

std::string significant_digits(std::string text) {
  text = text.substr(0, text.find('e'));
  std::erase_if(text, [](char c) { return c == '.' || c == '-'; });
  text.erase(text.find_last_not_of('0') + 1);
  return text.erase(0, text.find_first_not_of('0'));
}

template <typename Real>
bool prints_right(Real value) {
  char ours[kNumberRoom];
  char theirs[kNumberRoom];
  std::snprintf(theirs, sizeof theirs, "%.*g", std::numeric_limits<Real>::digits10,
                static_cast<double>(value));
  if (parse_real<Real>(theirs) != value)
    std::snprintf(theirs, sizeof theirs, "%.*g", std::numeric_limits<Real>::max_digits10,
                  static_cast<double>(value));
  if (std::string(ours, write_like_protoc(ours, value)) != theirs) return false;
  const std::string shortest(ours, write_shortest(ours, value));
  const std::string standard(
      theirs, std::to_chars(theirs, theirs + sizeof theirs, value, std::chars_format::scientific).ptr);
  return parse_real<Real>(shortest) == value && significant_digits(shortest) == significant_digits(standard);
}

TEST_CASE_TEMPLATE("reals of ordinary size get the standard digits", Real, float, double) {
  Random random(7);
  std::string wrong;
  for (int i = 0; i < 60'000 && wrong.empty(); ++i) {
    const double power = std::pow(10.0, static_cast<double>(random.below(28)) - 8);
    // Any digits; few digits; few bits, which make ties; and the neighbours of powers of ten.
    const double kinds[] = {power * std::ldexp(static_cast<double>(random.bits()), -64),
                            power * static_cast<double>(random.below(1000)),
                            std::ldexp(static_cast<double>(random.bits() >> random.below(64)),
                                       -static_cast<int>(random.below(40))),
                            power};
    auto value = static_cast<Real>(kinds[i % 4] * (random.one_in(2) ? 1 : -1));
    for (size_t steps = random.below(3); steps > 0 && value != 0; --steps)
      value = std::nextafter(value, random.one_in(2) ? 0 : 2 * value);
    char text[64];
    if (!prints_right(value))
      wrong.assign(text, std::snprintf(text, sizeof text, "%a", static_cast<double>(value)));
  }
  CHECK(wrong == std::string());
}

TEST_CASE_TEMPLATE("plain decimals are read as the standard library reads them", Real, float, double) {
  Random random(8);
  std::string wrong;
  for (int i = 0; i < 60'000 && wrong.empty(); ++i) {
    // An odd number just too wide for the type lies half-way between two values.
    constexpr uint64_t kWidest = uint64_t{1} << std::numeric_limits<Real>::digits;
    const bool is_tie = i % 4 == 0;
    std::string text = std::to_string(is_tie ? 10 * (kWidest | random.below(kWidest) | 1) + random.below(2)
                                             : random.bits() >> random.below(64));
    text.insert(is_tie ? text.size() - 1 : random.below(text.size()), ".");
    if (text[0] == '.') text = "0." + std::string(random.below(4), '0') + text.substr(1);
    if (random.one_in(2)) text.insert(0, "-");
    Real standard = 0;
    std::from_chars(text.data(), text.data() + text.size(), standard);
    if (parse_real<Real>(text) != standard) wrong = text;
  }
  CHECK(wrong == std::string());
}

TEST_CASE("integers of every length are written whole") {
  char text[kNumberRoom];
  for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10) {
    for (const uint64_t value : {power - 1, power, 10 * power + 7})
      CHECK(std::string(text, write_unsigned(text, value)) == std::to_string(value));
  }
  CHECK(std::string(text, write_signed(text, INT64_MIN)) == "-9223372036854775808");
}

}  // namespace
}  // namespace pbtool::test
