#include "base/number_text.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/ascii.h"
#include "base/decimal.h"
#include "base/plain_number.h"

namespace pbtool {
namespace {

// The shortest digits of a finite value, as the text "d.ddde+xx" without its sign.
class Scientific {
 public:
  template <typename Real>
  [[gnu::noinline]] explicit Scientific(Real value) : negative_(std::signbit(value)) {
    const char* end =
        std::to_chars(text_, text_ + kLongest, std::abs(value), std::chars_format::scientific).ptr;
    size_ = static_cast<size_t>(end - text_);
    const char* mark = end[-4] == 'e' ? end - 4 : end - 5;
    for (const char* at = mark + 2; at < end; ++at) exponent_ = exponent_ * 10 + (*at - '0');
    if (mark[1] == '-') exponent_ = -exponent_;
    digits_ = std::max(static_cast<int>(mark - text_) - 1, 1);
  }

  int digits() const { return digits_; }

  // Lays the digits out as %g does with this precision.
  char* write(char* out, int precision) const {
    if (negative_) *out++ = '-';
    if (exponent_ < -4 || exponent_ >= precision) {
      std::memcpy(out, text_, kLongest);
      return out + size_;
    }
    const char* rest = text_ + 2;  // the digits after the first
    if (exponent_ < 0) {
      out = std::copy_n("0.000", 1 - exponent_, out);
      *out++ = text_[0];
      return std::copy_n(rest, digits_ - 1, out);
    }
    *out++ = text_[0];
    if (digits_ - 1 <= exponent_) {
      return std::fill_n(std::copy_n(rest, digits_ - 1, out), exponent_ - (digits_ - 1), '0');
    }
    std::memcpy(out, rest, 16);
    out[exponent_] = '.';
    std::memcpy(out + exponent_ + 1, rest + exponent_, 16);
    return out + digits_;
  }

 private:
  static constexpr size_t kLongest = 24;

  char text_[kLongest + 16] = {};
  size_t size_ = 0;
  int digits_ = 0;
  int exponent_ = 0;
  bool negative_;
};

// Whole numbers with no more digits than the type always holds print the same in every style.
template <typename Real>
bool is_small_whole(Real value) {
  constexpr auto kBound = static_cast<Real>(sizeof(Real) == 4 ? 1e6 : 1e15);
  return std::abs(value) < kBound && value != 0 && static_cast<Real>(static_cast<int64_t>(value)) == value;
}

// Writes the digits without the zeros at their end, the first being worth from 10^-4 to 10^15.
template <typename Real>
[[gnu::always_inline]] inline char* write_plain(char* out, Digits number) {
  __extension__ using Sixteen = unsigned __int128;
  constexpr uint64_t kEight = 100'000'000;
  const int exponent = number.exponent;
  const uint64_t nine = sizeof(Real) == 4 ? number.digits : number.digits / kEight;
  const uint64_t middle = eight_digits(nine % kEight);
  const uint64_t last = sizeof(Real) == 4 ? 0 : eight_digits(number.digits % kEight);
  const int count = last != 0 ? 17 - std::countl_zero(last) / 8 : 9 - std::countl_zero(middle) / 8;
  const Sixteen rest = Sixteen{last | kEightZeros} << 64 | (middle | kEightZeros);
  const auto first = static_cast<char>('0' + nine / kEight);
  // Both layouts, 0.00ddd and dd.ddd, take the same steps. In the first, the point goes after the digits and
  // is not kept.
  const int below_one = exponent >> 31;  // all ones, or zero
  const int whole = exponent & ~below_one;
  std::memcpy(out, "0.000000", 8);  // NOLINT(bugprone-not-null-terminated-result)
  out += (1 - exponent) & below_one;
  *out = first;
  std::memcpy(out + 1, &rest, sizeof rest);
  const int point = 1 + whole + (16 & below_one);
  const Sixteen fraction = rest >> (8 * whole);
  out[point] = '.';
  std::memcpy(out + point + 1, &fraction, sizeof fraction);
  return out + std::max(count, whole + 1) + (count > point ? 1 : 0);
}

// Returns nullptr, for the general way to take over, if there are no digits or they need an exponent.
template <typename Real>
[[gnu::always_inline]] inline char* write_ordinary(char* out, Real value, Digits number, int exponent_limit) {
  if (number.digits == 0 || number.exponent < -4 || number.exponent >= exponent_limit) return nullptr;
  *out = '-';
  return write_plain<Real>(out + (std::signbit(value) ? 1 : 0), number);
}

template <typename Real>
char* shortest(char* out, Real value) {
  if (is_small_whole(value)) return write_signed(out, static_cast<int64_t>(value));
  char* end = write_ordinary(out, value, ScaledReal<Real>::shortest(std::abs(value)), 16);
  return end != nullptr ? end : Scientific(value).write(out, 16);
}

template <typename Real>
char* like_protoc(char* out, Real value) {
  constexpr int kFew = std::numeric_limits<Real>::digits10;
  constexpr int kAll = std::numeric_limits<Real>::max_digits10;
  const auto with_precision = [&](int precision) {
    return std::to_chars(out, out + kNumberRoom, value, std::chars_format::general, precision).ptr;
  };
  if (is_small_whole(value)) return write_signed(out, static_cast<int64_t>(value));
  if (char* end = write_ordinary(out, value, ScaledReal<Real>::few_or_all(std::abs(value)), kFew)) return end;
  if (std::isnan(value)) return std::copy_n("nan", 3, out);
  if (std::isinf(value)) return value < 0 ? std::copy_n("-inf", 4, out) : std::copy_n("inf", 3, out);
  const Scientific number(value);
  if (number.digits() > kFew) return with_precision(kAll);
  // A subnormal's shortest digits are not its rounded ones. protoc takes a subnormal float's underflow on
  // reading back for a failure, and so gives it all digits.
  if (std::fpclassify(value) == FP_SUBNORMAL) return with_precision(sizeof(Real) == 4 ? kAll : kFew);
  return number.write(out, kFew);
}

// A decimal number as significant digits, which may have a point among them, times a power of ten.
struct Decimal {
  bool negative = false;
  std::string_view digits;  // no zero at either end; empty for zero
  int64_t count = 0;        // of digits
  int64_t exponent = 0;     // of the last digit
};

Decimal take_apart(std::string_view text) {
  Decimal number;
  number.negative = text.starts_with('-');
  if (number.negative) text.remove_prefix(1);
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    for (const char c : text.substr(mark)) {
      if (is_digit(c)) number.exponent = std::min(number.exponent * 10 + (c - '0'), int64_t{1} << 50);
    }
    if (text.find('-', mark) != std::string_view::npos) number.exponent = -number.exponent;
    text = text.substr(0, mark);
  }
  const size_t first = text.find_first_not_of("0.");
  if (first == std::string_view::npos) return {.negative = number.negative, .digits = {}};
  const size_t last = text.find_last_not_of("0.");
  const size_t point = std::min(text.find('.'), text.size());
  number.digits = text.substr(first, last - first + 1);
  number.count = static_cast<int64_t>(number.digits.size()) - (first < point && point < last ? 1 : 0);
  number.exponent += static_cast<int64_t>(point) - static_cast<int64_t>(last) - (last < point ? 1 : 0);
  return number;
}

}  // namespace

