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
    exponent_ = (power_of_two * 1233) >> 12;  // log10(2); right, or one too small
    // At a power of two the neighbour below is nearer than the one above.
    if (fraction == 0 || kAllDigits - 1 - exponent_ >= static_cast<int>(kPowersOfFive.size()) ||
        exponent_ > kAllDigits - 2 || power_of_two > kFractionBits)
      return;
    // Multiplying by ten is multiplying by five and shifting less. The spare bits keep the shift from 0 up.
    const auto scaled = [&] {
      const int places = kAllDigits - 1 - exponent_;
      shift_ = kFractionBits - power_of_two - places + kSpareBits;
      gap_ = kPowersOfFive[places] << kSpareBits;
      return Wide{fraction | uint64_t{1} << kFractionBits} * gap_;
    };
    const auto whole_part = [&](Wide product) { return static_cast<uint64_t>(product >> (shift_ & 63)); };
    exponent_ += whole_part(scaled()) >= kPowersOfFive[kAllDigits] << kAllDigits ? 1 : 0;
    const Wide product = scaled();
    whole_ = whole_part(product);
    part_ = static_cast<uint64_t>(product) & ((uint64_t{1} << shift_) - 1);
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
    constexpr uint64_t kUnit = kPowersOfFive[kAllDigits - kCount] << (kAllDigits - kCount);
    const uint64_t below = whole_ / kUnit * kUnit;
    const uint64_t down = (whole_ - below) << shift_ | part_;
    const uint64_t up = (kUnit << shift_) - down;
    const uint64_t error = std::min(down, up);
    return {below + kUnit * static_cast<uint64_t>(down >= up), 2 * error < gap_,
            down != up && 2 * error != gap_};
  }

 private:
  __extension__ using Wide = unsigned __int128;

  static constexpr int kSpareBits = 2;

  // As far as the sums in rounded() fit 64 bits.
  static constexpr auto kPowersOfFive = [] {
    std::array<uint64_t, 23> powers = {1};
    for (size_t index = 1; index < powers.size(); ++index) powers[index] = 5 * powers[index - 1];
    return powers;
  }();

  // The value has its point after kAllDigits digits. What follows the point, and the distance to the next
  // value, are times 2^shift_.
  uint64_t whole_ = 0;
  uint64_t part_ = 0;
  uint64_t gap_ = 0;
  int shift_ = 0;
  int exponent_;
};

}  // namespace pbtool
