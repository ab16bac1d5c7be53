// The indexes of the maps and sets in one Pools. A list's items never change under its id, so an index is kept by id,
// and moves on to the new id when the list is changed. An older copy makes its own if it is searched.
#pragma once

#include "key_index.h"

#include <shared_mutex>
#include <unordered_map>

namespace xg::internal {

class PoolIndexes {
public:
    /// Any number of threads may search while none changes the pools.
    size_t Find(ListId list, const KeyedItems& items, Bytes key) const;

    bool IsEmpty() const { return byList.empty(); }
    /// After a splice at `at` has made one list of another. `replacesOne` says that it moved no item.
    void Follow(ListId before, ListId after, const void* items, size_t at, bool replacesOne);
    void Sweep(FunctionRef<bool(ListId)> isLive);

private:
    struct Indexed {
        KeyIndex index;
        EntryLayout layout;
    };

    /// Lists that share a stamp differ only in length, so one index serves them all.
    static uint64_t NameOf(ListId list) { return uint64_t{list.index} << 32 | list.stamp; }

    mutable std::shared_mutex lock;
    mutable std::unordered_map<uint64_t, Indexed> byList;
};

} // namespace xg::internal
