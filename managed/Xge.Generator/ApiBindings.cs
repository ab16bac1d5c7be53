using System.Globalization;
using System.Security;
using System.Text.Json;
using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>Declares a description's structs, enums and systems, unless the compilation already has them.</summary>
internal sealed class ApiBindings(ApiDescription description, Compilation compilation)
{
    private readonly ApiTypes types = new(description.Types);
    private readonly CodeText code = new();
    private readonly bool isSdk = compilation.AssemblyName == Symbols.Sdk;

    public static string Write(string path, string json, Compilation compilation, Problems problems)
    {
        try
        {
            using JsonDocument document = JsonDocument.Parse(json);
            if (
                document.RootElement.ValueKind != JsonValueKind.Object
                || !document.RootElement.TryGetProperty("version", out JsonElement version)
                || version.GetRawText() != $"{ApiDescription.KnownVersion}"
            )
                throw new JsonException($"this SDK reads version {ApiDescription.KnownVersion}");
            return new ApiBindings(document.Deserialize<ApiDescription>(ApiDescription.Options)!, compilation).Write();
        }
        catch (Exception error) when (error is JsonException or FormatException or OverflowException)
        {
            problems.Report(
                path,
                (int)((error as JsonException)?.LineNumber ?? 0),
                $"this is not what `xge describe` writes: {error.Message}"
            );
            return "";
        }
    }

    private string Write()
    {
        foreach (ApiType type in description.Types)
        {
            bool isWanted = isSdk || type.Origin is not ("engine" or "coreclr" or "nativeaot");
            if (!isSdk && type is { Origin: "engine", Kind: "system" })
                ExtendSystem(type);
            if (!isWanted || !types.CanBind(type))
                continue;
            if (type.Kind == "enum")
                Declare(type.Name, () => WriteEnum(type));
            else if (type.Kind == "struct")
                Declare(type.Name, () => WriteStruct(type));
            else if (type.Methods.Any(method => !method.Static))
                Declare(type.Name, () => WriteSystem(type));
        }
        foreach (string kind in types.AssetKinds)
            Declare(kind, () =>
                code.Line(
                    $"[global::Xge.EngineName({CodeText.Quote(kind)})] public abstract class "
                        + $"{ApiTypes.NameOf(kind).Name};"
                )
            );
        foreach (int length in types.Lengths)
            Declare(
                $"xg::FixedArray{length}",
                () => code.Line($"[InlineArray({length})] public struct FixedArray{length}<T> {{ private T first; }}"),
                "`1"
            );
        return $"{CodeText.Header}using Xge;\n{code}";
    }

    /// <summary>The SDK's own structs, such as Vec3, are parts that the bindings complete.</summary>
    private void Declare(string engineName, Action write, string arity = "")
    {
        var (space, name) = ApiTypes.NameOf(engineName);
        if (
            compilation.GetTypeByMetadataName((space == "" ? name : $"{space}.{name}") + arity) is { } existing
            && !(isSdk && existing.TypeKind == TypeKind.Struct)
        )
            return;
        if (space == "")
            write();
        else
            using (code.Open($"namespace {space}"))
                write();
    }

    private void Document(string text)
    {
        if (text != "")
            code.Line($"/// <summary>{SecurityElement.Escape(text).ReplaceLineEndings(" ")}</summary>");
    }

    private void Introduce(ApiType type, string attribute)
    {
        Document(type.Doc);
        string foreign =
            type.Kind == "system"
                ? ""
                : $", Foreign({ulong.Parse(type.LayoutHash, NumberStyles.HexNumber, CultureInfo.InvariantCulture)}UL)";
        code.Line(
            $"[global::Xge.EngineName({CodeText.Quote(type.Name)}){foreign}{(attribute == "" ? "" : ", " + attribute)}]"
        );
    }

    private void WriteEnum(ApiType type)
    {
        Introduce(type, type.Flags ? "global::System.Flags" : "");
        using var body = code.Open($"public enum {ApiTypes.NameOf(type.Name).Name} : {types.Spell(type.Underlying)}");
        foreach (ApiEnumerator item in type.Enumerators)
            code.Line($"{ApiTypes.Pascal(item.Name)} = {item.Value.ToString(CultureInfo.InvariantCulture)},");
    }

