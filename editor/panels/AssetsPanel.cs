namespace Xge.Editor;

/// <summary>The project's files, as tiles.</summary>
internal sealed class AssetsPanel() : Panel("Assets")
{
    private readonly Cached<FileView[]> listed = new();
    private string folder = Directory.Exists(Path.Combine(Kernel.State.Project, "assets")) ? "assets" : "";
    private string search = "";
    private int foldersMade; // the watcher reports only files

    private static Vector2 TileSize => new(5.6f * Ui.Em, 5.6f * Ui.Em);

    public override void Draw()
    {
        DrawPath();
        FilesState state = Workbench.Files;
        if (state.Importing > 0) ImGui.ProgressBar(state.Progress, new(-1, 0), $"Importing: {state.Importing} to go");
        FileView[] files = listed.Get((state.Revision, foldersMade, folder, search), () => Kernel.Ask<FileView[]>("Files.List", folder, search));

        ImGui.BeginChild("tiles");
        Vector2 pitch = TileSize + ImGui.GetStyle().ItemSpacing;
        int columns = Math.Max((int)(ImGui.GetContentRegionAvail().X / pitch.X), 1);
        Ui.Clipped((files.Length + columns - 1) / columns, pitch.Y, (first, end) =>
        {
            for (int at = first * columns; at < Math.Min(end * columns, files.Length); at++)
            {
                if (at % columns > 0) ImGui.SameLine();
                DrawTile(files[at]);
            }
        });
        if (ImGui.BeginPopupContextWindow("folder", ImGuiPopupFlags.MouseButtonRight | ImGuiPopupFlags.NoOpenOverItems))
        {
            if (ImGui.MenuItem("New folder..."))
                Dialogs.AskForText("New folder", "Its path:", Path.Join(folder, "folder"), path => Kernel.Do("Files.CreateFolder", path) && ++foldersMade > 0);
            ImGui.EndPopup();
        }
        ImGui.EndChild();
        if (Ui.Dropped<OutlineRow>() is { } entity && Kernel.Do("Session.Select", new[] { entity.Id }, false)) Commands.AskForPrefab(folder);
    }

    private void DrawPath()
    {
        string[] parts = folder.Split('/', StringSplitOptions.RemoveEmptyEntries);
        for (int count = 0; count <= parts.Length; count++)
        {
            string path = string.Join('/', parts[..count]);
            if (ImGui.Button($"{(count == 0 ? Path.GetFileName(Kernel.State.Project) : parts[count - 1])}###{count}")) (folder, search) = (path, "");
            AcceptDrop(path);
            ImGui.SameLine();
        }
        Ui.Search(ref search);
        Probe.Mark("asset search");
    }

    private void DrawTile(FileView file)
    {
        string name = Path.GetFileName(file.Path);
        Vector2 corner = ImGui.GetCursorScreenPos();
        ImGui.InvisibleButton(file.Path, TileSize);
        Probe.Mark($"file {name}");
        bool isHovered = ImGui.IsItemHovered();
        Ui.Tip(file.Path);
        if (isHovered && ImGui.IsMouseDoubleClicked(ImGuiMouseButton.Left)) Open(file);
        Ui.Drag(file, name);
        if (file.Type == FileType.Folder) AcceptDrop(file.Path);
        if (ImGui.BeginPopupContextItem())
        {
            if (ImGui.MenuItem(file.Type == FileType.Model ? "Put in the scene" : "Open", file.Type is FileType.Folder or FileType.Scene or FileType.Recording or FileType.Model)) Open(file);
            if (ImGui.MenuItem("Rename or move..."))
                Dialogs.AskForText("Rename or move", "References in the project's files and code follow it.", file.Path, path => Kernel.Do("Edits.MovePath", file.Path, path));
            if (ImGui.MenuItem("Copy the path")) ImGui.SetClipboardText(file.Path);
            ImGui.EndPopup();
        }

        ImDrawListPtr canvas = ImGui.GetWindowDrawList();
        float side = TileSize.Y - 1.6f * Ui.Em;
        if (isHovered) canvas.AddRectFilled(corner, corner + TileSize, Theme.Raised.Packed(), 4);
        DrawPicture(canvas, file, corner + new Vector2((TileSize.X - side) / 2, 0.2f * Ui.Em), side);
        string label = file.Type is FileType.Folder or FileType.Other ? name : name.Split('.')[0];
        canvas.PushClipRect(corner, corner + TileSize, true);
        canvas.AddText(corner + new Vector2(MathF.Round(Math.Max((TileSize.X - ImGui.CalcTextSize(label).X) / 2, 0)), side + 0.4f * Ui.Em), Theme.Text.Packed(), label);
        canvas.PopClipRect();
    }

    private static void DrawPicture(ImDrawListPtr canvas, FileView file, Vector2 corner, float side)
    {
        Vector2 At(float x, float y) => corner + new Vector2(x, y) * side;
        if (file.Type == FileType.Folder)
        {
            canvas.AddRectFilled(At(0.05f, 0.16f), At(0.48f, 0.4f), Theme.Rgb(0x56719B).Packed(), 3);
            canvas.AddRectFilled(At(0.05f, 0.27f), At(0.95f, 0.88f), Theme.Rgb(0x6E8FC2).Packed(), 3);
        }
        else if (Kernel.Ask<uint>("Painter.Thumbnail", file) is > 0 and var picture)
        {
            canvas.AddImageRounded((nint)picture, corner, At(1, 1), Vector2.Zero, Vector2.One, uint.MaxValue, 4);
        }
        else
        {
            string kind = file.Type is FileType.Other or FileType.Environment or FileType.Asset or FileType.Recording ? Path.GetExtension(file.Path) : $"{file.Type}";
            canvas.AddRectFilled(corner, At(1, 1), Theme.Well.Packed(), 4);
            canvas.AddText(Vector2.Round(At(0.5f, 0.5f) - ImGui.CalcTextSize(kind) / 2), Theme.Dim.Packed(), kind);
        }
    }

    private void Open(FileView file)
    {
        if (file.Type == FileType.Folder) (folder, search) = (file.Path, "");
        if (file.Type == FileType.Scene) Commands.OpenScene(file.Path);
        if (file.Type == FileType.Recording) Kernel.Do("Session.OpenRecording", file.Path);
        if (file.Type == FileType.Model) Kernel.Do("Edits.Place", file.Path, Kernel.Ask<Vector3>("SceneView.Focus"));
    }

    private static void AcceptDrop(string target)
    {
        if (Ui.Dropped<FileView>() is { } file && file.Path != target) Kernel.Do("Edits.MovePath", file.Path, Path.Join(target, Path.GetFileName(file.Path)));
    }
}
