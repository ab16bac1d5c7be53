// Temporal anti-aliasing, decals, fog, particles, exposure, grading, layers, and materials' own vertex shaders.
#include "stage.h"

#include <driver.h>
#include <test_shaders.generated.h>
#include <xg/render/effects.h>
#include <xg/render/particles.h>

#include <cmath>
#include <optional>

using namespace test;

namespace {

constexpr Transform kWall{{0, 0, -1}, {}, {4, 4, 4}};
constexpr Color kMiddleGrey{0.18f, 0.18f, 0.18f};

float Apart(const Image& a, const Image& b) { return UNWRAP(CompareImages(a, b)).mean; }

struct Studio : Stage {
    using Stage::Stage;
    ~Studio() { renderer.SetScale(1); }

    void Use(AntiAliasing method) {
        RenderSettings settings = kExact;
        settings.antiAliasing = method;
        renderer.SetSettings(settings);
    }
    void Settle(int frames) {
        for (int frame = 0; frame < frames; ++frame) Draw();
    }
    /// The picture with sixteen samples a pixel.
    Image Truth(const FrameTime& time = {}) {
        Use(AntiAliasing::Msaa);
        renderer.SetScale(2);
        const Image truth = Shoot(time);
        renderer.SetScale(1);
        return truth;
    }
    /// Unlit, with stripes a few pixels wide that lean a little.
    Material Stripes(Color color = {}) {
        TextureBinding map = MakeMap({0xffffffff, 0x404040ff});
        map.scale = {7, 7};
        map.rotation = 0.3f;
        map.sampler.useMips = false;
        return {.baseColor = color, .unlit = true, .baseColorMap = map};
    }
    void AddShaders() {
        REQUIRE_OK(assets.Add("drift.vert", Shader{shaders::DriftVert()}));
        REQUIRE_OK(assets.Add("named.frag", Shader{shaders::NamedFrag()}));
    }
    static Material Drifting(Material material, float speed, Vec3 offset = {}) {
        static constexpr StringView kNames[] = {"offset", "speed"};
        material.vertexShader = "drift.vert";
        material.parameterNames = kNames;
        material.parameters[0] = {offset.x, offset.y, offset.z, 0};
        material.parameters[1] = {speed, 0, 0, 0};
        return material;
    }
    void AddPuff(Vec3 place, std::optional<ParticleShading> shading) {
        const Entity puff = entities.Create(
            Transform{place},
            ParticleEmitter{
                .rate = 0, .burst = 1, .speed = 0, .variety = 0, .startSize = 0.6f, .endSize = 0.6f, .endColor = {}});
        if (shading) entities.Add(puff, *shading);
        REQUIRE_OK(UpdateTransforms(world));
        REQUIRE_OK(UpdateParticles(world, 0.01f));
    }
};

} // namespace

TEST_CASE_FIXTURE(Studio, "temporal anti-aliasing settles near the true picture, even from half the size") {
    Add({{}, Quat::FromAxisAngle({0, 0, 1}, 0.2f), {1.7f, 1.7f, 1}}, "builtin:quad", Stripes());
    const Image truth = Truth();
    for (const float scale : {1.0f, 0.5f}) {
        CAPTURE(scale);
        renderer.SetScale(scale);
        Use(AntiAliasing::None);
        const float without = Apart(truth, Shoot());
        Use(AntiAliasing::Temporal);
        Settle(40);
        const Image settled = Shoot();
        CHECK(Apart(truth, settled) < without * 0.55f);
        CHECK(Apart(settled, Shoot()) < without * 0.2f); // and it is still
    }
}

