using System.ComponentModel;
using System.Runtime.CompilerServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

/// <summary>One condition of a query.</summary>
public readonly struct Term
{
    internal const int MaxCount = 32;

    internal readonly ulong Key;
    internal readonly Use Use;

    private Term(ulong key, Use use) => (Key, Use) = (key, use);

    public static Term Read<T>()
        where T : unmanaged, IComponent => new(T.Key, Use.Read);

    public static Term Write<T>()
        where T : unmanaged, IComponent => new(T.Key, Use.Write);

    public static Term OptionalRead<T>()
        where T : unmanaged, IComponent => new(T.Key, Use.OptionalRead);

    public static Term OptionalWrite<T>()
        where T : unmanaged, IComponent => new(T.Key, Use.OptionalWrite);

    public static Term With<T>()
        where T : unmanaged, IComponent => new(T.Key, Use.With);

    public static Term Without<T>()
        where T : unmanaged, IComponent => new(T.Key, Use.Without);

    /// <summary>
    /// Added or written since the query last ran. It needs a <see cref="Query"/>, which remembers that.
    /// </summary>
    public static Term Changed<T>()
        where T : unmanaged, IComponent => new(T.Key, Use.Changed);
}

/// <summary>A query that a module keeps, and that ends with it.</summary>
public sealed class Query
{
    private readonly Term[] terms;
    private readonly TypeTable types;

    internal Query(QueryId id, Term[] terms, TypeTable types) => (Id, this.terms, this.types) = (id, terms, types);

    internal QueryId Id { get; }

    public Blocks.Enumerator GetEnumerator() => new(Id, terms);

    /// <inheritdoc cref="Blocks.InParallel"/>
    public void InParallel<TState>(TState state, BlockVisitor<TState> visit, int grain = 0) =>
        ParallelQuery.Run(Id, terms, types, state, visit, grain);
}

/// <summary>For foreach. Structural changes wait until the loop is left.</summary>
public readonly ref struct Blocks
{
    private readonly QueryId query;
    private readonly ReadOnlySpan<Term> terms;
    private readonly TypeTable types;

    internal Blocks(QueryId query, ReadOnlySpan<Term> terms, TypeTable types)
    {
        this.query = query;
        this.terms = terms;
        this.types = types;
    }

    public Enumerator GetEnumerator() => new(query, terms);

    /// <summary>
    /// Visits parts of the blocks as jobs of the worker pool, and waits for them. The result is the same on any number
    /// of threads as long as a visitor writes only its own rows. Structural changes and messages take effect
    /// afterwards, in the order of the rows. If visitors throw, this throws an <see cref="EngineException"/> with the
    /// text of the earliest.
    /// </summary>
    /// <param name="state">For the visitor, which then need not capture anything, and so allocates nothing.</param>
    /// <param name="visit">Runs on any thread.</param>
    /// <param name="grain">About how many rows make one job. With 0 the engine chooses.</param>
    public void InParallel<TState>(TState state, BlockVisitor<TState> visit, int grain = 0) =>
        ParallelQuery.Run(query, terms, types, state, visit, grain);

    public unsafe ref struct Enumerator
    {
        private readonly QueryId query;
        private readonly ReadOnlySpan<Term> terms;
        private readonly CSpan<CBlock> blocks;
        private int index = -1;

        internal Enumerator(QueryId query, ReadOnlySpan<Term> terms)
        {
            CSpan<CBlock> found;
            Native.xg_ecs_query_begin(query, &found).Check();
            this.query = query;
            this.terms = terms;
            blocks = found;
        }

        public readonly Block Current => new(blocks.Items + index, terms);

        public bool MoveNext() => ++index < blocks.Count;

        public readonly void Dispose() => Native.xg_ecs_query_end(query);
    }
}

/// <summary>Entities that lie together. The spans are the world's own columns, and last until the query ends.</summary>
public readonly unsafe ref struct Block
{
    private readonly CBlock* block;
    private readonly ReadOnlySpan<Term> terms;

    internal Block(CBlock* block, ReadOnlySpan<Term> terms)
    {
        this.block = block;
        this.terms = terms;
    }

    public int Count => (int)block->Count;
    public ReadOnlySpan<Entity> Entities => new(block->Entities, Count);

    /// <summary>Empty for an optional component that these entities lack, and for one with no fields.</summary>
    public ReadOnlySpan<T> Read<T>()
        where T : unmanaged, IComponent => Column<T>(writes: false);

    public Span<T> Write<T>()
        where T : unmanaged, IComponent => Column<T>(writes: true);

    public ReadOnlyVectorView ReadVectors<T>()
        where T : unmanaged, IFloats => new(Vectors<T>(writes: false));

    public VectorView WriteVectors<T>()
        where T : unmanaged, IFloats => Vectors<T>(writes: true);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public void* Column(int term) => block->Columns[term];

    private Span<T> Column<T>(bool writes)
        where T : unmanaged, IComponent
    {
        void* column = Find(T.Key, writes, typeof(T));
        return new(column, column == null || T.IsTag ? 0 : Count);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private VectorView Vectors<T>(bool writes)
        where T : unmanaged, IFloats
    {
        var column = (float*)Find(T.Key, writes, typeof(T));
        return new(column, column == null ? 0 : (nint)Count * (sizeof(T) / sizeof(float)));
    }

    private void* Find(ulong key, bool writes, Type type)
    {
        for (int index = 0; index < terms.Length; index++)
        {
            Use use = terms[index].Use;
            bool allowed =
                use is Use.Write or Use.OptionalWrite
                || (!writes && use is Use.Read or Use.OptionalRead or Use.Changed);
            if (allowed && terms[index].Key == key)
                return block->Columns[index];
        }
        throw new EngineException(Code.InvalidArgument, $"the query does not {(writes ? "write" : "read")} {type}");
    }
}
