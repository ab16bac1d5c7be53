// Point lights' shadows, blended cascades, ambient occlusion, and probes.
#include "stage.h"

#include <xg/math/random.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/render/light_baking.h>
#include <xg/render/lighting.h>

#include <algorithm>
#include <thread>

using namespace test;

namespace {

constexpr Material kChalk{.baseColor = {0.6f, 0.6f, 0.6f}, .roughness = 1};

/// A stage with a cache of its own, and a camera in perspective.
struct Site : Stage {
    Site() { Begin(); }
    Site(Renderer own, StringView assetFolder) : Stage(std::move(own), assetFolder) { Begin(); }
    ~Site() { SetEnvironment("XGE_CACHE", usualCache); }

    void Begin() {
        SetEnvironment("XGE_CACHE", cache / "cache");
        Edit<Camera>(camera) = {.verticalFieldOfView = kPi / 2, .drawSky = false, .toneMapping = ToneMapping::None};
    }
    void Look(Vec3 from, Vec3 along) { Edit<Transform>(camera) = {turn * from, turn * Quat::LookAlong(along)}; }
    Entity Block(Vec3 center, Vec3 size, const Material& material = kChalk) {
        return Add({turn * center, turn, size}, "builtin:cube", material);
    }
    /// Its inside is 4 m by 3 m by 4 m. Returns the wall towards +X.
    Entity Room(Vec3 floor, float thickness = 0.1f) {
        const float side = 4 + 2 * thickness, out = 2 + thickness / 2;
        Block(floor + Vec3{0, -thickness / 2, 0}, {side, thickness, side});
        Block(floor + Vec3{0, 3 + thickness / 2, 0}, {side, thickness, side});
        for (const float z : {-out, out}) Block(floor + Vec3{0, 1.5f, z}, {side, 3, thickness});
        Block(floor + Vec3{-out, 1.5f, 0}, {thickness, 3, side});
        return Block(floor + Vec3{out, 1.5f, 0}, {thickness, 3, side});
    }
    void WhiteSky() { Edit<Sky>(sky) = {.zenith = kWhite, .horizon = kWhite, .ground = kWhite}; }
    int Brightest(const FrameTime& time = {}) {
        Shoot(time);
        int most = 0;
        for (uint32_t y = 0; y < image.height; ++y)
            for (uint32_t x = 0; x < image.width; ++x)
                most = Max<int>(most, *std::max_element(image.Pixel(x, y), image.Pixel(x, y) + 3));
        return most;
    }
    void WaitForBake() {
        while (world.Get<LightBaking>().isBaking) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            Draw();
        }
    }
    size_t Bakes() const {
        return std::ranges::count_if(log.lines,
                                     [](const std::string& line) { return line.find("baked indirect") != line.npos; });
    }

    const String usualCache = GetEnvironment("XGE_CACHE");
    TempDir cache;
    LogCapture log;
    Quat turn;
};

const Vec3 kSixWays[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};

} // namespace

TEST_CASE_FIXTURE(Site, "a point light casts shadows every way, and none on the surfaces that it lights") {
    const Entity lamp = entities.Create(Transform{}, Light{.intensity = 8 * kPi, .range = 30});
    const Entity wall = Add({}, "builtin:quad", {.roughness = 1}), card = Add({}, "builtin:cube", kChalk);
    Random random{5};
    std::vector<Vec3> ways(std::begin(kSixWays), std::end(kSixWays));
    while (ways.size() < 14) ways.push_back(Normalize(random.Between(Vec3{-1, -1, -1}, Vec3{1, 1, 1})));
    for (const Vec3 way : ways) {
        const Quat facing = Quat::LookAlong(way);
        Edit<Transform>(wall) = {way * 4, facing, {20, 20, 1}};
        Edit<Transform>(card) = {facing * Vec3{0.2f, 0.1f, -1}, facing, {0.15f, 0.15f, 0.01f}};
        Edit<Transform>(camera) = {way * 2, facing};
        Edit<Light>(lamp).castShadows = false;
        Shoot();
        const Color shaded = At(0.4f, 0.2f), lit[] = {At(-0.4f, 0.2f), At(0.4f, -0.2f), At(0.9f, 0.9f)};
        CHECK(shaded.g > 0.4f);
        Edit<Light>(lamp).castShadows = true;
        Shoot();
        CHECK(At(0.4f, 0.2f) == Near(0.0f));
        CHECK(At(-0.4f, 0.2f) == Near(lit[0]));
        CHECK(At(0.4f, -0.2f) == Near(lit[1]));
        CHECK(At(0.9f, 0.9f) == Near(lit[2]));
    }
}

