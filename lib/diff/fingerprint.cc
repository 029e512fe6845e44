#include "diff/fingerprint.h"

#include <cmath>

namespace pbtool {
namespace {

using Shape = Branch::Shape;

uint64_t combined(uint64_t first, uint64_t second) { return mix(mix(first + 1) + second); }

// Zero, the empty string and a message with nothing in it hash to 0, so that they can pass for absent.
class Hasher {
 public:
  Hasher(Tree& tree, const Rules& rules, std::vector<uint64_t>* features)
      : tree_(tree), rules_(rules), paths_(rules.paths()), features_(features) {}

  double magnitude() const { return magnitude_; }

  // `route` stands for the path so far.
  uint64_t of_item(const Item& outer, const PathState& place, uint64_t route) {
    const Item item = rules_.look_inside(tree_, outer, place);
    if (!item.has_branches()) return noted(route, of_scalar(*item.field, item.value()));
    if (const std::optional<Amount> amount = rules_.amount_of(tree_, item, place))
      return noted(route, static_cast<uint64_t>(*amount));
    const Tree::Opened level(tree_, item, rules_.unpacks(tree_, item, place));
    uint64_t sum = 0;
    for (const Branch& branch : level->branches) {
      const PathState inner = paths_.enter_field(place, branch);
      if (rules_.is_ignored(inner)) continue;
      const uint64_t hash = of_branch(*level, branch, inner, combined(route, branch.rank()));
      if (hash != 0 || (branch.shape == Shape::kOne && !branch.is_implicit))
        sum += combined(branch.rank(), hash);
    }
    return sum;
  }

 private:
  uint64_t of_branch(const TreeLevel& level, const Branch& branch, const PathState& place, uint64_t route) {
    if (branch.shape == Shape::kOne) return of_item(level.items[branch.begin], place, route);
    const bool is_ordered =
        branch.shape != Shape::kMap && !rules_.is_unordered(place) && rules_.key_at(place).empty();
    uint64_t hash = 0;
    const auto add = [&](uint64_t element) {
      hash = is_ordered ? combined(hash, element) : hash + mix(element + 1);
    };
    if (branch.shape == Shape::kNumbers) {
      for (const uint64_t bits : level.numbers_of(branch)) add(of_scalar(*branch.field, {"", bits}));
      return noted(route, hash);
    }
    for (size_t at = branch.begin; at < branch.end; ++at) {
      const Item& item = level.items[at];
      const bool is_entry = branch.shape == Shape::kMap;
      const PathState inner = is_entry ? paths_.enter_entry(place, tree_, branch, &level.keys[at], &item)
                                       : paths_.enter_element(place, tree_, std::nullopt, &item);
      if (rules_.is_ignored(inner)) continue;
      const uint64_t key = is_entry ? of_scalar(branch.key_field(), level.keys[at]) : 0;
      add(combined(key, of_item(item, inner, combined(route, key))));
    }
    return hash;
  }

  uint64_t of_scalar(const Field& field, const Value& value) {
    if (field.wire_type == WireType::kLen) {
      const std::string_view text = rules_.scrubbed(value.bytes(), scratch_);
      return text.empty() ? 0 : std::hash<std::string_view>()(text);
    }
    if (!is_real(field) && &field != &Item::json_integer()) return value.bits;
    const double real = real_value(field, value.bits);
    if (!rules_.has_tolerance()) return std::isnan(real) ? 1 : real == 0 ? 0 : bits_of(real);
    if (std::isfinite(real)) magnitude_ += real;
    return 0;
  }

  uint64_t noted(uint64_t route, uint64_t hash) {
    if (features_ != nullptr) features_->push_back(combined(route, hash));
    return hash;
  }

  Tree& tree_;
  const Rules& rules_;
  const PathSet& paths_;
  std::vector<uint64_t>* features_;
  std::string scratch_;
  double magnitude_ = 0;
};

}  // namespace

Fingerprint fingerprint_of(Tree& tree, const Rules& rules, const Item& item, const PathState& place) {
  Hasher hasher(tree, rules, nullptr);
  const uint64_t hash = hasher.of_item(item, place, 0);
  return {hash, std::isfinite(hasher.magnitude()) ? hasher.magnitude() : 0};
}

std::vector<uint64_t> features_of(Tree& tree, const Rules& rules, const Item& item, const PathState& place) {
  constexpr size_t kMostFeatures = 64;
  constexpr size_t kPiece = 3;
  std::vector<uint64_t> features;
  features.reserve(kMostFeatures);
  if (item.field->domain == Domain::kString) {
    const std::string_view text = item.bytes().substr(0, 4 * kMostFeatures);
    for (size_t at = 0; at + kPiece <= text.size(); ++at)
      features.push_back(std::hash<std::string_view>()(text.substr(at, kPiece)));
  } else {
    Hasher(tree, rules, &features).of_item(item, place, 0);
  }
  std::sort(features.begin(), features.end());
  return {features.begin(),
          features.begin() + static_cast<ptrdiff_t>(std::min(features.size(), kMostFeatures))};
}

}  // namespace pbtool
