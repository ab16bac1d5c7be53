// Each expectation is worked out from the material, so no picture is stored.
#include "stage.h"

#include <test_shaders.generated.h>

using namespace test;

namespace {

constexpr Transform kFull{.scale = {2, 2, 2}};
constexpr uint32_t kRedTexel = 0xff0000ff, kGreenTexel = 0x00ff00ff;

} // namespace

TEST_CASE_FIXTURE(Stage, "base colour is the product of factor, map, vertex colour and tint") {
    QuadMesh quad;
    for (Vertex& vertex : quad.vertices) vertex.color[1] = 32768;
    const Entity entity =
        Add(kFull, Make(quad),
            {.baseColor = {0.5f, 1, 1}, .unlit = true, .baseColorMap = MakeMap({0xffffffff, 0xbcbcbcff})});
    Edit<MeshRenderer>(entity).tint = {1, 1, 0.25f};
    Shoot();
    CHECK(At(-0.5f, 0) == Near({0.5f, 0.5f, 0.25f}));
    CHECK(At(0.5f, 0) == Near({0.25f, 0.25f, 0.125f}));
}

TEST_CASE_FIXTURE(Stage, "a map follows its UV set, transform and wrapping") {
    QuadMesh quad;
    for (Vertex& vertex : quad.vertices) vertex.uv[1] = {vertex.uv[0].y, 0};
    TextureBinding map = MakeMap({kRedTexel, kGreenTexel});
    Color topLeft = kRed, topRight = kGreen, bottomLeft = kRed;
    SUBCASE("as it is") {}
    SUBCASE("second set") {
        map.uvSet = 1;
        topRight = kRed;
        bottomLeft = kGreen;
    }
    SUBCASE("offset") {
        map.offset.x = 0.5f;
        topLeft = bottomLeft = kGreen;
        topRight = kRed;
    }
    SUBCASE("clamped") {
        map.offset.x = 0.5f;
        map.sampler.wrapU = TextureWrap::Clamp;
        topLeft = bottomLeft = kGreen;
    }
    SUBCASE("mirrored") {
        map.offset.x = 1;
        map.sampler.wrapU = TextureWrap::Mirror;
        topLeft = bottomLeft = kGreen;
        topRight = kRed;
    }
    SUBCASE("scaled") {
        map.scale.x = 0.5f;
        topRight = kRed;
    }
    SUBCASE("rotated") {
        map.rotation = kPi / 2;
        topRight = kRed;
        bottomLeft = kGreen;
    }
    Add(kFull, Make(quad), {.unlit = true, .baseColorMap = map});
    Shoot();
    CHECK(At(-0.5f, 0.5f) == Near(topLeft));
    CHECK(At(0.5f, 0.5f) == Near(topRight));
    CHECK(At(-0.5f, -0.5f) == Near(bottomLeft));
}

TEST_CASE_FIXTURE(Stage, "mipmaps average a pattern that is finer than the pixels") {
    const uint8_t stripes[] = {0, 0, 0, 255, 255, 255, 255, 255};
    REQUIRE_OK(assets.Add("stripes", Texture{.width = 2, .height = 1, .mipCount = 0, .pixels = stripes}));
    Add(kFull, "builtin:quad", {.unlit = true, .baseColorMap = {.texture = "stripes", .scale = {203, 1}}});
    Shoot();
    for (const float x : {-0.7f, -0.2f, 0.1f, 0.6f}) CHECK(At(x, 0) == Near(0.5f));
}

TEST_CASE_FIXTURE(Stage, "a normal map tilts the surface the way glTF says, and a flipped one would not") {
    // The texels lean 45 degrees to the right and up. With light at 45 degrees one faces it and the other is at 60.
    const TextureBinding map = MakeMap({0xda80daff, 0x80dadaff}, PixelFormat::Rgba8);
    const Entity quad = Add(kFull, Make(QuadMesh()), {.roughness = 1, .normalMap = map});
    const Entity sun = AddSun({-1, 0, -1}, kPi * 0.8f);
    const Near facing(0.8f, 0.04f), oblique(0.4f, 0.03f);
    Shoot();
    CHECK(At(-0.5f, 0) == facing);
    CHECK(At(0.5f, 0) == oblique);

    Edit<Transform>(quad).scale.x = -2; // now the first texel is on the right, and leans left
    Shoot();
    CHECK(At(0.5f, 0) == Near(0.0f));

    Edit<Transform>(sun).rotation = Quat::LookAlong({0, -1, -1});
    Shoot();
    CHECK(At(-0.5f, 0) == facing);
    CHECK(At(0.5f, 0) == oblique);
}

