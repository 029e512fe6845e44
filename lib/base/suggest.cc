#include "base/suggest.h"

#include <algorithm>
#include <numeric>

#include "base/format.h"

namespace pbtool {
namespace {

std::string folded(std::string_view name) {
  std::string result = lower_case(name);
  std::erase(result, '_');
  return result;
}

}  // namespace

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> before_last(b.size() + 1);
  std::vector<size_t> last(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::vector<std::string> nearest_names(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string wanted = folded(name);
  size_t best = std::clamp<size_t>(wanted.size() / 3, 1, 3);
  std::vector<std::string> nearest;
  for (const std::string& candidate : candidates) {
    const std::string offered = folded(candidate);
    if (offered.size() > wanted.size() + best || wanted.size() > offered.size() + best) continue;
    const size_t distance = edit_distance(wanted, offered);
    if (distance > best || distance >= wanted.size()) continue;
    if (distance < best) nearest.clear();
    best = distance;
    if (std::find(nearest.begin(), nearest.end(), candidate) == nearest.end()) nearest.push_back(candidate);
  }
  return nearest;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates,
                       std::string_view plural) {
  constexpr size_t kMostListed = 12;
  if (const auto nearest = nearest_names(name, candidates); !nearest.empty()) {
    return format("did you mean {}?", join(nearest, " or "));
  }
  if (candidates.empty() || candidates.size() > kMostListed) return {};
  return format("the {} are {}", plural, join(candidates, ", "));
}

}  // namespace pbtool
