// The window, the render settings and the cameras, with no display.
#include "stage.h"

#include <xg/math.h>
#include <xg/platform/input.h>
#include <xg/render/components.h>
#include <xg/render/renderer.h>
#include <xg/runtime/cameras.h>
#include <xg/runtime/game_window.h>
#include <xg/runtime/graphics.h>
#include <xg/scene/transforms.h>

using namespace xg;
using test::Stage;

namespace {

struct OffMain : test::Director {
    XG_THREAD_DOMAIN(Worker);
    using Director::Director;
};

} // namespace

TEST_CASE("what a game asks of its window is state, and asking nothing leaves the hash alone") {
    Stage stage;
    stage.Start();
    const uint64_t untouched = stage.Hash();
    REQUIRE_OK(stage.engine->SaveGame(stage.folder / "free.save"));
    CHECK(UNWRAP(stage.Get<GameWindow>().HasFocus()));
    CHECK(!UNWRAP(stage.Get<GameWindow>().IsCursorCaptured()));

    REQUIRE_OK(stage.Get<GameWindow>().CaptureCursor(true));
    REQUIRE_OK(stage.Get<GameWindow>().SetCursorShape(CursorShape::Hand));
    REQUIRE_OK(stage.Get<GameWindow>().SetTextInput(true));
    CHECK_ERROR(stage.Get<GameWindow>().SetCursorShape(CursorShape{99}), Code::InvalidArgument, "not a CursorShape");
    CHECK(stage.Hash() != untouched);
    stage.SaveAndRestart();
    CHECK(UNWRAP(stage.Get<GameWindow>().IsCursorCaptured()));

    REQUIRE_OK(stage.engine->LoadGame(stage.folder / "free.save"));
    CHECK(!UNWRAP(stage.Get<GameWindow>().IsCursorCaptured()));
    CHECK(stage.Hash() == untouched);
}

TEST_CASE("a repeated tick reads what it read before, and changes nothing outside") {
    Stage stage;
    stage.Start();
    auto& window = stage.Get<GameWindow>();
    auto& graphics = stage.Get<Graphics>();
    String pasted;
    RenderSettings seen;
    stage.EachTick([&] {
        if (stage.Now() != 2) return;
        pasted = UNWRAP(window.Clipboard());
        seen = UNWRAP(graphics.Settings());
        REQUIRE_OK(window.SetClipboard("from the game"));
        REQUIRE_OK(graphics.SetSettings({.anisotropy = 100}));
    });
    REQUIRE_OK(window.SetClipboard("première"));
    REQUIRE_OK(graphics.SetSettings({.anisotropy = 2}));
    stage.Tick(6);
    CHECK(UNWRAP(window.Clipboard()) == "from the game");
    CHECK(stage.Get<Renderer>().Settings().anisotropy == 16);

    REQUIRE_OK(window.SetClipboard("later"));
    REQUIRE_OK(graphics.SetQuality(Quality::Low));
    pasted = "";
    seen = {};
    REQUIRE_OK(stage.Get<Timeline>().Seek(4));
    CHECK(pasted == "première");
    CHECK(seen.anisotropy == 2);
    CHECK(UNWRAP(window.Clipboard()) == "later");
    CHECK(UNWRAP(graphics.Settings()).anisotropy == RenderSettings::For(Quality::Low).anisotropy);
}

TEST_CASE("the clipboard is cut between characters, and bad settings are refused") {
    Stage stage;
    stage.Start();
    REQUIRE_OK(stage.Get<GameWindow>().SetClipboard(std::string((1 << 20) - 1, 'a') + "é"));
    CHECK(UNWRAP(stage.Get<GameWindow>().Clipboard()).size() == (1 << 20) - 1);

    auto& graphics = stage.Get<Graphics>();
    CHECK(UNWRAP(graphics.Backend()) == "none");
    REQUIRE_OK(graphics.SetLayerOpacity("sky", 0.5f));
    CHECK_ERROR(graphics.SetLayerOpacity("skye", 1), Code::NotFound, "skye");
    CHECK_ERROR(graphics.SetLayerOpacity("sky", 2), Code::InvalidArgument, "0 to 1");
    CHECK_ERROR(graphics.SetQuality(Quality{9}), Code::InvalidArgument, "not a Quality");
}

