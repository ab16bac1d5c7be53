// A real Nomad and a real Kubernetes API server, each with no network but its own loopback.
#include "programs.h"

#include <xg/platform/system.h>

using namespace test;

namespace {

void RunIsolated(const std::string& script) {
    if (xg::GetEnvironment("XGE_TEST_LONG").empty()) SKIP("XGE_TEST_LONG is not set");
    if (RunProgram({"sh", "-c", "unshare -n ip link set lo up"}).status != 0) SKIP("unshare -n is refused here");
    const Run tools = RunProgram({"bash", "-c",
                                  R"sh(root=$0; source "$root/tools/setup/toolchain.sh"
                                     printf %s "$(environment_for "$root/tools/setup/fleet-environment.yml")")sh",
                                  SourceDir()});
    REQUIRE_MESSAGE(!tools.out.empty(), tools.err);
    const TempDir work;
    const Run run = RunProgram(
        {"unshare", "-n", "bash", SourceDir() + "/plugins/fleet/tests/" + script, Program("xge"), tools.out + "/bin"},
        {.workingFolder = work.Path(), .timeoutSeconds = 1800});
    CHECK_STATUS(run, 0);
    MESSAGE(run.out);
}

} // namespace

TEST_CASE("Nomad runs three servers with bots, and replaces one that is killed while the others play on") {
    RunIsolated("nomad.sh");
}

TEST_CASE("Kubernetes accepts the manifests") { RunIsolated("kubernetes.sh"); }
