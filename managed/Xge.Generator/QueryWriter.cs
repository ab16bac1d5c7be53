using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>The loop around a [ForEach] method.</summary>
internal sealed class QueryWriter
{
    private readonly IMethodSymbol method;
    private readonly bool takesEntity;
    private readonly bool isParallel;
    private readonly int grain;

    public QueryWriter(IMethodSymbol method)
    {
        this.method = method;
        takesEntity = method.Parameters is [{ RefKind: RefKind.None } first, ..] && first.Type.IsSdk("Entity");
        foreach (IParameterSymbol parameter in method.Parameters.Skip(takesEntity ? 1 : 0))
            (
                parameter.RefKind is not (RefKind.None or RefKind.Out) && parameter.Type.Has("Component")
                    ? Components
                    : PassedOn
            ).Add(parameter);

        if (
            !method.ReturnsVoid
            || method.IsAsync
            || method.IsGenericMethod
            || PassedOn.Exists(parameter => parameter.RefKind == RefKind.Out)
        )
            throw new Problem(
                method,
                $"the [ForEach] method {method.Name} must return void, have no out parameter, "
                    + "and be neither async nor generic"
            );
        if (Components.Count == 0 && !method.Has("With"))
            throw new Problem(
                method,
                $"the [ForEach] method {method.Name} names no component: take one by ref or in, or add [With<T>]"
            );

        isParallel = method.Attribute("ForEach").Named("Parallel") is true;
        grain = method.Attribute("ForEach").Named("Grain") as int? ?? 0;
        if (grain < 0 || (grain > 0 && !isParallel))
            throw new Problem(method, $"the Grain of {method.Name} needs Parallel = true, and cannot be negative");
        if (isParallel && PassedOn.Find(CannotBeShared) is { } unshared)
            throw new Problem(
                unshared,
                $"the jobs of {method.Name} run at the same time and share {unshared.Name}, "
                    + "so it cannot be passed by ref, or be a span or a pointer"
            );
    }

    public List<IParameterSymbol> Components { get; } = [];
    public List<IParameterSymbol> PassedOn { get; } = [];

    /// <param name="hasEntities">Whether the type has a property of that name.</param>
    public void Write(CodeText code, bool hasEntities)
    {
        IEnumerable<string> Filters(string name) =>
            method.Attributes(name).Select(filter => $"{name}<{filter.AttributeClass!.TypeArguments[0].CSharp()}>");
        IEnumerable<string> terms = Components
            .Select(component => $"{(component.RefKind == RefKind.Ref ? "Write" : "Read")}<{component.Type.CSharp()}>")
            .Concat(Filters("With"))
            .Concat(Filters("Without"))
            .Select(term => $"global::Xge.Term.{term}()");
        IEnumerable<string> parameters = PassedOn.Select(Symbols.Declaration),
            arguments = PassedOn.Select(parameter => parameter.Passing() + parameter.Identifier());
        string rows = method.Name + "Rows",
            shared = method.IsStatic ? "static " : "";

        using (
            code.Open(
                hasEntities
                    ? $"{method.Access()} void {method.Name}All({CodeText.List(parameters)})"
                    : $"{method.Access()} {shared}void "
                        + $"{method.Name}All({CodeText.List(parameters.Prepend("global::Xge.Entities xgEntities"))})"
            )
        )
        {
            string blocks = $"{(hasEntities ? "Entities" : "xgEntities")}.Blocks({CodeText.List(terms)})";
            if (isParallel)
            {
                WriteParallelCall(code, blocks, rows);
            }
            else
            {
                code.Line($"foreach (var xgBlock in {blocks})");
                code.Line($"    {rows}({CodeText.List(arguments.Prepend("xgBlock"))});");
            }
        }

        // Outside the foreach's hidden try block, where the loop's variables could not stay in registers.
        code.Line("[MethodImpl(MethodImplOptions.NoInlining)]");
        using var body = code.Open(
            $"private {shared}void {rows}({CodeText.List(parameters.Prepend("in global::Xge.Block xgBlock"))})"
        );
        if (takesEntity)
            code.Line("var xgEntities = xgBlock.Entities;");
        foreach (var (index, component) in Components.Index())
            code.Line($"var xgColumn{index} = ({component.Type.CSharp()}*)xgBlock.Column({index});");
        string steps = string.Concat(Components.Index().Select(entry => Advance(entry.Index, entry.Item)));
        code.Line($"for (nint xgRow = 0, xgCount = xgBlock.Count; xgRow < xgCount; xgRow++{steps})");
        code.Line($"    {method.Identifier()}({CodeText.List(method.Parameters.Select(Argument))});");
    }

    private static bool CannotBeShared(IParameterSymbol parameter) =>
        parameter.RefKind == RefKind.Ref
        || parameter.Type is { IsRefLikeType: true } or { TypeKind: TypeKind.Pointer or TypeKind.FunctionPointer };

    /// <summary>The jobs get this object and the arguments in a tuple, since a closure would allocate.</summary>
    private void WriteParallelCall(CodeText code, string blocks, string rows)
    {
        List<string> shared = [method.IsStatic ? "0" : "this", .. PassedOn.Select(Symbols.Identifier)];
        if (shared.Count == 1)
            shared.Add("0"); // a tuple has at least two items
        IEnumerable<string> arguments = PassedOn.Select(
            (parameter, index) => $"{parameter.Passing()}xgShared.Item{index + 2}"
        );
        string owner = method.IsStatic ? "" : "xgShared.Item1.";
        string call = $"{owner}{rows}({CodeText.List(arguments.Prepend("xgBlock"))})";
        code.Line($"{blocks}.InParallel(({CodeText.List(shared)}), static (xgBlock, xgShared) => {call}, {grain});");
    }

    /// <summary>A component with no fields has no column to walk.</summary>
    private static string Advance(int index, IParameterSymbol component) =>
        component.Type.GetMembers().Any(member => member is IFieldSymbol { IsStatic: false })
            ? $", xgColumn{index}++"
            : "";

    private string Argument(IParameterSymbol parameter) =>
        takesEntity && parameter.Ordinal == 0
            ? "xgEntities[(int)xgRow]"
            : parameter.Passing()
                + (Components.IndexOf(parameter) is >= 0 and var index ? $"*xgColumn{index}" : parameter.Identifier());
}
