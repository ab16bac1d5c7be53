// Files made by other people.
#include "fixture.h"

#include <xg/platform/file.h>

#include <map>
#include <tuple>

using namespace xg;
using namespace fixture;

TEST_CASE("ReadPng gives the same pixels as loading a texture") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    const AssetLibrary library({.root = test::CorpusDir(), .useCache = false});
    int compared = 0;
    for (const String& name : UNWRAP(ListFilesBelow(test::CorpusDir()))) {
        if (!name.View().EndsWith(".png") || name.View().Contains("FlightHelmet_")) continue;
        CAPTURE(name);
        const auto texture = UNWRAP(library.Load<Texture>(name.View()));
        const Result<Image> image = ReadPng(test::CorpusDir() + "/" + name.c_str());
        REQUIRE_OK(image);
        CHECK((AsText(image->rgba) == AsText(texture->Mip(0))));
        ++compared;
    }
    CHECK(compared >= 5);
}

TEST_CASE("a real sky and a real font") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    const AssetLibrary library({.root = test::CorpusDir(), .useCache = false});
    const auto sky = UNWRAP(library.Load<Environment>("environments/qwantani_afternoon_puresky_1k.hdr"));
    REQUIRE((sky->width == 1024 && sky->height == 512));
    const Vec3* sun = sky->radiance.begin();
    for (const Vec3& pixel : sky->radiance)
        if (pixel.y > sun->y) sun = &pixel;
    CHECK(sun->y > 1000);
    CHECK(sun - sky->radiance.begin() < 1024 * 256);

    const std::string font = "platformer-kit/fonts/lilita_one_regular.ttf";
    CHECK(UNWRAP(library.Load<Font>(font.c_str()))->family == "Lilita One");
    CHECK_ERROR(Project().Import<Font>("a.ttf", test::ReadFile(test::CorpusDir() + "/" + font).substr(0, 200)),
                Code::InvalidData, "a.ttf: not a valid TrueType");
}

TEST_CASE("generated tangents agree with an exporter's") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    const std::string stem = test::CorpusDir() + "/khronos/FlightHelmet/FlightHelmet";
    const Project project;
    const test::LogCapture missingTextures;
    project.Write("FlightHelmet.bin", test::ReadFile(stem + ".bin"));
    std::string text = test::ReadFile(stem + ".gltf");
    const auto exported = UNWRAP(project.Import<Mesh>("a.gltf#mesh1", text));
    while (text.find("\"TANGENT\"") != std::string::npos) text = Replaced(text, "\"TANGENT\"", "\"_IGNORED\"");
    const auto generated = UNWRAP(project.Import<Mesh>("b.gltf#mesh1", text));

    const auto key = [](const Vertex& v) {
        return std::tuple(v.position.x, v.position.y, v.position.z, v.uv[0].x, v.uv[0].y);
    };
    std::map<decltype(key({})), Vec4> expected;
    for (const Vertex& vertex : exported->vertices) expected[key(vertex)] = vertex.tangent;
    size_t agreeing = 0;
    for (const Vertex& vertex : generated->vertices) {
        const Vec4 other = expected.at(key(vertex));
        agreeing += other.w == vertex.tangent.w && Dot(other.Xyz(), vertex.tangent.Xyz()) > 0.95f;
    }
    CHECK(agreeing > generated->vertices.size() * 95 / 100);
}