    private void WriteStruct(ApiType type)
    {
        string name = ApiTypes.NameOf(type.Name).Name;
        bool isExplicit = type.Trivial && !types.HasNaturalLayout(type);
        Introduce(
            type,
            type.Registered && type.Trivial && !type.Tuple ? "global::Xge.Component" : "global::Xge.Reflected"
        );
        if (isExplicit)
            code.Line($"[StructLayout(LayoutKind.Explicit, Size = {type.Size})]");
        using var body = code.Open(
            $"public partial struct {name}{(type.Tuple ? $" : global::System.IEquatable<{name}>" : "")}"
        );
        foreach (ApiField field in type.Fields)
        {
            Document(field.Doc);
            string initial = types.Literal(field.Type, field.Default) is { } literal ? " = " + literal : "";
            code.Line(
                $"{(isExplicit ? $"[FieldOffset({field.Offset})] " : "")}public {types.Spell(field.Type)} "
                    + $"{ApiTypes.MemberName(type, field.Name)}{initial};"
            );
        }
        // As fields, these bytes start as zeros and give the struct the alignment that it has in C++.
        foreach (int offset in isExplicit ? types.ReservedWords(type) : [])
            code.Line($"[FieldOffset({offset})] private readonly ulong __reserved{offset};");
        code.Line($"public {name}() {{ }}");
        if (!type.Tuple)
            return;

        string[] parts = [.. type.Fields.Select(field => ApiTypes.MemberName(type, field.Name))];
        code.Line(
            $"public static bool operator ==({name} a, {name} b) => "
                + $"{string.Join(" && ", parts.Select(part => $"a.{part} == b.{part}"))};"
        );
        code.Line($"public static bool operator !=({name} a, {name} b) => !(a == b);");
        code.Line(
            $"public readonly bool Equals({name} other) => "
                + $"{string.Join(" && ", parts.Select(part => $"{part}.Equals(other.{part})"))};"
        );
        code.Line($"public override readonly bool Equals(object? other) => other is {name} same && Equals(same);");
        code.Line($"public override readonly int GetHashCode() => ({CodeText.List(parts)}).GetHashCode();");
        code.Line(
            "public override readonly string ToString() => "
                + $"global::System.FormattableString.Invariant($\"({CodeText.List(parts.Select(part => $"{{{part}}}"))})\");"
        );
    }

    private IEnumerable<ApiCall> CallsOf(ApiType type) =>
        type.Methods.Select(method => new ApiCall(types, type, method)).Where(call => call.CanBind);

    private void WriteSystem(ApiType type) =>
        WriteSystem(
            type,
            $"public sealed partial class {ApiTypes.NameOf(type.Name).Name} : global::Xge.ForeignSystem",
            CallsOf(type)
        );

    private void WriteSystem(ApiType type, string declaration, IEnumerable<ApiCall> calls)
    {
        Introduce(type, "");
        using var body = code.Open(declaration);
        foreach (ApiCall call in calls)
            WriteMethod(call);
    }

    private void WriteMethod(ApiCall call)
    {
        string attributes = $"[global::Xge.Method, global::Xge.EngineName({CodeText.Quote(call.Method.Name)})]";
        if (!call.NeedsWrapper)
        {
            Document(call.Method.Doc);
            code.Line(attributes);
            code.Line($"public partial {call.Result} {call.Name}({CodeText.List(call.Parameters)});");
            return;
        }
        code.Line(attributes);
        code.Line($"private partial {call.Result} Xg{call.Name}({CodeText.List(call.RequiredParameters)});");
        Document(call.Method.Doc);
        code.Line(
            $"public {call.Result} {call.Name}({CodeText.List(call.Parameters)}) => "
                + $"Xg{call.Name}({CodeText.List(call.ArgumentsWithDefaults)});"
        );
    }

    /// <summary>What a plugin has added to one of the SDK's systems becomes extension methods.</summary>
    private void ExtendSystem(ApiType type)
    {
        var (space, name) = ApiTypes.NameOf(type.Name);
        if (compilation.GetTypeByMetadataName($"{space}.{name}") is not { } known || !known.DerivesFrom("ForeignSystem"))
            return;
        ApiCall[] added = [.. CallsOf(type).Where(call => known.GetMembers(call.Name).IsEmpty)];
        if (added.Length == 0)
            return;
        Declare($"{type.Name}PluginMethods", () =>
        {
            WriteSystem(type, $"internal sealed partial class {name}PluginMethods : global::Xge.SystemExtension", added);
            using var body = code.Open($"internal static class {name}PluginExtensions");
            foreach (ApiCall call in added)
            {
                Document(call.Method.Doc);
                string parameters = CodeText.List(call.Parameters.Prepend($"this {name} xg_system"));
                code.Line(
                    $"public static {call.Result} {call.Name}({parameters}) => "
                        + $"xg_system.ExtendedBy<{name}PluginMethods>().{call.Name}({CodeText.List(call.Arguments)});"
                );
            }
        });
    }
}
