using System.Text.Json;
using System.Text.Json.Nodes;

namespace Xge.Editor;

/// <summary>The widget for each kind of field. Nothing here knows any one component.</summary>
internal static class FieldWidgets
{
    private const float LabelShare = 0.36f;
    private const string EntryType = "xg::MapEntry";
    private static readonly Vector4[] AxisColors = [Theme.Rgb(0xF04B4B), Theme.Rgb(0x64D250), Theme.Rgb(0x3C96FF), Theme.Dim];

    /// <summary>Many angles give one rotation, so those that were typed are kept for as long as they fit it.</summary>
    private static (uint Id, Vector3 Degrees) typedAngles;

    public static void Draw(Field field)
    {
        if (!Extensions.Drawers.TryGetValue(field.View.Type, out Drawer? drawer) || field.View.Kind == FieldKind.Asset)
        {
            DrawPlain(field);
            return;
        }
        try
        {
            drawer.Draw(field);
        }
        catch
        {
            Extensions.Drawers.Remove(drawer.Type); // so that the panel works when it is tried again
            throw;
        }
    }

    public static void DrawPlain(Field field)
    {
        FieldView view = field.View;
        ImGui.PushID(view.Name);
        if (view.Path == "") DrawChildren(field);
        else if (view.Kind is FieldKind.Struct or FieldKind.Array or FieldKind.List) DrawFold(field);
        else DrawRow(field);
        ImGui.PopID();
    }

    /// <summary>For the last item.</summary>
    public static void DrawMenu(Field field)
    {
        if (!ImGui.BeginPopupContextItem("menu")) return;
        var (component, view) = field;
        bool isField = view.Path != "";
        if (ImGui.MenuItem("Revert to the prefab", view.IsOverridden)) Kernel.Do("Properties.Revert", component, view.Path);
        if (ImGui.MenuItem($"Add a key at {TimelinePanel.ClipTime:0.00} s", isField && Commands.IsEditing))
            Kernel.Do("Clips.AddKey", component, view.Path, TimelinePanel.ClipTime);
        if (ImGui.MenuItem("Copy")) ImGui.SetClipboardText(view.Json);
        if (ImGui.MenuItem("Paste", isField)) field.SetJson(view.Path, ImGui.GetClipboardText());
        ImGui.EndPopup();
    }

    private static Vector4 ColorOf(FieldView view) => view.IsMixed ? Theme.Warning : view.IsOverridden ? Theme.Prefab : Theme.Text;

    private static void DrawChildren(Field field)
    {
        foreach (Field child in field.Children) Draw(child);
    }

    /// <summary>Of a map's entry, on one line.</summary>
    private static string KeyOf(Field entry)
    {
        Field key = entry["key"];
        if (key.View.Kind == FieldKind.Entity) return EntityLabel(key);
        string text = JsonNode.Parse(key.View.Json) is JsonValue value ? value.ToString() : key.View.Json;
        return text == "" ? "\"\"" : text.ReplaceLineEndings(" ");
    }

    private static string EntityLabel(Field field) => field.Get<string?>() is { } id ? Kernel.Ask<string>("Outline.LabelOf", id) : "None";

    private static void DrawFold(Field field)
    {
        FieldView view = field.View;
        JsonArray? items = view.Kind == FieldKind.Struct ? null : JsonNode.Parse(view.Json)!.AsArray();
        ImGui.PushStyleColor(ImGuiCol.Text, ColorOf(view));
        string label = view.Type == EntryType ? KeyOf(field) : $"{Ui.Words(view.Name)}{(items == null ? "" : $" ({items.Count})")}";
        bool isOpen = ImGui.TreeNodeEx("fold", ImGuiTreeNodeFlags.SpanAvailWidth, label.Replace("%", "%%")); // it takes a format
        Probe.Mark($"fold {view.Path}");
        Probe.Note($"label of {view.Path}", label);
        ImGui.PopStyleColor();
        Ui.Tip(view.Tooltip);
        DrawMenu(field);
        if (!isOpen) return;
        foreach (Field child in field.Children)
        {
            if (view.Kind == FieldKind.List)
            {
                if (ImGui.Button($"×##{child.View.Name}"))
                {
                    items!.RemoveAt(int.Parse(child.View.Name));
                    field.SetJson(view.Path, items.ToJsonString());
                }
                ImGui.SameLine();
            }
            Draw(child);
        }
        if (items?.Count > view.Children.Length) Ui.Text($"and {items.Count - view.Children.Length:N0} more", Theme.Dim);
        if (view.Kind == FieldKind.List && ImGui.Button("Add"))
        {
            items!.Add(JsonNode.Parse(view.NewItem));
            field.SetJson(view.Path, items.ToJsonString());
        }
        ImGui.TreePop();
    }

