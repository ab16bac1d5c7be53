// How the tool is given a join secret, and what OpenSSL reads.
#include "../../../tests/projects/project.h"

using namespace test;

namespace {

struct Project : TempDir {
    Project() { Write("project.json", R"({"network": {"timeoutSeconds": 3}})"); }

    std::vector<std::string> Command(const char* verb, std::vector<std::string> words) const {
        words.insert(words.begin(), {Program("xge"), verb, Path(), "--threads", "1"});
        return words;
    }
    RunOptions With(std::vector<std::string> environment) const {
        environment.push_back("XGE_DATA=" + *this / "data");
        return {.environment = environment};
    }
    Run Serve(std::vector<std::string> words, const std::vector<std::string>& environment = {}) const {
        words.insert(words.end(), {"--port", "0", "--ticks", "1"});
        return RunProgram(Command("serve", words), With(environment));
    }
};

void CheckRefused(const Run& run, const std::string& why) {
    CHECK_STATUS(run, 2);
    CHECK_MESSAGE((run.Said(why) && !run.Said("listening") && !run.Said("sesame")), run.err);
}

} // namespace

TEST_CASE("a secret that is empty, or on the command line, is refused") {
    const Project project;
    CheckRefused(project.Serve({}, {"XGE_JOIN_SECRET="}), "XGE_JOIN_SECRET is empty");
    CheckRefused(project.Serve({"--secret-file", project.Write("blank", "\r\n")}), "blank is empty");
    CheckRefused(project.Serve({"--secret-file", project / "missing"}), "--secret-file: cannot read");
    CheckRefused(project.Serve({"--secret", "sesame"}), "use --secret-file FILE or XGE_JOIN_SECRET");
    CheckRefused(RunProgram(project.Command("run", {"--host", "--renderer", "none", "--ticks", "1"}),
                            project.With({"XGE_JOIN_SECRET="})),
                 "XGE_JOIN_SECRET is empty");
}

TEST_CASE("a file's secret is the same as the variable's, and keeps out a client with none") {
    const Project project;
    const std::string file = project.Write("secret", "sesame\n");
    xg::Process server = StartProgram(
        project.Command("serve", {"--port", "0", "--ticks", "18000", "--secret-file", file}), project.With({}));
    const std::string address = AwaitAddress(server);
    const auto join = [&](const std::string& variable) {
        return RunProgram(
            project.Command("run", {"--headless", "--renderer", "none", "--ticks", "1", "--connect", address}),
            project.With({variable}));
    };
    const Run member = join("XGE_JOIN_SECRET=sesame");
    CHECK_STATUS(member, 0);
    CheckOneLine(join("XGE_JOIN_SECRET"), "the join secret is not its own");
}

TEST_CASE("OpenSSL reads no configuration file") {
    // The variable names the one file that it would read. This one leaves it without ciphers or random numbers.
    const Project project;
    const std::string file = project.Write("openssl.cnf", "openssl_conf = start\n[start]\nproviders = list\n"
                                                          "[list]\nnull = nothing\n[nothing]\nactivate = 1\n");
    for (const char* secret : {"XGE_JOIN_SECRET=sesame", "XGE_JOIN_SECRET"}) {
        const Run run = project.Serve({}, {"OPENSSL_CONF=" + file, secret});
        CHECK_STATUS(run, 0);
    }
}
