#pragma once

#include "baking/level.h"
#include "scene/overrides.h"

#include <xg/assets/library.h>

#include <optional>

namespace xg::render::baking {

/// The entity of lowest index that has a T, or null.
template <class T>
Entity FirstWith(const ecs::Entities& entities) {
    Entity first;
    entities.ForEach([&](Entity entity, const T&) {
        if (!first || entity.index < first.index) first = entity;
    });
    return first;
}

/// A sun that moves is baked in steps of a few degrees.
Vec3 RoundedDirection(const Mat4& pose);
/// Of what a bake takes from a light, but for its place.
uint64_t KeyOfLight(const Light& light);
/// Of what a bake takes from the IndirectLight, the reflection probes and the sky.
uint64_t KeyOfSettings(const ecs::Entities& entities);
/// What a source's bake is to be multiplied by now.
Vec3 StrengthOf(const Source& source, const ecs::Entities& entities, const Sky& sky);
Sky SkyOf(const ecs::Entities& entities);

/// Reads a world's Level, again and again. It keeps its copies of meshes and pictures.
class LevelReader {
public:
    explicit LevelReader(ecs::World& source) : world(source.Id()), entities(source.Id()), overrides(source) {}

    /// The world has an IndirectLight. Without `waits`, it gives nothing while an asset is loading.
    std::optional<Level> Read(bool waits, FunctionRef<bool(Entity)> isStill);

private:
    template <class Asset, class Copy>
    struct Kept {
        Handle<const Asset> source;
        std::shared_ptr<const Copy> copy;
        uint32_t version = 0;
        uint64_t lastRead = 0;
    };
    template <class Asset, class Copy>
    using Cache = std::unordered_map<AssetId, Kept<Asset, Copy>>;

    template <class Asset, class Copy, class Make>
    std::shared_ptr<const Copy> CopyOf(Cache<Asset, Copy>& cache, AssetRef<Asset> name, Make make);
    void ReadPieces(Level& level, FunctionRef<bool(Entity)> belongs);
    std::unique_ptr<Look> ReadLook(Level& level, const MeshRenderer& renderer, uint32_t overrideSet);
    Paint::Map ReadMap(Level& level, const TextureBinding& binding, Key& key);
    void ReadSources(Level& level, FunctionRef<bool(Entity)> belongs);

    ecs::World world;
    const ecs::Entities entities;
    OverrideTable overrides;
    Cache<Mesh, Shape> shapes;
    Cache<Material, Material> materials;
    Cache<Texture, SmallPicture> pictures;
    Cache<Environment, std::vector<Vec3>> skies;
    uint64_t reads = 0;
    bool waitsForAssets = false, isLoading = false, hasWarned = false;
};

} // namespace xg::render::baking
