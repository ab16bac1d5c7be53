// The calls that a server makes: whether they are accepted, and which players get them.
#include "server.h"

#include <algorithm>

namespace xg::net {
namespace {

/// Calls to all go at the pace of the quickest client, so that no client can hold the others up. One that is owed this
/// much loses those calls.
constexpr size_t kMaxLagBytes = 4 * kMaxBacklogBytes;

bool IsPlaying(const Seat& seat) { return seat.guest && seat.guest->phase == Guest::Phase::Playing; }

} // namespace

Result<> Server::MakeRoom(const Rpc& rpc, uint32_t owner, size_t cost) {
    const auto hasRoom = [&](const Seat& seat) {
        return seat.outbox.Backlog() + seat.pendingBytes + pendingBytesForAll + cost <= kMaxBacklogBytes;
    };
    const auto refuseAsFull = [&] {
        return Refuse(Fail(Code::LimitExceeded, "{} is not sent: too many calls are waiting", rpc.name));
    };
    if (rpc.Is(NetFlags::ToOwner)) {
        const auto found = seats.find(owner);
        if (found == seats.end())
            return Refuse(Fail(Code::Io, "{} is not sent: player {} is not in the game", rpc.name, owner));
        if (!hasRoom(found->second)) return refuseAsFull();
        found->second.pendingBytes += cost;
        return {};
    }
    const auto plays = [](const auto& entry) { return IsPlaying(entry.second); };
    const auto keepsUp = [&](const auto& entry) { return plays(entry) && hasRoom(entry.second); };
    if (std::ranges::none_of(seats, keepsUp) && std::ranges::any_of(seats, plays)) return refuseAsFull();
    pendingBytesForAll += cost;
    return {};
}

Result<> Server::Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) {
    return DispatchAsServer(rpc, holder, arguments, [&]() -> Result<> {
        const Entity subject = rpc.SubjectOf(holder, arguments);
        const uint32_t owner = home.OwnerOf(subject);
        const auto idOf = [&](Entity entity) { return objects.Adopt(entity); };
        const Context context{{home.resources.Get<Pools>().Id(), idOf}};
        OutgoingCall call;
        XG_TRY_ASSIGN(call.bytes, Encode(rpc, subject, arguments, context));
        if (!rpc.Is(NetFlags::Unreliable)) {
            XG_TRY(MakeRoom(rpc, owner, CostOfCall(call.bytes.size())));
            if (subject) call.subject = objects.Portray(subject);
        }
        pendingCalls.push_back({&rpc, subject ? idOf(subject) : 0, owner, std::move(call)});
        return {};
    });
}

bool Server::Sees(const Seat& seat, uint32_t subject) {
    if (subject == 0 || home.config.interestRadius == 0) return true;
    const Object* object = objects.Find(subject);
    if (IsPlaying(seat)) return object ? seat.guest->feed->Shows(subject) : seat.guest->feed->Has(subject);
    return std::ranges::binary_search(seat.lastView, subject) ||
           (object && (object->IsEverywhere() || object->settings.owner == seat.player.id));
}

void Server::Hand(Seat& seat, const Rpc& rpc, const SharedCall& call) {
    if (rpc.Is(NetFlags::Unreliable)) {
        if (IsPlaying(seat)) seat.guest->Post(UnreliableMessage(call->bytes), false);
        return;
    }
    seat.outbox.Push(call);
    if (seat.outbox.Backlog() <= kMaxLagBytes) return;
    if (seat.guest) seat.guest->Dismiss({Goodbye::Kind::Busy, "the client has fallen too far behind"});
    Abandon(seat.outbox, seat.player.id, "it has fallen too far behind");
}

void Server::HandOutCalls() {
    for (PendingCall& pending : std::exchange(pendingCalls, {})) {
        const Rpc& rpc = *pending.rpc;
        const Object* subject = objects.Find(pending.subject);
        if (subject && !rpc.Is(NetFlags::Unreliable)) pending.call.subject = objects.Portray(subject->entity);
        const auto call = std::make_shared<const OutgoingCall>(std::move(pending.call));
        if (!rpc.Is(NetFlags::ToOwner)) {
            // No client has an entity that was dead before the call.
            if (pending.subject != 0 && !call->subject && !rpc.Is(NetFlags::Unreliable)) continue;
            for (auto& [player, seat] : seats)
                if (seat.hasPlayed && Sees(seat, pending.subject)) Hand(seat, rpc, call);
        } else if (const auto found = seats.find(pending.owner); found != seats.end()) {
            Hand(found->second, rpc, call);
        } else if (!rpc.Is(NetFlags::Unreliable)) {
            CallOutbox orphaned;
            orphaned.Push(call);
            Abandon(orphaned, pending.owner, "it has left");
        }
    }
    pendingBytesForAll = 0;
    for (auto& [player, seat] : seats) seat.pendingBytes = 0;
}

} // namespace xg::net
