using System.Text.Json;

namespace Xge.Editor;

/// <summary>What the editor remembers for the user: where the panels are, which are closed, and the viewport's settings.</summary>
internal sealed class Layout
{
    private const int CurrentVersion = 1;

    public int Version = CurrentVersion;
    public HashSet<string> Closed = [];
    public ViewportSettings Viewport = new();
    public string Windows = "";

    /// <summary>Gives the default layout if the file cannot be read.</summary>
    public static Layout Load(string file)
    {
        try
        {
            if (File.Exists(file) && JsonSerializer.Deserialize<Layout>(File.ReadAllText(file), Kernel.Json)
                    is { Version: CurrentVersion, Closed: not null, Viewport: not null, Windows: not null } layout)
                return layout;
        }
        catch (Exception error) when (error is JsonException or IOException or UnauthorizedAccessException or ArgumentException)
        {
            Kernel.Log(LogLevel.Warning, $"using the default layout, because {file} cannot be read: {error.Message}");
        }
        return new();
    }

    public void Save(string file)
    {
        Windows = ImGui.SaveIniSettingsToMemory();
        try
        {
            Directory.CreateDirectory(Path.GetDirectoryName(file)!);
            File.WriteAllText(file + ".new", JsonSerializer.Serialize(this, Kernel.Json));
            File.Move(file + ".new", file, overwrite: true);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Kernel.Log(LogLevel.Warning, $"the layout was not saved: {error.Message}");
        }
    }

    /// <summary>Call it inside some window, or ImGui opens one of its own.</summary>
    public void Reset(uint space)
    {
        Closed.Clear();
        Cimgui.igDockBuilderRemoveNode(space);
        Cimgui.igDockBuilderAddNode(space, Cimgui.DockSpaceNode);
        Cimgui.igDockBuilderSetNodeSize(space, ImGui.GetMainViewport().WorkSize);
        Cimgui.igDockBuilderSplitNode(space, ImGuiDir.Right, 0.25f, out uint right, out uint rest);
        Cimgui.igDockBuilderSplitNode(rest, ImGuiDir.Down, 0.3f, out uint bottom, out rest);
        Cimgui.igDockBuilderSplitNode(rest, ImGuiDir.Left, 0.22f, out uint left, out uint middle);
        Cimgui.igDockBuilderSplitNode(bottom, ImGuiDir.Left, 0.5f, out uint bottomLeft, out uint bottomRight);
        foreach (var (title, node) in new[]
        {
            ("Viewport", middle), ("Outliner", left), ("Properties", right), ("Assets", bottomLeft),
            ("Timeline", bottomRight), ("Console", bottomRight), ("Profiler", bottomRight),
        })
            Cimgui.igDockBuilderDockWindow(title, node);
        Cimgui.igDockBuilderFinish(space);
    }
}
