namespace Xge.Generator;

/// <summary>A Dictionary, or with no Value a HashSet. Null counts as empty.</summary>
internal sealed record KeyedShape(string CSharp, Shape Key, Shape? Value)
    : Shape(CSharp, Value == null ? $"set<{Key.Engine}>" : $"map<{Key.Engine},{Value.Engine}>")
{
    public override void Store(CodeText code, string value, string native)
    {
        using var block = code.Open();
        var names = new Names(code.Depth, native, Value != null);
        code.Line($"{CSharp} {names.Map} = {value};");
        code.Line($"{native}.ResizeMap({names.Map}?.Count ?? 0);");
        code.Line($"int {names.Index} = 0;");
        using (code.Open($"if ({names.Map} != null) foreach (var {names.Entry} in {names.Map})"))
        {
            Key.Store(code, names.EntryKey, names.NativeKey);
            Value?.Store(code, $"{names.Entry}.Value", names.NativeValue);
            code.Line($"{names.Index}++;");
        }
    }

    /// <summary>
    /// While the keys are as they were, it only sets values. That allocates nothing, and ends no foreach that is under
    /// way. The container is kept in any case, for its comparer.
    /// </summary>
    public override void Load(CodeText code, string variable, string native)
    {
        using var block = code.Open();
        var names = new Names(code.Depth, native, Value != null);
        code.Line($"{CSharp} {names.Map} = {variable} ??= new();");
        code.Line($"int {names.Index} = 0;");
        using (code.Open($"if ({names.Map}.Count == {native}.Count) foreach (var {names.Entry} in {names.Map})"))
        {
            code.Line($"{Key.CSharp} {names.Key} = {names.EntryKey};");
            Key.Load(code, names.Key, names.NativeKey);
            code.Line(
                $"if (!global::System.Collections.Generic.EqualityComparer<{Key.CSharp}>.Default.Equals({names.Key}, "
                    + $"{names.EntryKey})) break;"
            );
            LoadValue(code, names, $"GetValueRefOrNullRef({names.Map}, {names.Key})");
            code.Line($"{names.Index}++;");
        }
        using (code.Open($"if ({names.Index} < {native}.Count || {names.Index} < {names.Map}.Count)"))
        {
            code.Line($"{names.Map}.Clear();");
            using var loop = code.Open($"for ({names.Index} = 0; {names.Index} < {native}.Count; {names.Index}++)");
            Key.LoadNew(code, names.Key, names.NativeKey);
            if (Value == null)
                code.Line($"{names.Map}.Add({names.Key});");
            LoadValue(code, names, $"GetValueRefOrAddDefault({names.Map}, {names.Key}, out bool _)");
        }
    }

    private void LoadValue(CodeText code, Names names, string find)
    {
        if (Value == null)
            return;
        code.Line($"ref {Value.CSharp} {names.Value} = ref CollectionsMarshal.{find};");
        Value.Load(code, names.Value, names.NativeValue);
    }

    /// <summary>Of variables, which differ at each depth, and of the expressions made from them.</summary>
    private readonly record struct Names(int Depth, string Native, bool HasValues)
    {
        public string Map => $"xgMap{Depth}";
        public string Index => $"xgIndex{Depth}";
        public string Entry => $"xgEntry{Depth}";
        public string Key => $"xgKey{Depth}";
        public string Value => $"xgValue{Depth}";
        public string EntryKey => HasValues ? $"{Entry}.Key" : Entry;
        public string NativeKey => HasValues ? $"{Native}[{Index}].Fields[0]" : $"{Native}[{Index}]";
        public string NativeValue => $"{Native}[{Index}].Fields[1]";
    }
}
