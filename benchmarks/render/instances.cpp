// 100,000 instances of 10 meshes, spread through a cube with the camera inside it.
#include "bench.h"
#include "rows.h"

#include <xg/ecs.h>
#include <xg/math/random.h>
#include <xg/render.h>
#include <xg/scene/octree.h>

#include <numeric>
#include <vector>

using namespace xg;

namespace {

constexpr uint32_t kInstances = 100'000, kMeshes = 10;
constexpr int kFrames = 50;

struct PlainBoxes {
    std::vector<float> x, y, z, halfX, halfY, halfZ;

    void Add(const Box& box) {
        x.push_back(box.Center().x);
        y.push_back(box.Center().y);
        z.push_back(box.Center().z);
        halfX.push_back(box.HalfSize().x);
        halfY.push_back(box.HalfSize().y);
        halfZ.push_back(box.HalfSize().z);
    }

    /// The compiler vectorises this. It only sets flags: it lists nothing, and uploads nothing.
    XG_NOINLINE void Cull(const Frustum frustum, uint32_t* __restrict visible) const {
        for (size_t i = 0, count = x.size(); i < count; ++i) {
            const Vec3 center{x[i], y[i], z[i]}, half{halfX[i], halfY[i], halfZ[i]};
            const auto margin = [&](int side) {
                return frustum.planes[side].DistanceTo(center) + Dot(Abs(frustum.planes[side].normal), half);
            };
            visible[i] = Min(Min(Min(margin(0), margin(1)), Min(margin(2), margin(3))), Min(margin(4), margin(5))) >= 0;
        }
    }
};

struct Crowd {
    Crowd() {
        AssetLibrary& assets = world.Get<AssetLibrary>();
        const Handle<const Mesh> cube = *assets.Load<Mesh>("builtin:cube");
        for (uint32_t mesh = 0; mesh < kMeshes; ++mesh) *assets.Add(Format("mesh{}", mesh), *cube);
        Random random{1};
        for (uint32_t index = 0; index < kInstances; ++index) {
            const Transform transform{random.Between(Vec3{-200, -200, -200}, Vec3{200, 200, 200})};
            made.push_back(
                entities.Create(transform, Bounds{}, MeshRenderer{Format("mesh{}", random.Below(kMeshes)).View()}));
            boxes.Add(TransformBox(transform.ToMatrix(), Bounds{}.box));
        }
        Expect(UpdateTransforms(world));
        Expect(UpdateBounds(world));
    }

    static void Expect(const Result<>& result) { XG_ASSERT(result, result.GetError().message.c_str()); }

    static Mat4 Pose(int frame) { return Mat4::Compose({0, 0, float(frame)}, Quat::FromEuler(float(frame) * 0.1f, 0)); }
    static Frustum View(int frame) {
        return Frustum::FromMatrix(Mat4::Perspective(kPi / 3, 16.0f / 9, 0.1f, 1000) * Inverse(Pose(frame)));
    }

    RenderStatistics Draw() {
        Expect(renderer.Draw(world, {++tick}));
        return renderer.GetStatistics();
    }

    /// Whole frames, the graph and every pass included.
    double Fly() {
        return bench::Seconds([this] {
            for (int frame = 0; frame < kFrames; ++frame) {
                entities.Get<WorldTransform>(camera)->matrix = Pose(frame);
                Draw();
            }
        });
    }

    double DrawAfterMoving(uint32_t stride) {
        for (uint32_t index = 0; index < kInstances; index += stride)
            entities.Get<Transform>(made[index])->position.y += 0.01f;
        Expect(UpdateTransforms(world));
        return bench::Seconds([this] { Draw(); });
    }

    ecs::World world;
    ecs::Entities entities{world.Id()};
    Entity camera = entities.Create(Transform{}, Camera{});
    Renderer renderer = *Renderer::Open({.backend = "none", .quality = Quality::High});
    std::vector<Entity> made;
    PlainBoxes boxes;
    uint64_t tick = 0;
};

} // namespace

void InstanceRows() {
    Crowd crowd;
    bench::Count("100,000 instances of 10 meshes: most draws in a pass", crowd.Draw().mostMeshDrawsInAPass, kMeshes,
                 "draws");
    bench::Count("a still scene: instance data uploaded", double(crowd.Draw().instanceBytes), 0, "bytes");

    RenderSettings oneView = crowd.renderer.Settings();
    oneView.shadowCascades = 0; // each cascade is a view of its own
    crowd.renderer.SetSettings(oneView);

    std::vector<uint32_t> flags(kInstances);
    const auto fly = [&] { return crowd.Fly(); };
    const auto plainLoop = [&] {
        return bench::Seconds([&] {
            for (int frame = 0; frame < kFrames; ++frame) crowd.boxes.Cull(Crowd::View(frame), flags.data());
            bench::Keep(flags.data());
        });
    };
    crowd.Fly();
    plainLoop();
    const int64_t disagreement = std::accumulate(flags.begin(), flags.end(), -int64_t{crowd.Draw().visibleInstances});
    XG_ASSERT(std::abs(disagreement) < 10, "the two sides must find the same boxes, but for rounding");
    bench::Compare("prepare one view of 100,000 static instances, camera moving", "vectorised frustum loop",
                   bench::AtMost(2), fly, plainLoop);

    Array<Entity> found;
    bench::Compare("the same, scanning", "the octree's frustum query alone", bench::TimesAsFast(1), fly, [&] {
        return bench::Seconds([&] {
            for (int frame = 0; frame < kFrames; ++frame)
                crowd.world.Get<Octree>().Query(Crowd::View(frame), found, QueryOrder::Any);
        });
    });

    bench::Compare(
        "a frame in which 1% of 100,000 instances moved", "all moved", bench::AtMost(0.2),
        [&] { return crowd.DrawAfterMoving(100); }, [&] { return crowd.DrawAfterMoving(1); });
}
