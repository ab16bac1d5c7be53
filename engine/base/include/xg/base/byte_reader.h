// Reads binary data that may be damaged or cut short.
#pragma once

#include <xg/base/span.h>
#include <xg/math/intrinsics.h>

namespace xg {

/// Reading past the end gives zeros and empty spans, and Ok is false from then on, so a caller need check only once.
class ByteReader {
public:
    /// The bytes must outlive the reader, and every span that it returns.
    explicit ByteReader(Bytes from) : rest(from) {}

    bool Ok() const { return ok; }
    /// The bytes not read yet.
    Bytes Rest() const { return rest; }
    size_t Remaining() const { return rest.size(); }
    /// Fails as if the data had run out.
    void Invalidate() {
        rest = {};
        ok = false;
    }

    Bytes Raw(uint64_t size) {
        if (size > rest.size()) {
            Invalidate();
            return {};
        }
        const Bytes taken(rest.data(), size);
        rest = rest.Slice(size);
        return taken;
    }

    /// A value as it lies in memory, which is little-endian. It need not be aligned.
    template <class T>
    T Fixed() {
        struct Unaligned {
            uint8_t bytes[sizeof(T)];
        };
        const Bytes stored = Raw(sizeof(T));
        return ok ? BitCast<T>(*reinterpret_cast<const Unaligned*>(stored.data())) : T();
    }

    /// A whole number in LEB128: seven bits a byte, the lowest first, with the top bit set in all bytes but the last.
    uint64_t Number() {
        uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = Fixed<uint8_t>();
            value |= uint64_t{byte & 0x7Fu} << shift;
            if (byte < 0x80) return value;
        }
        Invalidate();
        return 0;
    }

    /// A Number that fails if it is above the limit.
    uint64_t CountUpTo(uint64_t limit) {
        const uint64_t count = Number();
        if (count <= limit) return count;
        Invalidate();
        return 0;
    }

    /// How many things follow. Each takes at least a byte, so a count that the data cannot hold fails.
    size_t Length() { return CountUpTo(rest.size()); }
    /// A Number, and then that many bytes.
    Bytes Block() { return Raw(Number()); }
    /// A Block as text. It is not checked to be UTF-8.
    StringView Name() { return AsText(Block()); }

private:
    Bytes rest;
    bool ok = true;
};

} // namespace xg
