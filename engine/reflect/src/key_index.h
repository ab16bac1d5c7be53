// Finding a key among the entries of a map or a set.
#pragma once

#include "values.h"

#include <xg/reflect/keyed.h>

#include <vector>

namespace xg::internal {

/// Up to this many entries, a scan is as quick as an index.
inline constexpr size_t kMostEntriesScanned = 8;

/// The layout of every Map and Set.
struct RawMap {
    RawArray array;
    mutable void* index;
};

struct KeyedItems {
    const void* first = nullptr;
    size_t count = 0;
    EntryLayout layout;

    Bytes KeyAt(size_t at) const { return KeyBytes(layout, Offset(first, at * layout.entrySize)); }
    bool Has(size_t at, Bytes key) const { return at < count && AsText(KeyAt(at)) == AsText(key); }
    size_t Scan(Bytes key) const;
};

/// A chained hash table of places, which covers the first Count() entries. Keys can repeat, as when two entities become
/// null. A search then gives the earliest, so that its answer does not depend on how the index came to be.
class KeyIndex {
public:
    size_t Count() const { return links.size(); }
    size_t Find(const KeyedItems& items, Bytes key) const;

    /// Adds the entries that it does not cover yet.
    void Extend(const KeyedItems& items);
    void Truncate(size_t count);
    /// After the entry at this place was overwritten.
    void Replace(const KeyedItems& items, size_t at);

private:
    static constexpr uint32_t kEnd = UINT32_MAX;
    struct Link {
        uint32_t hash, next;
    };

    size_t BucketOf(uint32_t hash) const { return hash & (heads.size() - 1); }
    void Attach(size_t at);
    void Detach(size_t at);

    std::vector<uint32_t> heads;
    std::vector<Link> links; ///< one for each entry
};

} // namespace xg::internal