    private static void DrawRow(Field field)
    {
        FieldView view = field.View;
        float column = Math.Max(ImGui.GetWindowWidth() * LabelShare, ImGui.GetCursorPosX() + 2 * Ui.Em);
        Vector2 start = ImGui.GetCursorScreenPos();
        ImGui.PushClipRect(start, new(ImGui.GetWindowPos().X + column - 4, start.Y + ImGui.GetFrameHeight()), true);
        ImGui.AlignTextToFramePadding();
        Ui.Text(Ui.Words(view.Name), ColorOf(view));
        bool isLabelHovered = ImGui.IsItemHovered();
        ImGui.PopClipRect();
        if (isLabelHovered) Ui.Tip($"{view.Path}\n{view.Tooltip}".Trim());
        DrawMenu(field);
        ImGui.SameLine(column);
        ImGui.SetNextItemWidth(-1);
        DrawValue(field);
        Probe.Mark($"field {view.Path}");
        Probe.Note($"{Ui.Brief(field.Component)}.{view.Path}", view.Json);
    }

    private static void DrawValue(Field field)
    {
        switch (field.View.Kind)
        {
            case FieldKind.Bool:
                bool isOn = field.Get<bool>();
                if (ImGui.Checkbox("##", ref isOn)) field.Set(isOn);
                break;
            case FieldKind.Text:
                string text = field.Get<string?>() ?? "";
                if (ImGui.InputText("##", ref text, Ui.LongestText + (uint)text.Length * 4)) field.Set(text);
                break;
            case FieldKind.Integer: DrawInteger(field); break;
            case FieldKind.Number:
                double number = field.Get<double>();
                if (DrawNumber("##", ref number, field.View, slides: true)) field.Set(number);
                break;
            case FieldKind.Choice or FieldKind.Flags: DrawChoice(field); break;
            case FieldKind.Vector:
                double[] parts = field.Get<double[]>();
                if (DrawAxes(field, parts, 0.02f) is { } axis) field.SetJson($"{field.View.Path}[{axis}]", JsonSerializer.Serialize(parts[axis], Kernel.Json));
                break;
            case FieldKind.Rotation: DrawRotation(field); break;
            case FieldKind.Color: DrawColor(field); break;
            case FieldKind.Entity: DrawEntity(field); break;
            case FieldKind.Asset: DrawAsset(field); break;
            default: Ui.Text(field.View.Json, Theme.Dim, wrap: true); break;
        }
    }

    private static unsafe void DrawInteger(Field field)
    {
        bool isSigned = long.TryParse(field.View.Json, out long value), hasRange = field.View.Minimum < field.View.Maximum;
        if (!isSigned) value = (long)field.Get<ulong>();
        long least = (long)field.View.Minimum, most = (long)field.View.Maximum;
        if (!ImGui.DragScalar("##", isSigned ? ImGuiDataType.S64 : ImGuiDataType.U64, (nint)(&value), 0.2f, hasRange ? (nint)(&least) : 0, hasRange ? (nint)(&most) : 0,
                isSigned ? "%lld" : "%llu", ImGuiSliderFlags.AlwaysClamp)) return;
        field.SetJson(field.View.Path, isSigned ? $"{value}" : $"{(ulong)value}");
    }

    private static unsafe bool DrawNumber(string id, ref double number, FieldView view, float speed = 0.02f, bool slides = false)
    {
        const double WidestSlider = 10;
        double value = number, least = view.Minimum, most = view.Maximum;
        bool hasRange = least < most;
        bool changed = slides && hasRange && most - least <= WidestSlider
            ? ImGui.SliderScalar(id, ImGuiDataType.Double, (nint)(&value), (nint)(&least), (nint)(&most), "%.3f", ImGuiSliderFlags.AlwaysClamp)
            : ImGui.DragScalar(id, ImGuiDataType.Double, (nint)(&value), speed, hasRange ? (nint)(&least) : 0, hasRange ? (nint)(&most) : 0, "%.5g", ImGuiSliderFlags.AlwaysClamp);
        number = value;
        return changed;
    }

    /// <summary>Returns which of them changed.</summary>
    private static int? DrawAxes(Field field, double[] parts, float speed)
    {
        float gap = ImGui.GetStyle().ItemInnerSpacing.X, width = (ImGui.GetContentRegionAvail().X - 1 - gap * (parts.Length - 1)) / parts.Length;
        int? changed = null;
        for (int axis = 0; axis < parts.Length; axis++)
        {
            if (axis > 0) ImGui.SameLine(0, gap);
            ImGui.SetNextItemWidth(width);
            if (DrawNumber($"##{axis}", ref parts[axis], field.View, speed)) changed = axis;
            Probe.Mark($"field {field.View.Path}[{axis}]");
            Vector2 corner = ImGui.GetItemRectMin();
            ImGui.GetWindowDrawList().AddRectFilled(corner + new Vector2(0, 2), corner + new Vector2(2 * Theme.Scale, ImGui.GetFrameHeight() - 2), AxisColors[axis % 4].Packed());
        }
        return changed;
    }

