#include "all_screens.h"

#include <xg/net/rooms.h>

#include <algorithm>
#include <deque>

namespace xg::screens {
namespace {

/// Who is in the room, until its game starts. It can be opened again during that game, to look or to leave.
class RoomScreen : public Screen {
public:
    RoomScreen(Context& of, Screen& below) : Screen(of), rooms(of.Get<Rooms>()), lobby(below) {}

    Result<> Start() override {
        XG_TRY(prefab.Load("room"));
        if (rooms.State() == RoomState::Playing) context.Ui().focus = prefab["back"];
        return Refresh();
    }

    Result<> Handle(const UiEvent& event) override {
        if (prefab.IsPressed("leave", event)) Leave();
        if (event.kind == UiEventKind::Changed && event.entity == prefab["ready"]) return SetReady(event.value != 0);
        if (!prefab.IsPressed("start", event)) return {};
        XG_TRY(SetReady(true));
        return rooms.Start();
    }

    Result<> NoteRoom(const RoomEvent& event) override {
        isDone |= rooms.State() == RoomState::Offline || rooms.State() == RoomState::Failed;
        if (event.kind != RoomEventKind::Started) return Refresh();
        for (const auto& screen : context.stack) screen->isDone = true;
        return {};
    }

    void Cancel() override {
        if (rooms.State() != RoomState::Playing) return Leave();
        isDone = true;
        lobby.isDone = true;
    }

private:
    void Leave() {
        (void)rooms.Leave();
        isDone = true;
    }

    Result<> SetReady(bool isReady) {
        if (auto* box = prefab.Get<UiCheckbox>("ready")) box->checked = isReady;
        return rooms.SetReady(isReady);
    }

    String NameOf(const RoomMember& member) const {
        if (!member.name.empty() || member.players.empty()) return member.name;
        return Format("{} {}", context.Translate("Player"), member.players[0] + 1);
    }

    StringView StateOf(const RoomMember& member) const {
        if (member.away) return "No signal";
        if (member.players.empty()) return "Watching";
        if (rooms.State() == RoomState::Playing) return "Playing";
        return member.ready ? "Ready" : "Not ready";
    }

    Result<> ShowMembers(Span<const RoomMember> members) {
        while (prefab["members"] && rows.size() < members.size()) {
            Prefab& row = rows.emplace_back(context);
            XG_TRY(row.LoadRow("member", prefab["members"], int32_t(rows.size())));
        }
        for (size_t index = 0; index < rows.size(); ++index) {
            const Prefab& row = rows[index];
            row.Show("root", index < members.size());
            if (index >= members.size()) continue;
            const RoomMember& member = members[index];
            const size_t count = member.players.size();
            row.SetLiteral("name", count > 1 ? Format("{}  ×{}", NameOf(member), count) : NameOf(member));
            if (auto* text = row.Get<UiText>("name")) text->bold = member.here;
            row.SetText("state", StateOf(member));
            const bool isSet = member.ready && !member.away && count > 0;
            row.SetStyle("state", isSet ? "label" : "caption");
        }
        return {};
    }

    void ShowStatus(const RoomInfo& room) const {
        if (rooms.State() == RoomState::Playing) return prefab.SetText("status", "Playing");
        if (rooms.State() != RoomState::Waiting || room.playing) return prefab.SetText("status", "Connecting…");
        if (room.players >= room.playersToStart) return prefab.SetText("status", "The game starts when all are ready.");
        prefab.SetText("status", "Waiting for players: {name}", Format("{} / {}", room.players, room.playersToStart));
    }

    Result<> Refresh() {
        const RoomInfo room = rooms.Current();
        const Array<RoomMember> members = rooms.Members();
        const RoomMember* own = std::ranges::find(members, true, &RoomMember::here);
        const bool isWaiting = rooms.State() == RoomState::Waiting && !room.playing && own != members.end();
        ignoresPauseKey = rooms.State() != RoomState::Playing;
        prefab.SetLiteral("title", room.name);
        ShowStatus(room);
        prefab.Show("where", rooms.Port() != 0 && context.entry.isFromLobby);
        const StringView where =
            context.entry.isPublic ? "Others can join at port {name}." : "Only this computer can join, at port {name}.";
        prefab.SetText("where", where, Format("{}", rooms.Port()));
        prefab.Show("ready", isWaiting && !own->players.empty());
        prefab.Show("start", isWaiting && own->lead && room.players < room.playersToStart);
        prefab.Show("back", rooms.State() == RoomState::Playing);
        if (isWaiting && !std::exchange(hasEntered, true)) {
            auto* box = prefab.Get<UiCheckbox>("ready");
            // With no box to tick, a player is always ready.
            if (!box || context.Hides("ready")) XG_TRY(rooms.SetReady(true));
            if (box) box->checked = own->ready;
            if (box && !own->players.empty()) context.Ui().focus = prefab["ready"];
        }
        return ShowMembers(members);
    }

    Rooms& rooms;
    Screen& lobby;
    std::deque<Prefab> rows;
    bool hasEntered = false;
};

} // namespace

Result<> OpenRoom(Context& context, Screen& lobby) {
    return context.Open(std::make_unique<RoomScreen>(context, lobby));
}

} // namespace xg::screens
