using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

/// <summary>The work of a parallel query, on one job's part of a block.</summary>
public delegate void BlockVisitor<TState>(Block block, TState state);

/// <summary>
/// One run of a query as jobs. It lies on the stack of the thread that waits for them, so it needs no allocation and
/// the collector does not move it.
/// </summary>
internal unsafe ref struct ParallelQuery
{
    private ReadOnlySpan<Term> terms;
    private TypeTable types;

    // The engine cannot call a generic method, so these two hide the type of the state.
    private void* work;
    private delegate*<void*, Block, void> perform;

    public static void Run<TState>(
        QueryId query,
        ReadOnlySpan<Term> terms,
        TypeTable types,
        TState state,
        BlockVisitor<TState> visit,
        int grain
    )
    {
        ArgumentNullException.ThrowIfNull(visit);
        ArgumentOutOfRangeException.ThrowIfNegative(grain);
        var work = new Work<TState>(visit, state);
        var run = new ParallelQuery
        {
            terms = terms,
            types = types,
            work = Unsafe.AsPointer(ref work),
            perform = &Perform<TState>,
        };
        delegate* unmanaged<void*, CBlock*, uint, uint, Code> visitRows = &VisitRows;
        Native.xg_ecs_query_run_jobs(query, (uint)grain, new(visitRows, Unsafe.AsPointer(ref run))).Check();
    }

    private static void Perform<TState>(void* work, Block block)
    {
        ref Work<TState> known = ref Unsafe.AsRef<Work<TState>>(work);
        known.Visit(block, known.State);
    }

    [UnmanagedCallersOnly]
    private static Code VisitRows(void* self, CBlock* whole, uint first, uint last)
    {
        try
        {
            Unsafe.AsRef<ParallelQuery>(self).Visit(whole, first, last);
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.Report(exception);
        }
    }

    /// <summary>Shows the rows as a block of their own.</summary>
    private readonly void Visit(CBlock* whole, uint first, uint last)
    {
        void** columns = stackalloc void*[Term.MaxCount];
        for (int term = 0; term < terms.Length; term++)
        {
            var column = (byte*)whole->Columns[term];
            columns[term] = column == null ? null : column + (nuint)first * types[terms[term].Key].Info->Size;
        }
        var part = new CBlock
        {
            Columns = columns,
            Entities = whole->Entities + first,
            Count = last - first,
        };
        perform(work, new(&part, terms));
    }

    private readonly record struct Work<TState>(BlockVisitor<TState> Visit, TState State);
}
