// A binary range coder whose odds adapt. The encoder and the decoder take the same calls, so one template describes a
// format to both: the encoder returns the value that it was given, and the decoder ignores it and returns what it read.
#pragma once

#include "bytes.h"

#include <algorithm>
#include <bit>

namespace xg::net {

/// How often a bit has been zero. Every packet starts afresh, as any may be lost, so the first few count for most.
struct Odds {
    static constexpr int kBits = 12, kOne = 1 << kBits;
    uint16_t zero = kOne / 2;
    uint16_t seen = 0;

    void Learn(bool bit) {
        constexpr int kMargin = 16;
        static constexpr int kWeights[] = {128, 85, 64, 51, 43, 37, 32, 28, 26, 23, 21, 20,
                                           18,  17, 16, 15, 14, 13, 12, 11, 10, 9,  8};
        zero = static_cast<uint16_t>(zero + ((bit ? kMargin : kOne - kMargin) - zero) * kWeights[seen] / 256);
        seen += seen + 1u < std::size(kWeights);
    }
};

/// For the length of a number in bits, counted out one by one up to a point.
struct NumberOdds {
    static constexpr int kCounted = 9;
    Odds longer[kCounted];
};

template <class Self>
class Coder {
public:
    /// Up to 64 bits, each as likely to be set as not.
    uint64_t Bits(int count, uint64_t value) {
        uint64_t result = 0;
        while (count > 0) {
            const int part = std::min(count, 8);
            count -= part;
            result |= uint64_t{self().Few(part, static_cast<uint32_t>(value >> count) & ((1u << part) - 1))} << count;
        }
        return result;
    }

    uint64_t Number(NumberOdds& odds, uint64_t value) {
        const int actual = static_cast<int>(std::bit_width(value));
        int length = 0;
        while (length < NumberOdds::kCounted && self().Bit(odds.longer[length], actual > length)) ++length;
        if (length == NumberOdds::kCounted) length = std::min(length + static_cast<int>(Bits(6, actual - length)), 64);
        return length == 0 ? 0 : uint64_t{1} << (length - 1) | Bits(length - 1, value);
    }

    /// A difference, which wraps.
    uint64_t Signed(NumberOdds& odds, uint64_t value) {
        const bool negative = value >> 63;
        const uint64_t size = Number(odds, negative ? 0 - value : value);
        return size != 0 && Bits(1, negative) ? 0 - size : size;
    }

    /// How much has been coded, to within a bit.
    size_t BitCount() const { return shifted * 8 + std::countl_zero(range); }

protected:
    static constexpr uint32_t kLeastRange = 1 << 24;
    uint32_t range = UINT32_MAX;
    size_t shifted = 0;

private:
    Self& self() { return static_cast<Self&>(*this); }
};

/// Appends to a buffer. A copy of it is a point to go back to.
class Encoder : public Coder<Encoder> {
public:
    static constexpr bool kReads = false;

    explicit Encoder(Buffer& buffer) : out(&buffer), written(buffer.size()) {}

    bool Bit(Odds& odds, bool bit) {
        const uint32_t bound = (range >> Odds::kBits) * odds.zero;
        low += bit ? bound : 0;
        range = bit ? range - bound : bound;
        odds.Learn(bit);
        Widen();
        return bit;
    }
    uint32_t Few(int count, uint32_t value) {
        range >>= count;
        low += uint64_t{value} * range;
        Widen();
        return value;
    }

    void GoBackTo(const Encoder& earlier) {
        *this = earlier;
        out->resize(written);
    }

    /// Picks the number in the range that ends in three zero bytes, which the decoder supplies.
    void Finish() {
        low = (low + kLeastRange - 1) & ~uint64_t{kLeastRange - 1};
        Shift();
        Shift();
    }

    void Reject() {}

private:
    void Widen() {
        for (; range < kLeastRange; range <<= 8, ++shifted) Shift();
    }

    /// The latest byte, and any 0xff after it, are held back until no carry can reach them.
    void Shift() {
        if (low < 0xff000000 || low > UINT32_MAX || heldCount == 0) {
            const auto carry = static_cast<uint8_t>(low >> 32);
            for (; heldCount > 0; --heldCount, held = 0xff) out->push_back(static_cast<uint8_t>(held + carry));
            held = static_cast<uint8_t>(low >> 24);
            written = out->size();
        }
        ++heldCount;
        low = (low & 0xffffff) << 8;
    }

    Buffer* out;
    size_t written;
    uint64_t low = 0;
    uint8_t held = 0;
    uint32_t heldCount = 0;
};

class Decoder : public Coder<Decoder> {
public:
    static constexpr bool kReads = true;

    explicit Decoder(Bytes source) : in(source) {
        for (size_t at = 0; at < 4; ++at) code = code << 8 | ByteAt(at);
    }

    bool Bit(Odds& odds, bool) {
        const uint32_t bound = (range >> Odds::kBits) * odds.zero;
        const bool bit = code >= bound;
        code -= bit ? bound : 0;
        range = bit ? range - bound : bound;
        odds.Learn(bit);
        Widen();
        return bit;
    }
    uint32_t Few(int count, uint32_t) {
        range >>= count;
        const uint32_t value = std::min(code / range, (1u << count) - 1);
        code -= value * range;
        Widen();
        return value;
    }

    void Reject() { rejected = true; }
    size_t BytesLeft() const { return in.size() - std::min(shifted, in.size()); }
    bool Failed() const { return rejected || shifted >= in.size(); }
    /// It has read all that an encoder wrote, and no more.
    bool IsComplete() const { return !rejected && shifted + 1 == in.size(); }

private:
    uint8_t ByteAt(size_t at) const { return at < in.size() ? in[at] : 0; }
    void Widen() {
        for (; range < kLeastRange; range <<= 8) code = code << 8 | ByteAt(4 + shifted++);
    }

    Bytes in;
    uint32_t code = 0;
    bool rejected = false;
};

} // namespace xg::net
