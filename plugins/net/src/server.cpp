#include "server.h"

#include <xg/base/log.h>
#include <xg/scene/membership.h>

namespace xg::net {
namespace {

/// Connections that have no seat. Past this, the oldest makes way.
constexpr size_t kMaxStrangers = 32;
constexpr size_t kDepartedKept = 64;
/// Of silence, before a seat can go to a client of the same name, or to anyone when the game is full.
constexpr float kSameNameSeconds = 0.5f, kAnyoneSeconds = 2;
constexpr int kGoodbyes = 8;

} // namespace

std::unique_ptr<Session> MakeServer(Home& home, Schema schema, OwnedLink link) {
    return std::make_unique<Server>(home, std::move(schema), std::move(link));
}

Server::Server(Home& game, Schema types, OwnedLink carrier)
    : Session(game, std::move(types), std::move(carrier)), objects(home, schema) {
    home.status.state = NetState::Serving;
    PublishPlayers();
    AnnounceScenes();
}

Guest* Server::GuestAt(const Peer& peer) {
    if (const auto known = guests.find(peer); known != guests.end()) return known->second.get();
    Guest* oldest = nullptr;
    size_t strangers = 0;
    for (const auto& [address, guest] : guests) {
        if (guest->player != kHostPlayer) continue;
        ++strangers;
        if (guest->phase != Guest::Phase::Gone && (!oldest || guest->phaseSince < oldest->phaseSince))
            oldest = guest.get();
    }
    if (strangers >= 2 * kMaxStrangers) return nullptr;
    if (strangers >= kMaxStrangers && oldest) oldest->phase = Guest::Phase::Gone;
    return (guests[peer] = std::make_unique<Guest>(*this, peer)).get();
}

uint32_t Server::TicksAway(const Seat& seat) const {
    return seat.guest ? seat.guest->connection.TicksSilent() : UINT32_MAX - (seat.emptySince >> 1);
}

const NetPlayer* Server::FindSeat(Guest& guest, const Hello& hello) {
    const auto turnAway = [&](StringView reason) { return guest.Dismiss({Goodbye::Kind::Busy, reason}), nullptr; };
    auto seat = std::ranges::find_if(seats, [&](const Seat& held) {
        return held.token == hello.token || (!hello.name.empty() && held.player.name == hello.name);
    });
    if (seat != seats.end()) {
        if (seat->token != hello.token && TicksAway(*seat) < home.Ticks(kSameNameSeconds))
            return turnAway(Format("a player named {} is connected", hello.name));
        if (seat->guest) seat->guest->Dismiss({Goodbye::Kind::Refused, "this player has connected again"});
    } else {
        if (seats.size() + !home.options.dedicated >= home.config.maxPlayers) {
            seat = std::ranges::max_element(seats, {}, [&](const Seat& held) { return TicksAway(held); });
            const bool isLoading = seat != seats.end() && seat->guest && seat->guest->phase == Guest::Phase::Loading;
            if (seat == seats.end() ||
                TicksAway(*seat) < home.Ticks(isLoading ? home.config.timeoutSeconds : kAnyoneSeconds))
                return turnAway(Format("the game is full, with {} players", home.config.maxPlayers));
            if (seat->guest) seat->guest->Dismiss({Goodbye::Kind::Busy, "the connection timed out"});
            seats.erase(seat);
        }
        seat = seats.insert(seats.end(), {.player = {++lastPlayer, hello.name}});
    }
    seat->token = hello.token;
    seat->guest = &guest;
    return &seat->player;
}

void Server::Unseat(Guest& guest, bool keepSeat) {
    const auto seat = std::ranges::find(seats, &guest, &Seat::guest);
    if (seat == seats.end()) return;
    guest.ReleaseControls();
    guest.player = kHostPlayer;
    seat->guest = nullptr;
    seat->emptySince = ticks;
    if (!keepSeat) seats.erase(seat);
}

void Server::RetireGuests() {
    std::erase_if(guests, [&](const auto& entry) {
        if (entry.second->phase != Guest::Phase::Gone) return false;
        LinkStatistics statistics = entry.second->Describe();
        Add(droppedEarlier, statistics.dropped);
        if (statistics.player != kHostPlayer) departed.push_back(std::move(statistics));
        if (departed.size() > kDepartedKept) departed.pop_front();
        link->Close(entry.first);
        return true;
    });
    const uint32_t kept = home.Ticks(home.config.rejoinSeconds);
    std::erase_if(seats, [&](const Seat& seat) { return !seat.guest && ticks - seat.emptySince >= kept; });
}

/// A player is listed from the moment that its client first has the scenes.
void Server::PublishPlayers() {
    const Array<NetPlayer> before = std::exchange(home.status.players, {});
    if (!home.options.dedicated) home.status.players.Push({kHostPlayer, home.options.name});
    for (Seat& seat : seats) {
        seat.player.connected = seat.guest && seat.guest->phase == Guest::Phase::Playing;
        if (seat.player.connected || std::ranges::count(before, seat.player.id, &NetPlayer::id) > 0)
            home.status.players.Push(seat.player);
    }
}

void Server::AnnounceScenes() {
    SceneList list;
    if (const auto* loaded = home.resources.Find<LoadedScenes>())
        for (const LoadedScene& scene : loaded->scenes) list.paths.Push(scene.path);
    if (!sceneList.empty() && std::ranges::equal(list.paths, scenePaths)) return;
    scenePaths = list.paths;
    sceneList = {static_cast<uint8_t>(MessageKind::SceneList)};
    Pack(*DescOf<SceneList>(), &list, sceneList);
    for (const auto& [peer, guest] : guests)
        if (guest->player != kHostPlayer) guest->Post(sceneList, true);
}

void Server::Receive() {
    home.status.tick = ++ticks;
    droppedEarlier.insecure += link->Poll(ticks / double{home.tickRate}, [&](const Peer& from, Bytes datagram) {
        Guest* guest = GuestAt(from);
        guest ? guest->Receive(datagram) : void(++droppedEarlier.tooFrequent);
    });
    RetireGuests();
    PublishPlayers();
    // By seat, so that the order of play does not depend on addresses.
    std::vector<Guest*> seated;
    for (const Seat& seat : seats)
        if (seat.guest) seated.push_back(seat.guest);
    for (Guest* guest : seated) guest->Play();
}

Result<> Server::Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) {
    const Entity subject = rpc.SubjectOf(holder, arguments);
    const uint32_t owner = home.OwnerOf(subject);
    const bool isForClient = rpc.Is(NetFlags::ToOwner) && owner != kHostPlayer;
    if (isForClient || rpc.Is(NetFlags::ToAll)) {
        const auto idOf = [&](Entity entity) { return objects.Adopt(entity); };
        const Context context{{home.resources.Get<Pools>().Id(), idOf}};
        XG_TRY_ASSIGN(Buffer message, Encode(rpc, subject, arguments, context));
        pendingCalls.push_back({&rpc, subject ? idOf(subject) : 0, owner, std::move(message)});
    }
    return isForClient ? Result<>() : home.Run(rpc, holder, arguments, kHostPlayer);
}