TEST_CASE_FIXTURE(Stage, "occlusion darkens the sky's light alone, and emission adds to it") {
    Edit<Sky>(sky) = {.zenith = kWhite, .horizon = kWhite, .ground = kWhite, .intensity = 0.5f};
    Add(kFull, "builtin:quad",
        {.emissive = {0.4f, 0.4f, 0.4f},
         .occlusionStrength = 0.8f,
         .occlusionMap = MakeMap({0xff0000ff, 0x00ffffff}, PixelFormat::Rgba8),
         .emissiveMap = MakeMap({kRedTexel, kGreenTexel})});
    Shoot();
    CHECK(At(-0.5f, 0) == Near({0.9f, 0.5f, 0.5f}));
    CHECK(At(0.5f, 0) == Near({0.1f, 0.5f, 0.1f}));
}

TEST_CASE_FIXTURE(Stage, "the metallic-roughness map is blue for metal and green for rough") {
    // Lit from the side, a smooth metal shows nothing, a rough one something, and paint its diffuse colour.
    const TextureBinding map = MakeMap({0x0000ffff, 0x00ffffff, 0x000000ff}, PixelFormat::Rgba8);
    Add(kFull, "builtin:quad", {.metallic = 1, .roughness = 1, .metallicRoughnessMap = map});
    AddSun({-1, 0, -1});
    Shoot();
    CHECK(At(-0.7f, 0) == Near(0.0f));
    CHECK(At(0, 0).r > 0.3f);
    CHECK(At(0.7f, 0) == Near(0.96f * 0.7071f));
}

TEST_CASE_FIXTURE(Stage, "alpha is ignored, cut off or blended") {
    AddSquare({0, 0, -1}, 2, kBlue);
    Material material{.unlit = true, .baseColorMap = MakeMap({0xff000040, 0xff0000c0})};
    Color left = kRed, right = kRed;
    SUBCASE("opaque") {}
    SUBCASE("mask") {
        material.alphaMode = AlphaMode::Mask;
        left = kBlue;
    }
    SUBCASE("blend") {
        material.alphaMode = AlphaMode::Blend;
        left = {0.25f, 0, 0.75f};
        right = {0.75f, 0, 0.25f};
    }
    Add(kFull, "builtin:quad", material);
    Shoot();
    CHECK(At(-0.5f, 0) == Near(left));
    CHECK(At(0.5f, 0) == Near(right));
}

TEST_CASE_FIXTURE(Stage, "transparent things are drawn from far to near, within one mesh and material too") {
    const AssetRef<Material> glass = Make(Material{.alphaMode = AlphaMode::Blend, .doubleSided = true, .unlit = true});
    entities.Create(Transform{{0, 0, 1}}, MeshRenderer{"builtin:quad", glass, {1, 0, 0, 0.5f}});
    entities.Create(Transform{{0, 0, -1}}, MeshRenderer{"builtin:quad", glass, {0, 0, 1, 0.5f}});
    Add({}, "builtin:quad",
        {.baseColor = {0, 1, 0, 0.5f}, .alphaMode = AlphaMode::Blend, .doubleSided = true, .unlit = true});
    Shoot();
    CHECK(At(0, 0) == Near({0.5f, 0.25f, 0.125f}));
    Edit<Transform>(camera) = {{0, 0, -10}, Quat::FromAxisAngle(kUp, kPi)};
    Shoot();
    CHECK(At(0, 0) == Near({0.125f, 0.25f, 0.5f}));
}

TEST_CASE_FIXTURE(Stage, "a back face is culled, or lit as a front face when double-sided") {
    const Quat turned = Quat::FromAxisAngle(kUp, kPi);
    Add({{-0.5f, 0, 0}, turned}, "builtin:quad", {.emissive = {1, 1, 1}});
    Add({{0.5f, 0, 0}, turned}, "builtin:quad", {.roughness = 1, .doubleSided = true});
    AddSun(kForward, kPi / 2);
    Shoot();
    CHECK(At(-0.5f, 0) == Near(0.0f));
    CHECK(At(0.5f, 0) == Near(0.5f));
}

