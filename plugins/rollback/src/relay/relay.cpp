// The relay's connections: their packets, and the messages that are for no room.
#include "room.h"

#include <xg/base/log.h>
#include <xg/math/scalar.h>

#include <algorithm>
#include <bit>
#include <string>

namespace xg::rollback {
namespace {

constexpr double kSecondsUntilForgotten = 30, kSecondsUntilForgottenOutside = 10;
constexpr double kBusyInterval = 0.012, kIdleInterval = 0.1;
constexpr size_t kMostOwed = 512 << 10, kMostPacketsAtOnce = 8, kConnectionsForEachRoom = 12;

class Switchboard {
public:
    Switchboard(std::unique_ptr<Carrier> opened, uint32_t port, const RelayDesc& desc)
        : carrier(std::move(opened)), maxRooms(desc.maxRooms), isHosted(desc.isHosted) {
        counters.port = port;
    }

    /// Those who are here need not wait for a timeout to learn that it has gone.
    ~Switchboard() {
        for (auto& [key, member] : members) {
            member.stream.Send(Writer(FromRelay::Refused).Fixed(Refusal::Over));
            member.sentAt = -1;
            Flush(member);
        }
    }

    void Poll(double time) {
        const double seconds = std::exchange(hasPolled, true) ? Max(time - lastTime, 0.0) : 0;
        lastTime = time;
        now += Min(seconds, 1.0); // nobody is to blame for a time when the relay did not run
        counters.dropped += carrier->Poll(now, [&](const Peer& from, Bytes packet) { TakePacket(from, packet); });
        for (const Peer& peer : std::exchange(toClose, {})) carrier->Close(peer);
        for (auto& [key, member] : members) TakeMessages(member);
        for (auto entry = members.begin(); entry != members.end();)
            entry = ForgetIfGone(entry->second) ? members.erase(entry) : std::next(entry);
        for (auto& [name, room] : rooms) room.Advance(now, Min(seconds, 1.0));
        std::erase_if(rooms, [](const auto& entry) { return entry.second.IsEmpty(); });
        for (auto& [key, member] : members) Flush(member);
    }

    RelayCounters Count() const {
        RelayCounters all = counters;
        all.rooms = static_cast<uint32_t>(rooms.size());
        all.connections = static_cast<uint32_t>(members.size());
        for (const auto& [name, room] : rooms) {
            all.players += room.PlayerCount();
            all.spectators += room.SpectatorCount();
        }
        return all;
    }

    bool isDraining = false;

private:
    using Key = std::array<uint64_t, 3>;
    /// The game, and the room's name. So no game can take a name from another.
    using RoomKey = std::pair<uint64_t, std::string>;

    void Send(const Peer& to, Bytes packet) {
        ++counters.packetsOut;
        counters.bytesOut += packet.size();
        carrier->Send(to, packet);
    }

    /// Null for a packet that is from nobody known, and does not begin a connection either.
    Member* FindSender(const Peer& from, uint8_t flags, ByteReader& packet) {
        const auto key = std::bit_cast<Key>(from);
        const SeatToken token = flags & kResumes ? packet.Fixed<SeatToken>() : SeatToken();
        if (const auto found = members.find(key); found != members.end()) return &found->second;
        if (flags & kResumes) return Resume(from, token);

        // The time, and a stream that has received nothing and starts at its beginning.
        constexpr std::array<uint8_t, Stream::kHeaderBytes + Stream::kOffsetBytes> kBeginning{};
        const Bytes start = packet.Rest().Slice(sizeof(uint16_t), kBeginning.size());
        if (flags != kMark || !std::ranges::equal(start, kBeginning)) return nullptr;
        if (members.size() >= (size_t{maxRooms} + 4) * kConnectionsForEachRoom) {
            toClose.push_back(from);
            return nullptr;
        }
        Member& member = members[key];
        member.peer = from;
        member.heardAt = now;
        return &member;
    }

    Member* Resume(const Peer& from, const SeatToken& token) {
        if (!strangers.IsLeft(now)) return nullptr;
        strangers.Spend(1);
        const auto holds = [&](const auto& entry) { return entry.second.room && entry.second.request.token == token; };
        const auto found = std::ranges::find_if(members, holds);
        if (found == members.end()) {
            Send(from, {static_cast<uint8_t>(kMark | kUnknown)});
            return nullptr;
        }
        auto moved = members.extract(found);
        moved.key() = std::bit_cast<Key>(from);
        toClose.push_back(std::exchange(moved.mapped().peer, from));
        return &members.insert(std::move(moved)).position->second;
    }

