#include "lua_game.h"

#include <xg/gameplay/actions.h>
#include <xg/platform/system.h>
#include <xg/runtime/engine.h>

#include <limits>

using namespace xg;

namespace {

struct Home : test::TempDir {
    Home() {
        SetEnvironment("XGE_DATA", Path() + "/data");
        Write("project.json", R"({"name": "A", "input": "input.json"})");
        Write("input.json", R"({"actions": [{"action": "jump", "controls": ["Space"]}]})");
    }
    Engine Start() const { return UNWRAP(Engine::Create({.folder = Path(), .options = {.renderer = "none"}})); }
};

template <class T>
T& Part(const Engine& engine) {
    return *engine.Scripts().GetSystem<T>(ScriptId::Root);
}

} // namespace

TEST_CASE("whatever a game puts in the settings, the next start reads them with no complaint") {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const std::pair<float, float> volumes[] = {{0.5f, 0.5f},   {80, 4},         {-1e-7f, 0},
                                               {kInfinity, 4}, {-kInfinity, 0}, {kInfinity * 0, 1}};
    const char* qualities[] = {"low", "high", "", "ultra"};
    const char* languages[] = {"fr", "", "\"\\\n", "日本語", "\xff\xfe"};
    const Home home;
    Random random{17};
    String quality;
    for (int round = 0; round < 40; ++round) {
        const auto [asked, kept] = volumes[random.Next() % std::size(volumes)];
        const String wanted = qualities[random.Next() % std::size(qualities)];
        const String language = languages[random.Next() % std::size(languages)];
        CAPTURE(round);
        {
            Engine engine = home.Start();
            auto& settings = Part<PlayerSettings>(engine);
            settings = {.version = uint32_t(random.Next() % 3), .quality = wanted, .language = language};
            settings.Volume("music") = asked;
            settings.Volume("round") = float(round) / 64;
            CHECK(static_cast<bool>(engine.SaveSettings()) == (wanted != "ultra"));
            if (wanted != "ultra") quality = wanted;
        }
        const test::LogCapture log;
        const Engine engine = home.Start();
        auto& settings = Part<PlayerSettings>(engine);
        CHECK_MESSAGE(log.lines.empty(), log.lines[0]);
        CHECK(settings.Volume("music") == kept);
        CHECK(settings.Volume("round") == float(round) / 64);
        CHECK(settings.quality == quality);
        if (language != "\xff\xfe") CHECK(settings.language == language);
    }
}

TEST_CASE("a wrong value in the file costs only itself, and the file is kept") {
    const Home home;
    const std::string text = R"({"version": 1, "quality": "ultra",
        "volumes": [{"bus": "effects", "volume": 80}, {"bus": "music", "volume": 0.5}], "language": "fr",
        "bindings": [{"action": "duck", "controls": ["Pedal"]}, {"action": "jump", "controls": ["J"]}]})";
    home.Write("data/A/settings.json", text);
    const test::LogCapture log;
    Engine engine = home.Start();
    CHECK(log.Contains("settings.json:2:"));
    auto& settings = Part<PlayerSettings>(engine);
    CHECK((settings.Volume("music") == 0.5f && settings.Volume("effects") == 1));
    CHECK((settings.language == "fr" && settings.quality.empty()));
    CHECK(Part<Actions>(engine).Controls("jump")[0] == "J");

    REQUIRE_OK(engine.SaveSettings());
    CHECK(test::ReadFile(home / "data/A/settings.json.broken") == text);
}
