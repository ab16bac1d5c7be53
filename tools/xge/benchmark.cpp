#include "benchmark.h"

#include "command.h"

#include <xg/ecs.h>
#include <xg/platform.h>
#include <xg/reflect/json.h>
#include <xg/render.h>

#include <algorithm>
#include <vector>

namespace xg::tool {
namespace {

// Figures from two machines can be compared only if this is the same. It rises when a scene changes.
constexpr uint32_t kBenchmarkVersion = 1;

/// A square of meshes on the ground, around the origin.
void AddField(ecs::Entities& entities, int side, float spacing, AssetRef<Mesh> mesh) {
    const float width = float(side) * spacing;
    entities.Create(Transform{{}, {}, {2 * width, 1, 2 * width}}, MeshRenderer{.mesh = "builtin:plane"});
    for (int index = 0; index < side * side; ++index) {
        const int column = index % side, row = index / side;
        const Vec3 position{float(column) * spacing - width / 2, 0.5f, float(row) * spacing - width / 2};
        const Color tint{0.2f + 0.1f * float(index % 7), 0.2f + 0.15f * float(index % 5), 0.5f};
        entities.Create(Transform{position}, MeshRenderer{.mesh = mesh, .tint = tint});
    }
}

Result<> ManyInstances(ecs::World& world) {
    AddField(world.Get<ecs::Entities>(), 150, 2, "builtin:cube");
    return {};
}

Result<> ManyTriangles(ecs::World& world) {
    AddField(world.Get<ecs::Entities>(), 20, 1.2f, "builtin:sphere");
    return {};
}

Result<> ManyLights(ecs::World& world) {
    auto& entities = world.Get<ecs::Entities>();
    AddField(entities, 16, 2.5f, "builtin:cube");
    entities.Create(Sky{.intensity = 0.05f});
    for (int index = 0; index < 256; ++index) {
        const int column = index % 16, row = index / 16;
        const Color color{float(index % 2), float(index % 3) / 2, float(index % 5) / 4};
        entities.Create(Transform{{float(column) * 2.5f - 18.75f, 1.5f, float(row) * 2.5f - 18.75f}},
                        Light{.color = color, .intensity = 6, .range = 5, .castShadows = false});
    }
    return {};
}

Result<> MuchGlass(ecs::World& world) {
    XG_TRY(world.Get<AssetLibrary>().Add(
        "glass", Material{.baseColor = {0.4f, 0.7f, 1, 0.1f}, .alphaMode = AlphaMode::Blend, .doubleSided = true}));
    auto& entities = world.Get<ecs::Entities>();
    AddField(entities, 4, 3, "builtin:cube");
    for (int shell = 0; shell < 8; ++shell) {
        const float size = 12 + 2 * float(shell);
        entities.Create(Transform{{}, {}, {size, size, size}}, MeshRenderer{"builtin:cube", "glass"});
    }
    return {};
}

struct BenchmarkScene {
    StringView name;
    Result<> (*fill)(ecs::World& world);
};

constexpr BenchmarkScene kBenchmarkScenes[] = {
    {"instances", ManyInstances}, {"triangles", ManyTriangles}, {"lights", ManyLights}, {"overdraw", MuchGlass}};

String JsonText(StringView text) {
    const Result<String> json = ToJson(String(text), {.compact = true});
    return json ? *json : String("null");
}

/// The camera goes round in a few steps, so that a slow machine sees the same views as a fast one.
constexpr uint32_t kViewsInATurn = 4;

Result<> DrawView(RendererRef renderer, ecs::World& world, Entity camera, uint64_t frame) {
    const auto [sine, cosine] = SinCos(0.3f + 2 * kPi * float(frame % kViewsInATurn) / kViewsInATurn);
    const Vec3 eye{24 * sine, 10, 24 * cosine};
    *world.Get<ecs::Entities>().Get<Transform>(camera) = {eye, Quat::LookAlong(Normalize(-eye))};
    XG_TRY(UpdateTransforms(world));
    return renderer.Draw(world, {frame});
}

Result<String> MeasureScene(RendererRef renderer, const BenchmarkScene& scene, double seconds) {
    ecs::World world;
    XG_TRY(scene.fill(world));
    const Entity camera = world.Get<ecs::Entities>().Create(Transform{}, Camera{});
    XG_TRY(DrawView(renderer, world, camera, 0)); // this one loads
    XG_TRY(renderer.Screenshot());                // and this waits for the GPU

    renderer.TimePasses(true);
    std::vector<double> times;
    const double start = NowSeconds();
    for (double latest = start; times.empty() || times.size() % kViewsInATurn != 0 || latest - start < seconds;) {
        XG_TRY(DrawView(renderer, world, camera, times.size() + 1));
        const double now = NowSeconds();
        times.push_back((now - latest) * 1000);
        latest = now;
    }
    String passes;
    for (const gpu::PassTime& pass : renderer.PassTimes())
        passes += Format("{}{}: {:.4}", passes.empty() ? "" : ", ", JsonText(pass.name), pass.milliseconds);
    const double mean = (NowSeconds() - start) * 1000 / static_cast<double>(times.size());
    renderer.TimePasses(false);
    const RenderStatistics drawn = renderer.GetStatistics();
    const uint64_t memory = renderer.Device().MemoryUse().used;
    XG_TRY(renderer.Draw()); // so that it lets go of the world

    std::ranges::sort(times);
    Print(HelpRow(scene.name, Format("{:.2} ms a frame, {} triangles", mean, drawn.triangles)));
    return Format(R"(        {{"name": {}, "frames": {}, "triangles": {}, "draw_calls": {}, "memory_bytes": {},
         "frame_ms": {{"mean": {:.4}, "p50": {:.4}, "p99": {:.4}, "max": {:.4}}},
         "gpu_ms": {{{}}}}})",
                  JsonText(scene.name), times.size(), drawn.triangles, drawn.drawCalls, memory, mean,
                  times[times.size() / 2], times[times.size() * 99 / 100], times.back(), passes);
}