char* write_long_unsigned(char* out, uint64_t value) {
  out = write_unsigned(out, value / 100'000'000);
  const uint64_t text = eight_digits(value % 100'000'000) | kEightZeros;
  std::memcpy(out, &text, sizeof text);
  return out + sizeof text;
}

char* write_shortest(char* out, double value) { return shortest(out, value); }
char* write_shortest(char* out, float value) { return shortest(out, value); }
char* write_like_protoc(char* out, double value) { return like_protoc(out, value); }
char* write_like_protoc(char* out, float value) { return like_protoc(out, value); }

template <typename Real>
std::optional<Real> parse_real(std::string_view text) {
  Real value = 0;
  const char* end = text.data() + text.size();
  if (!text.empty() && read_plain_real(text.data(), end, value) == end) return value;
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end || error == std::errc::invalid_argument) return std::nullopt;
  if (error == std::errc::result_out_of_range) {
    const Decimal number = take_apart(text);
    value = number.count + number.exponent > 0 ? std::numeric_limits<Real>::infinity() : 0;
    if (number.negative) value = -value;
  }
  return value;
}

template std::optional<float> parse_real(std::string_view);
template std::optional<double> parse_real(std::string_view);

IntegerStatus parse_whole_number(std::string_view text, Integer& result) {
  result.negative = text.starts_with('-');
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (result.negative ? 1 : 0), end, result.magnitude);
  if (stop == end) return error == std::errc() ? IntegerStatus::kOk : IntegerStatus::kTooLarge;

  const Decimal number = take_apart(text);
  if (number.exponent < 0) return IntegerStatus::kFraction;
  uint64_t value = 0;
  const auto shift_in = [&value](int digit) {
    return !__builtin_mul_overflow(value, 10, &value) && !__builtin_add_overflow(value, digit, &value);
  };
  for (const char c : number.digits) {
    if (c != '.' && !shift_in(c - '0')) return IntegerStatus::kTooLarge;
  }
  for (int64_t i = 0; i < number.exponent; ++i) {
    if (!shift_in(0)) return IntegerStatus::kTooLarge;
  }
  result.magnitude = value;
  return IntegerStatus::kOk;
}

}  // namespace pbtool
