#include "sanitizers.h"
#include "workshop.h"

#include <xg/platform/file.h>
#include <xg/platform/system.h>
#include <xg/scene/scenes.h>

#include <fstream>
#include <set>

using namespace xg;
using test::Workshop;

namespace {

void StartGame(Workshop& shop, const std::string& fields = "{}", bool watch = false, const std::string& keys = "") {
    shop.WriteLibrary(1);
    shop.folder.Write("runner.scene.json", R"({"version": 1, "entities": [{"id": "a", "components": {
        "Transform": {}, "Runner": {"speed": 2, "label": "fast"}}}]})");
    shop.Start(keys + R"("startScene": "runner.scene.json", "modules": [{"type": "edited::Game", "fields": )" + fields +
                   "}]",
               {.renderer = "none", .watch = watch});
}

Result<> Edit(Workshop& shop, int version) {
    shop.WriteLibrary(version);
    return shop.engine->Reload("native");
}

bool Has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

} // namespace

TEST_CASE("an edit changes the logic and the fields of a running game, whose score and positions survive") {
    Workshop shop;
    StartGame(shop);
    shop.Tick(10);
    REQUIRE_OK(shop.Root<Scenes>().Spawn("runner.scene.json"));
    CHECK(shop.Module("/Game") == "{ticks:10,score:10,throwAt:-1,addsSection:false,addStrayAt:-1}");

    REQUIRE_OK(Edit(shop, 2));
    CHECK(shop.Module("/Game") == "{ticks:10,bonus:100,score:10,throwAt:-1,addsSection:false,addStrayAt:-1}");
    CHECK(shop.Components("edited::Runner") ==
          "{drag:0.25,speed:2,distance:10,label:fast} {drag:0.25,speed:2,distance:0,label:fast}");
    CHECK(Has(shop.Components("xg::Transform"), "position:[20,0,0]"));
    CHECK(shop.System("/Game", "edited::Bank") == "{coins:10}");
    CHECK(shop.Resource("edited::Tally") == "{note:new,messages:10}");
    CHECK(shop.Resource("xg::TimeScale") == "{value:0.5}");
    CHECK(shop.engine->Scripts().TickCount() == 10);

    shop.Tick(5);
    CHECK(Has(shop.Module("/Game"), "ticks:15,bonus:100,score:510"));
    CHECK(Has(shop.Components("xg::Transform"), "position:[40,0,0]"));
    REQUIRE_OK(shop.Root<Scenes>().Spawn("runner.scene.json"));
    CHECK(shop.Components("edited::Runner").ends_with("{drag:0.25,speed:2,distance:0,label:fast}"));
    CHECK(shop.engine->Scripts().ErrorCount() == 0);
}

TEST_CASE("reloading the same code, at any tick, does not change the course of a game") {
    const auto play = [](uint64_t seed) {
        Workshop shop;
        StartGame(shop);
        Random random{seed};
        for (int tick = 0; tick < 30; ++tick) {
            if (seed && random.Chance(0.3f)) REQUIRE_OK(shop.engine->Reload("native"));
            shop.Tick();
        }
        return UNWRAP(shop.engine->StateHash());
    };
    const uint64_t undisturbed = play(0);
    for (const uint64_t seed : {1, 2}) CHECK(play(seed) == undisturbed);
}

TEST_CASE("an exception disables a module until the next reload") {
    Workshop shop;
    StartGame(shop, R"({"throwAt": 3})");
    shop.Tick(6);
    CHECK((shop.log.Contains("thrown on purpose") && !shop.IsEnabled("/Game/Movement")));
    REQUIRE_OK(Edit(shop, 2));
    shop.Tick();
    CHECK(shop.IsEnabled("/Game/Movement"));
    CHECK(Has(shop.Module("/Game"), "ticks:4,bonus:100,score:102"));
    CHECK(shop.System("/Game", "edited::Bank") == "{coins:3}");
}

