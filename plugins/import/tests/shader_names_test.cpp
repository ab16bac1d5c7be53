// What an OpenGL driver is given. Mesa writes each module that it receives into MESA_SPIRV_DUMP_PATH.
#include "fixture.h"

#include <driver.h>
#include <xg/ecs.h>
#include <xg/platform.h>
#include <xg/render.h>
#include <xg/scene/transforms.h>

#include <algorithm>

using namespace xg;

namespace {

constexpr const char* kShader = R"(#version 450
#include <xg/surface.glsl>
void main() { // a private remark
    outColor = vec4(inUv.xy, inTint.x, 1) * material.parameters[0];
})";

/// Text in SPIR-V starts at a word, and ends with a zero.
bool Names(const std::string& module, const std::string& name) {
    for (size_t at = 0; (at = module.find(name + '\0', at)) != module.npos; ++at)
        if (at % 4 == 0) return true;
    return false;
}

} // namespace

TEST_CASE_FIXTURE(fixture::Project, "OpenGL gets the names of the engine's shaders and a material's, and no source") {
    const test::TempDir dumps;
    SetEnvironment("MESA_SPIRV_DUMP_PATH", dumps.Path());
    SetEnvironment("MESA_SHADER_CACHE_DISABLE", "true");
    Write("own.frag", kShader);
    Write("own.material.json", R"({"shader": "own.frag", "parameters": [[1, 1, 1, 1]]})");

    ecs::World world;
    const auto& assets = world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = root, .useCache = false});
    const auto material = UNWRAP(assets.Load(AssetRef<Material>("own.material.json")));
    const auto shader = UNWRAP(assets.Load(material->shader));
    const std::string imported(AsText(shader->code));
    CHECK((Names(imported, "inTint") && Names(imported, "Material") && Names(imported, "parameters")));

    auto& entities = world.Get<ecs::Entities>();
    entities.Create(Transform{{0, 0, 3}}, Camera{});
    entities.Create(Transform{}, MeshRenderer{.mesh = "builtin:cube", .material = "own.material.json"});
    REQUIRE_OK(UpdateTransforms(world));
    const Renderer renderer = UNWRAP(Renderer::Open(
        {.backend = "opengl", .width = 32, .height = 32, .quality = Quality::Low, .driver = test::TestedDriver()}));
    REQUIRE_OK(renderer.Draw(world));
    REQUIRE_OK(renderer.Screenshot());

    std::vector<std::string> modules;
    for (const String& name : UNWRAP(ListFilesBelow(dumps.Path())))
        modules.push_back(test::ReadFile(dumps / name.c_str()));
    REQUIRE(modules.size() >= 2);
    modules.push_back(imported);
    for (const std::string& module : modules) {
        CHECK((Names(module, "gl_Position") || Names(module, "outColor") || Names(module, "color")));
        for (const char* leak : {"#version", "remark", ".glsl", ".frag", ".vert"})
            CHECK_MESSAGE(module.find(leak) == module.npos, leak);
    }

    // The engine's vertex shader calls it outTint, and is given the fragment shader's name for it.
    CHECK(std::ranges::any_of(modules, [](const std::string& module) {
        return Names(module, "gl_Position") && Names(module, "Instances") && Names(module, "inTint") &&
               !Names(module, "outTint");
    }));
}

TEST_CASE_FIXTURE(fixture::Project, "a compute shader is cooked into a blob that a device takes") {
    Write("fill.comp", R"(#version 450
layout(local_size_x = 8) in;
layout(binding = 0, std430) writeonly buffer Numbers { uint numbers[]; };
void main() { numbers[gl_GlobalInvocationID.x] = 1u; })");
    ecs::World world;
    const auto& assets = world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = root, .useCache = false});
    const auto shader = UNWRAP(assets.Load(AssetRef<Shader>("fill.comp")));
    REQUIRE_OK(UNWRAP(gpu::Device::Open({"none"})).CreatePipeline({.computeShader = shader->code}));
}
