using System.ComponentModel;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

/// <summary>
/// The world's entities and resources. While a query runs, creating, destroying, adding and removing wait for its end.
/// A reference to a component is good until the next such change.
/// </summary>
public sealed unsafe class Entities
{
    private readonly ScriptHost host;
    private readonly WorldId world;

    internal Entities(ScriptHost host, WorldId world)
    {
        this.host = host;
        this.world = world;
    }

    public int Count => (int)Native.xg_ecs_entity_count(world);

    /// <summary>An entity whose creation is waiting is not alive yet.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool IsAlive(Entity entity) => Native.xg_ecs_is_alive(world, entity);

    public Entity Create() => Create(1, [], [])[0];

    public Entity Create<A>(A a)
        where A : unmanaged, IComponent => Create(1, [A.Key], [(nint)(&a)])[0];

    public Entity Create<A, B>(A a, B b)
        where A : unmanaged, IComponent
        where B : unmanaged, IComponent => CreateMany(1, a, b)[0];

    public Entity Create<A, B, C>(A a, B b, C c)
        where A : unmanaged, IComponent
        where B : unmanaged, IComponent
        where C : unmanaged, IComponent => CreateMany(1, a, b, c)[0];

    /// <summary>Each gets a copy of the components. The result is good until the next structural change.</summary>
    public ReadOnlySpan<Entity> CreateMany<A>(int count, A a)
        where A : unmanaged, IComponent => Create(count, [A.Key], [(nint)(&a)]);

    public ReadOnlySpan<Entity> CreateMany<A, B>(int count, A a, B b)
        where A : unmanaged, IComponent
        where B : unmanaged, IComponent => Create(count, [A.Key, B.Key], [(nint)(&a), (nint)(&b)]);

    public ReadOnlySpan<Entity> CreateMany<A, B, C>(int count, A a, B b, C c)
        where A : unmanaged, IComponent
        where B : unmanaged, IComponent
        where C : unmanaged, IComponent => Create(count, [A.Key, B.Key, C.Key], [(nint)(&a), (nint)(&b), (nint)(&c)]);

