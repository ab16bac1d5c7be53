using System.Collections.Immutable;
using System.Diagnostics.CodeAnalysis;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;

namespace Xge.Build;

/// <summary>What .editorconfig files and CompilerVisibleProperty items tell source generators.</summary>
internal sealed class AnalyzerSettings(IEnumerable<string> files) : AnalyzerConfigOptionsProvider
{
    private readonly AnalyzerConfigSet configs = AnalyzerConfigSet.Create(
        files.Select(file => AnalyzerConfig.Parse(File.ReadAllText(file), file)).ToImmutableArray()
    );

    public override AnalyzerConfigOptions GlobalOptions => new Options(configs.GlobalConfigOptions);

    public override AnalyzerConfigOptions GetOptions(SyntaxTree tree) => For(tree.FilePath);

    public override AnalyzerConfigOptions GetOptions(AdditionalText textFile) => For(textFile.Path);

    private Options For(string path) => new(configs.GetOptionsForSourcePath(path));

    private sealed class Options(AnalyzerConfigOptionsResult found) : AnalyzerConfigOptions
    {
        public override IEnumerable<string> Keys => found.AnalyzerOptions.Keys;

        public override bool TryGetValue(string key, [NotNullWhen(true)] out string? value) =>
            found.AnalyzerOptions.TryGetValue(key, out value);
    }
}
