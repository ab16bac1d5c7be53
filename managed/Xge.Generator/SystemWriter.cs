using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>Calls between languages: into a system written in C#, and out to one that is not.</summary>
internal static class SystemWriter
{
    public static void WriteScoped(TypeOutput output)
    {
        var (type, code) = (output.Type, output.Members);
        output.Implement("ISystem");
        string fields = ModuleWriter.WriteFields(output);
        List<IMethodSymbol> inherited =
        [
            .. type.BaseType!.Lineage()
                .SelectMany(ancestor => ancestor.MethodsWith("Method"))
                .Where(method => !method.IsOverride),
        ];
        List<IMethodSymbol> own = [.. type.MethodsWith("Method").Where(method => !method.IsOverride)];
        if (own.Count > 0)
        {
            using var body = code.Open("public override void InvokeMethod(int xgMethod, NativeCall xgCall)");
            foreach (var (index, method) in own.Index())
                using (code.Open($"if (xgMethod == {inherited.Count + index})"))
                    Serve(code, method, output.Shapes);
            code.Line("base.InvokeMethod(xgMethod, xgCall);");
        }
        output.Models.Add(
            $"new StructModel({output.QuotedName}, {fields}) {{ {ModuleWriter.Settings(output)}, "
                + (ModuleWriter.CanConstruct(type) ? $"CreateSystem = static () => new {type.CSharp()}(), " : "")
                + $"Methods = {Models(inherited.Concat(own), output.Shapes)} }}"
        );
    }

    public static void WriteForeign(TypeOutput output)
    {
        output.Implement("ISystem");
        List<IMethodSymbol> methods = [.. output.Type.MethodsWith("Method")];
        foreach (var (index, method) in methods.Index())
            Forward(output.Members, index, method, output.Shapes);
        output.Models.Add(
            $"new ForeignSystemModel({output.QuotedName}, {Models(methods, output.Shapes)}, static () => "
                + $"new {output.Type.CSharp()}())"
        );
    }

    private static string Models(IEnumerable<IMethodSymbol> methods, Shapes shapes) =>
        "["
        + CodeText.List(
            methods.Select(method =>
                $"new({CodeText.Quote(method.EngineName())}, {CodeText.Quote(ResultOf(method, shapes)?.Engine ?? "")}, "
                + $"[{CodeText.List(method.Parameters.Select(parameter => CodeText.Quote(ShapeOf(parameter, shapes).Engine)))}], "
                + $"{CodeText.Quote(string.Join(",", method.Parameters.Select(parameter => parameter.EngineName())))})"
            )
        )
        + "]";

    private static Shape? ResultOf(IMethodSymbol method, Shapes shapes) =>
        method.ReturnsVoid ? null : shapes.Of(method.ReturnType, method);

    private static Shape ShapeOf(IParameterSymbol parameter, Shapes shapes)
    {
        if (parameter.RefKind is RefKind.Ref or RefKind.Out)
            throw new Problem(parameter, $"{parameter.Name} cannot be ref or out: other languages pass values");
        if (parameter.Type.CSharp() == "global::System.ReadOnlySpan<char>")
            return new StringShape();
        return shapes.Of(Optional(parameter) ?? parameter.Type, parameter);
    }

    /// <summary>The T of a parameter of type T?, for which null stands for T's own default.</summary>
    private static ITypeSymbol? Optional(IParameterSymbol parameter) =>
        parameter.Type is INamedTypeSymbol { OriginalDefinition.SpecialType: SpecialType.System_Nullable_T } nullable
            ? nullable.TypeArguments[0]
            : null;

    private static void Serve(CodeText code, IMethodSymbol method, Shapes shapes)
    {
        foreach (IParameterSymbol parameter in method.Parameters)
            ShapeOf(parameter, shapes).LoadNew(code, $"xgArgument{parameter.Ordinal}", $"xgCall[{parameter.Ordinal}]");
        string call =
            $"{method.Identifier()}({CodeText.List(method.Parameters.Select(parameter => $"xgArgument{parameter.Ordinal}"))});";
        if (ResultOf(method, shapes) is { } result)
        {
            code.Line($"var xgResult = {call}");
            using (code.Open("if (xgCall.WantsResult)"))
                result.Store(code, "xgResult", "xgCall.Result");
        }
        else
        {
            code.Line(call);
        }
        code.Line("return;");
    }

    private static void Forward(CodeText code, int index, IMethodSymbol method, Shapes shapes)
    {
        if (!method.IsPartialDefinition || method.IsStatic)
            throw new Problem(method, $"{method.Name} must be a partial instance method with no body");
        Shape? result = ResultOf(method, shapes);
        if (
            result is null or PlainShape
            && method.Parameters.All(parameter => ShapeOf(parameter, shapes) is PlainShape)
        )
            code.Line("[MethodImpl(MethodImplOptions.AggressiveInlining)]");
        code.Line("[SkipLocalsInit]");
        using var body = code.Open(
            $"{method.Access()} partial {method.ReturnType.CSharp()} "
                + $"{method.Identifier()}({CodeText.List(method.Parameters.Select(Symbols.Declaration))})"
        );

        List<string> addresses =
        [
            .. method.Parameters.Select(parameter => Pass(code, index, parameter, ShapeOf(parameter, shapes))),
        ];
        if (addresses.Count > 0)
            code.Line(
                "global::System.ReadOnlySpan<nint> xgArguments = "
                    + $"[{CodeText.List(addresses.Select(address => $"(nint)({address})"))}];"
            );
        string Call(string into) =>
            $"CallMethod({index}, {(addresses.Count > 0 ? "Unsafe.AsPointer(in xgArguments[0])" : "null")}, {into});";

        switch (result)
        {
            case null:
                code.Line(Call("null"));
                return;
            case PlainShape:
                code.Line($"{result.CSharp} xgResult = default;");
                code.Line(Call("&xgResult"));
                break;
            default:
                code.Line($"using NativeObject xgNative = NewResult({index});");
                code.Line(Call("xgNative.Value.Address"));
                result.LoadNew(code, "xgResult", "xgNative.Value");
                break;
        }
        code.Line("return xgResult;");
    }

    /// <summary>Returns the address of the argument in the engine's form.</summary>
    private static string Pass(CodeText code, int method, IParameterSymbol parameter, Shape shape)
    {
        string variable = $"xgArgument{parameter.Ordinal}";
        string value =
            Optional(parameter) == null
                ? parameter.Identifier()
                : $"({parameter.Identifier()} ?? new {shape.CSharp}())";
        switch (shape)
        {
            case PlainShape:
                code.Line($"{shape.CSharp} {variable} = {value};");
                return "&" + variable;
            case StringShape:
                code.Line($"using var {variable} = new Utf8({value}, stackalloc byte[Utf8.StackBytes]);");
                return "&" + variable;
            default:
                code.Line($"using NativeObject {variable} = NewArgument({method}, {parameter.Ordinal});");
                using (code.Open(Optional(parameter) == null ? "" : $"if ({parameter.Identifier()}.HasValue)"))
                    shape.Store(code, value, variable + ".Value");
                return variable + ".Value.Address";
        }
    }
}
