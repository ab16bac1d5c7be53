// Hosting and joining from a menu, with rollback and with a server, over real sockets on loopback.
#include "game.h"
#include "programs.h"

#include <xg/base/replace.h>
#include <xg/net/network.h>
#include <xg/net/rooms.h>
#include <xg/platform/file.h>
#include <xg/reflect/snapshot.h>

#include <deque>

using namespace xg;

namespace {

constexpr const char* kPassword = "qqzq7";

/// Its shared module says so if it ever sees a letter of the password.
constexpr const char* kOnlineGame = R"(
local Game = xg.Module("game.Game", { ticks = 0, hasStarted = false })
function Game:Init()
    self:On(xg.RoomEvent, function(_, event)
        self.hasStarted = self.hasStarted or event.kind == "Started"
        print("shared " .. event.kind)
    end)
end
function Game:Update()
    local input = self:Require(xg.Input)
    self.ticks = self.ticks + 1
    if input:WasPressed("Q") or input:WasReleased("Q") then print("the game saw typing") end
end
local Ears = xg.Module("game.Ears")
function Ears:Init()
    self:On(xg.RoomEvent, function(_, event) print(("heard %s %s"):format(event.kind, event.name)) end)
end
)";

struct Computer : Game {
    Rooms Room() const { return Rooms(engine->Id()); }
    bool Is(RoomState state) const { return Room().State() == state; }
    String Address() const { return Format("127.0.0.1:{}", Room().Port()); }
};

struct Party {
    explicit Party(bool withServer) : hasServer(withServer) {}
    ~Party() {
        for (const Computer& each : all)
            if (each.engine) CHECK(each.engine->Scripts().ErrorCount() + xg_local_error_count(each.engine->Id()) == 0);
    }

    Computer& Add(RunOptions options = {}, const std::string& script = kOnlineGame, const std::string& keys = "") {
        Computer& added = all.emplace_back();
        added.Write("scripts/game.lua", script);
        added.Write("project.json", R"({"name": "Party", "hosts": ["lua"], "input": "input.json", )" + keys +
                                        (hasServer ? R"("network")" : R"("rollback")") +
                                        R"(: {"enabled": true, "maxPlayers": 3}, "modules": [{"type": "game::Game"}],
            "screens": {"enabled": true, "lobby": true, "listen": "127.0.0.2"},
            "local": {"modules": [{"type": "game::Ears"}]}})");
        options.renderer = "none";
        options.headless = true;
        options.threads = 1;
        added.Start(options);
        return added;
    }

    void Wait(int ticks = 4) {
        while (ticks-- > 0)
            for (Computer& each : all)
                if (each.engine) REQUIRE_OK(each.engine->Tick());
    }
    /// Handshakes and browsing go by the real clock.
    bool Await(FunctionRef<bool()> condition) {
        for (const double end = NowSeconds() + 30; !condition() && NowSeconds() < end; SleepSeconds(0.002)) Wait(1);
        return condition();
    }
    RoomFailure Refusal(Computer& stranger, StringView address, const RoomOptions& options) {
        REQUIRE_OK(stranger.Room().Join(address, options));
        REQUIRE(Await([&] { return !stranger.Is(RoomState::Joining); }));
        return stranger.Room().Failure();
    }

    void Send(const Computer& at, Span<const Event> events) {
        at.Get<InputQueue>().Push(events);
        Wait();
    }
    void Tap(const Computer& at, Key key) { Send(at, {Event::KeyDown(key), Event::KeyUp(key)}); }
    void Press(const Computer& at, std::initializer_list<PadControl> controls) {
        for (const PadControl control : controls) Send(at, {Event::Pad(0, control, 1), Event::Pad(0, control, 0)});
    }
    void Click(const Computer& at, StringView text, float below = 0) {
        const std::vector<Vec2> places = at.Places(text);
        REQUIRE_MESSAGE(!places.empty(), "nothing says ", text);
        Send(at, {Event::MouseMove(places[0] + Vec2{0, below}, {1, 1})});
        Tap(at, Key::MouseLeft);
    }
    /// Into the field under that caption, in place of what it holds.
    void Fill(const Computer& at, StringView caption, StringView text) {
        Click(at, caption, 36);
        Send(at, {Event::KeyDown(Key::LeftControl), Event::KeyDown(Key::A), Event::KeyUp(Key::A),
                  Event::KeyUp(Key::LeftControl)});
        for (const char letter : text) {
            const Key key = letter == 'q' ? Key::Q : Key::Z;
            Send(at, {Event::KeyDown(key), Event::Text(char32_t(letter)), Event::KeyUp(key)});
        }
    }
    void OpenLobby(const Computer& at) {
        Tap(at, Key::Escape);
        Click(at, "Play online");
    }
    size_t Heard(const std::string& text) const {
        return size_t(std::ranges::count_if(log.lines, [&](const std::string& line) { return line.ends_with(text); }));
    }

    const bool hasServer;
    test::LogCapture log;
    std::deque<Computer> all;
};

