using System.IO.Enumeration;

namespace Xge.Build;

/// <summary>A wildcard of a project file. It may match more than MSBuild's does, which costs only a build.</summary>
internal sealed record Wildcard(string Folder, bool IsRecursive, string Name)
{
    public bool Matches(string path) =>
        BuildInputs.IsInside(path, Folder)
        && (IsRecursive || Path.GetDirectoryName(path) == Folder)
        && MatchesName(Path.GetFileName(path));

    public IEnumerable<string> Expand() => FilesIn(new(Folder), []).Order(StringComparer.Ordinal);

    /// <summary>Hidden files, such as an editor's, come and go as one types.</summary>
    private bool MatchesName(string name) => !name.StartsWith('.') && FileSystemName.MatchesSimpleExpression(Name, name);

    /// <summary>Follows links, but none a second time on the way down, where it would lead in a circle.</summary>
    private IEnumerable<string> FilesIn(DirectoryInfo folder, string[] followed)
    {
        if (!folder.Exists)
            return [];
        if (folder.LinkTarget is { } target)
        {
            string link = $"{folder.Name}\0{target}";
            if (followed.Contains(link))
                return [];
            followed = [.. followed, link];
        }
        return folder
            .GetFileSystemInfos("*", new EnumerationOptions { AttributesToSkip = 0 })
            .SelectMany(entry =>
                entry switch
                {
                    DirectoryInfo inner when IsRecursive && inner.Name != ".git" => FilesIn(inner, followed),
                    FileInfo when MatchesName(entry.Name) => [entry.FullName],
                    _ => [],
                }
            );
    }
}

/// <summary>What a game's C# is built from, as MSBuild last saw it. Xge.Loader reads it too, to know what to watch.</summary>
internal sealed class BuildInputs
{
    private const string Heading = "XGE C# inputs, version 1";

    /// <summary>Only the compiler reads these.</summary>
    public SortedSet<string> Code { get; } = new(StringComparer.Ordinal);

    /// <summary>A change to one of these needs MSBuild. Some do not exist, and would count if they did.</summary>
    public SortedSet<string> Settings { get; } = new(StringComparer.Ordinal);

    public List<Wildcard> Wildcards { get; } = [];

    public static string FileIn(string cache) => Path.Combine(cache, "inputs.bin");

    public static bool IsInside(string path, string folder) =>
        path.StartsWith(Path.EndsInDirectorySeparator(folder) ? folder : folder + Path.DirectorySeparatorChar, StringComparison.Ordinal);

    /// <summary>Empty if the file is missing or damaged: the stamp then differs, and MSBuild writes it again.</summary>
    public static BuildInputs Read(string file)
    {
        BuildInputs inputs = new();
        string[] fields = File.Exists(file) ? File.ReadAllText(file).Split('\0') : [];
        if (fields is not [Heading, ..])
            return inputs;
        foreach (string[] record in fields[1..].Chunk(3))
        {
            if (record is not [var kind, var path, var name] || !Path.IsPathFullyQualified(path))
                return new();
            if (kind is "code" or "setting")
                (kind == "code" ? inputs.Code : inputs.Settings).Add(path);
            else
                inputs.Wildcards.Add(new(path, IsRecursive: kind == "tree", name));
        }
        return inputs;
    }

    public void Write(string file)
    {
        File.WriteAllText(file + ".new", ToString());
        File.Move(file + ".new", file, overwrite: true);
    }

    /// <summary>Records of three fields, with a zero between fields since no path holds one.</summary>
    public override string ToString() =>
        string.Join(
            '\0',
            [
                Heading,
                .. Code.Select(file => $"code\0{file}\0"),
                .. Settings.Select(file => $"setting\0{file}\0"),
                .. Wildcards.Distinct().Select(each => $"{(each.IsRecursive ? "tree" : "folder")}\0{each.Folder}\0{each.Name}"),
            ]
        );

    public bool Contains(string path) =>
        Code.Contains(path) || Settings.Contains(path) || Wildcards.Exists(each => each.Matches(path));
}
