#include "all_screens.h"

#include <xg/net/rooms.h>
#include <xg/runtime/player_data.h>
#include <xg/runtime/plugin.h>

#include <algorithm>
#include <charconv>
#include <deque>

namespace xg::screens {
namespace {

constexpr uint32_t kMostPlayersOffered = 64;

StringView SentenceFor(RoomFailure failure) {
    switch (failure) {
    case RoomFailure::NoAnswer: return "Nobody answers at that address.";
    case RoomFailure::WrongPassword: return "The password is wrong.";
    case RoomFailure::NameTaken: return "Someone there has that name.";
    case RoomFailure::Full: return "There is no space left.";
    case RoomFailure::OtherGame: return "The others have another version of the game.";
    case RoomFailure::Lost: return "The connection was lost.";
    case RoomFailure::Closed: return "The room has closed.";
    default: return "That did not work: {name}";
    }
}

StringView WithoutOuterSpaces(StringView text) {
    while (text.StartsWith(" ")) text = text.Slice(1);
    while (text.EndsWith(" ")) text = text.Slice(0, text.size() - 1);
    return text;
}

class LobbyScreen : public Screen {
public:
    LobbyScreen(Context& of, Rooms& system) : Screen(of), rooms(system), terms(system.Terms()) { isLobby = true; }

    Result<> Start() override {
        XG_TRY(prefab.Load("lobby"));
        const RunOptions& launched = *xg_engine_launch_options(context.engine.Id());
        usual = {{"playerName", launched.net.name}, {"room", RoomOptions().room}, {"address", context.config.address}};
        for (const auto& [id, text] : usual) {
            const Result<String> kept = context.Get<PlayerData>().Get(KeyOf(id), text.View());
            Write(id, kept && !context.Hides(id) ? *kept : text);
        }
        Write("port", Format("{}", terms.port));
        OfferNumbers("players", 1, RoomOptions().players);
        OfferNumbers("localPlayers", 0, 1);
        prefab.Show("localPlayers.row", !terms.hasServer && !context.Hides("localPlayers"));
        ShowDetails();
        return {};
    }

    Result<> Handle(const UiEvent& event) override {
        const bool isEntered = event.kind == UiEventKind::Submitted && event.entity == prefab["address"];
        if (event.entity == prefab["ways"]) ShowDetails();
        if (prefab.IsPressed("browse", event) || isEntered) Browse();
        if (prefab.IsPressed("join", event)) return Join(Trimmed("address"), Options());
        if (prefab.IsPressed("host", event)) return Host();
        for (size_t index = 0; index < found.size(); ++index)
            if (rows[index].IsPressed("use", event)) return JoinListed(found[index]);
        return {};
    }

    Result<> NoteRoom(const RoomEvent& event) override {
        if (event.kind == RoomEventKind::Failed) prefab.SetText("status", SentenceFor(event.failure), event.problem);
        if (event.kind == RoomEventKind::Listed && (found.empty() || rooms.List().empty()))
            prefab.SetText("status", rooms.List().empty() ? "There are no rooms yet." : "");
        return ShowRooms();
    }

    void Cancel() override {
        if (rooms.State() == RoomState::Browsing) (void)rooms.Leave();
        isDone = true;
    }

private:
    static String KeyOf(StringView id) { return Format("xg.lobby.{}", id); }

    void Write(StringView id, StringView text) const {
        if (auto* field = prefab.Get<UiTextField>(id)) field->text = context.Get<Pools>().Intern(text);
    }
    String Read(StringView id, StringView otherwise = {}) const {
        const auto* field = prefab.Get<UiTextField>(id);
        return field ? context.Get<Pools>().Read(field->text) : otherwise;
    }
    String Trimmed(StringView id) const {
        const auto entry = std::ranges::find(usual, id, &Usual::first);
        return WithoutOuterSpaces(Read(id, entry->second));
    }

    void OfferNumbers(StringView id, uint32_t first, uint32_t chosen) const {
        auto* dropdown = prefab.Get<UiDropdown>(id);
        if (!dropdown) return;
        auto& pools = context.Get<Pools>();
        dropdown->options = {};
        for (uint32_t number = first; number <= Min(terms.maxPlayers, kMostPlayersOffered); ++number)
            pools.Push(dropdown->options, pools.Intern(number == 0 ? String("Watch only") : Format("{}", number)));
        dropdown->selected = int32_t(Min(chosen, terms.maxPlayers) - first);
    }
    uint32_t Number(StringView id, uint32_t first, uint32_t otherwise) const {
        const auto* dropdown = prefab.Get<UiDropdown>(id);
        return dropdown ? first + uint32_t(dropdown->selected) : Min(otherwise, terms.maxPlayers);
    }

    /// Whoever joins a server makes no room.
    void ShowDetails() const {
        const auto* tabs = prefab.Get<UiTabs>("ways");
        const bool mayMakeRoom = !terms.hasServer || !tabs || tabs->selected != 0;
        for (const StringView id : {"room", "players"})
            prefab.Show(Format("{}.row", id), mayMakeRoom && !context.Hides(id));
    }

