#include "room_desk.h"

#include <xg/platform/system.h>

namespace xg::net {
namespace {

constexpr size_t kMaxServersBrowsed = 32;

std::vector<StringView> SplitAddresses(std::string_view text) {
    constexpr std::string_view kGaps = ", ";
    std::vector<StringView> addresses;
    for (size_t at = text.find_first_not_of(kGaps); at != text.npos; at = text.find_first_not_of(kGaps, at)) {
        addresses.emplace_back(text.substr(at, text.find_first_of(kGaps, at) - at));
        at += addresses.back().size();
    }
    return addresses;
}

} // namespace

Result<> RoomDesk::Browse(StringView addresses, FunctionRef<Result<OwnedLink>(StringView)> open) {
    const std::vector<StringView> servers = SplitAddresses(addresses);
    if (servers.empty() || servers.size() > kMaxServersBrowsed)
        return Fail(Code::InvalidArgument, "give the addresses of 1 to {} servers", kMaxServersBrowsed);
    XG_TRY_ASSIGN(const Schema schema, Schema::Build(home.types, home.config, home.tickRate));
    std::vector<std::unique_ptr<Probe>> opened;
    for (const StringView server : servers) {
        XG_TRY_ASSIGN(OwnedLink link, open(server));
        opened.push_back(std::make_unique<Probe>(std::move(link), server, HashOfEntries(schema.entries)));
    }
    Reset(RoomState::Browsing);
    probes = std::move(opened);
    browsed = addresses;
    browsingSince = NowSeconds();
    return {};
}

void RoomDesk::Reset(RoomState known) {
    probes.clear();
    wasAnswered = false;
    hasNews = false;
    failure = RoomFailure::None;
    problem = {};
    shownState = known;
    shownVersion = 0;
}

void RoomDesk::NoteEnding() {
    if (home.status.state < NetState::Ended) return;
    failure = home.lobby.failure;
    problem = home.status.problem;
}

void RoomDesk::AdvanceProbes() {
    if (probes.empty()) return;
    const double now = NowSeconds() - browsingSince;
    for (const auto& probe : probes) {
        const bool hasRoundEnded = probe->Advance(now);
        wasAnswered |= probe->room.has_value();
        hasNews |= hasRoundEnded && wasAnswered;
    }
    if (wasAnswered || now < home.config.timeoutSeconds) return;
    probes.clear();
    failure = RoomFailure::NoAnswer;
    problem = Format("no server answers at {}", browsed);
}

RoomState RoomDesk::State() const {
    if (failure != RoomFailure::None) return RoomState::Failed;
    if (!probes.empty()) return RoomState::Browsing;
    if (home.status.state == NetState::Offline || home.status.isReplayed) return RoomState::Offline;
    if (home.lobby.rosterVersion == 0) return RoomState::Joining;
    return home.lobby.roster.isPlaying ? RoomState::Playing : RoomState::Waiting;
}

bool RoomDesk::Follow(RoomStatus& status) {
    Lobby& lobby = home.lobby;
    lobby.isFollowed = true;
    AdvanceProbes();
    NoteEnding();
    const RoomState state = State();
    if (!std::exchange(hasNews, false) && state == shownState && lobby.rosterVersion == shownVersion) return false;
    shownState = state;
    shownVersion = lobby.rosterVersion;

    status = {.state = state, .port = home.status.port, .problem = problem, .failure = failure};
    for (const auto& probe : probes)
        if (probe->room) status.rooms.Push(*probe->room);
    if (state != RoomState::Waiting && state != RoomState::Playing) return true;
    status.room = InfoOf(lobby.roster);
    for (const RosterEntry& entry : lobby.roster.members)
        status.members.Push({.id = entry.player,
                             .name = entry.name,
                             .players = {entry.player},
                             .ready = entry.isReady,
                             .away = entry.isAway,
                             .lead = entry.player == kHostPlayer,
                             .here = entry.player == home.status.player});
    return true;
}

} // namespace xg::net
