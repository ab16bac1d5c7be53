// Where .NET is looked for.
#include "../../tests/projects/project.h"

#include <xg/platform.h>
#include <xg/runtime/managed_runtime.h>

#include <filesystem>

using namespace test;
namespace fs = std::filesystem;

TEST_CASE("running, building native code and xge doctor agree on where .NET is") {
    const xg::Module coreclr = UNWRAP(xg::Module::Load("coreclr"));
    xg::DotnetSdk real;
    REQUIRE_OK(xg::Check(UNWRAP(coreclr.Find<xg::ManagedRuntime>())->findSdk(&real)));
    const std::string realRoot(xg::ParentPath(real.program));

    // An installation whose SDK is too old, so that each command names it and builds nothing.
    const TempDir home;
    home.Write("old/dotnet", "");
    for (const std::string version : {"9.0.999", "10.0.100"}) home.Write("old/sdk/" + version + "/dotnet.dll", "");
    fs::copy(realRoot + "/host", home / "old/host", fs::copy_options::recursive);
    fs::create_directories(home / "bin");
    fs::create_symlink(home / "old/dotnet", home / "bin/dotnet");
    home.Write("game/project.json", R"({"hosts": ["coreclr"]})");
    home.Write("game/code/Game.cs", "");

    const auto checkAllSay = [&](const std::string& root, const std::string& path, const std::string& expected) {
        const RunOptions options{.environment = {"DOTNET_ROOT_X64", root, path, "XGE_CACHE=" + home / "cache"}};
        CheckOneLine(RunXge({"tree", home / "game"}, options), expected);
        CheckOneLine(RunXge({"run", home / "game", "--scripts", "nativeaot", "--renderer", "none"}, options), expected);
        CHECK(RunXge({"doctor"}, options).out.find(expected) != std::string::npos);
    };
    const std::string tooOld = "the newest in " + home / "old" + " is 10.0.100";
    checkAllSay("DOTNET_ROOT", "PATH=" + home / "bin" + ":" + realRoot, tooOld);
    checkAllSay("DOTNET_ROOT=" + home / "old", "PATH=" + realRoot, tooOld);
    checkAllSay("DOTNET_ROOT=" + home / "absent", "PATH=" + realRoot, "no .NET in " + home / "absent");

    const Run healthy = RunXge({"doctor"}, {.environment = {"DOTNET_ROOT_X64", "DOTNET_ROOT", "PATH=" + realRoot}});
    CHECK(healthy.out.find(xg::Format("{} in {}", xg::FileName(real.folder), realRoot).c_str()) != std::string::npos);
}
