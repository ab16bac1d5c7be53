#pragma once

#include "blueprint.h"

namespace xg::scene {

/// Copies blueprints into a world, a whole archetype at a time. It reuses its memory, so only a larger job allocates.
class Instantiator {
public:
    explicit Instantiator(ecs::WorldId id) : world(id) {}

    Result<> CreateScene(const Blueprint& blueprint, SceneId scene);
    /// Returns the root.
    Result<Entity> CreateInstance(const Blueprint& prefab, SceneId scene);

private:
    /// The engine's own components of a group, each null when the group lacks it.
    struct Columns {
        SceneMember* members;
        Name* names;
        Parent* parents;
        PrefabInstance* prefabs;
    };

    Result<> Create(const Blueprint& source, SceneId owner, bool instance);
    Result<Columns> CreateRows(const Group& group);
    void Fill(const Group& group, const Columns& columns);
    Result<> FillNames(Span<const uint32_t> nodes, Name* names);
    Result<> Mend(uint32_t node);

    Entity EntityOf(uint32_t node);
    SceneMember MemberOf(uint32_t node);
    void CopyValue(const Part& part, void* to);

    ecs::World world;
    Pools* pools = nullptr;
    const Blueprint* blueprint = nullptr;
    SceneId scene;
    bool asInstance = false;

    std::vector<Entity> entities; ///< by node
    std::vector<const TypeInfo*> types;
    std::vector<void*> slots;
    std::vector<uint8_t*> columnOfType;
    /// Nodes that refer to one in a later group.
    std::vector<uint32_t> unfinished;
    std::vector<uint8_t> scratch;
    bool metUncreated = false;
};

} // namespace xg::scene
