// The canvas's shapes, targets and shaders, and the edges of what is see-through.
#include "stage.h"

#include <test_shaders.generated.h>

#include <random>

using namespace test;

namespace {

constexpr float kFull = kSide;

float CoverAt(const Image& image, uint32_t x, uint32_t y) { return SrgbToLinear(float(image.Pixel(x, y)[0]) / 255); }

float CoveredArea(const Image& image) {
    float area = 0;
    for (uint32_t y = 0; y < image.height; ++y)
        for (uint32_t x = 0; x < image.width; ++x) area += CoverAt(image, x, y);
    return area;
}

/// Negative inside.
float DistanceFrom(const std::vector<Vec2>& polygon, Vec2 point) {
    bool isInside = false;
    float nearest = kFull;
    for (size_t index = 0; index < polygon.size(); ++index) {
        const Vec2 a = polygon[index], b = polygon[(index + 1) % polygon.size()];
        isInside ^= (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
        nearest =
            Min(nearest, Distance(point, a + (b - a) * Clamp(Dot(point - a, b - a) / Dot(b - a, b - a), 0.0f, 1.0f)));
    }
    return isInside ? -nearest : nearest;
}

} // namespace

TEST_CASE("lines and circles cover their own area, and a line on whole pixels is sharp") {
    Stage stage;
    Canvas& canvas = stage.world.Get<Canvas>();
    const auto areaOf = [&](const auto& draw) {
        canvas.Clear();
        draw();
        return CoveredArea(stage.Shoot());
    };
    const auto about = [](float area) { return doctest::Approx(area).epsilon(0.03); };
    CHECK(areaOf([&] { canvas.AddLine({10, 10}, {40, 50}, kWhite, 3); }) == about(150));
    CHECK(areaOf([&] { canvas.AddLine({10, 10}, {40, 50}, kWhite, 0.5f); }) == about(25));
    CHECK(areaOf([&] { canvas.AddCircle({30.3f, 31}, 20, kWhite); }) == about(400 * kPi));
    CHECK(areaOf([&] { canvas.AddCircle({30.3f, 31}, 20, kWhite, 2); }) == about(80 * kPi));
    CHECK(areaOf([&] {
              (void)canvas.AddPath({{8, 8}, {40, 8}, {40, 8}, {40, 40}, {8, 40}}, {1, 1, 1, 0.5f}, 4, true);
          }) == about(256));
    CHECK(areaOf([&] {
              canvas.SetView({.height = kFull / 4});
              canvas.AddLine({1, 2}, {11, 2}, kWhite, 1);
          }) == about(160));
    CHECK((stage.image.Pixel(4, 6)[0] == 255 && stage.image.Pixel(4, 5)[0] == 0 && stage.image.Pixel(3, 6)[0] == 0));

    CHECK_ERROR(canvas.AddPath({{}, {kInfinity, 0}}, kWhite), Code::InvalidArgument, "point 2 of 2");
    CHECK_ERROR(canvas.AddPolygon(std::vector<Vec2>(kMaxCanvasPoints + 1), kWhite), Code::LimitExceeded, "65536");
}

TEST_CASE("random concave polygons are filled once, inside and nowhere else") {
    Stage stage;
    Canvas& canvas = stage.world.Get<Canvas>();
    std::mt19937 random(7);
    for (int round = 0; round < 12; ++round) {
        std::vector<Vec2> polygon;
        const uint32_t count = 5 + random() % 16;
        for (uint32_t index = 0; index < count; ++index) {
            const auto [sine, cosine] = SinCos(2 * kPi * float(index) / float(count) * (round % 2 == 0 ? 1 : -1));
            polygon.push_back(Vec2{32, 32} + Vec2{cosine, sine} * float(10 + random() % 20));
        }
        canvas.Clear();
        REQUIRE_OK(canvas.AddPolygon(polygon, {1, 1, 1, 0.5f}));
        const Image& image = stage.Shoot();
        int wrong = 0;
        for (uint32_t y = 0; y < kSide; ++y) {
            for (uint32_t x = 0; x < kSide; ++x) {
                const float distance = DistanceFrom(polygon, {float(x) + 0.5f, float(y) + 0.5f});
                if (Abs(distance) > 1.5f) wrong += Abs(CoverAt(image, x, y) - (distance < 0 ? 0.5f : 0)) > 0.02f;
            }
        }
        CHECK_MESSAGE(wrong == 0, "round ", round);
    }
    REQUIRE_OK(canvas.AddPolygon({{0, 0}, {9, 9}, {9, 0}, {0, 9}, {4, -3}}, kWhite)); // it crosses itself, and ends
}

TEST_CASE("a target shows on sprites and materials in the frame that draws it, and keeps its picture") {
    Stage stage(OpenRenderer(kMainBackend));
    Canvas& canvas = stage.world.Get<Canvas>();
    stage.Add({{0.5f, 0, 0}}, "builtin:quad", {.unlit = true, .baseColorMap = {.texture = "target:sign"}});
    const auto show = [&] {
        canvas.AddRect({}, {kFull / 2, kFull}, kBlue);
        canvas.AddSprite({.texture = "target:sign", .size = {kFull / 2, kFull}});
        stage.Shoot();
        canvas.Clear();
    };
    REQUIRE_OK(canvas.PushTarget("target:sign", 16, 8));
    canvas.AddRect({}, {8, 8}, kRed);
    canvas.AddRect({8, 0}, {8, 8}, {0, 1, 0, 0.5f});
    canvas.AddSprite({.texture = "target:sign", .size = {}}); // it cannot show itself
    canvas.PopTarget();
    CHECK(UNWRAP(canvas.TextureSize("target:sign")) == Vec2{16, 8});
    for (int frame = 0; frame < 3; ++frame) {
        if (frame == 2) REQUIRE_OK(stage.renderer.SwitchBackend(kOtherBackend));
        show();
        CHECK(stage.At(-0.8f, 0) == Near(kRed));
        CHECK(stage.At(-0.2f, 0) == Near({0, 0.5f, 0.5f}));
        CHECK(stage.At(0.25f, 0) == Near(kRed));
    }

    REQUIRE_OK(canvas.PushTargetAgain("target:sign"));
    canvas.AddRect({}, {16, 2}, kWhite);
    canvas.PopTarget();
    show();
    CHECK(stage.At(-0.8f, 0.9f) == Near(kWhite));
    CHECK(stage.At(-0.8f, 0) == Near(kRed));

    CHECK_ERROR(canvas.PushTarget("sign.png", 4, 4), Code::InvalidArgument, "target:");
    CHECK_ERROR(canvas.PushTarget("target:wide", 20000, 4), Code::InvalidArgument, "16384");
    canvas.RemoveTarget("target:sign");
    CHECK_ERROR(canvas.PushTargetAgain("target:sign"), Code::NotFound, "target:sign");
}

TEST_CASE("a shader colours what is added until it is popped, and one that is missing is logged") {
    Stage stage;
    Canvas& canvas = stage.world.Get<Canvas>();
    REQUIRE_OK(stage.assets.Add("flash.frag", Shader{shaders::FlashFrag()}));
    const AssetRef<Texture> yellow = stage.MakeMap({0xffff00ff, 0xffff00ff}).texture;
    CHECK(UNWRAP(canvas.TextureSize(yellow)) == Vec2{2, 1});
    CHECK_ERROR(canvas.TextureSize("gone.png"), Code::NotFound, "gone.png");

    REQUIRE_OK(canvas.PushShader("flash.frag", {{}, {0, 0.5f, 1, 1}}, yellow));
    canvas.AddRect({}, {16, kFull}, kWhite);
    REQUIRE_OK(canvas.PushShader("gone.frag"));
    canvas.AddRect({16, 0}, {16, kFull}, kRed);
    canvas.PopShader();
    canvas.AddCircle({40, 32}, 8, kWhite);
    canvas.PopShader();
    canvas.AddRect({48, 0}, {16, kFull}, kWhite);
    const LogCapture log;
    stage.Shoot();
    CHECK(stage.At(-0.75f, 0) == Near({0, 0.5f, 0}));
    CHECK(stage.At(-0.25f, 0) == Near(kRed));
    CHECK(stage.At(0.25f, 0) == Near({0, 0.5f, 0}));
    CHECK(stage.At(0.75f, 0) == Near(kWhite));
    CHECK(log.Contains("gone.frag"));
}

TEST_CASE("the colour of clear texels never shows at an edge, yet an opaque material still draws it") {
    for (const uint8_t ink : {uint8_t{0}, uint8_t{255}}) {
        Stage stage;
        Canvas& canvas = stage.world.Get<Canvas>();
        std::vector<uint8_t> disc;
        for (int index = 0; index < 32 * 32; ++index) {
            const int column = index % 32, row = index / 32;
            const bool isInside = Length(Vec2{float(column - 13), float(row - 15)}) < 9;
            disc.insert(disc.end(), 3, static_cast<uint8_t>(isInside ? ink : 255 - ink));
            disc.push_back(isInside ? 255 : 0);
        }
        REQUIRE_OK(stage.assets.Add("disc", Texture{.width = 32, .height = 32, .mipCount = 0, .pixels = disc}));
        const Color ground = ink == 0 ? kBlack : kWhite;
        stage.AddSquare({0, 0, -1}, 4, ground);
        for (const float size : {0.9f, 0.3f, 0.11f}) {
            stage.Add({{size - 0.6f, size - 0.5f, 0}, {}, {size, size, 1}}, "builtin:quad",
                      {.alphaMode = AlphaMode::Blend, .unlit = true, .baseColorMap = {.texture = "disc"}});
            stage.Add({{-size, -0.5f, 0}, {}, {size, size, 1}}, "builtin:quad",
                      {.alphaMode = AlphaMode::Mask, .unlit = true, .baseColorMap = {.texture = "disc"}});
            canvas.AddSprite(
                {.texture = "disc", .position = {size * 9, 3.3f}, .size = Vec2{60, 41} * size, .rotation = size});
        }
        const Image& image = stage.Shoot();
        int fringe = 0;
        for (uint32_t index = 0; index < kSide * kSide; ++index)
            fringe = Max(fringe, std::abs(image.Pixel(index % kSide, index / kSide)[0] - ink));
        CHECK(fringe <= (ink == 0 ? 12 : 2)); // steps of sRGB are small near black

        stage.Add({{0, 0, 1}, {}, {2, 2, 1}}, "builtin:quad", {.unlit = true, .baseColorMap = {.texture = "disc"}});
        canvas.Clear();
        stage.Shoot();
        CHECK(stage.At(0.9f, 0.9f) == Near(ink == 0 ? kWhite : kBlack));
    }
}

TEST_CASE("what follows a clip that hides everything is still drawn") {
    Stage stage;
    Canvas& canvas = stage.world.Get<Canvas>();
    canvas.PushClip({2 * kFull, 0}, {8, 8});
    canvas.AddRect({}, {kFull, kFull}, kRed);
    canvas.PopClip();
    canvas.AddRect({}, {kFull, kFull}, kBlue);
    stage.Shoot();
    CHECK(stage.At(0, 0) == Near(kBlue));
}

TEST_CASE("targets take more strokes, and more unshown frames, than a frame has passes") {
    Stage stage;
    Canvas& canvas = stage.world.Get<Canvas>();
    const auto fill = [&](AssetRef<Texture> target, Color color) {
        REQUIRE_OK(canvas.PushTarget(target, 4, 4, color));
        canvas.PopTarget();
    };
    const auto stroke = [&](AssetRef<Texture> target, const Sprite& sprite) {
        REQUIRE_OK(canvas.PushTargetAgain(target));
        canvas.AddSprite(sprite);
        canvas.PopTarget();
    };
    const auto show = [&] {
        canvas.Clear();
        canvas.AddSprite({.texture = "target:live", .size = {kFull / 2, kFull}});
        canvas.AddSprite({.texture = "target:copy", .position = {kFull / 2, 0}, .size = {kFull / 2, kFull}});
        stage.Shoot();
    };
    fill("target:live", kRed);
    fill("target:copy", kBlack);
    stroke("target:copy", {.texture = "target:live", .size = {4, 4}});
    for (int frame = 0; frame < 5000; ++frame) {
        canvas.Clear();
        fill("target:live", kBlue);
    }
    show();
    CHECK(stage.At(-0.5f, 0) == Near(kBlue));
    CHECK(stage.At(0.5f, 0) == Near(kRed));

    for (int left = 1100; left > 0; --left)
        stroke("target:live", {.size = {4, 4}, .color = left == 1 ? kWhite : kBlack});
    show();
    CHECK(stage.At(-0.5f, 0) == Near(kWhite));

    for (int left = 550; left > 0; --left) {
        stroke("target:live", {.size = {4, 4}, .color = kRed});
        stroke("target:copy", {.size = {4, 4}, .color = left == 1 ? kBlue : kBlack});
    }
    for (int frame = 0; frame < 5; ++frame) show();
    CHECK(stage.At(0.5f, 0) == Near(kBlue));
}
