using System.Globalization;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Xge.Generator;

/// <summary>Gathers the generated part of every type, and XgeTypes, which describes them all to the host.</summary>
internal sealed class AssemblyWriter(Problems problems)
{
    private readonly CodeText code = new();
    private readonly Shapes shapes = new();
    private readonly List<string> models = [];

    public void Add(INamedTypeSymbol type)
    {
        try
        {
            var output = new TypeOutput(type, shapes);
            Generate(output);
            if (output.Models.Count > 0)
                CheckNameable(type);
            if (!output.Members.IsEmpty)
                WritePart(output);
            models.AddRange(output.Models);
            output.Nullables.ForEach(problems.WarnOfNull);
        }
        catch (Problem problem)
        {
            problems.Report(problem);
        }
    }

    public string Finish(bool isGame)
    {
        using (code.Open("internal static unsafe class XgeTypes"))
        {
            code.Line("public static TypeModel[] Describe() =>");
            code.Line("[");
            foreach (string model in shapes.Enums.Select(EnumModel).Concat(models))
                code.Line($"    {model},");
            code.Line("];");
            if (isGame)
            {
                code.Line("[UnmanagedCallersOnly(EntryPoint = \"xg_csharp_create\")]");
                code.Line(
                    "private static int Create(uint version, nint context, nint host) => ScriptHost.Create(version, "
                        + "context, host, Describe);"
                );
            }
        }
        return CodeText.Header + code;
    }

    private static void Generate(TypeOutput output)
    {
        INamedTypeSymbol type = output.Type;
        bool isSdkBase = type.IsAbstract && type.ContainingAssembly.Name == Symbols.Sdk;
        bool isModule = type.DerivesFrom("ScriptModule"),
            isSystem = type.DerivesFrom("ScopedSystem");
        if (isSdkBase)
            return;

        if (type.IsReflected())
            StructWriter.Write(output);
        else if (type.Has("EntityComponent"))
            EntityWriter.Write(output);
        else if (isModule)
            ModuleWriter.Write(output);
        else if (isSystem)
            SystemWriter.WriteScoped(output);
        else if (type.DerivesFrom("ForeignSystem"))
            SystemWriter.WriteForeign(output);
        else if (type.Attribute("Foreign").First() is ulong hash)
            output.Models.Add($"new ForeignModel({output.QuotedName}, {hash}UL, null)");

        foreach (IMethodSymbol method in type.MethodsWith("ForEach"))
            new QueryWriter(method).Write(output.Members, hasEntities: isModule || isSystem);

        Refuse(
            type,
            "Field",
            !isModule && !isSystem && !type.IsReflected(),
            "a module, a system, or a struct marked [Component], [Message] or [Reflected]"
        );
        Refuse(type, "Method", !isModule && !isSystem && !type.DerivesFrom("ForeignSystem"), "a system or a module");
        foreach (string attribute in new[] { "OnMessage", "Inject", "Rpc" })
            Refuse(type, attribute, !isModule, "a module");
    }

    /// <summary>An attribute that nothing would read is a mistake.</summary>
    private static void Refuse(INamedTypeSymbol type, string attribute, bool misplaced, string home)
    {
        if (misplaced && type.GetMembers().FirstOrDefault(member => member.Has(attribute)) is { } member)
            throw new Problem(member, $"[{attribute}] belongs in {home}, which {type.Name} is not");
    }

    private static void CheckNameable(INamedTypeSymbol type)
    {
        for (INamedTypeSymbol? at = type; at != null; at = at.ContainingType)
        {
            if (at.Arity > 0)
                throw new Problem(type, $"the engine knows {type.Name} by one name, so it cannot be generic");
            if (at.DeclaredAccessibility is not (Accessibility.Public or Accessibility.Internal) || at.IsFileLocal)
                throw new Problem(type, $"{at.Name} must be public or internal, for {type.Name} to be registered");
        }
    }

    private void WritePart(TypeOutput output)
    {
        List<INamedTypeSymbol> nesting = [];
        for (INamedTypeSymbol? at = output.Type; at != null; at = at.ContainingType)
            nesting.Insert(0, at);
        if (nesting.Find(type => !IsPartial(type)) is { } whole)
            throw new Problem(whole, $"{whole.Name} must be partial, so that code can be generated for it");

        Stack<CodeText.Braces> open = [];
        if (!output.Type.ContainingNamespace.IsGlobalNamespace)
            open.Push(code.Open($"namespace {output.Type.ContainingNamespace}"));
        foreach (INamedTypeSymbol type in nesting)
        {
            string kind = (type.IsRecord ? "record " : "") + (type.IsValueType ? "struct" : "class");
            string parameters =
                type.Arity > 0 ? $"<{CodeText.List(type.TypeParameters.Select(Symbols.Identifier))}>" : "";
            string bases =
                open.Count == nesting.Count - (type.ContainingNamespace.IsGlobalNamespace ? 1 : 0)
                && output.Interface != null
                    ? " : " + output.Interface
                    : "";
            open.Push(code.Open($"unsafe partial {kind} {type.Identifier()}{parameters}{bases}"));
        }
        code.Append(output.Members);
        foreach (CodeText.Braces braces in open)
            braces.Dispose();
    }

    private static bool IsPartial(INamedTypeSymbol type) =>
        type.DeclaringSyntaxReferences[0].GetSyntax() is TypeDeclarationSyntax declaration
        && declaration.Modifiers.Any(SyntaxKind.PartialKeyword);

    private string EnumModel(INamedTypeSymbol type)
    {
        IEnumerable<string> items = type.GetMembers()
            .OfType<IFieldSymbol>()
            .Select(item =>
                $"new({CodeText.Quote(item.EngineName())}, "
                    + $"unchecked((ulong)({Convert.ToString(item.ConstantValue ?? 0, CultureInfo.InvariantCulture)})), {CodeText.Quote(item.FormerNames())})"
            );
        bool isFlags = type.GetAttributes().Any(attribute => attribute.AttributeClass?.Name == "FlagsAttribute");
        return $"new EnumModel({CodeText.Quote(type.EngineName())}, "
            + $"\"{shapes.Of(type.EnumUnderlyingType!, type).Engine}\", "
            + $"{(isFlags ? "true" : "false")}, "
            + $"[{CodeText.List(items)}]) {{ Formerly = {CodeText.Quote(type.FormerNames())} }}";
    }
}
