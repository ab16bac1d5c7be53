// One command of the xge tool. A file commands/NAME.cpp adds one by defining, in namespace xg::tool:
//
//     Command NameCommand() { return {.name = "name", .summary = "...", .operands = "FILE", .run = Run}; }
//
// Results go to standard output, and everything else to the log.
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>
#include <xg/runtime/command_line.h>

namespace xg::tool {

using Option = CommandOption;
using Arguments = CommandArguments;

/// How a command ended. `return {}` is success; XG_TRY and Fail give status 1. A message is printed as one line.
struct Outcome {
    int status = 0;
    String message;

    Outcome() = default;
    Outcome(const Error& error) : status(error.code == Code::Ok ? 0 : 1), message(error.message) {}
    Outcome(const Result<>& result) : Outcome(result.GetError()) {}

    /// For a command that has already said what went wrong.
    static Outcome Failed() { return Error{Code::Failed, ""}; }
    static Outcome WrongUsage(StringView message) {
        Outcome outcome = Error{Code::InvalidArgument, message};
        outcome.status = 2;
        return outcome;
    }
};

struct Command {
    StringView name;
    StringView summary;
    /// As help shows them, which also says how many there may be: "MODEL", "[PROJECT]" or "FILE...".
    String operands;
    Array<Option> options;
    /// Null for a command that plugins have a say in: see plugin_commands.h.
    Outcome (*run)(const Arguments&) = nullptr;
    /// What follows "xge NAME" in a typical use.
    StringView example;
};

/// Takes "--name value" and "--name=value". After "--", everything is an operand.
Result<Arguments> Parse(const Command& command, Span<const String> words);
/// The words that may be operands while some options are still unknown, so the values of those are among them.
Array<String> PossibleOperands(const Command& command, Span<const String> words);
/// `invocation` is what the user typed to reach the command, such as "xge run".
String Help(const Command& command, StringView invocation);
inline bool IsHelp(StringView word) { return word == "--help" || word == "-h"; }
bool AsksForHelp(Span<const String> words);
/// Shows the help, or parses the words and calls `run`, which is by default the command's own.
Outcome Execute(const Command& command, Span<const String> words, StringView invocation,
                FunctionRef<Outcome(const Arguments&)> run = {});
/// Prints the outcome's message, and gives the exit status.
int Conclude(Outcome outcome, const char* program);

/// "; did you mean 'NAME'?", or nothing when no name is near.
String Suggestion(StringView typed, Span<const StringView> names);
/// A row of help, with the second column aligned.
String HelpRow(StringView term, StringView meaning);

/// Writes to standard output. The tool fails if any of it could not be written.
void Print(StringView text);

} // namespace xg::tool
