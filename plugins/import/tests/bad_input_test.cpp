#include "fixture.h"

#include <xg/platform/file.h>

#include <turbojpeg.h>

#include <memory>
#include <random>

using namespace xg;
using namespace fixture;

namespace {

/// A small file that uses most of the format.
std::string RichMembers(Gltf& gltf) {
    std::string attributes = R"(,"JOINTS_0":)" + gltf.Shorts("VEC4", std::vector<uint16_t>(12));
    attributes += R"(,"WEIGHTS_0":)" + gltf.Floats("VEC4", std::vector<float>(12, 0.25f));
    attributes += R"(,"TEXCOORD_0":)" + gltf.Floats("VEC2", {0, 0, 1, 0, 0, 1});
    std::string primitive = R"(,"material":0,"indices":)" + gltf.Shorts("SCALAR", {0, 1, 2});
    primitive += R"(,"targets":[{"POSITION":)" + gltf.Floats("VEC3", std::vector<float>(9, 1)) + "}]";
    std::string members =
        Replaced(gltf.Triangle(attributes, primitive), R"({"mesh":0})", R"({"mesh":0,"skin":0,"children":[1]},{})");
    members += R"(,"skins":[{"joints":[1]}],"materials":[{"emissiveTexture":{"index":0}}],"textures":[{"source":0}])";
    members += R"(,"images":[{"bufferView":)" + gltf.View(SolidPng(0x11223344)) + "}]";
    members +=
        R"(,"animations":[{"channels":[{"sampler":0,"target":{"node":1,"path":"scale"}}],"samplers":[{"input":)" +
        gltf.Floats("SCALAR", {0, 1});
    return members + R"(,"output":)" + gltf.Floats("VEC3", {1, 1, 1, 2, 2, 2}) + "}]}]";
}

std::string RunLengthHdr() {
    return std::string("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2") + '\0' + "\x08" +
           "\x88\x80"
           "\x84\x40\x84\x20"
           "\x08\1\2\3\4\5\6\7\x10"
           "\x88\x82";
}

/// Loads seeded corruptions of a valid file. Each may load or fail, and a failure is one line that names the file.
template <class T>
void Corrupt(const std::string& name, const std::string& valid, int rounds) {
    const test::TempDir folder;
    const test::LogCapture quiet;
    const AssetLibrary library({.root = folder.Path(), .useCache = false});
    std::mt19937 random(7);
    int refused = 0;
    for (int round = 0; round <= rounds; ++round) {
        std::string bytes = valid;
        for (int change = 0; round > 0 && change <= round % 3; ++change) {
            char& byte = bytes[random() % bytes.size()];
            byte = static_cast<char>(byte >= '0' && byte <= '9' ? '0' + random() % 10 : random());
        }
        if (round % 16 == 15) bytes.resize(random() % bytes.size());
        folder.Write(name, bytes);
        const auto loaded = library.Load(AssetRef<T>(name.c_str()));
        if (round == 0) REQUIRE_OK(loaded);
        refused += !loaded;
        if (!loaded)
            CHECK_MESSAGE((loaded.Message().Contains(name) && !loaded.Message().Contains("\n")), loaded.Message());
    }
    CHECK(refused > 0);
}

} // namespace

