using System.Diagnostics;
using System.Text.RegularExpressions;

namespace Xge.Build;

internal sealed class BuildFailure(string message) : Exception(message);

/// <summary>A project's files, its folder in the cache, and MSBuild.</summary>
internal sealed class GameProject(string folder, string cache)
{
    private static readonly string Sdk = Path.TrimEndingDirectorySeparator(AppContext.BaseDirectory);

    /// <summary>The engine finds .NET, and starts this program with it.</summary>
    public static string DotnetRoot { get; } = Path.GetDirectoryName(Environment.ProcessPath)!;

    public string Folder => folder;
    public string Cache => cache;

    /// <summary>Its own, or else the SDK's.</summary>
    public string ProjectFile =>
        Directory.GetFiles(folder, "*.csproj") switch
        {
            [] => Path.Combine(Sdk, "Game.csproj"),
            [var only] => only,
            _ => throw new BuildFailure($"{folder} has more than one .csproj"),
        };

    /// <summary>Changes with whatever the compiler's command line depends on.</summary>
    public string SettingsStamp()
    {
        RequireCode();
        BuildInputs inputs = Inputs();
        return Stamps.Of(
            [
                Environment.ProcessPath!,
                ProjectFile,
                inputs.ToString(),
                Stamps.OfFile(Path.Combine(cache, "plugins.api.json")),
                .. Directory.GetDirectories(Path.Combine(DotnetRoot, "sdk")).Order(StringComparer.Ordinal),
                .. Directory.GetFiles(Sdk).Order(StringComparer.Ordinal).Select(file => $"{file} {File.GetLastWriteTimeUtc(file).Ticks}"),
                .. ToolFiles().Concat(inputs.Settings).Select(Stamps.OfFile),
                .. inputs.Wildcards.SelectMany(wildcard => wildcard.Expand()),
            ]
        );
    }

    /// <summary>Changes with the files that only the compiler reads.</summary>
    public string CodeStamp() => Stamps.Of(Inputs().Code.Select(Stamps.OfFile));

    /// <summary>Does the work, unless it was last done for this stamp and its output is there. Returns the stamp.</summary>
    public string Refresh(string name, string output, Func<string> stampNow, Action work)
    {
        string file = Path.Combine(cache, name + ".stamp"),
            stamp = stampNow();
        if (File.Exists(file) && File.ReadAllText(file) == stamp && File.Exists(output))
            return stamp;
        string known = Inputs().ToString();
        File.WriteAllText(file, "");
        DateTime started = File.GetLastWriteTimeUtc(file);
        work();

        // Inputs that the work discovered can only be stamped now, which is too late for one that has changed meanwhile.
        BuildInputs inputs = Inputs();
        if (inputs.ToString() != known)
        {
            stamp = stampNow();
            IEnumerable<string> files = inputs.Code.Concat(inputs.Settings).Concat(inputs.Wildcards.SelectMany(each => each.Expand()));
            if (files.Select(File.GetLastWriteTimeUtc).Any(written => written > started))
                stamp = $"unsure {started.Ticks}";
        }
        File.WriteAllText(file, stamp);
        return stamp;
    }

    /// <summary>Keeps other processes, such as a server's clients, from building the same project at once.</summary>
    public FileStream Lock()
    {
        Directory.CreateDirectory(cache);
        string path = Path.Combine(cache, "lock");
        while (true)
        {
            try
            {
                return File.Open(path, FileMode.OpenOrCreate, FileAccess.Write, FileShare.None);
            }
            catch (IOException) when (File.Exists(path))
            {
                Thread.Sleep(50);
            }
        }
    }

    /// <summary>Paths travel in the environment, where MSBuild does not split them at commas.</summary>
    public void RunDotnet(string[] arguments, string setting, string value)
    {
        string artifacts = Path.Combine(cache, arguments[0]);
        RemoveIntermediates(artifacts);
        var start = new ProcessStartInfo(
            Environment.ProcessPath!,
            [
                .. arguments,
                ProjectFile,
                "-p:Configuration=Release",
                "-p:UseSharedCompilation=false",
                "-nodeReuse:false",
                "-maxCpuCount:1",
                "-verbosity:quiet",
                "-nologo",
                "-terminalLogger:off",
            ]
        )
        {
            WorkingDirectory = folder, // where global.json is looked for
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            Environment =
            {
                ["XGE_SDK"] = Sdk,
                ["XGE_PROJECT"] = Escape(folder),
                ["ArtifactsPath"] = Escape(artifacts),
                ["XGE_BUILD_CACHE"] = Escape(cache),
                ["DOTNET_ROOT"] = DotnetRoot,
                [setting] = Escape(value),
                ["DOTNET_CLI_TELEMETRY_OPTOUT"] = "1",
                ["DOTNET_NOLOGO"] = "1",
                ["DOTNET_GENERATE_ASPNET_CERTIFICATE"] = "false",
            },
        };
        using Process process = Process.Start(start)!;
        Task<string> errors = process.StandardError.ReadToEndAsync();
        string output = string.Join(
            '\n',
            (process.StandardOutput.ReadToEnd() + errors.Result)
                .Split('\n', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries)
                .Select(Tidy)
                .Distinct()
        );
        process.WaitForExit();
        if (process.ExitCode != 0)
            throw new BuildFailure(output);
        if (output != "")
            Console.WriteLine(output);
    }

    /// <summary>From the project's folder, if it is inside.</summary>
    public string Shorten(string path) =>
        path.StartsWith(folder + Path.DirectorySeparatorChar, StringComparison.Ordinal)
            ? path[(folder.Length + 1)..]
            : path;

    /// <summary>"FILE(LINE,COLUMN): cause [PROJECT]" becomes "FILE:LINE:COLUMN: cause".</summary>
    private string Tidy(string line) =>
        Shorten(
            Regex.Replace(Regex.Replace(line, @" \[[^\[]*\.csproj\]$", ""), @"^(.+?)\((\d+),(\d+)\): ", "$1:$2:$3: ")
        );

    private static string Escape(string text) =>
        Regex.Replace(text, @"[%$@;'*?]", special => $"%{(int)special.Value[0]:X2}");

    private BuildInputs Inputs() => BuildInputs.Read(BuildInputs.FileIn(cache));

    /// <summary>Even those that nothing imports yet, since an import may depend on whether its file exists.</summary>
    private IEnumerable<string> ToolFiles() =>
        Directory
            .GetFiles(folder)
            .Where(file => Path.GetExtension(file).ToLowerInvariant() is ".csproj" or ".props" or ".targets" or ".config")
            .Order(StringComparer.Ordinal);

    private void RequireCode()
    {
        string code = Path.Combine(folder, "code");
        if (!new Wildcard(code, IsRecursive: true, "*.cs").Expand().Any())
            throw new BuildFailure($"{code} has no .cs file");
    }

    /// <summary>MSBuild goes by dates, so it would pass over a file that was replaced by an older one. What NuGet restored stays.</summary>
    private static void RemoveIntermediates(string artifacts)
    {
        string all = Path.Combine(artifacts, "obj");
        foreach (string project in Directory.Exists(all) ? Directory.GetDirectories(all) : [])
            foreach (string configuration in Directory.GetDirectories(project))
                Directory.Delete(configuration, recursive: true);
    }
}
