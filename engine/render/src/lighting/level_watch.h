#pragma once

#include <xg/ecs/observer.h>
#include <xg/ecs/world.h>
#include <xg/render/components.h>
#include <xg/render/lighting.h>
#include <xg/scene/components.h>

#include <vector>

namespace xg::render {

/// Tells the meshes and lights that make up a level from those that move about in it, by watching them. A frame costs
/// what changed.
class LevelWatch {
public:
    enum class Change { None, Some, Most };

    explicit LevelWatch(ecs::World& world)
        : entities(world.Id()), renderers(world), lights(world), transforms(world), overrides(world), unbaked(world) {}

    /// While the game's clock stands at zero, as in the editor, every change is an edit and counts at once.
    Change Update(float gameSeconds);
    bool IsStill(Entity entity) const;
    /// Whether it has kept changing, and so is out of the level for good.
    bool Moves(Entity entity) const;

private:
    struct Watched {
        Entity entity;
        uint64_t key = 0;
        Vec3 anchor; ///< of a light, which may flicker about it
        float changedAt = 0;
        uint8_t changes = 0; ///< since it last came to rest
        bool isInLevel = false, isWaiting = false, moves = false;
    };

    void Note(Entity entity);
    void Forget(Entity entity);
    void Leave(Watched& item);
    void AdmitRested(bool all);

    const ecs::Entities entities;
    ecs::Observer<MeshRenderer> renderers;
    ecs::Observer<Light> lights;
    ecs::Observer<WorldTransform> transforms;
    ecs::Observer<MaterialOverrides> overrides;
    ecs::Observer<Unbaked> unbaked;
    std::vector<Watched> watched;  ///< by the entity's index
    std::vector<uint32_t> waiting; ///< those that are new or changed, until they have rested
    size_t levelSize = 0;
    float now = 0;
    bool isChanged = false;
};

} // namespace xg::render
