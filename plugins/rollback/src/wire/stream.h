#pragma once

#include "protocol.h"

#include <map>

namespace xg::rollback {

/// One end of a reliable, ordered stream of messages, both ways, which rides in other packets. Its header is how many
/// bytes this end has received (24 bits). Its bytes, if the packet has any, are their offset (24 bits) and then the
/// rest.
class Stream {
public:
    static constexpr size_t kHeaderBytes = 3, kOffsetBytes = 3;

    void Send(const Writer& message);
    /// What the other end has not confirmed.
    size_t Backlog() const { return outgoing.size() - skipped; }
    /// How much there is to put in a packet now. What has waited too long for an answer counts again.
    size_t Due(double now);
    bool OwesHeader() const { return owesHeader; }

    void WriteHeader(Writer& packet);
    void WriteBytes(Writer& packet, size_t room, double now);
    /// Starts again from the first byte that is not confirmed, if that costs no second packet. A loss then delays
    /// nothing by more than one packet.
    void RepeatIfWithin(size_t room);

    void ReadHeader(ByteReader& packet, double now);
    /// It takes the rest of the packet.
    void ReadBytes(ByteReader& packet);

    /// The next whole message. It stays until Pop, and meanwhile the other end is held back.
    std::optional<Bytes> Peek();
    void Pop();
    /// The other end has sent what is no message.
    bool IsBroken() const { return isBroken; }

private:
    void Append(uint64_t offset, Bytes bytes);

    Buffer outgoing;
    size_t skipped = 0; ///< of `outgoing`, which are confirmed
    uint64_t confirmed = 0, sent = 0, mostSent = 0;
    double waitingSince = 0;

    Buffer incoming;
    size_t consumed = 0, peeked = 0;
    uint64_t received = 0;
    std::map<uint64_t, Buffer> early;
    bool owesHeader = false, isBroken = false;
};

} // namespace xg::rollback
