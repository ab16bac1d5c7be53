// The options and commands that one catalog's plugins have declared.
#pragma once

#include <xg/runtime/plugin_commands.h>

#include <deque>
#include <vector>

namespace xg::runtime {

class CommandTable {
public:
    struct Option {
        StringView plugin;
        CommandOption desc;
    };
    struct Command {
        StringView plugin;
        CommandDesc desc;
        std::vector<StringView> takes;
        std::vector<Option> options;
        // It has one of these.
        CommandWork run;
        LaunchWork prepare;
    };

    /// An empty `command` means `xge run`.
    Code AddOption(StringView plugin, StringView command, CommandOption option);
    Code AddCommand(StringView plugin, CommandDesc desc, CommandWork run, LaunchWork prepare);
    Command* Find(StringView name);

    std::vector<Option> runOptions;
    std::vector<LaunchWork> launchWork;
    std::deque<Command> commands;

private:
    /// Copies the text, and points it at the copy.
    void Keep(StringView& text) { text = texts.emplace_back(text); }

    std::deque<String> texts;
};

} // namespace xg::runtime
