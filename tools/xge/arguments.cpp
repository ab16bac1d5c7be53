// Reads a command line with CLI11. That is slow to compile, so no other file includes it.
#include "command.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace xg::tool {
namespace {

Array<StringView> Split(StringView text, StringView separator) {
    Array<StringView> parts;
    while (!text.empty()) text = text.Slice(parts.Push(text.Slice(0, text.Find(separator))).size() + 1);
    return parts;
}

template <class T>
bool ReadNumber(StringView text, T& value) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end();
}

/// What the option takes, when the value is not that; otherwise nothing.
String Unmet(const Option& option, StringView value) {
    const auto isInRange = [&](StringView text) {
        uint64_t number = 0;
        return ReadNumber(text, number) && number >= option.least && number <= option.most;
    };
    switch (option.kind) {
    case Option::Kind::Choice:
        for (const StringView choice : Split(option.value, "|"))
            if (choice == value) return {};
        return Format("one of {}", option.value);
    case Option::Kind::Integer:
        if (isInRange(value)) return {};
        return option.most == UINT64_MAX ? Format("a whole number of {} or more", option.least)
                                         : Format("a whole number from {} to {}", option.least, option.most);
    case Option::Kind::Number:
        if (double number = 0; ReadNumber(value, number) && std::isfinite(number) && number >= 0) return {};
        return "a number of 0 or more";
    case Option::Kind::Size:
        if (const size_t cross = value.Find("x");
            cross != StringView::kNotFound && isInRange(value.Slice(0, cross)) && isInRange(value.Slice(cross + 1)))
            return {};
        return Format("a size such as 1280x720, each side from {} to {}", option.least, option.most);
    default: return value.empty() ? option.value : "";
    }
}

bool TakesValue(const Option& option) {
    return option.kind != Option::Kind::Flag && option.kind != Option::Kind::Secret;
}

Error MissingValue(const Option& option) {
    return Fail(Code::InvalidArgument, "{} needs a value: {}", option.name, option.value);
}

/// In the order that CLI11 wants, which is last first. It would take the word after "--name=" as the value, so that
/// becomes "--name" and an empty word. It would also unpack a value in brackets, so that gets a NUL, where Sort cuts
/// it.
std::vector<std::string> ForCli11(const Command& command, Span<const String> words) {
    std::vector<std::string> result;
    bool optionsEnded = false;
    for (const StringView word : words) {
        const StringView name = word.Slice(0, word.size() - 1);
        const auto isThatOption = [&](const Option& option) { return option.name == name && TakesValue(option); };
        const bool hasEmptyValue =
            !optionsEnded && word.EndsWith("=") && std::ranges::any_of(command.options, isThatOption);
        result.emplace_back(hasEmptyValue ? name : word);
        if (hasEmptyValue) result.emplace_back();
        if (word.EndsWith("]")) result.back() += '\0';
        optionsEnded = optionsEnded || word == "--";
    }
    std::ranges::reverse(result);
    return result;
}

struct SortedWords {
    Arguments arguments; ///< with values that are not checked yet
    Array<String> unknownOptions;
    bool lastLacksValue = false;
};

SortedWords Sort(const Command& command, Span<const String> words) {
    CLI::App parser;
    parser.set_help_flag();
    parser.allow_windows_style_options(false);
    parser.allow_extras();
    parser.option_defaults()->take_all();
    for (const Option& option : command.options) {
        if (option.kind == Option::Kind::Flag) parser.add_flag(std::string(option.name))->take_all();
        if (TakesValue(option)) parser.add_option(std::string(option.name));
    }

    SortedWords sorted;
    try {
        parser.parse(ForCli11(command, words));
    } catch (const CLI::ArgumentMismatch&) {
        sorted.lastLacksValue = true;
    }
    for (const CLI::Option* option : parser.get_options())
        for (const std::string& value : option->results())
            sorted.arguments.options.Push({StringView(option->get_name()), value.c_str()});

    bool optionsEnded = false;
    for (const std::string& left : parser.remaining()) {
        const StringView word = left.c_str();
        if (!optionsEnded && word == "--") {
            optionsEnded = true;
        } else if (!optionsEnded && word.size() > 1 && word[0] == '-') {
            sorted.unknownOptions.Push(word.Slice(0, word.Find("=")));
        } else {
            sorted.arguments.operands.Push(word);
        }
    }
    return sorted;
}

const Option* FindOption(const Command& command, StringView name) {
    const auto found = std::ranges::find(command.options, name, &Option::name);
    return found == command.options.end() ? nullptr : found;
}

Error UnknownOption(const Command& command, StringView name) {
    Array<StringView> names = {"--help"};
    for (const Option& option : command.options)
        if (option.kind != Option::Kind::Secret) names.Push(option.name);
    return Fail(Code::InvalidArgument, "unknown option '{}'{}", name, Suggestion(name, names));
}

Result<> CheckValue(const Option& option, StringView value, Span<const String> words) {
    if (option.kind == Option::Kind::Flag) {
        if (value == "true") return {}; // what CLI11 gives a plain flag
        return Fail(Code::InvalidArgument, "{} takes no value", option.name);
    }
    // Only "--name=--value" may give a value that looks like the next option.
    if (value.StartsWith("--") && std::ranges::count(words, Format("{}={}", option.name, value)) == 0)
        return MissingValue(option);
    if (const String wanted = Unmet(option, value); !wanted.empty())
        return Fail(Code::InvalidArgument, "{} takes {}, not '{}'", option.name, wanted, value);
    return {};
}

Result<> CheckOperands(const Command& command, Span<const String> given) {
    const Array<StringView> wanted = Split(command.operands, " ");
    if (given.size() < wanted.size() && !wanted[given.size()].StartsWith("["))
        return Fail(Code::InvalidArgument, "{} is missing", wanted[given.size()]);
    if (given.size() > wanted.size() && !command.operands.View().Contains("..."))
        return Fail(Code::InvalidArgument, "unexpected argument '{}'", given[wanted.size()]);
    return {};
}

} // namespace

Array<String> PossibleOperands(const Command& command, Span<const String> words) {
    return Sort(command, words).arguments.operands;
}

Result<Arguments> Parse(const Command& command, Span<const String> words) {
    SortedWords sorted = Sort(command, words);
    if (!sorted.unknownOptions.empty()) return UnknownOption(command, sorted.unknownOptions[0]);
    for (Arguments::Given& given : sorted.arguments.options) {
        const Option& option = *FindOption(command, given.name);
        XG_TRY(CheckValue(option, given.value, words));
        if (!TakesValue(option)) given.value = {};
    }
    if (sorted.lastLacksValue) {
        const Option* last = FindOption(command, words[words.size() - 1]);
        return last ? MissingValue(*last) : Fail(Code::InvalidArgument, "an option lacks its value");
    }
    XG_TRY(CheckOperands(command, sorted.arguments.operands));
    return std::move(sorted.arguments);
}

} // namespace xg::tool
