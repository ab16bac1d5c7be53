// Whole bytes, for headers and lists. What must be small goes through the range coder.
#pragma once

#include <xg/base/byte_reader.h>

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

} // namespace xg::net
