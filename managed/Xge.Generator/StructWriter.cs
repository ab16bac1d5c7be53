using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>Components, messages and the structs inside them.</summary>
internal static class StructWriter
{
    public static void Write(TypeOutput output)
    {
        var (type, code) = (output.Type, output.Members);
        List<StoredMember> members = StoredMember.In(type, output.Shapes);
        AttributeData? component = type.Attribute("Component");
        if (component != null && members.Find(member => member.Shape is not PlainShape) is { } reference)
            throw new Problem(
                reference.Declared,
                $"a component is plain data, and {reference.Declared.Name} holds a reference: use Text for a string, "
                    + "PoolList for a list, PoolMap for a dictionary and PoolSet for a set"
            );

        output.Implement(
            component == null ? "IReflected"
            : IsFloats(type) ? "IFloats"
            : "IComponent"
        );
        if (component != null && members.Count == 0)
            code.Line("static bool global::Xge.IComponent.IsTag => true;");
        WriteConstructor(code, type, members);
        StoredMember.WriteCopying(output, members, 0);

        string size = type.IsUnmanagedType ? $"sizeof({type.CSharp()})" : "null";
        if (type.Attribute("Foreign").First() is ulong hash)
        {
            output.Models.Add($"new ForeignModel({output.QuotedName}, {hash}UL, {size})");
            return;
        }

        List<string> fields = [];
        foreach (var (index, member) in members.Index())
        {
            fields.Add(
                StoredMember.Model(
                    member.Declared,
                    member.Shape,
                    type.IsUnmanagedType ? $"default({type.CSharp()}).OffsetOfField({index})" : ""
                )
            );
        }
        if (type.IsUnmanagedType)
            WriteOffsets(code, members);
        output.Models.Add(
            $"new StructModel({output.QuotedName}, [{CodeText.List(fields)}]) {{ Size = {size}, {output.Formerly}, "
                + $"Transient = {(component.Named("Transient") is true ? "true" : "false")}, "
                + $"StoreDefaults = static fields => {StructDefaults.Of(type)}.StoreFields(fields) }}"
        );
    }

    /// <summary>It lets fields have initialisers, and gives a nested struct such as a Quat its own defaults.</summary>
    private static void WriteConstructor(CodeText code, INamedTypeSymbol type, List<StoredMember> members)
    {
        if (StructDefaults.DeclaresParameterless(type) || StructDefaults.Primary(type) != null)
            return;
        using var body = code.Open($"public {type.Identifier()}()");
        foreach (StoredMember member in members)
        {
            if (StructDefaults.InitializerOf(member.Declared) == null && member.Field.Type.IsReflected())
                code.Line($"this.{member.Declared.Identifier()} = {StructDefaults.Of(member.Field.Type)};");
        }
    }

    private static void WriteOffsets(CodeText code, List<StoredMember> members)
    {
        code.Line(CodeText.Hidden);
        using var body = code.Open("internal int OffsetOfField(int index)");
        foreach (var (index, member) in members.Index())
            code.Line(
                $"if (index == {index}) return NativeFields.OffsetOf(Unsafe.AsPointer(in this), "
                    + $"Unsafe.AsPointer(in {member.Variable}));"
            );
        code.Line("return -1;");
    }

    private static bool IsFloats(ITypeSymbol type, int depth = 0)
    {
        const int Deepest = 16; // a struct that contains itself is the compiler's to report
        if (type.SpecialType == SpecialType.System_Single)
            return true;
        if (depth > Deepest || !(type.IsReflected() || Shapes.InlineArray(type) != null))
            return false;
        if (type.GetAttributes().Any(attribute => attribute.AttributeClass?.Name == "StructLayoutAttribute"))
            return false;
        List<IFieldSymbol> fields = [.. type.GetMembers().OfType<IFieldSymbol>().Where(field => !field.IsStatic)];
        return fields.Count > 0 && fields.TrueForAll(field => IsFloats(field.Type, depth + 1));
    }
}