Quality QualityNamed(StringView name) {
    if (name == "low") return Quality::Low;
    if (name == "integrated") return Quality::Integrated;
    return name == "medium" ? Quality::Medium : Quality::High;
}

Result<String> MeasureRenderer(StringView backend, const BenchmarkOptions& options) {
    XG_TRY_ASSIGN(const Renderer renderer, Renderer::Open({.backend = backend,
                                                           .width = options.width,
                                                           .height = options.height,
                                                           .quality = QualityNamed(options.quality)}));
    const gpu::DeviceRef device = renderer.Device();
    Print(Format("\n{} on {}\n", backend, device.Adapter()));
    String scenes;
    for (const BenchmarkScene& scene : kBenchmarkScenes) {
        XG_TRY_ASSIGN(const String figures, MeasureScene(renderer, scene, options.seconds));
        scenes += Format("{}{}", scenes.empty() ? "" : ",\n", figures);
    }
    constexpr StringView kKinds[] = {"unknown", "discrete", "integrated", "software"};
    return Format(R"("adapter": {}, "kind": "{}", "memory_bytes": {}, "validation_errors": {},
      "scenes": [
{}
      ])",
                  JsonText(device.Adapter()), kKinds[static_cast<size_t>(device.Facts().kind)], device.Facts().memory,
                  renderer.GetStatistics().validationErrors, scenes);
}

} // namespace

Result<> RunBenchmark(Span<const String> backends, const BenchmarkOptions& options) {
    if (const String folder = ParentPath(AbsolutePath(options.file)); !IsFolder(folder))
        return Fail(Code::NotFound, "cannot write {}: there is no folder {}", options.file, folder);
    String renderers;
    bool anyRan = false;
    for (const String& backend : backends) {
        const Result<String> figures = MeasureRenderer(backend, options);
        if (!figures) Print(Format("\n{} did not run: {}\n", backend, figures.Message()));
        anyRan |= static_cast<bool>(figures);
        renderers += Format("{}    {{\"name\": {}, {}}}", renderers.empty() ? "" : ",\n", JsonText(backend),
                            figures ? *figures : Format("\"error\": {}", JsonText(figures.Message())));
    }
    if (!anyRan) return Fail(Code::Unsupported, "no renderer works: install your GPU's Vulkan or OpenGL driver");
    const String json = Format(R"({{
  "version": {},
  "engine": {},
  "system": "{}",
  "cores": {},
  "width": {},
  "height": {},
  "quality": "{}",
  "renderers": [
{}
  ]
}}
)",
                               kBenchmarkVersion, JsonText(xg_version()), XG_WINDOWS ? "windows" : "linux", CoreCount(),
                               options.width, options.height, options.quality, renderers);
    XG_TRY(WriteTextFile(options.file, json));
    Print(Format("\nThe figures are in {}\n", options.file));
    return {};
}

} // namespace xg::tool
