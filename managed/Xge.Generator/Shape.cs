using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>A C# type as the engine knows it, and the code that copies it to and from a NativeValue.</summary>
internal abstract record Shape(string CSharp, string Engine)
{
    public abstract void Store(CodeText code, string value, string native);

    public abstract void Load(CodeText code, string variable, string native);

    /// <summary>Makes a variable what storing and loading it would, in place. See Settler for why.</summary>
    /// <param name="changed">A bool, which is set if the variable itself is written.</param>
    public virtual void Settle(CodeText code, string variable, string changed) { }

    /// <summary>Declares a variable, and loads it.</summary>
    public void LoadNew(CodeText code, string variable, string native)
    {
        code.Line($"{CSharp} {variable} = default;");
        Load(code, variable, native);
    }

    protected static void ReplaceNull(CodeText code, string variable, string empty, string changed) =>
        code.Line($"if ({variable} is null) {{ {variable} = {empty}; {changed} = true; }}");
}

/// <summary>The same bytes on both sides.</summary>
internal sealed record PlainShape(string CSharp, string Engine) : Shape(CSharp, Engine)
{
    public override void Store(CodeText code, string value, string native) =>
        code.Line($"*({CSharp}*){native}.Address = {value};");

    public override void Load(CodeText code, string variable, string native) =>
        code.Line($"{variable} = *({CSharp}*){native}.Address;");
}

internal sealed record StringShape() : Shape("string", "string")
{
    public override void Store(CodeText code, string value, string native) =>
        code.Line($"{native}.StoreString({value});");

    public override void Load(CodeText code, string variable, string native) =>
        code.Line($"{variable} = {native}.LoadString({variable});");

    public override void Settle(CodeText code, string variable, string changed) =>
        ReplaceNull(code, variable, "\"\"", changed);
}

/// <summary>A struct that holds strings or sequences.</summary>
internal sealed record CompositeShape(string CSharp, string Engine) : Shape(CSharp, Engine)
{
    public override void Store(CodeText code, string value, string native) =>
        code.Line($"{value}.StoreFields({native}.Fields);");

    public override void Load(CodeText code, string variable, string native) =>
        code.Line($"{variable}.LoadFields({native}.Fields);");

    public override void Settle(CodeText code, string variable, string changed) =>
        code.Line($"{changed} |= {variable}.SettleFields();");
}

/// <summary>An array or a List. Null counts as empty.</summary>
internal sealed record SequenceShape(string CSharp, Shape Item, bool IsArray) : Shape(CSharp, $"array<{Item.Engine}>")
{
    public override void Store(CodeText code, string value, string native)
    {
        using var block = code.Open();
        var (items, index) = Variables(code, value);
        code.Line($"{native}.Resize({items}.Length);");
        using (code.Open($"for (int {index} = 0; {index} < {items}.Length; {index}++)"))
            Item.Store(code, $"{items}[{index}]", $"{native}[{index}]");
    }

    public override void Load(CodeText code, string variable, string native)
    {
        using var block = code.Open();
        code.Line(
            IsArray
                ? $"if ({variable}?.Length != {native}.Count) global::System.Array.Resize(ref {variable}, "
                    + $"{native}.Count);"
                : $"CollectionsMarshal.SetCount({variable} ??= [], {native}.Count);"
        );
        var (items, index) = Variables(code, variable);
        using (code.Open($"for (int {index} = 0; {index} < {items}.Length; {index}++)"))
            Item.Load(code, $"{items}[{index}]", $"{native}[{index}]");
    }

    public override void Settle(CodeText code, string variable, string changed)
    {
        ReplaceNull(code, variable, "[]", changed);
        if (Item is PlainShape)
            return;
        using var block = code.Open();
        var (items, index) = Variables(code, variable);
        using (code.Open($"for (int {index} = 0; {index} < {items}.Length; {index}++)"))
            Item.Settle(code, $"{items}[{index}]", changed);
    }

    private (string Items, string Index) Variables(CodeText code, string value)
    {
        code.Line(
            $"global::System.Span<{Item.CSharp}> xgItems{code.Depth} = "
                + $"{(IsArray ? value : $"CollectionsMarshal.AsSpan({value})")};"
        );
        return ($"xgItems{code.Depth}", $"xgIndex{code.Depth}");
    }
}

/// <summary>Finds shapes, and notes the enums that they need defined.</summary>
internal sealed class Shapes
{
    /// <summary>The engine's names for the types that C# has keywords for.</summary>
    public static readonly IReadOnlyList<(string CSharp, string Engine, int Size)> Scalars =
    [
        ("bool", "bool", 1),
        ("float", "float", 4),
        ("double", "double", 8),
        ("sbyte", "int8", 1),
        ("short", "int16", 2),
        ("int", "int32", 4),
        ("long", "int64", 8),
        ("byte", "uint8", 1),
        ("ushort", "uint16", 2),
        ("uint", "uint32", 4),
        ("ulong", "uint64", 8),
    ];

