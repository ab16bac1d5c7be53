namespace Xge.Generator;

/// <summary>A Dictionary, or with no Value a HashSet. Null counts as empty.</summary>
/// <param name="Place">What a warning calls it.</param>
internal sealed record KeyedShape(string CSharp, Shape Key, Shape? Value, string Place)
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
            LoadValue(code, names);
            code.Line($"{names.Index}++;");
        }
        using (code.Open($"if ({names.Index} < {native}.Count || {names.Index} < {names.Map}.Count)"))
        {
            code.Line($"{names.Map}.Clear();");
            using (code.Open($"for ({names.Index} = 0; {names.Index} < {native}.Count; {names.Index}++)"))
            {
                Key.LoadNew(code, names.Key, names.NativeKey);
                // Of keys that repeat, the engine's own maps find the first.
                code.Line(
                    Value == null
                        ? $"{names.Map}.Add({names.Key});"
                        : $"if (!{names.Map}.TryAdd({names.Key}, default)) continue;"
                );
                LoadValue(code, names);
            }
            code.Line($"{native}.WarnOfDroppedKeys({names.Map}.Count, {CodeText.Quote(Place)});");
        }
    }

    public override void Settle(CodeText code, string variable, string changed)
    {
        ReplaceNull(code, variable, "new()", changed);
        if (Value == null && Key is StringShape)
            code.Line($"if ({variable}.Remove(null)) {variable}.Add(\"\");");
        code.Line($"Settler.CloseGaps({variable});");
        if (Value is null or PlainShape)
            return;
        // Each value is settled as a copy, so that only one that changes costs a search.
        var names = new Names(code.Depth, "", HasValues: true);
        using var loop = code.Open($"foreach (var {names.Entry} in {variable})");
        code.Line($"{Value.CSharp} {names.Value} = {names.Entry}.Value;");
        code.Line($"bool {names.Changed} = false;");
        Value.Settle(code, names.Value, names.Changed);
        code.Line(
            $"if ({names.Changed}) CollectionsMarshal.GetValueRefOrNullRef({variable}, {names.EntryKey}) = "
                + $"{names.Value};"
        );
    }

    private void LoadValue(CodeText code, Names names)
    {
        if (Value == null)
            return;
        code.Line(
            $"ref {Value.CSharp} {names.Value} = ref CollectionsMarshal.GetValueRefOrNullRef({names.Map}, {names.Key});"
        );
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
        public string Changed => $"xgChanged{Depth}";
        public string EntryKey => HasValues ? $"{Entry}.Key" : Entry;
        public string NativeKey => HasValues ? $"{Native}[{Index}].Fields[0]" : $"{Native}[{Index}]";
        public string NativeValue => $"{Native}[{Index}].Fields[1]";
    }
}
