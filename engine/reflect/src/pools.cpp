#include "packing.h"
#include "pool_history.h"
#include "pool_indexes.h"
#include "schema.h"

#include <base/internal/handles.h>
#include <reflect/internal/intern.h>
#include <xg/base/hash_slots.h>
#include <xg/math/intrinsics.h>
#include <xg/reflect/json.h>

#include <algorithm>
#include <atomic>
#include <mutex>

using namespace xg;
using namespace xg::internal;

namespace {

constexpr size_t kAlign = 16;
constexpr size_t kLargestEntry = size_t{1} << 30;
constexpr uint64_t kSmallestSweep = 1 << 16;
/// A smaller entry is copied for each change, which costs less than keeping its history.
constexpr size_t kSmallestChangedInPlace = 256;
/// Stamps start far from the small numbers and floats that fill components, so that few pass for ids.
constexpr uint32_t kFirstStamp = 0xFFC00001;

class PoolStore {
public:
    /// Starts fetching the slot that Intern will look at.
    uint32_t Hash(StringView text) const {
        const auto hash = static_cast<uint32_t>(HashBytes(text.data(), text.size()));
        if (!textSlots.empty()) Prefetch(&textSlots[HomeOf(hash)]);
        return hash;
    }

    /// A new text may take over the memory of `similar`.
    Text Intern(StringView text, uint32_t hash, Text similar = {}) {
        if (text.empty()) return {};
        if ((textCount + 1) * 2 > textSlots.size()) Reindex();
        TextSlot& slot = *HashSlots<TextSlot>::Probe(textSlots, HomeOf(hash), [&](const TextSlot& other) {
            return other.hash == hash && !other.id.empty() && Equals(other.id, text);
        });
        if (!slot.id.empty()) return slot.id;
        const uint32_t index = RewriteInPlace(similar, text) ? similar.index : AllocateText(text);
        Entry& entry = entries[index];
        entry.data[text.size()] = 0;
        slot = {{index, entry.stamp}, hash};
        ++textCount;
        return slot.id;
    }

    /// Empty when it has not been interned.
    Text FindText(StringView text) const {
        if (textSlots.empty()) return {};
        const uint32_t hash = Hash(text);
        const TextSlot* slot = HashSlots<TextSlot>::Find(textSlots, HomeOf(hash), [&](const TextSlot& other) {
            return other.hash == hash && !other.id.empty() && Equals(other.id, text);
        });
        return slot ? slot->id : Text();
    }

    StringView Read(Text text) const {
        const Bytes bytes = Find(text, true);
        if (bytes.empty()) return {};
        NoteView(text.index, text.stamp);
        return AsText(bytes);
    }

    /// Keeps no copy of an older version, since a text that grows passes through very many.
    void Peek(Text text, FunctionRef<void(StringView)> visit) const {
        if (!IsPast(text) || !entries[text.index].isText) return visit(AsText(Find(text, true)));
        std::unique_lock guard(pastLock);
        const Entry& entry = entries[text.index];
        const PoolHistory::Version version = entry.history->Rebuild(text.stamp, entry.View());
        guard.unlock();
        visit(AsText(version.View()));
    }

    const uint8_t* Peek(ListId list, size_t itemSize) const {
        const Bytes bytes = Find({list.index, list.stamp}, false);
        return list.count > 0 && list.count * itemSize <= bytes.size() ? bytes.data() : nullptr;
    }

    /// From now on, these bytes must not change.
    void NoteView(uint32_t index, uint32_t stamp) const {
        const std::atomic_ref isViewed(entries[index].isViewed);
        if (entries[index].stamp == stamp && !isViewed.load(std::memory_order_relaxed))
            isViewed.store(true, std::memory_order_relaxed);
    }

    /// Takes a list that is live or empty, and a splice that is within it.
    void Change(ListId& list, size_t itemSize, const Splice& splice) {
        const size_t used = list.count * itemSize, size = used - splice.removed + splice.inserted.size();
        if (size == 0) {
            list = {};
            return;
        }
        const bool onlyShortens = splice.inserted.empty() && splice.offset == size;
        if (!onlyShortens && !ChangeInPlace(list, used, splice)) {
            const uint8_t* old = Peek(list, itemSize);
            const uint32_t index = Allocate(size);
            uint8_t* to = std::copy_n(old, splice.offset, entries[index].data.get());
            to = std::copy(splice.inserted.begin(), splice.inserted.end(), to);
            std::copy(old + splice.offset + splice.removed, old + used, to);
            list.index = index;
        }
        if (!onlyShortens) list.stamp = entries[list.index].stamp;
        list.count = static_cast<uint32_t>(size / itemSize);
    }

