using System.Globalization;
using Xge.Interop;

namespace Xge.Hosting;

/// <summary>
/// Defines one version of a game's types in the engine, and checks every layout against the engine's.
/// </summary>
internal sealed unsafe class TypeBinder(CHostContext context, TypeModel[] models) : IDisposable
{
    private readonly Arena arena = new();
    private readonly Dictionary<string, TypeModel> waiting = [];
    private readonly List<nint> moduleTypes = [];
    private readonly List<nint> handles = [];

    public TypeTable Types { get; } = new(models.Length);

    /// <summary>Each points to a CScriptType.</summary>
    public IReadOnlyList<nint> ModuleTypes => moduleTypes;

    public void Declare(ScriptHost host)
    {
        foreach (TypeModel model in models)
            if (model is StructModel or EnumModel && !waiting.TryAdd(model.Name, model))
                throw new EngineException(Code.AlreadyExists, $"two C# types are named {model.Name}");
        foreach (TypeModel model in models)
            if (model is StructModel or EnumModel)
                Resolve(model.Name);
        foreach (TypeModel model in models)
            if (model is ModuleModel module)
                AddModuleType(host, module);
    }

    /// <summary>A foreign type that is missing is an error only when it is used.</summary>
    public void Link()
    {
        foreach (TypeModel model in models)
        {
            CTypeDesc* desc = model is ForeignModel or ForeignSystemModel ? Find(model.Name) : null;
            if (desc == null)
                continue;
            CTypeSchema* schema = Native.xg_types_find(context.Types, desc->Name);
            var bound = new BoundType(model, desc, schema != null ? &schema->Info : NewInfo(desc)) { Schema = schema };
            string? mismatch = model is ForeignSystemModel system
                ? LinkMethods(bound, system)
                : Compare(desc, (ForeignModel)model);
            if (mismatch == null)
                Types.Add(bound);
            else
                RefuseStale($"{model.Name} is not as C# knows it: {mismatch}");
        }
    }

    public void Dispose()
    {
        foreach (nint handle in handles)
            Handles.Release((void*)handle);
        arena.Dispose();
    }

    /// <summary>With no game to run it only warns, so that `xge describe` can write the new bindings.</summary>
    private void RefuseStale(string message)
    {
        if (context.World != 0)
            throw new EngineException(Code.VersionMismatch, message);
        Log.Warning(message);
    }

    private CTypeDesc* Find(string name) => Native.xg_host_find_type(context.Id, arena.Text(name));

    /// <summary>
    /// Defines the game's types as they are first needed, so that a field's type comes before its struct.
    /// </summary>
    private CTypeDesc* Resolve(string type)
    {
        if (waiting.Remove(type, out TypeModel? model))
            return model is EnumModel choices ? Define(choices) : Define((StructModel)model);
        if (Keyed.Parse(type) is { } keyed)
        {
            CTypeDesc* key = Resolve(keyed.Key),
                value = keyed.Value == "" ? null : Resolve(keyed.Value),
                made;
            Native.xg_host_define_map(context.Id, keyed.Kind, key, value, &made).Check();
            return made;
        }
        if (Container.Parse(type) is { } container)
        {
            CTypeDesc* made;
            Native
                .xg_host_define_container(
                    context.Id,
                    container.Kind,
                    Resolve(container.Element),
                    container.Count,
                    &made
                )
                .Check();
            return made;
        }
        CTypeDesc* found = Find(type);
        if (found == null && type.StartsWith("asset<", StringComparison.Ordinal))
            found = Find("asset");
        return found != null
            ? found
            : throw new EngineException(Code.NotFound, $"no type {type} is declared, or it contains itself");
    }

    private CTypeDesc* Define(EnumModel model)
    {
        CEnumerator* enumerators = arena.New<CEnumerator>(model.Enumerators.Length);
        foreach (var (index, item) in model.Enumerators.Index())
            enumerators[index] = new()
            {
                Name = arena.Text(item.Name),
                Value = item.Value,
                FormerNames = arena.Text(item.Formerly),
            };
        var def = new CTypeDef
        {
            Underlying = Resolve(model.Underlying),
            Enumerators = new(enumerators, model.Enumerators.Length),
        };
        return Define(model, def, model.IsFlags ? TypeFlags.Flags : TypeFlags.None, default);
    }

