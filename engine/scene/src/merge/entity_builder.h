// Fills a world with the entities of a plan: defaults first, then content, then what the save holds.
#pragma once

#include "entity_plan.h"
#include "leaves.h"

namespace xg::scene {

class EntityBuilder {
public:
    EntityBuilder(ecs::internal::World& into, const SavedWorld& from, const EntityPlan& planned,
                  const internal::Replacements& replacements, Report& lines);

    /// A failure leaves the world's entities as they were.
    Result<> Build();

    // After Build. See WorldMerge.
    bool ReadContent(Entity entity, const TypeInfo& type, void* value) const;
    void ResetDriven(Entity entity);
    void Drive(Entity entity, const TypeInfo& type, const void* value) const;

private:
    struct DrivenValue {
        uint32_t entity;
        uint32_t offset, size;
        bool isReset;
        const TypeInfo* type;
    };

    Result<> ChooseArchetypes();
    void PlaceRows();
    void Place(uint32_t index, uint32_t generation);
    void WriteDefaults() const;
    void WriteContent(const EntityPlan::Use& use);
    void InternNames();
    void WriteSaved(const SavedWorld::Values& values);
    void NameInstances() const;
    void BreakCycles();
    void KeepPoses() const;

    uint8_t* Find(uint32_t index, const TypeInfo& type) const;
    template <class T>
    T* Find(uint32_t index) const {
        return reinterpret_cast<T*>(Find(index, TypeOf<T>()));
    }
    /// Where the entity's are in `driven`.
    std::pair<size_t, size_t> DrivenIn(Entity entity) const;

    ecs::internal::World& world;
    const SavedWorld& saved;
    const EntityPlan& plan;
    const internal::Replacements& replace;
    Report& report;
    const PoolsId pools;

    std::vector<ecs::internal::Archetype*> archetypeOfKit, order;
    std::vector<StringView> waitingTexts;
    std::vector<Name*> waitingNames;
    std::vector<uint32_t> reparented; ///< by play
    std::vector<DrivenValue> driven;  ///< by entity
};

} // namespace xg::scene
