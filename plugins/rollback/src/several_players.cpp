#include "several_players.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace xg::rollback {
namespace {

/// The methods that take a player or a gamepad, and how many arguments come before that.
constexpr std::pair<StringView, size_t> kPlayerMethods[] = {
    {"IsDown(", 1}, {"WasPressed(", 1}, {"WasReleased(", 1}, {"Value(", 1}, {"State(", 1}, {"Axis(", 1}, {"Stick(", 2}};
constexpr StringView kCodeExtensions[] = {".lua", ".cs", ".cpp", ".cc", ".cxx", ".h", ".hpp"};

/// The text starts after a call's opening bracket. The arguments come without their spaces.
std::vector<std::string> ArgumentsAt(StringView text) {
    std::vector<std::string> arguments(1);
    int depth = 0;
    for (const char letter : text.Slice(0, 400)) {
        depth += letter == '(' || letter == '[' || letter == '{';
        depth -= letter == ')' || letter == ']' || letter == '}';
        if (depth < 0) break;
        if (letter == ',' && depth == 0) {
            arguments.emplace_back();
        } else if (!std::isspace(static_cast<unsigned char>(letter))) {
            arguments.back() += letter;
        }
    }
    return arguments;
}

/// Input's Axis takes a second key there.
bool MayBeAnotherPlayer(StringView argument) {
    const bool isKey = argument.StartsWith("\"") || argument.StartsWith("'") || argument.Contains("Key");
    return !argument.empty() && argument != "0" && !isKey;
}

bool NamesAnotherPlayer(StringView code) {
    for (const auto& [method, place] : kPlayerMethods) {
        for (size_t at = code.Find(method); at < code.size(); at = code.Find(method, at + 1)) {
            const StringView before = code.Slice(0, at);
            const bool isCall =
                before.EndsWith(":") || before.EndsWith(".") || before.EndsWith(">") || before.EndsWith("Pad");
            if (!isCall) continue;
            const std::vector<std::string> arguments = ArgumentsAt(code.Slice(at + method.size()));
            if (arguments.size() == place + 1 && MayBeAnotherPlayer(arguments[place])) return true;
        }
    }
    return code.Contains(".gamepads") || code.Contains(">gamepads");
}

} // namespace

bool ReadsSeveralPlayers(StringView folder) {
    if (folder.empty()) return false;
    for (const StringView place : {"scripts", "code"}) {
        const String top = JoinPath(folder, place);
        const Result<Array<String>> files = IsFolder(top) ? ListFilesBelow(top) : Array<String>();
        if (!files) continue;
        for (const String& file : *files) {
            if (std::ranges::count(kCodeExtensions, FileExtension(file)) == 0) continue;
            const Result<MappedFile> code = MappedFile::Open(JoinPath(top, file));
            if (code && NamesAnotherPlayer(AsText(code->Contents()))) return true;
        }
    }
    return false;
}

} // namespace xg::rollback
