using System.Runtime.InteropServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

public abstract unsafe partial class ScriptModule
{
    /// <summary>
    /// A JSON file under assets/, as a struct. Call it in Init, and keep the result in a member that is no
    /// <see cref="FieldAttribute"/>: it is then in no save, and Init runs again when --watch sees the file change. A
    /// file that is missing or does not fit throws an <see cref="EngineException"/> with each line and column.
    /// </summary>
    protected T LoadData<T>(ReadOnlySpan<char> file)
        where T : struct, IReflected => Load<T>(file, asRows: false)[0];

    /// <summary>The same for the rows of a CSV or TSV file, or the items of a JSON array.</summary>
    protected T[] LoadRows<T>(ReadOnlySpan<char> file)
        where T : struct, IReflected => [.. Load<T>(file, asRows: true)];

    private List<T> Load<T>(ReadOnlySpan<char> file, bool asRows)
        where T : struct, IReflected
    {
        using var name = new Utf8(file, stackalloc byte[Utf8.StackBytes]);
        BoundType type = Host.Types[T.Key];
        var request = new CDataRequest
        {
            Size = (uint)sizeof(CDataRequest),
            Engine = Host.Context.Engine,
            File = name.View,
            Type = type.Desc,
            AsRows = asRows,
        };
        List<T> values = [];
        Action<nint> take = address =>
        {
            T value = default;
            value.LoadFields(new NativeValue(type.Desc, (void*)address).Fields);
            values.Add(value);
        };
        void* held = Handles.Hold(take);
        Code code = Native.xg_data_load(&request, new((delegate* unmanaged<void*, nint, void>)&TakeData, held));
        Handles.Release(held);
        code.Check();
        return values;
    }

    [UnmanagedCallersOnly]
    private static void TakeData(void* take, nint value) => Handles.Get<Action<nint>>(take)(value);
}
