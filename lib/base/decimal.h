// The decimal digits of a float or double of ordinary size, by exact integer arithmetic. It is several times
// as quick as the general algorithms, to which it leaves very large and very small values, and exact ties.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

namespace pbtool {

template <typename Real>
class ScaledReal {
 public:
  static constexpr int kAllDigits = std::numeric_limits<Real>::max_digits10;

  // The value must be positive. Nothing else may be called unless the result is_usable().
  explicit ScaledReal(Real value) {
    constexpr int kFractionBits = std::numeric_limits<Real>::digits - 1;
    const uint64_t bits = std::bit_cast<std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>>(value);
    const uint64_t fraction = bits & ((uint64_t{1} << kFractionBits) - 1);
    const int power_of_two =
        static_cast<int>(bits >> kFractionBits) - (std::numeric_limits<Real>::max_exponent - 1);
    shift_ = kFractionBits - power_of_two;
    exponent_ = (power_of_two * 1233) >> 12;  // log10(2); right, or one too small
    // At a power of two the neighbour below is nearer than the one above.
    if (fraction == 0 || shift_ < 0 || kAllDigits - 1 - exponent_ >= static_cast<int>(kPowers.size()) ||
        exponent_ > kAllDigits - 2)
      return;
    const uint64_t significand = fraction | uint64_t{1} << kFractionBits;
    exponent_ += (significand * kPowers[kAllDigits - 1 - exponent_]) >> shift_ >= kPowers[kAllDigits] ? 1 : 0;
    gap_ = kPowers[kAllDigits - 1 - exponent_];
    scaled_ = significand * gap_;
  }

  bool is_usable() const { return gap_ != 0; }

  // Of the first digit.
  int exponent() const { return exponent_; }

  struct Rounded {
    uint64_t digits;  // kAllDigits of them, the last ones zero; or a 1 and as many zeros
    bool reads_back;
    bool is_certain;  // if not, it is a tie
  };

  template <int kCount>
  Rounded rounded() const {
    constexpr auto kUnit = static_cast<uint64_t>(kPowers[kAllDigits - kCount]);
    const uint64_t below = static_cast<uint64_t>(scaled_ >> shift_) / kUnit * kUnit;
    const Wide down = scaled_ - (Wide{below} << shift_);
    const Wide up = (Wide{kUnit} << shift_) - down;
    const Wide error = std::min(down, up);
    return {below + kUnit * static_cast<uint64_t>(down >= up), 2 * error < gap_, down != up && 2 * error != gap_};
  }

 private:
  __extension__ using Wide = std::conditional_t<sizeof(Real) == 4, uint64_t, unsigned __int128>;

  // As far as a significand times one of them fits.
  static constexpr auto kPowers = [] {
    std::array<Wide, sizeof(Real) == 4 ? 13 : 23> powers = {1};
    for (size_t index = 1; index < powers.size(); ++index) powers[index] = 10 * powers[index - 1];
    return powers;
  }();

  // The value, with its point after kAllDigits digits, and the distance to the next value; both times
  // 2^shift_.
  Wide scaled_ = 0;
  Wide gap_ = 0;
  int shift_;
  int exponent_;
};

}  // namespace pbtool
