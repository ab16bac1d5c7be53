#include "layers.h"

#include "painter.h"
#include "sources.h"

#include <xg/render/pixel_art.h>
#include <xg/sprites/sprites.h>

namespace xg::sprites {
namespace {

/// What a layer keeps for one world on one device.
struct Studio {
    ~Studio() {
        sources.Release();
        painter.Release();
    }

    void BeginFrame(const LayerFrame& frame) {
        stage.world = frame.world;
        stage.frame = DescribeFrame(frame);
        stage.fraction = frame.fraction;
        stage.isPixelArt = PixelArt::IsOnIn(ecs::World(frame.world));
        stage.flatTrails.BeginFrame(stage.frame, frame.fraction, frame.world);
        stage.deepTrails.BeginFrame(stage.frame, frame.fraction, frame.world);
        stage.art.BeginFrame(frame, stage.frame.waitsForAssets);
        sources.BeginFrame(frame.device);
        painter.BeginFrame(frame.device, frame.renderer);
    }

    /// For the camera that the stage describes. A 3D one shows the flat things only if no Camera2D does.
    Result<> Gather(gpu::DeviceRef device, bool showsFlatThings) {
        do {
            XG_TRY(stage.list.Begin(device));
            stage.sharedBrushes.clear();
            if (showsFlatThings) {
                XG_TRY(sources.Gather(stage, stage.camera3D ? nullptr : &lighting));
                GatherSprites(stage);
                GatherParticles(stage);
            }
            if (stage.camera3D) GatherSprites3D(stage);
        } while (stage.list.HasOverflowed());
        stage.list.Finish();
        return {};
    }

    Stage stage;
    Lighting lighting;
    SourceGatherer sources;
    Painter painter;
};

class StudioLayer : public Layer {
public:
    void Detach(gpu::DeviceRef) override { studio.reset(); }

protected:
    /// Begins the frame, unless an earlier camera of it has.
    Studio& StudioFor(const LayerFrame& frame) {
        const uint64_t number = frame.device.GetStatistics().frames;
        const bool isNew = !studio || studio->stage.world != frame.world;
        if (isNew) studio = std::make_unique<Studio>();
        if (std::exchange(frameNumber, number) != number || isNew) studio->BeginFrame(frame);
        return *studio;
    }

    std::unique_ptr<Studio> studio;
    uint64_t frameNumber = 0;
};

bool HasScreenCamera3D(ecs::WorldId world) {
    bool isFound = false;
    if (world != ecs::WorldId())
        ecs::Entities(world).ForEach([&](const Camera& camera) { isFound |= camera.active && !camera.target; });
    return isFound;
}

/// The 2D cameras that draw. Beside a 3D camera, only those with a clear background do.
std::vector<PlacedCamera2D> ShownCameras2D(ecs::WorldId shared, ecs::WorldId local) {
    std::vector<PlacedCamera2D> cameras = ActiveCameras2D(shared, local);
    if (HasScreenCamera3D(shared) || HasScreenCamera3D(local))
        std::erase_if(cameras, [](const PlacedCamera2D& placed) { return placed.camera.background.a >= 1; });
    return cameras;
}

bool HasThingsToDraw(ecs::WorldId world) {
    const ecs::Entities entities(world);
    return entities.Count<SpriteRenderer>() + entities.Count<ParticleEmitter2D>() > 0 ||
           ecs::World(world).Find<SpriteSources>();
}

class FlatLayer final : public StudioLayer {
public:
    Result<> AddPasses(LayerFrame& frame) override {
        if (frame.world == ecs::WorldId()) {
            studio.reset();
            return {};
        }
        const ecs::WorldId local = DescribeFrame(frame).localWorld;
        const std::vector<PlacedCamera2D> cameras = ShownCameras2D(frame.world, local);
        for (const PlacedCamera2D& placed : cameras) XG_TRY(AddCamera(frame, placed, true));

        // A world with no camera at all is shown from the origin.
        const bool hasNoCamera = ecs::Entities(frame.world).Count<Camera2D>() == 0 && cameras.empty() &&
                                 !HasScreenCamera3D(frame.world) && !HasScreenCamera3D(local);
        if (hasNoCamera && HasThingsToDraw(frame.world)) return AddCamera(frame, {}, false);
        if (cameras.empty()) studio.reset();
        return {};
    }

private:
    Result<> AddCamera(const LayerFrame& frame, const PlacedCamera2D& placed, bool drawsWhenEmpty) {
        Studio& parts = StudioFor(frame);
        Stage& stage = parts.stage;
        Pose<Vec2> pose = Pose<Vec2>::Of({});
        const ecs::Entities home(placed.isLocal ? stage.frame.localWorld : frame.world);
        if (const auto* place = home.Get<WorldTransform>(placed.entity))
            pose =
                placed.isLocal ? Pose<Vec2>::Of(place->matrix) : stage.flatTrails.Follow(placed.entity, place->matrix);
        const Vec2 screenSize{float(frame.width), float(frame.height)};
        const Framing framing(placed.camera, pose.origin, pose.x, screenSize, stage.isPixelArt);
        if (framing.area.width == 0 || framing.area.height == 0) return {};

        stage.center = stage.min = stage.max = framing.center;
        for (const Vec2 share : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}}) {
            const Vec2 corner = framing.ToWorld(framing.Corner() + framing.Size() * share);
            stage.min = Min(stage.min, corner);
            stage.max = Max(stage.max, corner);
        }
        stage.pixelsPerUnit = framing.scale;
        parts.lighting.FindLights(stage);
        parts.lighting.AddCasters(stage);
        XG_TRY(parts.Gather(frame.device, true));
        if (!drawsWhenEmpty && stage.list.runs.empty()) return {};
        return parts.painter.PaintFlat(frame, stage, parts.lighting, framing, placed.camera.background);
    }
};

