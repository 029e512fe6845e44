#include "base/sha256.h"

// The newer interface would link all of OpenSSL into a static binary, and have it read a config file.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

namespace pbtool {

std::string sha256(std::string_view bytes, const std::atomic<bool>& is_abandoned) {
  constexpr size_t kPiece = size_t{1} << 20;
  SHA256_CTX context;
  SHA256_Init(&context);
  for (size_t at = 0; at < bytes.size() && !is_abandoned; at += kPiece)
    SHA256_Update(&context, bytes.data() + at, std::min(kPiece, bytes.size() - at));
  std::string digest(kSha256Size, '\0');
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.data()), &context);
  return digest;
}

}  // namespace pbtool
