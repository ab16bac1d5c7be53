#include "server.h"

#include <xg/base/log.h>
#include <xg/scene/membership.h>

namespace xg::net {
namespace {

/// The most connections that may have no seat. Beyond this, the oldest is dropped.
constexpr size_t kMaxStrangers = 32;
constexpr size_t kDepartedKept = 64;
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
        if (guest->seat) continue;
        ++strangers;
        if (guest->phase != Guest::Phase::Gone && (!oldest || guest->phaseSince < oldest->phaseSince))
            oldest = guest.get();
    }
    if (strangers >= 2 * kMaxStrangers) return nullptr;
    if (strangers >= kMaxStrangers && oldest) oldest->phase = Guest::Phase::Gone;
    return (guests[peer] = std::make_unique<Guest>(*this, peer)).get();
}

Seat* Server::FindSeat(Guest& guest, const Hello& hello) {
    Seat* seat = nullptr;
    bool isNameTaken = false;
    for (auto& [player, held] : seats) {
        if (IsSameToken(held.token, hello.token)) seat = &held;
        isNameTaken |= !hello.name.empty() && held.player.name == hello.name;
    }
    isNameTaken |= !hello.name.empty() && !home.options.dedicated && home.options.name == hello.name;
    if (!seat && home.status.isDraining) {
        guest.Dismiss({Goodbye::Kind::Refused, "the server is shutting down"});
        return nullptr;
    }
    if (!seat && (isNameTaken || seats.size() + !home.options.dedicated >= home.config.maxPlayers)) {
        guest.Dismiss(
            {Goodbye::Kind::Busy, isNameTaken ? Format("a player named {} is connected, or may yet return", hello.name)
                                              : Format("the game is full, with {} players", home.config.maxPlayers)});
        return nullptr;
    }
    if (!seat) {
        seat = &seats[++lastPlayer];
        seat->player = {lastPlayer, hello.name};
        seat->token = NewToken();
    }
    if (seat->guest) seat->guest->Dismiss({Goodbye::Kind::Refused, "this player has connected again"});
    if (seat->conversation != 0 && seat->conversation == hello.conversation)
        Confirm(seat->outbox, hello.receipt, seat->player.id);
    else
        BeginConversation(*seat);
    seat->guest = &guest;
    return seat;
}

void Server::BeginConversation(Seat& seat) {
    Abandon(seat.outbox, seat.player.id, "it was restarted");
    seat.outbox = {};
    seat.inbox = {};
    seat.conversation = NewToken().low | 1; // never zero, and not one that a client has from an earlier server
}

void Server::Unseat(Guest& guest, bool keepSeat) {
    if (!guest.seat) return;
    guest.ReleaseControls();
    Seat& seat = *std::exchange(guest.seat, nullptr);
    seat.guest = nullptr;
    seat.emptySince = ticks;
    seat.outbox.Rewind();
    seat.inbox.DropWaiting();
    if (guest.feed && !guest.feed->IsNew() && home.config.interestRadius > 0) seat.lastView = guest.feed->Shown();
    if (keepSeat) return;
    const uint32_t player = seat.player.id;
    Abandon(seat.outbox, player, "it has left");
    seats.erase(player);
}

void Server::RetireGuests() {
    std::erase_if(guests, [&](const auto& entry) {
        if (entry.second->phase != Guest::Phase::Gone) return false;
        LinkStatistics statistics = entry.second->Describe();
        Add(droppedEarlier, statistics.dropped);
        bytesSentEarlier += statistics.bytesSent;
        bytesReceivedEarlier += statistics.bytesReceived;
        if (statistics.player != kHostPlayer) departed.push_back(std::move(statistics));
        if (departed.size() > kDepartedKept) departed.pop_front();
        link->Close(entry.first);
        return true;
    });
    const uint32_t kept = home.Ticks(home.config.rejoinSeconds);
    for (auto next = seats.begin(); next != seats.end();) {
        auto& [player, seat] = *next;
        const bool hasExpired = !seat.guest && ticks - seat.emptySince >= kept;
        if (hasExpired) Abandon(seat.outbox, player, "it has not come back");
        next = hasExpired ? seats.erase(next) : std::next(next);
    }
}

