using System.Reflection;
using System.Runtime.Loader;
using Microsoft.CodeAnalysis;

namespace Xge.Build;

/// <summary>Keeps each source generator loaded until its file changes, as one from a referenced project does.</summary>
internal sealed class GeneratorLoader : IAnalyzerAssemblyLoader
{
    private static readonly Dictionary<(string Path, DateTime Written), Assembly> Loaded = [];

    public void AddDependencyLocation(string fullPath) { } // they are looked for beside the generator

    public Assembly LoadFromPath(string fullPath)
    {
        var version = (fullPath, File.GetLastWriteTimeUtc(fullPath));
        if (Loaded.TryGetValue(version, out Assembly? known))
            return known;
        AssemblyLoadContext context = new(fullPath);
        context.Resolving += (_, name) =>
            Path.Combine(Path.GetDirectoryName(fullPath)!, name.Name + ".dll") is var beside && File.Exists(beside)
                ? Load(context, beside)
                : null;
        return Loaded[version] = Load(context, fullPath);
    }

    /// <summary>The runtime would give the old code for a path that it knows. The SDK's own are precompiled, which only a path keeps.</summary>
    private static Assembly Load(AssemblyLoadContext context, string path)
    {
        if (BuildInputs.IsInside(path, GameProject.DotnetRoot))
            return context.LoadFromAssemblyPath(path);
        using FileStream file = File.OpenRead(path);
        return context.LoadFromStream(file);
    }
}
