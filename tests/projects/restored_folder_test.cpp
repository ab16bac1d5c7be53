#include "test.h"

#include <xg/platform.h>
#include <xg/runtime/project_code.h>

#include <filesystem>

TEST_CASE("a project's C++ builds after its folder, in which the engine started, is removed and put back") {
    const test::TempDir root;
    xg::SetEnvironment("XGE_CACHE", root / "cache");
    const std::filesystem::path usual = std::filesystem::current_path();
    root.Write("game/project.json", "{}");
    std::filesystem::current_path(root / "game");
    std::filesystem::remove_all(root / "game");
    root.Write("game/code/game.cpp", "int Answer() { return 42; }");

    xg::String library;
    const xg::Result<> built = xg::Check(xg_project_build(root / "game", &library));
    std::filesystem::current_path(usual);
    xg::SetEnvironment("XGE_CACHE", "");
    REQUIRE_OK(built);
    CHECK(xg::IsFile(library));
    CHECK(xg::IsFile(xg::JoinPath(xg::ParentPath(library), ".xge-used"))); // which lets the cache trim it later
}