TEST_CASE_FIXTURE(Studio, "what moves stays sharp under temporal anti-aliasing, and leaves no trail") {
    constexpr float kStep = 1.37f * 2 / kSide;
    constexpr int kFrames = 14;
    AddShaders();
    Add({{0, 0, -1}, {}, {2.5f, 2.5f, 1}}, "builtin:quad", Stripes({0.1f, 0.3f, 1}));
    const Transform start{{-0.3f, 0, 0}, {}, {1.3f, 1.3f, 1}};
    Entity mover;
    SUBCASE("a mesh") { mover = Add(start, "builtin:quad", Stripes()); }
    SUBCASE("the camera") {
        Add(start, "builtin:quad", Stripes());
        mover = camera;
    }
    SUBCASE("a joint") {
        const QuadMesh quad;
        VertexSkin skin[4] = {};
        for (VertexSkin& vertex : skin) vertex.weights[0] = 65535;
        Mesh mesh = quad;
        mesh.skin = skin;
        mover = entities.Create(start);
        entities.Add(Add({}, Make(mesh), Stripes()), Skeleton{.joints = world.Get<Pools>().MakeList<Entity>({mover})});
    }
    SUBCASE("a vertex shader") { Add(start, "builtin:quad", Drifting(Stripes(), kStep)); }

    // From half the size, only a history that follows the movement can be nearer the truth than one frame is.
    renderer.SetScale(0.5f);
    Use(AntiAliasing::Temporal);
    FrameTime time;
    for (int frame = 0; frame < kFrames; ++frame) {
        if (mover) Edit<Transform>(mover).position.x += kStep;
        time = {uint64_t(frame), 1, float(frame)};
        Draw(time);
    }
    const Image temporal = UNWRAP(renderer.Screenshot());
    Use(AntiAliasing::None);
    const Image plain = Shoot(time);
    const Image truth = Truth(time);
    CHECK(Apart(truth, temporal) < Apart(truth, plain) * 0.85f);
}

TEST_CASE_FIXTURE(Studio, "the first frame after a cut holds nothing of those before") {
    Add(kWall, "builtin:quad", Stripes());
    Add({{50, 0, 0}, {}, {2, 2, 1}}, "builtin:quad", Stripes());
    Use(AntiAliasing::Temporal);
    Settle(6);
    SUBCASE("to another camera") {
        const Entity other = entities.Create(Transform{{0.1f, 0, 10}}, Camera(Edit<Camera>(camera)));
        entities.Destroy(std::exchange(camera, other));
    }
    SUBCASE("to another place") { Edit<Transform>(camera).position.x = 50; }
    const Image cut = Shoot();
    Use(AntiAliasing::None);
    Draw();
    Use(AntiAliasing::Temporal);
    CHECK(Apart(cut, Shoot()) == 0);
}

TEST_CASE_FIXTURE(Studio, "a decal paints what is in its box and faces it, the right way round, and is lit") {
    Add(kWall, "builtin:quad", {.baseColor = kBlue, .unlit = true});
    AddSquare({0, 0.4f, 1}, 0.3f, kWhite); // in front of the box
    const Entity sun = AddSun({0, 0, -1});
    const AssetRef<Texture> halves =
        MakeMap({0xff0000ff, 0xff0000ff, 0xff0000ff, 0xff0000ff, 0x00ff0000, 0x00ff0000, 0x00ff0000, 0x00ff0000})
            .texture;
    const Entity decal = entities.Create(Transform{{0, 0, -1}}, Decal{.texture = halves, .size = {1.2f, 1.2f, 1}});
    SUBCASE("orthographic") {}
    SUBCASE("multisampled") { Use(AntiAliasing::Msaa); }
    SUBCASE("in perspective") {
        Edit<Camera>(camera).projection = Projection::Perspective;
        Edit<Camera>(camera).verticalFieldOfView = 2 / 11.0f;
    }
    Shoot();
    CHECK((At(-0.3f, -0.3f).r > 0.9f && At(-0.3f, -0.3f).b < 0.3f));
    for (const float x : {-0.8f, 0.3f}) CHECK(At(x, -0.3f) == Near(kBlue));
    CHECK(At(-0.1f, 0.45f) == Near(kWhite));

    Edit<Light>(sun).intensity = 0;
    const AssetRef<Material> glow = Make(Material{.emissive = {0, 1, 0}});
    entities.Create(Transform{{-0.3f, 0, -1}}, Decal{.material = glow, .size = {0.2f, 0.2f, 1}, .order = 1});
    Shoot();
    CHECK(At(-0.3f, -0.3f) == Near(kBlack));
    CHECK(At(-0.3f, 0) == Near(kGreen));

    Edit<Transform>(decal).rotation = Quat::LookAlong({0, 0, 1});
    Shoot();
    for (const float x : {-0.3f, 0.3f}) CHECK(At(x, -0.3f) == Near(kBlue));
}

