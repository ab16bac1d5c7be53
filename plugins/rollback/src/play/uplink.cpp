#include "uplink.h"

#include <xg/math/scalar.h>

#include <algorithm>
#include <cmath>

namespace xg::rollback {
namespace {

/// Headers alone would pass the budget at a packet for each tick.
constexpr double kPacketInterval = 0.028, kQuietInterval = 0.1;
/// Of DTLS and UDP, with IPv4 and with IPv6. The budget holds for either.
constexpr size_t kHeaderBytes = 57, kLargestHeaderBytes = 77;
constexpr size_t kUsualInputBytes = 24, kMostInputBytes = 1024, kMostInputsKept = 128, kMostTicksResent = 16;
/// More of the stream than this is a transfer, which goes in packets of its own and outside the budget.
constexpr size_t kUsualStreamBytes = 96, kMostBulkPackets = 8;

} // namespace

void Uplink::Receive(double seconds) {
    now += seconds;
    silence += Min(seconds, 0.25);
    carrier->Poll(now, [&](const Peer&, Bytes packet) { TakePacket(packet); });
}

void Uplink::TakePacket(Bytes bytes) {
    ByteReader packet(bytes);
    const auto flags = packet.Fixed<uint8_t>();
    if ((flags & kMarkBits) != kMark) return;
    if (flags & kUnknown) {
        isForgotten = resumesAs.has_value();
        return;
    }
    const auto stamp = packet.Fixed<uint16_t>();
    const auto heldMs = packet.Fixed<uint8_t>();
    const auto clockAtStamp = packet.Fixed<uint32_t>();
    const uint64_t next = Widen(packet.Fixed<uint16_t>(), 16, NextInput());
    stream.ReadHeader(packet, now);
    stream.ReadBytes(packet);
    if (!packet.Ok()) return;

    silence = 0;
    resumesAs.reset();
    if (next >= relayNext && next <= NextInput()) {
        relayNext = next;
        relayLacksInput = (flags & kLacksInput) != 0;
    }
    NoteEcho(stamp, heldMs, flags & kClockRuns ? std::optional(clockAtStamp) : std::nullopt);
}

void Uplink::NoteEcho(uint16_t stamp, uint8_t heldMs, std::optional<uint32_t> clockAtStamp) {
    if (heldMs == UINT8_MAX && roundTrip) return; // it is old news
    const double ago = static_cast<uint16_t>(static_cast<uint64_t>(now * 1000) - stamp) / 1000.0;
    // A packet that waited for this machine says little about the link, so a longer time counts for less.
    const double measured = Clamp(ago - heldMs / 1000.0, 0.0, 2.0), known = roundTrip.value_or(measured);
    roundTrip = known + (measured - known) * (measured < known ? 0.1 : 0.02);

    if (!clockAtStamp) return clockOffset.reset();
    const double offset = *clockAtStamp / 16.0 - (now - ago) * tickRate, earlier = clockOffset.value_or(offset);
    clockOffset = std::abs(offset - earlier) > 0.5 * tickRate ? offset : earlier + (offset - earlier) * 0.05;
}

std::optional<double> Uplink::ArrivalTick() const {
    return clockOffset ? std::optional(now * tickRate + *clockOffset) : std::nullopt;
}

void Uplink::AddInput(uint64_t tick, Buffer frames) {
    if (inputs.empty() || tick != NextInput()) {
        inputs.clear();
        firstInput = tick;
        runStart = tick;
    }
    inputs.push_back(std::move(frames));
    for (; inputs.size() > kMostInputsKept; inputs.pop_front()) ++firstInput;
}

void Uplink::ForgetInput() {
    inputs.clear();
    firstInput = 0;
    relayNext = 0;
    sentUpTo = {};
    clockOffset.reset();
}

Writer Uplink::EncodeInput(uint64_t first, bool isFromNothing) const {
    Writer encoded;
    encoded.Fixed(static_cast<uint16_t>(first)).Fixed(static_cast<uint8_t>(NextInput() - first));
    for (auto index = static_cast<size_t>(first - firstInput); index < inputs.size(); ++index) {
        const bool isFirst = index == first - firstInput;
        WriteChanges(encoded, isFirst && isFromNothing ? Bytes() : Bytes(inputs[index - 1]), inputs[index]);
    }
    return encoded;
}

/// Each packet repeats the ticks of the one before, and of more while that is cheap. If they are all lost, the relay
/// asks for the input from nothing.
uint8_t Uplink::ChooseInput(Writer& encoded) {
    if (inputs.empty() || relayNext >= NextInput()) return 0;
    std::shift_right(sentUpTo.begin(), sentUpTo.end(), 1);
    sentUpTo[0] = NextInput();
    const bool isStalled = sentUpTo[2] == NextInput();
    if (!relayLacksInput && !isStalled && relayNext > Max(runStart, firstInput)) {
        encoded = EncodeInput(Max(relayNext, sentUpTo[3]), false);
        if (encoded.bytes.size() > kUsualInputBytes) encoded = EncodeInput(Max(relayNext, sentUpTo[2]), false);
        if (encoded.bytes.size() <= kMostInputBytes) return kHasInput;
    }
    const uint64_t oldest = Max(firstInput, NextInput() - Min<uint64_t>(NextInput(), kMostTicksResent));
    for (uint64_t first = Max(relayNext, oldest); first < NextInput(); ++first) {
        encoded = EncodeInput(first, true);
        if (encoded.bytes.size() <= kMostInputBytes) return kHasInput | kFromNothing;
    }
    encoded = {};
    return 0;
}

size_t Uplink::SendPacket(uint8_t flags, Bytes input, size_t mostOfStream) {
    Writer packet;
    packet.Fixed(static_cast<uint8_t>(kMark | flags | (resumesAs ? kResumes : 0)));
    if (resumesAs) packet.Fixed(*resumesAs);
    packet.Fixed(static_cast<uint16_t>(static_cast<uint64_t>(now * 1000)));
    stream.WriteHeader(packet);
    packet.Raw(input);
    stream.WriteBytes(packet, Min(mostOfStream, kMaxPacketBytes - packet.bytes.size()), now);
    carrier->Send({}, packet.bytes);
    bytesSent += packet.bytes.size() + kHeaderBytes;
    return packet.bytes.size();
}

void Uplink::Flush() {
    // Until it is answered, the transport may still be shaking hands and dropping what it is given.
    if (!roundTrip && now >= sentAt + kQuietInterval) stream.RepeatIfWithin(kMaxPacketBytes);
    for (size_t count = 0; count < kMostBulkPackets && stream.Due(now) > kUsualStreamBytes; ++count) {
        SendPacket(0, {}, kMaxPacketBytes);
        if (!roundTrip) sentAt = now;
    }

    const bool isBusy = (!inputs.empty() && relayNext < NextInput()) || stream.OwesHeader() || stream.Due(now) > 0;
    if (now < sentAt + (isBusy ? kPacketInterval : kQuietInterval) || !budget.IsLeft(now)) return;
    sentAt = now;
    Writer input;
    const uint8_t flags = ChooseInput(input);
    const size_t size = SendPacket(flags, input.bytes, kUsualStreamBytes + Stream::kOffsetBytes);
    budget.Spend(static_cast<double>(size + kLargestHeaderBytes));
}

void Uplink::Leave() {
    stream.Send(Writer(ToRelay::Leave));
    for (int copy = 0; copy < 3; ++copy) {
        stream.RepeatIfWithin(kMaxPacketBytes - 32);
        SendPacket(0, {}, kMaxPacketBytes);
    }
}

void Uplink::Resume(const SeatToken& token) {
    carrier->Close({});
    resumesAs = token;
}

void Uplink::Restart() {
    carrier->Close({});
    resumesAs.reset();
    roundTrip.reset();
    isForgotten = false;
    stream = {};
    ForgetInput();
}

} // namespace xg::rollback
