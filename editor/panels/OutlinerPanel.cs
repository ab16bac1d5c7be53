namespace Xge.Editor;

/// <summary>The hierarchy of entities, and the tree of modules.</summary>
internal sealed class OutlinerPanel() : Panel("Outliner")
{
    private readonly Cached<string[]> modules = new();
    private string search = "";
    private string? pressed;

    public override void Draw()
    {
        if (!ImGui.BeginTabBar("views")) return;
        foreach (var (label, draw) in new (string, Action)[] { ("Entities", DrawEntities), ("ScriptTree", DrawScriptTree) })
        {
            bool isShown = ImGui.BeginTabItem(label);
            Probe.Mark(label);
            if (!isShown) continue;
            draw();
            ImGui.EndTabItem();
        }
        ImGui.EndTabBar();
    }

    private void DrawEntities()
    {
        Ui.Search(ref search);
        ImGui.BeginChild("rows");
        ImGui.PushStyleVar(ImGuiStyleVar.ItemSpacing, new Vector2(ImGui.GetStyle().ItemSpacing.X, MathF.Round(4 * Theme.Scale)));
        float height = ImGui.GetTextLineHeightWithSpacing();
        var (count, reveal) = Kernel.Ask<OutlineSize>("Outline.Measure", search);
        float top = reveal * height, scroll = ImGui.GetScrollY();
        if (reveal >= 0 && (top < scroll || top + height > scroll + ImGui.GetWindowHeight())) ImGui.SetScrollY(Math.Max(top - ImGui.GetWindowHeight() / 2, 0));
        Ui.Clipped(count, height, (first, end) =>
        {
            OutlineRow[] rows = Kernel.Ask<OutlineRow[]>("Outline.Rows", first, end - first);
            for (int at = 0; at < rows.Length; at++) DrawRow(rows[at], first + at);
        });
        ImGui.PopStyleVar();

        if (ImGui.InvisibleButton("below", Vector2.Max(ImGui.GetContentRegionAvail(), new(1, height)))) Select();
        AcceptDrop("");
        if (ImGui.BeginPopupContextItem("create"))
        {
            Commands.DrawCreateItems();
            ImGui.EndPopup();
        }
        ImGui.EndChild();
    }

    private void DrawRow(OutlineRow row, int index)
    {
        ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags.OpenOnArrow | ImGuiTreeNodeFlags.SpanFullWidth | ImGuiTreeNodeFlags.NoTreePushOnOpen |
            (row.HasChildren ? 0 : ImGuiTreeNodeFlags.Leaf) | (row.IsSelected ? ImGuiTreeNodeFlags.Selected : 0);
        ImGui.SetCursorPosX(row.Depth * ImGui.GetStyle().IndentSpacing);
        ImGui.PushStyleColor(ImGuiCol.Text, row.IsPrefab ? Theme.Prefab : Theme.Text);
        ImGui.SetNextItemOpen(row.IsOpen);
        bool isOpen = ImGui.TreeNodeEx(row.Id, flags, row.Label.Replace("%", "%%"));
        ImGui.PopStyleColor();
        Probe.Mark($"entity {row.Label}");

        // A click selects on release, so that a row can be dragged to a field of the entity that is selected now.
        if (row.HasChildren && isOpen != row.IsOpen) Kernel.Do("Outline.SetOpen", row.Id, isOpen);
        else if (ImGui.IsItemClicked()) pressed = row.Id;
        if (ImGui.IsMouseDragging(ImGuiMouseButton.Left)) pressed = null;
        if (pressed == row.Id && ImGui.IsMouseReleased(ImGuiMouseButton.Left))
        {
            pressed = null;
            if (ImGui.GetIO().KeyCtrl) Kernel.Do("Session.Toggle", row.Id);
            else if (ImGui.GetIO().KeyShift) Kernel.Do("Outline.SelectThrough", index);
            else Select(row.Id);
        }
        if (ImGui.IsItemHovered() && ImGui.IsMouseDoubleClicked(ImGuiMouseButton.Left) && row.IsSelected && Commands.Frame.IsEnabled) Commands.Frame.Run();
        if (ImGui.IsItemClicked(ImGuiMouseButton.Right) && !row.IsSelected) Select(row.Id);
        Ui.Drag(row, row.Label);
        AcceptDrop(row.Id);
        if (!ImGui.BeginPopupContextItem()) return;
        Array.ForEach(Commands.OnSelection, command => command.DrawItem());
        ImGui.EndPopup();
    }