void PlayFromOwnMenu(Party party) {
    using enum RoomState;
    Computer &ann = party.Add(), &bob = party.Add(), &eve = party.Add();
    CHECK(ann.Room().Terms().hasServer == party.hasServer);
    CHECK_ERROR(ann.Room().SetReady(true), Code::InvalidState, "in no room");
    CHECK_ERROR(ann.Room().Host("", 0, {.name = "a\nb"}), Code::InvalidArgument, "control characters");
    CHECK_ERROR(ann.Room().Host("nowhere", 0), Code::InvalidArgument, "not an IP address");
    REQUIRE_OK(
        ann.Room().Host("", 0, {.room = "den", .password = kPassword, .name = "ann", .players = 3, .ready = false}));
    CHECK(party.log.Contains("listening on 127.0.0.1 port"));
    REQUIRE(party.Await([&] { return ann.Is(Waiting); }));
    const String address = ann.Address();
    CHECK_FALSE(eve.Room().Host("", ann.Room().Port()));

    REQUIRE_OK(bob.Room().Browse(address));
    REQUIRE(party.Await([&] { return bob.Room().List().size() == 1; }));
    CHECK((bob.Room().List()[0].hasPassword && bob.Room().List()[0].address == address));
    CHECK(party.Refusal(eve, address, {.password = "guess", .name = "eve"}) == RoomFailure::WrongPassword);
    CHECK(party.Refusal(eve, address, {.password = kPassword, .name = "ann"}) == RoomFailure::NameTaken);

    // The address is enough, whatever the room is called.
    REQUIRE_OK(bob.Room().Join(address, {.password = kPassword, .name = "bob", .ready = false}));
    REQUIRE(party.Await([&] { return party.Heard("heard Joined bob") == 2; }));
    CHECK((bob.Room().Current().name == "den" && bob.Room().Current().playersToStart == 3));
    const Array<RoomMember> members = bob.Room().Members();
    REQUIRE(members.size() == 2);
    CHECK((members[0].name == "ann" && members[0].lead && !members[0].here && members[1].here && !members[1].ready));

    REQUIRE_OK(ann.Room().SetReady(true));
    REQUIRE_OK(ann.Room().Start());
    REQUIRE(party.Await([&] { return party.Heard("heard Changed ann") == 2; }));
    party.Wait(30);
    CHECK(ann.Is(Waiting));
    REQUIRE_OK(bob.Room().SetReady(true));
    REQUIRE(party.Await([&] { return party.Heard("heard Started ") == 2; }));
    party.Wait();
    CHECK(party.Heard("shared Started") == (party.hasServer ? 2 : 0));

    REQUIRE_OK(eve.Room().Join(address, {.password = kPassword, .name = "eve"}));
    REQUIRE(party.Await([&] { return eve.Is(Playing); }));
    CHECK(party.Refusal(party.Add(), address, {.password = kPassword}) == RoomFailure::Full);
    REQUIRE_OK(bob.Room().Leave());
    REQUIRE(party.Await([&] { return party.Heard("heard Left bob") == 2; }));
    CHECK(bob.Is(Offline));

    REQUIRE_OK(ann.Room().Leave());
    REQUIRE(party.Await([&] { return eve.Is(Failed); }));
    CHECK(eve.Room().Failure() == RoomFailure::Closed);
    if (party.hasServer) CHECK(eve.Get<Network>().HasAuthority());
    CHECK(party.Refusal(eve, address, {}) == RoomFailure::NoAnswer);
    CHECK_FALSE(party.log.Contains(kPassword));
}

