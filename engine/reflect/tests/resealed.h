// Damage that a checksum cannot catch, to reach the checks behind it.
#pragma once

#define XXH_INLINE_ALL
#include <xg/base/array.h>
#include <xg/math/random.h>
#include <xxhash.h>

#include <cstring>

namespace test {

inline void Reseal(xg::Array<uint8_t>& bytes) {
    const size_t end = bytes.size() - sizeof(uint64_t);
    const uint64_t checksum = XXH3_64bits(bytes.data(), end);
    std::memcpy(&bytes[end], &checksum, sizeof(checksum));
}

/// Changes one to three bytes of a stored form's contents, and corrects its checksum.
inline xg::Array<uint8_t> DamagedAndResealed(xg::Array<uint8_t> bytes, xg::Random& random) {
    constexpr size_t kHeader = 16;
    const size_t end = bytes.size() - sizeof(uint64_t);
    for (uint64_t left = 1 + random.Next() % 3; left > 0; --left) {
        uint8_t& byte = bytes[kHeader + random.Next() % (end - kHeader)];
        const uint64_t choices[] = {random.Next(), random.Next() % 24, byte + 1u, byte - 1u, 0xFF};
        byte = static_cast<uint8_t>(choices[random.Next() % 5]);
    }
    Reseal(bytes);
    return bytes;
}

} // namespace test
