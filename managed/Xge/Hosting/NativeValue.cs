// Reflected values in the engine's memory, for generated code that copies to and from them.
using System.Runtime.CompilerServices;
using Xge.Interop;

namespace Xge.Hosting;

public readonly unsafe struct NativeValue
{
    private readonly CTypeDesc* type;

    internal NativeValue(CTypeDesc* type, void* address)
    {
        this.type = type;
        Address = address;
    }

    public void* Address { get; }

    public NativeFields Fields => new(type->Fields.Items, (byte*)Address);

    /// <summary>Of an array.</summary>
    public int Count => (int)((CArray*)Address)->Count;

    public NativeValue this[int index]
    {
        get
        {
            CTypeDesc* element = type->Element.Resolve();
            return new(element, ((CArray*)Address)->Items + (nint)index * element->Size);
        }
    }

    /// <summary>Gives an array this many items, which the caller then overwrites.</summary>
    public void Resize(int count)
    {
        var array = (CArray*)Address;
        if (count == array->Count)
            return;
        CTypeDesc* element = type->Element.Resolve();
        Native.xg_object_destroy(type, array);
        *array = default;
        if (count == 0)
            return;
        array->Items = (byte*)Native.xg_memory_allocate((ulong)count * element->Size, element->Align);
        for (array->Capacity = count; array->Count < count; array->Count++)
            Native.xg_object_construct(element, this[(int)array->Count].Address).Check();
    }

    /// <summary>The same for a map or a set.</summary>
    public void ResizeMap(int count)
    {
        Native.xg_map_drop_index(Address);
        Resize(count);
    }

    /// <summary>Of a map or a set that has been copied to a Dictionary or a HashSet, where no key can repeat.</summary>
    public void WarnOfDroppedKeys(int kept, string place)
    {
        if (kept < Count)
            Log.Warning(
                $"{place} drops {Count - kept} of its {Count} entries, and keeps the first of each repeated key. "
                    + "Keys repeat when their entities are missing, since each of those becomes the null entity"
            );
    }

    public void StoreString(string? value)
    {
        using var text = new Utf8(value, stackalloc byte[Utf8.StackBytes]);
        var target = (CString*)Address;
        if (target->Text != null)
            target->Text[target->Length = 0] = 0;
        if (!string.IsNullOrEmpty(value))
            Native.xg_string_append(target, text.View);
    }

    /// <summary>
    /// Returns the old string if it still has the right contents, so that steady state allocates nothing.
    /// </summary>
    public string LoadString(string? old)
    {
        CStringView stored = ((CString*)Address)->View;
        using var text = new Utf8(old, stackalloc byte[Utf8.StackBytes]);
        return stored.Bytes.SequenceEqual(text.View.Bytes) ? old ?? "" : stored.ToString();
    }
}

public readonly unsafe struct NativeFields
{
    private readonly CFieldDesc* fields;
    private readonly byte* owner;

    internal NativeFields(CFieldDesc* fields, byte* owner)
    {
        this.fields = fields;
        this.owner = owner;
    }

    public NativeValue this[int index] => new(fields[index].Type, owner + fields[index].Offset);

    /// <summary>Where a field lies in its struct.</summary>
    public static int OffsetOf(void* owner, void* field) => (int)((byte*)field - (byte*)owner);
}

/// <summary>Owns a value that starts at the default of its type.</summary>
public readonly unsafe struct NativeObject : IDisposable
{
    private readonly CTypeDesc* type;

    internal NativeObject(CTypeDesc* type)
    {
        this.type = type;
        Value = new(type, Native.xg_memory_allocate(type->Size, type->Align));
        Code code = Native.xg_object_construct(type, Value.Address);
        if (code != Code.Ok)
            Native.xg_memory_free(Value.Address, type->Align);
        code.Check();
    }

    public NativeValue Value { get; }

    public void Dispose()
    {
        Native.xg_object_destroy(type, Value.Address);
        Native.xg_memory_free(Value.Address, type->Align);
    }
}

/// <summary>Another language's call to a <see cref="ScopedSystem"/>.</summary>
public readonly unsafe struct NativeCall
{
    private readonly CMethodDesc* method;
    private readonly void** arguments;
    private readonly void* result;

    internal NativeCall(CMethodDesc* method, void** arguments, void* result)
    {
        this.method = method;
        this.arguments = arguments;
        this.result = result;
    }

    public NativeValue this[int index] => new(method->Parameters.Items[index].Resolve(), arguments[index]);

    public bool WantsResult => result != null;
    public NativeValue Result => new(method->Result.Resolve(), result);
}

internal static unsafe class TypeRefs
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static CTypeDesc* Resolve(this in CTypeRef type) => type.Find != null ? type.Find() : type.Known;
}
