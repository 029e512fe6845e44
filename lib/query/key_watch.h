// Notices a map key that a path asks for and no record has. The schema cannot catch such a slip, since any
// key fits it.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "query/compiled_path.h"

namespace pbtool {

// What a run has seen of one key. Any thread may use it.
class KeySearch {
 public:
  explicit KeySearch(std::string key) : key_(std::move(key)) {}

  // `maps` leads to the maps that should have the key. Once it is found, this costs nothing.
  void look(Reader& reader, const MessageType& type, const Value& message, const CompiledPath& maps);

  // The warning for the path with this text, if there were records and none had the key.
  std::optional<Diagnostic> failure(std::string_view path) const;

 private:
  void note_other(std::string_view key);

  std::string key_;
  std::atomic<bool> has_looked_ = false;
  std::atomic<bool> is_found_ = false;
  std::mutex mutex_;
  std::set<std::pair<size_t, std::string>> nearest_;  // with their distances from the key
  std::set<std::string, std::less<>> measured_;
};

struct KeyWatch {
  CompiledPath maps;
  KeySearch* search;
};

}  // namespace pbtool
