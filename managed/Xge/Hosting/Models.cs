// A game's types as plain data, which generated code builds in place of reflection. A type is spelt as in
// `xge describe`: "float", "Game::Health", "array<entity>", "xg::Vec3[4]".
namespace Xge.Hosting;

public abstract record TypeModel(string Name)
{
    public string Formerly { get; init; } = "";
}

public sealed record EnumeratorModel(string Name, ulong Value, string Formerly);

public sealed record EnumModel(string Name, string Underlying, bool IsFlags, EnumeratorModel[] Enumerators)
    : TypeModel(Name);

public sealed record FieldModel(string Name, string Type)
{
    /// <summary>Where C# keeps it, in a struct that is not copied field by field.</summary>
    public int? Offset { get; init; }
    public FieldFlags Flags { get; init; }
    public double Min { get; init; }
    public double Max { get; init; }
    public double Quantum { get; init; }
    public string Tooltip { get; init; } = "";
    public string Formerly { get; init; } = "";
}

/// <param name="Result">Empty for none.</param>
public sealed record MethodModel(string Name, string Result, string[] Parameters, string ParameterNames);

/// <summary>A component, a message, a system, or the fields of a module.</summary>
public record StructModel(string Name, FieldModel[] Fields) : TypeModel(Name)
{
    /// <summary>In C#, for a struct that is not copied field by field.</summary>
    public int? Size { get; init; }
    public bool Transient { get; init; }
    public MethodModel[] Methods { get; init; } = [];
    public Action<NativeFields>? StoreDefaults { get; init; }

    /// <summary>Of a module or a system.</summary>
    public Type? Class { get; init; }

    /// <summary>Whether a module or a system has a string or a container in its fields, at any depth.</summary>
    public bool HoldsReferences { get; init; }

    /// <summary>Of a system whose constructor needs nothing.</summary>
    public Func<ScopedSystem>? CreateSystem { get; init; }
}

public sealed record ModuleModel(string Name, FieldModel[] Fields, Func<ScriptModule> Create)
    : StructModel(Name, Fields)
{
    public string Group { get; init; } = "Gameplay";
    public string GroupFollows { get; init; } = "";
    public ThreadDomain Domain { get; init; }
    public bool Draws { get; init; }
}

/// <summary>A type of the engine or of another language, as it was when its bindings were generated.</summary>
public sealed record ForeignModel(string Name, ulong LayoutHash, int? Size) : TypeModel(Name);

public sealed record ForeignSystemModel(string Name, MethodModel[] Methods, Func<ForeignSystem> Create)
    : TypeModel(Name);

/// <summary>Marks the bindings of a <see cref="ForeignModel"/>.</summary>
[AttributeUsage(AttributeTargets.Struct | AttributeTargets.Enum)]
public sealed class ForeignAttribute(ulong layoutHash) : Attribute
{
    public ulong LayoutHash { get; } = layoutHash;
}
