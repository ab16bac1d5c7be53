// Still cubes at one density, in worlds of two sizes. The view reaches equally far in both, and lies inside both.
#include "bench.h"
#include "rows.h"

#include <xg/ecs.h>
#include <xg/math/random.h>
#include <xg/render.h>

#include <cmath>

using namespace xg;

namespace {

class Cubes {
public:
    /// One cube for each 4 square metres of a floor, or for each 640 cubic metres of space.
    Cubes(uint32_t count, bool onFloor) {
        constexpr uint32_t kKinds = 10;
        AssetLibrary& assets = world.Get<AssetLibrary>();
        const Handle<const Mesh> cube = *assets.Load<Mesh>("builtin:cube");
        AssetRef<Mesh> kinds[kKinds];
        for (uint32_t kind = 0; kind < kKinds; ++kind) {
            *assets.Add(Format("mesh{}", kind), *cube);
            kinds[kind] = Format("mesh{}", kind).View();
        }
        const float half = (onFloor ? std::sqrt(float(count) * 4) : std::cbrt(float(count) * 640)) / 2;
        const Vec3 corner{half, onFloor ? 0 : half, half};
        Random random{1};
        for (uint32_t index = 0; index < count; ++index)
            entities.Create(Transform{random.Between(-corner, corner)}, MeshRenderer{kinds[random.Below(kKinds)]});
        if (onFloor) entities.Create(Transform{{0, -1, 0}, {}, {2 * half, 1, 2 * half}}, MeshRenderer{"builtin:cube"});
        entities.Create(Transform{{}, Quat::FromEuler(0.6f, -0.9f)},
                        Light{.kind = LightKind::Directional, .castShadows = true});
        const Result<> updated = UpdateTransforms(world);
        XG_ASSERT(updated, "the transforms were not updated");
    }

    /// Whole frames, the graph and every pass included.
    double Fly(bool shadows = true, bool occlusionCulling = true) {
        RenderSettings settings = renderer.Settings();
        settings.occlusionCulling = occlusionCulling;
        settings.shadowCascades = shadows ? 4 : 0;
        renderer.SetSettings(settings);
        return bench::Seconds([&] {
            for (int frame = 0; frame < 60; ++frame) {
                entities.Get<WorldTransform>(camera)->matrix =
                    Mat4::Compose({0, 12, float(frame) / 2}, Quat::FromEuler(float(frame) * 0.1f, -0.3f));
                const Result<> drawn = renderer.Draw(world, {++tick});
                XG_ASSERT(drawn && (renderer.GetStatistics().shadowTriangles > 0) == shadows,
                          "the frame was not drawn");
            }
        });
    }

private:
    ecs::World world;
    ecs::Entities entities{world.Id()};
    Entity camera = entities.Create(Transform{}, Camera{.zFar = 150});
    Renderer renderer = *Renderer::Open({.backend = "none", .quality = Quality::High});
    uint64_t tick = 0;
};

} // namespace

void CullingRows() {
    for (const bool onFloor : {true, false}) {
        const std::string work = std::string("1,000,000 still instances ") + (onFloor ? "on a floor" : "in space") +
                                 ", camera moving, shadows on";
        if (!bench::Selected(work)) continue;
        Cubes greater(1'000'000, onFloor), lesser(100'000, onFloor);
        bench::Compare(
            work, "100,000 at the same density", bench::AtMost(3), [&] { return greater.Fly(); },
            [&] { return lesser.Fly(); });
    }

    const char* work = "100,000 instances on a floor that hide next to nothing, one view";
    if (!bench::Selected(work)) return;
    Cubes open(100'000, true);
    bench::Compare(
        work, "no occlusion culling", bench::AtMost(1.5), [&] { return open.Fly(false); },
        [&] { return open.Fly(false, false); });
}
