// KTX2 pictures, and the compressed forms in which textures are drawn and shipped.
#include "fixture.h"
#include "programs.h"

#include <driver.h>
#include <xg/ecs.h>
#include <xg/platform.h>
#include <xg/render.h>
#include <xg/scene/transforms.h>

using namespace xg;
using fixture::BytesOf, fixture::Project;

namespace {

std::string Ktx2(uint32_t format, uint32_t width, uint32_t height, const std::string& mip,
                 const std::string& keys = "") {
    const auto keysSize = static_cast<uint32_t>(keys.size());
    return "\xabKTX 20\xbb\r\n\x1a\n" +
           BytesOf<uint32_t>({format, 1, width, height, 0, 0, 1, 1, 0, 0, 0, 104, keysSize}) +
           BytesOf<uint64_t>({0, 0, 104 + keys.size(), mip.size(), mip.size()}) + keys + mip;
}

/// `texel(u, v)` gives four numbers from 0 to 1.
void WritePicture(const std::string& path, uint32_t side, const auto& texel) {
    Image image{side, side};
    for (uint32_t index = 0; index < side * side; ++index) {
        const uint32_t column = index % side, row = index / side;
        const Vec4 value = texel(float(column) / float(side), float(row) / float(side));
        for (const float channel : {value.x, value.y, value.z, value.w})
            image.rgba.Push(static_cast<uint8_t>(Floor(channel * 255 + 0.5f)));
    }
    REQUIRE_OK(WritePng(path, image));
}

void WriteWall(const Project& project, uint32_t side = 256) {
    WritePicture(project.root + "/wall.png", side,
                 [](float u, float v) { return Vec4{u, v, Abs(Sin(u * 9 + v * 5)), 1}; });
    WritePicture(project.root + "/bumps.png", side, [](float u, float v) {
        const Vec3 stored = Normalize(Vec3{Sin(u * 20), Cos(v * 14), 1.5f}) / 2 + Vec3{0.5f, 0.5f, 0.5f};
        return Vec4{stored.x, stored.y, stored.z, 1};
    });
    project.Write("wall.material.json", R"({"baseColorMap": "wall.png", "normalMap": "bumps.png"})");
    project.Write("exact.material.json", R"({"baseColorMap": {"texture": "wall.png", "filter": "nearest"},
                                             "normalMap": {"texture": "bumps.png", "filter": "nearest"}})");
}

/// A lit quad that fills a picture of 256 pixels a side.
struct Wall {
    Wall(const std::string& root, const char* material, StringView backend = "vulkan", WindowId window = {})
        : renderer(UNWRAP(Renderer::Open({.backend = backend,
                                          .window = window,
                                          .width = 256,
                                          .height = 256,
                                          .quality = Quality::Medium,
                                          .driver = test::TestedDriver(),
                                          .validate = true}))) {
        world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = root, .useCache = false});
        auto& entities = world.Get<ecs::Entities>();
        entities.Create(Transform{{0, 0, 2}}, Camera{.projection = Projection::Orthographic, .halfHeight = 0.5f});
        entities.Create(Transform{}, MeshRenderer{.mesh = "builtin:quad", .material = material});
        REQUIRE_OK(UpdateTransforms(world));
    }
    Image Shoot() {
        REQUIRE_OK(renderer.Draw(world));
        CHECK(renderer.GetStatistics().validationErrors == 0);
        return UNWRAP(renderer.Screenshot());
    }

    ecs::World world;
    Renderer renderer;
};

} // namespace

