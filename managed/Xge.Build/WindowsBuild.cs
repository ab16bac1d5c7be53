using System.Text.Json.Nodes;

namespace Xge.Build;

/// <summary>NativeAOT cannot compile for another system, so a game for Windows ships with a CoreCLR of its own.</summary>
internal static class WindowsBuild
{
    /// <summary>The engine starts CoreCLR itself. The rest are for debuggers, or are other garbage collectors.</summary>
    private static readonly string[] UnusedStarts =
    [
        "hostfxr.",
        "hostpolicy.",
        "createdump.",
        "mscordaccore",
        "mscordbi.",
        "clretwrc.",
        "clrgc.",
        "clrgcexp.",
        "Microsoft.DiaSymReader.Native.",
    ];

    private static readonly string[] UnusedEndings = [".pdb", ".deps.json", ".runtimeconfig.json"];

    /// <summary>Native libraries that only one assembly calls, which trimming may have removed.</summary>
    private static readonly Dictionary<string, string> Callers = new()
    {
        ["msquic.dll"] = "System.Net.Quic.dll",
        ["System.IO.Compression.Native.dll"] = "System.IO.Compression*.dll",
    };

    public static void Run(GameProject project)
    {
        using FileStream held = project.Lock();
        string settings = Path.Combine(Bundle.FolderOf(project), "dotnet", "runtime.txt");
        project.Refresh("windows", settings, () => $"{project.SettingsStamp()} {project.CodeStamp()}", () =>
        {
            string published = Path.Combine(project.Cache, "published");
            if (Directory.Exists(published))
                Directory.Delete(published, recursive: true);
            project.RunDotnet(["publish"], "XGE_WINDOWS_FOLDER", published);

            var bundle = new Bundle(project);
            foreach (string file in Directory.GetFiles(published, "*", SearchOption.AllDirectories))
                if (IsUsed(Path.GetFileName(file), published))
                    bundle.Add(file, Path.Combine("dotnet", Path.GetRelativePath(published, file)));
            bundle.AddNotices();
            bundle.Write("dotnet/runtime.txt", SettingsOf(published, bundle.Listed("assembly").Single()));
            Directory.Delete(published, recursive: true);
        });
    }

    private static bool IsUsed(string name, string published) =>
        name != "Xge.xml"
        && !UnusedStarts.Any(start => name.StartsWith(start, StringComparison.Ordinal))
        && !UnusedEndings.Any(ending => name.EndsWith(ending, StringComparison.Ordinal))
        && (
            !Callers.TryGetValue(name, out string? caller)
            || Directory.GetFiles(published, caller).Any(file => Path.GetFileName(file) != name)
        );

    /// <summary>What plugins/coreclr reads.</summary>
    private static string SettingsOf(string published, string assembly)
    {
        JsonNode config = JsonNode.Parse(File.ReadAllText(Path.Combine(published, assembly + ".runtimeconfig.json")))!;
        JsonObject settings = config["runtimeOptions"]?["configProperties"]?.AsObject() ?? [];
        return $"xge runtime 1\n{assembly}\n{string.Concat(settings.Select(each => $"{each.Key}={each.Value}\n"))}";
    }
}
