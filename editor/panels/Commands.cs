namespace Xge.Editor;

/// <summary>One thing that a menu or a key does.</summary>
internal sealed record Command(string Label, Action Run, ImGuiKey Key = ImGuiKey.None, bool Control = false, bool Shift = false, Func<bool>? When = null)
{
    public bool IsEnabled => When?.Invoke() ?? true;

    public void DrawItem(string detail = "")
    {
        string keys = Key == ImGuiKey.None ? "" : $"{(Control ? "Ctrl+" : "")}{(Shift ? "Shift+" : "")}{Key}";
        if (ImGui.MenuItem($"{Label} {detail}", keys, false, IsEnabled)) Run();
    }

    public void RunIfPressed()
    {
        if (Key != ImGuiKey.None && Ui.Pressed(Key, Control, Shift) && IsEnabled) Run();
    }
}

internal static class Commands
{
    public static readonly Command
        NewScene = new("New scene...", () => Dialogs.AfterSaving(() => AskForScene("New scene", "Session.NewScene", "untitled")), ImGuiKey.N, Control: true),
        Save = new("Save", () => Kernel.Do("Session.Save"), ImGuiKey.S, Control: true),
        SaveAs = new("Save as...", () => AskForScene("Save as", "Session.SaveAs", "copy"), ImGuiKey.S, Control: true, Shift: true),
        Quit = new("Quit", () => Dialogs.AfterSaving(() => _ = Kernel.Do("Session.Abandon") && Kernel.Do("Shell.Quit")), ImGuiKey.Q, Control: true),
        Undo = new("Undo", () => Kernel.Do("Session.Undo"), ImGuiKey.Z, Control: true, When: () => IsEditing && Kernel.State.Undo != ""),
        Redo = new("Redo", () => Kernel.Do("Session.Redo"), ImGuiKey.Y, Control: true, When: () => IsEditing && Kernel.State.Redo != ""),
        SelectAll = new("Select all", () => Kernel.Do("Session.SelectAll"), ImGuiKey.A, Control: true, When: () => IsEditing),
        Rename = new("Rename...", AskForName, ImGuiKey.F2, When: CanChangeSelected),
        Duplicate = new("Duplicate", () => Kernel.Do("Edits.Duplicate"), ImGuiKey.D, Control: true, When: CanChangeSelected),
        Delete = new("Delete", () => Kernel.Do("Edits.Delete"), ImGuiKey.Delete, When: CanChangeSelected),
        Unparent = new("Move to the top level", () => Kernel.Do("Edits.Reparent", ""), When: CanChangeSelected),
        MakePrefab = new("Make a prefab...", () => AskForPrefab("scenes"), When: CanChangeSelected),
        UnpackModel = new("Unpack the model", () => Kernel.Do("Edits.UnpackModel"), When: CanChangeSelected),
        Frame = new("Frame", () => Kernel.Do("SceneView.FrameSelection"), ImGuiKey.F, When: () => IsEditing),
        PlayOrStop = new("Play or stop", () => Kernel.Do(IsEditing ? "Session.Play" : "Session.Stop"), ImGuiKey.P, Control: true),
        Pause = new("Pause or resume", () => Kernel.Do(Kernel.State.Mode == Mode.Playing ? "Session.Pause" : "Session.Play"), ImGuiKey.P,
            Control: true, Shift: true, When: () => !IsEditing),
        Step = new("Step", () => Kernel.Do("Session.Step"), ImGuiKey.Period, Control: true);

    public static readonly Command[] OnSelection = [Rename, Duplicate, Delete, Unparent, MakePrefab, UnpackModel, Frame];
    public static readonly Command[] All =
        [NewScene, Save, SaveAs, Quit, Undo, Redo, Redo with { Key = ImGuiKey.Z, Shift = true }, SelectAll, .. OnSelection, PlayOrStop, Pause, Step];

    private static readonly (string Name, string Components)[] Kinds =
    [
        ("Empty", "{}"),
        .. new[] { "Cube", "Sphere", "Cylinder", "Cone", "Capsule", "Plane" }.Select(shape =>
            (shape, $$$"""{"MeshRenderer": {"mesh": "builtin:{{{shape.ToLowerInvariant()}}}"}}""")),
        ("Sun", """{"Transform": {"rotation": [-0.3827, 0, 0, 0.9239]}, "Light": {"kind": "Directional"}}"""),
        ("Point light", """{"Light": {}}"""),
        ("Spot light", """{"Transform": {"rotation": [-0.7071, 0, 0, 0.7071]}, "Light": {"kind": "Spot"}}"""),
        ("Camera", """{"Camera": {}}"""),
    ];

    public static bool IsEditing => Kernel.State.Mode == Mode.Editing;

    public static void OpenScene(string path) => Dialogs.AfterSaving(() => Kernel.Do("Session.OpenScene", path));

    public static void DrawCreateItems()
    {
        foreach (var (name, components) in Kinds)
            if (ImGui.MenuItem(name, IsEditing)) Kernel.Do("Edits.Create", name, components, Kernel.Ask<Vector3>("SceneView.Focus"));
    }

    public static void AskForPrefab(string folder) =>
        Dialogs.AskForText("Make a prefab", "The new file:", Path.Join(folder, $"{PrimaryLabel()}.scene.json"), path => Kernel.Do("Edits.MakePrefab", path));

    private static bool CanChangeSelected() => IsEditing && Kernel.State.Selected > 0;

    private static string PrimaryLabel() => Kernel.Ask<PropertiesView>("Properties.Describe").Label;

    private static void AskForName() =>
        Dialogs.AskForText("Rename", "The entity's name:", PrimaryLabel(), name => Kernel.Do("Edits.Rename", Kernel.State.Primary, name));

    private static void AskForScene(string title, string method, string stem) =>
        Dialogs.AskForText(title, "The file, from the project's folder:", $"scenes/{stem}.scene.json", path => Kernel.Do(method, path));
}
