#include "driver.h"
#include "pictures.h"

#include <xg/math/random.h>
#include <xg/platform/input.h>
#include <xg/render/canvas.h>
#include <xg/render/pixel_art.h>
#include <xg/render/renderer.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/scene/teleport.h>
#include <xg/sprites/drawing.h>
#include <xg/sprites/sprites.h>

using namespace xg;
using namespace art;

namespace {

/// A world on a screen of 64 by 64, whose pixel (32, 32) is just right of and below the origin.
struct Studio {
    explicit Studio(StringView backend = "vulkan", Quality quality = Quality::Low)
        : renderer(UNWRAP(Renderer::Open({.backend = backend,
                                          .width = 64,
                                          .height = 64,
                                          .quality = quality,
                                          .driver = test::TestedDriver(),
                                          .validate = true}))) {
        REQUIRE_OK(library.AddKindsOf(plugins.AssetKinds().Id()));
        REQUIRE_OK(AddSpriteLayers(renderer.Id()));
    }
    ~Studio() { CHECK(renderer.GetStatistics().validationErrors == 0); }

    void Add(StringView name, const Image& image) {
        REQUIRE_OK(library.Add(name, Texture{image.width, image.height, PixelFormat::Rgba8Srgb, 0, image.rgba}));
    }
    Entity Box(Vec3 at, uint16_t size, uint32_t color, SpriteRenderer sprite = {}) {
        sprite.region = {0, 0, size, size};
        sprite.tint = Color::FromSrgb(color);
        return entities.Create(Transform{at}, sprite);
    }
    Image Draw(FrameTime time = {}) {
        REQUIRE_OK(UpdateTransforms(world));
        REQUIRE_OK(renderer.Draw(world, time));
        return UNWRAP(renderer.Screenshot());
    }

    test::TempDir folder;
    PluginCatalog plugins = UNWRAP(PluginCatalog::Open());
    ecs::World world;
    AssetLibrary& library = world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = folder.Path(), .useCache = false});
    ecs::Entities entities{world.Id()};
    Renderer renderer;
};

uint32_t LeftEdge(const Image& image) {
    uint32_t x = 0;
    while (x < image.width && ColorAt(image, x, 32) == 0) ++x;
    return x;
}

} // namespace

TEST_CASE("an unlit sprite's colours reach the screen exactly, on every backend and at every quality") {
    const Image all = Paint(64, 64, [](uint32_t x, uint32_t y) { return (y * 64 + x) * 0x010305 & kWhite; });
    for (const StringView backend : {"vulkan", XG_WINDOWS ? "d3d12" : "opengl"}) {
        Studio studio(backend);
        studio.Add("all", all);
        studio.entities.Create(Transform{}, SpriteRenderer{.texture = "all"});
        for (const Quality quality : {Quality::Low, Quality::High}) {
            studio.renderer.SetQuality(quality);
            studio.renderer.SetScale(0.5f);
            studio.world.Get<PixelArt>().isOn = quality == Quality::High;
            CHECK(UNWRAP(CompareImages(studio.Draw(), all)).largest == 0);
        }
    }
}

TEST_CASE("no scale, turn or offset shows a neighbouring cell, or the colour of clear pixels") {
    Studio studio;
    Random random{1};
    for (int round = 0; round < 60; ++round) {
        const auto side = [&] { return uint16_t(1 + random.Below(120)); };
        const PixelRect cell{side(), side(), side(), side()};
        const uint32_t size = round % 2 == 0 ? 256 : 301; // on a shared page, and alone
        studio.Add("sheet", Paint(size, size, [&](uint32_t x, uint32_t y) {
                       if (x - cell.x >= cell.width || y - cell.y >= cell.height) return kRed;
                       return (x + y) % 5 == 0 ? 0xff000000 | kRed : kGreen;
                   }));
        studio.world.Get<PixelArt>().isOn = round % 3 == 0;
        studio.entities.DestroyAll<ecs::With<SpriteRenderer>>();
        for (int copy = 0; copy < 20; ++copy) {
            const float scale = Pow(2, random.Between(-6, 2));
            const Quat turn = Quat::FromEuler(0, 0, copy % 2 == 0 ? 0 : random.Between(0, 6));
            studio.entities.Create(Transform{random.Between(Vec3{-30, -30, 0}, {30, 30, 0}), turn, {scale, scale, 1}},
                                   SpriteRenderer{.texture = "sheet", .region = cell});
        }
        const Image image = studio.Draw();
        int red = 0, green = 0;
        for (size_t at = 0; at < image.rgba.size(); at += 4) {
            red += image.rgba[at];
            green += image.rgba[at + 1];
        }
        CHECK(red == 0);
        CHECK(green > 0);
    }
}