void Server::Send() {
    if (std::exchange(sentAt, ticks) == ticks) return;
    AnnounceScenes();
    objects.Update(ticks);
    for (const auto& [peer, guest] : guests) {
        if (guest->phase == Guest::Phase::Playing) guest->feed->Reconcile(ticks);
        for (const PendingCall& call : pendingCalls) {
            if (guest->phase != Guest::Phase::Playing) break;
            const bool concerns = call.rpc->Is(NetFlags::ToOwner) ? call.owner == guest->player
                                                                  : call.subject == 0 || guest->feed->Has(call.subject);
            if (concerns) guest->Post(call.message, !call.rpc->Is(NetFlags::Unreliable));
        }
        guest->Send();
    }
    pendingCalls.clear();
}

void Server::Stop() {
    for (const auto& [peer, guest] : guests)
        for (int copy = 0; copy < kGoodbyes; ++copy)
            guest->connection.SayGoodbye({Goodbye::Kind::Left, "the server has stopped"});
}

bool Server::IsSettled() const {
    return pendingCalls.empty() && std::ranges::all_of(guests, [](const auto& entry) {
               const Guest& guest = *entry.second;
               return guest.phase != Guest::Phase::Playing ||
                      (guest.feed->IsSettled() && !guest.connection.HasUnconfirmedMessages());
           });
}

void Server::Describe(NetStatistics& statistics) const {
    statistics.dropped = droppedEarlier;
    for (const auto& [peer, guest] : guests) {
        Add(statistics.dropped, guest->connection.dropped);
        if (LinkStatistics one = guest->Describe(); one.player != kHostPlayer) statistics.links.Push(std::move(one));
    }
    std::ranges::stable_sort(statistics.links, {}, &LinkStatistics::player);
    for (const LinkStatistics& one : departed) statistics.links.Push(one);
}

uint64_t Server::Hash() const {
    const auto idOf = [&](Entity entity) {
        const Object* object = objects.Find(entity);
        return object ? object->id : 0;
    };
    const Context context{{home.resources.Get<Pools>().Id(), idOf}};
    uint64_t hash = 0;
    for (const auto& [id, object] : objects.all)
        hash += HashOf(id, object.entity, object.module, object.moduleType, context);
    return hash;
}

} // namespace xg::net