    /// <summary>For generated factories: each value is the address of a component.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public ReadOnlySpan<Entity> Create(int count, scoped ReadOnlySpan<ulong> keys, scoped ReadOnlySpan<nint> values)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        CTypeInfo** types = stackalloc CTypeInfo*[keys.Length + 1];
        byte** columns = stackalloc byte*[keys.Length + 1];
        for (int index = 0; index < keys.Length; index++)
            types[index] = host.Types[keys[index]].Info;
        Entity* created;
        Native
            .xg_ecs_create_many(world, new((nint*)types, keys.Length), (uint)count, (void**)columns, &created)
            .Check();
        for (int index = 0; index < keys.Length; index++)
            for (nint row = 0; row < count; row++)
                Unsafe.CopyBlock(columns[index] + row * types[index]->Size, (void*)values[index], types[index]->Size);
        return new(created, count);
    }

    /// <summary>False if it was dead already.</summary>
    public bool Destroy(Entity entity) => Native.xg_ecs_destroy(world, entity) == Code.Ok;

    public void DestroyAll(params ReadOnlySpan<Term> terms) =>
        Native.xg_ecs_destroy_all(world, Translate(terms, stackalloc CTerm[Term.MaxCount])).Check();

    /// <summary>Replaces the value of a component that is already there. False for a dead entity.</summary>
    public bool Add<T>(Entity entity, T component)
        where T : unmanaged, IComponent =>
        Native.xg_ecs_add(world, entity, host.Types[T.Key].Info, &component) == Code.Ok;

    public bool Remove<T>(Entity entity)
        where T : unmanaged, IComponent => Native.xg_ecs_remove(world, entity, host.Types[T.Key].Info) == Code.Ok;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Has<T>(Entity entity)
        where T : unmanaged, IComponent => Native.xg_ecs_has(world, entity, host.Types[T.Key].Info);

    /// <summary>
    /// For writing, which counts as a change. It throws if the entity is dead or lacks the component.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref T Get<T>(Entity entity)
        where T : unmanaged, IComponent
    {
        var found = (T*)Native.xg_ecs_write(world, entity, host.Types[T.Key].Info);
        if (found == null)
            throw Missing(entity, T.Key);
        return ref *found;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref readonly T Read<T>(Entity entity)
        where T : unmanaged, IComponent
    {
        var found = (T*)Native.xg_ecs_read(world, entity, host.Types[T.Key].Info);
        if (found == null)
            throw Missing(entity, T.Key);
        return ref *found;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryRead<T>(Entity entity, out T component)
        where T : unmanaged, IComponent
    {
        var found = (T*)Native.xg_ecs_read(world, entity, host.Types[T.Key].Info);
        component = found == null ? default : *found;
        return found != null;
    }

    /// <summary>The world's single object of this type, which is made on first request.</summary>
    public ref T Resource<T>()
        where T : unmanaged, IComponent => ref *(T*)Resource(T.Key).Address;

    /// <summary>
    /// Copies a resource that holds strings or lists, such as AnimationEvents, reusing the copy's memory.
    /// </summary>
    public void ReadResource<T>(ref T copy)
        where T : struct, IReflected => copy.LoadFields(Resource(T.Key).Fields);

    /// <summary>The entities that match, as blocks of columns.</summary>
    public Blocks Blocks([UnscopedRef] params ReadOnlySpan<Term> terms) => new(Shared(terms), terms, host.Types);

    public int CountOf(params ReadOnlySpan<Term> terms) => (int)Native.xg_ecs_query_count(Shared(terms));

    /// <summary>Null while the world has none.</summary>
    internal T* FindResource<T>()
        where T : unmanaged, IComponent => (T*)Native.xg_ecs_resource_find(world, host.Types[T.Key].Info);

    /// <summary>A tick's length at the pace of the TimeScale, as the engine's own steps get it.</summary>
    internal float Scaled(float seconds)
    {
        const float LongestStep = 1;
        var scale = (TimeScale*)Native.xg_ecs_resource_find(world, host.Types[KeyOf<TimeScale>()].Info);
        if (scale == null)
            return seconds;
        return scale->Value > 0 ? MathF.Min(seconds * scale->Value, LongestStep) : 0;

        static ulong KeyOf<T>()
            where T : INamed => T.Key;
    }

    internal QueryId CreateQuery(ReadOnlySpan<Term> terms)
    {
        QueryId query;
        Native.xg_ecs_query_create(world, Translate(terms, stackalloc CTerm[Term.MaxCount]), &query).Check();
        return query;
    }

    internal Observer CreateObserver(CTypeInfo* type, Events events)
    {
        ObserverId observer;
        Native.xg_ecs_observer_create(world, type, events, null, &observer).Check();
        return new(observer);
    }

    private QueryId Shared(ReadOnlySpan<Term> terms)
    {
        QueryId query;
        Native.xg_ecs_query_shared(world, Translate(terms, stackalloc CTerm[Term.MaxCount]), &query).Check();
        return query;
    }

    private CSpan<CTerm> Translate(ReadOnlySpan<Term> terms, Span<CTerm> stack)
    {
        if (terms.Length > stack.Length)
            throw new EngineException(Code.LimitExceeded, $"a query has at most {stack.Length} terms");
        for (int index = 0; index < terms.Length; index++)
            stack[index] = new() { Type = host.Types[terms[index].Key].Info, Use = terms[index].Use };
        return new((CTerm*)Unsafe.AsPointer(ref stack[0]), terms.Length);
    }

    private NativeValue Resource(ulong key)
    {
        BoundType type = host.Types[key];
        if (type.Schema == null)
            throw new EngineException(Code.InvalidArgument, $"{type.Model.Name} cannot be a resource");
        void* resource;
        Native.xg_host_resource(host.Context.Id, type.Schema, &resource).Check();
        return new(type.Desc, resource);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private EngineException Missing(Entity entity, ulong key) =>
        IsAlive(entity)
            ? new(Code.NotFound, $"the entity {entity} has no {host.Types[key].Model.Name}")
            : new(
                Code.InvalidHandle,
                $"cannot get {host.Types[key].Model.Name}: the entity {entity} is not alive; "
                    + "it was destroyed, or made inside a query that has not ended"
            );
}
