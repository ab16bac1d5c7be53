#include "fixture.h"

using namespace xg;
using namespace fixture;

namespace {

std::string WithMaterial(const std::string& material, const std::string& imageUri = "a.png") {
    Gltf gltf;
    return gltf.Text(gltf.Triangle("", R"(,"material":0)") + R"(,"materials":[)" + material +
                     R"(],"textures":[{"source":0,"sampler":0}],"images":[{"uri":")" + imageUri +
                     R"("}],"samplers":[{"magFilter":9728,"minFilter":9985,"wrapS":33071,"wrapT":33648}])");
}

std::string SpecularGlossiness(const std::string& members) {
    return WithMaterial(R"({"extensions":{"KHR_materials_pbrSpecularGlossiness":{)" + members + "}}}");
}

constexpr const char* kTextured = R"({"name":"paint","pbrMetallicRoughness":{"baseColorTexture":{"index":0}}})";

} // namespace

TEST_CASE("a glTF material's factors, maps, sampler and extensions") {
    const Project project;
    project.Write("a.png", SolidPng(0x808080ff));
    const auto material = UNWRAP(project.Import<Material>("a.gltf#material0", WithMaterial(R"({
        "pbrMetallicRoughness":{"baseColorFactor":[0.5,1,1,0.25],"roughnessFactor":0.75,
            "baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"offset":[1,2],"scale":[3,4],"rotation":1.5707964,"texCoord":1}}}},
        "normalTexture":{"index":0,"scale":2},"occlusionTexture":{"index":0,"texCoord":1,"strength":0.5},
        "emissiveFactor":[1,0.5,0],"alphaMode":"MASK","alphaCutoff":0.125,"doubleSided":true,
        "extensions":{"KHR_materials_unlit":{},"KHR_materials_emissive_strength":{"emissiveStrength":8}}})")));
    CHECK(material->baseColor == Color{0.5f, 1, 1, 0.25f});
    CHECK((material->metallic == 1 && material->roughness == 0.75f));
    CHECK(material->emissive == Vec3{8, 4, 0});
    CHECK((material->alphaMode == AlphaMode::Mask && material->alphaCutoff == 0.125f));
    CHECK((material->doubleSided && material->unlit));
    CHECK((material->normalScale == 2 && material->occlusionStrength == 0.5f && material->occlusionMap.uvSet == 1));

    const TextureBinding& map = material->baseColorMap;
    CHECK(map.uvSet == 1);
    CHECK(Near(map.RowU(), {0, 4, 1}));
    CHECK(Near(map.RowV(), {-3, 0, 2}));
    CHECK(map.sampler == TextureSampler{TextureWrap::Clamp, TextureWrap::Mirror, TextureFilter::Nearest,
                                        TextureFilter::Linear, TextureFilter::Nearest, true});
    CHECK(UNWRAP(project.library.Load(map.texture))->format == PixelFormat::Rgba8Srgb);
    CHECK(UNWRAP(project.library.Load(material->normalMap.texture))->format == PixelFormat::Rgba8);
}

TEST_CASE("specular-glossiness converts, as factors and as textures") {
    const Project project;
    const auto plastic = UNWRAP(project.Import<Material>(
        "a.gltf#material0",
        SpecularGlossiness(
            R"("diffuseFactor":[0.5,0.25,0,0.5],"specularFactor":[0.04,0.04,0.04],"glossinessFactor":0.75)")));
    CHECK(plastic->metallic == doctest::Approx(0));
    CHECK(plastic->roughness == 0.25f);
    CHECK(Near({plastic->baseColor.r, plastic->baseColor.g, plastic->baseColor.a}, {0.5f, 0.25f, 0.5f}));

    project.Write("a.png", SolidPng(0xffc04040));
    const auto gold = UNWRAP(project.Import<Material>(
        "b.gltf#material0",
        SpecularGlossiness(R"("diffuseFactor":[0,0,0,1],"specularGlossinessTexture":{"index":0})")));
    const auto color = UNWRAP(project.library.Load(gold->baseColorMap.texture));
    const auto metal = UNWRAP(project.library.Load(gold->metallicRoughnessMap.texture));
    CHECK(AsText(color->pixels.Slice(0, 4)) == "\xff\xc0\x40\xff");
    CHECK(AsText(metal->pixels.Slice(1, 2)) == "\xbf\xff");
    CHECK((gold->metallic == 1 && gold->roughness == 1));
}

TEST_CASE("file names may be non-ASCII and percent-encoded") {
    const Project project;
    const std::pair<const char*, const char*> names[] = {{"❤ ü.png", "%E2%9D%A4%20ü.png"},
                                                         {"100%.png", "100%25.png"},
                                                         {"50%.png", "50%.png"},
                                                         {"a#b.png", "a%23b.png"},
                                                         {"../shared/a+b.png", "../shared/./a+b.png"}};
    for (const auto& [name, uri] : names) {
        CAPTURE(uri);
        project.Write(std::string("模型/") + name, SolidPng(0x112233ff));
        const auto material = UNWRAP(project.Import<Material>("模型/é.gltf#material0", WithMaterial(kTextured, uri)));
        CHECK(UNWRAP(project.library.Load(material->baseColorMap.texture))->pixels[1] == 0x22);
    }
    Gltf gltf;
    const std::string members = gltf.Triangle();
    project.Write("ß 1.bin", gltf.Buffer());
    REQUIRE_OK(project.Import<Model>("a.gltf", gltf.Text(members, "%C3%9F%201.bin")));
}

TEST_CASE("a texture that is missing or broken warns on every load, and shows the placeholder") {
    for (const char* uri : {"gone.png", "broken.png", "data:image/png;base64,AAAA", "https://example.invalid/a.png"}) {
        CAPTURE(uri);
        const Project project;
        project.Write("broken.png", SolidPng(0).substr(0, 40));
        project.Write("a.gltf", WithMaterial(kTextured, uri));
        for (int load = 0; load < 2; ++load) {
            const test::LogCapture log;
            const auto model = UNWRAP(project.Load<Model>("a.gltf"));
            const auto shown =
                project.library.Request(UNWRAP(project.Load<Material>("a.gltf#material0"))->baseColorMap.texture);
            CHECK(AsText(shown->pixels) == AsText(UNWRAP(project.Load<Texture>("builtin:missing"))->pixels));
            CHECK(log.lines.size() == 1);
            CHECK(log.Contains("placeholder"));
        }
    }
}

TEST_CASE("material overrides live apart from the model, and survive importing it again") {
    const Project project;
    const auto materialOf = [&] { return UNWRAP(project.Load<Mesh>("m/a.gltf#mesh0"))->primitives[0].material.Name(); };
    project.Write("red.material.json", R"({"baseColor":"#ff0000"})");
    project.Write("m/a.gltf", WithMaterial(R"({"name":"paint"})"));
    CHECK(materialOf() == "m/a.gltf#material0");

    project.Write("m/a.gltf.overrides.json", R"({"version":1,"materials":{"paint":"../red.material.json"}})");
    CHECK(materialOf() == "red.material.json");
    project.Write("m/a.gltf",
                  Replaced(WithMaterial(R"({"name":"new"},{"name":"paint"})"), R"("material":0)", R"("material":1)"));
    CHECK(materialOf() == "red.material.json");

    const test::LogCapture log;
    project.Write("m/a.gltf", WithMaterial(R"({"name":"renamed"})"));
    CHECK(materialOf() == "m/a.gltf#material0");
    CHECK(log.Contains("override for 'paint'"));
}

TEST_CASE("a material file") {
    const Project project;
    project.Write("t/a.png", SolidPng(0xffffffff));
    project.Write("m/tint.glsl", "const vec4 tint = vec4(1);\n");
    project.Write(
        "m/a.frag",
        "#version 450\n#include \"tint.glsl\"\nlayout(location = 0) out vec4 c;\nvoid main() { c = tint; }\n");
    const auto material = UNWRAP(project.Import<Material>("m/a.material.json", "\xef\xbb\xbf"
                                                                               R"({
        "version": 1, "baseColor": "#ff000080", "roughness": 0.25, "emissive": [1, 0, 0], "emissiveStrength": 3,
        "alphaMode": "blend", "baseColorMap": "../t/a.png",
        "normalMap": {"texture": "../t/a.png", "scale": [2, 2], "wrap": "clamp", "filter": "nearest"},
        "shader": "a.frag", "parameters": [[1, 2, 3, 4], [5]]})"));
    CHECK(Near({material->baseColor.r, material->baseColor.g, material->baseColor.a}, {1, 0, 0.502f}));
    CHECK((material->roughness == 0.25f && material->emissive == Vec3{3, 0, 0} &&
           material->alphaMode == AlphaMode::Blend));
    CHECK(material->baseColorMap.texture.Name() == "t/a.png");
    CHECK(material->normalMap.texture.Name() == "t/a.png#linear");
    CHECK(material->normalMap.sampler.wrapV == TextureWrap::Clamp);
    CHECK(material->parameters[1] == Vec4{5, 0, 0, 0});
    CHECK(!UNWRAP(project.library.Load(material->shader))->code.empty());
}

TEST_CASE("a mistake in a material file is named with its place") {
    const std::pair<const char*, const char*> mistakes[] = {
        {"{\n  \"metallic\": 1,\n}", "a.material.json: line 3, column 1"},
        {R"({"roughnes": 1})", "unknown key 'roughnes'"},
        {R"({"unlit": true, "unlit": false})", "'unlit' appears twice"},
        {R"({"metallic": 2})", "metallic: expected a number from 0 to 1"},
        {R"({"baseColor": [1, 1]})", "baseColor: expected 3 to 4 numbers"},
        {R"({"baseColor": "#12345z"})", "baseColor: expected \"#RRGGBB\""},
        {R"({"normalMap": {"texture": "a.png", "wrap": "x"}})",
         "normalMap.wrap: expected one of repeat, clamp, mirror"},
        {R"({"parameters": [[1, "2"]]})", "parameters[0][1]: expected a number"},
        {"[]", "expected an object"}};
    const Project project;
    for (const auto& [text, message] : mistakes)
        CHECK_ERROR(project.Import<Material>("a.material.json", text), Code::InvalidData, message);
    CHECK_ERROR(project.Import<Material>("a.material.json", R"({"version": 2})"), Code::VersionMismatch, "version 2");
}

TEST_CASE("clear coat and transmission, from glTF and from a material file") {
    const Project project;
    project.Write("a.png", SolidPng(0x808080ff));
    project.Write("a.gltf", WithMaterial(R"({"extensions":{
        "KHR_materials_clearcoat":{"clearcoatFactor":0.5,"clearcoatRoughnessFactor":0.25,"clearcoatNormalTexture":{"index":0}},
        "KHR_materials_transmission":{"transmissionFactor":1,"transmissionTexture":{"index":0}},"KHR_materials_ior":{"ior":2},
        "KHR_materials_volume":{"thicknessFactor":3,"attenuationColor":[1,0.5,1],"attenuationDistance":2}}})"));
    project.Write("a.material.json", R"({"clearCoat":0.5,"clearCoatRoughness":0.25,"clearCoatNormalMap":"a.png",
        "transmissionMap":"a.png","refractiveIndex":2,"thickness":3,"attenuationColor":[1,0.5,1],"attenuationDistance":2})");
    for (const char* name : {"a.gltf#material0", "a.material.json"}) {
        const auto material = UNWRAP(project.Load<Material>(name));
        CHECK((material->clearCoat == 0.5f && material->clearCoatRoughness == 0.25f && material->transmission == 1));
        CHECK((material->refractiveIndex == 2 && material->thickness == 3 && material->absorption.x == 0));
        CHECK(material->absorption.y == doctest::Approx(0.34657));
        REQUIRE(material->extraMaps.size() == 2);
        CHECK(material->extraMaps[0].kind == ExtraMap::Kind::ClearCoatNormal);
        CHECK(material->extraMaps[1].binding.texture.Name() == "a.png#linear");
    }
    CHECK_ERROR(project.Import<Material>("b.material.json", R"({"refractiveIndex":0.5})"), Code::InvalidData,
                "refractiveIndex: expected a number of 1 or more");
}

TEST_CASE("a material file names its parameters and its vertex shader") {
    const Project project;
    project.Write("a.vert", "#version 450\n#include <xg/vertex.glsl>\nvoid Move(inout Vertex vertex) {}\n");
    const auto material =
        UNWRAP(project.Import<Material>("a.material.json", R"({"vertexShader":"a.vert","vertexReach":2,
        "parameters":{"sway":0.5,"glow":"#ff0000","wind":[1,2],"isWet":true}})"));
    CHECK((material->vertexShader.Name() == "a.vert" && material->vertexReach == 2));
    REQUIRE(material->parameterNames.size() == 4);
    CHECK((material->parameterNames[1] == "glow" && material->parameters[1] == Vec4{1, 0, 0, 1}));
    CHECK((material->parameters[0].x == 0.5f && material->parameters[2].y == 2 && material->parameters[3].x == 1));
    CHECK_ERROR(project.Import<Material>("b.material.json", R"({"parameters":{"a":1,"a":2}})"), Code::InvalidData,
                "parameters");
}
