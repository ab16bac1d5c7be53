// Maps and sets that can be fields. Finding, adding and removing take constant time. A new key goes at the end, and the
// last entry takes the place of one that is removed, so the order follows from the game's actions alone.
#pragma once

#include <xg/reflect/keyed.h>

namespace xg {

/// A String, or a value whose bytes say all about it: an integer, enum, Text, Entity, ActorID or AssetRef, or a struct
/// of these with no padding.
template <class T>
concept MapKey = std::is_same_v<T, String> || (std::has_unique_object_representations_v<T> && !std::is_pointer_v<T>);

template <class K, class V>
struct MapEntry {
    K key{};
    V value{};
};

namespace detail {

template <class K, class Entry>
constexpr EntryLayout LayoutFor() {
    static_assert(MapKey<K>, "a key is a String, or an integer, enum, Text, Entity, ActorID or AssetRef, or a struct "
                             "of these with no padding");
    return {sizeof(Entry), std::is_same_v<K, String> ? 0 : uint32_t{sizeof(K)}};
}

/// What Map and Set share.
template <class K, class Entry>
class KeyedArray {
public:
    using Key = std::conditional_t<std::is_same_v<K, String>, StringView, K>;

    KeyedArray() = default;
    KeyedArray(const KeyedArray& other) : entries(other.entries) {}
    KeyedArray(KeyedArray&& other) noexcept
        : entries(std::move(other.entries)), index(std::exchange(other.index, nullptr)) {}
    KeyedArray& operator=(KeyedArray other) noexcept {
        std::swap(entries, other.entries);
        std::swap(index, other.index);
        return *this;
    }
    ~KeyedArray() {
        if (index) xg_map_drop_index(this);
    }

    size_t size() const { return entries.size(); }
    bool empty() const { return entries.empty(); }
    const Entry* begin() const { return entries.begin(); }
    const Entry* end() const { return entries.end(); }

    bool Contains(Key key) const { return PlaceOf(key) != kNoEntry; }
    /// False when it was not there.
    bool Remove(Key key) {
        const size_t at = PlaceOf(key);
        if (at != kNoEntry) RemoveAt(at);
        return at != kNoEntry;
    }
    /// The way to remove entries while walking them.
    template <class Test>
    void RemoveIf(Test&& test) {
        for (size_t at = size(); at-- > 0;)
            if (test(std::as_const(entries[at]))) RemoveAt(at);
    }
    void Clear() {
        xg_map_drop_index(this);
        entries.Clear();
    }

protected:
    size_t PlaceOf(Key key) const {
        if constexpr (std::is_same_v<K, String>) {
            return xg_map_find(this, LayoutFor<K, Entry>(), AsBytes(key));
        } else {
            return xg_map_find(this, LayoutFor<K, Entry>(), KeyBytes(LayoutFor<K, Entry>(), &key));
        }
    }
    Entry& Append(Entry entry) {
        Entry& added = entries.Push(std::move(entry));
        xg_map_update_index(this, LayoutFor<K, Entry>(), size() - 1);
        return added;
    }
    void RemoveAt(size_t at) {
        if (at + 1 < size()) entries[at] = std::move(entries.Last());
        entries.Pop();
        xg_map_update_index(this, LayoutFor<K, Entry>(), at);
    }

    Array<Entry> entries;
    mutable void* index = nullptr; ///< the engine's
};

/// What PoolMap and PoolSet share.
template <class K, class Entry>
struct KeyedList {
    using Key = std::conditional_t<std::is_same_v<K, Text>, StringView, K>;

    List<Entry> entries;

    size_t size() const { return entries.size(); }
    bool empty() const { return entries.empty(); }
    /// As with a List, the next change then copies them.
    Span<const Entry> Read(const Pools& pools) const { return pools.Read(entries); }

    bool Contains(const Pools& pools, Key key) const { return PlaceOf(pools, key) != kNoEntry; }
    /// False when it was not there.
    bool Remove(Pools& pools, Key key) {
        const size_t at = PlaceOf(pools, key), last = size() - 1;
        if (at == kNoEntry) return false;
        if (at < last) pools.Set(entries, at, pools.At(entries, last));
        pools.RemoveAt(entries, last);
        return true;
    }
    void Clear() { entries = {}; }

protected:
    size_t PlaceOf(const Pools& pools, Key key) const {
        if constexpr (std::is_same_v<K, Text>) {
            Text known;
            if (!xg_pools_find_text(pools.Id(), key, &known)) return kNoEntry;
            return xg_pools_find_key(pools.Id(), entries.id, LayoutFor<K, Entry>(), &known);
        } else {
            return xg_pools_find_key(pools.Id(), entries.id, LayoutFor<K, Entry>(), &key);
        }
    }
    static K Stored([[maybe_unused]] Pools& pools, Key key) {
        if constexpr (std::is_same_v<K, Text>) {
            return pools.Intern(key);
        } else {
            return key;
        }
    }
};

} // namespace detail

/// A dictionary on the engine's heap. Adding or removing a key moves the values, as with an Array.
template <class K, class V>
class Map : public detail::KeyedArray<K, MapEntry<K, V>> {
    using Base = detail::KeyedArray<K, MapEntry<K, V>>;

public:
    using Key = typename Base::Key;

    /// For `auto& [key, value]`, where only the value can be written.
    class Iterator {
    public:
        struct Item {
            const K& key;
            V& value;
        };

        explicit Iterator(MapEntry<K, V>* first) : at(first) {}
        Item& operator*() { return *new (item) Item{at->key, at->value}; }
        Iterator& operator++() {
            ++at;
            return *this;
        }
        bool operator==(const Iterator& other) const { return at == other.at; }

