#include "../services/stage.h"
#include "lua_game.h"

#include <xg/assets/library.h>
#include <xg/platform/path.h>
#include <xg/render/canvas.h>
#include <xg/runtime/outcomes.h>
#include <xg/runtime/save_slots.h>
#include <xg/scene/components.h>

#include <ctime>
#include <map>

using namespace xg;

namespace {

struct Listener : ScriptModule {
    explicit Listener(test::Words& log) : heard(log) {}
    Result<> Init(ScriptEngine*) override {
        XG_TRY(On<GameSaved>(
            [this](const GameSaved& saved) { heard.emplace_back(Format("saved {}", saved.slot).c_str()); }));
        return On<GameLoaded>([this](const GameLoaded& loaded) {
            heard.emplace_back(!loaded.ok ? "refused" : loaded.usedPrevious ? "previous" : "loaded");
        });
    }

    test::Words& heard;
};

struct Game : test::Stage {
    Game() : Stage(R"("name": "A", "tickRate": 10,)") { Start(); }

    SaveSlots& Slots() const { return Get<SaveSlots>(); }
    std::string Path(StringView slot) const { return engine->SavePath(slot).c_str(); }
    void Replace(StringView slot, const std::string& bytes) const {
        REQUIRE_OK(WriteTextFile(Path(slot), bytes, WriteMode::Cache));
    }
};

} // namespace

TEST_CASE_FIXTURE(Game, "slots are listed, the latest first, with what they say of themselves") {
    CHECK(UNWRAP(Slots().List()).empty());
    const int64_t before = std::time(nullptr);
    Tick(25);
    REQUIRE_OK(Slots().Save("a/b: día", "Forest, 3 ♥"));
    Tick(5);
    REQUIRE_OK(engine->SaveGame(engine->SavePath()));
    Replace("junk", "not a save");
    REQUIRE_OK(WriteTextFile(JoinPath(ParentPath(Path("")), "notes.txt"), "no slot"));

    Array<SlotInfo> list = UNWRAP(Slots().List());
    REQUIRE(list.size() == 3);
    for (size_t at = 0; at < list.size(); ++at) {
        if (list[at].slot != "junk") continue;
        CHECK(list[at].error.View().Contains("junk.save: this is not a saved game"));
        list.RemoveAt(at);
    }
    CHECK((list[0].slot == "quick" && list[0].playTime == 3 && list[0].summary.empty()));
    CHECK((list[1].slot == "a/b: día" && list[1].playTime == 2.5 && list[1].summary == "Forest, 3 ♥"));
    CHECK((list[1].time >= before && list[1].time <= before + 600 && list[1].date.size() == 16));
    CHECK((!list[1].hasThumbnail && !list[1].usedPrevious && list[1].error.empty()));

    Start();
    REQUIRE_OK(Slots().Load("a/b: día"));
    Tick(10);
    REQUIRE_OK(Slots().Save("on"));
    CHECK(UNWRAP(DescribeSave(Path("on"))).playTime == 3.5);
    CHECK_ERROR(Slots().Save("long", std::string(4097, 'x')), Code::LimitExceeded, "4096");
    CHECK_ERROR(Slots().Save("junk", "\xff"), Code::InvalidArgument, "UTF-8");
}

TEST_CASE_FIXTURE(Game, "a save is compressed, opens as a snapshot, and is the same for the same state") {
    for (int count = 0; count < 5000; ++count) Entities().Create(Transform{{float(count % 50), 0, 0}});
    Tick();
    const Snapshot state = UNWRAP(engine->Snapshots().Capture());
    for (const char* name : {"a.save", "b.save", "b.save"}) REQUIRE_OK(engine->SaveGame(folder / name));
    CHECK(test::ReadFile(folder / "a.save") == test::ReadFile(folder / "b.save"));
    CHECK(!PathExists(folder / "b.save.previous"));
    CHECK(GetFileInfo(folder / "a.save").size < UNWRAP(state.Encode()).size() / 10);
    CHECK(UNWRAP(SnapshotOfSave({.folder = folder / "game"}, folder / "a.save")).Hash() == state.Hash());
    CHECK(Snapshot::Load(folder / "a.save"));
}

