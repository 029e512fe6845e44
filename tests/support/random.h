// Seeded random choices that are the same on every platform.
#pragma once

#include <cstdint>
#include <random>
#include <string>

namespace pbtool::test {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  size_t below(size_t bound) { return bits() % bound; }
  bool one_in(size_t odds) { return below(odds) == 0; }

  // Of every magnitude and both signs.
  uint64_t number() {
    const size_t shift = below(64);
    const uint64_t magnitude = one_in(8) ? 0 : bits() >> shift;
    return one_in(4) ? 0 - magnitude : magnitude;
  }

  std::string bytes(size_t longest) {
    std::string result(below(longest + 1), '\0');
    for (char& byte : result) byte = static_cast<char>(bits());
    return result;
  }

  // UTF-8, with the characters that printers have to think about.
  std::string text() {
    static const char* const kPieces[] = {
        "a",    "word ", "0123456789abcdef", "\"",   "'",    "\\",  "\n", "\t", "\x01",
        "\x7f", "é",     "\xc2\x9b",         "螺丝", "🙂", "---", "#",  "{"};
    std::string result;
    for (size_t count = below(one_in(10) ? 60 : 5); count > 0; --count)
      result += kPieces[below(std::size(kPieces))];
    return result;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace pbtool::test
