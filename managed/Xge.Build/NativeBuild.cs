namespace Xge.Build;

internal static class NativeBuild
{
    public static void Run(GameProject project)
    {
        using FileStream held = project.Lock();
        string library = Path.Combine(project.Cache, OperatingSystem.IsWindows() ? "csharp.dll" : "csharp.so");
        project.Refresh("native", library, () => $"{project.SettingsStamp()} {project.CodeStamp()}", () =>
        {
            // A game that is running keeps the old file.
            project.RunDotnet(["publish"], "XGE_NATIVE_LIBRARY", library + ".new");
            var bundle = new Bundle(project);
            // .NET looks for them beside the program.
            foreach (string native in bundle.Listed("native"))
                bundle.Add(native, Path.GetFileName(native));
            bundle.AddNotices();
            File.Move(library + ".new", library, overwrite: true);
        });
    }
}