TEST_CASE_FIXTURE(Studio, "height fog halves with height, over meshes, particles and the sky") {
    Add({{0, 0, 0}, {}, {1, 4, 1}}, "builtin:quad", {.baseColor = kBlack, .unlit = true});
    AddPuff({-0.75f, 0, 0}, {});
    Edit<Camera>(camera).drawSky = true;
    entities.Create(HeightFog{.density = 0.1f, .halfHeight = 0.5f, .color = kRed});
    Shoot();
    for (const float y : {-0.5f, 0.0f, 0.5f}) {
        const float height = y - 1.0f / kSide; // of the pixel's centre
        CHECK(At(0, y) == Near({1 - std::exp(-std::exp2(-2 * height)), 0, 0}));
    }
    CHECK(At(-0.75f, 0) == Near({1, 0.36f, 0.36f}, 0.03f));
    CHECK(At(0.8f, 0) == Near(kRed));

    // Straight down from 10 m, the whole column above the ground is 0.5 / ln 2 metres' worth.
    Edit<Transform>(camera) = {{5, 10, 0}, Quat::FromEuler(0, -kPi / 2)};
    Add({{5, 0, 0}, {}, {4, 1, 4}}, "builtin:plane", {.baseColor = kBlack, .unlit = true});
    Shoot();
    CHECK(At(0, 0) == Near({0.0696f, 0, 0}, 0.004f));
}

TEST_CASE_FIXTURE(Studio, "soft particles fade near what is solid, and lit ones take light and shadow") {
    SUBCASE("with one sample") {}
    SUBCASE("multisampled") { Use(AntiAliasing::Msaa); }
    Add(kWall, "builtin:quad", {.baseColor = kBlack, .unlit = true});
    AddPuff({-0.6f, 0.5f, -0.9f}, {});
    AddPuff({0, 0.5f, -0.9f}, ParticleShading{.softness = 0.4f, .lit = false});
    AddPuff({-0.5f, -0.5f, 0}, ParticleShading{});
    AddPuff({0.5f, -0.5f, 0}, ParticleShading{});
    Add({{0, -0.5f, 0}, {}, {0.05f, 0.8f, 2}}, "builtin:cube", {});
    Edit<Light>(AddSun({1, 0, 0}, kPi, true)).color = kGreen;
    Shoot();
    CHECK(At(-0.6f, 0.5f) == Near(kWhite));
    CHECK(At(0, 0.5f) == Near(0.25f));
    CHECK(At(-0.5f, -0.5f) == Near({0, 0.68f, 0}, 0.05f));
    CHECK(At(0.5f, -0.5f) == Near(kBlack));
}

TEST_CASE_FIXTURE(Studio, "dithering draws what lies between two levels, except where colours are exact") {
    const auto meanOf = [&](float grey, bool dithers) {
        RenderSettings settings = kExact;
        settings.dithering = dithers;
        renderer.SetSettings(settings);
        Edit<Camera>(camera).background = {grey, 0, 0};
        Shoot();
        float sum = 0;
        for (uint32_t y = 0; y < 4; ++y)
            for (uint32_t x = 0; x < 4; ++x) sum += float(image.Pixel(x, y)[0]);
        return sum / 16;
    };
    const auto light = [](float level) { return std::pow((level / 255 + 0.055f) / 1.055f, 2.4f); };
    CHECK(meanOf(light(60.25f), true) == meanOf(light(60.25f), false));
    Edit<Camera>(camera).toneMapping = ToneMapping::Neutral; // which leaves a pure dim red as it is
    CHECK(meanOf(0, true) == 0);
    for (const float level : {20.0f, 60.0f, 180.0f}) {
        const float base = meanOf(light(level), true);
        for (const float step : {0.35f, 0.65f})
            CHECK(meanOf(light(level + step), true) - base == doctest::Approx(step).epsilon(0.15));
    }
}