    private CTypeDesc* Define(StructModel model)
    {
        CFieldDef* fields = arena.New<CFieldDef>(model.Fields.Length);
        foreach (var (index, field) in model.Fields.Index())
            fields[index] = Describe(field);
        if (model.StoreDefaults != null && model.Fields.Length > 0)
            WriteDefaults(model, fields);
        CMethodDef* methods = arena.New<CMethodDef>(model.Methods.Length);
        foreach (var (index, method) in model.Methods.Index())
            methods[index] = Describe(method);

        CTypeDesc* desc = Define(
            model,
            new CTypeDef { Fields = new(fields, model.Fields.Length) },
            model.Transient ? TypeFlags.Transient : TypeFlags.None,
            new(methods, model.Methods.Length)
        );
        if (Compare(desc, model) is { } mismatch)
            throw new EngineException(
                Code.VersionMismatch,
                $"{model.Name} is not laid out as the engine needs: {mismatch}"
            );
        return desc;
    }

    private CTypeDesc* Define(TypeModel model, CTypeDef def, TypeFlags flags, CSpan<CMethodDef> methods)
    {
        def.Name = arena.Text(model.Name);
        def.Meta = new()
        {
            Flags = flags,
            Tooltip = arena.Text(""),
            FormerNames = arena.Text(model.Formerly),
        };
        CTypeSchema* schema;
        Native.xg_host_define(context.Id, &def, methods, &schema).Check();
        Types.Add(new BoundType(model, schema->Desc, &schema->Info) { Schema = schema });
        return schema->Desc;
    }

    private CFieldDef Describe(FieldModel field) =>
        new()
        {
            Name = arena.Text(field.Name),
            Type = Resolve(field.Type),
            Meta = new()
            {
                Flags = field.Flags,
                Minimum = field.Min,
                Maximum = field.Max,
                Quantum = field.Quantum,
                Tooltip = arena.Text(field.Tooltip),
                FormerNames = arena.Text(field.Formerly),
            },
        };

    private CMethodDef Describe(MethodModel method)
    {
        nint* parameters = arena.New<nint>(method.Parameters.Length);
        foreach (var (index, type) in method.Parameters.Index())
            parameters[index] = (nint)Resolve(type);
        return new()
        {
            Name = arena.Text(method.Name),
            Result = method.Result == "" ? null : Resolve(method.Result),
            Parameters = new(parameters, method.Parameters.Length),
            ParameterNames = arena.Text(method.ParameterNames),
        };
    }

    /// <summary>
    /// The engine takes defaults as JSON, so a new object is stored into scratch fields and written out.
    /// </summary>
    private void WriteDefaults(StructModel model, CFieldDef* fields)
    {
        int count = model.Fields.Length;
        CFieldDesc* scratch = arena.New<CFieldDesc>(count);
        uint size = 0;
        for (int index = 0; index < count; index++)
        {
            scratch[index] = new() { Type = fields[index].Type, Offset = size };
            size += (fields[index].Type->Size + 15) & ~15u;
        }
        var values = new NativeFields(scratch, arena.New<byte>((int)size));
        for (int index = 0; index < count; index++)
            Native.xg_object_construct(scratch[index].Type, values[index].Address).Check();
        model.StoreDefaults!(values);

        using var json = new NativeObject(Find("string"));
        for (int index = 0; index < count; index++)
        {
            json.Value.StoreString("");
            // Text and lists cannot be written with no pools, and are empty by default anyway.
            if (
                Native.xg_json_write(scratch[index].Type, values[index].Address, (CString*)json.Value.Address, null)
                == Code.Ok
            )
                fields[index].DefaultJson = arena.Text(json.Value.LoadString(null));
            Native.xg_object_destroy(scratch[index].Type, values[index].Address);
        }
    }

    private void AddModuleType(ScriptHost host, ModuleModel model)
    {
        BoundType fields = Types[model.Class!];
        CScriptType* type = arena.New<CScriptType>();
        *type = ScriptModule.TableFor(model);
        type->Name = arena.Text(model.Name);
        type->Group = arena.Text(model.Group);
        type->GroupFollows = arena.Text(model.GroupFollows);
        type->FieldsType = *fields.Info;
        type->Context = Handles.Hold(() => host.Adopt(model.Create()));
        handles.Add((nint)type->Context);
        moduleTypes.Add((nint)type);
    }

    private CTypeInfo* NewInfo(CTypeDesc* desc)
    {
        ulong key = 0xcbf29ce484222325;
        foreach (byte letter in desc->Name.Bytes)
            key = (key ^ letter) * 0x100000001b3;
        CTypeInfo* info = arena.New<CTypeInfo>();
        *info = new()
        {
            Key = key,
            Name = desc->Name,
            Size = desc->Size,
            Align = desc->Align,
            Described = desc,
        };
        return info;
    }