TEST_CASE_FIXTURE(Game, "a save of version 1 is listed, loaded, and kept as the previous file") {
    Tick(7);
    REQUIRE_OK(CreateFolders(ParentPath(Path("old"))));
    REQUIRE_OK(UNWRAP(engine->Snapshots().Capture()).Save(Path("old")));
    const SlotInfo info = UNWRAP(Slots().List())[0];
    CHECK((info.slot == "old" && info.error.empty() && info.time == GetFileInfo(Path("old")).modified / 1'000'000'000));

    Tick();
    REQUIRE_OK(Slots().Save("old"));
    Replace("old", "");
    const test::LogCapture log;
    REQUIRE_OK(Slots().Load("old"));
    CHECK(Now() == 7);
}

TEST_CASE_FIXTURE(Game, "whichever byte of a slot is changed or cut, the save before it is loaded") {
    const test::LogCapture log;
    Tick();
    REQUIRE_OK(Slots().Save("a", "first"));
    Tick();
    REQUIRE_OK(Slots().Save("a", "second"));
    const std::string whole = test::ReadFile(Path("a"));
    for (size_t at = 0; at < whole.size(); at += at < 100 ? 1 : 37) {
        CAPTURE(at);
        std::string changed = whole;
        changed[at] ^= 1;
        for (const std::string& damaged : {changed, whole.substr(0, at)}) {
            Replace("a", damaged);
            REQUIRE_OK(Slots().Load("a"));
            REQUIRE(Now() == 1);
        }
        const SlotInfo info = UNWRAP(Slots().List())[0];
        REQUIRE((info.usedPrevious && info.summary == "first"));
    }
    CHECK(log.Contains("turning to the save before it"));

    Replace("a", "");
    REQUIRE_OK(WriteTextFile(Path("a") + ".previous", "x"));
    CHECK_ERROR(Slots().Load("a"), Code::InvalidData, "a.save.previous: this is not a saved game");
}

TEST_CASE_FIXTURE(Game, "random saves, damage, deletions and loads agree with a model") {
    const test::LogCapture log;
    struct Files {
        uint64_t latest = 0, previous = 0; ///< their ticks, or zero for one that is damaged or absent
    };
    std::map<std::string, Files> model;
    Random random{19};
    for (int step = 0; step < 150; ++step) {
        CAPTURE(step);
        Tick();
        const std::string slot(1, char('a' + random.Next() % 2));
        const uint64_t choice = random.Next() % 8;
        const bool exists = model.contains(slot);
        if (choice < 3) {
            REQUIRE_OK(Slots().Save(slot));
            model[slot] = {Now(), model[slot].latest ? model[slot].latest : model[slot].previous};
        } else if (choice == 3) {
            REQUIRE_OK(Slots().Delete(slot));
            model.erase(slot);
        } else if (choice == 4 && exists) {
            Replace(slot, test::ReadFile(Path(slot)) + "x");
            model[slot].latest = 0;
        } else {
            const uint64_t tick = !exists ? 0 : model[slot].latest ? model[slot].latest : model[slot].previous;
            REQUIRE(Slots().Load(slot).GetCode() == (tick ? Code::Ok : exists ? Code::InvalidData : Code::NotFound));
            if (tick) REQUIRE(Now() == tick);
        }
        REQUIRE(UNWRAP(Slots().List()).size() == model.size());
        REQUIRE(UNWRAP(Slots().Exists(slot)) == model.contains(slot));
    }
}

TEST_CASE_FIXTURE(Game, "what a module saves in the background is there for lists, loads and the next run") {
    const test::LogCapture log;
    test::Words heard;
    int turn = 0;
    Start({});
    REQUIRE_OK(engine->Scripts().Add<Listener>(ScriptId::Root, "", heard));
    EachTick([&] {
        ++turn;
        if (turn <= 12) REQUIRE_OK(Slots().Save("a", Format("{}", turn)));
        if (turn == 13) CHECK(UNWRAP(Slots().List())[0].summary == "12");
        if (turn == 14) REQUIRE_OK(Slots().Save("b"));
        if (turn == 14) REQUIRE_OK(Slots().Load("b"));
        if (turn == 15) Replace("a", "damaged");
        if (turn == 15) REQUIRE_OK(Slots().Load("a"));
        if (turn == 16) REQUIRE_OK(Slots().Save("last"));
    });
    Tick(16);
    CHECK(Now() == 12);
    test::Words expected(12, "saved a");
    expected.insert(expected.end(), {"saved b", "loaded", "previous"});
    CHECK(heard == expected);
    const std::string last = Path("last");
    engine.reset();
    CHECK(UNWRAP(DescribeSave(last)).playTime == 1.2);
}

TEST_CASE_FIXTURE(Game, "a check sees its own saves and deletions, and leaves the files alone") {
    REQUIRE_OK(Slots().Save("kept"));
    Start({.headless = true, .discardSaves = true});
    REQUIRE_OK(Slots().Delete("kept"));
    REQUIRE_OK(Slots().Save("new"));
    const Array<SlotInfo> list = UNWRAP(Slots().List());
    CHECK((list.size() == 1 && list[0].slot == "new"));
    CHECK(Slots().Load("kept").GetCode() == Code::NotFound);
    CHECK((IsFile(Path("kept")) && !PathExists(Path("new"))));
}

TEST_CASE_FIXTURE(Game, "a thumbnail is the latest frame, or the one that was held") {
    struct Painter : ScriptModule {
        explicit Painter(const Color& shown) : color(shown) {}
        void Draw(float) override { GetSystem<Canvas>()->AddRect({0, 0}, {320, 360}, color); }
        const Color& color;
    };
    Color color{1, 0, 0, 1};
    engine.reset();
    Result<Engine> opened =
        Engine::Create({.folder = folder / "game", .options = {.quality = "low", .headless = true, .ticks = 1}});
    if (!opened) SKIP("no renderer opens here");
    engine = std::move(*opened);
    REQUIRE_OK(engine->Scripts().Add<Painter>(ScriptId::Root, "", color));
    REQUIRE_OK(engine->Run());
    REQUIRE_OK(Slots().HoldThumbnail(true));
    color = {0, 0, 1, 1};
    REQUIRE_OK(engine->Run());

    const auto picture = [&] { return UNWRAP(Get<AssetLibrary>().Load(UNWRAP(Slots().Thumbnail("a")))); };
    REQUIRE_OK(Slots().Save("a"));
    CHECK(UNWRAP(Slots().List())[0].hasThumbnail);
    REQUIRE((picture()->width == 256 && picture()->height == 144));
    CHECK((picture()->pixels[0] == 255 && picture()->pixels[2] == 0 && picture()->pixels[255 * 4] < 255));
    REQUIRE_OK(Slots().HoldThumbnail(false));
    REQUIRE_OK(Slots().Save("a"));
    CHECK((picture()->pixels[0] == 0 && picture()->pixels[2] == 255));
    REQUIRE_OK(Slots().Save("a", "", false));
    CHECK((picture()->width == 1 && !UNWRAP(Slots().List())[0].hasThumbnail));
}

TEST_CASE("a replay lists the slots that the recorded game had, and deletes none") {
    const test::TempDir home;
    const test::LuaGame game(home / "game", home / "data");
    game.Configure(R"("name": "A",)");
    game.Script(R"(
        local slots = self:Require(xg.SaveSlots)
        if self.tick == 1 then slots:Save("one", "Forest") end
        if self.tick == 3 then slots:Delete("one") end
        for _, info in ipairs(slots:List()) do
            print(self.tick .. " " .. info.slot .. " " .. info.summary)
            self:Require(xg.Canvas):AddSprite { texture = slots:Thumbnail(info.slot) }
        end)");
    const test::Run played = game.Play(5, {"--record", home / "a.xrec"});
    CHECK_SAID(played, "3 one Forest");
    CHECK_NOT_SAID(played, "4 one");

    REQUIRE(game.Play(1).status == 0);
    const std::string file = home / "data/A/one.save", saved = test::ReadFile(file);
    const test::Run replayed = game.Xge({"replay", home / "a.xrec", "--verify"});
    CHECK_SAID(replayed, "verified 5 ticks");
    CHECK_NOT_SAID(replayed, "4 one");
    CHECK(test::ReadFile(file) == saved);
    CHECK_SAID(game.Xge({"inspect", file}), "summary: \"Forest\"");
}