TEST_CASE("a module of another thread domain is told to defer") {
    Stage stage;
    stage.Start({.headless = true, .threads = 2});
    auto& window = stage.Get<GameWindow>();
    Result<> outcome;
    REQUIRE_OK(
        stage.engine->Scripts().Add<OffMain>(ScriptId::Root, "worker", [&] { outcome = window.CaptureCursor(true); }));
    stage.Tick();
    CHECK_ERROR(outcome, Code::InvalidState, "only the Main domain may use xg::GameWindow");
}

TEST_CASE("a camera's pixels follow its projection, viewport and target") {
    Stage stage;
    stage.Start();
    const auto& cameras = stage.Get<Cameras>();
    const auto show = [&](const Camera& camera, Vec3 point) {
        return UNWRAP(cameras.WorldToScreen(stage.Entities().Create(Transform{}, camera), point));
    };
    const auto isAt = [](const ScreenPoint& shown, Vec2 pixel) { return Distance(shown.pixel, pixel) < 0.01f; };
    CHECK(isAt(show({.verticalFieldOfView = kPi / 2}, {2, 1, -2}), {500, 90}));
    CHECK(isAt(show({.projection = Projection::Orthographic, .halfHeight = 9}, {-16, -9, -7}), {0, 360}));
    CHECK(isAt(show({.viewport = {0.5f, 0, 0.5f, 0.5f}}, {0, 0, -3}), {480, 90}));
    CHECK(isAt(show({.target = "target:map", .targetWidth = 100, .targetHeight = 50}, {0, 0, -3}), {50, 25}));

    CHECK(show({}, {0, 0, -3}).isVisible);
    for (const Vec3 hidden : {Vec3{9, 0, -3}, Vec3{0, 0, -0.05f}, Vec3{0, 0, -2000}, Vec3{}})
        CHECK(!show({}, hidden).isVisible);
    const ScreenPoint behind = show({}, {1, 0, 3});
    CHECK((!behind.isVisible && behind.depth == -3 && behind.pixel.x > 320));
    CHECK_ERROR(cameras.ScreenToRay(stage.Entities().Create(Transform{}), {}), Code::NotFound, "has no Camera");
    CHECK(!cameras.ScreenToRay({}, {}));
}

TEST_CASE("for any camera, a pixel's ray and point come back to that pixel") {
    Stage stage;
    stage.Start();
    const auto& cameras = stage.Get<Cameras>();
    Random random{7};
    for (int round = 0; round < 200; ++round) {
        const Camera camera{.projection = round % 2 ? Projection::Orthographic : Projection::Perspective,
                            .verticalFieldOfView = random.Between(0.5f, 2.0f),
                            .halfHeight = random.Between(2.0f, 20.0f),
                            .zFar = 50,
                            .viewport = {random.Between(0.0f, 0.4f), random.Between(0.0f, 0.4f), 0.5f, 0.5f}};
        const auto place = [&] {
            return Transform{random.Direction() * 5,
                             Quat::FromAxisAngle(random.Direction(), random.Between(0.0f, 6.0f))};
        };
        const Entity entity = stage.Entities().Create(place(), camera);
        REQUIRE_OK(SetParent(stage.Entities(), entity, stage.Entities().Create(place())));
        const Vec2 pixel{random.Between(260.0f, 315.0f), random.Between(148.0f, 175.0f)};
        const float depth = random.Between(1.0f, 40.0f);

        const ScreenPoint back =
            UNWRAP(cameras.WorldToScreen(entity, UNWRAP(cameras.ScreenToWorld(entity, pixel, depth))));
        CHECK((back.isVisible && Distance(back.pixel, pixel) < 0.05f && Abs(back.depth - depth) < 1e-3f));
        const CameraRay ray = UNWRAP(cameras.ScreenToRay(entity, pixel));
        const ScreenPoint end = UNWRAP(cameras.WorldToScreen(entity, ray.origin + ray.direction * ray.length));
        CHECK((Distance(end.pixel, pixel) < 0.05f && Abs(end.depth - camera.zFar) < 1e-2f));
        CHECK(Abs(UNWRAP(cameras.WorldToScreen(entity, ray.origin)).depth - camera.zNear) < 1e-4f);
    }
}
