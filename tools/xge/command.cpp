#include "command.h"

#include <xg/base/log_format.h>
#include <xg/reflect/type_registry.h>

#include <cstdio>

namespace xg::tool {

String Help(const Command& command, StringView invocation) {
    String options, variables;
    for (const Option& option : command.options) {
        String& rows = option.kind == Option::Kind::Secret ? variables : options;
        rows += HelpRow(Format("{} {}", option.name, option.value), option.help);
    }
    String text = Format("usage: {}{}{}", invocation, command.operands.empty() ? "" : " ", command.operands);
    text += Format("{}\n\n{}\n", options.empty() ? "" : " [OPTIONS]", command.summary);
    if (!options.empty()) text += Format("\n{}", options);
    if (!variables.empty()) text += Format("\nenvironment:\n{}", variables);
    text += Format("\nexample: {}{}{}\n", invocation, command.example.empty() ? "" : " ", command.example);
    return text;
}

bool AsksForHelp(Span<const String> words) {
    for (const String& word : words) {
        if (word == "--") break;
        if (IsHelp(word)) return true;
    }
    return false;
}

Outcome Execute(const Command& command, Span<const String> words, StringView invocation,
                FunctionRef<Outcome(const Arguments&)> run) {
    if (AsksForHelp(words)) {
        Print(Help(command, invocation));
        return {};
    }
    const Result<Arguments> arguments = Parse(command, words);
    if (!arguments) return Outcome::WrongUsage(Format("{} (see '{} --help')", arguments.Message(), invocation));
    Outcome outcome;
    XG_TRY(Guard([&] { outcome = run ? run(*arguments) : command.run(*arguments); }));
    return outcome;
}

int Conclude(Outcome outcome, const char* program) {
    if ((std::fflush(stdout) != 0 || std::ferror(stdout)) && outcome.status == 0)
        outcome = Fail(Code::Io, "cannot write to standard output");
    if (outcome.message.empty()) return outcome.status;
    if (xg_log_uses_json()) {
        xg_log_print(LogLevel::Error, outcome.message);
    } else {
        std::fprintf(stderr, "%s: %s\n", program, outcome.message.c_str());
    }
    return outcome.status;
}

String HelpRow(StringView term, StringView meaning) {
    constexpr StringView kIndent = "                            ";
    const String start = Format("  {}  ", term);
    if (start.size() > kIndent.size()) return Format("  {}\n{}{}\n", term, kIndent, meaning);
    return Format("{}{}{}\n", start, kIndent.Slice(start.size()), meaning);
}

String Suggestion(StringView typed, Span<const StringView> names) {
    const size_t nearest = xg_name_nearest(typed, names);
    return nearest < names.size() ? Format("; did you mean '{}'?", names[nearest]) : "";
}

void Print(StringView text) { std::fwrite(text.data(), 1, text.size(), stdout); }

} // namespace xg::tool
