using System.Buffers;
using System.Runtime.CompilerServices;

namespace Xge.Hosting;

/// <summary>
/// Snapshots hold a null string or container as an empty one. Nor do they hold the gaps that removed keys leave in a
/// Dictionary or HashSet, where new keys go. So a game would go on differently once it was captured or restored.
/// Settling its fields before every tick, by replacing the nulls and closing the gaps, makes the two alike.
/// </summary>
public sealed class Settler
{
    private readonly Dictionary<object, Action> holders = new(ReferenceEqualityComparer.Instance);

    internal Settler() { }

    /// <summary>For generated code. Keeps the order.</summary>
    public static void CloseGaps<TKey, TValue>(Dictionary<TKey, TValue> map)
        where TKey : notnull
    {
        if (DictionaryInternals<TKey, TValue>.GapCount(map) > 0)
            Refill(map);
    }

    /// <summary>For generated code. Keeps the order.</summary>
    public static void CloseGaps<TKey>(HashSet<TKey> set)
    {
        if (SetInternals<TKey>.GapCount(set) > 0)
            Refill(set);
    }

    /// <summary>Of a module or a system.</summary>
    internal void Watch(object holder, Action settle)
    {
        lock (holders)
            holders[holder] = settle;
    }

    internal void Forget(object holder)
    {
        lock (holders)
            holders.Remove(holder);
    }

    internal void SettleAll()
    {
        lock (holders)
            foreach (Action settle in holders.Values)
                settle();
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
