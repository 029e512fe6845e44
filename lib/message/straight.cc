#include "message/straight.h"

#include <algorithm>

namespace pbtool {

bool StraightPrinting::sort_entries(const Field& map, size_t first) {
  const auto less = [domain = map.map_key().domain](const Entry& a, const Entry& b) {
    return key_less(domain, a.key, b.key);
  };
  std::sort(entries_.begin() + first, entries_.end(), less);
  return std::adjacent_find(entries_.begin() + first, entries_.end(), std::not_fn(less)) == entries_.end();
}

}  // namespace pbtool
