// Dictionaries and sets in components. A new key goes at the end, and the last entry takes the place of one that is
// removed.
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

public record struct MapEntry<TKey, TValue>(TKey Key, TValue Value)
    where TKey : unmanaged
    where TValue : unmanaged;

/// <summary>
/// A dictionary in a component, xg::PoolMap. It is a value: changing it never changes a copy of it. Keys are compared
/// as bytes.
/// </summary>
public struct PoolMap<TKey, TValue>
    where TKey : unmanaged
    where TValue : unmanaged
{
    internal PoolList<MapEntry<TKey, TValue>> Entries;

    public readonly int Count => Entries.Count;
}

/// <summary>A set in a component, xg::PoolSet. It is a value, as a <see cref="PoolMap{TKey, TValue}"/> is.</summary>
public struct PoolSet<TKey>
    where TKey : unmanaged
{
    internal PoolList<TKey> Keys;

    public readonly int Count => Keys.Count;
}

public sealed unsafe partial class Pools
{
    /// <summary>As Intern, but false for a new text. It changes nothing, so a job may call it.</summary>
    public bool TryFind(ReadOnlySpan<char> text, out Text found)
    {
        using var utf8 = new Utf8(text, stackalloc byte[Utf8.StackBytes]);
        fixed (Text* target = &found)
            return Native.xg_pools_find_text(id, utf8.View, target);
    }

    public bool Contains<TKey, TValue>(PoolMap<TKey, TValue> map, TKey key)
        where TKey : unmanaged
        where TValue : unmanaged => PlaceOf(map.Entries, key) >= 0;

    public bool TryGet<TKey, TValue>(PoolMap<TKey, TValue> map, TKey key, out TValue value)
        where TKey : unmanaged
        where TValue : unmanaged
    {
        int at = PlaceOf(map.Entries, key);
        value = at < 0 ? default : At(map.Entries, at).Value;
        return at >= 0;
    }

    public TValue Get<TKey, TValue>(PoolMap<TKey, TValue> map, TKey key, TValue fallback = default)
        where TKey : unmanaged
        where TValue : unmanaged => TryGet(map, key, out TValue value) ? value : fallback;

    /// <summary>Adds the key, or replaces its value.</summary>
    public void Set<TKey, TValue>(ref PoolMap<TKey, TValue> map, TKey key, TValue value)
        where TKey : unmanaged
        where TValue : unmanaged
    {
        int at = PlaceOf(map.Entries, key);
        if (at < 0)
            Append(ref map.Entries, new MapEntry<TKey, TValue>(key, value));
        else
            Set(ref map.Entries, at, new(key, value));
    }

    /// <summary>False when it was not there.</summary>
    public bool Remove<TKey, TValue>(ref PoolMap<TKey, TValue> map, TKey key)
        where TKey : unmanaged
        where TValue : unmanaged => RemoveKey(ref map.Entries, key);

    /// <summary>As with a list, the next change then copies the entries.</summary>
    public ReadOnlySpan<MapEntry<TKey, TValue>> Read<TKey, TValue>(PoolMap<TKey, TValue> map)
        where TKey : unmanaged
        where TValue : unmanaged => Read(map.Entries);

    public bool Contains<TKey>(PoolSet<TKey> set, TKey key)
        where TKey : unmanaged => PlaceOf(set.Keys, key) >= 0;

    /// <summary>False when it was there already.</summary>
    public bool Add<TKey>(ref PoolSet<TKey> set, TKey key)
        where TKey : unmanaged
    {
        if (Contains(set, key))
            return false;
        Append(ref set.Keys, key);
        return true;
    }

    /// <summary>False when it was not there.</summary>
    public bool Remove<TKey>(ref PoolSet<TKey> set, TKey key)
        where TKey : unmanaged => RemoveKey(ref set.Keys, key);

    public ReadOnlySpan<TKey> Read<TKey>(PoolSet<TKey> set)
        where TKey : unmanaged => Read(set.Keys);

    /// <summary>-1 when there is none.</summary>
    private int PlaceOf<TEntry, TKey>(PoolList<TEntry> entries, TKey key)
        where TEntry : unmanaged
        where TKey : unmanaged
    {
        var layout = new CEntryLayout { EntrySize = (uint)sizeof(TEntry), KeySize = (uint)sizeof(TKey) };
        return unchecked((int)Native.xg_pools_find_key(id, entries.Id, layout, &key));
    }

    private bool RemoveKey<TEntry, TKey>(ref PoolList<TEntry> entries, TKey key)
        where TEntry : unmanaged
        where TKey : unmanaged
    {
        int at = PlaceOf(entries, key),
            last = entries.Count - 1;
        if (at < 0)
            return false;
        if (at < last)
            Set(ref entries, at, At(entries, last));
        RemoveAt(ref entries, last);
        return true;
    }
}
