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
            foreach (string native in bundle.Listed("native"))
            {
                // The game's code looks for them beside itself, in an export and here.
                string name = Path.GetFileName(native);
                bundle.Add(native, Path.Combine("lib", "xge", name));
                File.Copy(native, Path.Combine(project.Cache, name + ".new"), overwrite: true);
                File.Move(Path.Combine(project.Cache, name + ".new"), Path.Combine(project.Cache, name), overwrite: true);
            }
            bundle.AddNotices();
            File.Move(library + ".new", library, overwrite: true);
        });
    }
}