TEST_CASE("each fault in a glTF file is named with its place") {
    Gltf gltf;
    const std::string valid = gltf.Text(RichMembers(gltf));
    const struct {
        const char *from, *to;
        Code code;
        const char* message;
    } faults[] = {
        {R"("2.0")", R"("1.0")", Code::Unsupported, "glTF version 1.0"},
        {R"("asset")", R"("extensionsRequired":["EXT_texture_avif"],"asset")", Code::Unsupported,
         "requires EXT_texture_avif"},
        {R"("mesh":0)", R"("mesh":3)", Code::InvalidData, "nodes[0].mesh: index 3 is out of range"},
        {R"("mesh":0)", R"("mesh":-1)", Code::InvalidData, "nodes[0].mesh: expected a whole number"},
        {R"([1]},{})", R"([1]},{"children":[0]})", Code::InvalidData, "cycle"},
        {R"("children":[1])", R"("children":[1,1])", Code::InvalidData, "already has a parent"},
        {R"("joints":[1])", R"("joints":[])", Code::InvalidData, "a vertex names joint 0"},
        {R"("VEC2","count":3)", R"("VEC2","count":2)", Code::InvalidData, "TEXCOORD_0: it has 2 items"},
        {R"("VEC2","count":3)", R"("VEC2","count":4)", Code::InvalidData, "accessors[2]: 4 items run past"},
        {R"("VEC2","count":3)", R"("VEC2","count":4000000000)", Code::LimitExceeded, "accessors[2]"},
        {R"("VEC3","count":2)", R"("VEC3","count":1)", Code::InvalidData, "3 values where its 2 keys need 6"},
        {R"(5123,"type":"SCALAR")", R"(5121,"byteOffset":4294967295,"type":"SCALAR")", Code::InvalidData, "run past"},
        {R"("byteOffset":0)", R"("byteOffset":4294967295)", Code::InvalidData, "bufferViews[0]: it runs past"},
        {"data:application/octet-stream;base64,", R"(gone.bin","x":")", Code::NotFound, "gone.bin"},
        {"data:application/octet-stream;base64,", R"(/a.bin","x":")", Code::InvalidData, "neither a relative path"},
    };
    const Project project;
    REQUIRE_OK(project.Import<Model>("a.gltf", valid));
    for (const auto& [from, to, code, message] : faults)
        CHECK_ERROR(project.Import<Model>("a.gltf", Replaced(valid, from, to)), code, message);
    CHECK_ERROR(project.Import<Model>("a.gltf", ""), Code::InvalidData, "a.gltf: the file is empty");
    CHECK_ERROR(project.Import<Model>("a.gltf", std::string(1000000, '[')), Code::InvalidData, "not valid JSON");
    CHECK_ERROR(project.Import<Model>("a.blend", "BLENDER"), Code::Unsupported, "not a kind of file");
    CHECK_ERROR(project.Import<Model>("a.png", SolidPng(0)), Code::InvalidArgument, "wanted as model");
}

TEST_CASE("a small file cannot ask for unbounded memory") {
    Gltf gltf;
    std::string targets = "{}";
    for (int target = 1; target < 1000; ++target) targets += ",{}";
    const std::string members = R"("meshes":[{"primitives":[{"targets":[)" + targets +
                                R"(],"attributes":{"POSITION":)" +
                                gltf.Accessor(R"("count":100000,"componentType":5126,"type":"VEC3")") + "}}]}]";
    const Project project;
    CHECK_ERROR(project.Import<Model>("a.gltf", gltf.Text(members)), Code::LimitExceeded, "2 GiB");
    CHECK_ERROR(project.Import<Environment>("a.hdr", "#?RADIANCE\n\n-Y 16000 +X 16000\nabcd"), Code::InvalidData,
                "cannot hold");
    CHECK_ERROR(project.Import<Environment>("a.hdr", "#?RADIANCE\n\n-Y 1 +X 99999\nabcd"), Code::LimitExceeded,
                "16384");
    CHECK_ERROR(project.Import<Shader>("a.frag", "#version 450\n#include \"a.frag\"\n"), Code::InvalidData, "a.frag");
}

TEST_CASE("an HDR picture's runs and exponents") {
    const auto sky = UNWRAP(Project().Import<Environment>("a.hdr", RunLengthHdr()));
    REQUIRE((sky->width == 8 && sky->height == 1));
    CHECK(sky->radiance[0] == Vec3{2, 1, 1.0f / 64});
    CHECK(sky->radiance[7] == Vec3{2, 0.5f, 0.25f});
}

