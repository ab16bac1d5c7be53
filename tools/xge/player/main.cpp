// An exported game's program: `xge run`, on the project that is packed beside it.
#include "export/layout.h"
#include "project_code.h"

#include <xg/platform/file.h>
#include <xg/runtime/publisher.h>

namespace xg::tool {

Command RunCommand();

Result<Engine> OpenProject(const Arguments&, const RunOptions& given) {
    const String pack = JoinPath(GetFolder(KnownFolder::Install), kExportedPack);
    const String folder = JoinPath(pack, kPackedProject);
    if (!IsFile(pack)) return Fail(Code::NotFound, "the game's data is missing: there is no {}", pack);
    XG_TRY(ListFolder(folder)); // says how a pack is damaged, where the engine would only miss its files

    RunOptions options = given;
    options.scripts = "nativeaot";
    options.exported = true;
    const String library = PublishedLibraryPath("native");
    const Result<String> identity = ReadTextFile(JoinPath(pack, kPackedIdentity));
    return Engine::Create({.folder = folder,
                           .gameLibrary = IsFile(library) ? library.View() : "",
                           .options = options,
                           .identity = identity ? identity->View().Slice(kIdentityHeading.size()) : ""});
}

namespace {

int Main(Span<const String> words) {
    const Command run = RunCommand();
    Command play{.name = "game", .summary = "play the game", .run = run.run, .example = "--renderer opengl"};
    for (const Option& option : run.options)
        if (option.name != "--watch" && option.name != "--library" && option.name != "--scripts")
            play.options.Push(option);
    return Conclude(Execute(play, words, "game"), "game");
}

} // namespace
} // namespace xg::tool

int main(int argc, char** argv) { return xg::tool::Main(xg::ProgramArguments(argc, argv)); }
