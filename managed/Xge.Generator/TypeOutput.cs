using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>What is generated for one type.</summary>
internal sealed class TypeOutput(INamedTypeSymbol type, Shapes shapes)
{
    public INamedTypeSymbol Type { get; } = type;
    public Shapes Shapes { get; } = shapes;

    /// <summary>The other part of the partial type, and the interface that it adds.</summary>
    public CodeText Members { get; } = new();
    public string? Interface { get; private set; }

    /// <summary>Expressions for TypeModels.</summary>
    public List<string> Models { get; } = [];

    /// <summary>Stored members whose types allow a null, which the engine does not keep.</summary>
    public List<ISymbol> Nullables { get; } = [];

    public string QuotedName => CodeText.Quote(Type.EngineName());
    public string Formerly => $"Formerly = {CodeText.Quote(Type.FormerNames())}";

    public void Implement(string named)
    {
        Interface = "global::Xge." + named;
        Members.Line($"static ulong global::Xge.INamed.Key => {Symbols.KeyOf(Type.EngineName())};");
    }
}