    uint8_t* Copy(ListId& list, size_t itemSize) {
        const uint8_t* items = Peek(list, itemSize);
        list.index = Allocate(list.count * itemSize);
        Entry& entry = entries[list.index];
        list.stamp = entry.stamp;
        entry.isViewed = entry.isOpenToEdits = true;
        std::memcpy(entry.data.get(), items, entry.size);
        return entry.data.get();
    }

    bool IsOpenToEdits(ListId list) const {
        return IsCurrent({list.index, list.stamp}) && entries[list.index].isOpenToEdits;
    }
    void EndEdits(ListId list) {
        if (IsOpenToEdits(list)) entries[list.index].isOpenToEdits = false;
    }

    void Mark(const TypeDesc& type, Items values) {
        if (type.kind < Kind::Enum && type.kind != Kind::Text) return;
        for (size_t index = 0; index < values.count; ++index) {
            const void* value = values[index];
            if (NeedsPools(type.kind)) {
                Keep(Load<Text>(value)); // a ListId starts with the same fields as a Text
            } else if (IsSequence(type.kind)) {
                Mark(*type.element, ItemsOf(type, value, {}));
            } else {
                for (const FieldDesc& field : type.fields) Mark(*field.type, {field.In(value), 1, 0});
            }
        }
    }

    void MarkAnyIds(const void* bytes, size_t size) {
        for (size_t at = 0; at + sizeof(Text) <= size; at += alignof(Text)) Keep(Load<Text>(Offset(bytes, at)));
    }

    void Sweep() {
        while (!listsToScan.empty()) {
            const Bytes list = listsToScan.back();
            listsToScan.pop_back();
            MarkAnyIds(list.data(), list.size());
        }
        pastBytes = 0;
        for (uint32_t index = 0; index < entries.size(); ++index) {
            Entry& entry = entries[index];
            if (entry.history) SweepHistory(entry);
            if (std::exchange(entry.isMarked, false) || entry.stamp == 0) continue;
            entry.stamp = 0;
            textCount -= std::exchange(entry.isText, false);
            usage.entries -= 1;
            usage.bytes -= entry.Capacity();
            unused[entry.sizeClass].push_back(index);
        }
        Reindex(true);
        keyIndexes.Sweep([&](ListId id) { return IsCurrent({id.index, id.stamp}) || IsPast({id.index, id.stamp}); });
        bytesAfterSweep = usage.bytes + pastBytes;
    }

    PoolsUsage Usage() const {
        const std::lock_guard guard(pastLock);
        const uint64_t bytes = usage.bytes + pastBytes;
        return {usage.entries, bytes, bytes > bytesAfterSweep * 2 + kSmallestSweep};
    }

    PoolIndexes keyIndexes;

private:
    /// A reclaimed entry keeps its memory for the next of its size.
    struct Entry {
        std::unique_ptr<uint8_t[]> data;
        std::unique_ptr<PoolHistory> history;
        uint8_t sizeClass;
        bool isText = false;
        bool isMarked = false;
        mutable bool isViewed = false;
        bool isOpenToEdits = false;
        uint32_t stamp = 0;
        uint32_t size = 0;

        size_t Capacity() const { return size_t{1} << sizeClass; }
        Bytes View() const { return {data.get(), size}; }
    };

    /// The hash is kept so that neither a probe nor growth has to visit the text.
    struct TextSlot {
        Text id;
        uint32_t hash = 0;

        static bool IsFree(const TextSlot& slot) { return slot.id.empty(); }
        static size_t Home(const TextSlot& slot, size_t slotCount) { return slot.hash & (slotCount - 1); }
    };

    // A ListId begins as a Text does, so these take either.

    bool IsCurrent(Text id) const {
        return id.stamp != 0 && id.index < entries.size() && entries[id.index].stamp == id.stamp;
    }

    bool IsPast(Text id) const {
        if (id.index >= entries.size() || !entries[id.index].history || IsCurrent(id)) return false;
        const std::lock_guard guard(pastLock);
        return entries[id.index].history->Has(id.stamp);
    }

