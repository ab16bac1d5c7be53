#pragma once

#include <ecs/internal/world.h>

namespace xg::ecs::internal {

struct ChangedSince {
    const Stamps* stamps;
    uint32_t time;
};
/// Calls visit(first, last) for each run of rows that any of the columns stamped after its time, in row order.
void VisitChangedRuns(Span<const ChangedSince> columns, uint32_t rowCount, FunctionRef<void(uint32_t, uint32_t)> visit);

struct Query {
    struct Condition {
        Component* component;
        Use use;
        uint32_t lastRun = 0; ///< the component's clock, for a Changed term
    };

    /// Brings `matches` up to date.
    void Match(const World& world);
    /// Brings `blocks` up to date, and marks what the run will write.
    void Prepare(const World& world);

    WorldId worldId{};
    std::vector<Condition> conditions;
    std::vector<Archetype*> matches; ///< in iteration order
    std::vector<Block> blocks;
    std::vector<Archetype*> sources; ///< a copy of `matches`, for changes that reorder them
    bool filtersChanges = false;
    bool wantsOnlyDifferences = false;
    bool isShared = false;
    bool isRunning = false; ///< kept only with Changed terms, whose blocks a nested run would replace

private:
    bool Accepts(const Archetype& archetype) const;
    void AddBlocks(size_t match);
    void LendColumns(const World& world);
    void MarkWrites(size_t match, uint32_t first, uint32_t last);

    std::vector<Column*> columns; ///< for each match, one a condition
    std::vector<void*> pointers;  ///< for each block, one a condition
    std::vector<ChangedSince> changedColumns;
    size_t archetypesSeen = 0;
    uint64_t orderVersion = 0;
    uint64_t rowsVersion = UINT64_MAX;
    uint64_t lentAt = UINT64_MAX; ///< a rowsVersion
    uint64_t restoreCount = 0;
    bool hasRun = false;
};

using Queries = xg::internal::Handles<QueryId, Query>;

Result<Query*> SharedQuery(World& world, Terms terms, QueryId* id = nullptr);

} // namespace xg::ecs::internal
