#include "../../../tests/projects/project.h"

#include <xg/assets/image.h>
#include <xg/runtime/embedding.h>
#include <xg/runtime/timeline.h>
#include <xg/tiles.h>

#include <set>

using namespace test;

namespace {

using Words = std::vector<std::string>;

/// The bot has won by then.
constexpr const char* kWholeGame = "5000";

std::string Cavern() { return SourceDir() + "/samples/cavern"; }

/// A machine with no player data and no pipelines on its disk.
struct Player {
    Run Play(Words command, const Words& options, const char* renderer = "none") const {
        command.insert(command.end(), options.begin(), options.end());
        command.insert(command.end(),
                       {"--headless", "--autoplay", "--renderer", renderer, "--report", home / "a.json"});
        const Run run = RunProgram(command, {.environment = {"XGE_SOFTWARE_DRIVER=1", "XGE_DATA=" + home / "data",
                                                             "XGE_CACHE=" + home / "cache"}});
        REQUIRE_STATUS(run, 0);
        CHECK_MESSAGE((!run.Said("error") && !run.Said("warning")), run.err);
        return run;
    }
    std::string Reported(const std::string& key) const { return ValueIn(ReadFile(home / "a.json"), key); }

    TempDir home;
    const Words source = {Program("xge"), "run", Cavern()};
};

} // namespace

TEST_CASE_FIXTURE(Player, "the bot finishes the game, also exported, and its score lasts") {
    const Run first = Play(source, {"--ticks", kWholeGame});
    for (const char* step : {"a brazier is lit", "level 2", "the gate is open", "you won", "the best was 0"})
        CHECK_MESSAGE(first.Said(step), first.err);
    const std::string hash = Reported("state_hash"), before = "you won, with ";
    const int score = std::stoi(first.err.substr(first.err.find(before) + before.size()));

    const Run exported = RunXge({"export", Cavern(), "--out", home / "out"});
    REQUIRE_STATUS(exported, 0);
    const Run second = Play({home / "out/game"}, {"--ticks", kWholeGame});
    CHECK_MESSAGE(second.Said(xg::Format("{}{} points; the best was {}", before, score, score).c_str()), second.err);
    CHECK(Reported("state_hash") == hash);
}

TEST_CASE_FIXTURE(Player, "the cutscene goes on alike after a rewind or a load, drawn or not, and makes no pipeline") {
    xg::Engine engine = UNWRAP(xg::Engine::Create(
        {.folder = Cavern(), .options = {.renderer = "none", .headless = true, .autoplay = true, .threads = 1}}));
    const xg::Tiles& tiles = *engine.Scripts().GetSystem<xg::Tiles>(xg::ScriptId::Root);
    const auto gateTiles = [&] {
        int count = 0;
        const xg::Entity ground = UNWRAP(tiles.Layer("Ground"));
        for (int32_t y = 8; y < 12; ++y) count += UNWRAP(tiles.Describe(ground, 100, y)).type == "gate";
        return count;
    };
    const auto playTo = [&](uint64_t tick) {
        while (engine.Scripts().TickCount() < tick) REQUIRE_OK(engine.Tick());
        return UNWRAP(engine.StateHash());
    };
    do {
        REQUIRE(engine.Scripts().TickCount() < 5000);
        REQUIRE_OK(engine.Tick());
    } while (gateTiles() != 2);
    const uint64_t midway = engine.Scripts().TickCount();
    REQUIRE_OK(engine.SaveGame(home / "game.save"));
    const uint64_t soonAfter = playTo(midway + 30), walkedThrough = playTo(midway + 190);
    CHECK(gateTiles() == 0);

    for (const uint64_t back : {100U, 2000U}) { // within the cutscene, and to the first level
        REQUIRE_OK(xg::Timeline(engine.Id()).Seek(midway - back));
        CHECK(gateTiles() == (back == 100 ? 4 : 0));
        CHECK(playTo(midway + 190) == walkedThrough);
    }

    Play(source, {"--load", home / "game.save", "--ticks", "30", "--size", "320x180", "--screenshot", home / "a.png"},
         "vulkan");
    CHECK(std::stoull(Reported("state_hash"), nullptr, 16) == soonAfter);
    CHECK(Reported("pipelines_in_play") == "0");
    CHECK(std::stoi(Reported("triangles")) > 200);
    const xg::Image picture = UNWRAP(xg::ReadPng(home / "a.png"));
    CHECK(std::set<uint8_t>(picture.rgba.begin(), picture.rgba.end()).size() > 200);
    CHECK(Play(source, {"--load", home / "game.save", "--ticks", "600"}).Said("you won"));
}

TEST_CASE("the whole game is deterministic, and its files have no mistakes") {
    const Run check = RunXge({"check", Cavern(), "--strict", "--determinism", "--ticks", kWholeGame});
    CHECK_STATUS(check, 0);
}
