using System.Runtime.Loader;
using System.Text.Json.Nodes;

namespace Xge.Build;

/// <summary>
/// Makes game.dll, game.pdb and dependencies.txt. MSBuild runs only to restore packages and to work out the compiler's
/// command line, when anything has changed but the contents of the game's own sources and resources.
/// </summary>
internal sealed class ManagedBuild(GameProject project)
{
    /// <summary>As in a whole build, so that resources and a project's own targets give what they give an export.</summary>
    private const string StepsUpToCompiling =
        "BuildOnlySettings;BeforeBuild;PrepareForBuild;PreBuildEvent;ResolveReferences;PrepareResources;ResolveKeySource;Compile";

    private (string Stamp, ResidentCompiler Compiler)? loaded;

    public string Output => project.Cache;

    private string SettingsFile => Path.Combine(project.Cache, "settings.json");

    public void Run()
    {
        using FileStream held = project.Lock();
        string settings = RefreshSettings();
        project.Refresh("managed", Path.Combine(Output, "game.dll"), () => $"{settings} {project.CodeStamp()}", () =>
        {
            var (assembly, symbols) = Compiler(settings).Compile(Console.Out);
            Write("game.pdb", symbols);
            Write("game.dll", assembly);
        });
    }

    /// <summary>Compiles and throws the result away, so that the first edit is as quick as the rest.</summary>
    public void Prepare()
    {
        try
        {
            using FileStream held = project.Lock();
            Compiler(RefreshSettings()).Compile(TextWriter.Null);
        }
        catch (Exception error) when (error is BuildFailure or IOException or UnauthorizedAccessException)
        {
            // The next build will meet it again, and report it.
        }
    }

    private string RefreshSettings() =>
        project.Refresh("settings", SettingsFile, project.SettingsStamp, () =>
        {
            File.Delete(SettingsFile);
            project.RunDotnet(
                [
                    "msbuild",
                    "-restore",
                    $"-target:{StepsUpToCompiling}",
                    "-getProperty:RoslynTargetsPath",
                    "-getItem:CscCommandLineArgs,ReferenceCopyLocalPaths",
                    $"-getResultOutputFile:\"{SettingsFile}\"",
                ],
                "XGE_ARGUMENTS_ONLY",
                "true"
            );
        });

    private ResidentCompiler Compiler(string stamp)
    {
        if (loaded?.Stamp == stamp)
            return loaded.Value.Compiler;
        JsonNode settings = JsonNode.Parse(File.ReadAllText(SettingsFile))!;
        string[] Items(string name, string metadata) =>
            [.. settings["Items"]![name]!.AsArray().Select(item => (string)item![metadata]!)];
        string[] arguments = Items("CscCommandLineArgs", "Identity");
        if (arguments.Length == 0)
            throw new BuildFailure(
                $"{project.Shorten(project.ProjectFile)}:1: it must import \"$(XGE_SDK)/Xge.props\""
            );
        File.WriteAllLines(Path.Combine(Output, "dependencies.txt"), Items("ReferenceCopyLocalPaths", "FullPath"));
        if (loaded == null)
            FindRoslynIn(Path.Combine((string)settings["Properties"]!["RoslynTargetsPath"]!, "bincore"));
        loaded = (stamp, Load(arguments));
        return loaded.Value.Compiler;
    }

    // A method of its own, because the JIT compiles its caller before Roslyn's assemblies can be found.
    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    private ResidentCompiler Load(string[] arguments) => new(project, arguments);

    private static void FindRoslynIn(string folder) =>
        AssemblyLoadContext.Default.Resolving += (context, name) =>
            Path.Combine(folder, name.Name + ".dll") is var path && File.Exists(path)
                ? context.LoadFromAssemblyPath(path)
                : null;

    private void Write(string name, byte[] contents)
    {
        string path = Path.Combine(Output, name);
        File.WriteAllBytes(path + ".new", contents);
        File.Move(path + ".new", path, overwrite: true);
    }
}
