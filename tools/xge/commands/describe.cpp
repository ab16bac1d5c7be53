// What scripts can reach, as JSON. Bindings and editors' annotations are generated from it.
#include "../project_code.h"

#include <xg/platform/file.h>
#include <xg/runtime/project_check.h>
#include <xg/runtime/project_code.h>

namespace xg::tool {
namespace {

Result<String> DescribeEngine() {
    XG_TRY_ASSIGN(const PluginCatalog engine, PluginCatalog::Open());
    return engine.Describe();
}

Result<String> DescribeProject(StringView folder, String library) {
    if (library.empty()) {
        XG_TRY_ASSIGN(library, PrepareGameLibrary(folder));
    }
    String json;
    Array<SceneProblem> problems;
    XG_TRY(CheckProject(folder, library, problems, [&](const PluginCatalog& project) -> Code {
        XG_TRY_ASSIGN(json, project.Describe());
        return Code::Ok;
    }));
    for (const SceneProblem& problem : problems)
        if (problem.code != Code::Ok) return Error{problem.code, problem.message};
    return json;
}

Outcome Describe(const Arguments& arguments) {
    XG_TRY_ASSIGN(const String json, arguments.operands.empty()
                                         ? DescribeEngine()
                                         : DescribeProject(arguments.Operand(0), arguments.Text("--library")));
    if (arguments.Has("--out")) return WriteTextFile(arguments.Text("--out"), json, WriteMode::Cache);
    Print(json);
    return {};
}

} // namespace

Command DescribeCommand() {
    return {.name = "describe",
            .summary = "print the types and systems that scripts can reach, as JSON; with no project, the engine's",
            .operands = "[PROJECT]",
            .options = {Option::Text("--out", "FILE.json", "write it here"), LibraryOption()},
            .run = Describe,
            .example = "my_game --out api.json"};
}

} // namespace xg::tool
