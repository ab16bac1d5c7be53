// The checks themselves are C#, in checks/code.
#include "../../tests/projects/project.h"

#include <xg/platform.h>

using namespace test;

namespace {

std::string Checks() { return SourceDir() + "/managed/tests/checks"; }

/// Returns the state's hash.
std::string RunChecks(const std::string& project, const char* runtime, const RunOptions& options,
                      const char* threads = "2") {
    const TempDir folder;
    const Run run = RunXge({"run", project, "--scripts", runtime, "--headless", "--renderer", "none", "--ticks", "30",
                            "--threads", threads, "--report", folder / "report.json"},
                           options);
    REQUIRE_STATUS(run, 1); // for the module that throws
    INFO(runtime, ": ", run.err);
    for (const char* part : {"Ecs", "Settings", "Messages", "Systems", "EngineCalls", "Tasks", "Domains", "Observers",
                             "ParallelQueries", "Maps", "Timing"})
        CHECK_MESSAGE(run.Said(std::string("passed: ") + part), part);
    CHECK(run.Said("passed: DataFiles"));
    CHECK_FALSE(run.Said("warning"));
    CHECK_FALSE(run.Said("crashed")); // a null reference is a fault that .NET turns into an exception

    const std::string report = ReadFile(folder / "report.json");
    CHECK(ValueIn(report, "script_errors") == "1");
    CHECK(run.Said("(Checks::Thrower) is disabled"));
    CHECK(run.Said(runtime == std::string("coreclr") ? "Thrower.cs:line 6" : "Thrower.Update"));
    return ValueIn(report, "state_hash");
}

} // namespace

TEST_CASE("the SDK behaves alike under both runtimes, and the native library needs no .NET") {
    const TempDir cache, shipped;
    const RunOptions cached{.environment = {"XGE_CACHE=" + cache.Path()}};
    const std::string hash = RunChecks(Checks(), "coreclr", cached);
    CHECK(RunChecks(Checks(), "coreclr", cached, "1") == hash);
    CHECK(RunChecks(Checks(), "nativeaot", cached, "4") == hash);

    for (const char* file : {"project.json", "start.scene.json", "assets/gear.csv", "assets/smithy.json"})
        shipped.Write(file, ReadFile(Checks() + "/" + file));
    const RunOptions bare{.environment = {"PATH=", "DOTNET_ROOT=" + shipped.Path()}};
    CheckOneLine(RunXge({"tree", shipped.Path()}, bare), "needs the .NET 10 SDK");
    CheckOneLine(RunXge({"run", shipped.Path(), "--scripts", "nativeaot", "--renderer", "none"}, bare), "csharp.so");
    for (const xg::String& file : UNWRAP(xg::ListFilesBelow(cache.Path())))
        if (xg::FileName(file) == "csharp.so") shipped.Write("csharp.so", ReadFile(cache / file.c_str()));
    CHECK(RunChecks(shipped.Path(), "nativeaot", bare) == hash);
}