TEST_CASE("plain KTX2 pictures load, and broken ones say why") {
    using namespace std::string_literals;
    const Project project;
    const auto pixelsOf = [&](const std::string& file) {
        return std::string(AsText(UNWRAP(project.Import<Texture>("a.ktx2", file))->Mip(0)));
    };
    CHECK(pixelsOf(Ktx2(43, 1, 2, "abcdefgh")) == "abcdefgh");
    CHECK(pixelsOf(Ktx2(37, 1, 2, "abcdefgh", "\x12\0\0\0KTXorientation\0ru\0\0\0"s)) == "efghabcd");
    CHECK(pixelsOf(Ktx2(44, 1, 1, "abcd")) == "cbad");
    CHECK(pixelsOf(Ktx2(9, 1, 1, "a")) == "aaa\xff");
    CHECK(pixelsOf(Ktx2(131, 1, 1, "\0\xf8\0\0\0\0\0\0"s)) == "\xff\0\0\xff"s);
    CHECK(pixelsOf(Ktx2(133, 2, 1, "\0\0\x1f\0\x0e\0\0\0"s)) == "\0\0\x7f\xff\0\0\0\0"s);
    CHECK(pixelsOf(Ktx2(141, 1, 1, "\x46\0\x02\0\0\0\0\0\0\x10\x07\0\0\0\0\0"s)) == "\x3c\xff\0\xff"s);
    CHECK_ERROR(project.Import<Texture>("b.ktx2", Ktx2(43, 2, 2, "abcdefgh")), Code::InvalidData, "b.ktx2");
    CHECK_ERROR(project.Import<Texture>("c.ktx2", Ktx2(97, 1, 1, "abcdefgh")), Code::Unsupported, "format is 97");
    CHECK_ERROR(project.Import<Texture>("d.ktx2", Ktx2(0, 4, 4, "abcdefgh")), Code::InvalidData, "damaged");
    CHECK_ERROR(project.Import<Texture>("e.ktx2", Ktx2(43, 99999, 1, "")), Code::LimitExceeded, "16384");
}

TEST_CASE("a UASTC picture is close to its original") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    const AssetLibrary library({.root = test::MoreFilesDir() + "/compressed/ktx2", .useCache = false});
    const auto packed = UNWRAP(library.Load<Texture>("kota-mipmaps.ktx2")),
               original = UNWRAP(library.Load<Texture>("kota.jpg"));
    const auto view = [](const Texture& texture) { return ImageView{texture.width, texture.height, texture.Mip(0)}; };
    CHECK(UNWRAP(CompareImages(view(*packed), view(*original))).mean < 6);
}

TEST_CASE("a material draws from BC7 and BC5, close to the exact picture, in a quarter of the bytes") {
    const Project project;
    WriteWall(project);
    const auto wall = UNWRAP(project.Load<Texture>("wall.png")),
               bumps = UNWRAP(project.Load<Texture>("bumps.png#linear"));
    REQUIRE((wall->blocks && bumps->blocks));
    CHECK((!wall->blocks->values.empty() && wall->blocks->blended.empty() && wall->blocks->normals.empty()));
    CHECK((bumps->blocks->values.empty() && !bumps->blocks->normals.empty()));

    for (const StringView backend : {"vulkan", "opengl"}) {
        Wall compressed(project.root, "wall.material.json", backend);
        const Image picture = compressed.Shoot();
        const uint64_t bytes = compressed.renderer.Device().MemoryUse().textures;
        Wall exact(project.root, "exact.material.json", backend);
        const ImageDifference difference = UNWRAP(CompareImages(picture, exact.Shoot()));
        CHECK((difference.mean > 0 && difference.mean < 1.5f));
        const uint64_t saved = exact.renderer.Device().MemoryUse().textures - bytes;
        CHECK(double(saved) == doctest::Approx(0.75 * 2 * double(wall->pixels.size())).epsilon(0.01));
    }
}

TEST_CASE("FlightHelmet's textures take at most 0.3 of their exact bytes on the device") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    Wall stage(test::CorpusDir(), "builtin:default");
    REQUIRE_OK(stage.renderer.Resize(16, 16));
    stage.Shoot();
    const uint64_t before = stage.renderer.Device().MemoryUse().textures;
    const AssetRef<Model> helmet = "khronos/FlightHelmet/FlightHelmet.gltf";
    REQUIRE_OK(SpawnModel(stage.world, helmet));
    REQUIRE_OK(UpdateTransforms(stage.world));
    stage.Shoot();
    constexpr double kExactBytes = (14 * 512 * 512 + 32 * 32) * 4 * 4 / 3.0;
    const double share = double(stage.renderer.Device().MemoryUse().textures - before) / kExactBytes;
    MESSAGE("share ", share);
    CHECK((share > 0.2 && share <= 0.3));
}