    PoolHistory::Version& PastVersion(Text id) const {
        const std::lock_guard guard(pastLock);
        return entries[id.index].history->Keep(id.stamp, entries[id.index].View(), pastBytes);
    }

    /// Empty when the id was reclaimed, or is of the other kind.
    Bytes Find(Text id, bool isText) const {
        if (id.index >= entries.size() || entries[id.index].isText != isText) return {};
        if (IsCurrent(id)) return entries[id.index].View();
        return IsPast(id) ? PastVersion(id).View() : Bytes();
    }

    bool Equals(Text id, StringView text) const {
        if (IsCurrent(id)) return AsText(entries[id.index].View()) == text;
        bool isEqual = false;
        Peek(id, [&](StringView found) { isEqual = found == text; });
        return isEqual;
    }

    void Keep(Text id) {
        if (IsPast(id)) {
            PoolHistory::Version& version = PastVersion(id);
            if (!std::exchange(version.isMarked, true) && !entries[id.index].isText)
                listsToScan.push_back(version.View());
        } else if (!IsCurrent(id)) {
            return;
        }
        Entry& entry = entries[id.index];
        if (!std::exchange(entry.isMarked, true) && !entry.isText) listsToScan.push_back(entry.View());
    }

    void SweepHistory(Entry& entry) {
        const size_t before = entry.history->VersionCount();
        pastBytes += entry.history->Sweep();
        if (entry.isText) textCount -= before - entry.history->VersionCount();
        if (entry.history->VersionCount() == 0) entry.history.reset();
    }

    uint32_t NewStamp() {
        if (nextStamp == 0) ++nextStamp;
        return nextStamp++;
    }

    /// Running out of memory throws, and so is a failure of the call.
    uint32_t Allocate(size_t size) {
        static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= kAlign);
        const auto sizeClass = static_cast<uint8_t>(std::bit_width(std::max(size, kAlign) - 1));
        std::vector<uint32_t>& spare = unused[sizeClass];
        if (spare.empty()) {
            entries.push_back({std::make_unique_for_overwrite<uint8_t[]>(size_t{1} << sizeClass), {}, sizeClass});
            spare.push_back(static_cast<uint32_t>(entries.size() - 1));
        }
        const uint32_t index = spare.back();
        spare.pop_back();
        Entry& entry = entries[index];
        entry.stamp = NewStamp();
        entry.size = static_cast<uint32_t>(size);
        entry.isViewed = entry.isOpenToEdits = false;
        usage.entries += 1;
        usage.bytes += entry.Capacity();
        return index;
    }

    uint32_t AllocateText(StringView text) {
        const uint32_t index = Allocate(text.size() + 1);
        Entry& entry = entries[index];
        entry.isText = true;
        entry.size = static_cast<uint32_t>(text.size());
        std::memcpy(entry.data.get(), text.data(), text.size());
        return index;
    }

    /// Gives the entry a new stamp, and its old one to the history. Once that is as large as the entry, it is time for
    /// a copy, which bounds the work of rebuilding a version.
    bool SpliceInPlace(Entry& entry, const Splice& splice) {
        const size_t size = entry.size - splice.removed + splice.inserted.size(), cost = PoolHistory::CostOf(splice);
        const size_t recorded = entry.history ? entry.history->RecordedBytes() : 0;
        if (entry.isViewed || entry.size < kSmallestChangedInPlace || recorded + cost > entry.size) return false;
        if (size + entry.isText > entry.Capacity()) return false;
        if (!entry.history) entry.history = std::make_unique<PoolHistory>();
        entry.history->Record(entry.stamp, entry.View(), splice);
        pastBytes += cost;

        uint8_t* start = entry.data.get() + splice.offset;
        const size_t after = entry.size - splice.offset - splice.removed;
        if (size != entry.size) std::memmove(start + splice.inserted.size(), start + splice.removed, after);
        if (!splice.inserted.empty()) std::memmove(start, splice.inserted.data(), splice.inserted.size());
        entry.size = static_cast<uint32_t>(size);
        entry.stamp = NewStamp();
        return true;
    }

    bool ChangeInPlace(ListId list, size_t used, Splice splice) {
        if (used == 0 || !IsCurrent({list.index, list.stamp})) return false;
        Entry& entry = entries[list.index];
        const size_t added = splice.inserted.size();
        if (splice.offset == entry.size && entry.size + added <= entry.Capacity()) {
            // Lists that share a stamp differ only in length, so the longest can grow unseen by the others.
            std::memcpy(entry.data.get() + entry.size, splice.inserted.data(), added);
            entry.size += static_cast<uint32_t>(added);
            return true;
        }
        // Items past the end of this list belong to a longer version of it, and are overwritten.
        if (splice.offset == used) splice.removed = std::min(added, entry.size - used);
        return SpliceInPlace(entry, splice);
    }