TEST_CASE_FIXTURE(Studio, "automatic exposure starts right, adapts over time, and keeps to its limits") {
    const auto shoot = [&](float light, float seconds) {
        Edit<Camera>(camera).background = {light, light, light};
        Shoot({.seconds = seconds});
        return At(0, 0);
    };
    entities.Add(camera, AutoExposure{.secondsToDark = 2, .secondsToLight = 0});
    CHECK(shoot(0.8f, 0) == Near(kMiddleGrey, 0.005f));
    CHECK(shoot(0.1f, 0) == Near(0.18f / 8, 0.003f));
    CHECK(shoot(0.1f, 2) == Near(0.18f / std::pow(8.0f, 0.368f), 0.005f));
    CHECK(shoot(0.1f, 30) == Near(kMiddleGrey, 0.005f));
    CHECK(shoot(0.005f, 60) == Near(0.04f, 0.003f));
    CHECK(shoot(5, 60.01f) == Near(0.5f));
}

TEST_CASE_FIXTURE(Studio, "a camera stays adapted as it was while another comes and goes before it") {
    entities.Add(camera, AutoExposure{});
    const Entity mirror =
        entities.Create(Transform{}, Camera{.target = "target:mirror", .targetWidth = 4, .targetHeight = 4});
    Edit<Camera>(camera).background = {0.8f, 0.8f, 0.8f};
    Draw();
    Edit<Camera>(camera).background = {0.1f, 0.1f, 0.1f};
    for (const bool isActive : {false, true}) {
        Edit<Camera>(mirror).active = isActive;
        Shoot();
        CHECK(At(0, 0) == Near(0.18f / 8, 0.003f));
    }
}

TEST_CASE_FIXTURE(Studio, "each control of colour grading, and a table") {
    constexpr Color kPaint{0.36f, 0.18f, 0.09f};
    Edit<Camera>(camera).background = kPaint;
    const auto with = [&](const ColorGrading& grading) {
        entities.Add(camera, grading);
        Shoot();
        return At(0, 0);
    };
    CHECK(with({}) == Near(kPaint, 0.004f));
    CHECK(with({.tint = {1, 0.5f, 0}}) == Near({0.36f, 0.09f, 0}));
    CHECK(with({.contrast = 2}) == Near({0.72f, 0.18f, 0.045f}));
    CHECK(with({.saturation = 0}) == Near(0.212f));
    CHECK(with({.shadows = {0.5f, 0, 0}, .highlights = {1, 1, 0}}) == Near({0.68f, 0.18f, 0}));
    const Color warm = with({.temperature = 1});
    CHECK((warm.r > 0.45f && warm.b < 0.06f));

    // Four squares, in two rows. It gives green for red, blue for green, and red for blue.
    std::vector<uint8_t> pixels;
    for (uint32_t y = 0; y < 8; ++y)
        for (uint32_t x = 0; x < 8; ++x)
            for (const uint32_t level : {y / 4 * 2 + x / 4, x % 4, y % 4, 3U}) pixels.push_back(uint8_t(level * 85));
    REQUIRE_OK(assets.Add("turn.png", Texture{.width = 8, .height = 8, .pixels = pixels}));
    CHECK(with({.table = "turn.png"}) == Near({0.09f, 0.36f, 0.18f}, 0.006f));
    const LogCapture log;
    CHECK(with({.table = MakeMap({0xff, 0xff, 0xff}).texture}) == Near(kPaint));
    CHECK(log.Contains("this is 3x1"));
}

