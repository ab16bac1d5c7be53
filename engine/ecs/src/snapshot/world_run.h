// A world's allocator, entities and columns as one run of records. It writes them, and reads back the ones that it
// wrote for the same archetypes and types, which needs no names and no checks.
#pragma once

#include "stored_bits.h"
#include "world_types.h"

#include <reflect/internal/record_run.h>

namespace xg::ecs::internal {

inline constexpr StringView kRecords = "entity records";
inline constexpr StringView kAllocator = "entity allocator";
inline constexpr size_t kWordsPerRecord = sizeof(Record) / sizeof(uint32_t);

class WorldRun {
public:
    Code Write(World& world, const SnapshotWriter& writer, PoolsId pools);
    bool CanRead(const World& world, const xg::internal::RecordRun& run);
    Code Read(World& world, const xg::internal::RecordRun& run, PoolsId pools);

    /// Of a reflected component that has data.
    const StoredBits& BitsOf(const World& world, const Component& component);

private:
    /// What a record after the allocator's two holds.
    struct Source {
        Archetype* archetype;
        Column* column; ///< null for the entities
        const TypeDesc* type;
        bool isReflected;
    };
    static constexpr size_t kAllocatorRecords = 2;

    void FollowArchetypes(const World& world);
    void FollowAllocator(const World& world);
    Code ReadColumn(const World& world, const Source& source, const xg::internal::RunRecord& record, uint32_t keptRows,
                    PoolsId pools);

    std::shared_ptr<const xg::internal::RunLayout> layout;
    std::vector<Source> sources;
    size_t archetypeCount = 0;
    uint64_t orderVersion = 0, typesVersion = 0;

    uint64_t allocator[3] = {};
    uint64_t recordsRevision = 0;
    uint64_t rowsVersion = UINT64_MAX; ///< that those two are for

    std::vector<std::unique_ptr<StoredBits>> bits; ///< by component
    uint64_t bitsVersion = 0;

    // Kept for their memory.
    std::vector<xg::internal::RunValues> values;
    std::vector<World::RestoredRows> tables;
    Buffer unpacked;
};

} // namespace xg::ecs::internal
