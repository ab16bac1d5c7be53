namespace Xge.Editor;

/// <summary>The main window: its menus, its dock space and the panels.</summary>
internal sealed class Workbench : IDisposable
{
    private static bool isInGesture;
    private readonly string layoutFile;
    private readonly Layout layout;
    private readonly ConsolePanel console = new();
    private readonly TimelinePanel timeline = new();
    private readonly Panel[] panels;
    private readonly Extensions extensions;
    private readonly Dictionary<Panel, string> failures = [];
    private readonly Cached<FileView[]> scenes = new();
    private string title = "";
    private uint dockSpace;
    private Mode lastMode;

    public Workbench()
    {
        DesktopView desktop = Kernel.Ask<DesktopView>("Shell.Describe");
        Kernel.State = Kernel.Ask<SessionState>("Session.State");
        Probe.File = desktop.Probe;
        ImGui.CreateContext();
        Platform.Open(desktop);
        Theme.Apply(desktop.Scale);
        // With no monitors the editor is headless, and keeps no layout.
        layoutFile = desktop.Monitors.Length > 0 ? Path.Combine(desktop.SettingsFolder, "layout.json") : "";
        layout = Layout.Load(layoutFile);
        if (layout.Windows != "") ImGui.LoadIniSettingsFromMemory(layout.Windows);
        extensions = new(Path.Combine(Kernel.State.Project, "editor"));
        panels = [new ViewportPanel(layout.Viewport), new OutlinerPanel(), new PropertiesPanel(), new AssetsPanel(), timeline, console, new ProfilerPanel()];
    }

    public static FilesState Files { get; private set; } = null!;

    /// <summary>Until no widget is held, edits join one step.</summary>
    public static void BeginGesture() => isInGesture = Kernel.Do("Session.BeginGesture");

    public void Frame(float seconds)
    {
        Kernel.State = Kernel.Ask<SessionState>("Session.State");
        Files = Kernel.Ask<FilesState>("Files.State");
        console.TakeLog();
        extensions.Poll();
        if (Platform.BeginFrame(seconds)) Commands.Quit.Run();
        if (ImGui.IsMouseClicked(ImGuiMouseButton.Left)) Kernel.Complaint = "";
        // Moving to another widget ends the current undo step.
        if (ImGui.IsMouseClicked(ImGuiMouseButton.Left) || ImGui.IsKeyPressed(ImGuiKey.Tab)) EndGesture();
        RunShortcuts();
        DrawMenus();
        DrawStatus();
        DrawDockSpace();
        foreach (Panel panel in panels.Concat(extensions.Panels)) DrawPanel(panel);
        timeline.EndFrame();
        Dialogs.Draw();
        if (!ImGui.IsAnyItemActive()) EndGesture();
        Probe.Note("windows", Platform.Viewports().Count());
        Probe.EndFrame();
        Platform.EndFrame();

        string wanted = $"{Path.GetFileName(Kernel.State.Scene)}{(Kernel.State.IsDirty ? "*" : "")} - {Path.GetFileName(Kernel.State.Project)} - XGE Editor";
        if (title != wanted) Kernel.Do("Shell.SetTitle", 0, title = wanted);
        if (ImGui.GetIO().WantSaveIniSettings) SaveLayout();
    }

    public void Dispose()
    {
        SaveLayout();
        extensions.Dispose();
        ImGui.DestroyPlatformWindows();
        ImGui.DestroyContext();
    }

    private static void EndGesture()
    {
        if (isInGesture) isInGesture = !Kernel.Do("Session.EndGesture");
    }

    private void SaveLayout()
    {
        if (layoutFile != "") layout.Save(layoutFile);
        ImGui.GetIO().WantSaveIniSettings = false;
    }

    private static void RunShortcuts()
    {
        if (Dialogs.IsOpen || ImGui.IsAnyMouseDown()) return;
        foreach (Command command in Commands.All)
            if (!ImGui.GetIO().WantTextInput || command == Commands.Save) command.RunIfPressed();
    }

    private void DrawDockSpace()
    {
        dockSpace = ImGui.DockSpaceOverViewport(ImGui.GetMainViewport());
        if (lastMode != Kernel.State.Mode && Kernel.State.Mode == Mode.Playing) ImGui.SetWindowFocus("Viewport"); // the game gets the keys
        lastMode = Kernel.State.Mode;
    }