/// Sets the box that a 3D camera sees of the plane Z = 0, as far as a map is worth drawing.
void FindVisiblePlane(Stage& stage, const LayerFrame& frame) {
    constexpr float kFarthest = 4096;
    const CameraView& view = *frame.view;
    const Mat4& lens = view.projection;
    const Mat4 axes = Transpose(view.view);
    const bool isOrthographic = lens.columns[3].w != 0;
    const Vec2 eye = Flat(view.position), reach{kFarthest, kFarthest};
    stage.min = eye + reach;
    stage.max = eye - reach;
    for (const Vec2 corner : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}}) {
        const Vec3 aside =
            axes.Axis(0) * (corner.x / lens.columns[0].x) + axes.Axis(1) * (corner.y / lens.columns[1].y);
        const Vec3 start = isOrthographic ? view.position + aside : view.position;
        const Vec3 ray = isOrthographic ? -axes.Axis(2) : aside - axes.Axis(2);
        const float hit = -start.z / ray.z;
        const Vec2 point = Flat(start + ray * (hit >= 0 && hit < kFarthest * 16 ? hit : kFarthest * 16));
        stage.min = Min(stage.min, Max(point, eye - reach));
        stage.max = Max(stage.max, Min(point, eye + reach));
    }
    stage.center = isOrthographic ? eye : Vec2{}; // perspective has a parallax of its own
    stage.pixelsPerUnit =
        float(frame.height) * lens.columns[1].y / 2 / (isOrthographic ? 1 : Max(Abs(view.position.z), 1.0f));
}

class DeepLayer final : public StudioLayer {
public:
    Result<> AddPasses(LayerFrame& frame) override {
        if (!HasThingsToDraw(frame.world)) {
            studio.reset();
            return {};
        }
        Studio& parts = StudioFor(frame);
        Stage& stage = parts.stage;
        stage.camera3D = frame.view;
        FindVisiblePlane(stage, frame);
        XG_TRY(parts.Gather(frame.device, ShownCameras2D(frame.world, stage.frame.localWorld).empty()));
        return parts.painter.PaintDeep(frame, stage);
    }
};

} // namespace

Layer* NewFlatLayer() { return new FlatLayer; }
Layer* NewDeepLayer() { return new DeepLayer; }

} // namespace xg::sprites

xg::Code xg_sprites_add_layers(xg::RendererId renderer) {
    using namespace xg;
    XG_TRY(RendererRef(renderer).AddLayer(sprites::kDeepLayer, sprites::NewDeepLayer()));
    return RendererRef(renderer).AddLayer(sprites::kFlatLayer, sprites::NewFlatLayer()).GetError();
}