    private:
        MapEntry<K, V>* at;
        alignas(Item) unsigned char item[sizeof(Item)] = {};
    };

    Map() = default;
    Map(std::initializer_list<MapEntry<K, V>> list) {
        for (const MapEntry<K, V>& entry : list) Set(entry.key, entry.value);
    }

    using Base::begin;
    using Base::end;
    Iterator begin() { return Iterator(this->entries.begin()); }
    Iterator end() { return Iterator(this->entries.end()); }

    /// Null when there is none.
    const V* Find(Key key) const {
        const size_t at = this->PlaceOf(key);
        return at == kNoEntry ? nullptr : &this->entries[at].value;
    }
    V* Find(Key key) { return const_cast<V*>(std::as_const(*this).Find(key)); }
    V Get(Key key, V fallback = {}) const {
        if (const V* found = Find(key)) return *found;
        return fallback;
    }
    /// Adds a default value if need be.
    V& operator[](Key key) {
        V* found = Find(key);
        return found ? *found : this->Append({K(key)}).value;
    }
    V& Set(Key key, V value) { return (*this)[key] = std::move(value); }
};

/// A set on the engine's heap.
template <class K>
class Set : public detail::KeyedArray<K, K> {
public:
    using Key = typename detail::KeyedArray<K, K>::Key;

    Set() = default;
    Set(std::initializer_list<Key> keys) {
        for (const Key& key : keys) Add(key);
    }

    /// False when it was there already.
    bool Add(Key key) {
        if (this->Contains(key)) return false;
        this->Append(K(key));
        return true;
    }
};

/// A dictionary in a trivially copyable component. Like a List, it is an id in a world's Pools, and a value: changing
/// it never changes a copy of it. Keys of the type Text are given as strings.
template <class K, class V>
struct PoolMap : detail::KeyedList<K, MapEntry<K, V>> {
    using Key = typename detail::KeyedList<K, MapEntry<K, V>>::Key;

    V Get(const Pools& pools, Key key, V fallback = {}) const {
        const size_t at = this->PlaceOf(pools, key);
        return at == kNoEntry ? fallback : pools.At(this->entries, at).value;
    }
    void Set(Pools& pools, Key key, const V& value) {
        const size_t at = this->PlaceOf(pools, key);
        if (at == kNoEntry) return pools.Push(this->entries, {this->Stored(pools, key), value});
        pools.Set(this->entries, at, {pools.At(this->entries, at).key, value});
    }
};

/// A set in a trivially copyable component, as a PoolMap is a dictionary.
template <class K>
struct PoolSet : detail::KeyedList<K, K> {
    using Key = typename detail::KeyedList<K, K>::Key;

    /// False when it was there already.
    bool Add(Pools& pools, Key key) {
        if (this->Contains(pools, key)) return false;
        pools.Push(this->entries, this->Stored(pools, key));
        return true;
    }
};

namespace detail {

template <class T, class K, class Entry>
const TypeDesc* DescribeKeyed(Kind kind, TypeFlags form) {
    static_assert(LayoutFor<K, Entry>().entrySize > 0); // checks the key
    static const TypeDesc desc = [&] {
        TypeDesc made = Container<T, Entry>(kind);
        made.flags |= form;
        if (kind == Kind::Array)
            made.resize = [](void* map, size_t length) {
                xg_map_drop_index(map);
                static_cast<Array<Entry>*>(map)->Resize(length);
            };
        return made;
    }();
    return &desc;
}

template <class K, class V>
inline constexpr bool kReflectable<Map<K, V>> = kReflectable<K> && kReflectable<V>;
template <class K, class V>
inline constexpr bool kReflectable<PoolMap<K, V>> = kReflectable<K> && kReflectable<V>;
template <class K>
inline constexpr bool kReflectable<Set<K>> = kReflectable<K>;
template <class K>
inline constexpr bool kReflectable<PoolSet<K>> = kReflectable<K>;

} // namespace detail

template <class K, class V>
const TypeDesc* XgDescribe(detail::TypeTag<MapEntry<K, V>>) {
    constexpr size_t kValueOffset = (sizeof(K) + alignof(V) - 1) / alignof(V) * alignof(V);
    static const StructDesc<MapEntry<K, V>> desc({Field<K>("key", 0), Field<V>("value", kValueOffset)});
    return &desc;
}
template <class K, class V>
const TypeDesc* XgDescribe(detail::TypeTag<Map<K, V>>) {
    return detail::DescribeKeyed<Map<K, V>, K, MapEntry<K, V>>(Kind::Array, KeyedFlags::Map);
}
template <class K>
const TypeDesc* XgDescribe(detail::TypeTag<Set<K>>) {
    return detail::DescribeKeyed<Set<K>, K, K>(Kind::Array, KeyedFlags::Set);
}
template <class K, class V>
const TypeDesc* XgDescribe(detail::TypeTag<PoolMap<K, V>>) {
    static_assert(std::is_trivially_copyable_v<MapEntry<K, V>>, "a PoolMap's keys and values are trivially copyable");
    return detail::DescribeKeyed<PoolMap<K, V>, K, MapEntry<K, V>>(Kind::List, KeyedFlags::Map);
}
template <class K>
const TypeDesc* XgDescribe(detail::TypeTag<PoolSet<K>>) {
    static_assert(std::is_trivially_copyable_v<K>, "a PoolSet's keys are trivially copyable");
    return detail::DescribeKeyed<PoolSet<K>, K, K>(Kind::List, KeyedFlags::Set);
}

} // namespace xg
