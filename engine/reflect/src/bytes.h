// The primitives of every binary form.
#pragma once

#include "values.h"

#include <xg/base/byte_reader.h>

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
    /// As ByteReader::Number reads it.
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