    void TakePacket(const Peer& from, Bytes bytes) {
        ++counters.packetsIn;
        counters.bytesIn += bytes.size();
        ByteReader packet(bytes);
        const auto flags = packet.Fixed<uint8_t>();
        const bool isOurs = (flags & kMarkBits) == kMark && bytes.size() <= kMaxPacketBytes;
        Member* member = isOurs ? FindSender(from, flags, packet) : nullptr;
        if (!member || !member->packets.IsLeft(now)) {
            ++counters.dropped;
            return;
        }
        member->packets.Spend(1);

        const auto stamp = packet.Fixed<uint16_t>();
        member->stream.ReadHeader(packet, now);
        if (flags & kHasInput && !member->room) packet.Invalidate();
        if (flags & kHasInput && packet.Ok()) member->room->TakeInput(*member, packet, flags & kFromNothing, now);
        member->stream.ReadBytes(packet);
        if (!packet.Ok()) {
            ++counters.dropped;
            return;
        }
        member->heardAt = now;
        member->stamp = stamp;
        member->clockAtStamp =
            member->room ? static_cast<uint32_t>(static_cast<uint64_t>(member->room->Clock() * 16)) : 0;
    }

    void TakeMessages(Member& member) {
        for (; const std::optional<Bytes> bytes = member.stream.Peek(); member.stream.Pop()) {
            ByteReader message(*bytes);
            const auto kind = message.Fixed<ToRelay>();
            if (member.isGone || !TakeMessage(member, kind, message)) return;
            member.isGone |= !message.Ok();
            counters.dropped += !message.Ok();
        }
        member.isGone |= member.stream.IsBroken();
    }

    /// False when it must wait.
    bool TakeMessage(Member& member, ToRelay kind, ByteReader& message) {
        if (kind == ToRelay::Leave) {
            member.isGone = true;
            return true;
        }
        if (kind != ToRelay::Browse && kind != ToRelay::Join)
            return !member.room || member.room->Take(member, kind, message, now);
        if (!member.requests.IsLeft(now)) return false;
        member.requests.Spend(kind == ToRelay::Join ? 5 : 2); // which also slows the guessing of passwords
        if (kind == ToRelay::Browse) {
            ListRooms(member, message);
        } else if (!member.room) {
            Join(member, JoinRequest::Read(message));
            message = ByteReader({}); // a bad request is answered, and not dropped
        }
        return true;
    }

    void ListRooms(Member& member, ByteReader& message) const {
        const auto game = message.Fixed<uint64_t>();
        const auto sources = message.Fixed<uint64_t>();
        Writer list;
        size_t count = 0;
        for (auto next = rooms.lower_bound(RoomKey(game, "")); next != rooms.end(); ++next) {
            if (next->first.first != game || count == kMaxRoomsListed) break;
            next->second.Describe(list, sources);
            ++count;
        }
        member.stream.Send(Writer(FromRelay::Rooms).Number(count).Raw(list.bytes));
    }

    void Join(Member& member, std::optional<JoinRequest> request) {
        const auto refuse = [&](Refusal why) {
            ++counters.refused;
            member.stream.Send(Writer(FromRelay::Refused).Fixed(why));
        };
        if (!request) return refuse(Refusal::BadRequest);
        if (request->version != kProtocolVersion) return refuse(Refusal::OtherVersion);
        const RoomKey key =
            isHosted && !rooms.empty() ? rooms.begin()->first : RoomKey(request->game, request->room.c_str());
        if (!rooms.contains(key)) {
            if (request->returns) return refuse(Refusal::Over);
            if (isDraining) return refuse(Refusal::Draining);
            if (rooms.size() >= maxRooms) return refuse(Refusal::TooManyRooms);
        }
        member.request = std::move(*request);
        rooms.try_emplace(key, member.request, counters).first->second.Admit(member, now);
    }

