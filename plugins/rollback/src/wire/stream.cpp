#include "stream.h"

#include <xg/math/scalar.h>

namespace xg::rollback {
namespace {

constexpr size_t kWindowBytes = 128 << 10, kMaxEarlyPackets = 128;
constexpr double kResendSeconds = 0.3;
constexpr uint32_t kOffsetBits = 24;

void WriteOffset(Writer& packet, uint64_t offset) {
    packet.Fixed(static_cast<uint16_t>(offset)).Fixed(static_cast<uint8_t>(offset >> 16));
}

uint64_t ReadOffset(ByteReader& packet, uint64_t close) {
    const uint64_t low = packet.Fixed<uint16_t>();
    const uint64_t high = packet.Fixed<uint8_t>();
    return Widen(low | high << 16, kOffsetBits, close);
}

/// Frees what has been used, once that is worth moving the rest.
void Compact(Buffer& bytes, size_t& used) {
    if (used * 2 < bytes.size()) return;
    bytes.erase(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(used));
    used = 0;
}

} // namespace

void Stream::Send(const Writer& message) {
    Writer framed;
    framed.bytes = std::move(outgoing);
    outgoing = std::move(framed.Block(message.bytes).bytes);
}

size_t Stream::Due(double now) {
    if (sent > confirmed && now > waitingSince + kResendSeconds) sent = confirmed;
    return Min(Backlog(), kWindowBytes) - static_cast<size_t>(sent - confirmed);
}

void Stream::WriteHeader(Writer& packet) {
    WriteOffset(packet, received);
    owesHeader = false;
}

void Stream::RepeatIfWithin(size_t room) {
    if (Backlog() + kOffsetBytes <= room) sent = confirmed;
}

void Stream::WriteBytes(Writer& packet, size_t room, double now) {
    const size_t count = room > kOffsetBytes ? Min(Due(now), room - kOffsetBytes) : 0;
    if (count == 0) return;
    if (sent == confirmed) waitingSince = now;
    WriteOffset(packet, sent);
    packet.Raw(Bytes(outgoing).Slice(skipped + static_cast<size_t>(sent - confirmed), count));
    sent += count;
    mostSent = Max(mostSent, sent);
}

void Stream::ReadHeader(ByteReader& packet, double now) {
    const uint64_t reached = ReadOffset(packet, confirmed);
    if (!packet.Ok() || reached <= confirmed) return;
    if (reached > mostSent) return packet.Invalidate();
    skipped += static_cast<size_t>(reached - confirmed);
    confirmed = reached;
    sent = Max(sent, confirmed);
    waitingSince = now;
    Compact(outgoing, skipped);
}

void Stream::Append(uint64_t offset, Bytes bytes) {
    if (offset + bytes.size() <= received) return;
    const Bytes fresh = bytes.Slice(static_cast<size_t>(received - offset));
    incoming.insert(incoming.end(), fresh.begin(), fresh.end());
    received += fresh.size();
}

void Stream::ReadBytes(ByteReader& packet) {
    if (packet.Remaining() == 0) return;
    const uint64_t offset = ReadOffset(packet, received);
    const Bytes bytes = packet.Raw(packet.Remaining());
    owesHeader = true;
    const size_t held = incoming.size() - consumed;
    if (!packet.Ok() || offset + held > received + kWindowBytes) return;
    if (offset > received) {
        if (early.size() < kMaxEarlyPackets) early[offset].assign(bytes.begin(), bytes.end());
        return;
    }
    if (held < kWindowBytes) Append(offset, bytes);
    for (; !early.empty() && early.begin()->first <= received; early.erase(early.begin()))
        Append(early.begin()->first, early.begin()->second);
}

std::optional<Bytes> Stream::Peek() {
    constexpr size_t kLongestLength = 3;
    const Bytes held = Bytes(incoming).Slice(consumed);
    ByteReader reader(held);
    const uint64_t size = reader.Number();
    isBroken |= reader.Ok() ? size == 0 || size > kMaxMessageBytes : held.size() > kLongestLength;
    const Bytes message = reader.Raw(size);
    if (isBroken || !reader.Ok()) return std::nullopt;
    peeked = held.size() - reader.Remaining();
    return message;
}

void Stream::Pop() {
    consumed += std::exchange(peeked, 0);
    Compact(incoming, consumed);
}

} // namespace xg::rollback