void CheckNoFileHasPassword(const std::string& folder) {
    for (const String& file : UNWRAP(ListFilesBelow(folder)))
        CHECK_MESSAGE(test::ReadFile(folder + "/" + file.c_str()).find(kPassword) == std::string::npos, file);
}

void PlayFromLobby(Party party) {
    using enum PadControl;
    const test::TempDir kept;
    Computer &ann = party.Add({.record = StringView(kept / "ann.xrec")}), &bob = party.Add();
    party.OpenLobby(ann);
    party.Click(ann, "Join");
    CHECK(ann.Shows("Enter an address."));
    party.Fill(ann, "Your name", "[b]Back");
    party.Fill(ann, "Password", kPassword);
    party.Press(ann, {RightShoulder});
    party.Fill(ann, "Room", "Quit");
    party.Fill(ann, "Port", "70000");
    party.Click(ann, "Open the room");
    CHECK(ann.Shows("The port is a number up to 65535."));
    party.Fill(ann, "Port", "0");
    party.Click(ann, "Let other computers join");
    party.Click(ann, "Open the room");
    CHECK((party.log.Contains("listening on 127.0.0.2 port") && !party.log.Contains("listening on 127.0.0.1")));
    REQUIRE(party.Await([&] { return ann.Shows("Others can join at port {name}."); }));
    party.Click(ann, "Leave the room");
    party.Click(ann, "Let other computers join");
    party.Click(ann, "Open the room");
    CHECK(party.log.Contains("listening on 127.0.0.1 port"));
    REQUIRE(party.Await([&] { return ann.Shows("[b]Back") && ann.Shows("Not ready"); }));

    party.OpenLobby(bob);
    party.Fill(bob, "Address", ann.Address());
    party.Tap(bob, Key::Enter);
    const String listed = party.hasServer ? ann.Address() : String("Quit");
    REQUIRE(party.Await([&] { return bob.Shows(listed); }));
    party.Press(bob, {Down, Down, South});
    CHECK(bob.Shows("Enter the password."));
    party.Fill(bob, "Password", "zz");
    party.Click(bob, "Join");
    REQUIRE(party.Await([&] { return bob.Shows("The password is wrong."); }));
    party.Fill(bob, "Password", kPassword);
    party.Click(bob, "Join");
    REQUIRE(party.Await([&] { return bob.Shows("[b]Back") && bob.Shows("Quit") && ann.Shows("Player 2"); }));
    ecs::Entities(bob.Local().Id()).ForEach([&](const UiLabel& label, const UiText& text) {
        if (bob.Get<Pools>().Read(label.text) == "[b]Back") CHECK((text.literal && !text.markup));
    });
    const Array<uint8_t> state = UNWRAP(UNWRAP(ann.engine->Snapshots().Capture()).Encode());
    CHECK_FALSE(AsText(state).Contains(kPassword));

    party.Press(bob, {Start, South});
    party.Tap(ann, Key::Space);
    REQUIRE(party.Await([&] { return ann.Is(RoomState::Playing) && bob.Is(RoomState::Playing); }));
    party.Wait(60);
    CHECK((!ann.Shows("Leave the room") && !ann.Shows("Resume") && !ann.IsPaused() && !bob.IsPaused()));

    // One player's menu leaves the machines in step, and the other is told when the game breaks off.
    party.OpenLobby(ann);
    party.Wait(60);
    CHECK(ann.Room().Statistics().desyncs + bob.Room().Statistics().desyncs == 0);
    party.Press(ann, {South}); // Back
    CHECK((ann.Is(RoomState::Playing) && ann.Shows("Resume")));
    party.Click(ann, "Play online");
    party.Click(ann, "Leave the room");
    REQUIRE(party.Await([&] { return bob.Shows("The room has closed."); }));
    party.Wait(70);
    ann.engine.reset();

    CHECK((!party.log.Contains("the game saw typing") && !party.log.Contains(kPassword)));
    CheckNoFileHasPassword(kept.Path());
    CheckNoFileHasPassword(ann.folder.Path());
    const test::Run replay = test::RunXge({"replay", kept / "ann.xrec", "--verify"});
    CHECK_STATUS(replay, 0);
}

} // namespace

