// packet    kind, number, newest received, ticks since then, which before it are missing, messages, body
// message   length times two plus one if reliable, the id if so, bytes; a zero ends them
// fragment  kind, the packet's number, index, count, bytes
// goodbye   kind, why, text
#include "connection.h"

#include "layout.h"

#include <xg/base/utf8.h>

#include <algorithm>
#include <cmath>

namespace xg::net {
namespace {

enum DatagramKind : uint8_t { kPacket, kFragment, kGoodbye };

constexpr size_t kFragmentBytes = kMaxPacketBytes - 5, kMaxFragments = 60;
/// Leaves room in a packet for the body's own header.
constexpr size_t kMessageRoom = kMaxPacketBytes - 150;
/// Reliable messages in flight, by count and by size. The receiver holds no more than this out of order.
constexpr uint32_t kWindow = 512;
constexpr size_t kWindowBytes = 4 * kMaxMessageBytes;
constexpr size_t kMaxOutboxBytes = 1 << 20, kMessageOverhead = 32, kMaxUnreliable = 256;

/// The number with these low bits that is nearest to a known one. It is negative for nonsense.
int64_t Widen(uint16_t low, uint32_t near) { return int64_t{near} + static_cast<int16_t>(low - near); }

} // namespace

void Connection::Receive(Bytes datagram) {
    bytesReceived += datagram.size();
    if (datagram.size() > kMaxPacketBytes) {
        ++dropped.oversized;
        return;
    }
    ByteReader reader{datagram};
    const uint8_t kind = reader.Fixed<uint8_t>();
    if (kind == kPacket) return ReceivePacket(reader);
    if (kind == kFragment) return ReceiveFragment(reader);
    const auto why = static_cast<Goodbye::Kind>(reader.Fixed<uint8_t>());
    const StringView reason = AsText(reader.Rest());
    const bool isPrintable = IsUtf8(reason) && std::ranges::none_of(reader.Rest(), [](uint8_t c) { return c < ' '; });
    if (kind != kGoodbye || !reader.Ok() || why > Goodbye::Kind::Full || !isPrintable) {
        ++dropped.malformed;
        return;
    }
    listener.OnGoodbye({why, reason});
}

void Connection::ReceiveFragment(ByteReader reader) {
    const uint16_t number = reader.Fixed<uint16_t>();
    const size_t index = reader.Fixed<uint8_t>(), count = reader.Fixed<uint8_t>(), size = reader.Remaining();
    if (count > kMaxFragments) {
        ++dropped.oversized;
        return;
    }
    if (!reader.Ok() || index >= count || (index + 1 < count && size != kFragmentBytes)) {
        ++dropped.malformed;
        return;
    }
    Assembly& assembly = assemblies[number % assemblies.size()];
    if (assembly.packet != number || assembly.missing == 0)
        assembly = {number, (uint64_t{1} << count) - 1, Buffer(count * kFragmentBytes)};
    if (!(assembly.missing >> index & 1)) {
        ++dropped.replayed;
        return;
    }
    if (index * kFragmentBytes + size > assembly.bytes.size()) {
        ++dropped.malformed;
        return;
    }
    std::ranges::copy(reader.Rest(), assembly.bytes.data() + index * kFragmentBytes);
    if (index + 1 == count) assembly.bytes.resize(index * kFragmentBytes + size);
    if ((assembly.missing ^= uint64_t{1} << index) != 0) return;
    const Buffer whole = std::move(assembly.bytes);
    ReceivePacket(ByteReader(Bytes(whole).Slice(1)));
}

bool Connection::ReadMessages(ByteReader& reader, std::vector<Incoming>& messages) const {
    size_t held = earlyBytes;
    while (const uint64_t head = reader.Number()) {
        const bool reliable = head & 1;
        const int64_t id = reliable ? Widen(reader.Fixed<uint16_t>(), nextMessage) : 0;
        const Bytes bytes = reader.Raw(head >> 1);
        if (bytes.empty() || bytes.size() > kMaxMessageBytes || id >= int64_t{nextMessage} + kWindow) return false;
        if (reliable && (id < nextMessage || early.contains(static_cast<uint32_t>(id)))) continue;
        if (reliable && id > nextMessage && (held += bytes.size()) > 2 * kWindowBytes) return false;
        messages.push_back({reliable, static_cast<uint32_t>(id), bytes});
    }
    return reader.Ok();
}

void Connection::ReceivePacket(ByteReader reader) {
    const int64_t number = Widen(reader.Fixed<uint16_t>(), newestReceived),
                  theirNewest = Widen(reader.Fixed<uint16_t>(), nextPacket);
    const uint8_t ticksHeld = reader.Fixed<uint8_t>();
    const uint64_t theirMissing = reader.Number();
    std::vector<Incoming> messages;
    if (!ReadMessages(reader, messages) || theirNewest >= nextPacket) {
        ++dropped.malformed;
        return;
    }
    const int64_t behind = newestReceived - number;
    if (behind == 0 || behind > 64 || (behind > 0 && !(missingBefore >> (behind - 1) & 1))) {
        ++dropped.replayed;
        return;
    }
    if (reader.Remaining() > 0 && !listener.OnBody(reader.Rest())) {
        ++dropped.malformed;
        return;
    }

    if (behind > 0) {
        missingBefore ^= uint64_t{1} << (behind - 1);
    } else {
        for (int64_t skipped = 0; skipped < std::min<int64_t>(-behind, 65); ++skipped)
            missingBefore = missingBefore << 1 | (skipped > 0);
        newestReceived = static_cast<uint32_t>(number);
        newestReceivedAt = now;
    }

    if (theirNewest > newestAcknowledged) {
        newestAcknowledged = static_cast<uint32_t>(theirNewest);
        const SentPacket& newest = sent[newestAcknowledged % kHistory];
        if (newest.number == newestAcknowledged) {
            // Packets leave at the end of a tick and are read at the start of one, which adds a tick that is not
            // latency.
            const float sample = std::max(static_cast<float>(now - newest.at) - static_cast<float>(ticksHeld) - 1, 0.f);
            if (lastAck == 0) {
                roundTrip = sample;
                spread = sample / 2;
            }
            spread += (std::abs(sample - roundTrip) - spread) / 8;
            roundTrip += (sample - roundTrip) / 16;
        }
    }
    for (int64_t back = std::min<int64_t>(64, theirNewest - 1); back >= 0; --back)
        if (back == 0 || !(theirMissing >> (back - 1) & 1)) Acknowledge(static_cast<uint32_t>(theirNewest - back));
    for (const Incoming& message : messages) Deliver(message);
}

void Connection::Deliver(const Incoming& message) {
    if (!message.reliable) return listener.OnMessage(message.bytes);
    if (message.id > nextMessage && early.try_emplace(message.id, message.bytes.begin(), message.bytes.end()).second)
        earlyBytes += message.bytes.size();
    if (message.id != nextMessage) return;
    listener.OnMessage(message.bytes);
    while (const auto next = early.extract(++nextMessage)) {
        earlyBytes -= next.mapped().size();
        listener.OnMessage(next.mapped());
    }
}

void Connection::Acknowledge(uint32_t number) {
    SentPacket& record = sent[number % kHistory];
    if (record.number != number || std::exchange(record.acknowledged, true)) return;
    lastAck = now;
    for (const uint32_t id : record.messages)
        if (id >= firstInOutbox) outbox[id - firstInOutbox].confirmed = true;
    for (; !outbox.empty() && outbox.front().confirmed; outbox.pop_front(), ++firstInOutbox)
        outboxBytes -= outbox.front().bytes.size() + kMessageOverhead;
    listener.OnFate(number, true);
}

void Connection::Tick() {
    ++now;
    // An acknowledgement may wait for an idle peer's next packet, and that one may be lost too.
    const float patience = roundTrip + 4 * spread + 2 * kIdleTicks + 3;
    for (; oldestAwaited < nextPacket; ++oldestAwaited) {
        const SentPacket& record = sent[oldestAwaited % kHistory];
        const auto age = static_cast<float>(now - record.at);
        const bool isOvertaken = newestAcknowledged > oldestAwaited + 2 && age > roundTrip + 2 * spread + 3;
        if (!record.acknowledged && !isOvertaken && age < patience && nextPacket - oldestAwaited < kHistory / 2) break;
        loss += (static_cast<float>(!record.acknowledged) - loss) / static_cast<float>(std::min(oldestAwaited, 256u));
        if (record.acknowledged) continue;
        for (const uint32_t id : record.messages)
            if (id >= firstInOutbox) outbox[id - firstInOutbox].due = true;
        listener.OnFate(oldestAwaited, false);
    }
}

bool Connection::Post(Bytes message, bool reliable) {
    if (!reliable) {
        if (unreliable.size() < kMaxUnreliable) unreliable.emplace_back(message.begin(), message.end());
        return true;
    }
    if (!HasRoomFor(message.size())) return false;
    outboxBytes += message.size() + kMessageOverhead;
    outbox.push_back({Buffer(message.begin(), message.end())});
    return true;
}

bool Connection::HasRoomFor(size_t reliableBytes) const { return outboxBytes + reliableBytes <= kMaxOutboxBytes; }

bool Connection::HasMessagesDue() const {
    size_t bytes = 0;
    for (size_t index = 0; index < outbox.size() && index < kWindow && bytes < kWindowBytes; ++index) {
        if (outbox[index].due && !outbox[index].confirmed) return true;
        bytes += outbox[index].bytes.size();
    }
    return !unreliable.empty();
}

Buffer& Connection::Begin() {
    SentPacket& record = sent[nextPacket % kHistory];
    record = {nextPacket, now};
    packet = {kPacket};
    PutShort(packet, nextPacket);
    PutShort(packet, newestReceived);
    packet.push_back(static_cast<uint8_t>(std::min(now - newestReceivedAt, 255u)));
    PutNumber(packet, missingBefore);

    const size_t header = packet.size();
    const auto fits = [&](const Buffer& message) {
        return packet.size() == header || packet.size() + message.size() <= kMessageRoom;
    };
    size_t bytes = 0;
    for (uint32_t index = 0; index < outbox.size() && index < kWindow && bytes < kWindowBytes; ++index) {
        Outgoing& message = outbox[index];
        bytes += message.bytes.size();
        if (!message.due || message.confirmed) continue;
        if (!fits(message.bytes)) break;
        message.due = false;
        record.messages.push_back(firstInOutbox + index);
        PutNumber(packet, message.bytes.size() * 2 + 1);
        PutShort(packet, firstInOutbox + index);
        PutBytes(packet, message.bytes);
    }
    for (; !unreliable.empty() && fits(unreliable.front()); unreliable.pop_front()) {
        PutNumber(packet, unreliable.front().size() * 2);
        PutBytes(packet, unreliable.front());
    }
    packet.push_back(0);
    return packet;
}

uint32_t Connection::Finish() {
    lastSend = now;
    if (packet.size() <= kMaxPacketBytes) {
        Transmit(packet);
        return nextPacket++;
    }
    const size_t count = (packet.size() + kFragmentBytes - 1) / kFragmentBytes;
    for (size_t index = 0; index < count && count <= kMaxFragments; ++index) {
        Buffer fragment{kFragment};
        PutShort(fragment, nextPacket);
        PutBytes(fragment, {static_cast<uint8_t>(index), static_cast<uint8_t>(count)});
        PutBytes(fragment, Bytes(packet).Slice(index * kFragmentBytes, kFragmentBytes));
        Transmit(fragment);
    }
    return nextPacket++;
}

void Connection::SayGoodbye(const Goodbye& goodbye) {
    Buffer datagram{kGoodbye, static_cast<uint8_t>(goodbye.kind)};
    for (const uint8_t byte : AsBytes(goodbye.reason).Slice(0, 512)) datagram.push_back(std::max<uint8_t>(byte, ' '));
    while (!IsUtf8(AsText(Bytes(datagram).Slice(2)))) datagram.pop_back();
    Transmit(datagram);
}

void Connection::Transmit(Bytes datagram) {
    bytesSent += datagram.size();
    link.Send(peer, datagram);
}

void Connection::Describe(LinkStatistics& statistics, float tickRate) const {
    statistics.roundTripMs = roundTrip * 1000 / tickRate;
    statistics.loss = loss;
    statistics.bytesSent = bytesSent;
    statistics.bytesReceived = bytesReceived;
    statistics.dropped = dropped;
}

} // namespace xg::net