TEST_CASE("sprites and batches come in the order of layer, then Z or height, then creation") {
    Studio studio;
    Random random{2};
    struct Expected {
        int32_t layer;
        bool byHeight;
        float value;
        uint32_t color;
    };
    std::vector<Expected> all;
    int fills = 0;
    REQUIRE_OK(AddSpriteSource(studio.world.Id(), [&](const SpriteView& view) {
        const auto fill = [&](Array<SpriteQuad>& quads) {
            ++fills;
            quads.Push({{-20, -20}, {40, 0}, {0, 40}, 0, 0, 1, 1, Color::FromSrgb(kBlue)});
        };
        view.draw({.key = 7, .fill = fill, .layer = 0});
    }));
    all.push_back({0, false, 0, kBlue});
    for (uint32_t index = 1; index < 40; ++index) {
        const Vec3 at{0, float(random.Below(5)), float(random.Below(3)) - 1};
        const SpriteRenderer sprite{.layer = int32_t(random.Below(index / 8 + 1) + index / 8) - 1,
                                    .sortByHeight = random.Chance(0.3f)};
        const Entity entity = studio.Box(at, 20, index * 6 << 8, sprite);
        if (random.Chance(0.5f)) studio.entities.Add(entity, Teleported{}); // another archetype
        all.push_back({sprite.layer, sprite.sortByHeight, sprite.sortByHeight ? -at.y : at.z, index * 6 << 8});
        Expected top = all[0];
        for (const Expected& next : all)
            if (std::tie(next.layer, next.byHeight, next.value) >= std::tie(top.layer, top.byHeight, top.value))
                top = next;
        CHECK(ColorAt(studio.Draw(), 32, 32) == top.color);
    }
    CHECK(fills == 1);
}

TEST_CASE("loose pictures share one draw") {
    Studio studio("none");
    for (int index = 0; index < 50; ++index) {
        studio.Add(Format("loose{}", index), Plain(20, 30, kRed));
        studio.entities.Create(Transform{}, SpriteRenderer{.texture = Format("loose{}", index).View()});
    }
    REQUIRE_OK(UpdateTransforms(studio.world));
    REQUIRE_OK(studio.renderer.Draw(studio.world));
    CHECK(studio.renderer.GetStatistics().drawCalls == 2); // the second puts the camera's picture on the screen
}

TEST_CASE("a trimmed frame keeps its place, and flips about the pivot") {
    Studio studio;
    REQUIRE_OK(WritePng(studio.folder / "hero.png", Plain(24, 8, kRed)));
    studio.folder.Write("hero.json", test::ReadFile(test::SourceDir() + "/plugins/sprites/tests/sheets/hero.json"));
    const Entity hero = studio.entities.Create(Transform{}, SpriteRenderer{.sheet = "hero.json", .pivot = {0, 1}});
    Image image = studio.Draw();
    CHECK(CountOf(image, kRed) == 4);
    CHECK(ColorAt(image, 33, 36) + ColorAt(image, 34, 37) == 2 * kRed);
    studio.entities.Get<SpriteRenderer>(hero)->flipX = true;
    studio.entities.Get<SpriteRenderer>(hero)->flipY = true;
    image = studio.Draw();
    CHECK(ColorAt(image, 30, 27) + ColorAt(image, 29, 26) == 2 * kRed);
}

