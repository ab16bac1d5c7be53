using System.ComponentModel;
using System.Runtime.CompilerServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

/// <summary>
/// A service that a module registers for its subtree. Snapshots and reloads keep its <see cref="FieldAttribute"/>
/// members, and other languages call its <see cref="MethodAttribute"/>s. If it is disposable, its scope disposes of it.
/// </summary>
public abstract class ScopedSystem
{
    internal ScriptModule? Owner { get; set; }
    internal NativeValue Stored { get; set; }

    protected Entities Entities => Registrar.Entities;
    protected Pools Pools => Registrar.Pools;

    private ScriptModule Registrar =>
        Owner ?? throw new InvalidOperationException($"{GetType()} has not been registered");

    /// <summary>Generated, as are the next three.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual void StoreFields(NativeFields fields) { }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual void LoadFields(NativeFields fields) { }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual void SettleFields() { }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual void InvokeMethod(int method, NativeCall call) { }
}

/// <summary>
/// A system of the engine or of another language, whose partial <see cref="MethodAttribute"/>s call the real one. It
/// must not be used after that one's scope has ended.
/// </summary>
public abstract unsafe class ForeignSystem
{
    private byte* self;
    private CMethodDesc** methods;
    private ForeignSystem? extension;

    internal ScriptHost Host { get; private set; } = null!;
    internal void* Address => self;

    internal ForeignSystem Bind(void* address, CMethodDesc** linked, ScriptHost host)
    {
        self = (byte*)address;
        methods = linked;
        Host = host;
        return this;
    }

    /// <summary>For generated code: the same system, with the methods that the project's plugins have added.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public T ExtendedBy<T>()
        where T : SystemExtension, new() =>
        extension as T ?? (T)(extension = new T().Bind(self, Host.Types[typeof(T)].Methods, Host));

    [EditorBrowsable(EditorBrowsableState.Never)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    protected void CallMethod(int method, void* arguments, void* result)
    {
        CMethodDesc* target = methods[method];
        target->Call(self + target->SelfOffset, (void**)arguments, result).Check();
    }

    [EditorBrowsable(EditorBrowsableState.Never)]
    protected NativeObject NewArgument(int method, int index) =>
        new(methods[method]->Parameters.Items[index].Resolve());

    [EditorBrowsable(EditorBrowsableState.Never)]
    protected NativeObject NewResult(int method) => new(methods[method]->Result.Resolve());
}

/// <summary>For generated code: the methods that a project's plugins add to one of the engine's systems.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public abstract class SystemExtension : ForeignSystem;