TEST_CASE_FIXTURE(Studio, "a clear coat reflects over a matt base, where its map says") {
    Edit<Sky>(sky) = {.zenith = {4, 4, 4}, .horizon = {4, 4, 4}, .ground = {4, 4, 4}};
    const ExtraMap right{ExtraMap::Kind::ClearCoat, MakeMap({0x00ffffff, 0xff0000ff}, PixelFormat::Rgba8)};
    Add({.scale = {2, 2, 2}}, "builtin:quad",
        {.baseColor = kBlack, .metallic = 1, .extraMaps = {&right, 1}, .clearCoat = 1});
    Shoot();
    CHECK(At(-0.5f, 0) == Near(kBlack));
    CHECK(At(0.5f, 0) == Near(4 * 0.04f));
}

TEST_CASE_FIXTURE(Studio, "glass shows what is behind it: tinted, absorbed, bent and blurred") {
    SUBCASE("with one sample") {}
    SUBCASE("multisampled") { Use(AntiAliasing::Msaa); }
    AddSquare({1, 0, -3}, 2, kWhite);
    const Entity pane = entities.Create(Transform{.scale = {4, 4, 4}}, MeshRenderer{"builtin:quad"});
    const auto shoot = [&](Material material) {
        material.transmission = 1;
        Edit<MeshRenderer>(pane).material = Make(material);
        Shoot();
    };
    shoot({.baseColor = {1, 0.5f, 0}, .roughness = 0});
    CHECK(At(0.1f, 0) == Near({0.96f, 0.48f, 0}));
    CHECK(At(-0.1f, 0) == Near(kBlack));
    shoot({.roughness = 0, .thickness = 0.25f, .absorption = {1, 0, 0}}); // a metre, at this scale
    CHECK(At(0.5f, 0) == Near({0.353f, 0.96f, 0.96f}));
    shoot({.roughness = 0.7f});
    CHECK((At(-0.1f, 0).r > 0.1f && At(0.1f, 0).r < 0.85f));

    Edit<Transform>(pane).rotation = Quat::FromAxisAngle(kUp, 0.7f);
    shoot({.roughness = 0, .thickness = 0.25f});
    CHECK(At(0.15f, 0) == Near(kBlack));
    CHECK(At(0.4f, 0).r > 0.9f);
}

TEST_CASE_FIXTURE(Studio, "a vertex shader moves a mesh and its shadows, from out of view and behind a wall") {
    AddShaders();
    Add({{0, 0, -1}, {}, {40, 40, 1}}, "builtin:quad", {.roughness = 1});
    Material material = Drifting({.baseColor = kRed, .unlit = true}, 0.5f, {-9.5f, 0.5f, 3});
    SUBCASE("of no stated reach") { AddSun({0, -1, -1}, kPi, true); }
    SUBCASE("of a stated reach, and masked") {
        material.vertexReach = 11;
        material.alphaMode = AlphaMode::Mask;
        AddSun({0, -1, -1}, kPi, true);
    }
    SUBCASE("under a point light") {
        renderer.SetSettings({.antiAliasing = AntiAliasing::None, .bloom = false, .ambientOcclusion = false});
        entities.Create(Transform{{0, 8.5f, 8}}, Light{.intensity = 500, .range = 40});
    }
    Edit<Camera>(camera).zFar = 12;
    Add({{9, 0, -3}, {}, {0.5f, 0.5f, 0.5f}}, "builtin:quad", material);
    for (const float seconds : {0.0f, 2.0f}) {
        const float x = seconds / 2 - 0.5f;
        Shoot({.seconds = seconds});
        CHECK(At(x, 0.5f) == Near(kRed));
        CHECK(At(x, -0.5f) == Near(kBlack));
        CHECK(At(-x, -0.5f).g > 0.3f);
    }
}