    private static void DrawRotation(Field field)
    {
        static Quaternion FromDegrees(Vector3 angles) =>
            Quaternion.CreateFromYawPitchRoll(float.DegreesToRadians(angles.Y), float.DegreesToRadians(angles.X), float.DegreesToRadians(angles.Z));
        Quaternion turn = Quaternion.Normalize(new Vector4(field.Get<float[]>()).AsQuaternion());
        Matrix4x4 m = Matrix4x4.CreateFromQuaternion(turn);
        bool isUpright = MathF.Abs(m.M32) < 0.99999f;
        Vector3 degrees = Vector3.RadiansToDegrees(new(MathF.Asin(Math.Clamp(-m.M32, -1, 1)),
            isUpright ? MathF.Atan2(m.M31, m.M33) : MathF.Atan2(-m.M13, m.M11), isUpright ? MathF.Atan2(m.M12, m.M22) : 0));
        uint id = ImGui.GetID("angles");
        if (typedAngles.Id == id && (FromDegrees(typedAngles.Degrees) - turn).Length() < 1e-5f) degrees = typedAngles.Degrees;

        double[] parts = [.. Enumerable.Range(0, 3).Select(axis => Math.Round(degrees[axis], 2) + 0.0)];
        if (DrawAxes(field, parts, 0.5f) == null) return;
        typedAngles = (id, new((float)parts[0], (float)parts[1], (float)parts[2]));
        turn = FromDegrees(typedAngles.Degrees);
        field.Set(new[] { turn.X, turn.Y, turn.Z, turn.W }.Select(part => MathF.Round(part, 6) + 0f));
    }

    /// <summary>The engine's colours are linear, and people choose them in sRGB.</summary>
    private static void DrawColor(Field field)
    {
        static float Encode(float value) => value <= 0.0031308f ? value * 12.92f : 1.055f * MathF.Pow(value, 1 / 2.4f) - 0.055f;
        static float Decode(float value) => MathF.Round(value <= 0.04045f ? value / 12.92f : MathF.Pow((value + 0.055f) / 1.055f, 2.4f), 5);
        float[] linear = [.. field.Get<float[]>(), 1];
        Vector4 color = new(Encode(linear[0]), Encode(linear[1]), Encode(linear[2]), linear[3]);
        if (ImGui.ColorEdit4("##", ref color, ImGuiColorEditFlags.HDR | ImGuiColorEditFlags.AlphaBar | ImGuiColorEditFlags.AlphaPreviewHalf))
            field.Set(new[] { Decode(color.X), Decode(color.Y), Decode(color.Z), MathF.Round(color.W, 4) });
    }

    private static void DrawChoice(Field field)
    {
        JsonNode value = JsonNode.Parse(field.View.Json)!;
        string[] chosen = value is JsonArray set ? [.. set.Select(item => $"{item}")] : [$"{value}"];
        if (!ImGui.BeginCombo("##", string.Join(", ", chosen))) return;
        foreach (string choice in field.View.Choices)
        {
            bool isOn = chosen.Contains(choice);
            if (field.View.Kind == FieldKind.Choice && ImGui.Selectable(choice, isOn)) field.Set(choice);
            if (field.View.Kind == FieldKind.Flags && ImGui.Checkbox(choice, ref isOn))
                field.Set(field.View.Choices.Where(other => other == choice ? isOn : chosen.Contains(other)));
        }
        ImGui.EndCombo();
    }

    private static IEnumerable<(string, string)> OrNone(string search, IEnumerable<(string, string)> found) => search == "" ? found.Prepend(("", "None")) : found;

    private static void DrawEntity(Field field)
    {
        string? chosen = Picker.Draw("##", EntityLabel(field),
            search => OrNone(search, Kernel.Ask<OutlineRow[]>("Outline.Search", search).Select(row => (row.Id, row.Label))));
        if ((chosen ?? Ui.Dropped<OutlineRow>()?.Id) is { } entity) field.Set(entity == "" ? null : entity);
    }

    private static void DrawAsset(Field field)
    {
        string[] Names(string file) => Kernel.Ask<string[]>("Files.AssetNames", field.View.Type, file);
        string? chosen = Picker.Draw("##", field.Get<string?>() is { Length: > 0 } name ? name : "None",
            search => OrNone(search, Names("").Where(asset => asset.Contains(search, StringComparison.OrdinalIgnoreCase)).Select(asset => (asset, asset))));
        if (Ui.Dropped<FileView>() is { } dropped && (chosen = Names(dropped.Path).FirstOrDefault()) == null)
            Kernel.Complaint = $"{dropped.Path} has no {Ui.Brief(field.View.Type)}";
        if (chosen != null) field.Set(chosen);
    }
}
