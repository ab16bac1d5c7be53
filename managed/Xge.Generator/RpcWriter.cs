using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>
/// An RPC is a message type whose fields are the method's parameters. The first, its subject, has the flags.
/// </summary>
internal static class RpcWriter
{
    public static void Write(TypeOutput output, CodeText connect, IMethodSymbol method)
    {
        if (
            !method.ReturnsVoid
            || method.Parameters is not [var subject, ..]
            || !subject.Type.IsSdk("Entity")
            || method.Parameters.Any(parameter => parameter.RefKind != RefKind.None)
        )
            throw new Problem(
                method,
                $"the RPC {method.Name} must return void, and take its subject, an Entity, and then any other values"
            );
        string name = $"{output.Type.EngineName()}::{method.EngineName()}",
            key = Symbols.KeyOf(name);
        uint flags = method.Attribute("Rpc").First() as uint? ?? 0;
        var parameters = method
            .Parameters.Select(parameter => (Symbol: parameter, Shape: output.Shapes.Of(parameter.Type, parameter)))
            .Index()
            .ToList();
        IEnumerable<string> fields = parameters.Select(entry =>
            StoredMember.Model(entry.Item.Symbol, entry.Item.Shape, extraFlags: entry.Index == 0 ? flags : 0)
        );
        output.Models.Add($"new StructModel({CodeText.Quote(name)}, [{CodeText.List(fields)}])");

        connect.Line($"Handle({key}, (xgNative, _) =>");
        using (connect.Open())
        {
            foreach (var (index, (_, shape)) in parameters)
                shape.LoadNew(connect, $"xgArgument{index}", $"xgNative.Fields[{index}]");
            connect.Line(
                $"{method.Identifier()}({CodeText.List(parameters.Select(entry => $"xgArgument{entry.Index}"))});"
            );
        }
        connect.Line(");");

        // The network fills the caller in.
        parameters.RemoveAll(entry => entry.Item is { Symbol.Name: "caller", Shape.Engine: "uint32" });
        CodeText code = output.Members;
        using var body = code.Open(
            $"{method.Access()} bool "
                + $"{method.Name}Rpc({CodeText.List(parameters.Select(entry => entry.Item.Symbol.Declaration()))})"
        );
        code.Line($"using NativeObject xgCall = NewRpc({key});");
        foreach (var (index, (symbol, shape)) in parameters)
            shape.Store(code, symbol.Identifier(), $"xgCall.Value.Fields[{index}]");
        code.Line($"return SendRpc({key}, xgCall);");
    }
}
