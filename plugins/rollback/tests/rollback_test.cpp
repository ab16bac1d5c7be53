#include "couch.h"
#include "programs.h"

#include <xg/gameplay/actions.h>
#include <xg/runtime/player_data.h>
#include <xg/runtime/script_module.h>
#include <xg/runtime/timeline.h>
#include <xg/runtime/together.h>

using namespace test;

TEST_CASE_FIXTURE(Couch, "four machines on a bad link end alike, within the budget, and a recording replays") {
    lastTick = 700;
    const String file = (folder / "session.xrec").c_str();
    Connect(Open("recorder", {.record = file}), {.players = 4});
    for (int count = 0; count < 3; ++count) Join();
    RunUntilPlaying(machines[3]);
    Run(60);
    const uint64_t before = network.BytesSentBy(2);
    Run(600, [&] {
        Fidget();
        for (const PadControl control : {PadControl::LeftStickLeft, PadControl::RightStickUp})
            machines[1].Keys().Push(Event::Pad(0, control, random.Between(0, 1)));
    });
    CHECK((network.BytesSentBy(2) - before) * 8 / 10 <= 24'000);
    const uint64_t hash = Finish();
    for (const Machine& machine : machines) CHECK(machine.Room().Statistics().rollbacks > 20);
    for (int player = 0; player < 4; ++player) CHECK(machines[0].Pawn(player).position.z > 0);
    CHECK(relay.Counters().desyncs == 0);
    CHECK(Logged("a shared module calls Input's") == 0); // only a local one does

    machines.clear();
    Machine& replay = Open("viewer", {.replay = file, .verify = true});
    for (Timeline timeline(replay.engine.Id()); timeline.State().now < timeline.State().last;)
        REQUIRE_OK(replay.engine.Tick());
    CHECK(replay.Hash() == hash);
}

TEST_CASE_FIXTURE(Couch, "a player's own press shows within three ticks, and at once on a short link") {
    int most = 3;
    SUBCASE("150 ms") {}
    SUBCASE("no delay") {
        network.delay = 0;
        most = 2;
    }
    Join();
    const Machine& own = Join();
    RunUntilPlaying(own);
    Run(60);
    for (int press = 1; press <= 10; ++press) {
        own.Keys().Tap(Key::Space);
        const uint64_t pressedAt = own.engine.Scripts().TickCount();
        const int seat = static_cast<int>(own.Room().Members()[0].here ? 0 : 1);
        for (int frame = 0; frame < 20 && own.Pawn(seat).position.z < static_cast<float>(press); ++frame) Run(1);
        CHECK(own.engine.Scripts().TickCount() - pressedAt <= static_cast<uint64_t>(most));
        Run(15);
    }
    Finish();
    CHECK(own.Pawn(0).position.z + own.Pawn(1).position.z == 10);
}

TEST_CASE_FIXTURE(Couch, "eight players sit at two machines, and a spectator comes late") {
    network.loss = 0;
    const Machine& first = Join({.players = 8, .localPlayers = 6});
    Run(30);
    const Machine& second = Join({.localPlayers = 2});
    RunUntilPlaying(second);
    Run(30);
    for (const float value : {1.0f, 0.0f}) {
        first.Keys().Push(Event::Pad(5, PadControl::South, value));
        second.Keys().Push(Event::Pad(1, PadControl::South, value));
    }
    const Machine& ninth = Join();
    const Machine& spectator = Join({.localPlayers = 0});
    Run(120, [&] { spectator.Keys().Tap(Key::Space); });
    CHECK(ninth.Room().Problem().View().Contains("it is full"));
    Finish();
    for (int player = 0; player < 8; ++player) CHECK(spectator.Pawn(player).position.z == (player == 5 || player == 7));
}

TEST_CASE_FIXTURE(Couch, "a silent player stops nobody, and gets the seat back") {
    lastTick = 1000;
    for (int count = 0; count < 3; ++count) {
        Join({.players = 3});
        Run(40);
    }
    RunUntilPlaying(machines[2]);
    Run(100, [&] { Fidget(); });
    Machine& lost = machines[0]; // the lead
    network.Cut(lost.client);
    const uint64_t before = machines[1].engine.Scripts().TickCount();
    Run(120);
    CHECK(machines[1].engine.Scripts().TickCount() - before >= 118);

    Machine* back = &lost;
    SUBCASE("after a long break in the link") {
        Run(200);
        network.Cut(lost.client, false);
        Run(300);
    }
    SUBCASE("as a stranger, once the seat is given up") {
        lost.isStopped = true;
        back = &Join();
        Run(60);
        CHECK(back->Room().State() == RoomState::Joining);
    }
    RunUntilPlaying(*back);
    Run(60);
    const float presses = back->Pawn(0).position.z;
    back->Keys().Hold(Key::Space, false);
    back->Keys().Tap(Key::Space);
    Finish();
    CHECK(machines[1].Pawn(0).position.z == presses + 1);
    CHECK(relay.Counters().desyncs == 0);
}

TEST_CASE_FIXTURE(Couch, "nothing of one machine reaches the state, and effects happen once") {
    Write("game", R"(
        function Game:More(tick)
            local input, settings = self:Require(xg.Input), self:Require(xg.PlayerSettings)
            self.seen = table.concat({ tostring(input:IsDown("Q")), input:MousePosition().x, input:ScreenSize().x,
                settings:Language(), self.data:Get("best", 0), self.actions:Controls("fire")[1],
                tostring(self:Require(xg.SaveSlots):Exists("quick")), tostring(self.engine:IsAutoplay()) }, " ")
            if not self.actions:WasPressed("fire", 0) and not self.actions:WasPressed("fire", 1) then return end
            self.data:Set("shots", self.data:Get("shots", 0) + 1)
            self.data:Set("best", 1)
            settings:SetLanguage("de")
            self.engine:SaveGame(self.engine:SavePath())
            print("shot " .. self.data:Get("shots", 0) .. ".")
        end
        local Init = Game.Init
        function Game:Init()
            Init(self)
            self:On(xg.GameSaved, function() print("saved") end)
        end)");
    const Machine& plain = Join();
    Machine& odd = Open("odd", {.width = 320, .height = 200});
    odd.Get<PlayerSettings>().language = "fr";
    REQUIRE_OK(odd.Get<PlayerData>().Set("best", 99));
    REQUIRE_OK(odd.Get<Actions>().Rebind("fire", "F"));
    RunUntilPlaying(Connect(odd, {}));
    odd.Keys().Hold(Key::Q);
    odd.Keys().Push(Event::MouseMove({40, 50}, {}));
    Run(30);
    for (int shot = 0; shot < 3; ++shot) {
        odd.Keys().Tap(Key::F);
        odd.Keys().Tap(Key::M);
        Run(60, [&] { plain.Keys().Hold(Key::A, random.Chance(0.5f)); });
    }
    Finish();

    CHECK(relay.Counters().desyncs == 0);
    for (const char* shot : {"shot 1.", "shot 2.", "shot 3."}) CHECK(Logged(shot) == 2);
    CHECK(Logged("shot 4.") == 0);
    CHECK(Logged("saved") == 3 * 2);
    CHECK(Logged("poked 7") == 3 * 2);
    CHECK(Logged("a shared module calls Input's") == 1); // the log folds the second machine's
    CHECK(odd.Get<PlayerSettings>().language == "fr");
    CHECK(UNWRAP(odd.Get<PlayerData>().GetJson("best")) == "99");
    for (const Machine& machine : machines) CHECK(UNWRAP(machine.Get<PlayerData>().GetJson("shots")) == "3");

    // Each saved the tick that asked, and not its own guess of a later one.
    for (Machine& machine : machines) REQUIRE_OK(machine.engine.LoadGame(machine.engine.SavePath()));
    CHECK(plain.Hash() == odd.Hash());
}

TEST_CASE_FIXTURE(Couch, "a prompt effect is caused once for each press, whoever guessed wrong") {
    struct Horn : ScriptModule {
        explicit Horn(int* blown) : count(blown) {}
        Result<> Init(ScriptEngine*) override { return Require(engine, actions); }
        void Update(float) override {
            for (const uint32_t player : {0U, 1U})
                if (actions->WasPressed("fire", player) && xg_together_is_new(engine->Id(), 1, true)) ++*count;
        }
        Engine* engine = nullptr;
        Actions* actions = nullptr;
        int* count = nullptr;
    };
    int counts[2] = {};
    for (int& count : counts) REQUIRE_OK(Join().engine.Scripts().Add<Horn>(ScriptId::Root, "horn", &count));
    RunUntilPlaying(machines[1]);
    for (int press = 0; press < 8; ++press) {
        Run(30, [&] { machines[press % 2].Keys().Hold(Key::A, random.Chance(0.5f)); });
        machines[press % 3 % 2].Keys().Tap(Key::Space);
    }
    Finish();
    CHECK(counts[0] == 8);
    CHECK(counts[1] == 8);
}

TEST_CASE_FIXTURE(Couch, "a difference is named, recorded on both sides, and recovered from") {
    Join({.name = "ann"});
    Run(40);
    const Machine& wrong = Join({.name = "bob"});
    RunUntilPlaying(wrong);
    Run(100);
    const uint64_t tick = wrong.Room().Statistics().confirmedTick;
    wrong.Pawn(3).position.x = 42;
    Finish();
    CHECK(wrong.Pawn(3).position.x == 0);
    CHECK(wrong.Room().Statistics().desyncs == 1);
    CHECK(Logged("bob is out of step at tick") == 1);
    CHECK(Logged("Transform.position.x: 42 -> 0") == 1);
    for (const Machine& machine : machines) {
        const Array<String> files = UNWRAP(ListFilesBelow(machine.data));
        const String* report =
            std::ranges::find_if(files, [](const String& name) { return name.View().Contains("desync-"); });
        REQUIRE(report != files.end());
        CHECK(UNWRAP(DescribeRecording(machine.data + "/" + report->c_str())).last > tick);
    }
}

TEST_CASE_FIXTURE(Couch, "a room refuses with a cause, and starts when its players are ready") {
    network.loss = 0;
    const RoomOptions room{.room = "a {room} %s", .password = "sesame", .name = "ann", .players = 3, .ready = false};
    const Machine& host = Join(room);
    Run(30);
    const auto refusal = [&](RoomOptions asked, const std::string& project = "game") {
        const Machine& machine = Connect(Open("stranger", {}, project), asked);
        Run(90);
        CHECK(machine.Room().State() == RoomState::Failed);
        return machine.Room().Problem();
    };
    CHECK(refusal({.room = room.room, .password = "sesam"}).View().Contains("the password is wrong"));
    CHECK(refusal(room).View().Contains("has that name"));
    Write("other", "-- another version");
    folder.Write("other/scripts/extra.lua", "");
    CHECK(refusal({.room = room.room, .password = "sesame"}, "other")
              .View()
              .EndsWith("scripts/extra.lua is only here, scripts/game.lua differs"));
    CHECK_ERROR(Open("x").Room().Join("127.0.0.1:9", {.name = "a\nb"}), Code::InvalidArgument, "control characters");
    REQUIRE_OK(relay.Drain());
    CHECK(refusal({.room = "new"}).View().Contains("shutting down"));

    Machine& browser = Open("browser");
    const Transport end = network.ClientEnd();
    ++clients;
    REQUIRE(xg_rooms_connect(browser.engine.Id(), "the relay", &end, nullptr) == Code::Ok);
    Run(30);
    const Array<RoomInfo> listed = browser.Room().List();
    REQUIRE(listed.size() == 1);
    CHECK(listed[0].name == room.room);
    CHECK((listed[0].hasPassword && listed[0].compatible && !listed[0].playing && listed[0].players == 1));

    Connect(browser, {.room = room.room, .password = "sesame", .name = "bob"});
    Run(30);
    REQUIRE_OK(host.Room().Start());
    Run(30);
    CHECK(host.Room().State() == RoomState::Waiting);
    REQUIRE_OK(host.Room().SetReady(true));
    RunUntilPlaying(browser);
    Run(30);
    REQUIRE_OK(browser.Room().Leave());
    Run(30);
    CHECK(Logged("event Joined bob") == 2);
    CHECK(Logged("event Left bob") == 1);
    CHECK(Logged("event Started") == 2);

    // It goes on alone, with its own keys again.
    browser.Keys().Tap(Key::Space);
    REQUIRE_OK(browser.engine.Tick());
    CHECK(browser.Pawn(0).position.z == 1);
    Finish();
}

TEST_CASE_FIXTURE(Couch, "two games on one relay each have a room of the same name") {
    Write("other", "-- another game");
    std::string project = UNWRAP(ReadTextFile(folder / "other/project.json")).c_str();
    folder.Write("other/project.json", project.replace(project.find("Couch"), 5, "Sofa"));
    for (const char* game : {"game", "other", "game", "other"})
        Connect(Open("home" + std::to_string(clients), {}, game), {});
    for (const Machine& machine : machines) RunUntilPlaying(machine);
    CHECK(relay.Counters().rooms == 2);
}

TEST_CASE_FIXTURE(Couch, "a late joiner brings the bot into a room that had none, and a recording holds that") {
    lastTick = 500;
    Write("game", R"(
        local Bot = xg.Module("g.Bot", { ticks = 0 })
        function Bot:Update()
            self.ticks = self.ticks + 1
            self:Require(xg.InputQueue):Hold("D", true)
        end)",
          R"("bot": "g::Bot", )");
    const String file = (folder / "session.xrec").c_str();
    RunUntilPlaying(Connect(Open("recorder", {.record = file}), {.players = 1}));
    Run(60);
    RunUntilPlaying(Connect(Open("late", {.autoplay = true}), {}));
    Run(60);
    Join();
    const uint64_t hash = Finish();
    for (int player = 0; player < 3; ++player) CHECK((machines[0].Pawn(player).position.x > 0) == (player == 1));
    CHECK(relay.Counters().desyncs == 0);

    machines.clear();
    Machine& replay = Open("viewer", {.replay = file, .verify = true});
    for (Timeline timeline(replay.engine.Id()); timeline.State().now < timeline.State().last;)
        REQUIRE_OK(replay.engine.Tick());
    CHECK(replay.Hash() == hash);
}

