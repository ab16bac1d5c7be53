using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Text;

namespace Xge.Generator;

/// <summary>A declaration that cannot be implemented. It stops the work on one type.</summary>
internal sealed class Problem(ISymbol place, string message) : Exception(message)
{
    public ISymbol Place { get; } = place;
}

internal sealed class Problems(SourceProductionContext output)
{
    private static readonly DiagnosticDescriptor Declaration = new(
        "XG0001",
        "Invalid declaration",
        "{0}",
        "Xge",
        DiagnosticSeverity.Error,
        true
    );
    private static readonly DiagnosticDescriptor Description = new(
        "XG0002",
        "Invalid description",
        "{0}",
        "Xge",
        DiagnosticSeverity.Error,
        true
    );
    private static readonly DiagnosticDescriptor LostNull = new(
        "XG0003",
        "Null is not stored",
        "the engine stores no null, so one in {0} becomes empty before the next tick or when it is sent. "
            + "Declare it without '?' and test for empty, or keep a bool beside it",
        "Xge",
        DiagnosticSeverity.Warning,
        true
    );

    public void WarnOfNull(ISymbol member) =>
        output.ReportDiagnostic(Diagnostic.Create(LostNull, member.Locations.FirstOrDefault(), member.Name));

    public void Report(Problem problem) =>
        output.ReportDiagnostic(
            Diagnostic.Create(Declaration, problem.Place.Locations.FirstOrDefault(), problem.Message)
        );

    public void Report(string file, int line, string message) =>
        output.ReportDiagnostic(
            Diagnostic.Create(
                Description,
                Location.Create(file, default, new(new(line, 0), new LinePosition(line, 0))),
                message
            )
        );
}
