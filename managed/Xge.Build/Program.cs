// Builds a project's C#, for the two script hosts.
//
//   serve PROJECT CACHE     For each line "build" on its input, prints any errors and warnings, and then "ok FOLDER" or
//                           "failed". The line "prepare" gets the compiler ready, and has no answer.
//   publish PROJECT CACHE   Makes CACHE/csharp.so (or .dll) with NativeAOT, and CACHE/bundle: the other files to export.
//   publish-windows ...     Makes CACHE/bundle with the game's assemblies and a trimmed .NET for Windows.
using Xge.Build;

if (args is not [("serve" or "publish" or "publish-windows") and var command, var folder, var cache])
{
    Console.Error.WriteLine("usage: dotnet Xge.Build.dll serve|publish|publish-windows PROJECT CACHE");
    return 2;
}

var project = new GameProject(Path.TrimEndingDirectorySeparator(Path.GetFullPath(folder)), Path.GetFullPath(cache));
if (command == "publish")
    return Attempt(() => NativeBuild.Run(project)) ? 0 : 1;
if (command == "publish-windows")
    return Attempt(() => WindowsBuild.Run(project)) ? 0 : 1;

var build = new ManagedBuild(project);
while (Console.ReadLine() is { } request)
{
    if (request == "prepare")
        build.Prepare();
    else
        Console.WriteLine(Attempt(build.Run) ? $"ok {build.Output}" : "failed");
}
return 0;

static bool Attempt(Action work)
{
    try
    {
        work();
        return true;
    }
    catch (Exception error) when (error is BuildFailure or IOException or UnauthorizedAccessException)
    {
        Console.WriteLine(error.Message);
        return false;
    }
}
