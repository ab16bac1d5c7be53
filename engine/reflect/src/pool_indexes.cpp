#include "pool_indexes.h"

#include <algorithm>
#include <mutex>

namespace xg::internal {
namespace {

bool AreSame(EntryLayout a, EntryLayout b) { return a.entrySize == b.entrySize && a.keySize == b.keySize; }

} // namespace

size_t PoolIndexes::Find(ListId list, const KeyedItems& items, Bytes key) const {
    if (items.count <= kMostEntriesScanned) return items.Scan(key);
    {
        const std::shared_lock reading(lock);
        const auto found = byList.find(NameOf(list));
        if (found != byList.end() && AreSame(found->second.layout, items.layout) &&
            found->second.index.Count() >= items.count)
            return found->second.index.Find(items, key);
    }
    const std::lock_guard writing(lock);
    Indexed& indexed = byList[NameOf(list)];
    if (!AreSame(indexed.layout, items.layout)) indexed = {{}, items.layout};
    indexed.index.Extend(items);
    return indexed.index.Find(items, key);
}

void PoolIndexes::Follow(ListId before, ListId after, const void* items, size_t at, bool replacesOne) {
    auto node = byList.extract(NameOf(before));
    if (!node || after.count == 0) return;
    auto& [index, layout] = node.mapped();
    index.Truncate(replacesOne ? before.count : at);
    if (replacesOne) index.Replace({items, after.count, layout}, at);
    node.key() = NameOf(after);
    byList.insert(std::move(node));
}

void PoolIndexes::Sweep(FunctionRef<bool(ListId)> isLive) {
    std::erase_if(byList, [&](const auto& entry) {
        return !isLive({static_cast<uint32_t>(entry.first >> 32), static_cast<uint32_t>(entry.first)});
    });
}

} // namespace xg::internal
