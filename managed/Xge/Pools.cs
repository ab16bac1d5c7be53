using System.Globalization;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

/// <summary>Text in a component: an id in the world's <see cref="Pools"/>. Equal texts have equal ids.</summary>
public readonly record struct Text
{
    private readonly uint index,
        stamp;

    public bool IsEmpty => stamp == 0;
}

internal record struct ListId(uint Index, uint Stamp, uint Count);

/// <summary>A growable array in a component, xg::List. It is a value: changing it never changes a copy of it.</summary>
public struct PoolList<T>
    where T : unmanaged
{
    internal ListId Id;

    public readonly int Count => (int)Id.Count;
}

/// <summary>
/// The storage behind <see cref="Text"/> and <see cref="PoolList{T}"/>. An entry that no component or
/// <see cref="FieldAttribute"/> names may be reclaimed after any tick, so keep no span beyond the tick.
/// </summary>
public sealed unsafe partial class Pools
{
    private readonly PoolsId id;

    internal Pools(PoolsId id) => this.id = id;

    public Text Intern(ReadOnlySpan<char> text)
    {
        using var utf8 = new Utf8(text, stackalloc byte[Utf8.StackBytes]);
        Text interned;
        Native.xg_pools_intern(id, utf8.View, &interned).Check();
        return interned;
    }

    /// <summary>A number's digits, with no string made on the way.</summary>
    public Text Intern(long number)
    {
        Span<char> digits = stackalloc char[20];
        number.TryFormat(digits, out int length, provider: CultureInfo.InvariantCulture);
        return Intern(digits[..length]);
    }

    /// <summary>For a long text that changes a little at a time, this takes far less memory than Intern.</summary>
    public void Replace(ref Text text, ReadOnlySpan<char> replacement)
    {
        using var utf8 = new Utf8(replacement, stackalloc byte[Utf8.StackBytes]);
        fixed (Text* target = &text)
            Native.xg_pools_replace_text(id, target, utf8.View).Check();
    }

    public string Read(Text text) => System.Text.Encoding.UTF8.GetString(ReadUtf8(text));

    public ReadOnlySpan<byte> ReadUtf8(Text text)
    {
        ulong length;
        byte* first = Native.xg_pools_read_text(id, text, &length);
        return new(first, (int)length);
    }

    public PoolList<T> MakeList<T>(params ReadOnlySpan<T> items)
        where T : unmanaged
    {
        PoolList<T> list = default;
        Append(ref list, items);
        return list;
    }

    public ReadOnlySpan<T> Read<T>(PoolList<T> list)
        where T : unmanaged
    {
        void* items = Native.xg_pools_read_list(id, list.Id, (ulong)sizeof(T));
        return new(items, items == null ? 0 : list.Count);
    }

    public void Append<T>(ref PoolList<T> list, params ReadOnlySpan<T> items)
        where T : unmanaged
    {
        fixed (ListId* target = &list.Id)
        fixed (T* first = items)
            Native.xg_pools_append(id, target, first, (ulong)items.Length, (ulong)sizeof(T)).Check();
    }

    /// <summary>Unlike Read, it does not make the next change copy the list.</summary>
    public T At<T>(PoolList<T> list, int index)
        where T : unmanaged
    {
        void* items = Native.xg_pools_peek_list(id, list.Id, (ulong)sizeof(T));
        return new ReadOnlySpan<T>(items, items == null ? 0 : list.Count)[index];
    }

    /// <summary>Takes amortised constant time.</summary>
    public void Set<T>(ref PoolList<T> list, int index, T item)
        where T : unmanaged => Splice(ref list, index, 1, [item]);

    public void Insert<T>(ref PoolList<T> list, int index, T item)
        where T : unmanaged => Splice(ref list, index, 0, [item]);

    public void RemoveAt<T>(ref PoolList<T> list, int index)
        where T : unmanaged => Splice<T>(ref list, index, 1, []);

    /// <summary>Copies the items, so make all your changes through one call. For one item, use Set.</summary>
    public Span<T> Edit<T>(ref PoolList<T> list)
        where T : unmanaged
    {
        fixed (ListId* target = &list.Id)
        {
            void* items = Native.xg_pools_edit(id, target, (ulong)sizeof(T));
            return new(items, items == null ? 0 : list.Count);
        }
    }

    private void Splice<T>(ref PoolList<T> list, int index, ulong removed, ReadOnlySpan<T> items)
        where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfNegative(index);
        var count = (ulong)items.Length;
        fixed (ListId* target = &list.Id)
        fixed (T* first = items)
            Native.xg_pools_splice(id, target, (ulong)index, removed, first, count, (ulong)sizeof(T)).Check();
    }
}
