// What packets carry: states from the server, and input from a client.
#pragma once

#include "delta.h"

namespace xg::net {

struct UpdateHeader {
    uint32_t tick = 0;
    /// The client's latest frame of input that the server had played by then. Zero in a tick's later packets, which
    /// say nothing about what the client owns.
    uint32_t input = 0;
    /// The client has acknowledged everything that there was when it joined.
    bool isComplete = false;

    void Write(Buffer& out) const {
        PutNumber(out, uint64_t{tick} * 2 + isComplete);
        PutNumber(out, input);
    }
    static UpdateHeader Read(ByteReader& in) {
        const uint64_t first = in.Number();
        return {static_cast<uint32_t>(first / 2), static_cast<uint32_t>(in.Number()), first % 2 == 1};
    }
};

/// Comes before each object's state.
struct EntryHeader {
    uint32_t id = 0;
    bool isRemoval = false, isExact = false;
    /// As in Baseline; zero for none.
    uint32_t age = 0, gap = 0;
};

/// The entries of an update. Each header is coded against the one before, since objects have much the same history.
template <class Stream>
struct EntryCoder {
    EntryCoder(Stream& coder, const KnownStrings& strings) : stream(coder), states(coder, strings) {}

    bool CodeMore(bool more) { return stream.Bit(moreOdds, more); }

    EntryHeader CodeHeader(EntryHeader header) {
        const bool goesBack = stream.Bit(back, header.id <= last.id);
        const uint32_t from = goesBack ? 0 : last.id + 1;
        last.id = header.id = from + static_cast<uint32_t>(stream.Number(idGap, header.id - from));
        if ((header.isRemoval = stream.Bit(removal, header.isRemoval))) return header;
        header.isExact = stream.Bit(exact, header.isExact);
        const auto code = [&](Odds& differs, NumberOdds& odds, uint32_t& usual, uint32_t value) {
            return stream.Bit(differs, value != usual) ? static_cast<uint32_t>(stream.Number(odds, value)) : usual;
        };
        header.age = code(ageDiffers, age, last.age, header.age);
        header.gap = header.age == 0 ? 0 : code(gapDiffers, gap, last.gap, header.gap);
        // Most objects that move have the youngest baseline, so one that does not should not displace it.
        if (last.age == 0 || (header.age != 0 && header.age < last.age)) last.age = header.age;
        if (header.age == last.age) last.gap = header.gap;
        return header;
    }

    Stream& stream;
    DeltaCoder<Stream> states;
    EntryHeader last;
    Odds moreOdds, back, removal, exact, ageDiffers, gapDiffers;
    NumberOdds idGap, age, gap;
};

/// The FromOwner fields of what a client owns, in one of its ticks.
struct InputFrame {
    struct Item {
        uint32_t id = 0;
        State state{.form = Form::Input};
    };
    uint32_t number = 0;
    std::vector<Item> items;
};

/// Each packet repeats the latest frames, so that one lost costs nothing.
inline constexpr size_t kFramesInPacket = 8, kMaxInputItems = 64, kMaxInputBytes = 4096;

/// Frames with numbers in a row, the oldest first. False when decoding fails.
template <class Stream, class Frames>
bool CodeFrames(Stream& stream, const Schema& schema, Frames& frames) {
    DeltaCoder coder(stream, schema.strings);
    NumberOdds itemCount, idChange;
    uint32_t number = static_cast<uint32_t>(stream.Bits(32, frames.empty() ? 0 : frames.front().number));
    const uint64_t count = stream.Bits(3, frames.size() - 1) + 1;
    if constexpr (Stream::kReads) frames.resize(count);
    const InputFrame* before = nullptr;
    for (auto& frame : frames) {
        const uint64_t items = stream.Number(itemCount, frame.items.size());
        if (items > kMaxInputItems) return false;
        if constexpr (Stream::kReads) frame = {number++, std::vector<InputFrame::Item>(items)};
        for (size_t index = 0; index < items; ++index) {
            auto& item = frame.items[index];
            const auto* earlier = before && index < before->items.size() ? &before->items[index] : nullptr;
            const uint64_t base = earlier ? earlier->id : 0, id = base + stream.Signed(idChange, item.id - base);
            if constexpr (Stream::kReads) item.id = static_cast<uint32_t>(id);
            coder.CodeState(schema, item.state, {earlier ? &earlier->state : nullptr});
            if constexpr (Stream::kReads)
                if (stream.Failed()) return false;
        }
        before = &frame;
    }
    return true;
}

} // namespace xg::net
