#include "stage.h"

#include <xg/math/random.h>

using namespace test;

namespace {

constexpr Material kMatt{.roughness = 1};

/// The centre of the pixel that holds a coordinate.
float Snapped(float at) { return (Floor((at + 1) * kSide / 2) + 0.5f) * 2 / kSide - 1; }

float Falloff(float distance, float range) {
    const float share = distance / range, window = Max(1 - share * share * share * share, 0.0f);
    return window * window / (distance * distance);
}

template <class Radiance>
void UseEnvironment(Stage& stage, Radiance radiance) {
    constexpr uint32_t kWidth = 64, kHeight = 32;
    std::vector<Vec3> texels;
    for (uint32_t y = 0; y < kHeight; ++y)
        for (uint32_t x = 0; x < kWidth; ++x)
            texels.push_back(radiance(Quat::FromEuler(kPi - 2 * kPi * (float(x) + 0.5f) / kWidth,
                                                      kPi / 2 - kPi * (float(y) + 0.5f) / kHeight) *
                                      kForward));
    REQUIRE_OK(stage.assets.Add("sky.hdr", Environment{kWidth, kHeight, texels}));
    stage.Edit<Sky>(stage.sky) = {"sky.hdr"};
}

/// Sixteen white spheres, from smooth to rough across and from paint to metal upward.
void AddSphereGrid(Stage& stage) {
    for (int row = 0; row < 4; ++row)
        for (int column = 0; column < 4; ++column)
            stage.Add({{float(column) / 2 - 0.75f, float(row) / 2 - 0.75f, 0}, {}, {0.5f, 0.5f, 0.5f}},
                      "builtin:sphere", {.metallic = float(row) / 3, .roughness = float(column) / 3});
}

} // namespace

TEST_CASE_FIXTURE(Stage, "white furnace: white spheres of any roughness and metalness vanish in an even sky") {
    SUBCASE("gradient") { Edit<Sky>(sky) = {.zenith = kWhite, .horizon = kWhite, .ground = kWhite, .intensity = 0.5f}; }
    SUBCASE("image") {
        UseEnvironment(*this, [](Vec3) { return Vec3{0.5f, 0.5f, 0.5f}; });
    }
    AddSphereGrid(*this);
    Edit<Camera>(camera).drawSky = true;
    CHECK(Draw().visibleInstances == 16);
    Shoot();
    CHECK(At(-1, 1) == Near(0.5f));
    for (uint32_t y = 0; y < kSide; ++y)
        for (uint32_t x = 0; x < kSide; ++x) REQUIRE(std::abs(image.Pixel(x, y)[1] - image.Pixel(0, 0)[1]) <= 1);
}

TEST_CASE_FIXTURE(Stage, "white furnace: so do they, nearly, under lights from all around") {
    // This sums the shading of lights, where the sky's uses tables. The lights stand far off, evenly over a sphere.
    constexpr int kLights = 400;
    constexpr float kFar = 100;
    for (int index = 0; index < kLights; ++index) {
        const Vec3 direction =
            Quat::FromEuler(float(index) * 2.39996f, Asin(1 - (2 * float(index) + 1) / kLights)) * kForward;
        entities.Create(Transform{direction * kFar},
                        Light{.intensity = 0.5f * 4 * kPi / kLights * kFar * kFar, .range = 10 * kFar});
    }
    for (const float metallic : {0.0f, 1.0f})
        for (const float roughness : {0.6f, 1.0f})
            Add({{metallic - 0.5f, roughness > 0.8f ? 0.5f : -0.5f, 0}}, "builtin:sphere",
                {.metallic = metallic, .roughness = roughness});
    REQUIRE_OK(renderer.Resize(32, 32));
    Shoot();
    for (const float x : {-0.5f, -0.2f, 0.5f, 0.8f})
        for (const float y : {-0.5f, 0.5f}) CHECK(At(x, y) == Near(0.5f, 0.02f));
}

TEST_CASE_FIXTURE(Stage, "an environment is seen, mirrored and gathered from the right directions") {
    UseEnvironment(*this, [](Vec3 d) { return Vec3{0.5f, 0.5f, 0.5f} + d * 0.4f; });
    Edit<Camera>(camera).drawSky = true;
    const Entity sphere = Add({.scale = {2, 2, 2}}, "builtin:sphere", {.metallic = 1, .roughness = 0});
    Shoot();
    CHECK(At(-0.95f, 0.95f) == Near({0.5f, 0.5f, 0.1f}, 0.03f));
    CHECK(At(0, 0) == Near({0.5f, 0.5f, 0.9f}, 0.03f));
    CHECK(At(0.707f, 0) == Near({0.9f, 0.5f, 0.5f}, 0.03f));
    CHECK(At(0, 0.707f) == Near({0.5f, 0.9f, 0.5f}, 0.03f));

    Edit<MeshRenderer>(sphere).material = Make(kMatt); // a cosine lobe keeps two thirds of a linear term
    Shoot();
    CHECK(At(0.6f, 0) == Near({0.66f, 0.5f, 0.713f}, 0.02f));

    Edit<Sky>(sky).rotation = kPi / 2; // turns the sky's +X to the world's -Z
    Shoot();
    CHECK(At(-0.95f, 0.95f) == Near({0.9f, 0.5f, 0.5f}, 0.03f));
}

