using System.ComponentModel;
using System.Runtime.InteropServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

/// <summary>
/// The unit that a game is organised in. Keep its state in components and in members marked
/// <see cref="FieldAttribute"/>: a load or a rewind sets those, and cancels its tasks. After a reload it is a new
/// object, whose Init runs again. An exception disables it until the next reload.
/// </summary>
public abstract unsafe partial class ScriptModule
{
    private readonly List<Query> queries = [];
    private readonly List<Observer> observers = [];
    private ScriptHost? host;

    public ScriptId Id { get; private set; }

    public ScriptId ParentId => InfoOf(Id).Parent;
    public Entities Entities => Host.Entities;
    public Pools Pools => Host.Pools;

    /// <summary>The simulation's entities. In a local module, <see cref="Entities"/> are the local ones.</summary>
    protected SharedEntities SharedEntities => Host.Shared;

    /// <summary>The module's own seeded stream, which snapshots hold.</summary>
    protected ref RandomStream Random => ref *Native.xg_script_random(Scripts, Id);

    private ScriptHost Host =>
        Id != ScriptId.None
            ? host!
            : throw new InvalidOperationException(
                $"{GetType()} is not in the tree: use the engine from Init on, not in a constructor or after Shutdown"
            );

    private ScriptEngineId Scripts => Host.Context.Scripts;

    /// <summary>Runs on the Main domain, after the parent's, with handlers connected and systems injected.</summary>
    protected virtual void Init() { }

    protected virtual void Update(float dt) { }

    /// <summary>
    /// Once a frame, on the Main domain, this far towards the next tick. It must not change the simulation.
    /// </summary>
    protected virtual void Draw(float blend) { }

    /// <summary>Runs if Init succeeded, after the children's.</summary>
    protected virtual void Shutdown() { }

    /// <summary>Runs its Init at once on Main. Elsewhere it waits for the end of the group, and returns None.</summary>
    protected ScriptId AddChild(ScriptModule module, string name = "")
    {
        if (module.host != null)
            throw new EngineException(Code.InvalidState, $"this {module.GetType()} has been added before");
        Host.Adopt(module);
        return AddChild(module.type!.Model.Name, name, Handles.Hold(module));
    }

    /// <summary>The same for a module or ECS system of any language, by its qualified name.</summary>
    protected ScriptId AddChild(string typeName, string name = "") => AddChild(typeName, name, null);

    /// <summary>With its subtree and their systems. A failure is logged, and gives false.</summary>
    protected bool Remove(ScriptId module) => Native.xg_script_remove(Scripts, module) == Code.Ok;

    protected bool Move(ScriptId module, ScriptId newParent) =>
        Native.xg_script_move(Scripts, module, newParent) == Code.Ok;

    protected bool IsEnabled(ScriptId module) => InfoOf(module).State is ScriptState.Running or ScriptState.Starting;

    /// <summary>By a path such as "/game/hud" or "../hud". None if there is no such module.</summary>
    protected ScriptId Find(ReadOnlySpan<char> path)
    {
        using var text = new Utf8(path, stackalloc byte[Utf8.StackBytes]);
        return Native.xg_script_find(Scripts, Id, text.View);
    }

    /// <summary>Null unless it is a C# module of this type.</summary>
    protected T? GetModule<T>(ScriptId module)
        where T : ScriptModule => Host.Modules.GetValueOrDefault(module) as T;

    protected IEnumerable<ScriptId> ChildrenOf(ScriptId module)
    {
        List<ScriptId> children = [];
        for (ScriptId at = InfoOf(module).FirstChild; at != ScriptId.None; at = InfoOf(at).NextSibling)
            children.Add(at);
        return children;
    }

    /// <summary>
    /// Make it once, in Init. Only a query with a Changed term needs this; see <see cref="Entities.Blocks"/>.
    /// </summary>
    protected Query CreateQuery(params ReadOnlySpan<Term> terms)
    {
        queries.Add(new(Entities.CreateQuery(terms), terms.ToArray(), Host.Types));
        return queries[^1];
    }

    /// <summary>
    /// Hears when a component is added, changed or removed. Make it once, in Init; it ends with the module.
    /// </summary>
    protected Observer Observe<T>(Events events = Events.All)
        where T : unmanaged, IComponent => Observe(Host.Types[T.Key].Info, events);

    /// <summary>The same for entities that are created (Added) and destroyed (Removed).</summary>
    protected Observer ObserveEntities(Events events = Events.All)
    {
        var entity = new CTypeInfo
        {
            Key = Native.EntityKey,
            Size = (uint)sizeof(Entity),
            Align = sizeof(uint),
        };
        return Observe(&entity, events);
    }

    /// <summary>
    /// Modules off the Main domain take turns when these say that they would collide. Call them in Init.
    /// </summary>
    protected void Reads<T>()
        where T : INamed => DeclareAccess(T.Key, writes: false);

    protected void Writes<T>()
        where T : INamed => DeclareAccess(T.Key, writes: true);

    /// <summary>
    /// Runs work on the Main domain: at once when called there, and otherwise after the group has joined.
    /// </summary>
    protected void Defer(Action work)
    {
        var function = new CFunction((delegate* unmanaged<void*, Code>)&RunDeferred, new Deferred(this, work));
        Native.xg_scripts_defer(Scripts, &function);
        function.DestroyIfKept();
    }

    /// <summary>Generated: fills injected fields, and adds handlers.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    protected virtual void ConnectMembers() { }

    private Observer Observe(CTypeInfo* type, Events events)
    {
        observers.Add(Entities.CreateObserver(type, events));
        return observers[^1];
    }

    private void DeclareAccess(ulong key, bool writes) =>
        Native.xg_script_declare_access(Scripts, Id, Host.Types[key].Info->Name, writes).Check();

    private CScriptInfo InfoOf(ScriptId module)
    {
        CScriptInfo info = default;
        Native.xg_script_info(Scripts, module, &info);
        return info;
    }

    private ScriptId AddChild(string typeName, string name, void* instance)
    {
        using var typeText = new Utf8(typeName, stackalloc byte[Utf8.StackBytes]);
        using var nameText = new Utf8(name, stackalloc byte[Utf8.StackBytes]);
        var desc = new CScriptDesc
        {
            Parent = Id,
            Name = nameText.View,
            TypeName = typeText.View,
            Instance = instance,
        };
        ScriptId added;
        Native.xg_script_add(Scripts, &desc, &added).Check();
        return added;
    }

    [UnmanagedCallersOnly]
    private static Code RunDeferred(void* self)
    {
        var (module, work) = Handles.Get<Deferred>(self);
        try
        {
            using var turn = new Turn(module);
            if (module.Id != ScriptId.None)
                work();
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.Report(exception);
        }
    }

    private sealed record Deferred(ScriptModule Module, Action Work);
}

/// <summary>
/// A module whose Update is generated: it runs each <see cref="ForEachAttribute"/> method in the order written, and
/// declares what they read and write. Any language can add it by name.
/// </summary>
public abstract class EcsSystem : ScriptModule;