    String SummaryOf(const RoomInfo& room) const {
        String summary = room.maxPlayers > 0 ? Format("{} / {}", room.players, room.maxPlayers) : String();
        const auto add = [&](StringView key) {
            summary += Format("{}{}", summary.empty() ? "" : "   ·   ", context.Translate(key));
        };
        if (!room.compatible) add("Another version");
        if (room.hasPassword) add("Password");
        if (room.playing) add("Playing");
        return summary;
    }

    Result<> ShowRooms() {
        const bool isListing = rooms.State() == RoomState::Browsing && prefab["rooms"];
        Array<RoomInfo> listed = isListing ? rooms.List() : Array<RoomInfo>();
        found.Clear();
        while (rows.size() < listed.size()) {
            Prefab& row = rows.emplace_back(context);
            XG_TRY(row.LoadRow("listing", prefab["rooms"], int32_t(rows.size())));
        }
        found = std::move(listed);
        for (size_t index = 0; index < rows.size(); ++index) {
            rows[index].Show("root", index < found.size());
            if (index >= found.size()) continue;
            rows[index].SetLiteral("name", found[index].name);
            rows[index].SetLiteral("summary", SummaryOf(found[index]));
            rows[index].Enable("use", found[index].compatible);
        }
        return {};
    }

    RoomOptions Options() const {
        RoomOptions options{.password = Read("password"), .name = Trimmed("playerName"), .ready = false};
        if (!Trimmed("room").empty()) options.room = Trimmed("room");
        options.players = Number("players", 1, options.players);
        options.localPlayers = Number("localPlayers", 0, 1);
        return options;
    }

    /// Never the password.
    void Remember() const {
        auto& data = context.Get<PlayerData>();
        for (const auto& [id, text] : usual)
            (void)(Trimmed(id) == text ? data.Remove(KeyOf(id)) : data.Set(KeyOf(id), Trimmed(id).View()));
    }

    void Request(StringView id, StringView sentence) const {
        prefab.SetText("status", sentence);
        if (prefab[id]) context.Ui().focus = prefab[id];
    }

    /// Returns whether it went well.
    bool ShowOutcome(const Result<>& outcome, StringView sentence = {}) const {
        prefab.SetText("status", outcome ? sentence : SentenceFor(RoomFailure::Other), outcome.Message());
        if (outcome) Remember();
        return static_cast<bool>(outcome);
    }

    void Browse() {
        if (Trimmed("address").empty()) return Request("address", "Enter an address.");
        ShowOutcome(rooms.Browse(Trimmed("address")), "Searching…");
        (void)ShowRooms();
    }

    Result<> Enter(const Result<>& asked, bool isPublic) {
        if (!ShowOutcome(asked)) return {};
        context.entry = {.isFromLobby = true, .isPublic = isPublic};
        XG_TRY(ShowRooms());
        const Result<> opened = OpenRoom(context, *this);
        if (!opened) (void)rooms.Leave();
        return opened;
    }

    Result<> Join(StringView address, const RoomOptions& options) {
        if (!address.empty()) return Enter(rooms.Join(address, options), false);
        Request("address", "Enter an address.");
        return {};
    }

    Result<> JoinListed(const RoomInfo& room) {
        RoomOptions options = Options();
        options.room = room.name;
        if (!room.hasPassword) options.password = {};
        if (!room.hasPassword || !options.password.empty()) return Join(room.address, options);
        Request("password", "Enter the password.");
        return {};
    }

    Result<> Host() {
        const String text = WithoutOuterSpaces(Read("port", Format("{}", terms.port)));
        const char* end = text.c_str() + text.size();
        uint16_t port = 0;
        if (const auto read = std::from_chars(text.c_str(), end, port); read.ec != std::errc() || read.ptr != end) {
            Request("port", "The port is a number up to 65535.");
            return {};
        }
        // Nothing listens beyond this machine unless the player has ticked the box.
        const auto* box = prefab.Get<UiCheckbox>("public");
        const bool isPublic = box && box->checked;
        return Enter(rooms.Host(isPublic ? context.config.listen.View() : StringView(), port, Options()), isPublic);
    }

    /// A field that is remembered, and what it holds at first.
    using Usual = std::pair<StringView, String>;

    Rooms& rooms;
    const RoomTerms terms;
    std::vector<Usual> usual;
    Array<RoomInfo> found;
    std::deque<Prefab> rows;
};

} // namespace

Result<> OpenLobby(Context& context) {
    auto* rooms = context.Find<Rooms>();
    if (!rooms) return Fail(Code::InvalidState, R"(the lobby needs "rollback" or "network" enabled in project.json)");
    if (std::ranges::any_of(context.stack, [](const auto& screen) { return screen->isLobby; })) return {};
    XG_TRY(context.Open(std::make_unique<LobbyScreen>(context, *rooms)));
    const RoomState state = rooms->State();
    const bool isInRoom = state == RoomState::Joining || state == RoomState::Waiting || state == RoomState::Playing;
    return isInRoom ? OpenRoom(context, *context.stack.back()) : Result<>();
}

} // namespace xg::screens
