using System.Collections.Immutable;
using System.Globalization;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Emit;
using Microsoft.CodeAnalysis.Text;

namespace Xge.Build;

/// <summary>Does what csc would, without analysers, and keeps references and unchanged files between builds.</summary>
internal sealed class ResidentCompiler
{
    private readonly GameProject project;
    private readonly CSharpCommandLineArguments arguments;
    private readonly Dictionary<string, SyntaxTree> trees = [];
    private CSharpCompilation compilation;
    private GeneratorDriver generators;

    public ResidentCompiler(GameProject project, string[] commandLine)
    {
        this.project = project;
        Encoding.RegisterProvider(CodePagesEncodingProvider.Instance); // for <CodePage>
        string folder = Path.GetDirectoryName(project.ProjectFile)!;
        arguments = CSharpCommandLineParser.Default.Parse(commandLine, folder, sdkDirectory: null);
        Report(arguments.Errors, Console.Out);
        compilation = CSharpCompilation.Create(
            arguments.CompilationName,
            options: arguments.CompilationOptions,
            references: arguments.MetadataReferences.Select(reference =>
                MetadataReference.CreateFromFile(Path.GetFullPath(reference.Reference, folder), reference.Properties)
            )
        );
        generators = CSharpGeneratorDriver.Create(
            parseOptions: arguments.ParseOptions,
            optionsProvider: new AnalyzerSettings(arguments.AnalyzerConfigPaths),
            generators: arguments.AnalyzerReferences.SelectMany(reference =>
                new AnalyzerFileReference(Path.GetFullPath(reference.FilePath, folder), new GeneratorLoader()).GetGenerators(
                    LanguageNames.CSharp
                )
            )
        );
    }

    /// <summary>Errors are thrown, and warnings written.</summary>
    public (byte[] Assembly, byte[] Symbols) Compile(TextWriter warnings)
    {
        foreach (CommandLineSourceFile file in arguments.SourceFiles)
            Read(file.Path);
        Report(compilation.GetParseDiagnostics(), TextWriter.Null); // each step's errors would confuse the next
        generators = generators
            .ReplaceAdditionalTexts([.. arguments.AdditionalFiles.Select(file => new TextFile(file.Path, arguments.Encoding))])
            .RunGeneratorsAndUpdateCompilation(
                compilation,
                out Compilation whole,
                out ImmutableArray<Diagnostic> problems
            );
        Report(problems, warnings);

        using MemoryStream assembly = new(),
            symbols = new();
        EmitResult result = whole.Emit(
            assembly,
            symbols,
            manifestResources: arguments.ManifestResources,
            options: arguments.EmitOptions.WithDebugInformationFormat(DebugInformationFormat.PortablePdb)
        );
        Report(result.Diagnostics, warnings);
        return (assembly.ToArray(), symbols.ToArray());
    }

    private static SourceText TextOf(string path, Encoding? encoding)
    {
        using FileStream file = File.OpenRead(path);
        return SourceText.From(
            file,
            encoding ?? new UTF8Encoding(encoderShouldEmitUTF8Identifier: false),
            SourceHashAlgorithm.Sha256
        );
    }

    private void Read(string path)
    {
        SourceText text = TextOf(path, arguments.Encoding);
        if (trees.TryGetValue(path, out SyntaxTree? old) && old.GetText().ContentEquals(text))
            return;
        SyntaxTree tree = trees[path] = CSharpSyntaxTree.ParseText(text, arguments.ParseOptions, path);
        compilation = old == null ? compilation.AddSyntaxTrees(tree) : compilation.ReplaceSyntaxTree(old, tree);
    }

    private void Report(ImmutableArray<Diagnostic> diagnostics, TextWriter warnings)
    {
        string Lines(DiagnosticSeverity severity) =>
            string.Join(
                '\n',
                diagnostics.Where(item => item.Severity == severity && !item.IsSuppressed).Select(Describe)
            );
        if (Lines(DiagnosticSeverity.Error) is not "" and var errors)
            throw new BuildFailure(errors);
        if (Lines(DiagnosticSeverity.Warning) is not "" and var lines)
            warnings.WriteLine(lines);
    }

    private string Describe(Diagnostic diagnostic)
    {
        FileLinePositionSpan span = diagnostic.Location.GetMappedLineSpan();
        string place = span.IsValid
            ? $"{project.Shorten(span.Path)}:{span.StartLinePosition.Line + 1}:{span.StartLinePosition.Character + 1}: "
            : "";
        string severity = diagnostic.Severity == DiagnosticSeverity.Error ? "error" : "warning";
        return $"{place}{severity} {diagnostic.Id}: "
            + $"{diagnostic.GetMessage(CultureInfo.InvariantCulture).ReplaceLineEndings(" ")}";
    }

    private sealed class TextFile(string path, Encoding? encoding) : AdditionalText
    {
        public override string Path => path;

        public override SourceText GetText(CancellationToken cancellationToken = default) => TextOf(path, encoding);
    }
}
