#include "keys.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>

#include <bit>

namespace xg::net {

void StartOpenSsl() {
    const bool started = OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr) == 1;
    XG_ASSERT(started, "OpenSSL cannot start");
}

Result<JoinKey> StretchSecret(StringView secret) {
    // A fixed salt. One sent by the server would not help: an attacker must pose as the server to test guesses, and
    // could then choose it.
    constexpr StringView kSalt = "xge join secret";
    constexpr uint64_t kCost = 1 << 15, kBlockSize = 8, kPasses = 3; // 32 MiB
    constexpr uint64_t kMaxMemory = 64 << 20;
    JoinKey key{};
    if (secret.empty()) return key;
    StartOpenSsl();
    if (EVP_PBE_scrypt(secret.data(), secret.size(), AsBytes(kSalt).data(), kSalt.size(), kCost, kBlockSize, kPasses,
                       kMaxMemory, key.data(), key.size()) != 1)
        return Fail(Code::Failed, "cannot make a key of the join secret: {}", ERR_reason_error_string(ERR_get_error()));
    return key;
}

Token NewToken() {
    StartOpenSsl();
    unsigned char bytes[sizeof(Token)];
    const bool filled = RAND_bytes(bytes, sizeof bytes) == 1;
    XG_ASSERT(filled, "the system has no random numbers");
    return std::bit_cast<Token>(bytes);
}

bool IsSameToken(const Token& a, const Token& b) { return CRYPTO_memcmp(&a, &b, sizeof(Token)) == 0; }

} // namespace xg::net