TEST_CASE_FIXTURE(Stage, "a world with no sky and no lights gets a sky and a sun") {
    entities.Destroy(sky);
    Edit<Camera>(camera) = {};
    Add({.scale = {6, 6, 6}}, "builtin:sphere", kMatt);
    Shoot();
    CHECK(At(0, 0.95f).b > At(0, 0.95f).r + 0.15f);
    CHECK(At(-0.25f, 0.25f).g > 2 * At(0.3f, -0.3f).g);
    CHECK(At(0.3f, -0.3f).g > 0.1f);
}

TEST_CASE_FIXTURE(Stage, "directional lights add by the cosine") {
    Add({.scale = {2, 2, 2}}, "builtin:quad", kMatt);
    Edit<Light>(AddSun({0, 0, -1}, kPi / 2)).color = kRed;
    Edit<Light>(AddSun({Sqrt(3.0f), 0, -1}, kPi / 2)).color = kGreen;
    Edit<Light>(AddSun({0, 0, 1}, kPi / 2)).color = kBlue;
    Shoot();
    CHECK(At(0, 0) == Near({0.5f, 0.25f, 0}));
}

TEST_CASE_FIXTURE(Stage, "with 300 clustered lights, each pixel gets every light that reaches it") {
    Transform floor{.scale = {50, 50, 50}};
    SUBCASE("orthographic") {}
    SUBCASE("in perspective, on a slope") {
        Edit<Camera>(camera).projection = Projection::Perspective;
        Edit<Camera>(camera).verticalFieldOfView = kPi / 2;
        Edit<Transform>(camera).position.z = 1;
        floor.rotation = Quat::FromEuler(0.2f, -0.35f);
    }
    Add(floor, "builtin:quad", kMatt);
    const Vec3 normal = floor.rotation * Vec3{0, 0, 1};
    Random random{3};
    std::vector<Vec3> places;
    for (int index = 0; index < 300; ++index) {
        places.push_back(floor.rotation * random.Between(Vec3{-2, -2, 0.15f}, Vec3{2, 2, 0.25f}));
        entities.Create(Transform{places.back()}, Light{.intensity = 0.02f, .range = 0.5f});
    }
    Shoot();

    const bool perspective = Edit<Camera>(camera).projection == Projection::Perspective;
    for (int sample = 0; sample < 1000; ++sample) {
        const float x = Snapped(random.Between(-1, 1)), y = Snapped(random.Between(-1, 1));
        const Ray ray = perspective ? Ray{{0, 0, 1}, {x, y, -1}} : Ray{{x, y, 1}};
        const Vec3 point = ray.At(-Dot(ray.origin, normal) / Dot(ray.direction, normal));
        float expected = 0;
        for (const Vec3 place : places)
            expected += 0.02f / kPi * Dot(Normalize(place - point), normal) * Falloff(Distance(place, point), 0.5f);
        REQUIRE(At(x, y) == Near(Min(expected, 1.0f), 0.003f + expected * 0.04f));
    }
}

TEST_CASE_FIXTURE(Stage, "a spot light keeps to its cone, and casts a shadow") {
    Add({.scale = {2, 2, 2}}, "builtin:quad", kMatt);
    const Entity spot = entities.Create(
        Transform{{0, 0, 2}},
        Light{.kind = LightKind::Spot, .intensity = 2 * kPi, .range = 20, .innerAngle = 0.35f, .outerAngle = 0.4f});
    Add({{0, 0.25f, 1}, {}, {0.15f, 0.15f, 0.15f}}, "builtin:quad", kMatt);
    const Near lit(0.5f * 0.913f); // the cube of the cosine, half a metre off the axis
    Shoot();
    CHECK(At(0, 0) == Near(0.5f));
    CHECK(At(0, -0.5f) == lit);
    CHECK(At(0.9f, 0) == Near(0.0f));
    CHECK(At(0, 0.5f) == Near(0.0f));

    Edit<Light>(spot).castShadows = false;
    Shoot();
    CHECK(At(0, 0.5f) == lit);
}

