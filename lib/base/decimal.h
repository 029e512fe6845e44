// The decimal digits of a float or double of ordinary size, by exact integer arithmetic. It is several times
// as quick as the general algorithms, to which it leaves very large and very small values, and exact ties.
// Choices are made by arithmetic and not by branches, since a processor could not predict them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

namespace pbtool {

// As many digits as the type can need, which is 9 or 17, with zeros at the end. They are 0 if the general
// algorithms have to do it.
struct Digits {
  uint64_t digits = 0;
  int exponent = 0;  // of the first
};

template <typename Real>
class ScaledReal {
 public:
  // The fewest digits that read back as this positive value.
  //
  // The value is scaled so that its neighbours are between 1 and 10 away. Then the nearest whole number reads
  // back, and at most one multiple of ten does, which is shorter.
  [[gnu::always_inline]] static Digits shortest(Real value) {
    const ScaledReal scaled(value, floor_log10_of_two_to(kFractionBits - power_of_two(value)) + 1);
    if (scaled.gap_ == 0) return {};
    const Rounded tens = scaled.rounded<10>();
    const Rounded ones = scaled.rounded<1>();
    if (tens.is_on_edge || ones.is_tie) return {};
    return scaled.widened(ones.number + ((tens.number - ones.number) & (0 - uint64_t{tens.reads_back})));
  }

  // The value rounded to 6 or 15 digits if those read back, and otherwise to all.
  [[gnu::always_inline]] static Digits few_or_all(Real value) {
    int places = kAllDigits - 1 - floor_log10_of_two_to(power_of_two(value));
    places -= ScaledReal(value, places).whole_ >= power_of_ten(kAllDigits) ? 1 : 0;
    const ScaledReal scaled(value, places);
    if (scaled.gap_ == 0) return {};
    const Rounded few = scaled.rounded<power_of_ten(kAllDigits - std::numeric_limits<Real>::digits10)>();
    const Rounded all = scaled.rounded<1>();
    const uint64_t number = all.number + ((few.number - all.number) & (0 - uint64_t{few.reads_back}));
    if (few.is_on_edge || all.is_tie || number >= power_of_ten(kAllDigits)) return {};
    return {number, kAllDigits - 1 - places};
  }

 private:
  static constexpr int kAllDigits = std::numeric_limits<Real>::max_digits10;
  static constexpr int kFractionBits = std::numeric_limits<Real>::digits - 1;

  // As far as the sums in rounded() fit 64 bits.
  static constexpr auto kPowersOfFive = [] {
    std::array<uint64_t, 23> powers = {1};
    for (size_t index = 1; index < powers.size(); ++index) powers[index] = 5 * powers[index - 1];
    return powers;
  }();

  static constexpr uint64_t power_of_ten(int exponent) { return kPowersOfFive[exponent] << exponent; }
  static int floor_log10_of_two_to(int power) { return (power * 1233) >> 12; }

  static uint64_t bits_in(Real value) {
    return std::bit_cast<std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>>(value);
  }
  static int power_of_two(Real value) {
    return static_cast<int>(bits_in(value) >> kFractionBits) - (std::numeric_limits<Real>::max_exponent - 1);
  }

  // Moves the point by that many places. Multiplying by ten is multiplying by five and shifting less.
  [[gnu::always_inline]] ScaledReal(Real value, int places)
      : places_(places), shift_(kFractionBits - power_of_two(value) - places) {
    __extension__ using Wide = unsigned __int128;
    const uint64_t fraction = bits_in(value) & ((uint64_t{1} << kFractionBits) - 1);
    // At a power of two the neighbour below is nearer than the one above.
    if (fraction == 0 || static_cast<size_t>(places) >= kPowersOfFive.size() || shift_ < 0 || shift_ > 52)
      return;
    gap_ = kPowersOfFive[places];
    const Wide product = Wide{fraction | uint64_t{1} << kFractionBits} * gap_;
    whole_ = static_cast<uint64_t>(product >> (shift_ & 63));
    part_ = static_cast<uint64_t>(product) & ((uint64_t{1} << shift_) - 1);
  }

  struct Rounded {
    uint64_t number;
    bool reads_back;
    bool is_on_edge;  // half-way to a neighbour
    bool is_tie;      // between two multiples of the unit
  };

  template <uint64_t kUnit>
  [[gnu::always_inline]] Rounded rounded() const {
    const uint64_t below = whole_ / kUnit * kUnit;
    const uint64_t down = (whole_ - below) << shift_ | part_;
    const uint64_t up = (kUnit << shift_) - down;
    const uint64_t error = std::min(down, up);
    return {below + kUnit * uint64_t{down > up}, 2 * error < gap_, 2 * error == gap_, down == up};
  }

  // The number has up to two digits too few.
  [[gnu::always_inline]] Digits widened(uint64_t number) const {
    static constexpr uint64_t kFactors[] = {1, 10, 100};
    const int missing =
        int{number < power_of_ten(kAllDigits - 1)} + int{number < power_of_ten(kAllDigits - 2)};
    return {number * kFactors[missing], kAllDigits - 1 - places_ - missing};
  }

  // What follows the point, and the distance to the next value, are times 2^shift_.
  int places_;
  int shift_;
  uint64_t whole_ = 0;
  uint64_t part_ = 0;
  uint64_t gap_ = 0;
};

}  // namespace pbtool
