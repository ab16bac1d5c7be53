// Whole bytes, for headers and lists. What must be small goes through the range coder.
#pragma once

#include <xg/base/span.h>

#include <vector>

namespace xg::net {

using Buffer = std::vector<uint8_t>;

inline uint64_t ZigZag(int64_t value) { return static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63); }
inline int64_t UnZigZag(uint64_t value) { return static_cast<int64_t>(value >> 1 ^ (0 - (value & 1))); }

template <class Out>
void PutNumber(Out& out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) out.push_back(static_cast<uint8_t>(value | 0x80));
    out.push_back(static_cast<uint8_t>(value));
}

template <class Out>
void PutShort(Out& out, uint32_t value) {
    out.push_back(static_cast<uint8_t>(value));
    out.push_back(static_cast<uint8_t>(value >> 8));
}

template <class Out>
void PutBytes(Out& out, Bytes bytes) {
    out.insert(out.end(), bytes.begin(), bytes.end());
}

/// Past the end it gives zeros, and remembers that it failed.
struct ByteReader {
    Bytes rest;
    bool failed = false;

    Bytes Take(uint64_t count) {
        failed |= count > rest.size();
        const Bytes taken = rest.Slice(0, failed ? 0 : count);
        rest = rest.Slice(count);
        return taken;
    }
    uint8_t Byte() {
        const Bytes taken = Take(1);
        return taken.empty() ? 0 : taken[0];
    }
    uint16_t Short() {
        const uint8_t low = Byte();
        return static_cast<uint16_t>(low | Byte() << 8);
    }
    uint64_t Number() {
        uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const uint8_t byte = Byte();
            value |= static_cast<uint64_t>(byte & 0x7f) << shift;
            if (byte < 0x80) return value;
        }
        failed = true;
        return 0;
    }
};

} // namespace xg::net
