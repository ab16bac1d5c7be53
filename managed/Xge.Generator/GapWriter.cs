using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>CloseMapGaps, which finds each Dictionary and HashSet in a type's fields. See MapGaps for why.</summary>
internal static class GapWriter
{
    /// <summary>Of a module or a system, with what it inherits.</summary>
    public static bool HoldsMaps(INamedTypeSymbol type, Shapes shapes) =>
        type.Lineage().SelectMany(ancestor => StoredMember.In(ancestor, shapes)).Any(HoldsMaps);

    public static void Write(CodeText code, INamedTypeSymbol type, List<StoredMember> members)
    {
        if (!members.Exists(HoldsMaps))
            return;
        code.Line(CodeText.Hidden);
        using var body = code.Open($"public {(type.IsValueType ? "" : "override ")}void CloseMapGaps()");
        if (!type.IsValueType)
            code.Line("base.CloseMapGaps();");
        foreach (StoredMember member in members.Where(HoldsMaps))
            Write(code, member.Field.Type, member.Variable);
    }

    private static void Write(CodeText code, ITypeSymbol type, string value)
    {
        if (Shapes.Keyed(type) != null)
            code.Line($"MapGaps.Close({value});");
        else if (type.IsReflected())
            code.Line($"{value}.CloseMapGaps();");
        if (ItemOf(type) is not { } item || !HoldsMaps(item, []))
            return;
        string each = $"xgItem{code.Depth}";
        using (code.Open($"if ({value} != null) foreach (var {each} in {value})"))
            Write(code, item, Shapes.Keyed(type) != null ? $"{each}.Value" : each);
    }

    /// <summary>What an array or a List holds, or the values of a Dictionary.</summary>
    private static ITypeSymbol? ItemOf(ITypeSymbol type) =>
        type switch
        {
            IArrayTypeSymbol array => array.ElementType,
            INamedTypeSymbol { Name: "List", TypeArguments: [var item] } => item,
            _ => Shapes.Keyed(type)?.Value,
        };

    private static bool HoldsMaps(StoredMember member) => HoldsMaps(member.Field.Type, []);

    /// <param name="entered">A struct may hold a list of itself.</param>
    private static bool HoldsMaps(ITypeSymbol type, HashSet<string> entered)
    {
        if (Shapes.Keyed(type) != null)
            return true;
        if (ItemOf(type) is { } item)
            return HoldsMaps(item, entered);
        return type.IsReflected()
            && !type.IsUnmanagedType
            && entered.Add(type.CSharp())
            && type.GetMembers().OfType<IFieldSymbol>().Any(field => !field.IsStatic && HoldsMaps(field.Type, entered));
    }
}
