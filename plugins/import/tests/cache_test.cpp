#include "fixture.h"

#include <xg/platform.h>

#include <filesystem>

using namespace xg;
using namespace fixture;

namespace {

/// "m/a.gltf", with a buffer and a texture in files of their own.
void WriteModel(const Project& project, float width = 1) {
    Gltf gltf;
    const std::string members =
        gltf.Triangle("", R"(,"material":0)") +
        R"(,"materials":[{"normalTexture":{"index":0}}],"textures":[{"source":0}],"images":[{"uri":"../t/a.png"}])";
    project.Write("m/a.bin", std::string(gltf.Buffer()).replace(12, 4, BytesOf<float>({width})));
    project.Write("m/a.gltf", gltf.Text(members, "a.bin"));
    project.Write("t/a.png", SolidPng(0x8080ffff));
}

AssetLibrary WithNoImporter(const std::string& root, const std::string& cache) {
    return AssetLibrary({.root = root, .cache = cache, .importModule = ""});
}

float WidthIn(const AssetLibrary& library) { return UNWRAP(library.Load<Model>("m/a.gltf"))->bounds.max.x; }

std::vector<std::string> Update(const Project& project) {
    std::vector<std::string> reloaded;
    project.library.Update([&](StringView file) { reloaded.emplace_back(file); });
    return reloaded;
}

} // namespace

TEST_CASE("the cache goes by contents, and needs no importer") {
    const Project project;
    const AssetLibrary player = WithNoImporter(project.root, project.cache);
    WriteModel(project);
    CHECK_ERROR(player.Load<Model>("m/a.gltf"), Code::Unsupported, "not cooked");
    CHECK(WidthIn(project.library) == 1);
    CHECK(WidthIn(player) == 1);

    WriteModel(project); // newer, and the same
    project.Write("copy.png", test::ReadFile(project.root + "/t/a.png"));
    CHECK(WidthIn(player) == 1);
    REQUIRE_OK(player.Load<Texture>("copy.png#linear"));

    WriteModel(project, 2); // only the buffer differs
    CHECK(!player.Load<Model>("m/a.gltf"));
    CHECK(WidthIn(project.library) == 2);
}

TEST_CASE("a damaged cache is rebuilt, to the same bytes") {
    const Project project;
    WriteModel(project);
    CHECK(WidthIn(project.library) == 1);
    for (const String& name : UNWRAP(ListFolder(project.cache))) {
        if (FileExtension(name) != ".cooked") continue;
        const std::string file = std::string("cache/") + name.c_str(), whole = test::ReadFile(project.folder / file);
        std::vector<std::string> damaged = {"", whole.substr(0, 9), whole.substr(0, whole.size() - 1), whole + "x"};
        for (size_t at = 0; at < whole.size(); at += at < 24 ? 1 : 97) damaged.emplace_back(whole)[at] ^= 0x10;
        for (const std::string& contents : damaged) {
            const test::LogCapture log;
            project.folder.Write(file, contents);
            CHECK(WidthIn(project.library) == 1);
            CHECK(log.Contains("making it again"));
            CHECK(test::ReadFile(project.folder / file) == whole);
        }
    }
}

