using System.Diagnostics;
using System.Reflection;
using System.Runtime.Loader;
using System.Text.RegularExpressions;

namespace Xge.Editor;

/// <summary>The panels and drawers in a project's editor/ folder. They are compiled when they change, and are no part of the game.</summary>
internal sealed class Extensions(string folder) : IDisposable
{
    private const string Usings = "global using System; global using System.Collections.Generic; global using System.Linq; " +
        "global using System.Numerics; global using ImGuiNET; global using Xge.Editor;";

    private readonly CancellationTokenSource closing = new();
    private ulong? checkedAt;
    private string stamp = "";
    private Task<byte[]>? build;
    private Context? context;

    public Panel[] Panels { get; private set; } = [];
    public static Dictionary<string, Drawer> Drawers { get; } = [];

    /// <summary>Where a new panel appears.</summary>
    public static uint DockNode { get; set; }

    /// <summary>Runs code that may throw, or leave a Begin without its End. Returns the error, which it has logged.</summary>
    public static string? Contain(Action draw)
    {
        nint window = Cimgui.igGetCurrentWindowRead();
        string? failure = null;
        try
        {
            draw();
        }
        catch (Exception error)
        {
            Kernel.Log(LogLevel.Error, failure = error.ToString());
        }
        while (Cimgui.igGetCurrentWindowRead() != window)
        {
            Cimgui.igErrorCheckEndWindowRecover(0, 0);
            ImGui.End();
        }
        Cimgui.igErrorCheckEndWindowRecover(0, 0);
        return failure;
    }

    public void Poll()
    {
        if (build is { IsCompleted: true }) Finish(build);
        if (build != null) Kernel.Do("Shell.KeepAwake");
        if (build != null || checkedAt == Workbench.Files.Revision) return;
        checkedAt = Workbench.Files.Revision;
        string[] sources = Directory.Exists(folder) ? Directory.GetFiles(folder, "*.cs", new EnumerationOptions { RecurseSubdirectories = true }) : [];
        string now = string.Concat(sources.Order().Select(file => $"{file} {File.GetLastWriteTimeUtc(file).Ticks}\n"));
        if (now == stamp) return;
        stamp = now;
        build = Task.Run(() => Compile(sources, closing.Token));
        Kernel.Do("Shell.KeepAwake");
    }

    public void Dispose()
    {
        closing.Cancel();
        if (build != null) Task.WaitAny(build);
        Drawers.Clear();
    }

    private void Finish(Task<byte[]> finished)
    {
        build = null;
        try
        {
            Context fresh = new();
            Type[] types = fresh.LoadFromStream(new MemoryStream(finished.GetAwaiter().GetResult())).GetTypes();
            T[] Make<T>() => [.. types.Where(type => !type.IsAbstract && type.IsAssignableTo(typeof(T))).Select(type => (T)Activator.CreateInstance(type)!)];
            (Panel[] panels, Drawer[] drawers) = (Make<Panel>(), Make<Drawer>());
            Panels = panels;
            Drawers.Clear();
            foreach (Drawer drawer in drawers) Drawers[drawer.Type] = drawer;
            context?.Unload();
            context = fresh;
            Kernel.Log(LogLevel.Info, $"loaded the project's editor code: panels {panels.Length}, drawers {drawers.Length}");
        }
        catch (Exception error)
        {
            Kernel.Log(LogLevel.Error, $"the code in {folder} was not loaded:\n{error.GetBaseException().Message}");
        }
    }

    /// <summary>With the SDK's compiler alone: MSBuild would take several times as long.</summary>
    private static async Task<byte[]> Compile(string[] sources, CancellationToken cancel)
    {
        var (dotnet, sdk) = Link.Dotnet;
        // A later .NET may be installed too, but what is compiled must run on this one.
        string framework = Directory.GetDirectories(Path.Combine(Path.GetDirectoryName(dotnet)!, "packs/Microsoft.NETCore.App.Ref"), $"{Environment.Version.Major}.*")
            .Max(StringComparer.Ordinal) ?? throw new InvalidDataException($"{dotnet} has no SDK for .NET {Environment.Version.Major}");
        DirectoryInfo work = Directory.CreateTempSubdirectory("xge-editor-");
        try
        {
            string output = Path.Combine(work.FullName, "extensions.dll"), usings = Path.Combine(work.FullName, "Usings.cs");
            File.WriteAllText(usings, Usings);
            IEnumerable<string> references = Directory.GetFiles(Path.Combine(framework, "ref"), "*.dll", SearchOption.AllDirectories)
                .Concat([typeof(Panel).Assembly.Location, typeof(ImGui).Assembly.Location]);
            var start = new ProcessStartInfo(dotnet, [Path.Combine(sdk, "Roslyn/bincore/csc.dll"), "-nologo", "-target:library",
                "-nullable:enable", "-unsafe", "-debug:embedded", "-fullpaths", "-nowarn:CS1701", $"-out:{output}",
                .. references.Select(file => $"-reference:\"{file}\""), .. sources.Append(usings).Select(file => $"\"{file}\"")])
            { RedirectStandardOutput = true, WorkingDirectory = work.FullName };
            using Process compiler = Process.Start(start)!;
            await using CancellationTokenRegistration stop = cancel.Register(compiler.Kill);
            string said = await compiler.StandardOutput.ReadToEndAsync(CancellationToken.None);
            await compiler.WaitForExitAsync(CancellationToken.None);
            if (compiler.ExitCode != 0) throw new InvalidDataException(Regex.Replace(said, @"\((\d+),(\d+)\): ", ":$1:$2: ").Trim());
            return File.ReadAllBytes(output);
        }
        finally
        {
            work.Delete(recursive: true);
        }
    }

    private sealed class Context() : AssemblyLoadContext("editor extensions", isCollectible: true)
    {
        protected override Assembly? Load(AssemblyName name) =>
            Array.Find([typeof(Panel).Assembly, typeof(ImGui).Assembly], shared => shared.GetName().Name == name.Name);
    }
}
