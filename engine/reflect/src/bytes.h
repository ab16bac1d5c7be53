// The primitives of every binary form.
#pragma once

#include "values.h"

namespace xg::internal {

class ByteWriter {
public:
    explicit ByteWriter(Array<uint8_t>& to) : out(to) {}

    size_t Size() const { return out.size(); }
    void Raw(const void* data, size_t size) {
        if (size) std::memcpy(Extend(out, size), data, size);
    }
    template <class T>
    void Fixed(T value) {
        Raw(&value, sizeof(T));
    }
    /// Seven bits a byte, the lowest first.
    void Count(uint64_t value) {
        for (; value >= 0x80; value >>= 7) Fixed(static_cast<uint8_t>(value | 0x80));
        Fixed(static_cast<uint8_t>(value));
    }
    void Block(Bytes bytes) {
        Count(bytes.size());
        Raw(bytes.data(), bytes.size());
    }
    void Name(StringView text) { Block(AsBytes(text)); }

private:
    Array<uint8_t>& out;
};

/// Past the end it gives zeros and stops being Ok.
class ByteReader {
public:
    explicit ByteReader(Bytes from) : rest(from) {}

    bool Ok() const { return ok; }
    size_t Remaining() const { return rest.size(); }
    bool Invalidate() {
        rest = {};
        return ok = false;
    }

    Bytes Raw(uint64_t size) {
        if (size > rest.size()) {
            Invalidate();
            return Bytes();
        }
        return std::exchange(rest, rest.Slice(size)).Slice(0, size);
    }
    template <class T>
    T Fixed() {
        const Bytes bytes = Raw(sizeof(T));
        return ok ? Load<T>(bytes.data()) : T();
    }
    uint64_t Count() {
        uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = Fixed<uint8_t>();
            value |= uint64_t{byte & 0x7Fu} << shift;
            if (byte < 0x80) return value;
        }
        return Invalidate();
    }
    uint64_t CountUpTo(uint64_t limit) {
        const uint64_t count = Count();
        return count <= limit ? count : Invalidate();
    }
    /// How many things follow, each of which takes at least a byte.
    size_t Length() { return CountUpTo(rest.size()); }
    Bytes Block() { return Raw(Count()); }
    StringView Name() { return AsText(Block()); }

private:
    Bytes rest;
    bool ok = true;
};

/// A stored form is four letters, a version, the length of its contents, the contents, and a checksum of all that.
struct Envelope {
    StringView magic;
    uint32_t version;
    StringView what;

    /// Returns what to give to Seal, after writing the contents.
    size_t Begin(Array<uint8_t>& out) const;
    static void Seal(Array<uint8_t>& out, size_t start);
    Result<Bytes> Open(Bytes bytes) const;
    Error Malformed() const { return Fail(Code::InvalidData, "the {} is malformed", what); }
};

uint64_t HashBytes(const void* data, size_t size, uint64_t seed = 0);

} // namespace xg::internal