TEST_CASE("corrupt files never crash") {
    Gltf gltf;
    const std::string members = RichMembers(gltf);
    Corrupt<Model>("a.glb", gltf.Binary(members), 1500);
    Corrupt<Model>("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\nl 1 2\n", 100);
    Corrupt<Model>("a.fbx", test::ReadFile(test::SourceDir() + "/tests/fuzz/cases/fbx/rig.fbx"), 300);
    Corrupt<Texture>("a.bmp", test::ReadFile(test::SourceDir() + "/tests/fuzz/cases/import/runs.bmp"), 200);
    Corrupt<Texture>("a.png", SolidPng(0x11223344, 8), 100);
    Corrupt<Environment>("a.hdr", RunLengthHdr(), 200);
}

TEST_CASE("a JPEG picture, whole and corrupt") {
    const std::vector<uint8_t> pixels = [] {
        std::vector<uint8_t> rgb;
        for (int at = 0; at < 16 * 8; ++at) rgb.insert(rgb.end(), {200, 100, static_cast<uint8_t>(at < 64 ? 0 : 255)});
        return rgb;
    }();
    const std::unique_ptr<void, void (*)(void*)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
    tj3Set(encoder.get(), TJPARAM_QUALITY, 100);
    tj3Set(encoder.get(), TJPARAM_SUBSAMP, TJSAMP_444);
    uint8_t* encoded = nullptr;
    size_t size = 0;
    REQUIRE(tj3Compress8(encoder.get(), pixels.data(), 16, 0, 8, TJPF_RGB, &encoded, &size) == 0);
    const std::string jpeg(AsText({encoded, size}));
    tj3Free(encoded);

    const auto texture = UNWRAP(Project().Import<Texture>("A.JPG", jpeg));
    REQUIRE((texture->width == 16 && texture->height == 8));
    for (size_t at = 0; at < pixels.size(); ++at)
        CHECK(std::abs(texture->pixels[at / 3 * 4 + at % 3] - pixels[at]) <= 3);
    Corrupt<Texture>("a.jpg", jpeg, 100);
}

TEST_CASE("a model reads what is under the library's root, and nothing outside it") {
    const Project project;
    Gltf gltf;
    const std::string triangle = gltf.Triangle("", R"(,"material":0)") + R"(,"textures":[{"source":0}],
        "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"images":[{"uri":"PICTURE"}])";
    for (const char* folder : {"", "assets/"}) {
        project.folder.Write(std::string(folder) + "a.bin", gltf.Buffer());
        project.folder.Write(std::string(folder) + "a.png", SolidPng(0xff0000ff));
    }
    const auto pictureOf = [&](const std::string& file, const std::string& way) {
        const std::string text = gltf.Text(Replaced(triangle, "PICTURE", way + "a.png"));
        return String(
            xg_asset_id_name(UNWRAP(project.Import<Material>(file + "#material0", text))->baseColorMap.texture.id));
    };
    const test::LogCapture log;
    REQUIRE_OK(project.Import<Model>("models/near.gltf", gltf.Text(triangle, "../a.bin")));
    CHECK(pictureOf("models/paint.gltf", "../") == "a.png");
    CHECK_FALSE(log.Contains("outside"));

    REQUIRE_OK(RemovePath(project.root + "/a.png"));
    int count = 0;
    for (const std::string& way :
         {std::string("../"), std::string("x/../../"), std::string("%2e%2e/"), project.folder / ""}) {
        const std::string name = std::to_string(++count) + ".gltf";
        CHECK_ERROR(project.Import<Model>(name, gltf.Text(triangle, way + "a.bin")), Code::InvalidData, "a.bin");
        CHECK(pictureOf("paint" + name, way) == "builtin:missing");
    }
    // The very file that was cached as models/near.gltf, one folder up.
    CHECK_FALSE(project.Import<Model>("near.gltf", gltf.Text(triangle, "../a.bin")));
}