    /// Replaces what lies between the start and the end that the two texts have in common.
    bool RewriteInPlace(Text id, StringView text) {
        if (!IsCurrent(id) || !entries[id.index].isText) return false;
        const std::string_view old = AsText(entries[id.index].View());
        std::string_view rest = text;
        if (rest.starts_with(old)) // the usual case, and much quicker to find
            return SpliceInPlace(entries[id.index], {old.size(), 0, AsBytes(text.Slice(old.size()))});
        const auto start = static_cast<size_t>(std::ranges::mismatch(old, rest).in1 - old.begin());
        rest.remove_prefix(start);
        const auto differing = std::mismatch(rest.rbegin(), rest.rend(), old.rbegin(), old.rend() - start).first;
        const auto end = static_cast<size_t>(differing - rest.rbegin());
        rest.remove_suffix(end);
        return SpliceInPlace(entries[id.index], {start, old.size() - start - end, AsBytes(StringView(rest))});
    }

    size_t HomeOf(uint32_t hash) const { return TextSlot::Home({{}, hash}, textSlots.size()); }

    void Reindex(bool afterSweep = false) {
        spareSlots.assign(std::bit_ceil(textCount * 3 + 16), {});
        textSlots.swap(spareSlots);
        for (const TextSlot& slot : spareSlots)
            if (!slot.id.empty() && (!afterSweep || IsCurrent(slot.id) || IsPast(slot.id)))
                HashSlots<TextSlot>::Place(textSlots, slot);
    }

    std::vector<Entry> entries;
    std::vector<uint32_t> unused[32];
    std::vector<TextSlot> textSlots;
    std::vector<TextSlot> spareSlots; ///< the table before the last Reindex, kept for its memory
    std::vector<Bytes> listsToScan;
    size_t textCount = 0;
    uint32_t nextStamp = kFirstStamp;
    PoolsUsage usage;
    uint64_t bytesAfterSweep = 0;
    /// Any thread that reads an older version may be the one to rebuild it.
    mutable std::mutex pastLock;
    mutable uint64_t pastBytes = 0;
};

using AllPools = Handles<PoolsId, PoolStore>;

Code TooLarge() { return Fail(Code::LimitExceeded, "a Text or List holds less than {} bytes", kLargestEntry); }

} // namespace

PoolsId xg_pools_create() { return AllPools::Adopt(std::make_unique<PoolStore>()); }
Code xg_pools_destroy(PoolsId pools) { return AllPools::Take(pools) ? Code::Ok : AllPools::Invalid(); }

Code xg_pools_intern(PoolsId pools, StringView text, Text* out) {
    if (text.size() >= kLargestEntry) return TooLarge();
    return AllPools::With(pools, [&](PoolStore& store) { *out = store.Intern(text, store.Hash(text)); });
}

Code internal::InternAll(PoolsId pools, Span<const StringView> texts, Text* out) {
    for (const StringView text : texts) {
        if (text.size() >= kLargestEntry) return TooLarge();
        Prefetch(text.data());
    }
    return AllPools::With(pools, [&](PoolStore& store) {
        // The first loop keeps each hash in `index`, and the second replaces it with the id.
        for (size_t i = 0; i < texts.size(); ++i) out[i].index = store.Hash(texts[i]);
        for (size_t i = 0; i < texts.size(); ++i) out[i] = store.Intern(texts[i], out[i].index);
    });
}

const char* xg_pools_read_text(PoolsId pools, Text text, size_t* length) {
    const PoolStore* store = AllPools::Find(pools);
    const StringView found = store ? store->Read(text) : StringView();
    *length = found.size();
    return found.data();
}

Code xg_pools_replace_text(PoolsId pools, Text* text, StringView replacement) {
    if (replacement.size() >= kLargestEntry) return TooLarge();
    return AllPools::With(pools,
                          [&](PoolStore& store) { *text = store.Intern(replacement, store.Hash(replacement), *text); });
}

void xg_pools_peek_text(PoolsId pools, Text text, FunctionRef<void(StringView)> visit) {
    const PoolStore* store = AllPools::Find(pools);
    store ? store->Peek(text, visit) : visit({});
}

