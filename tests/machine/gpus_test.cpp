// Choosing among GPUs, and living with one that misbehaves.
#include "fake_gpus.h"
#include "played.h"

#include <xg/assets/library.h>
#include <xg/render/canvas.h>

using namespace xg;
using test::FakeGpus;
using test::Played;

namespace {

String GpuOf(const Played& game) { return game.Renderer().Device().Adapter(); }

} // namespace

TEST_CASE("a GPU that makes no swap chain is passed over for the next, and then for the next backend") {
    REQUIRE_DISPLAY();
    FakeGpus gpus;
    Played game(R"("renderer": "vulkan",)");
    const test::LogCapture log;
    game.Open();
    CHECK(GpuOf(game) == "Mighty 9000");

    gpus.discrete.refusesSwapChains = true;
    game.Open();
    CHECK(GpuOf(game) == "Frugal 100");
    CHECK(log.Contains("Mighty 9000: vkCreateSwapchainKHR failed"));
    game.Play({game.Frames(3)});

    gpus.integrated.refusesSwapChains = true;
    game.Open();
    CHECK(game.Renderer().Backend() == "opengl");
    game.Play({game.Frames(3)});
    CHECK_ERROR(game.TryToOpen({.renderer = "vulkan"}), Code::Unsupported, "Frugal 100: vkCreateSwapchainKHR failed");
}

TEST_CASE("a GPU that fails later is left too") {
    REQUIRE_DISPLAY();
    FakeGpus gpus;
    Played game;
    const test::LogCapture log;
    game.Open();
    const auto refuseAndResize = [&] {
        gpus.discrete.refusesSwapChains = true;
        game.Settings().width = game.Settings().height = 100;
    };
    game.Play({game.Frames(2), game.Do(refuseAndResize), [&] { return GpuOf(game) == "Frugal 100"; },
               game.Do([&] { gpus.integrated.failsToPresent = true; }),
               [&] { return game.Renderer().Backend() == "opengl"; }, game.Frames(3)});
}

TEST_CASE("a GPU is chosen by name, kind or number") {
    FakeGpus gpus;
    const auto open = [](StringView gpu) { return Renderer::Open({.backend = "vulkan", .gpu = gpu}); };
    for (const StringView gpu : {"frugal", "100", "Integrated", "1"})
        CHECK(UNWRAP(open(gpu)).Device().Adapter() == "Frugal 100");
    for (const StringView gpu : {"", "MIGHTY", "discrete", "0"})
        CHECK(UNWRAP(open(gpu)).Device().Adapter() == "Mighty 9000");
    CHECK_ERROR(open("voodoo"), Code::Unsupported, R"(no GPU matches "voodoo": 0 is Mighty 9000, 1 is Frugal 100)");

    const Played game;
    const test::Run run = test::RunXge({"run", game.folder / "game", "--headless", "--ticks", "1", "--gpu", "voodoo"});
    CHECK_STATUS(run, 1);
    CHECK(run.Said(R"(no GPU matches "voodoo")"));
}

TEST_CASE("the quality follows the kind of GPU and its memory") {
    FakeGpus gpus;
    const std::tuple<StringView, uint64_t, Quality> rows[] = {
        {"discrete", 8192, Quality::High},          {"discrete", 3900, Quality::High},
        {"discrete", 2048, Quality::Medium},        {"discrete", 1024, Quality::Integrated},
        {"integrated", 16384, Quality::Integrated}, {"integrated", 1024, Quality::Low}};
    for (const auto& [kind, megabytes, quality] : rows) {
        gpus.discrete.megabytes = gpus.integrated.megabytes = megabytes;
        const RenderSettings chosen = UNWRAP(Renderer::Open({.backend = "vulkan", .gpu = kind})).Settings();
        const RenderSettings expected = RenderSettings::For(quality);
        CHECK_MESSAGE(chosen.shadowCascades == expected.shadowCascades, kind, megabytes);
        CHECK(chosen.maxSceneHeight == expected.maxSceneHeight);
        CHECK(chosen.maxSceneHeight >= 720);
    }
}

TEST_CASE("unused textures go after a time, or oldest first when they fill their share of the memory") {
    FakeGpus gpus;
    gpus.discrete.megabytes = 320; // so that 40 MiB may lie unused
    ecs::World world;
    const Renderer renderer = UNWRAP(Renderer::Open({.backend = "vulkan", .width = 16, .height = 16}));
    const auto show = [&](StringView name, float seconds = 0) {
        world.Get<Canvas>().Clear();
        if (!name.empty()) world.Get<Canvas>().AddSprite({.texture = name});
        REQUIRE_OK(renderer.Draw(world, {.seconds = seconds}));
        return renderer.Device().GetStatistics().textures;
    };
    const std::vector<uint8_t> pixels(16 << 20);
    const Texture large{.width = 2048, .height = 2048, .pixels = pixels};
    for (const StringView name : {"a", "b", "c", "d"}) REQUIRE_OK(world.Get<AssetLibrary>().Add(name, large));
    const uint32_t none = show("a") - 1;
    for (const StringView name : {"b", "c", "d", "", ""}) show(name);
    CHECK(show("") == none + 2);
    CHECK(show("d") == none + 2); // one of the newest, which was still there
    for (int frame = 0; frame < 300; ++frame) show("d");
    CHECK(show("d", 10) == none + 2);
    CHECK(show("d", 21) == none + 1);
}

TEST_CASE("ticks go on while a present is blocked, and frames come back after it") {
    REQUIRE_DISPLAY();
    FakeGpus gpus;
    Played game;
    game.Open({.validate = true, .threads = 1});
    int blockedTicks = 0;
    game.Play({game.Frames(2), game.Do([&] { gpus.isCovered = true; }), [&] { return gpus.isPresentBlocked.load(); },
               game.Do([&] { REQUIRE_OK(game.engine->SaveGame(game.folder / "covered.save")); }),
               [&] { return !gpus.isPresentBlocked || ++blockedTicks == 30; }, game.Do([&] { gpus.isCovered = false; }),
               game.Frames(2)});
    CHECK(blockedTicks == 30);
    CHECK(game.Renderer().GetStatistics().validationErrors == 0);
}

TEST_CASE("the wait for a frame's image comes before the frame, and vsync changes at once") {
    REQUIRE_DISPLAY();
    FakeGpus gpus;
    Played game;
    game.Open();
    int framesWithNoImage = 0;
    game.onDraw = [&] { framesWithNoImage += gpus.presents > 0 && gpus.acquires == gpus.presents; };
    game.Play({game.Frames(5), [&] { return gpus.presentMode == VK_PRESENT_MODE_FIFO_KHR; },
               game.Do([&] { game.Settings().vsync = VsyncChoice::Off; }),
               [&] { return gpus.presentMode != VK_PRESENT_MODE_FIFO_KHR; }, game.Frames(2)});
    CHECK(framesWithNoImage == 0);
    game.Open();
    CHECK(gpus.presentMode != VK_PRESENT_MODE_FIFO_KHR);
}