TEST_CASE_FIXTURE(Stage, "the sun's shadow falls where it should, even from a caster out of view") {
    Add({.scale = {2, 2, 2}}, "builtin:quad", kMatt);
    AddSun({-1, 0, -1}, kPi, true);
    Material material = kMatt;
    float left = 0, right = 0;
    bool casts = true;
    SUBCASE("opaque") {}
    SUBCASE("masked") {
        material.alphaMode = AlphaMode::Mask;
        material.baseColorMap = MakeMap({0xffffff00, 0xffffffff});
        left = 0.707f;
    }
    SUBCASE("switched off") {
        casts = false;
        left = right = 0.707f;
    }
    Edit<MeshRenderer>(Add({{30, 0.5f, 30}}, "builtin:quad", material)).castShadows = casts;
    Shoot();
    CHECK(At(-0.25f, 0.5f) == Near(left));
    CHECK(At(0.25f, 0.5f) == Near(right));
    for (const Vec2 outside : {Vec2{0, -0.3f}, {-0.8f, 0.5f}, {0.8f, 0.5f}})
        CHECK(At(outside.x, outside.y) == Near(0.707f));
}

TEST_CASE_FIXTURE(Stage, "every cascade has its shadows, and lit ground has none") {
    RenderSettings settings = kExact;
    settings.shadowMapSize = 512;
    renderer.SetSettings(settings);
    Edit<Camera>(camera) = {.verticalFieldOfView = kPi / 2, .drawSky = false, .toneMapping = ToneMapping::None};
    Edit<Transform>(camera) = {};
    // A wall on the left, the whole length of the view, and over it a roof out of sight that shades its upper part.
    Add({{-1, 0, -30}, Quat::FromAxisAngle(kUp, kPi / 2), {60, 100, 1}}, "builtin:quad", kMatt);
    Add({{80, 131, -30}, Quat::FromAxisAngle(kUp, kPi / 2), {70, 100, 1}}, "builtin:quad", kMatt);
    AddSun({-1, -1, 0}, kPi, true);
    Shoot();
    for (const float depth : {1.2f, 3.0f, 6.0f, 12.0f, 21.0f}) {
        CAPTURE(depth);
        CHECK(At(-1 / depth, 0.3f) == Near(0.0f));
        CHECK(At(-1 / depth, -0.3f) == Near(0.707f, 0.06f));
    }
}

TEST_CASE_FIXTURE(Stage, "light above white survives until exposure and tone mapping") {
    AddSquare({-0.5f, 0, 0}, 1, {8, 4, 2});
    AddSquare({0.5f, 0, 0}, 1, {0.5f, 0.3f, 0.2f});
    Edit<Camera>(camera).exposure = 0.1f;
    Shoot();
    CHECK(At(-0.5f, 0) == Near({0.8f, 0.4f, 0.2f}));

    Edit<Camera>(camera).exposure = 1;
    Edit<Camera>(camera).toneMapping = ToneMapping::Neutral;
    Shoot();
    CHECK(At(0.5f, 0) == Near({0.46f, 0.26f, 0.16f}));
    CHECK(At(-0.5f, 0) == Near({0.992f, 0.748f, 0.626f}));
}

TEST_CASE_FIXTURE(Stage, "bloom spreads only what is brighter than white") {
    RenderSettings settings = kExact;
    settings.bloom = true;
    renderer.SetSettings(settings);
    AddSquare({-0.6f, 0, 0}, 0.2f, {20, 0, 0});
    AddSquare({0.6f, 0, 0}, 0.2f, kGreen);
    Shoot();
    CHECK(At(-0.45f, 0).r > 0.05f);
    CHECK(At(-0.45f, 0).r > 2 * At(-0.3f, 0).r);
    CHECK(At(0.45f, 0).g == 0);
}

TEST_CASE_FIXTURE(Stage, "anti-aliasing brings a slanted edge nearer its true coverage") {
    constexpr float kSlant = 0.3f;
    const Quat turn = Quat::FromAxisAngle({0, 0, 1}, kSlant);
    Edit<Transform>(AddSquare(turn * Vec3{0, -2, 0}, 4, kWhite)).rotation = turn;
    const auto errorWith = [&](AntiAliasing method) {
        RenderSettings settings = kExact;
        settings.antiAliasing = method;
        renderer.SetSettings(settings);
        Shoot();
        float error = 0;
        for (uint32_t pixel = 0; pixel < kSide * kSide; ++pixel) {
            const uint32_t column = pixel % kSide, row = pixel / kSide;
            const float x = (float(column) + 0.5f) * 2 / kSide - 1, y = (float(row) + 0.5f) * 2 / kSide - 1;
            const float miss = At(x, y).r - Clamp(0.5f + (x * Tan(kSlant) - y) * kSide / 2, 0.0f, 1.0f);
            error += miss * miss;
        }
        return error;
    };
    const float jagged = errorWith(AntiAliasing::None);
    CHECK(errorWith(AntiAliasing::Fxaa) < jagged * 0.5f);
    CHECK(errorWith(AntiAliasing::Msaa) < jagged * 0.15f);
}

TEST_CASE_FIXTURE(Stage, "fog fades to the horizon's colour with distance") {
    Edit<Sky>(sky) = {.horizon = kBlue, .fogDensity = 0.1f};
    AddSquare({}, 1, kRed);
    Shoot();
    CHECK(At(0, 0) == Near({0.368f, 0, 0.632f}));
}
