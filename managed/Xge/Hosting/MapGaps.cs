using System.Buffers;
using System.Runtime.CompilerServices;

namespace Xge.Hosting;

/// <summary>
/// A Dictionary or HashSet puts a new key in the gap that a removed one left. Snapshots hold the order but not the
/// gaps, so a restored game would go on in another order. Closing the gaps before every tick makes the two alike.
/// </summary>
public sealed class MapGaps
{
    private readonly Dictionary<object, Action> holders = new(ReferenceEqualityComparer.Instance);

    internal MapGaps() { }

    /// <summary>For generated code. Keeps the order.</summary>
    public static void Close<TKey, TValue>(Dictionary<TKey, TValue>? map)
        where TKey : notnull
    {
        if (map != null && DictionaryInternals<TKey, TValue>.GapCount(map) > 0)
            Refill(map);
    }

    /// <summary>For generated code. Keeps the order.</summary>
    public static void Close<TKey>(HashSet<TKey>? set)
    {
        if (set != null && SetInternals<TKey>.GapCount(set) > 0)
            Refill(set);
    }

    /// <summary>Of a module or a system.</summary>
    internal void Watch(object holder, Action close)
    {
        lock (holders)
            holders[holder] = close;
    }

    internal void Forget(object holder)
    {
        lock (holders)
            holders.Remove(holder);
    }

    internal void CloseAll()
    {
        lock (holders)
            foreach (Action close in holders.Values)
                close();
    }

    private static void Refill<T>(ICollection<T> items)
    {
        int count = items.Count;
        T[] copy = ArrayPool<T>.Shared.Rent(count);
        items.CopyTo(copy, 0);
        items.Clear();
        foreach (T item in copy.AsSpan(0, count))
            items.Add(item);
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>())
            Array.Clear(copy, 0, count);
        ArrayPool<T>.Shared.Return(copy);
    }

    // No public member says whether there are gaps, and without these each tick would refill every container.

    private static class DictionaryInternals<TKey, TValue>
        where TKey : notnull
    {
        [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_freeCount")]
        public static extern ref int GapCount(Dictionary<TKey, TValue> map);
    }

    private static class SetInternals<T>
    {
        [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_freeCount")]
        public static extern ref int GapCount(HashSet<T> set);
    }
}