TEST_CASE("the old code runs on when the new cannot load, or cannot take the game over") {
    Workshop shop;
    std::string cause;
    SUBCASE("not a library") {
        StartGame(shop, "{}", true);
        shop.folder.Write(Format("game{}", kModuleExtension).c_str(), "half written");
        cause = "cannot load";
    }
    SUBCASE("a module that the new code does not list") {
        StartGame(shop, R"({"addStrayAt": 1})");
        shop.WriteLibrary(2);
        cause = "edited::Stray";
    }
    SUBCASE("a snapshot section that no Init could add again") {
        StartGame(shop, R"({"addsSection": true})");
        cause = "\"extra\"";
    }
    for (int tick = 0; tick < 2; ++tick) REQUIRE_OK(shop.engine->Scripts().Tick(1)); // without the watcher
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Result<> reloaded = shop.engine->Reload("native");
        CHECK_MESSAGE(reloaded.Message().Contains(cause), reloaded.Message());
    }
    CHECK(shop.Status().errors.View().Contains(cause));
    CHECK(shop.Status().reloads == 0);
    shop.Tick();
    CHECK(Has(shop.Module("/Game"), "{ticks:3,score:3,"));
    CHECK(shop.Components("edited::Runner") == "{speed:2,label:fast,doomed:7,travelled:3}");
    CHECK(shop.engine->Scripts().ErrorCount() == 0);
}

TEST_CASE("with --watch, a library that is built elsewhere is swapped in when it changes") {
    Workshop shop;
    StartGame(shop, "{}", true);
    shop.Tick(3);
    shop.WriteLibrary(2);
    shop.AwaitOutcomes(1);
    CHECK(shop.Status().failures == 0);
    CHECK(Has(shop.Module("/Game"), "bonus:100"));
}

TEST_CASE("200 reloads leave memory flat, and no old library loaded") {
    Workshop shop;
    StartGame(shop, "{}", false, R"("rewind": {"seconds": 0}, )"); // which would keep a snapshot of each reload
    uint64_t early = 0;
    for (int reload = 0; reload < 220; ++reload) {
        if (reload == 20) early = ResidentBytes();
        REQUIRE_OK(reload % 10 == 0 ? Edit(shop, 1 + reload / 10 % 2) : shop.engine->Reload("native"));
        shop.Tick();
        shop.log.lines.clear();
    }
    MESSAGE("resident memory grew by ", static_cast<int64_t>(ResidentBytes() - early) / 1024, " KiB");
    // One leaked library or Scratch a reload would be over 40 MiB.
    if (!test::kIsSanitized) CHECK(ResidentBytes() < early + (4 << 20));
    CHECK(Has(shop.Module("/Game"), "ticks:220"));
    shop.AwaitOutcomes(220);
    CHECK(UNWRAP(ListFolder(shop.folder / "cache/games/loaded")).size() == 1);
    if (XG_WINDOWS) return; // where a file that is loaded cannot be removed, so the count above says as much

    std::set<std::string> mapped;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);)
        if (Has(line, shop.folder.Path())) mapped.insert(line.substr(line.find('/')));
    CHECK(mapped.size() == 1);
}

TEST_CASE("a library that will not unload is reported, and the new code runs anyway") {
    Workshop shop;
    StartGame(shop, "{}", true);
    const std::string copies = shop.folder / "cache/games/loaded/";
    const SharedLibrary pin = UNWRAP(SharedLibrary::Open(copies + UNWRAP(ListFolder(copies))[0].c_str()));
    REQUIRE_OK(Edit(shop, 2));
    CHECK(shop.log.Contains("stays in memory"));
    CHECK(Has(shop.Module("/Game"), "bonus:100"));
}

TEST_CASE("only a host that the project has can be reloaded") {
    Workshop shop;
    StartGame(shop);
    CHECK_ERROR(shop.engine->Reload("lua"), Code::NotFound, "no script host \"lua\"");
}
