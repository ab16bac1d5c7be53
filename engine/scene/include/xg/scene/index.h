// Finds entities by the texts in one of their components, without visiting the others.
#pragma once

#include <xg/ecs/api.h>
#include <xg/reflect/pools.h>

namespace xg {

/// The first search makes the index, which then follows the world's changes. It is no part of the state.
struct TextIndex {
    uint32_t size = sizeof(TextIndex);
    /// An empty type of your own, which stands for this index among the world's resources.
    const TypeInfo* tag = nullptr;
    const TypeInfo* component = nullptr;
    /// Calls `note` with the xg_index_key of each text that the component should be found by.
    void (*keysOf)(const void* component, PoolsId pools, FunctionRef<void(uint64_t key)> note) = nullptr;
};

} // namespace xg

XG_API uint64_t xg_index_key(xg::PoolsId pools, xg::Text text);
/// In the order of a query.
XG_API xg::Code xg_index_find(xg::ecs::WorldId world, const xg::TextIndex* index, xg::StringView text,
                              xg::Array<xg::Entity>* found);
