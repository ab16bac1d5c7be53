// What `xge describe` writes.
using System.Text.Json;

namespace Xge.Generator;

internal sealed record ApiDescription(int Version, ApiType[] Types)
{
    public const int KnownVersion = 1;

    public static readonly JsonSerializerOptions Options = new(JsonSerializerDefaults.Web)
    {
        RespectRequiredConstructorParameters = true,
        RespectNullableAnnotations = true,
    };
}

internal sealed record ApiType(
    string Name,
    string Kind,
    string Origin,
    int Size,
    int Align,
    string LayoutHash,
    bool Trivial,
    bool Flags,
    bool Tuple,
    bool Registered,
    string Doc,
    string Underlying,
    ApiEnumerator[] Enumerators,
    ApiField[] Fields,
    ApiMethod[] Methods
);

internal sealed record ApiEnumerator(string Name, decimal Value);

internal sealed record ApiField(string Name, string Type, int Offset, JsonElement Default, string Doc);

internal sealed record ApiMethod(string Name, bool Static, string Result, ApiParameter[] Parameters, string Doc);

/// <summary>An optional parameter with no Default has the default of its type.</summary>
internal sealed record ApiParameter(string Name, string Type, bool Optional, JsonElement Default = default);
