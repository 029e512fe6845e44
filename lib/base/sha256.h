// SHA-256, from OpenSSL.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

namespace pbtool {

constexpr size_t kSha256Size = 32;

// It gives up, with a result that means nothing, soon after another thread has set `is_abandoned`.
std::string sha256(std::string_view bytes, const std::atomic<bool>& is_abandoned = false);

}  // namespace pbtool