TEST_CASE_FIXTURE(Studio, "neither glass nor a mesh that its shader moves away hides anything") {
    AddShaders();
    Material wall{.roughness = 0, .transmission = 1};
    SUBCASE("glass") {}
    SUBCASE("moved") { wall = Drifting({}, 0, {9, 0, 0}); }
    Add({{0, 0, 3}, {}, {4, 4, 1}}, "builtin:quad", wall);
    AddSquare({}, 0.3f, kGreen);
    Shoot();
    CHECK(At(0, 0) == Near(kGreen, 0.05f));
}

TEST_CASE_FIXTURE(Studio, "parameters reach both shaders by name, in any order, and a misspelt one is logged") {
    AddShaders();
    const LogCapture log;
    const StringView names[] = {"color", "offset", "colour", "quarters"};
    Add({.scale = {0.5f, 0.5f, 0.5f}}, "builtin:quad",
        {.unlit = true,
         .shader = "named.frag",
         .parameters = {{1, 0, 0.5f, 0}, {0.5f, 0.5f, 0, 0}, {1, 1, 1, 1}, {2, 0, 0, 0}},
         .vertexShader = "drift.vert",
         .parameterNames = names});
    Shoot();
    CHECK(At(0.5f, 0.5f) == Near({0.5f, 0, 0.25f}));
    CHECK((log.Contains("named 'colour'") && !log.Contains("named 'offset'")));
}

TEST_CASE_FIXTURE(Studio, "a blended material shows a half-clear target without darkening it") {
    entities.Create(Transform{{50, 0, 0}}, Camera{.target = "target:veil",
                                                  .targetWidth = 4,
                                                  .targetHeight = 4,
                                                  .drawSky = false,
                                                  .background = {1, 0, 0, 0.5f},
                                                  .toneMapping = ToneMapping::None});
    Add({}, "builtin:quad", {.alphaMode = AlphaMode::Blend, .unlit = true, .baseColorMap = {"target:veil"}});
    Shoot();
    CHECK(At(0, 0) == Near({0.5f, 0, 0}));
}

TEST_CASE("both backends agree with every effect on") {
    Studio stage(UNWRAP(Renderer::Open(
        {.backend = kMainBackend, .width = 160, .height = 90, .driver = TestedDriver(), .validate = true})));
    stage.AddShaders();
    stage.Edit<Camera>(stage.camera) = {};
    stage.Edit<Transform>(stage.camera) = {{0, 3, 6}, Quat::FromEuler(0, -0.4f)};
    stage.Edit<Sky>(stage.sky) = {};
    stage.entities.Add(stage.camera, AutoExposure{});
    stage.entities.Add(stage.camera, ColorGrading{.temperature = 0.3f, .contrast = 1.2f});
    stage.entities.Create(HeightFog{});
    stage.AddSun({1, -1, -0.3f}, 3, true);
    stage.Add({.scale = {12, 1, 12}}, "builtin:plane", {.baseColor = {0.4f, 0.4f, 0.4f}});
    stage.Add({{-2, 1, 0}, {}, {2, 2, 2}}, "builtin:sphere", {.baseColor = kRed, .roughness = 1, .clearCoat = 1});
    stage.Add({{0, 1, 2}, {}, {2, 2, 2}}, "builtin:sphere", {.roughness = 0.3f, .transmission = 1, .thickness = 1});
    stage.Add({{1, 0.5f, 0}}, "builtin:cube", Studio::Drifting({.baseColor = kBlue}, 0.1f));
    stage.entities.Create(Transform{{2, 0, 2}, Quat::FromEuler(0, -kPi / 2)}, Decal{.tint = kGreen});
    stage.AddPuff({-2, 0.1f, 2}, ParticleShading{});
    stage.Use(AntiAliasing::Temporal);
    stage.renderer.SetScale(0.75f);
    const auto play = [&] {
        for (int frame = 0; frame < 8; ++frame) stage.Draw({.seconds = float(frame)});
        return stage.Shoot({.seconds = 8});
    };
    const Image first = play();
    REQUIRE_OK(stage.renderer.SwitchBackend(kOtherBackend));
    CHECK(Apart(first, play()) < 0.35f);
}
