using System.Globalization;
using System.Text.Json;

namespace Xge.Generator;

/// <summary>The types of a description, spelt in C#.</summary>
internal sealed class ApiTypes(ApiType[] all)
{
    private readonly Dictionary<string, ApiType> byName = all.DistinctBy(type => type.Name)
        .ToDictionary(type => type.Name);
    private readonly HashSet<string> visiting = [];

    /// <summary>Those that AssetRefs name, and that are described no further.</summary>
    public SortedSet<string> AssetKinds { get; } = new(StringComparer.Ordinal);

    /// <summary>The lengths of fixed arrays.</summary>
    public SortedSet<int> Lengths { get; } = [];

    /// <summary>xg::ecs::World is Xge.World, and mine::Health is Mine.Health.</summary>
    public static (string Namespace, string Name) NameOf(string engineName)
    {
        // These two would be ambiguous beside System.
        if (engineName == "xg::Random")
            return (Symbols.Sdk, "RandomStream");
        if (engineName == "xg::Environment")
            return (Symbols.Sdk, "EnvironmentMap");
        string[] parts = engineName.Split("::");
        return parts[0] == "xg"
            ? (Symbols.Sdk, string.Concat(parts.Where(part => char.IsUpper(part.FirstOrDefault())).Select(Pascal)))
            : (string.Join(".", parts[..^1].Select(Pascal)), Pascal(parts[^1]));
    }

    /// <summary>An identifier, whatever the name holds.</summary>
    public static string Pascal(string name)
    {
        string word = string.Concat(
            name.Select(
                (letter, index) =>
                    !char.IsLetterOrDigit(letter) ? '_'
                    : index == 0 ? char.ToUpperInvariant(letter)
                    : letter
            )
        );
        return word == "" || char.IsDigit(word[0]) ? "_" + word : word;
    }

    /// <summary>C# lets no member have the name of its type.</summary>
    public static string MemberName(ApiType owner, string name) =>
        Pascal(name) == NameOf(owner.Name).Name ? Pascal(name) + "Value" : Pascal(name);

    public ApiType? Find(string name) => byName.GetValueOrDefault(name);

    /// <summary>
    /// False for what holds raw JSON or C strings, and for C++ classes with more to them than their fields.
    /// </summary>
    public bool CanBind(ApiType type)
    {
        if (type.Kind != "struct" || !visiting.Add(type.Name))
            return true;
        bool bindable =
            type.Fields.All(field => Spell(field.Type) != null)
            && (type.Trivial || type.Fields.Any(field => !IsPlain(field.Type)));
        visiting.Remove(type.Name);
        return bindable;
    }

    /// <summary>Null for a type that C# cannot hold.</summary>
    public string? Spell(string type)
    {
        if (Shapes.Scalars.FirstOrDefault(scalar => scalar.Engine == type).CSharp is { } keyword)
            return keyword;
        if (FixedArray(type) is var (item, length))
        {
            Lengths.Add(length);
            return IsPlain(item) && Spell(item) is { } spelt ? $"FixedArray{length}<{spelt}>" : null;
        }
        if (Inside("array", type) is { } element)
            return Spell(element) is { } spelt ? spelt + "[]" : null;
        if (Inside("list", type) is { } pooled)
            return Spell(pooled) is { } spelt ? $"global::Xge.PoolList<{spelt}>" : null;
        if (Keyed(type) is var (container, parts))
        {
            string?[] spelt = [.. parts.Select(Spell)];
            return spelt.Contains(null) ? null : $"global::{container}<{string.Join(", ", spelt)}>";
        }
        if (Inside("asset", type) is not (null or "") and var kind)
        {
            if (Find(kind) is not { } described || !CanBind(described))
                AssetKinds.Add(kind);
            return $"global::Xge.AssetRef<{FullName(kind)}>";
        }
        return type switch
        {
            "string" => "string",
            "text" => "global::Xge.Text",
            "entity" => "global::Xge.Entity",
            "actor" => "global::Xge.ActorID",
            "asset" or "asset<>" => "global::Xge.AssetRef<object>",
            _ => Find(type) is { Kind: not "system" } named && CanBind(named) ? FullName(type) : null,
        };
    }

    /// <summary>Whether C# would put each field where it is, with no attributes to say so.</summary>
    public bool HasNaturalLayout(ApiType type)
    {
        int end = 0,
            widest = 1;
        foreach (ApiField field in type.Fields)
        {
            var (size, align) = LayoutOf(field.Type);
            if (field.Offset != (end + align - 1) / align * align)
                return false;
            (end, widest) = (field.Offset + size, Math.Max(widest, align));
        }
        return type.Size == Math.Max(1, (end + widest - 1) / widest * widest);
    }

    /// <summary>The offsets of the eight-byte words that a struct reserves after its fields.</summary>
    public IEnumerable<int> ReservedWords(ApiType type)
    {
        if (type.Align < sizeof(ulong))
            yield break;
        int end = type.Fields.Select(field => field.Offset + LayoutOf(field.Type).Size).DefaultIfEmpty().Max();
        int first = (end + sizeof(ulong) - 1) / sizeof(ulong) * sizeof(ulong);
        for (int offset = first; offset < type.Size; offset += sizeof(ulong))
            yield return offset;
    }

