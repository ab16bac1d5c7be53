using System.Xml;
using System.Xml.Linq;
using Microsoft.Build.Evaluation;
using Microsoft.Build.Exceptions;
using Microsoft.Build.Execution;
using Microsoft.Build.Framework;

namespace Xge.Build;

/// <summary>The task by which Xge.props has MSBuild write the <see cref="BuildInputs"/> of a game and of the projects that it refers to.</summary>
public sealed class ListInputs : Microsoft.Build.Utilities.Task
{
    /// <summary>These name files, even ones that are missing. An item of another type counts if its file exists.</summary>
    private static readonly string[] FileItems = ["Compile", "AdditionalFiles", "EmbeddedResource", "Analyzer"];

    /// <summary>These are for an IDE to show or for MSBuild to copy, and do not reach the assembly.</summary>
    private static readonly string[] IdleItems = ["None", "Content", "Folder"];

    /// <summary>The tools look for these in a project's folder and in each above it.</summary>
    private static readonly string[] InheritedFiles =
    [
        "Directory.Build.props", "Directory.Build.targets", "Directory.Build.rsp", "Directory.Packages.props",
        "nuget.config", "NuGet.config", "NuGet.Config", "global.json", ".editorconfig", ".globalconfig",
    ];

    private readonly BuildInputs inputs = new();
    private readonly HashSet<string> visited = [];
    private string[] toolFolders = [];

    [Required]
    public string Game { get; set; } = "";

    [Required]
    public string ProjectFolder { get; set; } = "";

    [Required]
    public string Cache { get; set; } = "";

    /// <summary>Of .NET, the packages and the engine, whose files change only with their versions.</summary>
    public string[] ToolFolders { get; set; } = [];

    public override bool Execute()
    {
        toolFolders = [.. ToolFolders.Append(Cache).Select(Path.GetFullPath)];
        using ProjectCollection projects = new(BuildEngine6.GetGlobalProperties().ToDictionary());
        Visit(projects, Game);
        inputs.Write(BuildInputs.FileIn(Cache));
        return true;
    }

    private static string FullPath(string folder, string path) => Path.GetFullPath(path.Replace('\\', '/'), folder);

    private void Visit(ProjectCollection projects, string file)
    {
        Note(inputs.Settings, file);
        if (!visited.Add(file))
            return;
        try
        {
            Project project = projects.LoadProject(file);
            Add(project);
            foreach (string framework in project.GetPropertyValue("TargetFrameworks").Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries))
            {
                project.SetGlobalProperty("TargetFramework", framework);
                project.ReevaluateIfNecessary();
                Add(project);
            }
        }
        catch (Exception error) when (error is InvalidProjectFileException or IOException)
        {
            // The build reports it. The file is listed, so mending it builds again.
        }
    }

    private void Add(Project project)
    {
        string folder = project.DirectoryPath;
        foreach (ResolvedImport import in project.Imports)
            Note(inputs.Settings, import.ImportedProject.FullPath);
        for (string? above = folder; above != null && !IsTools(project.FullPath); above = Path.GetDirectoryName(above))
            foreach (string name in InheritedFiles)
                Note(inputs.Settings, Path.Combine(above, name));
        foreach (ProjectItem item in project.Items.Where(item => !IdleItems.Contains(item.ItemType)))
            Add(item, folder);
        foreach (GlobResult glob in project.GetAllGlobs().Where(glob => !IdleItems.Contains(glob.ItemElement.ItemType)))
            foreach (string pattern in glob.IncludeGlobs)
                AddWildcard(pattern, folder);
        foreach (ProjectTargetInstance target in project.Targets.Values.Where(target => !IsTools(target.FullPath)))
            foreach (string input in project.ExpandString(target.Inputs).Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries))
                if (FullPath(folder, input) is var file && File.Exists(file))
                    Note(inputs.Settings, file);
    }

    private void Add(ProjectItem item, string folder)
    {
        string file = FullPath(folder, item.GetMetadataValue("HintPath") is not "" and var hint ? hint : item.EvaluatedInclude);
        if (item.ItemType == "ProjectReference")
        {
            Visit(item.Project.ProjectCollection, file);
        }
        else if (item.ItemType == "EmbeddedResource" && Path.GetExtension(file).ToLowerInvariant() is ".resx" or ".restext")
        {
            foreach (string read in FilesNamedBy(file).Append(file))
                Note(inputs.Settings, read);
        }
        else if (FileItems.Contains(item.ItemType) || File.Exists(file))
        {
            bool isCompilers = item.Project.FullPath == Game && item.ItemType is "Compile" or "AdditionalFiles" or "EmbeddedResource";
            Note(isCompilers ? inputs.Code : inputs.Settings, file);
        }
    }

    /// <summary>The pattern is in MSBuild's escaped form, where every * and ? is a wildcard.</summary>
    private void AddWildcard(string pattern, string projectFolder)
    {
        string[] steps = pattern.Split('/', '\\');
        int firstWild = Array.FindIndex(steps, step => step.AsSpan().ContainsAny('*', '?'));
        if (firstWild < 0)
            return;
        string start = ProjectCollection.Unescape(string.Join('/', [.. steps[..firstWild], "."]));
        string name = steps[^1] is "**" or "*.*" ? "*" : ProjectCollection.Unescape(steps[^1]);
        bool isRecursive = firstWild < steps.Length - 1 || steps[^1] == "**";
        string folder = Path.TrimEndingDirectorySeparator(FullPath(projectFolder, start));
        if (!IsTools(Path.Combine(folder, name)))
            inputs.Wildcards.Add(new(folder, isRecursive, name));
    }

    private static string[] FilesNamedBy(string resx)
    {
        try
        {
            using FileStream file = File.OpenRead(resx);
            return
            [
                .. XDocument.Load(file).Descendants("data")
                    .Where(data => ((string?)data.Attribute("type"))?.Contains("ResXFileRef") == true)
                    .Select(data => FullPath(Path.GetDirectoryName(resx)!, data.Value.Trim().Split(';')[0].Trim('"'))),
            ];
        }
        catch (Exception error) when (error is XmlException or IOException)
        {
            return []; // the build reports it
        }
    }

    /// <summary>A game may itself lie in one of those folders, as when it is built into its own.</summary>
    private bool IsTools(string file) =>
        Array.Exists(toolFolders, folder => BuildInputs.IsInside(file, folder) && !BuildInputs.IsInside(Path.Combine(ProjectFolder, "code"), folder));

    private void Note(SortedSet<string> files, string file)
    {
        if (!IsTools(file))
            files.Add(file);
    }
}
