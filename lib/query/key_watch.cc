#include "query/key_watch.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"

namespace pbtool {

// Damage is left to those who would meet it whether or not the key has been found.
void KeySearch::look(Reader& reader, const MessageType& type, const Value& message,
                     const CompiledPath& maps) {
  if (is_found_) return;
  has_looked_ = true;
  const Reader::Quiet quiet(reader);
  try {
    maps.find(reader, type, message, [this](const Match& match) {
      if (match.map == nullptr || match.field->map_key().domain != Domain::kString) return;
      const std::lock_guard lock(mutex_);
      match.map->for_each_entry([this](const Value& key, const Value&) {
        key.bytes() == key_ ? void(is_found_ = true) : note_other(key.bytes());
      });
    });
  } catch (const Error&) {
    return;
  }
}

// What is kept does not depend on the order in which the keys come.
void KeySearch::note_other(std::string_view key) {
  constexpr size_t kMostNearest = 50;
  constexpr size_t kMostMeasured = 10'000;
  constexpr size_t kLongestKey = 300;
  if (key.size() > kLongestKey || measured_.contains(key)) return;
  if (measured_.size() < kMostMeasured) measured_.emplace(key);
  nearest_.emplace(edit_distance(lower_case(key), lower_case(key_)), key);
  if (nearest_.size() > kMostNearest) nearest_.erase(std::prev(nearest_.end()));
}

std::optional<Diagnostic> KeySearch::failure(std::string_view path) const {
  if (is_found_ || !has_looked_) return std::nullopt;
  Diagnostic warning = {.cause = format("no record that was read has the key {}", quote(key_))};
  if (path != key_) warning.cause += format(", which the path {} asks for", path);
  if (nearest_.empty()) return warning;
  std::vector<std::string> keys;
  for (const auto& [distance, key] : nearest_) keys.push_back(key);
  const std::vector<std::string> near = nearest_names(key_, keys);
  warning.remedy = near.empty() ? format("the nearest one is {}", quote(keys.front()))
                                : format("did you mean {}?", quote(near.front()));
  return warning;
}

}  // namespace pbtool