TEST_CASE("the cache drops what is old, then what was least recently used, and nothing that it did not write") {
    const Project project;
    const auto age = [](const std::string& file, int days) {
        std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now() - std::chrono::days(days));
        return file;
    };
    const auto leave = [&](const std::string& name, int days, const std::string& contents) {
        return age(project.folder.Write("cache/" + name, contents), days);
    };
    const auto load = [&](const std::string& name) {
        REQUIRE_OK(AssetLibrary({.root = project.root, .cache = project.cache}).Load<Texture>(StringView(name)));
    };
    project.Write("used.png", SolidPng(1));
    load("used.png");
    std::string used;
    for (const String& name : UNWRAP(ListFolder(project.cache)))
        if (FileExtension(name) == ".cooked") used = age(project.cache + "/" + name.c_str(), 40);
    const std::string stale = leave("aaaaaaaaaaaaaaa1.cooked", 31, "XGAS"),
                      abandoned = leave(".xge-1-2-3.tmp", 2, "XGAS"),
                      older = leave("aaaaaaaaaaaaaaa2.cooked", 9, "XGAS" + std::string(500'000, 'x')),
                      newer = leave("aaaaaaaaaaaaaaa3.cooked", 8, "XGAS" + std::string(500'000, 'x'));
    const std::string others[] = {leave("aaaaaaaaaaaaaaa4.cooked", 90, "mine"), leave("fox.glb.cooked", 90, "XGAS"),
                                  leave("notes.txt", 90, "mine"), leave("sub/aaaaaaaaaaaaaaa5.cooked", 90, "XGAS")};

    load("used.png");
    CHECK(IsFile(stale)); // the folder is read once a day, unless it grows
    age(project.cache + "/.xge-trimmed", 2);
    load("used.png");
    CHECK_FALSE(IsFile(stale));
    CHECK_FALSE(IsFile(abandoned));
    CHECK(IsFile(older));

    SetEnvironment("XGE_CACHE_MEGABYTES", "1");
    project.Write("large.png", SolidPng(2, 255));
    load("large.png");
    SetEnvironment("XGE_CACHE_MEGABYTES", "");
    CHECK_FALSE(IsFile(older));
    CHECK(IsFile(newer));
    CHECK(IsFile(used));
    for (const std::string& file : others) CHECK_MESSAGE(IsFile(file), file);
}

TEST_CASE("a cache that cannot be written costs one warning") {
    const Project project;
    WriteModel(project);
    project.folder.Write("cache", "a file in the way");
    const test::LogCapture log;
    CHECK(WidthIn(project.library) == 1);
    CHECK(log.lines.size() == 1);
    CHECK(log.Contains("not being cached"));
}

TEST_CASE("a cooked folder loads with no sources and no importer") {
    const Project project;
    WriteModel(project, 3);
    const std::string shipped = project.folder / "shipped";
    REQUIRE_OK(project.library.Cook({"m/a.gltf"}, shipped));
    CHECK_ERROR(
        AssetLibrary({.root = project.root + "/m", .useCache = false}).Cook({"../m/a.gltf"}, project.folder / "part"),
        Code::InvalidArgument, "outside the folder");
    REQUIRE_OK(RemovePath(project.root));
    REQUIRE_OK(RemovePath(project.cache));

    const AssetLibrary player = WithNoImporter(shipped, project.cache);
    CHECK(WidthIn(player) == 3);
    CHECK(UNWRAP(player.Load<Texture>("t/a.png#linear"))->mipCount == 2);

    std::string newer = test::ReadFile(shipped + "/m/a.gltf.cooked");
    newer[4] = 99;
    project.folder.Write("shipped/m/a.gltf.cooked", newer);
    CHECK_ERROR(player.Load<Model>("m/a.gltf"), Code::VersionMismatch, "cooked as version 99");
}

TEST_CASE("a pool loads a model with all that it names, and the last handle unloads it") {
    const Project project;
    WriteModel(project);
    const WorkerPool pool = UNWRAP(WorkerPool::Create(3));
    const AssetLibrary library({.root = project.root, .pool = pool.Id(), .useCache = false});
    Handle<const Model> model = library.Request<Model>("m/a.gltf");
    REQUIRE_OK(pool.ParallelFor(8, [&](uint32_t) { CHECK(library.Load<Mesh>("m/a.gltf#mesh0")); }));
    library.WaitForAll();
    CHECK(model.IsReady());
    CHECK(library.LoadedCount() == 4);
    model = {};
    CHECK(library.LoadedCount() == 0);
}

TEST_CASE("watching reloads a model when one of its files changes") {
    const Project project(true);
    WriteModel(project);
    const auto model = UNWRAP(project.Load<Model>("m/a.gltf"));
    const auto mesh = UNWRAP(project.library.Load(model->nodes[0].mesh));
    const uint64_t before = test::AllocationCount();
    project.library.Update();
    CHECK(test::AllocationCount() == before);

    const test::LogCapture log;
    project.Write("m/a.bin", test::ReadFile(project.root + "/m/a.bin").replace(12, 4, BytesOf<float>({5})));
    CHECK(Update(project) == std::vector<std::string>{"m/a.gltf"});
    CHECK((model->bounds.max.x == 5 && mesh->bounds.max.x == 5 && mesh.Version() == 2));

    project.Write("m/a.gltf", "{");
    CHECK(Update(project).empty());
    CHECK(log.Contains("a.gltf: line 1"));
    CHECK((mesh->bounds.max.x == 5 && mesh.Version() == 2));

    WriteModel(project, 6);
    Update(project);
    CHECK(mesh->bounds.max.x == 6);
}

TEST_CASE("watching outlasts the removal of a folder, and finds one that was missing from the start") {
    const Project project(true);
    const test::LogCapture log;
    const auto texture = project.library.Request<Texture>("late/art/a.png");
    for (const uint32_t red : {0x11u, 0x22u, 0x33u}) {
        project.Write("late/art/a.png", SolidPng(red << 24));
        for (int waits = 0; waits < 1000 && texture->pixels[0] != red; ++waits) {
            SleepSeconds(0.005);
            Update(project);
        }
        CHECK(texture->pixels[0] == red);
        REQUIRE_OK(RemovePath(red == 0x11 ? project.root + "/late" : project.root));
        Update(project);
    }
}

TEST_CASE("watching reloads materials, textures and shaders, and a broken one keeps the old") {
    const Project project(true);
    const test::LogCapture log;
    project.Write("tint.glsl", "const float tint = 0.25;\n");
    project.Write(
        "a.frag",
        "#version 450\n#include \"tint.glsl\"\nlayout(location = 0) out float c;\nvoid main() { c = tint; }\n");
    const std::string text = R"({"metallic": 0, "shader": "a.frag", "baseColorMap": "late.png"})";
    const auto material = UNWRAP(project.Import<Material>("a.material.json", text));
    const auto texture = project.library.Request(material->baseColorMap.texture);
    const auto shader = project.library.Request(material->shader);
    const std::string firstCode(AsText(shader->code));
    CHECK(!texture.IsReady());

    project.Write("late.png", SolidPng(0x11000000));
    project.Write("tint.glsl", "const float tint = 0.5;\n");
    project.Write("a.material.json", Replaced(text, "0", "1"));
    CHECK(Update(project).size() == 3);
    const std::string secondCode(AsText(shader->code));
    CHECK(secondCode != firstCode);

    for (const char* file : {"late.png", "tint.glsl", "a.material.json"}) project.Write(file, "broken;\n");
    CHECK(Update(project).empty());
    CHECK((log.Contains("late.png: not a PNG") && log.Contains("tint.glsl:1") &&
           log.Contains("a.material.json: line 1")));
    CHECK(texture->pixels[0] == 0x11);
    CHECK(material->metallic == 1);
    CHECK(AsText(shader->code) == StringView(secondCode));
}
