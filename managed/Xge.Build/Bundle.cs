using System.Xml.Linq;

namespace Xge.Build;

/// <summary>CACHE/bundle: files for an export, laid out as they are there. Making one empties that folder.</summary>
internal sealed class Bundle
{
    private static readonly string[] NoticeNames = ["licen", "copying", "notice", "third-party", "thirdparty"];

    private readonly string folder;
    private readonly string[] listing;

    public Bundle(GameProject project)
    {
        folder = FolderOf(project);
        listing = File.ReadAllLines(Path.Combine(project.Cache, "shipped.txt"));
        if (Directory.Exists(folder))
            Directory.Delete(folder, recursive: true);
        Directory.CreateDirectory(folder);
    }

    public static string FolderOf(GameProject project) => Path.Combine(project.Cache, "bundle");

    /// <summary>What Xge.props listed as "KIND VALUE".</summary>
    public IEnumerable<string> Listed(string kind) =>
        listing.Where(line => line.StartsWith(kind + ' ', StringComparison.Ordinal)).Select(line => line[(kind.Length + 1)..]);

    public void Add(string source, string name) => File.Copy(source, PlaceFor(name), overwrite: true);

    public void Write(string name, string text) => File.WriteAllText(PlaceFor(name), text);

    /// <summary>A notice for each package that has a file in the game.</summary>
    public void AddNotices()
    {
        foreach (string manifest in Listed("packaged").Select(ManifestAbove).OfType<string>().Distinct())
            Write($"licenses/nuget-{Path.GetFileNameWithoutExtension(manifest)}.txt", NoticeOf(manifest));
    }

    private string PlaceFor(string name)
    {
        string path = Path.Combine(folder, name);
        Directory.CreateDirectory(Path.GetDirectoryName(path)!);
        return path;
    }

    private static string? ManifestAbove(string file)
    {
        for (string? at = Path.GetDirectoryName(file); at != null; at = Path.GetDirectoryName(at))
            if (File.Exists(Path.Combine(at, ".nupkg.metadata")))
                return Directory.EnumerateFiles(at, "*.nuspec").FirstOrDefault();
        return null;
    }

    /// <summary>What the package says of its terms, and the texts that it holds.</summary>
    private static string NoticeOf(string manifest)
    {
        XElement[] all = [.. XDocument.Load(manifest).Descendants()];
        string? Value(string name) => Array.Find(all, element => element.Name.LocalName == name)?.Value;
        string[] keys = ["id", "version", "authors", "copyright", "license", "licenseUrl", "projectUrl"];
        IEnumerable<string> facts = keys.Where(key => Value(key) != null).Select(key => $"{key}: {Value(key)}");

        string root = Path.GetDirectoryName(manifest)!;
        string? named = Value("license")?.Replace('\\', '/');
        bool IsNotice(string name) =>
            name == named
            || (
                !name.Contains('/')
                && Path.GetExtension(name).ToLowerInvariant() is "" or ".txt" or ".md"
                && NoticeNames.Any(start => name.StartsWith(start, StringComparison.OrdinalIgnoreCase))
            );
        IEnumerable<string> texts = Directory
            .EnumerateFiles(root, "*", SearchOption.AllDirectories)
            .Where(file => IsNotice(Path.GetRelativePath(root, file)))
            .Order(StringComparer.Ordinal)
            .Select(file => '\n' + File.ReadAllText(file));
        return string.Join('\n', facts.Concat(texts)) + '\n';
    }
}
