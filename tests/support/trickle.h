// An input that arrives in given pieces, as from a slow pipe.
#pragma once

#include <algorithm>
#include <deque>
#include <string>

#include "io/input.h"

namespace pbtool::test {

class Trickle final : public Source {
 public:
  explicit Trickle(std::deque<std::string> pieces) : pieces_(std::move(pieces)) {}

  static Input split_at(const std::string& bytes, size_t at) {
    return Input(std::make_unique<Trickle>(std::deque{bytes.substr(0, at), bytes.substr(at)}));
  }

  static Input byte_by_byte(const std::string& bytes) {
    std::deque<std::string> pieces;
    for (const char byte : bytes) pieces.emplace_back(1, byte);
    return Input(std::make_unique<Trickle>(std::move(pieces)));
  }

  bool read(Buffer& out) override {
    if (pieces_.empty()) return false;
    out.append(pieces_.front());
    pieces_.pop_front();
    return true;
  }

  bool is_ready() override { return true; }
  void cancel() override {}

 private:
  std::deque<std::string> pieces_;
};

}  // namespace pbtool::test
