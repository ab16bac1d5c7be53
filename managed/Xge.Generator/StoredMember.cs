using System.Globalization;
using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>A field, or the field behind a property, that the engine stores.</summary>
/// <param name="Declared">What the user wrote, which has the attributes.</param>
internal sealed record StoredMember(IFieldSymbol Field, ISymbol Declared, Shape Shape)
{
    /// <summary>A variable, inside the type that declares it.</summary>
    public string Variable =>
        Field.AssociatedSymbol != null
            ? $"{Accessor}({(Field.ContainingType.IsValueType ? "ref Unsafe.AsRef(in this)" : "this")})"
        : Field.IsReadOnly ? $"Unsafe.AsRef(in this.{Field.Identifier()})"
        : $"this.{Field.Identifier()}";

    private string Accessor => "FieldBehind" + Declared.Name;

    /// <summary>Every field of a struct; of a class, those marked. Inherited ones are not included.</summary>
    public static List<StoredMember> In(INamedTypeSymbol type, Shapes shapes)
    {
        List<StoredMember> members = [];
        foreach (ISymbol member in type.GetMembers())
        {
            if (
                member is IFieldSymbol { IsStatic: false } field
                && Declaration(field) is var declared
                && (type.IsValueType || declared.Has("Field"))
            )
                members.Add(new(field, declared, shapes.Of(field.Type, declared)));
        }
        foreach (ISymbol member in type.GetMembers().Where(member => member.Has("Field")))
        {
            if (!members.Exists(stored => SymbolEqualityComparer.Default.Equals(stored.Declared, member)))
                throw new Problem(
                    member,
                    $"{member.Name} cannot be a [Field]: it is static, or a property with no storage of its own"
                );
        }
        return members;
    }

    /// <param name="first">The index of the first, after those inherited.</param>
    public static void WriteCopying(TypeOutput output, List<StoredMember> members, int first)
    {
        var (type, code) = (output.Type, output.Members);
        output.Nullables.AddRange(
            members.Where(member => AllowsNull(member.Field.Type)).Select(member => member.Declared)
        );
        foreach (StoredMember member in members.Where(member => member.Field.AssociatedSymbol != null))
        {
            code.Line($"[UnsafeAccessor(UnsafeAccessorKind.Field, Name = {CodeText.Quote(member.Field.Name)})]");
            code.Line(
                $"private static extern ref {member.Shape.CSharp} "
                    + $"{member.Accessor}({(type.IsValueType ? "ref " : "")}{type.CSharp()} self);"
            );
        }
        if (members.Exists(member => member.Shape is not PlainShape))
            WriteSettling(code, type, members);
        foreach (string method in new[] { "StoreFields", "LoadFields" })
        {
            code.Line(CodeText.Hidden);
            using var body = code.Open(
                $"public {(type.IsValueType ? "" : "override ")}void {method}(NativeFields xgFields)"
            );
            if (first > 0)
                code.Line($"base.{method}(xgFields);");
            foreach (var (index, member) in members.Index())
            {
                if (method == "StoreFields")
                    member.Shape.Store(code, member.Variable, $"xgFields[{first + index}]");
                else
                    member.Shape.Load(code, member.Variable, $"xgFields[{first + index}]");
            }
        }
    }

    /// <summary>An expression for a FieldModel.</summary>
    public static string Model(ISymbol declared, Shape shape, string offset = "", uint extraFlags = 0)
    {
        AttributeData? field = declared.Attribute("Field");
        List<string> settings = [];
        if (offset != "")
            settings.Add($"Offset = {offset}");
        if (((field.First() as uint? ?? 0) | extraFlags) is not 0 and var flags)
            settings.Add($"Flags = (global::Xge.FieldFlags){flags}");
        if (field.Named("Min") != null || field.Named("Max") != null)
            settings.Add(
                $"Min = {Number(field.Named("Min") ?? double.MinValue)}, "
                    + $"Max = {Number(field.Named("Max") ?? double.MaxValue)}"
            );
        if (field.Named("Quantum") is { } quantum)
            settings.Add($"Quantum = {Number(quantum)}");
        if (field.Named("Tooltip") is string tooltip)
            settings.Add($"Tooltip = {CodeText.Quote(tooltip)}");
        if (declared.FormerNames() is not "" and var former)
            settings.Add($"Formerly = {CodeText.Quote(former)}");
        return $"new({CodeText.Quote(declared.EngineName())}, "
            + $"{CodeText.Quote(shape.Engine)}) {{ {CodeText.List(settings)} }}";
    }

    /// <summary>That of a struct says whether it has changed, for a caller that gave it a copy.</summary>
    private static void WriteSettling(CodeText code, INamedTypeSymbol type, List<StoredMember> members)
    {
        code.Line(CodeText.Hidden);
        using var body = code.Open($"public {(type.IsValueType ? "bool" : "override void")} SettleFields()");
        code.Line("bool xgChanged = false;");
        foreach (StoredMember member in members)
            member.Shape.Settle(code, member.Variable, "xgChanged");
        code.Line(type.IsValueType ? "return xgChanged;" : "base.SettleFields();");
    }

    private static bool AllowsNull(ITypeSymbol type) =>
        type switch
        {
            { IsValueType: true } => false,
            { NullableAnnotation: NullableAnnotation.Annotated } => true,
            IArrayTypeSymbol array => AllowsNull(array.ElementType),
            _ => type is INamedTypeSymbol generic && generic.TypeArguments.Any(AllowsNull),
        };

    private static string Number(object value) =>
        Math.Clamp((double)value, double.MinValue, double.MaxValue).ToString("R", CultureInfo.InvariantCulture) + "d";

    /// <summary>A positional record's attributes land on its constructor's parameters.</summary>
    private static ISymbol Declaration(IFieldSymbol field)
    {
        if (field.AssociatedSymbol is not { } property)
            return field;
        return field
            .ContainingType.InstanceConstructors.SelectMany(constructor => constructor.Parameters)
            .FirstOrDefault(parameter =>
                parameter.Locations.SequenceEqual(property.Locations) && parameter.GetAttributes().Length > 0
            )
            ?? property;
    }
}
