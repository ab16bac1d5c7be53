using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using Xge.Interop;

namespace Xge.Hosting;

/// <summary>Where a game's code comes from. It has a running version and, during a reload, a spare one.</summary>
internal interface IGameCode : IDisposable
{
    TypeModel[] Types { get; }

    bool IsSource(string path) => false;

    /// <summary>Files and folders that are not in the project's.</summary>
    IEnumerable<string> OutsideSources => [];

    /// <summary>Makes the spare, on a thread of the engine's. A failure is an <see cref="EngineException"/>.</summary>
    void Build() { }
    void Swap() { }
    void Discard() { }
}

/// <summary>The C# side of one engine, under either runtime.</summary>
public sealed unsafe class ScriptHost
{
    private readonly IGameCode code;
    private TypeBinder? binder;

    internal readonly CHostContext Context;
    internal readonly Entities Entities;
    internal readonly SharedEntities Shared;
    internal readonly Pools Pools;
    internal readonly LentFields Lent = new();
    internal readonly Settler Settler = new();
    internal readonly ConcurrentDictionary<ScriptId, ScriptModule> Modules = [];

    /// <summary>By key and address: the game's own systems, and the proxies of others.</summary>
    internal readonly ConcurrentDictionary<(ulong, nint), object> Systems = [];
    internal TypeTable Types = new(0);

    private ScriptHost(CHostContext context, IGameCode code)
    {
        this.code = code;
        Context = context;
        Entities = new(this, context.World);
        Shared = new(new(this, Native.xg_simulation_world(context.Engine)));
        Pools = new(context.Pools);
    }

    /// <summary>What a native library's xg_csharp_create does.</summary>
    public static int Create(uint abiVersion, nint context, nint table, Func<TypeModel[]> types) =>
        (int)Create(abiVersion, (CHostContext*)context, (CCodeHost*)table, () => new FixedCode(types()));

    internal static Code Create(uint abiVersion, CHostContext* context, CCodeHost* table, Func<IGameCode> load)
    {
        try
        {
            if (abiVersion != Native.AbiVersion)
                throw new EngineException(
                    Code.VersionMismatch,
                    $"the C# was built for version {Native.AbiVersion} of the engine's interface, not {abiVersion}"
                );
            IGameCode code = load();
            table->Self = Handles.Hold(new ScriptHost(*context, code));
            table->Destroy = &Destroy;
            table->Declare = &Declare;
            table->Link = &Link;
            table->ForEachType = &ForEachType;
            table->Fingerprint = &Fingerprint;
            table->RegisterSystem = &RegisterSystem;
            table->Fork = &Fork;
            if (code is FixedCode)
                return Code.Ok;
            table->IsSource = &IsSource;
            table->ForEachOutsideSource = &ForEachOutsideSource;
            table->Build = &Build;
            table->Swap = &Swap;
            table->Discard = &Discard;
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.ReportBriefly(exception);
        }
    }

    internal ScriptModule Adopt(ScriptModule module)
    {
        module.Attach(this, Types[module.GetType()]);
        module.SettleFields();
        return module;
    }

    /// <summary>Drops everything that refers to a version of the game, so that it can be unloaded.</summary>
    private void Forget()
    {
        Systems.Clear();
        binder?.Dispose();
        binder = null;
        Types = new(0);
    }

    private static Code Guard(void* self, Action<ScriptHost> work)
    {
        try
        {
            work(Handles.Get<ScriptHost>(self));
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.ReportBriefly(exception);
        }
    }

    [UnmanagedCallersOnly]
    private static void Destroy(void* self)
    {
        Guard(self, static host =>
        {
            host.Forget();
            host.code.Dispose();
        });
        Handles.Release(self);
    }

    [UnmanagedCallersOnly]
    private static Code Declare(void* self) => Guard(self, static host =>
        {
            host.Forget();
            TypeModel[] models = [.. EngineTypes.All, .. host.code.Types];
            if (Array.Exists(models, model => model is StructModel { HoldsReferences: true }))
                Native.xg_host_call_before_ticks(host.Context.Id, &BeforeTick).Check();
            host.binder = new(host.Context, models);
            host.Types = host.binder.Types;
            host.binder.Declare(host);
        });

    [UnmanagedCallersOnly]
    private static Code BeforeTick(void* self) => Guard(self, static host =>
        {
            host.Lent.TakeBack();
            host.Settler.SettleAll();
        });

    [UnmanagedCallersOnly]
    private static Code Link(void* self) => Guard(self, static host => host.binder!.Link());

    [UnmanagedCallersOnly]
    private static void ForEachType(void* self, CFunctionRef visit)
    {
        IReadOnlyList<nint> types = Handles.Get<ScriptHost>(self).binder?.ModuleTypes ?? [];
        for (int index = 0; index < types.Count; index++)
            ((delegate* unmanaged<void*, nint, void>)visit.Call)(visit.User, types[index]);
    }

    [UnmanagedCallersOnly]
    private static ulong Fingerprint(void* self)
    {
        ulong fingerprint = 0;
        Guard(self, host =>
        {
            if (host.code.Types.OfType<ModuleModel>().FirstOrDefault()?.Class is { } module)
                fingerprint = BitConverter.ToUInt64(module.Module.ModuleVersionId.ToByteArray());
        });
        return fingerprint;
    }

    [UnmanagedCallersOnly]
    private static Code RegisterSystem(void* self, ScriptId module, CTypeSchema* type)
    {
        ulong key = type->Info.Key;
        return Guard(self, host =>
        {
            BoundType offered = host.Types[key];
            // A save names only the type that was offered, so with a subclass it could have been either.
            if (
                offered.Model is not StructModel { Class: { } declared, CreateSystem: { } create }
                || host.code.Types.Any(other => other is StructModel { Class: { } kin } && kin.IsSubclassOf(declared))
            )
                throw new EngineException(Code.Unsupported, $"{offered.Model.Name} cannot be made again");
            host.Modules[module].RegisterAgain(offered, create());
        });
    }

    [UnmanagedCallersOnly]
    private static Code Fork(void* self, CHostContext* context, CCodeHost* twin)
    {
        TypeModel[] types = Handles.Get<ScriptHost>(self).code.Types;
        return Create(Native.AbiVersion, context, twin, () => new FixedCode(types));
    }

    [UnmanagedCallersOnly]
    private static bool IsSource(void* self, CStringView path) =>
        Handles.Get<ScriptHost>(self).code.IsSource(path.ToString());

    [UnmanagedCallersOnly]
    private static void ForEachOutsideSource(void* self, CFunctionRef visit)
    {
        foreach (string path in Handles.Get<ScriptHost>(self).code.OutsideSources)
        {
            using Utf8 text = new(path, stack: []);
            ((delegate* unmanaged<void*, CStringView, void>)visit.Call)(visit.User, text.View);
        }
    }

    [UnmanagedCallersOnly]
    private static Code Build(void* self) => Guard(self, static host => host.code.Build());

    [UnmanagedCallersOnly]
    private static void Swap(void* self) => Guard(self, static host => host.code.Swap());

    [UnmanagedCallersOnly]
    private static void Discard(void* self) => Guard(self, static host => host.code.Discard());

    private sealed class FixedCode(TypeModel[] types) : IGameCode
    {
        public TypeModel[] Types => types;

        public void Dispose() { }
    }

    private static class EngineTypes
    {
        public static readonly TypeModel[] All = XgeTypes.Describe();
    }
}
