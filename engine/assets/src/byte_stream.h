// Little-endian streams whose arrays are aligned, so that a reader can point into them instead of copying.
#pragma once

#include <xg/base/byte_reader.h>

#include <cstring>
#include <vector>

namespace xg::assets {

inline constexpr size_t kArrayAlignment = 16;

constexpr size_t AlignArray(size_t offset) { return (offset + kArrayAlignment - 1) & ~(kArrayAlignment - 1); }

/// Values and array items must have no padding, or the same asset would not cook to the same bytes.
struct ByteWriter {
    std::vector<uint8_t> bytes;

    void Append(Bytes more) { bytes.insert(bytes.end(), more.begin(), more.end()); }
    template <class T>
    void Value(const T& value) {
        Append(AsBytes(Span<const T>(&value, 1)));
    }
    template <class T>
    void Items(Span<const T> items) {
        Value(uint64_t{items.size()});
        bytes.resize(AlignArray(bytes.size()));
        Append(AsBytes(items));
    }
    void Text(StringView text) {
        Value(uint64_t{text.size()});
        Append(AsBytes(text));
    }
};

/// Reads what ByteWriter wrote. A value that is past the end stays as it was.
class CookedReader : private ByteReader {
public:
    explicit CookedReader(Bytes from, size_t offset = 0) : ByteReader(from.Slice(offset)), totalSize(from.size()) {}

    using ByteReader::Ok;
    using ByteReader::Remaining;

    template <class T>
    void Value(T& value) {
        if (const Bytes stored = Raw(sizeof(T)); Ok()) std::memcpy(&value, stored.data(), sizeof(T));
    }
    /// How many things follow, each of at least `itemSize` bytes. A count that the data cannot hold fails.
    uint64_t Count(size_t itemSize = 1) {
        const auto count = Fixed<uint64_t>();
        if (count > Remaining() / itemSize) Invalidate();
        return Ok() ? count : 0;
    }
    template <class T>
    void Items(Span<const T>& items) {
        const uint64_t count = Count(sizeof(T));
        const size_t offset = totalSize - Remaining();
        Raw(AlignArray(offset) - offset);
        const Bytes stored = Raw(count * sizeof(T));
        items = {reinterpret_cast<const T*>(stored.data()), stored.size() / sizeof(T)};
    }
    void Text(StringView& text) { text = AsText(Raw(Count())); }

private:
    size_t totalSize;
};

} // namespace xg::assets