TEST_CASE_FIXTURE(Site, "many cameras among many lamps take their shadows over a few frames") {
    RenderSettings settings = kExact;
    settings.pointShadows = 16;
    renderer.SetSettings(settings);
    Block({0, -0.5f, 0}, {10, 1, 10});
    Block({0, 1, 0}, {1, 0.1f, 1});
    for (int lamp = 0; lamp < 16; ++lamp)
        entities.Create(Transform{{0.01f * float(lamp), 2, 0}}, Light{.intensity = 1, .range = 6});
    for (int other = 0; other < 12; ++other)
        entities.Create(Transform{{0, 2, 20}}, Camera{.target = "target:wall", .targetWidth = 4, .targetHeight = 4});
    Look({0, 0.5f, 0}, {0, -1, 0});
    for (int frame = 0; frame < 3; ++frame) Draw();
    Shoot();
    CHECK(At(0, 0) == Near(kBlack));
}

TEST_CASE_FIXTURE(Site, "a point light's shadow is drawn again when something in it changes, and only then") {
    const Entity lamp = entities.Create(Transform{{0, 2, 0}}, Light{.intensity = 10, .range = 6});
    Block({0, -0.5f, 0}, {10, 1, 10});
    Entity crate = Block({0, 1, 0}, {0.4f, 0.4f, 0.4f});
    const Entity distant = Block({30, 0, 0}, {1, 1, 1});
    Look({0, 0.5f, 0}, {0, -1, 0});
    CHECK(Draw().shadowTriangles > 0);
    Edit<Transform>(distant).position.x += 1;
    Edit<Transform>(camera).position.y -= 0.1f;
    Edit<Light>(lamp).intensity = 12;
    CHECK(Draw().shadowTriangles == 0);
    const auto isShaded = [&] {
        Shoot();
        return At(0, 0).g < 0.01f;
    };
    CHECK(isShaded());

    Edit<Transform>(crate).position.x = 20;
    CHECK(!isShaded());
    Edit<Transform>(crate).position.x = 0;
    CHECK(isShaded());
    Edit<Transform>(lamp).position.x = 2;
    CHECK(!isShaded());
    Edit<Transform>(lamp).position.x = 0;
    CHECK(isShaded());
    Look({0, 0.5f, 50}, {0, 0, 1}); // it goes while the light is out of view
    entities.Destroy(crate);
    Draw();
    Look({0, 0.5f, 0}, {0, -1, 0});
    CHECK(!isShaded());
    Block({0, 1, 0}, {0.4f, 0.4f, 0.4f});
    CHECK(isShaded());
}

TEST_CASE_FIXTURE(Site, "a shadow's edge does not jump where one cascade gives way to the next") {
    RenderSettings settings = kExact;
    settings.shadowCascades = 2;
    settings.shadowMapSize = 128;
    renderer.SetSettings(settings);
    REQUIRE_OK(renderer.Resize(128, 128));
    Block({0, -0.5f, 0}, {200, 1, 200});
    Block({-50, 30, 0}, {100, 1, 200});
    AddSun({0, -1, 0}, kPi, true);
    Look({0.15f, 8, 0}, {0, -0.7f, -1});
    Shoot();
    // Down the middle runs the shadow's edge, which the coarser cascade blurs more.
    float least = 1, most = 0, largestStep = 0;
    for (int row = 10; row < 80; ++row) {
        const auto brightness = [&](int at) { return At(0.02f, float(at) / 64 - 1).g; };
        least = Min(least, brightness(row));
        most = Max(most, brightness(row));
        largestStep = Max(largestStep, Abs(brightness(row + 1) - brightness(row)));
    }
    CHECK(most - least > 0.05f);
    CHECK(largestStep < (most - least) / 3);
}

