namespace Xge.Editor;

/// <summary>Shows the kernel's picture of the scene, and tells it what the pointer does there.</summary>
internal sealed class ViewportPanel(ViewportSettings settings) : Panel("Viewport")
{
    private static readonly (Tool Tool, ImGuiKey Key)[] Tools = [(Tool.Move, ImGuiKey.W), (Tool.Rotate, ImGuiKey.E), (Tool.Scale, ImGuiKey.R)];
    private readonly nint picture = (nint)Kernel.Ask<uint>("Painter.ViewPicture");
    private readonly OverlayView[] overlays = Kernel.Ask<OverlayView[]>("SceneView.Overlays");

    internal override ImGuiWindowFlags Flags => ImGuiWindowFlags.NoScrollbar | ImGuiWindowFlags.NoScrollWithMouse;

    public override void Draw()
    {
        DrawTools();
        Vector2 origin = new(ImGui.GetWindowPos().X + 1, ImGui.GetCursorScreenPos().Y);
        Vector2 size = Vector2.Max(ImGui.GetWindowPos() + ImGui.GetWindowSize() - origin - Vector2.One, Vector2.One);
        ImGui.SetCursorScreenPos(origin);
        ImGui.InvisibleButton("scene", size, ImGuiButtonFlags.MouseButtonLeft | ImGuiButtonFlags.MouseButtonMiddle | ImGuiButtonFlags.MouseButtonRight);
        Probe.Mark("picture");
        if (ImGui.IsItemActivated()) ImGui.SetWindowFocus();
        ViewportInput input = ReadInput(origin, size);
        if (Ui.Dropped<FileView>() is { } file) Drop(file, input.Pointer);

        settings.Scale = Theme.Scale;
        ImDrawListPtr canvas = ImGui.GetWindowDrawList();
        canvas.PushClipRect(origin, origin + size);
        canvas.AddImage(picture, origin, origin + size);
        foreach (Figure figure in Kernel.Ask<Figure[]>("SceneView.Update", input, settings)) DrawFigure(canvas, figure, origin);
        if (!Commands.IsEditing) canvas.AddRect(origin, origin + size, (Kernel.State.Mode == Mode.Playing ? Theme.Good : Theme.Warning).Packed(), 0, 0, 3);
        canvas.PopClipRect();
    }

    private static ViewportInput ReadInput(Vector2 origin, Vector2 size)
    {
        ImGuiIOPtr io = ImGui.GetIO();
        bool isHovered = ImGui.IsItemHovered(), isHeld = ImGui.IsItemActive();
        static float Axis(ImGuiKey less, ImGuiKey more) => (ImGui.IsKeyDown(more) ? 1 : 0) - (ImGui.IsKeyDown(less) ? 1 : 0);
        return new(origin, size, ImGui.IsMousePosValid() ? io.MousePos - origin : -Vector2.One, isHovered ? io.MouseWheel : 0,
            new(Axis(ImGuiKey.A, ImGuiKey.D), Axis(ImGuiKey.Q, ImGuiKey.E), Axis(ImGuiKey.W, ImGuiKey.S)), io.DeltaTime, isHovered, ImGui.IsWindowFocused(),
            isHeld && ImGui.IsMouseDown(ImGuiMouseButton.Left), isHeld && ImGui.IsMouseDown(ImGuiMouseButton.Middle), isHeld && ImGui.IsMouseDown(ImGuiMouseButton.Right),
            io.KeyShift, io.KeyCtrl, io.KeyAlt, ImGui.IsKeyPressed(ImGuiKey.Escape));
    }

    private static void Drop(FileView file, Vector2 pointer)
    {
        if (file.Type is FileType.Model or FileType.Scene) Kernel.Do("Edits.Place", file.Path, Kernel.Ask<Vector3>("SceneView.PointUnder", pointer));
        else Kernel.Complaint = "Only a model or a prefab can be put in the scene. Drop other assets on a field.";
    }

    private static void DrawFigure(ImDrawListPtr canvas, Figure figure, Vector2 origin)
    {
        Vector2[] points = [.. figure.Points.Select(point => point + origin)];
        if (figure.Name != "") Probe.Mark($"handle {figure.Name}", points[^1], Vector2.Zero);
        if (figure.Stroke == Stroke.Line) canvas.AddPolyline(ref points[0], points.Length, figure.Color, ImDrawFlags.None, figure.Width);
        if (figure.Stroke == Stroke.Fill) canvas.AddConvexPolyFilled(ref points[0], points.Length, figure.Color);
        if (figure.Stroke != Stroke.Dot) return;
        canvas.AddCircleFilled(points[0], figure.Width + 1.5f, Theme.Well.Packed());
        canvas.AddCircleFilled(points[0], figure.Width, figure.Color);
    }

    private void DrawTools()
    {
        bool takesKeys = Commands.IsEditing && !ImGui.IsAnyMouseDown() && !ImGui.GetIO().WantTextInput;
        foreach (var (tool, key) in Tools)
            if (Ui.Switch($"{tool}", settings.Tool == tool, $"{key}") || takesKeys && Ui.Pressed(key)) settings.Tool = tool;
        Gap();
        settings.Local ^= Ui.Switch("Local", settings.Local, "Use the entity's own axes");
        settings.Snap ^= Ui.Switch("Snap", settings.Snap, "Ctrl does the opposite while you drag");
        float step = settings.Steps[(int)settings.Tool];
        ImGui.SetNextItemWidth(4 * Ui.Em);
        if (ImGui.DragFloat("##step", ref step, step / 50, 0.001f, 360, settings.Tool switch { Tool.Move => "%g m", Tool.Rotate => "%g°", _ => "%g×" }, ImGuiSliderFlags.AlwaysClamp))
            settings.Steps[(int)settings.Tool] = step;
        ImGui.SameLine();
        Gap();
        settings.Grid ^= Ui.Switch("Grid", settings.Grid);
        foreach (OverlayView overlay in overlays)
        {
            bool isFlipped = settings.FlippedOverlays.Contains(overlay.Name);
            if (!Ui.Switch(overlay.Name, overlay.StartsOn != isFlipped, overlay.Tooltip)) continue;
            if (isFlipped) settings.FlippedOverlays.Remove(overlay.Name);
            else settings.FlippedOverlays.Add(overlay.Name);
        }
        settings.Lights ^= Ui.Switch("Lights", settings.Lights, "Lights and cameras, and the reach of a selected light");
        settings.Octree ^= Ui.Switch("Octree", settings.Octree, "It holds the entities that have Bounds");
        ImGui.NewLine();
    }

    private static void Gap() => ImGui.SetCursorPosX(ImGui.GetCursorPosX() + Ui.Em / 2);
}