TEST_CASE("a game's own menu hosts, lists, joins, readies and hears of it all, with rollback") {
    PlayFromOwnMenu(Party(false));
}
TEST_CASE("a game's own menu does the same with a server") { PlayFromOwnMenu(Party(true)); }
TEST_CASE("the lobby hosts and joins with rollback, and keeps the password to itself") { PlayFromLobby(Party(false)); }
TEST_CASE("the lobby does the same with a server") { PlayFromLobby(Party(true)); }

TEST_CASE("servers are listed together, and one that no menu started is playing") {
    Party party(true);
    Computer &served = party.Add({.net = {.host = true, .dedicated = true, .port = 0}}), &hosted = party.Add();
    Computer& other = party.Add({}, kOnlineGame, R"("tickRate": 30,)");
    REQUIRE_OK(hosted.Room().Host("", 0, {.room = "den"}));
    party.Wait();
    Computer& browser = party.Add();
    CHECK_ERROR(browser.Room().Browse(" , "), Code::InvalidArgument, "1 to 32 servers");
    REQUIRE_OK(browser.Room().Browse(Format("{}, {}", served.Address(), hosted.Address())));
    REQUIRE_OK(other.Room().Browse(hosted.Address()));
    REQUIRE(party.Await([&] { return browser.Room().List().size() == 2 && other.Room().List().size() == 1; }));
    const Array<RoomInfo> rooms = browser.Room().List();
    CHECK((rooms[0].playing && rooms[0].players == 0 && rooms[0].maxPlayers == 3 && rooms[0].compatible));
    CHECK((rooms[1].name == "den" && !rooms[1].playing && rooms[1].players == 1 && !rooms[1].hasPassword));
    CHECK_FALSE(other.Room().List()[0].compatible);
    CHECK(party.Refusal(other, hosted.Address(), {}) == RoomFailure::OtherGame);

    REQUIRE_OK(browser.Room().Join(rooms[0].address, {.name = "bob", .ready = false}));
    REQUIRE(party.Await([&] { return browser.Is(RoomState::Playing); }));
    CHECK(served.Get<Network>().Players()[0].name == "bob");
    CHECK(served.Get<Network>().Statistics().dropped.malformed == 0);
}

TEST_CASE("the manual's menu plays, and passes the check of rollback") {
    const std::string page = test::ReadFile(test::SourceDir() + "/docs/lobby.md");
    const size_t start = page.find("```lua\n") + 7;
    const String menu = Replace(page.substr(start, page.find("```", start) - start), "mine.Lobby", "game.Ears");
    const std::string script = std::string(Replace(menu, "27800", "0").c_str()) + "xg.Module('game.Game')";
    for (const bool hasServer : {false, true}) {
        Party party(hasServer);
        Computer& ann = party.Add({}, script);
        party.Tap(ann, Key::H);
        Computer& bob = party.Add({}, script);
        REQUIRE_OK(bob.Room().Join(ann.Address(), {.password = "sesame", .name = "bob", .ready = false}));
        REQUIRE(party.Await([&] { return party.Heard("bob is here") == 2; }));
        party.Tap(ann, Key::R);
        party.Tap(bob, Key::R);
        CHECK(party.Await([&] { return party.Heard("off we go") == 2; }));
        if (hasServer) continue;
        const test::Run check = test::RunXge({"check", ann.folder / "game", "--rollback", "--ticks", "20"});
        CHECK_STATUS(check, 0);
    }
}
