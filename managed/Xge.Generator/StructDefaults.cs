using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Xge.Generator;

/// <summary>
/// What a struct's fields hold when a file leaves them out. That is `new T()`, except for a positional struct: C# gives
/// that one zeros, whatever its parameters and initialisers say, so its primary constructor is called.
/// </summary>
internal static class StructDefaults
{
    /// <summary>An expression.</summary>
    public static string Of(ITypeSymbol type, int depth = 0)
    {
        const int Deepest = 8; // a struct that contains itself is the compiler's to report
        IMethodSymbol? primary = depth <= Deepest && type is INamedTypeSymbol named ? Primary(named) : null;
        IEnumerable<string> arguments =
            primary != null && GivesDefaults(primary)
                ? primary.Parameters.Select(parameter => Argument(parameter, depth))
                : [];
        return $"new {type.CSharp()}({CodeText.List(arguments)})";
    }

    public static IMethodSymbol? Primary(INamedTypeSymbol type) =>
        type.InstanceConstructors.FirstOrDefault(constructor =>
            !constructor.IsImplicitlyDeclared && SyntaxOf(constructor) is TypeDeclarationSyntax
        );

    public static bool DeclaresParameterless(INamedTypeSymbol type) =>
        type.InstanceConstructors.Any(constructor => constructor is { IsImplicitlyDeclared: false, Parameters: [] });

    public static EqualsValueClauseSyntax? InitializerOf(ISymbol member) =>
        SyntaxOf(member) switch
        {
            VariableDeclaratorSyntax field => field.Initializer,
            PropertyDeclarationSyntax property => property.Initializer,
            _ => null,
        };

    private static SyntaxNode? SyntaxOf(ISymbol symbol) =>
        symbol.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax();

    /// <summary>It is not called without need, since an initialiser that computes may throw when given zeros.</summary>
    private static bool GivesDefaults(IMethodSymbol primary)
    {
        bool IsParameter(SyntaxToken token) => primary.Parameters.Any(parameter => parameter.Name == token.ValueText);
        bool HasOwnDefault(ISymbol member) =>
            !member.IsStatic && InitializerOf(member) is { } value && !value.DescendantTokens().Any(IsParameter);
        static bool HasDefault(IParameterSymbol parameter) =>
            parameter.HasExplicitDefaultValue
            || (parameter.Type.IsReflected() && parameter.Type.ContainingAssembly.Name != Symbols.Sdk);

        return !DeclaresParameterless(primary.ContainingType)
            && primary.Parameters.All(parameter => parameter.RefKind is RefKind.None or RefKind.In)
            && (primary.Parameters.Any(HasDefault) || primary.ContainingType.GetMembers().Any(HasOwnDefault));
    }

    private static string Argument(IParameterSymbol parameter, int depth)
    {
        ITypeSymbol type = parameter.Type;
        if (parameter.HasExplicitDefaultValue)
            return $"({type.CSharp()})({Literal(parameter.ExplicitDefaultValue)})";
        return type switch
        {
            { SpecialType: SpecialType.System_String } => "\"\"",
            IArrayTypeSymbol { IsSZArray: true } array => $"global::System.Array.Empty<{array.ElementType.CSharp()}>()",
            { Name: "List" or "Dictionary" or "HashSet", ContainingNamespace.Name: "Generic" } =>
                $"new {type.CSharp()}()",
            _ when type.IsReflected() => Of(type, depth + 1),
            _ => $"default({type.CSharp()})",
        };
    }

    private static string Literal(object? value) =>
        value switch
        {
            null => "default",
            // As bits, which is exact, and also spells infinities.
            float real => $"global::System.BitConverter.UInt32BitsToSingle({BitConverter.SingleToUInt32Bits(real)})",
            double real => $"global::System.BitConverter.UInt64BitsToDouble({BitConverter.DoubleToUInt64Bits(real)})",
            _ => SymbolDisplay.FormatPrimitive(value, quoteStrings: true, useHexadecimalNumbers: false)!,
        };
}