TEST_CASE("a nine-slice keeps its border, and a material's shader replaces the engine's") {
    Studio studio;
    studio.Add("panel", Paint(6, 6, [](uint32_t x, uint32_t y) { return x - 1 < 3 && y - 2 < 3 ? kGreen : kRed; }));
    const Entity panel = studio.entities.Create(Transform{}, SpriteRenderer{.texture = "panel"},
                                                NineSlice{.size = {40, 20}, .border = {1, 2, 2, 1}});
    const Image image = studio.Draw();
    CHECK(CountOf(image, kGreen) == 37 * 17);
    CHECK(CountOf(image, kRed) == 40 * 20 - 37 * 17);
    CHECK(ColorAt(image, 13, 24) == kGreen);

    studio.folder.Write("flash.frag", "#version 450\n#include <xg/sprite.glsl>\n"
                                      "void main() { WriteSprite(SpriteColor().ggga * material.parameters[0]); }");
    studio.folder.Write("flash.material.json", R"({"shader": "flash.frag", "parameters": [[0, 0, 1, 1]]})");
    studio.entities.Get<SpriteRenderer>(panel)->material = "flash.material.json";
    CHECK(CountOf(studio.Draw(), kBlue) == 37 * 17);
}

TEST_CASE("pixel art is scaled by a whole number between bars, with even pixels wherever the camera is") {
    Studio studio;
    studio.world.Get<PixelArt>().isOn = true;
    studio.world.Get<Input>().screenSize = {64, 64};
    studio.Add("stripes", Paint(4, 2, [](uint32_t x, uint32_t) { return x % 2 == 0 ? kRed : kGreen; }));
    studio.entities.Create(Transform{{60'000, 0, 0}}, SpriteRenderer{.texture = "stripes"});
    const Entity camera =
        studio.entities.Create(Transform{}, Camera2D{.size = {20, 10}, .background = Color::FromSrgb(kBlue)});
    for (int step = 0; step < 24; ++step) {
        studio.entities.Get<Transform>(camera)->position = {60'000 + float(step) / 12, float(step) / 12, 0};
        const Image image = studio.Draw();
        CHECK(CountOf(image, kRed) == 36);
        CHECK(CountOf(image, kGreen) == 36);
        CHECK(CountOf(image, kBlue) == 60 * 30 - 72);
        const Vec2 pixel = UNWRAP(Cameras2D(studio.world.Id()).WorldToScreen({59'998.5f, 0.5f}));
        CHECK(ColorAt(image, uint32_t(pixel.x), uint32_t(pixel.y)) == kRed);
        CHECK(Distance(UNWRAP(Cameras2D(studio.world.Id()).ScreenToWorld(pixel)), Vec2{59'998.5f, 0.5f}) < 0.01f);
    }
    studio.world.Get<Canvas>().AddSprite({.texture = "stripes", .size = {64, 64}});
    CHECK(CountOf(studio.Draw(), kRed) == 64 * 32);
}

TEST_CASE("parallax scrolls by its factor, and repeats without a gap") {
    Studio studio;
    const Entity far = studio.Box({}, 8, kRed);
    studio.entities.Add(far, Parallax{.factor = {0.25f, 1}});
    const Entity camera = studio.entities.Create(Transform{{40, 0, 0}}, Camera2D{});
    CHECK(LeftEdge(studio.Draw()) == 32 - 4 - 10);
    studio.entities.Get<Parallax>(far)->repeatX = true;
    studio.entities.Get<Transform>(camera)->position.x = -12'345.6f;
    CHECK(CountOf(studio.Draw(), kRed) == 64 * 8);
}

TEST_CASE("a sprite is drawn between two ticks, unless it was teleported") {
    Studio studio;
    const Entity box = studio.Box({-20, 0, 0}, 4, kRed);
    CHECK(LeftEdge(studio.Draw({1, 0.5f})) == 10);
    studio.entities.Get<Transform>(box)->position.x = -4;
    CHECK(LeftEdge(studio.Draw({2, 0.25f})) == 14);
    CHECK(LeftEdge(studio.Draw({2, 0.75f})) == 22);
    CHECK(LeftEdge(studio.Draw({3, 0.25f})) == 26);
    REQUIRE_OK(Teleport(studio.world, box, {10, 0, 0}));
    CHECK(LeftEdge(studio.Draw({4, 0.25f})) == 40);
}

TEST_CASE("a light fades, and a caster is lit but shades what is behind it") {
    for (const StringView backend : {"vulkan", XG_WINDOWS ? "d3d12" : "opengl"}) {
        Studio studio(backend);
        studio.Box({}, 64, kWhite);
        studio.Box({0, -28, 0}, 4, kBlue, {.lit = false});
        studio.entities.Create(AmbientLight2D{.color = {0, 0, 0}});
        studio.entities.Create(Transform{}, Light2D{.radius = 30}, ShadowCaster2D{});
        // The second is mirrored, and lies across the angle at which the directions wrap round.
        studio.entities.Create(Transform{{0, 12, 0}}, ShadowCaster2D{.size = {8, 8}});
        studio.entities.Create(Transform{{-12, 0, 0}, {}, {-1, 1, 1}}, ShadowCaster2D{.size = {8, 8}});
        const Image image = studio.Draw();
        CHECK(image.Pixel(32, 32)[0] > 250);
        CHECK(image.Pixel(52, 32)[0] > 100);
        CHECK(image.Pixel(52, 32)[0] < 200);
        CHECK(image.Pixel(32, 21)[0] > 200);
        CHECK(ColorAt(image, 32, 11) == 0);
        CHECK(ColorAt(image, 11, 32) == 0);
        CHECK(ColorAt(image, 2, 2) == 0);
        CHECK(ColorAt(image, 32, 60) == kBlue);
    }
}

TEST_CASE("particles fly as their emitter says") {
    Studio studio;
    const ParticleEmitter2D emitter{.rate = 4, .speed = 32, .variety = 0, .spread = 0, .endColor = {}, .age = 0.875};
    studio.entities.Create(Transform{}, emitter);
    const Image image = studio.Draw();
    CHECK(CountOf(image, kWhite) == 4 * 4);
    for (const uint32_t y : {4U, 12U, 20U, 28U}) CHECK(ColorAt(image, 32, y) == kWhite);
}

TEST_CASE("in 3D a sprite faces the camera, and a mesh hides it") {
    Studio studio;
    const Camera lens{.drawSky = false, .toneMapping = ToneMapping::None};
    studio.entities.Create(Transform{{5, 0, 0}, Quat::FromEuler(kPi / 2, 0)}, lens);
    studio.entities.Add(studio.Box({}, 96, kRed), Sprite3D{});
    const int alone = CountOf(studio.Draw(), kRed);
    CHECK(alone == doctest::Approx(33 * 33).epsilon(0.1));
    const Entity cube = studio.entities.Create(Transform{{-2, 0, 0}}, MeshRenderer{"builtin:cube"});
    CHECK(CountOf(studio.Draw(), kRed) == alone);
    studio.entities.Get<Transform>(cube)->position.x = 2;
    CHECK(CountOf(studio.Draw(), kRed) < alone - 300);
}

TEST_CASE("a 3D camera shows the flat world too, and a new device has it all again") {
    Studio studio;
    const Camera lens{
        .projection = Projection::Orthographic, .halfHeight = 32, .drawSky = false, .toneMapping = ToneMapping::None};
    studio.entities.Create(Transform{{0, 0, 10}}, lens);
    studio.entities.Create(Transform{}, Camera2D{});
    studio.Box({}, 8, kRed);
    REQUIRE_OK(AddSpriteSource(studio.world.Id(), [](const SpriteView& view) {
        const auto fill = [&](Array<SpriteQuad>& quads) {
            quads.Push({view.min + Vec2{1, 1}, {4, 0}, {0, 4}, 0, 0, 1, 1, Color::FromSrgb(kBlue)});
        };
        view.draw({.fill = fill});
    }));
    for (int device = 0; device < 2; ++device) {
        const Image image = studio.Draw();
        CHECK(CountOf(image, kRed) == 64);
        CHECK(ColorAt(image, 1, 62) == kBlue);
        studio.renderer.Device().InjectLoss();
    }
}
