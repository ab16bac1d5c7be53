using System.Numerics;
using System.Runtime.CompilerServices;
using Xge.Interop;

namespace Xge.Hosting;

/// <summary>A C# type, and what one engine knows it as.</summary>
internal sealed unsafe class BoundType(TypeModel model, CTypeDesc* desc, CTypeInfo* info)
{
    public readonly ulong Key = info->Key;
    public readonly TypeModel Model = model;
    public readonly CTypeDesc* Desc = desc;
    public readonly CTypeInfo* Info = info;

    /// <summary>Null unless the type is in the engine's registry.</summary>
    public CTypeSchema* Schema;

    /// <summary>Of a foreign system, in the order of its model.</summary>
    public CMethodDesc** Methods;

    public bool IsTrivial => (Desc->Flags & TypeFlags.Trivial) != 0;
}

/// <summary>
/// Finds bound types by key. Keys are constants in generated code, so a lookup touches no static field, which would be
/// slow in a collectible assembly and wrong with two engines in one process.
/// </summary>
internal sealed class TypeTable
{
    private readonly BoundType?[] slots;
    private readonly Dictionary<Type, BoundType> byClass = [];

    public TypeTable(int capacity) => slots = new BoundType?[BitOperations.RoundUpToPowerOf2((uint)capacity * 4 + 1)];

    public BoundType this[ulong key]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => slots[(int)key & (slots.Length - 1)] is { } first && first.Key == key ? first : Search(key);
    }

    public BoundType this[Type type] =>
        byClass.GetValueOrDefault(type)
        ?? throw new EngineException(Code.NotFound, $"{type} is not a module or system of the game's own assembly");

    public void Add(BoundType type)
    {
        // An extension has the key of the system that it extends, so it is found only by its class.
        if (type.Model is ForeignSystemModel system && system.Create() is SystemExtension extension)
        {
            byClass[extension.GetType()] = type;
            return;
        }
        slots[SlotOf(type.Key)] = type;
        if (type.Model is StructModel { Class: { } declared })
            byClass[declared] = type;
    }

    private int SlotOf(ulong key)
    {
        int at = (int)key & (slots.Length - 1);
        while (slots[at] is { } taken && taken.Key != key)
            at = (at + 1) & (slots.Length - 1);
        return at;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private BoundType Search(ulong key) =>
        slots[SlotOf(key)]
        ?? throw new EngineException(
            Code.NotFound,
            "the engine lacks this type: it is of another assembly, or of a language that no longer declares it"
        );
}