TEST_CASE_FIXTURE(Site, "ambient occlusion darkens corners, and leaves open surfaces and glass alone") {
    WhiteSky();
    Block({0, -0.5f, 0}, {20, 1, 20});
    Block({0, 5, -0.5f}, {20, 10, 1});
    Look({0, 2, 2}, {0, -1, -1});
    Shoot();
    const Color open = At(0, 0.05f);
    RenderSettings settings = kExact;
    settings.ambientOcclusion = true;
    renderer.SetSettings(settings);
    Shoot();
    CHECK(At(0, 0.05f).g < open.g * 0.87f);
    CHECK(At(0, -0.05f).g < open.g * 0.87f);
    CHECK(At(0, 0.8f) == Near(open));
    CHECK(At(0, -0.8f) == Near(open));

    SUBCASE("switched off") { entities.Create(AmbientOcclusion{.strength = 0}); }
    SUBCASE("behind a pane") {
        Material pane = kChalk;
        pane.alphaMode = AlphaMode::Blend;
        Add({{0, 1, 1}, Quat::LookAlong({0, -1, -1})}, "builtin:quad", pane);
    }
    Shoot();
    CHECK(At(0, 0.05f) == Near(open));
}

TEST_CASE_FIXTURE(Site, "no light leaks into a sealed room, however it is turned, from the sky or the room next door") {
    WhiteSky();
    const int index = GENERATE(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    Random random{uint64_t(11 + index)};
    constexpr float kThicknesses[] = {0.1f, 1.0f, 0.02f, 0.3f};
    const float thickness = kThicknesses[index % 4];
    if (index >= 4) turn = Quat::FromEuler(random.Between(0, 6), index >= 8 ? random.Between(0, 0.5f) : 0);
    CAPTURE(index);
    const Vec3 floor = random.Between(Vec3{-1, -1, -1}, Vec3{1, 1, 1}), nextDoor = floor + Vec3{4 + thickness, 0, 0};
    Room(floor, thickness);
    Room(nextDoor, thickness);
    // It has no shadow map to leak past, since it points away; what bounces from it has only the probes to stop it.
    entities.Create(Transform{turn * (nextDoor + Vec3{0, 1.5f, 0}), turn * Quat::LookAlong({1, 0, 0})},
                    Light{.kind = LightKind::Spot, .intensity = 60});
    Look(floor + Vec3{0, 1.5f, 0}, kSixWays[0]);
    CHECK(Brightest() > 150);

    entities.Create(IndirectLight{});
    for (const Vec3 way : kSixWays) {
        Look(floor + Vec3{0, 1.5f, 0}, way);
        CHECK(Brightest() <= 3);
    }
    Look(nextDoor + Vec3{0, 1.5f, 0}, kSixWays[1]);
    Shoot();
    CHECK(At(0, 0).g > 0.03f);
    Look(floor + Vec3{0, 6 + thickness, 0}, {0, -1, 0});
    Shoot();
    CHECK(At(0, 0) == Near(0.6f, 0.06f)); // the roof has the whole sky
}

TEST_CASE_FIXTURE(Site, "light takes the colour of what it bounces from, and follows its lamp with no new bake") {
    Room({});
    Block({0, 0.02f, 0}, {4, 0.04f, 4}, {.baseColor = {0.9f, 0.05f, 0.05f}, .roughness = 1});
    const Entity lamp = entities.Create(Transform{{0, 2, 0}, Quat::LookAlong({0, -1, 0})},
                                        Light{.kind = LightKind::Spot, .intensity = 30});
    Look({0, 1.5f, 0}, {0, 1, 0});
    CHECK(Brightest() == 0);
    entities.Create(IndirectLight{});
    Shoot({1, 1, 1});
    const Color ceiling = At(0, 0);
    CHECK(ceiling.r > 0.1f);
    CHECK(ceiling.r > 5 * ceiling.g);

    Edit<Light>(lamp).intensity = 15;
    Shoot({2, 1, 1.1f});
    CHECK(At(0, 0) == Near({ceiling.r / 2, ceiling.g / 2, ceiling.b / 2}));
    Edit<Light>(lamp).intensity = 0;
    CHECK(Brightest({3, 1, 1.2f}) == 0);
    CHECK(Bakes() == 1);
}

TEST_CASE_FIXTURE(Site, "in a room that glows evenly, the bounces add up as they should") {
    constexpr float kGlow = 0.2f, kAlbedo = 0.4f;
    Room({});
    const auto glowing =
        Make({.baseColor = {kAlbedo, kAlbedo, kAlbedo}, .roughness = 1, .emissive = {kGlow, kGlow, kGlow}});
    entities.ForEach([&](MeshRenderer& wall) { wall.material = glowing; });
    entities.Create(IndirectLight{});
    Look({0, 1.5f, 0}, {1, 0.3f, 1});
    Shoot();
    for (const float x : {-0.8f, 0.0f, 0.8f}) CHECK(At(x, x) == Near(kGlow / (1 - kAlbedo), 0.02f));
}

TEST_CASE_FIXTURE(Site, "a mirror shows its room, with things where they are, and not the sky") {
    WhiteSky();
    Room({});
    Block({-1, 1.5f, 1.99f}, {2, 3, 0.02f}, {.baseColor = kRed, .unlit = true});
    Block({1, 1.5f, 1.99f}, {2, 3, 0.02f}, {.baseColor = kGreen, .unlit = true});
    Block({0, 1.5f, -1.9f}, {3.8f, 2.8f, 0.02f}, {.metallic = 1, .roughness = 0});
    Look({0.6f, 1.5f, -1}, {0, 0, -1});
    Shoot();
    CHECK(At(0, 0) == Near(1.0f, 0.05f));

    const Entity probes = entities.Create(IndirectLight{});
    SUBCASE("from a probe that is placed for it") {}
    SUBCASE("from a probe of the maker's") {
        Edit<IndirectLight>(probes).placeReflections = false;
        Shoot();
        CHECK(At(0, 0).r > 0.1f); // only a blur
        entities.Create(Transform{{-1, 1, 0}}, ReflectionProbe{});
    }
    Shoot();
    // The colours meet 0.6 m to the left, 4.8 m away by way of the mirror.
    CHECK(At(-0.125f - 0.08f, 0).r > 5 * At(-0.125f - 0.08f, 0).g);
    CHECK(At(-0.125f + 0.08f, 0).g > 5 * At(-0.125f + 0.08f, 0).r);
    CHECK(At(0, 0).g > 0.5f);
}

TEST_CASE_FIXTURE(Site, "a level that changes is baked again, but not for what moves about in it") {
    WhiteSky();
    const Entity wall = Room({});
    entities.Create(IndirectLight{.placeReflections = false});
    Look({0, 1.5f, 0}, {-1, 0, 0});
    uint64_t tick = 0;
    const auto next = [&] {
        ++tick;
        return FrameTime{tick, 1, float(tick) / 10};
    };
    CHECK(Brightest(next()) == 0);
    const Entity walker = Block({1, 1, 0}, {1, 2, 1});
    entities.Add(Block({1, 1, 1}, {1, 1, 1}), Unbaked{});
    for (int step = 0; step < 15; ++step) {
        Edit<Transform>(walker).position.z -= step < 5 ? 0.1f : 0;
        Draw(next());
    }
    CHECK(Bakes() == 1);

    Edit<MeshRenderer>(wall).visible = false;
    for (int step = 0; step < 7; ++step) Draw(next());
    CHECK(Brightest(next()) > 40);
    CHECK(Bakes() == 2);
    Edit<MeshRenderer>(wall).visible = true;
    for (int step = 0; step < 7; ++step) Draw(next());
    CHECK(Brightest(next()) == 0);
    CHECK(Bakes() == 2); // the cache had it
}

TEST_CASE_FIXTURE(Site, "a cooked bake is used for its own level alone, and only if it is whole") {
    const TempDir cooked;
    const std::string folder = cooked / "assets";
    CHECK(!UNWRAP(CookIndirectLight(world, folder)));
    Room({});
    const TextureBinding map = MakeMap({0xff0000ff});
    const Entity panel = Block({0, 1.5f, 1.9f}, {2, 2, 0.1f}, {.emissive = {3, 3, 3}, .emissiveMap = map});
    entities.Create(IndirectLight{});
    Look({0, 1.5f, 0}, {0, 0, -1});
    CHECK(UNWRAP(CookIndirectLight(world, folder)));
    world.Get<LightBaking>().cookedFolder = folder.c_str();
    REQUIRE_OK(RemovePath(cache / "cache/baked-light"));

    size_t bakes = 2;
    bool isRed = true;
    SUBCASE("as it was") { bakes = 1; }
    SUBCASE("something has moved") { Edit<Transform>(panel).position.x = 0.1f; }
    SUBCASE("a picture has been painted over") {
        constexpr uint8_t kGreenTexel[] = {0, 255, 0, 255};
        REQUIRE_OK(assets.Add(map.texture.Name(), Texture{.width = 1, .height = 1, .pixels = kGreenTexel}));
        isRed = false;
    }
    SUBCASE("cut short") {
        const String path = JoinPath(folder, UNWRAP(ListFilesBelow(folder))[0]);
        const Array<uint8_t> whole = UNWRAP(ReadFile(path));
        REQUIRE_OK(WriteFile(path, Bytes(whole).Slice(0, whole.size() / 2)));
    }
    Shoot();
    CHECK((isRed ? At(0, 0).r : At(0, 0).g) > 0.05f);
    CHECK((isRed ? At(0, 0).g : At(0, 0).r) < 0.005f);
    CHECK(Bakes() == bakes);
}

TEST_CASE_FIXTURE(Site, "copies of a mesh in one place are baked as one") {
    const Entity wall = Room({});
    entities.Create(IndirectLight{.placeReflections = false});
    Draw();
    for (int copy = 0; copy < 100; ++copy)
        entities.Create(Transform(Edit<Transform>(wall)), MeshRenderer(Edit<MeshRenderer>(wall)));
    Draw();
    CHECK(Bakes() == 1);
}

TEST_CASE_FIXTURE(Site, "a bake that is not waited for says so, and arrives") {
    WhiteSky();
    Room({});
    entities.Create(IndirectLight{});
    Look({0, 1.5f, 0}, {1, 0, 0});
    world.Get<LightBaking>().neverWaits = true;
    CHECK(Brightest() > 150);
    CHECK(world.Get<LightBaking>().isBaking);
    WaitForBake();
    CHECK(Brightest() == 0);
    CHECK(log.Contains("drawn without it meanwhile"));
}

TEST_CASE_FIXTURE(Site, "a scene that a game has added to shows its cooked bake, and says so, until it has a new one") {
    const TempDir cooked;
    WhiteSky();
    Room({});
    entities.Create(IndirectLight{.placeReflections = false});
    CHECK(UNWRAP(CookIndirectLight(world, cooked / "assets")));
    world.Get<LightBaking>() = {String(StringView(cooked / "assets")), true};
    Block({1, 0.5f, 0}, {1, 1, 1});
    Look({0, 1.5f, 0}, {1, 0, 0});
    CHECK(Brightest() == 0);
    WaitForBake();
    CHECK(log.Contains("out of date"));
    CHECK(Bakes() == 2);
}

TEST_CASE("a torch-lit dungeon is dark where no light reaches, and alike on both backends") {
    const std::string files = MoreFilesDir();
    if (files.empty() || XG_WINDOWS) SKIP("it needs XGE_TEST_MORE_FILES, and the importer");
    Site site(OpenRenderer(kMainBackend, 160, 90), JoinPath(files, "kaykit/dungeon"));
    site.renderer.SetQuality(Quality::High);
    const auto place = [&](StringView model, Vec3 position, float yaw = 0) {
        const Entity root = UNWRAP(SpawnModel(site.world, AssetRef<Model>(model)));
        site.Edit<Transform>(root) = {position, Quat::FromEuler(yaw, 0)};
    };
    for (const float x : {0.0f, 4.0f}) {
        place("floor_tile_large.gltf.glb", {x, 0, 0});
        for (const float z : {-2.0f, 2.0f}) place("wall.gltf.glb", {x, 0, z});
    }
    for (const float x : {-2.0f, 2.0f, 6.0f}) place("wall.gltf.glb", {x, 0, 0}, kPi / 2);
    site.entities.Create(Transform{{2, 4.2f, 0}, {}, {9, 0.5f, 5}}, MeshRenderer{"builtin:cube"});
    place("torch_mounted.gltf.glb", {1.5f, 2.3f, 0}, -kPi / 2);
    site.entities.Create(Transform{{0.95f, 3.15f, 0}}, Light{.color = {1, 0.55f, 0.25f}, .intensity = 10});
    site.Edit<Sky>(site.sky) = {};
    site.Look({3, 2, 1}, {1, -0.3f, -0.7f});
    CHECK(site.Brightest() > 80);
    site.entities.Create(IndirectLight{});
    for (const Vec3 way : kSixWays) {
        site.Look({4, 2, 0}, way);
        CHECK(site.Brightest() <= 3);
    }

    site.Look({-1, 2, 1}, {1, -0.3f, -0.7f});
    CHECK(site.Brightest() > 150);
    const Image first = site.image;
    REQUIRE_OK(site.renderer.SwitchBackend(kOtherBackend));
    CHECK(UNWRAP(CompareImages(first, site.Shoot())).mean < 0.35f);
    CHECK(site.Bakes() == 1);
}
