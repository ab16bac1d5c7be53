#include "command_table.h"

#include <algorithm>

namespace xg::runtime {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsLowerCaseName(StringView name) {
    const auto isLetter = [](char c) { return c >= 'a' && c <= 'z'; };
    return !name.empty() && isLetter(name[0]) &&
           std::ranges::all_of(name, [&](char c) { return isLetter(c) || IsDigit(c) || c == '-'; });
}

bool IsVariableName(StringView name) {
    return !name.empty() &&
           std::ranges::all_of(name, [](char c) { return (c >= 'A' && c <= 'Z') || IsDigit(c) || c == '_'; });
}

Code CheckOption(const CommandOption& option) {
    using Kind = CommandOption::Kind;
    if (option.kind > Kind::Secret)
        return Fail(Code::InvalidArgument, "the option {} is of no known kind", option.name);
    if (option.kind == Kind::Secret) {
        if (IsVariableName(option.name)) return Code::Ok;
        return Fail(Code::InvalidArgument, "\"{}\" is not a variable's name, such as WIND_KEY", option.name);
    }
    if (!option.name.StartsWith("--") || !IsLowerCaseName(option.name.Slice(2)))
        return Fail(Code::InvalidArgument, "\"{}\" is not an option's name, such as --wind-speed", option.name);
    if (option.name == "--help") return Fail(Code::AlreadyExists, "the option --help belongs to xge");
    if (option.kind != Kind::Flag && option.value.empty())
        return Fail(Code::InvalidArgument, "the option {} does not say what value it takes", option.name);
    return Code::Ok;
}

} // namespace

CommandTable::Command* CommandTable::Find(StringView name) {
    const auto found = std::ranges::find_if(commands, [&](const Command& each) { return each.desc.name == name; });
    return found == commands.end() ? nullptr : &*found;
}

Code CommandTable::AddOption(StringView plugin, StringView command, CommandOption option) {
    XG_TRY(CheckOption(option));
    Command* owner = Find(command);
    if (!command.empty() && (!owner || owner->plugin != plugin))
        return Fail(Code::NotFound, "it has no command {} for the option {}", command, option.name);
    std::vector<Option>& options = owner ? owner->options : runOptions;
    for (const Option& other : options)
        if (other.desc.name == option.name)
            return Fail(Code::AlreadyExists, "the option {} belongs to the plugin {}", option.name, other.plugin);
    for (StringView* text : {&option.name, &option.value, &option.help}) Keep(*text);
    options.push_back({plugin, option});
    return Code::Ok;
}

Code CommandTable::AddCommand(StringView plugin, CommandDesc desc, CommandWork run, LaunchWork prepare) {
    if (!IsLowerCaseName(desc.name))
        return Fail(Code::InvalidArgument, "\"{}\" is not a command's name, such as bake-wind", desc.name);
    if (const Command* other = Find(desc.name))
        return Fail(Code::AlreadyExists, "the command {} belongs to the plugin {}", desc.name, other->plugin);
    if (prepare && !desc.operands.empty())
        return Fail(Code::InvalidArgument, "the command {} plays, so its only operand is the project", desc.name);
    if (!prepare && !desc.takes.empty())
        return Fail(Code::InvalidArgument, "the command {} does not play, so it takes no option of xge run", desc.name);

    for (StringView* text : {&desc.name, &desc.summary, &desc.operands, &desc.example}) Keep(*text);
    commands.push_back({.plugin = plugin, .desc = desc, .run = std::move(run), .prepare = std::move(prepare)});
    Command& added = commands.back();
    added.takes.assign(desc.takes.begin(), desc.takes.end());
    for (StringView& name : added.takes) Keep(name);
    added.desc.takes = Span<const StringView>(added.takes.data(), added.takes.size());
    return Code::Ok;
}

} // namespace xg::runtime
