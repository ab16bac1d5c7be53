using System.Diagnostics;
using Xge.Build;

namespace Xge.Loader;

/// <summary>
/// Talks to Xge.Build, which has a process of its own so that the compiler's garbage never stops the game.
/// </summary>
internal sealed class Builder(string dotnet, string project, string cache, Func<bool> isClosing) : IDisposable
{
    private Process? process;
    private volatile BuildInputs inputs = new();

    /// <summary>A folder stands for all that is in it.</summary>
    public IEnumerable<string> OutsideInputs =>
        inputs.Code
            .Concat(inputs.Settings.Where(File.Exists)) // the others would have every folder above the project watched
            .Concat(inputs.Wildcards.Select(wildcard => wildcard.Folder))
            .Where(path => path != project && !BuildInputs.IsInside(path, project));

    /// <summary>Whether the last build read this file, or would have. Any thread may ask.</summary>
    public bool IsInput(string path) => inputs.Contains(Path.GetFullPath(path, project));

    /// <summary>Returns the folder of the assembly, which is built only if it is stale.</summary>
    public string Build()
    {
        Ask("build");
        List<string> lines = [];
        while (ReadLine() is { } line)
        {
            bool isBuilt = line.StartsWith("ok ", StringComparison.Ordinal);
            if (isBuilt || line == "failed")
                inputs = BuildInputs.Read(BuildInputs.FileIn(cache));
            if (line == "failed")
                throw new EngineException(
                    Code.InvalidData,
                    $"the C# of {project} did not build\n{string.Join('\n', lines)}"
                );
            if (isBuilt)
            {
                foreach (string warning in lines)
                    Log.Warning(warning);
                return line["ok ".Length..];
            }
            lines.Add(line);
        }
        Dispose();
        throw new EngineException(Code.Failed, $"the C# compiler has stopped. {string.Join('\n', lines)}");
    }

    public void Prepare() => Ask("prepare");

    public void Dispose()
    {
        process?.Kill(entireProcessTree: true);
        process?.WaitForExit();
        process?.Dispose();
        process = null;
    }

    private void Ask(string request)
    {
        if (process is { HasExited: true })
            Dispose();
        string tool = Path.Combine(Path.GetDirectoryName(typeof(Builder).Assembly.Location)!, "Xge.Build.dll");
        process ??= Process.Start(
            new ProcessStartInfo(dotnet, [tool, "serve", project, cache])
            {
                WorkingDirectory = Path.GetDirectoryName(tool), // the engine's may be removed, as by git
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
            }
        )!;
        process.StandardInput.WriteLine(request);
    }

    private string? ReadLine()
    {
        Task<string?> line = process!.StandardOutput.ReadLineAsync();
        for (int tenths = 1; !line.Wait(millisecondsTimeout: 100); tenths++)
        {
            if (isClosing())
                return null;
            if (tenths == 15)
                Log.Info($"building the C# of {project}");
        }
        return line.Result;
    }
}
