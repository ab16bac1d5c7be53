// What the source generator reads. Nothing looks at these at run time.
namespace Xge;

/// <summary>
/// A struct that entities and the world can hold. All its fields are stored, and none may be a reference.
/// </summary>
[AttributeUsage(AttributeTargets.Struct)]
public sealed class ComponentAttribute : Attribute
{
    /// <summary>Derived data: snapshots note who has it, and restore it to its default.</summary>
    public bool Transient { get; set; }
}

/// <summary>A struct that modules send. It may hold strings and lists, at the cost of copying them.</summary>
[AttributeUsage(AttributeTargets.Struct)]
public sealed class MessageAttribute : Attribute;

/// <summary>A struct that is only a field of others.</summary>
[AttributeUsage(AttributeTargets.Struct)]
public sealed class ReflectedAttribute : Attribute;

/// <summary>
/// Makes a member of a module or system part of the game's state: project.json sets it, and snapshots and reloads keep
/// it. On a member of a struct, which is stored anyway, it only adds to its description.
/// </summary>
[AttributeUsage(AttributeTargets.Field | AttributeTargets.Property | AttributeTargets.Parameter)]
public sealed class FieldAttribute(FieldFlags flags = FieldFlags.None) : Attribute
{
    public FieldFlags Flags { get; } = flags;

    /// <summary>What files may hold, both ends included.</summary>
    public double Min { get; set; }
    public double Max { get; set; }

    /// <summary>The step that a network may round to.</summary>
    public double Quantum { get; set; }
    public string Tooltip { get; set; } = "";
}

/// <summary>Earlier names of a type, field or enumerator, so that renaming it loses nothing.</summary>
[AttributeUsage(AttributeTargets.All)]
public sealed class FormerlyAttribute(params string[] names) : Attribute
{
    public IReadOnlyList<string> Names { get; } = names;
}

/// <summary>
/// What the engine calls it. By default Game.Health is "Game::Health", and a field MaxSpeed "maxSpeed".
/// </summary>
[AttributeUsage(AttributeTargets.All)]
public sealed class EngineNameAttribute(string name) : Attribute
{
    public string Name { get; } = name;
}

/// <summary>Input, Gameplay (the default), Animation, RenderPrep, Async, LateUpdate, or a group of your own.</summary>
[AttributeUsage(AttributeTargets.Class)]
public sealed class DispatchGroupAttribute(string name) : Attribute
{
    public string Name { get; } = name;

    /// <summary>Places a group of your own.</summary>
    public string After { get; set; } = "";
}

[AttributeUsage(AttributeTargets.Class)]
public sealed class ThreadDomainAttribute(ThreadDomain domain) : Attribute
{
    public ThreadDomain Domain { get; } = domain;
}

/// <summary>A module's method that takes a message, and optionally a <see cref="Delivery"/>.</summary>
[AttributeUsage(AttributeTargets.Method)]
public sealed class OnMessageAttribute : Attribute;

/// <summary>
/// For a module's method Fire, generates FireRpc, which calls it on other machines. Its first parameter is the Entity
/// that the call concerns, and a uint named caller is set to the calling player. FireRpc returns false when the
/// network refuses the call, and the log says why.
/// </summary>
/// <param name="flags">One of ToServer, ToOwner and ToAll; optionally with Unreliable and FromAnyone.</param>
[AttributeUsage(AttributeTargets.Method)]
public sealed class RpcAttribute(FieldFlags flags) : Attribute
{
    public FieldFlags Flags { get; } = flags;
}

/// <summary>
/// A module's field that gets the closest system of its type before Init. Only a nullable one may be missing.
/// </summary>
[AttributeUsage(AttributeTargets.Field)]
public sealed class InjectAttribute : Attribute;

/// <summary>
/// A method of a <see cref="ScopedSystem"/> that other languages may call, a partial method of a
/// <see cref="ForeignSystem"/> that calls them, or a module's method with no parameters that timers may call.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
public sealed class MethodAttribute : Attribute;

/// <summary>
/// For a method Move, generates MoveAll, which calls it for each entity that has its components: ref writes, in reads,
/// and a first parameter of type Entity names the row. MoveAll takes the other parameters, and passes them on.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
public sealed class ForEachAttribute : Attribute
{
    /// <summary>Spreads the rows over the worker pool, as <see cref="Blocks.InParallel"/> does.</summary>
    public bool Parallel { get; set; }

    /// <summary>About how many rows make one parallel job. With 0 the engine chooses.</summary>
    public int Grain { get; set; }
}

/// <summary>Narrows a <see cref="ForEachAttribute"/> to entities that have the component.</summary>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
public sealed class WithAttribute<T> : Attribute
    where T : unmanaged, IComponent;

/// <summary>Narrows a <see cref="ForEachAttribute"/> to entities that lack the component.</summary>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
public sealed class WithoutAttribute<T> : Attribute
    where T : unmanaged, IComponent;

/// <summary>Makes an empty struct an entity with a property for each component, and a fluent factory.</summary>
[AttributeUsage(AttributeTargets.Struct, AllowMultiple = true)]
public sealed class EntityComponentAttribute(params Type[] components) : Attribute
{
    public IReadOnlyList<Type> Components { get; } = components;
}
