using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>An entity whose components are known by type, and its fluent factory.</summary>
internal static class EntityWriter
{
    public static void Write(TypeOutput output)
    {
        var (type, code) = (output.Type, output.Members);
        List<ITypeSymbol> components =
        [
            .. type.Attributes("EntityComponent").SelectMany(Symbols.Items).OfType<ITypeSymbol>(),
        ];
        if (components.Find(component => !component.Has("Component")) is { } other)
            throw new Problem(type, $"{other.Name}, in the [EntityComponent] of {type.Name}, is not a component");
        if (components.Count == 0 || components.DistinctBy(component => component.Name).Count() != components.Count)
            throw new Problem(type, $"{type.Name} needs at least one component, and no two of the same name");
        string self = type.CSharp();

        code.Line("private readonly global::Xge.Entities xgEntities;");
        code.Line(
            $"private {type.Identifier()}(global::Xge.Entities entities, global::Xge.Entity id) => (xgEntities, "
                + "Id) = (entities, id);"
        );
        code.Line("public global::Xge.Entity Id { get; }");
        foreach (ITypeSymbol component in components)
            code.Line(
                $"{Access(component)} readonly ref {component.CSharp()} {component.Identifier()} => "
                    + $"ref xgEntities.Get<{component.CSharp()}>(Id);"
            );
        code.Line($"public static implicit operator global::Xge.Entity({self} entity) => entity.Id;");
        code.Line("/// <summary>Begins with each component at its default. Nothing is made until Build.</summary>");
        code.Line("public static Builder Create(global::Xge.Entities entities) => new(entities);");
        code.Line("/// <summary>Null unless the entity is alive and has every component.</summary>");
        code.Line($"public static {self}? From(global::Xge.Entities entities, global::Xge.Entity id) =>");
        code.Line(
            $"    {string.Join(" && ", components.Select(component => $"entities.Has<{component.CSharp()}>(id)"))} ? "
                + $"new {self}(entities, id) : ({self}?)null;"
        );

        using var builder = code.Open("public struct Builder(global::Xge.Entities entities)");
        foreach (var (index, component) in components.Index())
        {
            code.Line($"private {component.CSharp()} part{index} = {StructDefaults.Of(component)};");
            code.Line(
                $"{Access(component)} readonly Builder With{component.Name}(in {component.CSharp()} value) => "
                    + $"this with {{ part{index} = value }};"
            );
        }
        using var build = code.Open($"public readonly {self} Build()");
        code.Line("Builder parts = this;");
        code.Line(
            "return new(entities, entities.Create(1, "
                + $"[{CodeText.List(components.Select(component => Symbols.KeyOf(component.EngineName())))}], "
                + $"[{CodeText.List(components.Select((_, index) => $"(nint)(&parts.part{index})"))}])[0]);"
        );
    }

    private static string Access(ITypeSymbol component) =>
        component.DeclaredAccessibility == Accessibility.Public ? "public" : "internal";
}
