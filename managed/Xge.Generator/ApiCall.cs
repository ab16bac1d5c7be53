using System.Text.Json;

namespace Xge.Generator;

/// <summary>A method of a description, spelt in C#.</summary>
internal sealed class ApiCall(ApiTypes types, ApiType owner, ApiMethod method)
{
    public ApiMethod Method => method;
    public string Name => ApiTypes.MemberName(owner, method.Name);

    /// <summary>Null for a type that C# cannot hold.</summary>
    public string? Result => method.Result == "" ? "void" : types.Spell(method.Result);

    public bool CanBind =>
        !method.Static && Result != null && method.Parameters.All(parameter => types.Spell(parameter.Type) != null);

    /// <summary>Whether a default is one that C# cannot write in a declaration, so that null must stand for it.</summary>
    public bool NeedsWrapper => method.Parameters.Any(IsFilledIn);

    public IEnumerable<string> Parameters => method.Parameters.Select(Declaration);
    public IEnumerable<string> Arguments => method.Parameters.Select(NameOf);

    public IEnumerable<string> RequiredParameters =>
        method.Parameters.Select((parameter, index) => $"{TypeOf(parameter)} {NameOf(parameter, index)}");

    public IEnumerable<string> ArgumentsWithDefaults =>
        method.Parameters.Select((parameter, index) =>
            IsNullable(parameter)
                ? $"{NameOf(parameter, index)} ?? ({TypeOf(parameter)})({DefaultOf(parameter)})"
                : NameOf(parameter, index)
        );

    private static string NameOf(ApiParameter parameter, int index) =>
        "@" + (parameter.Name != "" && parameter.Name.All(char.IsAsciiLetter) ? parameter.Name : $"argument{index}");

    private static bool HasOwnDefault(ApiParameter parameter) => parameter.Default.ValueKind != JsonValueKind.Undefined;

    private static bool IsCollection(ApiParameter parameter) =>
        parameter.Type.StartsWith("array<", StringComparison.Ordinal) || ApiTypes.IsDictionaryOrSet(parameter.Type);

    private bool IsStruct(ApiParameter parameter) => types.Find(parameter.Type)?.Kind == "struct";

    private bool IsFilledIn(ApiParameter parameter)
    {
        bool isAsset = parameter.Type.StartsWith("asset", StringComparison.Ordinal);
        return parameter.Optional
            && (IsCollection(parameter) || (HasOwnDefault(parameter) && (isAsset || IsStruct(parameter))));
    }

    private bool IsNullable(ApiParameter parameter) => parameter.Optional && (IsStruct(parameter) || IsFilledIn(parameter));

    private string TypeOf(ApiParameter parameter) =>
        parameter.Type == "string" && !HasOwnDefault(parameter)
            ? "global::System.ReadOnlySpan<char>"
            : types.Spell(parameter.Type)!;

    private string DefaultOf(ApiParameter parameter)
    {
        if (HasOwnDefault(parameter))
            return LiteralOf(parameter.Type, parameter.Default);
        if (IsCollection(parameter))
            return "[]";
        return IsStruct(parameter) ? "new()" : "default";
    }

    private string LiteralOf(string type, JsonElement json) =>
        ApiTypes.Inside("array", type) is { } item && json.ValueKind == JsonValueKind.Array
            ? $"[{CodeText.List(json.EnumerateArray().Select(each => LiteralOf(item, each)))}]"
            : types.Literal(type, json) ?? "default";

    private string Declaration(ApiParameter parameter, int index)
    {
        string type = TypeOf(parameter),
            name = NameOf(parameter, index);
        if (!parameter.Optional)
            return $"{type} {name}";
        return IsNullable(parameter) ? $"{type}? {name} = null" : $"{type} {name} = {DefaultOf(parameter)}";
    }
}