TEST_CASE("small pictures, and those that are not made of whole blocks, stay exact") {
    const Project project;
    CHECK(!UNWRAP(project.Import<Texture>("small.png", fixture::SolidPng(0xff0000ff, 128)))->blocks);
    CHECK(!UNWRAP(project.Import<Texture>("odd.png", fixture::SolidPng(0xff0000ff, 258)))->blocks);
}

TEST_CASE("a copy of a loaded texture with other pixels does not keep the blocks of the old ones") {
    const Project project;
    const auto loaded = UNWRAP(project.Import<Texture>("red.png", fixture::SolidPng(0xff0000ff, 256)));
    REQUIRE(loaded->blocks);
    const std::vector<uint8_t> white(loaded->pixels.size(), 255);
    Texture changed = *loaded;
    changed.pixels = white;
    CHECK(!UNWRAP(project.library.Add("white", changed))->blocks);
}

TEST_CASE("shipping keeps just the forms that are used") {
    const Project project;
    WriteWall(project);
    WritePicture(project.root + "/leaf.png", 256, [](float u, float) { return Vec4{0, u, 0, u > 0.5f ? 1.0f : 0}; });
    project.Write("leaf.material.json", R"({"baseColorMap": "leaf.png", "alphaMode": "mask"})");
    project.Write("menu.png", fixture::SolidPng(0xff0000ff, 256));
    const std::string shipped = project.folder / "shipped";
    REQUIRE_OK(project.library.Ship(
        {"bumps.png", "leaf.png", "menu.png", "wall.png", "wall.material.json", "leaf.material.json"}, shipped,
        [](StringView picture) { return picture == "leaf.png"; }));

    const AssetLibrary player({.root = shipped, .useCache = false, .importModule = ""});
    const auto wall = UNWRAP(player.Load<Texture>("wall.png")), leaf = UNWRAP(player.Load<Texture>("leaf.png"));
    CHECK((wall->pixels.empty() && !wall->blocks->values.empty()));
    CHECK((!leaf->pixels.empty() && leaf->blocks->values.empty() && !leaf->blocks->blended.empty()));
    CHECK(UNWRAP(player.Load<Texture>("menu.png"))->blocks->values.empty());
    CHECK(!PathExists(shipped + "/bumps.png.cooked"));

    Wall careful(shipped, "wall.material.json");
    CHECK(UNWRAP(CompareImages(careful.Shoot(), Wall(project.root, "exact.material.json").Shoot())).mean < 1.5f);
    careful.world.Get<Canvas>().AddSprite({.texture = "wall.png", .size = {256, 256}});
    CHECK(careful.Shoot().Pixel(250, 2)[0] > 240);
}

TEST_CASE("in a window, large textures arrive over several frames, and end as they do at once") {
    if (!test::UseDisplay()) SKIP("there is no display");
    const Project project;
    WriteWall(project, 2048);
    const Window window = UNWRAP(Window::Create({.width = 256, .height = 256}));
    Wall wall(project.root, "exact.material.json", "vulkan", window.Id());
    const auto loaded = UNWRAP(wall.world.Get<AssetLibrary>().Load<Material>("exact.material.json"));
    Image latest;
    for (int frame = 0; frame < 4; ++frame) {
        latest = wall.Shoot();
        const uint64_t megabytes = wall.renderer.Device().GetStatistics().frame.uploadedBytes >> 20;
        CHECK(megabytes <= 17);
        if (frame == 1) CHECK(megabytes >= 15);
    }
    const Renderer offscreen = UNWRAP(Renderer::Open({.backend = "vulkan",
                                                      .width = 256,
                                                      .height = 256,
                                                      .quality = Quality::Medium,
                                                      .driver = test::TestedDriver()}));
    REQUIRE_OK(offscreen.Draw(wall.world));
    CHECK(UNWRAP(CompareImages(latest, UNWRAP(offscreen.Screenshot()))).largest == 0);
}