    private string? LinkMethods(BoundType bound, ForeignSystemModel system)
    {
        bound.Methods = (CMethodDesc**)arena.New<nint>(system.Methods.Length);
        foreach (var (index, method) in system.Methods.Index())
        {
            for (int at = 0; at < bound.Desc->Methods.Count && bound.Methods[index] == null; at++)
                if (Matches(bound.Desc->Methods.Items + at, method))
                    bound.Methods[index] = bound.Desc->Methods.Items + at;
            if (bound.Methods[index] == null)
                return $"it has no method {method.Name}({string.Join(", ", method.Parameters)})"
                    + (method.Result == "" ? "" : $" that returns {method.Result}");
        }
        return null;
    }

    private bool Matches(CMethodDesc* method, MethodModel model)
    {
        if (method->Name.ToString() != model.Name || method->Parameters.Count != model.Parameters.Length)
            return false;
        for (int index = 0; index < model.Parameters.Length; index++)
            if (!Matches(method->Parameters.Items[index].Resolve(), model.Parameters[index]))
                return false;
        return Matches(method->Result.Resolve(), model.Result);
    }

    private bool Matches(CTypeDesc* desc, string type)
    {
        if (desc == null || type == "")
            return desc == null && type == "";
        if (type.StartsWith("asset<", StringComparison.Ordinal))
            return desc->Kind == Kind.Asset;
        TypeFlags form = desc->Flags & (TypeFlags.Map | TypeFlags.Set);
        if (Keyed.Parse(type) is { } keyed)
        {
            if (desc->Kind != keyed.Kind || form != (keyed.Value == "" ? TypeFlags.Set : TypeFlags.Map))
                return false;
            CTypeDesc* entry = desc->Element.Resolve();
            return form == TypeFlags.Set
                ? Matches(entry, keyed.Key)
                : Matches(entry->Fields.Items[0].Type, keyed.Key) && Matches(entry->Fields.Items[1].Type, keyed.Value);
        }
        if (Container.Parse(type) is { } container)
            return desc->Kind == container.Kind
                && form == TypeFlags.None
                && desc->Count == container.Count
                && Matches(desc->Element.Resolve(), container.Element);
        if (type == "uint64" && desc->Name.ToString() == "xg::ScriptId")
            return true; // the SDK declares that enum itself, and the generator spells it as its integer
        if (desc->Kind is Kind.Struct or Kind.Enum)
            return desc->Name.ToString() == type;
        CTypeDesc* named = Find(type);
        return named != null && named->Kind == desc->Kind;
    }

    private static string? Compare(CTypeDesc* desc, ForeignModel model) =>
        Native.xg_type_layout_hash(desc) != model.LayoutHash
            ? "its fields have changed since its bindings were generated"
            : Compare(desc, model.Size);

    private static string? Compare(CTypeDesc* desc, StructModel model)
    {
        foreach (var (index, field) in model.Fields.Index())
            if (field.Offset is int offset && offset != desc->Fields.Items[index].Offset)
                return $"{field.Name} is at byte {offset} in C#, and at {desc->Fields.Items[index].Offset} in the "
                    + "engine";
        return Compare(desc, model.Size);
    }

    private static string? Compare(CTypeDesc* desc, int? size) =>
        size != null && size != desc->Size ? $"it has {size} bytes in C#, and {desc->Size} in the engine" : null;

    /// <param name="Value">Empty for a set.</param>
    private readonly record struct Keyed(Kind Kind, string Key, string Value)
    {
        /// <summary>No key has a comma in its name.</summary>
        public static Keyed? Parse(string type)
        {
            int open = type.IndexOf('<');
            if (!type.EndsWith('>') || open < 0 || type[..open] is not ("map" or "set" or "poolmap" or "poolset"))
                return null;
            string[] parts = type[(open + 1)..^1].Split(',', 2);
            return new(type[0] == 'p' ? Kind.List : Kind.Array, parts[0], parts.Length > 1 ? parts[1] : "");
        }
    }

    private readonly record struct Container(Kind Kind, string Element, uint Count)
    {
        public static Container? Parse(string type)
        {
            if (type.EndsWith(']'))
            {
                int open = type.LastIndexOf('[');
                return new(
                    Kind.FixedArray,
                    type[..open],
                    uint.Parse(type.AsSpan()[(open + 1)..^1], CultureInfo.InvariantCulture)
                );
            }
            if (type.StartsWith("array<", StringComparison.Ordinal))
                return new(Kind.Array, type["array<".Length..^1], 0);
            if (type.StartsWith("list<", StringComparison.Ordinal))
                return new(Kind.List, type["list<".Length..^1], 0);
            return null;
        }
    }
}
