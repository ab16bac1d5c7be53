// xge new: a small game or plugin to start from, copied from share/xge/templates.
#include "command.h"
#include "editor_files.h"
#include "new_plugin.h"

#include <xg/base/replace.h>
#include <xg/platform.h>
#include <xg/reflect/json.h>

namespace xg::tool {
namespace {

/// Only project.json has blanks. The name goes in last, so that nothing in it is taken for one.
Result<String> FillBlanks(StringView text, StringView language, StringView name) {
    const StringView hosts = language == "lua" ? R"("lua")" : language == "csharp" ? R"("coreclr")" : "";
    const StringView scripting = language == "lua" ? "\n"
                                                     R"(  "scripting": {"lua": {"annotations": ".xge/xg.lua"}},)"
                                                   : "";
    XG_TRY_ASSIGN(const String quoted, ToJson(String(name), {.compact = true}));
    return Replace(Replace(Replace(text, "@HOSTS@", hosts), "@SCRIPTING@", scripting), "@NAME@", quoted);
}

Result<> CopyTemplates(StringView folder, StringView language, bool is2D) {
    Array<String> parts = {"all", String(language)};
    if (is2D) { // these replace the files of the same names
        parts.Push("2d/all");
        parts.Push(JoinPath("2d", language));
    }
    for (const String& part : parts) {
        const String templates = Format("{}/share/xge/templates/{}", GetFolder(KnownFolder::Install), part);
        XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(templates));
        for (const String& file : files) {
            XG_TRY_ASSIGN(const Array<uint8_t> contents, ReadFile(JoinPath(templates, file)));
            // A template has "dot.gitignore" for ".gitignore", so that it does not affect the engine's own repository.
            const String target = JoinPath(folder, file.View().Slice(file.View().StartsWith("dot.") ? 3 : 0));
            XG_TRY(CreateFolders(ParentPath(target)));
            if (file == "project.json") {
                XG_TRY_ASSIGN(const String text, FillBlanks(AsText(contents), language, FileName(folder)));
                XG_TRY(WriteTextFile(target, text));
            } else {
                XG_TRY(WriteFile(target, contents));
            }
        }
    }
    XG_TRY(CreateFolders(JoinPath(folder, "assets")));
    return CreateFolders(JoinPath(folder, "recordings"));
}

Result<> RecordTest(StringView folder) {
    const String program = ProgramPath(), recording = JoinPath(folder, "recordings/bot.xrec");
    XG_TRY_ASSIGN(const ProcessResult run,
                  RunProcess({.arguments = {program, "run", folder, "--headless", "--renderer", "none", "--autoplay",
                                            "--ticks", "300", "--record", recording},
                              .capture = false}));
    if (run.status != 0) return Fail(Code::Failed, "it did not run");
    return {};
}

Result<> NewPlugin(StringView given, StringView folder) {
    XG_TRY_ASSIGN(const String name, MakePlugin(folder));
    Print(Format("Made the plugin {} in {}.\n", name, given));
    Print("To use it, add the path from your game to that folder to \"plugins\" in project.json.\n");
    Print(Format("To test it there, with XGE={}:\n", GetFolder(KnownFolder::Install)));
    Print("  cmake -B build -DCMAKE_PREFIX_PATH=\"$XGE\" && cmake --build build && ctest --test-dir build\n");
    return {};
}

Outcome RunNew(const Arguments& arguments) {
    const StringView given = arguments.Operand(0), language = arguments.Text("--lang");
    const bool isPlugin = arguments.Has("--plugin"), is2D = arguments.Has("--2d");
    if (isPlugin && is2D) return Outcome::WrongUsage("--2d makes a game, and not a plugin");
    if (isPlugin && !language.empty() && language != "cpp") return Outcome::WrongUsage("a plugin is written in C++");
    if (!isPlugin && language.empty())
        return Outcome::WrongUsage("new needs --lang cpp, --lang csharp or --lang lua, or else --plugin");
    const String folder = AbsolutePath(given);
    if (PathExists(folder)) {
        XG_TRY_ASSIGN(const Array<String> names, ListFolder(folder));
        for (const String& name : names)
            if (name != ".git") return Fail(Code::AlreadyExists, "{} is not empty: it holds {}", given, name);
    }
    if (isPlugin) return NewPlugin(given, folder);
    XG_TRY(CopyTemplates(folder, language, is2D));
    Result<> built = WriteEditorFiles(folder);
    if (built) built = RecordTest(folder);
    if (!built)
        return Fail(built.GetCode(), "{} is made, but: {}\nSee what 'xge doctor' finds missing, then run 'xge setup'.",
                    given, built.Message());
    Print(Format("Made {}. In that folder:\n", given));
    Print(HelpRow("xge run . --watch", is2D ? "play with A, D and Space, and edit the code or the map as it runs"
                                            : "play with WASD, and edit the code as it runs"));
    Print(HelpRow("xge replay . --verify", "check that the recording still plays the same"));
    Print(HelpRow("xge export . --out shipped", "make a game to give away"));
    return {};
}

} // namespace

Command NewCommand() {
    return {.name = "new",
            .summary = "make a small playable project, or a plugin, to start from",
            .operands = "DIR",
            .options = {Option::Choice("--lang", "cpp|csharp|lua", "the language of its code"),
                        Option::Flag("--2d", "make a platformer, with sprites and a tile map"),
                        Option::Flag("--plugin", "make a plugin, with a test, in place of a game")},
            .run = RunNew,
            .example = "my_game --lang lua"};
}

} // namespace xg::tool
