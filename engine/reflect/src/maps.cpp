// Searching and changing maps and sets.
#include "key_index.h"

#include <xg/reflect/map.h>

#include <atomic>
#include <memory>

using namespace xg;
using namespace xg::internal;

namespace {

static_assert(sizeof(RawMap) == sizeof(Set<int>));

KeyedItems EntriesOf(const void* map, EntryLayout layout) {
    const auto array = Load<RawArray>(map);
    return {array.items, array.count, layout};
}

void*& IndexSlotOf(const void* map) {
    return *static_cast<void**>(const_cast<void*>(Offset(map, offsetof(RawMap, index))));
}

/// Whichever thread searches first makes it.
const KeyIndex& IndexOf(const void* map, const KeyedItems& items) {
    const std::atomic_ref slot(IndexSlotOf(map));
    void* known = slot.load(std::memory_order_acquire);
    if (known) return *static_cast<const KeyIndex*>(known);
    auto made = std::make_unique<KeyIndex>();
    made->Extend(items);
    if (slot.compare_exchange_strong(known, made.get(), std::memory_order_acq_rel)) return *made.release();
    return *static_cast<const KeyIndex*>(known);
}

/// Resizing drops the index, which a change of one entry has no need of.
void* ResizeKeepingIndex(const TypeDesc& type, void* map, size_t count) {
    std::unique_ptr<KeyIndex> index(static_cast<KeyIndex*>(std::exchange(IndexSlotOf(map), nullptr)));
    void* first = ResizeArray(type, map, count);
    IndexSlotOf(map) = index.release();
    return first;
}

Code ExpectKeyed(const TypeDesc* type) {
    return type && IsKeyed(*type) ? Code::Ok : Fail(Code::InvalidArgument, "the type is not a map or a set");
}

} // namespace

size_t xg_map_find(const void* map, EntryLayout layout, Bytes key) {
    const KeyedItems items = EntriesOf(map, layout);
    if (items.count <= kMostEntriesScanned) return items.Scan(key);
    size_t found = kNoEntry;
    const Code searched = Guard([&] { found = IndexOf(map, items).Find(items, key); });
    return searched == Code::Ok ? found : items.Scan(key); // with no memory for an index
}

void xg_map_update_index(void* map, EntryLayout layout, size_t at) {
    auto* index = static_cast<KeyIndex*>(IndexSlotOf(map));
    if (!index) return;
    const KeyedItems items = EntriesOf(map, layout);
    index->Truncate(items.count);
    index->Replace(items, at);
    if (Guard([&] { index->Extend(items); }) != Code::Ok) xg_map_drop_index(map);
}

void xg_map_drop_index(void* map) { delete static_cast<KeyIndex*>(std::exchange(IndexSlotOf(map), nullptr)); }

Code xg_map_append(const TypeDesc* type, void* map, PoolsId pools, const void* entry) {
    XG_TRY(ExpectKeyed(type));
    const EntryLayout layout = EntryLayoutOf(*type);
    if (type->kind == Kind::List) return xg_pools_append(pools, static_cast<ListId*>(map), entry, 1, layout.entrySize);
    return Guard([&] {
        const size_t at = Load<RawArray>(map).count;
        xg_object_copy(&*type->element, Offset(ResizeKeepingIndex(*type, map, at + 1), at * layout.entrySize), entry);
        xg_map_update_index(map, layout, at);
    });
}

Code xg_map_remove_at(const TypeDesc* type, void* map, PoolsId pools, size_t at) {
    XG_TRY(ExpectKeyed(type));
    const EntryLayout layout = EntryLayoutOf(*type);
    const size_t size = layout.entrySize;
    const bool isPooled = type->kind == Kind::List;
    const void* first = isPooled ? xg_pools_peek_list(pools, Load<ListId>(map), size) : Load<RawArray>(map).items;
    const size_t count = !first ? 0 : isPooled ? Load<ListId>(map).count : Load<RawArray>(map).count;
    if (at >= count) return Fail(Code::InvalidArgument, "a map of {} has no entry at index {}", count, at);

    const size_t last = count - 1;
    if (isPooled) {
        auto* list = static_cast<ListId*>(map);
        if (at < last) XG_TRY(xg_pools_splice(pools, list, at, 1, Offset(first, last * size), 1, size));
        return xg_pools_splice(pools, list, last, 1, nullptr, 0, size);
    }
    return Guard([&] {
        xg_object_copy(&*type->element, Offset(Load<RawArray>(map).items, at * size), Offset(first, last * size));
        ResizeKeepingIndex(*type, map, last);
        xg_map_update_index(map, layout, at);
    });
}
