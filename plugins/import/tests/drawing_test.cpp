// Every model of the corpus and of the further real files, on two backends. Set XGE_TEST_PICTURES to a folder to keep
// the pictures.
#include "corpus.h"

#include <driver.h>
#include <xg/assets.h>
#include <xg/ecs.h>
#include <xg/platform.h>
#include <xg/render.h>
#include <xg/scene/transforms.h>

using namespace xg;

namespace {

constexpr uint32_t kSide = 96;

Renderer Open(StringView backend) {
    return UNWRAP(Renderer::Open({.backend = backend,
                                  .width = kSide,
                                  .height = kSide,
                                  .quality = Quality::Low,
                                  .driver = test::TestedDriver(),
                                  .validate = true}));
}

Image Shoot(const Renderer& renderer, ecs::World& world) {
    REQUIRE_OK(UpdateTransforms(world));
    REQUIRE_OK(renderer.Draw(world));
    return UNWRAP(renderer.Screenshot());
}

/// Scales the box to two metres about the origin, and turns it so that flat models show whichever way they face.
Transform Fit(const Box& box) {
    if (box.IsEmpty()) return {};
    const float scale = 1 / Length(box.HalfSize());
    const Quat turn = Quat::FromEuler(0, 0.5f) * Quat::FromEuler(-0.5f, 0);
    return {turn * -box.Center() * scale, turn, {scale, scale, scale}};
}

void DrawEach(const std::string& folder, const std::vector<std::string>& files) {
    ecs::World world;
    const auto& library = world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = folder, .useCache = false});
    world.Get<ecs::Entities>().Create(Transform{{0, 0, 2.2f}}, Camera{.drawSky = false, .background = {0.1f, 0, 0.2f}});
    const Renderer vulkan = Open("vulkan"), opengl = Open("opengl");
    const Image empty = Shoot(vulkan, world);

    for (const std::string& file : files) {
        CAPTURE(file);
        const AssetRef<Model> name = file.c_str();
        const auto model = UNWRAP(library.Load(name));
        const Entity root = UNWRAP(SpawnModel(world, name, {.transform = Fit(model->bounds)}));
        if (!model->clips.empty())
            REQUIRE_OK(PoseModel(world, root, model->clips[0].name, model->clips[0].duration / 3));

        const Image picture = Shoot(vulkan, world);
        CHECK(UNWRAP(CompareImages(picture, Shoot(opengl, world))).mean <= 2);
        CHECK((UNWRAP(CompareImages(picture, empty)).largest > 16) == !model->bounds.IsEmpty());
        CHECK(vulkan.GetStatistics().validationErrors + opengl.GetStatistics().validationErrors == 0);
        if (const String folder = GetEnvironment("XGE_TEST_PICTURES"); !folder.empty())
            REQUIRE_OK(WritePng(Format("{}/{}.png", folder, FileStem(file)), picture));
        REQUIRE_OK(DestroyRecursive(world, root));
    }
}

} // namespace

TEST_CASE("each model draws with no validation error, and alike on Vulkan and OpenGL") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    std::vector<std::string> files;
    for (const test::CorpusModel& row : test::CorpusModels()) files.push_back(row.file);
    DrawEach(test::CorpusDir(), files);
}

TEST_CASE("compressed models and FBX characters draw too") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    std::vector<std::string> files = {"kaykit/adventurers/fbx/Knight.fbx", "fbx/blender_293_barbarian_7400_binary.fbx"};
    for (const test::CorpusModel& row : test::CorpusModels(test::MoreFilesDir())) files.push_back(row.file);
    DrawEach(test::MoreFilesDir(), files);
}
