using Xge.Hosting;
using Xge.Interop;

namespace Xge;

/// <summary>
/// Values of any type in the <see cref="PlayerData"/>. Get gives its fallback for whatever is not stored, or no longer
/// fits the type. What Set stores can be read at once, and is on the disk within about a second.
/// </summary>
public static unsafe class PlayerDataExtensions
{
    public static bool Get(this PlayerData data, string key, bool fallback) => Read(data, key, "bool", fallback);

    public static int Get(this PlayerData data, string key, int fallback) => Read(data, key, "int32", fallback);

    public static long Get(this PlayerData data, string key, long fallback) => Read(data, key, "int64", fallback);

    public static ulong Get(this PlayerData data, string key, ulong fallback) => Read(data, key, "uint64", fallback);

    public static float Get(this PlayerData data, string key, float fallback) => Read(data, key, "float", fallback);

    public static double Get(this PlayerData data, string key, double fallback) => Read(data, key, "double", fallback);

    public static string Get(this PlayerData data, string key, string fallback)
    {
        CTypeDesc* type = Find(data, "string");
        using var copy = new NativeObject(type);
        copy.Value.StoreString(fallback);
        Read(data, key, type, copy.Value.Address);
        return copy.Value.LoadString(fallback);
    }

    /// <summary>The struct's own defaults are the fallback.</summary>
    public static T Get<T>(this PlayerData data, string key)
        where T : struct, IReflected
    {
        using var defaults = new NativeObject(data.Host.Types[T.Key].Desc);
        T fallback = default;
        fallback.LoadFields(defaults.Value.Fields);
        return data.Get(key, fallback);
    }

    public static T Get<T>(this PlayerData data, string key, T fallback)
        where T : struct, IReflected
    {
        CTypeDesc* type = data.Host.Types[T.Key].Desc;
        using var copy = new NativeObject(type);
        fallback.StoreFields(copy.Value.Fields);
        Read(data, key, type, copy.Value.Address);
        T value = new();
        value.LoadFields(copy.Value.Fields);
        return value;
    }

    public static void Set(this PlayerData data, string key, bool value) => Write(data, key, Find(data, "bool"), &value);

    public static void Set(this PlayerData data, string key, int value) => data.Set(key, (long)value);

    public static void Set(this PlayerData data, string key, long value) => Write(data, key, Find(data, "int64"), &value);

    public static void Set(this PlayerData data, string key, ulong value) =>
        Write(data, key, Find(data, "uint64"), &value);

    public static void Set(this PlayerData data, string key, float value) =>
        Write(data, key, Find(data, "float"), &value);

    public static void Set(this PlayerData data, string key, double value) =>
        Write(data, key, Find(data, "double"), &value);

    public static void Set(this PlayerData data, string key, string value)
    {
        using var text = new Utf8(value, stackalloc byte[Utf8.StackBytes]);
        Write(data, key, Find(data, "string"), &text);
    }

    public static void Set<T>(this PlayerData data, string key, T value)
        where T : struct, IReflected
    {
        CTypeDesc* type = data.Host.Types[T.Key].Desc;
        using var copy = new NativeObject(type);
        value.StoreFields(copy.Value.Fields);
        Write(data, key, type, copy.Value.Address);
    }

    private static CTypeDesc* Find(PlayerData data, string type)
    {
        using var name = new Utf8(type, stackalloc byte[Utf8.StackBytes]);
        return Native.xg_host_find_type(data.Host.Context.Id, name.View);
    }

    private static T Read<T>(PlayerData data, string key, string type, T value)
        where T : unmanaged
    {
        Read(data, key, Find(data, type), &value);
        return value;
    }

    private static void Read(PlayerData data, string key, CTypeDesc* type, void* value)
    {
        using var name = new Utf8(key, stackalloc byte[Utf8.StackBytes]);
        Native.xg_player_data_get(*(PlayerDataId*)data.Address, name.View, type, value).Check();
    }

    private static void Write(PlayerData data, string key, CTypeDesc* type, void* value)
    {
        using var name = new Utf8(key, stackalloc byte[Utf8.StackBytes]);
        Native.xg_player_data_set(*(PlayerDataId*)data.Address, name.View, type, value).Check();
    }
}