    /// <summary>A default as an expression. Null where C#'s own default will do.</summary>
    public string? Literal(string type, JsonElement json)
    {
        if (type == "string")
            return CodeText.Quote(json.ValueKind == JsonValueKind.String ? json.GetString()! : "");
        if (Inside("array", type) != null)
            return "[]";
        if (IsDictionaryOrSet(type))
            return KeyedLiteral(Keyed(type)!.Value.Parts, json);
        if (Find(type) is { } named)
            return named.Kind == "enum" ? EnumLiteral(named, json) : StructLiteral(named, json);
        return json.ValueKind switch
        {
            JsonValueKind.True => "true",
            JsonValueKind.Number when json.GetRawText() != "0" => json.GetRawText()
                + (
                    type == "float" ? "f"
                    : type == "double" ? "d"
                    : ""
                ),
            JsonValueKind.String when type is "float" or "double" =>
                $"{type}.{json.GetString() switch { "Infinity" => "PositiveInfinity", "-Infinity" => "NegativeInfinity", _ => "NaN" }}",
            JsonValueKind.String when type.StartsWith("asset", StringComparison.Ordinal) && json.GetString() != "" =>
                CodeText.Quote(json.GetString()!),
            _ => null,
        };
    }

    private static string FullName(string engineName) =>
        NameOf(engineName) is (not "" and var space, var name)
            ? $"global::{space}.{name}"
            : $"global::{NameOf(engineName).Name}";

    public static string? Inside(string container, string type) =>
        type.StartsWith(container + "<", StringComparison.Ordinal) && type.EndsWith('>')
            ? type[(container.Length + 1)..^1]
            : null;

    public static bool IsDictionaryOrSet(string type) => (Inside("map", type) ?? Inside("set", type)) != null;

    /// <summary>The C# container for a map or a set, and its key and value. No key has a comma in its name.</summary>
    private static (string Container, string[] Parts)? Keyed(string type)
    {
        int open = type.EndsWith('>') ? type.IndexOf('<') : -1;
        string? container = type[..Math.Max(open, 0)] switch
        {
            "map" => "System.Collections.Generic.Dictionary",
            "set" => "System.Collections.Generic.HashSet",
            "poolmap" => "Xge.PoolMap",
            "poolset" => "Xge.PoolSet",
            _ => null,
        };
        return container == null ? null : (container, type[(open + 1)..^1].Split(',', 2));
    }

    private string KeyedLiteral(string[] parts, JsonElement json)
    {
        string Part(int index, JsonElement value) => Literal(parts[index], value) ?? $"default({Spell(parts[index])})";
        string Named(string key) =>
            parts[0] != "string" && decimal.TryParse(key, CultureInfo.InvariantCulture, out _)
                ? $"({Spell(parts[0])})({key})"
                : Part(0, JsonSerializer.SerializeToElement(key));
        IEnumerable<string> entries = json.ValueKind switch
        {
            JsonValueKind.Object => json.EnumerateObject()
                .Select(each => $"[{Named(each.Name)}] = {Part(1, each.Value)}"),
            JsonValueKind.Array when parts.Length == 1 => json.EnumerateArray().Select(key => Part(0, key)),
            JsonValueKind.Array => json.EnumerateArray()
                .Select(each => $"[{Part(0, each.GetProperty("key"))}] = {Part(1, each.GetProperty("value"))}"),
            _ => [],
        };
        return $"new() {{ {CodeText.List(entries)} }}";
    }

    private static (string Item, int Length)? FixedArray(string type) =>
        type.EndsWith(']') && type.LastIndexOf('[') is > 0 and var open
            ? (type[..open], int.Parse(type.AsSpan()[(open + 1)..^1], CultureInfo.InvariantCulture))
            : null;

    private bool IsPlain(string type) =>
        FixedArray(type) is var (item, _)
            ? IsPlain(item)
            : type != "string"
                && Inside("array", type) == null
                && !IsDictionaryOrSet(type)
                && Find(type)?.Trivial != false;

    private (int Size, int Align) LayoutOf(string type)
    {
        if (Shapes.Scalars.FirstOrDefault(scalar => scalar.Engine == type).Size is > 0 and var size)
            return (size, size);
        if (FixedArray(type) is var (item, length))
            return (LayoutOf(item).Size * length, LayoutOf(item).Align);
        if (Find(type) is { } named)
            return (named.Size, named.Align);
        return Inside("list", type) != null || Keyed(type) != null ? (12, 4)
            : type is "entity" or "text" ? (8, 4)
            : (8, 8);
    }

    private static string? EnumLiteral(ApiType type, JsonElement json)
    {
        IEnumerable<JsonElement> parts = json.ValueKind == JsonValueKind.Array ? json.EnumerateArray() : [json];
        long value = 0;
        foreach (JsonElement part in parts)
        {
            if (part.ValueKind == JsonValueKind.Number)
                value |= part.GetInt64();
            else
                value |= (long)(type.Enumerators.FirstOrDefault(item => item.Name == part.ToString())?.Value ?? 0);
        }
        return value == 0 ? null : $"({FullName(type.Name)})({value})";
    }

    private string? StructLiteral(ApiType type, JsonElement json)
    {
        List<(string Name, string? Value)> settings = [];
        foreach (var (index, field) in type.Fields.Index())
        {
            JsonElement value = field.Default;
            if (json.ValueKind == JsonValueKind.Array && index < json.GetArrayLength())
                value = json[index];
            if (json.ValueKind == JsonValueKind.Object && json.TryGetProperty(field.Name, out JsonElement given))
                value = given;
            settings.Add((MemberName(type, field.Name), Literal(field.Type, value)));
        }
        return settings.TrueForAll(setting => setting.Value == null)
            ? null
            : $"new() {{ {CodeText.List(settings.Select(setting => $"{setting.Name} = {setting.Value ?? "default"}"))} }}";
    }
}