    public List<INamedTypeSymbol> Enums { get; } = [];

    /// <param name="place">Gets the blame for a type that the engine cannot hold.</param>
    public Shape Of(ITypeSymbol type, ISymbol place)
    {
        string csharp = type.CSharp();
        if (type.SpecialType == SpecialType.System_String)
            return new StringShape();
        if (type is IArrayTypeSymbol { IsSZArray: true } array)
            return new SequenceShape(csharp, Of(array.ElementType, place), IsArray: true);
        if (type is INamedTypeSymbol { Name: "List", ContainingNamespace.Name: "Generic", TypeArguments: [var item] })
            return new SequenceShape(csharp, Of(item, place), IsArray: false);
        if (Keyed(type) is var (key, value))
            return new KeyedShape(
                csharp,
                KeyOf(key, place),
                value == null ? null : Of(value, place),
                $"{place.ContainingType?.Name}.{place.Name}"
            );
        if (type.IsReflected() && !type.IsUnmanagedType)
            return new CompositeShape(csharp, type.EngineName());
        return new PlainShape(csharp, PlainName(type, place));
    }

    /// <summary>The parts of a Dictionary or a HashSet.</summary>
    private static (ITypeSymbol Key, ITypeSymbol? Value)? Keyed(ITypeSymbol type) =>
        type is INamedTypeSymbol { Name: "Dictionary" or "HashSet", ContainingNamespace.Name: "Generic" } keyed
            ? (keyed.TypeArguments[0], keyed.TypeArguments.ElementAtOrDefault(1))
            : null;

    private Shape KeyOf(ITypeSymbol key, ISymbol place) =>
        Of(key, place) is (StringShape or PlainShape) and { Engine: not ("float" or "double") } shape
            ? shape
            : throw new Problem(
                place,
                $"{place.Name} has keys of the type {key.ToDisplayString()}. A key is a string, or an integer, enum, "
                    + "Text, Entity, ActorID or AssetRef, or a [Reflected] struct of these with no padding"
            );

    private string PlainName(ITypeSymbol type, ISymbol place)
    {
        string csharp = type.CSharp();
        if (Scalars.FirstOrDefault(scalar => scalar.CSharp == csharp).Engine is { } name)
            return name;
        if (type.IsSdk("Entity"))
            return "entity";
        if (type.IsSdk("ActorID"))
            return "actor";
        if (type.IsSdk("Text"))
            return "text";
        if (type is INamedTypeSymbol { TypeArguments: [var argument] })
        {
            if (type.IsSdk("AssetRef"))
                return argument.SpecialType == SpecialType.System_Object ? "asset" : $"asset<{argument.EngineName()}>";
            if (type.IsSdk("PoolList"))
                return $"list<{PlainName(argument, place)}>";
            if (type.IsSdk("PoolSet"))
                return $"poolset<{KeyOf(argument, place).Engine}>";
        }
        if (type.IsSdk("PoolMap") && type is INamedTypeSymbol { TypeArguments: [var key, var value] })
            return $"poolmap<{KeyOf(key, place).Engine},{PlainName(value, place)}>";
        if (type.IsUnmanagedType && InlineArray(type) is var (item, length))
            return $"{PlainName(item, place)}[{length}]";
        if (type is INamedTypeSymbol { TypeKind: TypeKind.Enum } choices)
        {
            if (type.Has("Foreign"))
                return type.EngineName();
            if (type.ContainingAssembly.Name == Symbols.Sdk)
                return PlainName(choices.EnumUnderlyingType!, place); // such as ScriptId
            if (!Enums.Contains(choices, SymbolEqualityComparer.Default))
                Enums.Add(choices);
            return type.EngineName();
        }
        if (type.IsReflected() && type.IsUnmanagedType)
            return type.EngineName();
        throw new Problem(
            place,
            $"{place.Name} is a {type.ToDisplayString()}, which the engine cannot store. It takes numbers, enums, "
                + "strings, Text, Entity, ActorID, AssetRef, its own structs, structs marked [Reflected], "
                + "[Component] or [Message], "
                + "and arrays, Lists, Dictionaries, HashSets, PoolLists, PoolMaps, PoolSets and inline arrays of these"
        );
    }

    public static (ITypeSymbol Item, int Length)? InlineArray(ITypeSymbol type) =>
        type.GetAttributes()
            .FirstOrDefault(attribute => attribute.AttributeClass?.Name == "InlineArrayAttribute")
            .First()
            is int length
        && type.GetMembers().OfType<IFieldSymbol>().FirstOrDefault(field => !field.IsStatic) is { } first
            ? (first.Type, length)
            : null;
}
