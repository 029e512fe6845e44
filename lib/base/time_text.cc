#include "base/time_text.h"

#include <chrono>
#include <cstdlib>

#include "base/ascii.h"

namespace pbtool {
namespace {

namespace chrono = std::chrono;

void put_digits(char* at, int width, int64_t value) {
  for (int i = width - 1; i >= 0; --i, value /= 10) at[i] = static_cast<char>('0' + value % 10);
}

void append_fraction(std::string& text, int32_t nanos, std::optional<int> digits) {
  const int count = digits.value_or(nanos == 0 ? 0 : nanos % 1'000'000 == 0 ? 3 : nanos % 1000 == 0 ? 6 : 9);
  if (count == 0) return;
  char fraction[9];
  put_digits(fraction, 9, nanos);
  text += '.';
  text.append(fraction, static_cast<size_t>(count));
}

// Whether `text` starts with `pattern`, in which 0 stands for any digit.
bool has_shape(std::string_view text, std::string_view pattern) {
  if (text.size() < pattern.size()) return false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '0' ? !is_digit(text[i]) : text[i] != pattern[i]) return false;
  }
  return true;
}

int digits_at(std::string_view text, size_t start, size_t width) {
  int value = 0;
  for (const char c : text.substr(start, width)) value = value * 10 + (c - '0');
  return value;
}

// Takes a point and one to nine digits, if there is a point, off the front of `text`.
std::optional<int32_t> take_fraction(std::string_view& text) {
  if (!text.starts_with('.')) return 0;
  size_t count = 0;
  while (count + 1 < text.size() && is_digit(text[count + 1])) ++count;
  if (count == 0 || count > 9) return std::nullopt;
  int32_t nanos = digits_at(text, 1, count);
  for (size_t i = count; i < 9; ++i) nanos *= 10;
  text.remove_prefix(count + 1);
  return nanos;
}

// Seconds east of UTC.
std::optional<int> parse_zone(std::string_view text) {
  if (text == "Z") return 0;
  if (text.size() != 6 || !(has_shape(text, "+00:00") || has_shape(text, "-00:00"))) return std::nullopt;
  const int hours = digits_at(text, 1, 2);
  const int minutes = digits_at(text, 4, 2);
  if (hours > 23 || minutes > 59) return std::nullopt;
  return (hours * 3600 + minutes * 60) * (text[0] == '-' ? -1 : 1);
}

}  // namespace

std::string timestamp_text(Time time, std::optional<int> fraction_digits) {
  const chrono::sys_seconds point{chrono::seconds(time.seconds)};
  const auto day = chrono::floor<chrono::days>(point);
  const chrono::year_month_day date(day);
  const int64_t second = (point - day).count();
  std::string text = "0000-00-00T00:00:00";
  put_digits(text.data(), 4, static_cast<int>(date.year()));
  put_digits(&text[5], 2, static_cast<unsigned>(date.month()));
  put_digits(&text[8], 2, static_cast<unsigned>(date.day()));
  put_digits(&text[11], 2, second / 3600);
  put_digits(&text[14], 2, second / 60 % 60);
  put_digits(&text[17], 2, second % 60);
  append_fraction(text, time.nanos, fraction_digits);
  return text + 'Z';
}

std::optional<Time> parse_timestamp(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00";
  if (!has_shape(text, kShape)) return std::nullopt;
  const auto date = chrono::year(digits_at(text, 0, 4)) / digits_at(text, 5, 2) / digits_at(text, 8, 2);
  const int64_t hour = digits_at(text, 11, 2);
  const int64_t minute = digits_at(text, 14, 2);
  const int64_t second = digits_at(text, 17, 2);
  text.remove_prefix(kShape.size());
  const std::optional<int32_t> nanos = take_fraction(text);
  const std::optional<int> zone = parse_zone(text);
  if (!date.ok() || hour > 23 || minute > 59 || second > 59 || !nanos || !zone) return std::nullopt;
  const int64_t days = chrono::sys_days(date).time_since_epoch().count();
  const int64_t seconds = days * 86400 + hour * 3600 + minute * 60 + second - *zone;
  if (seconds < kEarliestTimestamp || seconds > kLatestTimestamp) return std::nullopt;
  return Time{seconds, *nanos};
}

std::string duration_text(Time time) {
  std::string text = time.seconds < 0 || time.nanos < 0 ? "-" : "";
  text += std::to_string(std::abs(time.seconds));
  append_fraction(text, std::abs(time.nanos), std::nullopt);
  return text + 's';
}

std::optional<Time> parse_duration(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (!has_shape(text, "0")) return std::nullopt;
  int64_t seconds = 0;
  for (; has_shape(text, "0"); text.remove_prefix(1)) {
    seconds = seconds * 10 + (text[0] - '0');
    if (seconds > kLongestDuration) return std::nullopt;
  }
  const std::optional<int32_t> nanos = take_fraction(text);
  if (!nanos || text != "s") return std::nullopt;
  return negative ? Time{-seconds, -*nanos} : Time{seconds, *nanos};
}

}  // namespace pbtool
