#include "colliders.h"

#include <xg/base/log.h>
#include <xg/physics/terrain2d.h>
#include <xg/scene/components.h>

namespace xg::tiles {
namespace {

/// No chunk of cells has this key.
constexpr uint64_t kChunkOfObjects = uint64_t{1} << 62;
constexpr Vec2 kFarCorner{1e7f, 1e7f};

} // namespace

void Colliders::Update() {
    if (all.empty() && layers.entities.Count<TileLayer>() == 0) return;
    std::map<uint64_t, std::vector<Target>> wanted;
    layers.entities.ForEach([&](Entity entity, const TileLayer&, const Collider2D&) {
        wanted[KeyOf(entity)].push_back({entity, std::nullopt});
    });
    layers.entities.ForEach([&](Entity entity, const TileTrigger& trigger, const Parent& parent) {
        wanted[KeyOf(parent.entity)].push_back({entity, std::string(layers.Read(trigger.name))});
    });
    const auto find = [&](uint64_t key) { return layers.Find({uint32_t(key >> 32), uint32_t(key)}); };

    // All are cleared first, since after a restore an entity may belong to another layer.
    std::erase_if(all, [&](const auto& entry) {
        const auto targets = wanted.find(entry.first);
        if (targets != wanted.end() && targets->second == entry.second.targets) {
            const Result<LiveLayer*> layer = find(entry.first);
            if (layer && (*layer)->contentRevision == entry.second.contentRevision) return false;
        }
        Clear(entry.second);
        return true;
    });
    for (auto& [key, targets] : wanted) {
        const Result<LiveLayer*> layer = find(key);
        if (!layer) continue;
        const auto [built, isNew] = all.try_emplace(key, Built{(*layer)->contentRevision, std::move(targets)});
        if (isNew) Rebuild(**layer, built->second);
        RebuildStale(**layer, built->second);
        // A sleeping body would hang where its floor was.
        if (std::exchange((*layer)->isReloaded, false)) (void)physics.Wake(-kFarCorner, kFarCorner);
    }
}

Result<> Colliders::FollowSet(LiveLayer& layer, int32_t x, int32_t y) {
    const auto built = all.find(KeyOf(layer.entity));
    if (built == all.end()) return {};
    RebuildStale(layer, built->second);
    const Rectangle cell = BoundsOf(layer.content->data.grid, {x, y, 1, 1});
    const Vec2 reach = layer.content->data.grid.cellSize / 2 + Vec2{1, 1} * layer.content->overhang;
    const Rectangle touched = layers.PlaneOf(layer.entity).Outward(Rectangle{cell.min - reach, cell.max + reach});
    return physics.Wake(touched.min, touched.max);
}

void Colliders::Rebuild(LiveLayer& layer, const Built& built) {
    SetChunk(layer, built, kChunkOfObjects, layer.content->objectPieces);
    for (const auto& chunk : layer.content->data.chunks) layer.staleChunks.insert(chunk.key);
    for (const auto& chunk : layer.changes) layer.staleChunks.insert(chunk.first);
}

void Colliders::RebuildStale(LiveLayer& layer, const Built& built) {
    for (const uint64_t chunk : std::exchange(layer.staleChunks, {}))
        SetChunk(layer, built, chunk, layer.PiecesOf(chunk));
}

void Colliders::SetChunk(const LiveLayer& layer, const Built& built, uint64_t chunk, const std::vector<Piece>& pieces) {
    for (const Target& target : built.targets) {
        std::vector<TerrainPiece> own;
        for (const Piece& piece : pieces) {
            const bool isTrigger = piece.role.kind == Role::Trigger;
            if (target.trigger ? isTrigger && piece.role.trigger == *target.trigger : !isTrigger)
                own.push_back({.points = piece.points, .oneWay = piece.role.kind == Role::OneWay});
        }
        const Result<> set = SetTerrainChunk(layers.world, target.entity, chunk, own);
        if (set) continue;
        LogError("{}: layer \"{}\": a collision shape is left out: {}",
                 layers.entities.Get<const TileLayer>(layer.entity)->map.Name(), layer.content->data.name,
                 set.Message());
        // One bad shape must not open a hole where the others are.
        std::erase_if(own, [&](const TerrainPiece& piece) {
            return !SetTerrainChunk(layers.world, target.entity, chunk, {piece});
        });
        (void)SetTerrainChunk(layers.world, target.entity, chunk, own);
    }
}

void Colliders::Clear(const Built& built) {
    for (const Target& target : built.targets) (void)ClearTerrain(layers.world, target.entity);
}

} // namespace xg::tiles
