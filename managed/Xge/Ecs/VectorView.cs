// .NET does not vectorise loops. These show a column's floats as vectors, of which the last may be partly filled, so a
// loop needs no tail of its own and cannot reach past the column. Lanes must not be mixed if the result is to be the
// same at every vector width.
//
// With AVX the indexers make no call, even for the last vector: a call would push the loop's vectors out of registers.
using System.Diagnostics.CodeAnalysis;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

namespace Xge;

public readonly ref struct ReadOnlyVectorView
{
    private readonly VectorView view;

    internal ReadOnlyVectorView(VectorView view) => this.view = view;

    public int Length => view.Length;

    /// <inheritdoc cref="VectorView.Whole"/>
    public ReadOnlySpan<Vector<float>> Whole => view.Whole;

    /// <summary>Lanes past the end read as zero.</summary>
    public Vector<float> this[int index]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => view[index];
    }
}

public readonly unsafe ref struct VectorView
{
    private const int PrefetchBytes = 2048;

    private readonly float* first;
    private readonly uint wholeVectors;
    private readonly int spareFloats;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal VectorView(float* column, nint floats)
    {
        first = column;
        wholeVectors = (uint)(floats / Vector<float>.Count);
        spareFloats = (int)(floats % Vector<float>.Count);
        Length = (int)wholeVectors + (spareFloats > 0 ? 1 : 0);
    }

    public int Length { get; }

    /// <summary>All but a last vector that is partly filled. It is quicker to loop over than the view.</summary>
    public Span<Vector<float>> Whole => new(first, (int)wholeVectors);

    private static bool CanMask => Avx2.IsSupported && Vector<float>.Count == Vector256<float>.Count;

    private Vector256<float> SpareLanes =>
        Vector256.LessThan(Vector256<int>.Indices, Vector256.Create(spareFloats)).AsSingle();

    /// <summary>Lanes past the end read as zero, and are not written.</summary>
    public Vector<float> this[int index]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            // Prefetching pays here, because the bounds checks keep the processor from reading ahead by itself.
            if (Sse.IsSupported)
                Sse.Prefetch0((byte*)At(index) + PrefetchBytes);
            if ((uint)index < wholeVectors)
                return Vector.Load(At(index));
            return CanMask ? Avx.MaskLoad(PartAt(index), SpareLanes).AsVector() : LoadLanes(PartAt(index), spareFloats);
        }
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if ((uint)index < wholeVectors)
                value.Store(At(index));
            else if (CanMask)
                Avx.MaskStore(PartAt(index), SpareLanes, value.AsVector256());
            else
                StoreLanes(PartAt(index), spareFloats, value);
        }
    }

    private static Vector<float> LoadLanes(float* part, int count)
    {
        Vector<float> value = default;
        for (int lane = 0; lane < count; lane++)
            value = value.WithElement(lane, part[lane]);
        return value;
    }

    private static void StoreLanes(float* part, int count, Vector<float> value)
    {
        for (int lane = 0; lane < count; lane++)
            part[lane] = value[lane];
    }

    [DoesNotReturn]
    private static void ThrowOutOfRange(int index) =>
        throw new ArgumentOutOfRangeException(nameof(index), index, "the column has no such vector");

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private float* At(int index) => first + (nuint)(uint)index * (nuint)Vector<float>.Count;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private float* PartAt(int index)
    {
        if ((uint)index >= (uint)Length)
            ThrowOutOfRange(index);
        return At(index);
    }
}