    private void DrawPanel(Panel panel)
    {
        if (layout.Closed.Contains(panel.Title) || ImGui.GetFrameCount() < 3) return; // the docks come first
        bool isOpen = true;
        ImGui.SetNextWindowSize(new Vector2(22, 16) * Ui.Em, ImGuiCond.FirstUseEver);
        if (extensions.Panels.Contains(panel)) ImGui.SetNextWindowDockID(Extensions.DockNode, ImGuiCond.FirstUseEver);
        bool isShown = ImGui.Begin(panel.Title, ref isOpen, panel.Flags | ImGuiWindowFlags.NoCollapse | ImGuiWindowFlags.NoFocusOnAppearing);
        Probe.Mark($"tab {panel.Title}");
        if (panel is ConsolePanel) Extensions.DockNode = ImGui.GetWindowDockID();
        if (isShown && failures.TryGetValue(panel, out string? failure))
        {
            Ui.Text(failure, Theme.Error, wrap: true);
            if (ImGui.Button("Try again")) failures.Remove(panel);
        }
        else if (isShown && Extensions.Contain(panel.Draw) is { } error)
        {
            failures[panel] = error;
        }
        ImGui.End();
        if (!isOpen) layout.Closed.Add(panel.Title);
    }

    private void DrawMenus()
    {
        if (!ImGui.BeginMainMenuBar()) return;
        Menu("File", () =>
        {
            Commands.NewScene.DrawItem();
            Menu("Open scene", () =>
            {
                foreach (FileView file in scenes.Get(Files.Revision, () => Kernel.Ask<FileView[]>("Files.List", "", ".scene.json")))
                    if (ImGui.MenuItem(file.Path)) Commands.OpenScene(file.Path);
            });
            Array.ForEach([Commands.Save, Commands.SaveAs, Commands.Quit], command => command.DrawItem());
        });
        Menu("Edit", () =>
        {
            Commands.Undo.DrawItem(Kernel.State.Undo);
            Commands.Redo.DrawItem(Kernel.State.Redo);
            ImGui.Separator();
            Array.ForEach([Commands.SelectAll, .. Commands.OnSelection], command => command.DrawItem());
        });
        Menu("Create", Commands.DrawCreateItems);
        Menu("Window", () =>
        {
            foreach (Panel panel in panels.Concat(extensions.Panels))
                if (ImGui.MenuItem(panel.Title, "", !layout.Closed.Contains(panel.Title)) && !layout.Closed.Remove(panel.Title)) layout.Closed.Add(panel.Title);
            ImGui.Separator();
            if (ImGui.MenuItem("Reset the layout")) layout.Reset(dockSpace);
        });
        if (ImGui.GetFrameCount() == 2 && layout.Windows == "") layout.Reset(dockSpace);

        ImGui.SetCursorPosX(Math.Max(ImGui.GetCursorPosX(), ImGui.GetWindowWidth() / 2 - 9 * Ui.Em));
        Mode mode = Kernel.State.Mode;
        if (Ui.Switch(mode == Mode.Editing ? "Play" : "Stop", mode != Mode.Editing, "Ctrl+P")) Commands.PlayOrStop.Run();
        ImGui.BeginDisabled(mode == Mode.Editing);
        if (Ui.Switch(mode == Mode.Paused ? "Resume" : "Pause", mode == Mode.Paused, "Ctrl+Shift+P")) Commands.Pause.Run();
        ImGui.EndDisabled();
        if (Ui.Switch("Step", false, "One tick: Ctrl+Period")) Commands.Step.Run();
        ImGui.EndMainMenuBar();
    }

    private static void Menu(string label, Action drawItems)
    {
        if (!ImGui.BeginMenu(label)) return;
        drawItems();
        ImGui.EndMenu();
    }

    private unsafe void DrawStatus()
    {
        const ImGuiWindowFlags Bare = ImGuiWindowFlags.NoScrollbar | ImGuiWindowFlags.NoSavedSettings | ImGuiWindowFlags.MenuBar;
        SessionState state = Kernel.State;
        if (Cimgui.igBeginViewportSideBar("##status", ImGui.GetMainViewport(), ImGuiDir.Down, ImGui.GetFrameHeight(), Bare) != 0 && ImGui.BeginMenuBar())
        {
            Ui.Text($"{state.Scene}{(state.IsDirty ? " (unsaved)" : "")}    {state.Entities:N0} entities    {state.Selected:N0} selected    ", Theme.Dim);
            if (state.Mode != Mode.Editing) Ui.Text($"{state.Mode}: changes last until Stop    ", Theme.Good);
            if (state.IsBuilding) Ui.Text("Building the code...    ", Theme.Accent);
            if (state.BuildErrors != "") Ui.Text("The code did not reload: see the Console    ", Theme.Error);
            if (console.Errors > 0) Ui.Text($"Errors: {console.Errors}    ", Theme.Error);
            Ui.Text(Kernel.Complaint.Split('\n')[0], Theme.Warning);
            ImGui.EndMenuBar();
        }
        ImGui.End();
    }
}