    bool ForgetIfGone(Member& member) {
        const double patience = member.room ? kSecondsUntilForgotten : kSecondsUntilForgottenOutside;
        if (!member.isGone && now < member.heardAt + patience && member.stream.Backlog() <= kMostOwed) return false;
        if (member.room) member.room->Remove(member);
        carrier->Close(member.peer);
        return true;
    }

    void Flush(Member& member) {
        constexpr size_t kRoomForStream = kMaxPacketBytes - 10 - Stream::kHeaderBytes;
        Stream& stream = member.stream;
        const bool isBusy = (stream.Backlog() > 0 || stream.OwesHeader()) && !member.IsAway(now);
        if (member.isGone || now < member.sentAt + (isBusy ? kBusyInterval : kIdleInterval)) return;
        member.sentAt = now;
        stream.RepeatIfWithin(kRoomForStream);
        const bool clockRuns = member.GetsTicks() && member.room->ClockRuns();
        const int flags = kMark | (clockRuns ? kClockRuns : 0) | (member.lacksInput ? kLacksInput : 0);
        const size_t most = isBusy ? kMostPacketsAtOnce : 1;
        for (size_t count = 0; count == 0 || (count < most && stream.Due(now) > 0); ++count) {
            scratch.bytes.clear();
            scratch.Fixed(static_cast<uint8_t>(flags)).Fixed(member.stamp);
            scratch.Fixed(static_cast<uint8_t>(Min((now - member.heardAt) * 1000, 255.0)));
            scratch.Fixed(member.clockAtStamp).Fixed(static_cast<uint16_t>(member.nextInput));
            stream.WriteHeader(scratch);
            stream.WriteBytes(scratch, kRoomForStream, now);
            Send(member.peer, scratch.bytes);
        }
    }

    const std::unique_ptr<Carrier> carrier;
    const uint32_t maxRooms;
    const bool isHosted;
    RelayCounters counters;
    std::map<Key, Member> members;
    std::map<RoomKey, Room> rooms;
    std::vector<Peer> toClose;
    Allowance strangers{500, 500};
    Writer scratch;
    double now = 0, lastTime = 0;
    bool hasPolled = false;
};

constexpr uint64_t kRelayHandle = HashName("xg::RelayId");

template <class Work>
Code WithSwitchboard(RelayId id, Work work) {
    auto* board = static_cast<Switchboard*>(xg_handle_find(kRelayHandle, static_cast<uint64_t>(id)));
    if (!board) return Fail(Code::InvalidHandle, "the Relay is null or destroyed");
    return Guard([&] { return work(*board); });
}

} // namespace
} // namespace xg::rollback

xg::Code xg_relay_create(const xg::RelayDesc* desc, xg::RelayId* relay) {
    using namespace xg;
    using namespace xg::rollback;
    return Guard([&]() -> Code {
        uint32_t port = desc->transport ? 0 : desc->port;
        std::unique_ptr<Carrier> carrier = desc->transport ? std::make_unique<Carrier>(*desc->transport) : nullptr;
        if (!carrier) {
            XG_TRY_ASSIGN(carrier, Carrier::Listen({.listen = desc->listen, .secret = desc->secret}, port));
            LogInfo("listening on {} port {}", desc->listen.empty() ? StringView("127.0.0.1") : desc->listen, port);
        }
        *relay = RelayId{xg_handle_create(kRelayHandle, new Switchboard(std::move(carrier), port, *desc))};
        return Code::Ok;
    });
}

xg::Code xg_relay_destroy(xg::RelayId relay) {
    return xg::rollback::WithSwitchboard(relay, [&](xg::rollback::Switchboard& board) {
        xg_handle_destroy(xg::rollback::kRelayHandle, static_cast<uint64_t>(relay));
        delete &board;
    });
}

xg::Code xg_relay_poll(xg::RelayId relay, double now) {
    return xg::rollback::WithSwitchboard(relay, [&](xg::rollback::Switchboard& board) { board.Poll(now); });
}

xg::Code xg_relay_drain(xg::RelayId relay) {
    return xg::rollback::WithSwitchboard(relay, [](xg::rollback::Switchboard& board) { board.isDraining = true; });
}

xg::Code xg_relay_counters(xg::RelayId relay, xg::RelayCounters* counters) {
    return xg::rollback::WithSwitchboard(relay, [&](xg::rollback::Switchboard& board) { *counters = board.Count(); });
}
