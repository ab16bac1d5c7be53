#include "stage.h"

#include <driver.h>

#include "after_all.h"

#include <xg/platform/system.h>
#include <xg/render/particles.h>

namespace test {

Renderer OpenRenderer(StringView backend, uint32_t width, uint32_t height) {
    return UNWRAP(Renderer::Open({backend, {}, width, height, Quality::High, test::TestedDriver(), true}));
}

Stage::Stage() {
    static Renderer shared;
    if (!shared) {
        shared = OpenRenderer(kMainBackend);
        REQUIRE_OK(AddParticleLayer(shared.Id()));
        AfterAllTests([] { shared = {}; }); // as statics are destroyed, the validation layer has already gone
    }
    renderer = RendererRef(shared.Id());
    REQUIRE_OK(renderer.Resize(kSide, kSide));
    Start();
}

Stage::Stage(Renderer own, StringView assetFolder)
    : assets(world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = assetFolder})), owned(std::move(own)),
      renderer(owned.Id()) {
    Start();
}

Stage::~Stage() { CHECK(renderer.GetStatistics().validationErrors == 0); }

void Stage::Start() {
    renderer.SetSettings(kExact);
    camera = entities.Create(Transform{{0, 0, 10}}, Camera{.projection = Projection::Orthographic,
                                                           .halfHeight = 1,
                                                           .zFar = 100,
                                                           .drawSky = false,
                                                           .toneMapping = ToneMapping::None});
    sky = entities.Create(Sky{.lighting = 0});
}

AssetRef<Material> Stage::Make(const Material& material) {
    const String name = NewName();
    REQUIRE_OK(assets.Add(name, material));
    return name.View();
}

AssetRef<Mesh> Stage::Make(const Mesh& mesh) {
    const String name = NewName();
    REQUIRE_OK(assets.Add(name, mesh));
    return name.View();
}

TextureBinding Stage::MakeMap(std::initializer_list<uint32_t> texels, PixelFormat format) {
    std::vector<uint8_t> bytes;
    for (const uint32_t texel : texels)
        for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<uint8_t>(texel >> shift));
    const String name = NewName();
    REQUIRE_OK(
        assets.Add(name, Texture{.width = uint32_t(texels.size()), .height = 1, .format = format, .pixels = bytes}));
    return {name.View(), {.magnify = TextureFilter::Nearest, .minify = TextureFilter::Nearest}};
}

Entity Stage::Add(const Transform& transform, AssetRef<Mesh> mesh, const Material& material) {
    return entities.Create(transform, MeshRenderer{mesh, Make(material)});
}

Entity Stage::AddSquare(Vec3 center, float side, Color color, AlphaMode mode) {
    return Add({center, {}, {side, side, side}}, "builtin:quad",
               {.baseColor = color, .alphaMode = mode, .unlit = true});
}

Entity Stage::AddSun(Vec3 direction, float intensity, bool shadows) {
    return entities.Create(Transform{{}, Quat::LookAlong(direction)},
                           Light{.kind = LightKind::Directional, .intensity = intensity, .castShadows = shadows});
}

RenderStatistics Stage::Draw(const FrameTime& time) {
    REQUIRE_OK(UpdateTransforms(world));
    REQUIRE_OK(renderer.Draw(world, time));
    return renderer.GetStatistics();
}

const Image& Stage::Shoot(const FrameTime& time) {
    Draw(time);
    image = UNWRAP(renderer.Screenshot());
    static uint32_t shotCount = 0;
    if (const String folder = GetEnvironment("XGE_TEST_PICTURES"); !folder.empty())
        REQUIRE_OK(WritePng(Format("{}/{}.png", folder, shotCount++), image));
    return image;
}

Color Stage::At(float x, float y) const {
    const auto pixel = [](float at, uint32_t size) { return Min(uint32_t((at + 1) / 2 * float(size)), size - 1); };
    const uint8_t* rgba = image.Pixel(pixel(x, image.width), pixel(-y, image.height));
    return Color::FromSrgb(uint32_t(rgba[0] << 16 | rgba[1] << 8 | rgba[2]));
}

QuadMesh::QuadMesh() {
    const Vec2 corners[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    for (int index = 0; index < 4; ++index) {
        const Vec2 uv = corners[index];
        vertices[index] = {.position = {uv.x - 0.5f, 0.5f - uv.y, 0}, .normal = {0, 0, 1}, .uv = {uv, uv}};
    }
}

} // namespace test
