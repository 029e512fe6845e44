#include "edit/splice.h"

#include <algorithm>

#include "base/limits.h"
#include "wire/cursor.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// Takes those that lie in `level` off the front of `splices`.
void apply_in_level(Buffer& out, std::string_view level, std::span<const Splice>& splices) {
  const char* at = level.data();
  const char* end = at + level.size();
  while (!splices.empty() && splices[0].lies_in(level)) {
    const Splice& splice = splices[0];
    const bool is_here = splice.level == level.data();
    if (is_here || splice.level <= at) {
      splices = splices.subspan(1);
      if (!is_here || splice.begin < at) continue;
      out.append({std::exchange(at, splice.end), splice.begin});
      if (!splice.is_zero) out.append(splice.bytes);
      continue;
    }
    Cursor cursor({at, end}, Limits::kDeepest);
    WireField field;
    while (cursor.read(field) && field.end < splice.level) {
    }
    const bool is_group = field.type == WireType::kGroup;
    const char* past_tag =
        std::find_if(field.begin, field.end, [](char c) { return static_cast<signed char>(c) >= 0; }) + 1;
    out.append({at, past_tag});
    if (!is_group) out.push(0);
    const size_t start = out.size();
    apply_in_level(out, field.bytes(), splices);
    is_group ? out.append({field.payload + field.value, field.end})
             : close_field(out, field.number, field.type, start);
    at = field.end;
  }
  out.append({at, end});
}

}  // namespace

// At the end of a nested message, what goes inside it comes before what goes after it.
void sort_splices(Splices& splices) {
  const auto is_before = [](const Splice& a, const Splice& b) {
    return std::tie(a.begin, b.level, a.end) < std::tie(b.begin, a.level, b.end);
  };
  if (!std::is_sorted(splices.begin(), splices.end(), is_before))
    std::stable_sort(splices.begin(), splices.end(), is_before);
}

void apply_splices(Buffer& out, std::string_view message, Splices& splices) {
  sort_splices(splices);
  std::span<const Splice> rest = splices;
  apply_in_level(out, message, rest);
}

}  // namespace pbtool