TEST_CASE_FIXTURE(Stage, "winding follows the sign of the world determinant") {
    AddSun(kForward, kPi / 2);
    const Entity parent = entities.Create(Transform{}), child = Add({}, "builtin:quad", {.roughness = 1});
    entities.Add(child, Parent{parent});
    for (int signs = 0; signs < 16; ++signs) {
        const auto sign = [signs](int bit) { return signs >> bit & 1 ? -1.0f : 1.0f; };
        Edit<Transform>(parent).scale = {sign(0), 1, sign(1)};
        Edit<Transform>(child).scale = {1, sign(2), sign(3)};
        Shoot({uint64_t(signs), 0.5f});
        CAPTURE(signs);
        CHECK(At(0, 0) == Near(sign(1) * sign(3) > 0 ? 0.5f : 0.0f)); // only a mirror in Z turns its front away
    }
}

TEST_CASE_FIXTURE(Stage, "lines and points with no normals are drawn unlit") {
    constexpr float kRow = 0.5f + 1.0f / kSide; // through the centres of pixels
    const Vertex vertices[] = {{{-1, kRow, 0}}, {{1, kRow, 0}}, {{kRow, -kRow, 0}}};
    const uint32_t indices[] = {0, 1, 2};
    const Primitive primitives[] = {{.topology = Topology::Lines, .lods = {{0, 2}}},
                                    {.topology = Topology::Points, .lods = {{2, 1}}}};
    Add({}, Make(Mesh{vertices, indices, primitives}), {.baseColor = kGreen});
    Shoot();
    CHECK(At(0, kRow) == Near(kGreen));
    CHECK(At(kRow, -kRow) == Near(kGreen));
    CHECK(At(0, -kRow) == Near(kBlack));
}

TEST_CASE_FIXTURE(Stage, "a material's own shader gets its parameters and the time") {
    REQUIRE_OK(assets.Add("stripes.frag", Shader{shaders::StripesFrag()}));
    Add(kFull, "builtin:quad", {.unlit = true, .shader = "stripes.frag", .parameters = {{1, 0, 0, 0}, {0, 0, 1, 0}}});
    Shoot({.seconds = 0.5f});
    CHECK(At(-0.5f, 0) == Near(kRed));
    CHECK(At(0.5f, 0) == Near({0, 0, 0.5f}));

    REQUIRE_OK(assets.Add("stripes.frag", Shader{shaders::HalfRedFrag()}));
    Shoot();
    CHECK(At(0.5f, 0) == Near({0.5f, 0, 0}));
}

TEST_CASE_FIXTURE(Stage, "a replaced texture, material or mesh appears in the next frame") {
    const TextureBinding map = MakeMap({kRedTexel});
    const AssetRef<Material> material = Make(Material{.unlit = true, .baseColorMap = map});
    const AssetRef<Mesh> mesh = Make(QuadMesh());
    entities.Create(Transform{{5, 0, 0}}, MeshRenderer{mesh, material});
    entities.Create(Transform{}, MeshRenderer{mesh, material});
    Shoot();
    CHECK(At(0, 0) == Near(kRed));

    const uint8_t cyan[] = {0, 255, 255, 255};
    REQUIRE_OK(assets.Add(map.texture.Name(), Texture{.width = 1, .height = 1, .pixels = cyan}));
    Shoot();
    CHECK(At(0, 0) == Near({0, 1, 1}));

    REQUIRE_OK(assets.Add(material.Name(), Material{.baseColor = {1, 1, 0}, .unlit = true, .baseColorMap = map}));
    Shoot();
    CHECK(At(0, 0) == Near(kGreen));

    QuadMesh moved; // brings the first entity into view, so its box must follow
    for (Vertex& vertex : moved.vertices) vertex.position += {-5, 1, 0};
    REQUIRE_OK(assets.Add(mesh.Name(), Mesh(moved)));
    assets.Update();
    Shoot();
    CHECK(At(0, 0) == Near(kBlack));
    CHECK(At(0, 0.8f) == Near(kGreen));
}

TEST_CASE_FIXTURE(Stage, "what is missing is logged, and the rest is drawn") {
    const LogCapture log;
    entities.Create(Transform{}, MeshRenderer{"absent.glb#mesh0"});
    Add({{0.5f, 0, 0}}, "builtin:quad", {.unlit = true, .baseColorMap = {"absent.png"}, .shader = "absent.frag"});
    Edit<Sky>(sky).environment = "absent.hdr";
    AddSquare({-0.5f, 0, 0}, 1, kGreen);
    Shoot();
    CHECK(At(-0.5f, 0) == Near(kGreen));
    for (const char* name : {"absent.glb", "absent.png", "absent.frag", "absent.hdr"}) CHECK(log.Contains(name));
}
