// The options of a command, and what the user gave for them. See docs/command-line.md.
#pragma once

#include <xg/base/array.h>
#include <xg/base/string.h>

/// These give `otherwise` unless the whole text is such a number.
XG_API uint64_t xg_argument_integer(xg::StringView text, uint64_t otherwise);
XG_API double xg_argument_number(xg::StringView text, double otherwise);

namespace xg {

/// The parser checks each value against its kind, so a command never sees a bad one.
struct CommandOption {
    enum class Kind : uint32_t { Flag, Text, Choice, Integer, Number, Size, Secret };

    uint32_t size = sizeof(CommandOption);
    Kind kind = Kind::Flag;
    StringView name;  ///< such as "--ticks"
    StringView value; ///< as help shows it; for a choice, "one|two"
    StringView help;
    uint64_t least = 0, most = UINT64_MAX;

    static CommandOption Flag(StringView name, StringView help) { return {.name = name, .help = help}; }
    /// Not empty.
    static CommandOption Text(StringView name, StringView value, StringView help) {
        return {.kind = Kind::Text, .name = name, .value = value, .help = help};
    }
    static CommandOption Choice(StringView name, StringView of, StringView help) {
        return {.kind = Kind::Choice, .name = name, .value = of, .help = help};
    }
    static CommandOption Integer(StringView name, StringView help, uint64_t least = 0, uint64_t most = UINT64_MAX) {
        return {.kind = Kind::Integer, .name = name, .value = "N", .help = help, .least = least, .most = most};
    }
    /// Finite, and not negative.
    static CommandOption Number(StringView name, StringView value, StringView help) {
        return {.kind = Kind::Number, .name = name, .value = value, .help = help};
    }
    /// Such as 1280x720.
    static CommandOption Size(StringView name, StringView help) {
        return {.kind = Kind::Size, .name = name, .value = "WxH", .help = help, .least = 1, .most = 16384};
    }
    /// An environment variable, for what other users must not see on a command line. It is read by its name, as an
    /// option is, and then unset, so that compilers and other programs do not inherit it.
    static CommandOption Secret(StringView variable, StringView help) {
        return {.kind = Kind::Secret, .name = variable, .help = help};
    }
};

/// What the user gave. Of an option given twice, the last counts.
struct CommandArguments {
    struct Given {
        String name, value;
    };
    Array<String> operands;
    Array<Given> options;

    StringView Operand(size_t index, StringView otherwise = {}) const {
        return index < operands.size() ? operands[index].View() : otherwise;
    }
    bool Has(StringView option) const {
        for (const Given& given : options)
            if (given.name.View() == option) return true;
        return false;
    }
    StringView Text(StringView option, StringView otherwise = {}) const {
        for (const Given& given : options)
            if (given.name.View() == option) otherwise = given.value;
        return otherwise;
    }
    uint64_t Integer(StringView option, uint64_t otherwise = 0) const {
        return xg_argument_integer(Text(option), otherwise);
    }
    double Number(StringView option, double otherwise = 0) const { return xg_argument_number(Text(option), otherwise); }

    // The two sides of a Size.
    uint32_t Width(StringView option, uint32_t otherwise = 0) const {
        const StringView text = Text(option);
        return static_cast<uint32_t>(xg_argument_integer(text.Slice(0, text.Find("x")), otherwise));
    }
    uint32_t Height(StringView option, uint32_t otherwise = 0) const {
        const StringView text = Text(option);
        return static_cast<uint32_t>(xg_argument_integer(text.Slice(text.Find("x") + 1), otherwise));
    }
};

} // namespace xg