const void* xg_pools_read_list(PoolsId pools, ListId list, size_t itemSize) {
    const PoolStore* store = AllPools::Find(pools);
    const void* items = store ? store->Peek(list, itemSize) : nullptr;
    if (items) store->NoteView(list.index, list.stamp);
    return items;
}

const void* xg_pools_peek_list(PoolsId pools, ListId list, size_t itemSize) {
    const PoolStore* store = AllPools::Find(pools);
    return store ? store->Peek(list, itemSize) : nullptr;
}

Code xg_pools_splice(PoolsId pools, ListId* list, size_t index, size_t removed, const void* items, size_t count,
                     size_t itemSize) {
    if (itemSize == 0) return Fail(Code::InvalidArgument, "a List's items need a size");
    return AllPools::With(pools, [&](PoolStore& store) -> Code {
        if (!store.Peek(*list, itemSize)) *list = {};
        if (index > list->count || removed > list->count - index)
            return Fail(Code::InvalidArgument, "a List of {} has no item at index {}", list->count, index);
        if (count >= kLargestEntry || list->count - removed + count >= kLargestEntry / itemSize) return TooLarge();
        const Bytes inserted(static_cast<const uint8_t*>(items), count * itemSize);
        if (removed + count == 0) return Code::Ok;
        const ListId before = *list;
        store.Change(*list, itemSize, {index * itemSize, removed * itemSize, inserted});
        if (!store.keyIndexes.IsEmpty())
            store.keyIndexes.Follow(before, *list, store.Peek(*list, itemSize), index, removed == 1 && count == 1);
        return Code::Ok;
    });
}

size_t xg_pools_find_key(PoolsId pools, ListId list, EntryLayout layout, const void* key) {
    const PoolStore* store = AllPools::Find(pools);
    const void* first = store ? store->Peek(list, layout.entrySize) : nullptr;
    if (!first) return kNoEntry;
    const KeyedItems items{first, list.count, layout};
    const Bytes wanted = KeyBytes(layout, key);
    size_t found = kNoEntry;
    const Code searched = Guard([&] { found = store->keyIndexes.Find(list, items, wanted); });
    return searched == Code::Ok ? found : items.Scan(wanted); // with no memory for an index
}

bool xg_pools_find_text(PoolsId pools, StringView text, Text* out) {
    const PoolStore* store = AllPools::Find(pools);
    *out = store ? store->FindText(text) : Text();
    return text.empty() || !out->empty();
}

Code xg_pools_append(PoolsId pools, ListId* list, const void* items, size_t count, size_t itemSize) {
    const size_t end = xg_pools_peek_list(pools, *list, itemSize) ? list->count : 0;
    return xg_pools_splice(pools, list, end, 0, items, count, itemSize);
}

bool xg::internal::IsOpenToEdits(PoolsId pools, ListId list) {
    const PoolStore* store = AllPools::Find(pools);
    return store && store->IsOpenToEdits(list);
}

void xg::internal::EndEdits(PoolsId pools, ListId list) {
    if (PoolStore* store = AllPools::Find(pools)) store->EndEdits(list);
}

void* xg_pools_edit(PoolsId pools, ListId* list, size_t itemSize) {
    PoolStore* store = AllPools::Find(pools);
    if (!store || !store->Peek(*list, itemSize)) return nullptr;
    void* items = nullptr;
    const Code copied = Guard([&] { items = store->Copy(*list, itemSize); });
    XG_ASSERT(copied == Code::Ok, "out of memory");
    return items;
}

Code xg_pools_mark(PoolsId pools, const TypeDesc* type, const void* values, size_t count) {
    return AllPools::With(pools, [&](PoolStore& store) {
        if (!type) return store.MarkAnyIds(values, count);
        if (SchemaOf(*type).isImage && SchemaOf(*type).stateMask.empty()) return; // every byte is a plain field
        IsTrivial(*type) ? store.MarkAnyIds(values, count * type->size)
                         : store.Mark(*type, {values, count, type->size});
    });
}

Code xg_pools_sweep(PoolsId pools) {
    return AllPools::With(pools, [](PoolStore& store) { store.Sweep(); });
}

Code xg_pools_usage(PoolsId pools, PoolsUsage* usage) {
    return AllPools::With(pools, [&](PoolStore& store) { *usage = store.Usage(); });
}