/// A player is listed from the moment that its client first has the scenes.
void Server::PublishPlayers() {
    home.status.players.Clear();
    if (!home.options.dedicated) home.status.players.Push({kHostPlayer, home.options.name});
    for (auto& [player, seat] : seats) {
        seat.player.connected = seat.guest && seat.guest->phase == Guest::Phase::Playing;
        if (seat.hasPlayed) home.status.players.Push(seat.player);
    }
}

void Server::PublishTotals() {
    NetStatus& status = home.status;
    NetDrops dropped = droppedEarlier;
    status.bytesSent = bytesSentEarlier;
    status.bytesReceived = bytesReceivedEarlier;
    for (const auto& [peer, guest] : guests) {
        LinkStatistics one;
        guest->connection.Describe(one, home.tickRate);
        Add(dropped, one.dropped);
        status.bytesSent += one.bytesSent;
        status.bytesReceived += one.bytesReceived;
    }
    status.packetsDropped = dropped.insecure + dropped.malformed + dropped.oversized + dropped.replayed +
                            dropped.tooFrequent + dropped.forbidden + dropped.invalidValues;
}

void Server::AnnounceScenes() {
    SceneList list;
    if (const auto* loaded = home.resources.Find<LoadedScenes>())
        for (const LoadedScene& scene : loaded->scenes) list.paths.Push(scene.path);
    if (!sceneList.empty() && std::ranges::equal(list.paths, scenePaths)) return;
    scenePaths = list.paths;
    sceneList = StartMessage(MessageKind::SceneList);
    Pack(*DescOf<SceneList>(), &list, sceneList);
    for (const auto& [peer, guest] : guests)
        if (guest->seat) guest->Post(sceneList, true);
}

void Server::Receive() {
    home.status.tick = ++ticks;
    journal.BeginTick();
    droppedEarlier.insecure += link->Poll(ticks / double{home.tickRate}, [&](const Peer& from, Bytes datagram) {
        Guest* guest = GuestAt(from);
        if (guest) {
            guest->Receive(datagram);
        } else {
            ++droppedEarlier.tooFrequent;
        }
    });
    RetireGuests();
    PublishPlayers();
    journal.NotePlayers();
    // By seat, so that the order of play does not depend on addresses.
    std::vector<Guest*> seated;
    for (const auto& [player, seat] : seats)
        if (seat.guest) seated.push_back(seat.guest);
    for (Guest* guest : seated) guest->Play();
}

void Server::Send() {
    if (std::exchange(sentAt, ticks) == ticks) return;
    AnnounceScenes();
    objects.Update(ticks);
    journal.part = TapeNames::kSending;
    for (const Entity entity : objects.marked) journal.NoteNetworked(entity);
    for (const auto& [peer, guest] : guests)
        if (guest->phase == Guest::Phase::Playing) guest->feed->Reconcile(ticks);
    HandOutCalls();
    for (const auto& [peer, guest] : guests) guest->Send();
    PublishTotals();
}

void Server::Stop() {
    journal.part = TapeNames::kStopping;
    HandOutCalls();
    for (auto& [player, seat] : seats) {
        if (seat.guest) seat.guest->Flush();
        Abandon(seat.outbox, player, "the server has stopped");
    }
    for (const auto& [peer, guest] : guests)
        for (int copy = 0; copy < kGoodbyes; ++copy)
            guest->connection.SayGoodbye({Goodbye::Kind::Left, "the server has stopped"});
}

bool Server::IsSettled() const {
    return pendingCalls.empty() &&
           std::ranges::all_of(guests, [](const auto& entry) { return entry.second->IsSettled(); });
}

void Server::Describe(NetStatistics& statistics) const {
    statistics.dropped = droppedEarlier;
    statistics.undelivered = undelivered;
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