    private static void Select(params string[] ids) => Kernel.Do("Session.Select", ids, false);

    private static void AcceptDrop(string parent)
    {
        if (Ui.Dropped<OutlineRow>() is not { } row) return;
        if (!row.IsSelected) Select(row.Id);
        if (Kernel.Do("Edits.Reparent", parent) && parent != "") Kernel.Do("Outline.SetOpen", parent, true);
    }

    private void DrawScriptTree()
    {
        ImGui.BeginChild("modules", default, false, ImGuiWindowFlags.HorizontalScrollbar);
        ImGui.PushStyleVar(ImGuiStyleVar.IndentSpacing, Ui.Em / 2);
        string[] places = Kernel.Ask<string[]>("Outline.Representations");
        if (Kernel.State.Selected > 0 && places.Length == 0) Ui.Text("No plugin describes the selected entity.", Theme.Dim);
        foreach (string place in places)
        {
            if (place.StartsWith("  ", StringComparison.Ordinal)) Ui.Text(place);
            else Ui.Text(place, Theme.Accent);
        }

        string[] lines = modules.Get((Kernel.State.Mode, Kernel.State.Revision / (Kernel.State.Mode == Mode.Playing ? 30UL : 1)), () =>
        [
            .. Kernel.Ask<string>("Outline.ScriptTree").Split('\n', StringSplitOptions.RemoveEmptyEntries),
            "The editor's own",
            .. Kernel.Ask<string>("App.ScriptTree").Split('\n').Skip(2).TakeWhile(line => line != "Schedule").Select(line => line[2..]),
        ]);
        for (int at = 0; at < lines.Length;) at = DrawIndented(lines, at);
        ImGui.PopStyleVar();
        ImGui.EndChild();
    }

    /// <summary>Draws a line with those that are indented below it, and returns the next.</summary>
    private static int DrawIndented(string[] lines, int first)
    {
        static int Depth(string line) => line.Length - line.AsSpan().TrimStart(' ').Length;
        static bool IsDetail(string line) => line.AsSpan().TrimStart(' ').StartsWith("- ");
        int end = first + 1;
        while (end < lines.Length && Depth(lines[end]) > Depth(lines[first])) end++;
        string text = lines[first].Trim();
        bool isDetail = IsDetail(text);
        ImGui.PushStyleColor(ImGuiCol.Text, text.EndsWith("DISABLED", StringComparison.Ordinal) ? Theme.Error
            : !isDetail ? Theme.Text : text.EndsWith("Graph", StringComparison.Ordinal) ? Theme.Good : Theme.Dim);
        bool isOpen = ImGui.TreeNodeEx(text, end == first + 1 ? ImGuiTreeNodeFlags.Leaf : text == "Schedule" ? 0 : ImGuiTreeNodeFlags.DefaultOpen,
            text[(isDetail ? 2 : 0)..].Replace("%", "%%"));
        ImGui.PopStyleColor();
        if (!isOpen) return end;
        // A module's children come before its systems and handlers, which are many.
        int children = first + 1 + lines[(first + 1)..end].TakeWhile(IsDetail).Count();
        for (int at = children; at < end;) at = DrawIndented(lines, at);
        for (int at = first + 1; at < children;) at = DrawIndented(lines, at);
        ImGui.TreePop();
        return end;
    }
}
