#include "sources.h"

#include <xg/base/log.h>
#include <xg/scene/components.h>

namespace xg::sprites {

void SourceGatherer::BeginFrame(gpu::DeviceRef current) {
    constexpr uint64_t kFramesBetweenSweeps = 64;
    device = current;
    for (const gpu::BufferId buffer : replaced) device.Destroy(buffer);
    replaced.clear();
    if (++frameNumber % kFramesBetweenSweeps != 0) return;
    std::erase_if(kept, [this](const auto& entry) {
        const bool isUnused = entry.second.lastFrame + kFramesKept < frameNumber;
        if (isUnused) device.Destroy(entry.second.buffer);
        return isUnused;
    });
}

void SourceGatherer::Release() {
    for (const auto& [key, quads] : kept) device.Destroy(quads.buffer);
    for (const gpu::BufferId buffer : replaced) device.Destroy(buffer);
    kept.clear();
    replaced.clear();
}

const SourceGatherer::Kept& SourceGatherer::Keep(size_t source, const QuadBatch& batch) {
    const auto [entry, isNew] = kept.try_emplace({source, batch.key});
    Kept& quads = entry->second;
    quads.lastFrame = frameNumber;
    if (!isNew && quads.revision == batch.revision) return quads;

    replaced.push_back(quads.buffer);
    quads = {.revision = batch.revision, .lastFrame = frameNumber};
    filled.Clear();
    batch.fill(filled);
    if (filled.empty()) return quads;
    const Result<gpu::BufferId> buffer =
        device.CreateBuffer({.usage = gpu::BufferUsage::Storage, .data = AsBytes(filled), .name = "kept quads"});
    if (buffer) {
        quads.buffer = *buffer;
        quads.count = static_cast<uint32_t>(filled.size());
    } else if (!device.IsLost()) {
        LogError("some quads are not drawn: {}", buffer.Message());
    }
    return quads;
}

void SourceGatherer::Add(Stage& stage, size_t source, const QuadBatch& batch) {
    const Picture& picture = stage.art.PictureOf(batch.texture);
    if (picture.texture == gpu::TextureId()) return;
    const Kept* stored = batch.quads.empty() && batch.fill ? &Keep(source, batch) : nullptr;
    const uint32_t total = stored ? stored->count : static_cast<uint32_t>(batch.quads.size());
    if (batch.first >= total || batch.count == 0) return;

    DrawList& list = stage.list;
    Run run{FlatKey(batch.layer, batch.sortByHeight, batch.sortValue), static_cast<uint32_t>(list.brushes.size()),
            static_cast<uint32_t>(list.brushes.size()), batch.first, Min(batch.count, total - batch.first)};
    if (!stored) {
        run.first = list.QuadCount();
        for (const SpriteQuad& quad : batch.quads.Slice(batch.first, run.count)) list.NewQuad() = quad;
        if (stage.camera3D) list.depths.resize(list.QuadCount());
    }
    list.AddRun(run);
    list.brushes.push_back(
        {.picture = picture,
         .surface = stage.art.SurfaceOf(batch.material),
         .isCrisp = batch.filter == SpriteFilter::Project ? stage.isPixelArt : batch.filter == SpriteFilter::Crisp,
         .isLit = batch.lit,
         .kept = stored ? stored->buffer : gpu::BufferId(),
         .position = batch.position,
         .xAxis = batch.xAxis,
         .yAxis = batch.yAxis,
         .z = batch.sortByHeight ? 0 : batch.sortValue,
         .tint = batch.tint});
}

Result<> SourceGatherer::Gather(Stage& stage, Lighting* lighting) {
    SpriteSources* sources = ecs::World(stage.world).Find<SpriteSources>();
    if (!sources) return {};
    size_t source = 0;
    const auto draw = [&](const QuadBatch& batch) { Add(stage, source, batch); };
    const auto castShadows = [&](Span<const ShadowEdge> edges) {
        if (lighting) lighting->AddEdges(edges);
    };
    const auto place = [&](Entity entity, QuadBatch& batch) {
        const auto* transform = ecs::Entities(stage.world).Get<const WorldTransform>(entity);
        if (!transform) return;
        const Pose<Vec2> pose = stage.flatTrails.Follow(entity, transform->matrix);
        batch.position = pose.origin;
        batch.xAxis = pose.x;
        batch.yAxis = pose.y;
    };
    const SpriteView view{.world = stage.world,
                          .center = stage.center,
                          .min = stage.min,
                          .max = stage.max,
                          .pixelsPerUnit = stage.pixelsPerUnit,
                          .seconds = stage.frame.seconds,
                          .waitsForAssets = stage.frame.waitsForAssets,
                          .wantsShadows = lighting && lighting->WantsShadows(),
                          .shadowMin = lighting ? lighting->shadowMin : Vec2{},
                          .shadowMax = lighting ? lighting->shadowMax : Vec2{},
                          .draw = draw,
                          .castShadows = castShadows,
                          .place = place};
    for (; source < sources->all.size(); ++source) XG_TRY(sources->all[source](&view));
    return {};
}

} // namespace xg::sprites

xg::Code xg_sprites_add_source(xg::ecs::WorldId world, xg::SpriteSource* source) {
    using namespace xg;
    if (!xg_ecs_world_executor(world)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    return Guard([&] { ecs::World(world).Get<sprites::SpriteSources>().all.push_back(std::move(*source)); });
}
