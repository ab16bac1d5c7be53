// The engine's calls into a module. No exception may leave them.
using System.ComponentModel;
using System.Runtime.InteropServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

public abstract unsafe partial class ScriptModule
{
    private BoundType? type;
    private NativeObject fields;
    private bool runsFree;

    internal bool IsLent { get; set; }

    /// <summary>Generated, as are the next two.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual void StoreFields(NativeFields fields) { }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual void LoadFields(NativeFields fields) { }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual void SettleFields() { }

    internal static CScriptType TableFor(ModuleModel model) =>
        new()
        {
            Size = (uint)sizeof(CScriptType),
            Domain = model.Domain,
            Create = &OnCreate,
            Destroy = &OnDestroy,
            Fields = &OnFields,
            Init = &OnInit,
            Update = &OnUpdate,
            Draw = model.Draws ? &OnDraw : null,
            Shutdown = &OnShutdown,
        };

    internal void Attach(ScriptHost owner, BoundType bound)
    {
        host = owner;
        type = bound;
        fields = new(bound.Desc);
        runsFree = bound.Model is ModuleModel { Group: "Async", Domain: not ThreadDomain.Main };
    }

    internal void StoreState() => StoreFields(fields.Value.Fields);

    internal void LoadState() => LoadFields(fields.Value.Fields);

    /// <summary>An Async module is outside the simulation, and may be running as a tick starts.</summary>
    private bool MustSettle(BoundType holder) => !runsFree && holder.Model is StructModel { HoldsReferences: true };

    private static Code Run(void* self, float argument, delegate*<ScriptModule, float, void> work)
    {
        try
        {
            ScriptModule module = Handles.Get<ScriptModule>(self);
            using var turn = new Turn(module);
            work(module, argument);
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.Report(exception);
        }
    }

    [UnmanagedCallersOnly]
    private static Code OnCreate(void* context, void** instance)
    {
        try
        {
            *instance = Handles.Hold(Handles.Get<Func<ScriptModule>>(context)());
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.Report(exception);
        }
    }

    [UnmanagedCallersOnly]
    private static void OnDestroy(void* self)
    {
        ScriptModule module = Handles.Get<ScriptModule>(self);
        Handles.Release(self);
        module.host!.Lent.TakeBack();
        module.WithdrawMethods();
        module.host.Modules.TryRemove(module.Id, out _);
        module.host.Settler.Forget(module);
        module.Id = ScriptId.None;
        module.tasks.Cancel();
        foreach (Query query in module.queries)
            Native.xg_ecs_query_destroy(query.Id);
        foreach (Observer observer in module.observers)
            Native.xg_ecs_observer_destroy(observer.Id);
        module.fields.Dispose();
    }

    [UnmanagedCallersOnly]
    private static void* OnFields(void* self)
    {
        ScriptModule module = Handles.Get<ScriptModule>(self);
        if (!module.runsFree || module.Id == ScriptId.None)
            module.host!.Lent.Lend(module);
        return module.fields.Value.Address;
    }

    [UnmanagedCallersOnly]
    private static Code OnInit(void* self, ScriptEngineId engine, ScriptId id)
    {
        Handles.Get<ScriptModule>(self).Id = id;
        return Run(self, 0, &Start);

        static void Start(ScriptModule module, float unused)
        {
            module.host!.Lent.TakeBack();
            module.host.Modules[module.Id] = module;
            if (module.MustSettle(module.type!))
                module.host.Settler.Watch(module, module.SettleFields);
            module.ConnectMembers();
            module.tasks.Start(Native.xg_scripts_jump_count(module.Scripts));
            SynchronizationContext.SetSynchronizationContext(module.tasks.OfInit); // until the turn ends
            module.Init();
            module.NoteTasksOfInit();
        }
    }

    [UnmanagedCallersOnly]
    private static Code OnUpdate(void* self, float dt)
    {
        return Run(self, dt, &Tick);

        static void Tick(ScriptModule module, float dt)
        {
            module.tasks.Resume(dt, module.host!.Entities);
            module.NoteTasksOfInit();
            module.Update(dt);
        }
    }

    [UnmanagedCallersOnly]
    private static Code OnDraw(void* self, float blend)
    {
        return Run(self, blend, &Show);

        static void Show(ScriptModule module, float blend) => module.Draw(blend);
    }

    [UnmanagedCallersOnly]
    private static Code OnShutdown(void* self)
    {
        return Run(self, 0, &Stop);

        static void Stop(ScriptModule module, float unused) => module.Shutdown();
    }

    /// <summary>While it lasts, the game's fields are up to date, and an await returns to this module.</summary>
    internal readonly ref struct Turn
    {
        private readonly SynchronizationContext? outer = SynchronizationContext.Current;

        public Turn(ScriptModule module)
        {
            // An Async module runs even between ticks, when the engine may be using what it has borrowed.
            if (!module.runsFree)
                module.host!.Lent.TakeBack();
            SynchronizationContext.SetSynchronizationContext(module.tasks.OfPlay);
        }

        public void Dispose() => SynchronizationContext.SetSynchronizationContext(outer);
    }
}
