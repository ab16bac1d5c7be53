#include "../project_code.h"

namespace xg::tool {
namespace {

Outcome Tree(const Arguments& arguments) {
    const RunOptions options{
        .renderer = "none", .headless = true, .autoplay = arguments.Has("--autoplay"), .discardSaves = true};
    XG_TRY_ASSIGN(const Engine engine, OpenProject(arguments, options));
    Print(engine.Scripts().Describe());
    return engine.Scripts().ErrorCount() == 0 ? Outcome() : Outcome::Failed();
}

} // namespace

Command TreeCommand() {
    return {.name = "tree",
            .summary = "start a project's modules, and print their tree, systems and schedule",
            .operands = "[PROJECT]",
            .options = {Option::Flag("--autoplay", "include the project's bot"), LibraryOption()},
            .run = Tree,
            .example = "my_game"};
}

} // namespace xg::tool