TEST_CASE_FIXTURE(Couch, "a game hosts a relay of its own") {
    const Machine& host = Open("host");
    REQUIRE_OK(host.Room().Host("", 0, {}));
    const Machine& guest = Open("guest");
    REQUIRE_OK(guest.Room().Join(Format("127.0.0.1:{}", host.Room().Port())));
    RunUntilPlaying(guest);
    Finish([&] { Fidget(); });
}

TEST_CASE_FIXTURE(Couch, "xge check --rollback names state that no snapshot holds") {
    const test::Run sound = RunXge({"check", folder / "game", "--rollback", "--ticks", "60"});
    CHECK_STATUS(sound, 0);
    CHECK_MESSAGE(sound.Said("each of 60 ticks"), sound.out);
    Write("game", "function Game:More() self:Require(xg.Input):MousePosition() end");
    const test::Run raw = RunXge({"check", folder / "game", "--rollback", "--ticks", "10"});
    CHECK_MESSAGE(raw.Said("a shared module calls Input's MousePosition"), raw.out);
    Write("game",
          "local runs = 0 function Game:More(tick) runs = runs + 1 if tick > 20 then self.poked = runs end end");
    const test::Run broken = RunXge({"check", folder / "game", "--rollback", "--ticks", "60"});
    CHECK_STATUS(broken, 1);
    CHECK_MESSAGE((broken.Said("tick 22 differs") && broken.Said("poked")), broken.out);
}

TEST_CASE_FIXTURE(Couch, "players beyond the fourth have gamepads offline too, and a rewind keeps what they did") {
    Machine& machine = Open("alone");
    machine.Get<Actions>().Hold(machine.Keys(), "right", true, 6);
    for (int tick = 0; tick < 10; ++tick) REQUIRE_OK(machine.engine.Tick());
    CHECK(machine.Pawn(6).position.x == 10);
    CHECK(machine.Pawn(2).position.x == 0);
    machine.Get<Actions>().Hold(machine.Keys(), "right", false, 6);
    REQUIRE_OK(machine.engine.Tick());
    REQUIRE_OK(Timeline(machine.engine.Id()).Seek(7));
    CHECK(machine.Pawn(6).position.x == 7);
}
