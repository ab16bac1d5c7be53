// Real processes, and UDP on loopback ports that the system chooses.
#include "../../../tests/projects/project.h"

#include <xg/platform/file.h>
#include <xg/platform/system.h>

using namespace test;

namespace {

using Words = std::vector<std::string>;

xg::Process Start(Words words, const Words& more) {
    words.insert(words.begin(), Program("xge"));
    words.insert(words.end(), {"--threads", "1", "--ticks", "18000"});
    words.insert(words.end(), more.begin(), more.end());
    static const TempDir data; // for the clients' tokens
    Words environment = NoDisplay();
    environment.push_back("XGE_DATA=" + data.Path());
    return StartProgram(words, {.environment = environment});
}

xg::Process Join(const std::string& address, const Words& more) {
    return Start({"run", "--headless", "--renderer", "none", "--connect", address}, more);
}

} // namespace

TEST_CASE("three bots play on a server over a bad link, one is killed and rejoins, and all end with its state") {
    const TempDir folder;
    const std::string secret = folder.Write("secret", "sesame");
    xg::Process server = Start({"serve"}, {"--port", "0", "--secret-file", secret, "--report", folder / "server"});
    const std::string address = AwaitAddress(server);
    const auto play = [&](const std::string& name) {
        return Join(address, {"--autoplay", "--secret-file", secret, "--name", name, "--report", folder / name,
                              "--net-delay", "75", "--net-loss", "10", "--net-duplicate", "2"});
    };
    xg::Process ann = play("ann");
    AwaitLog(server, "player 1 (ann) has joined");
    xg::Process bob = play("bob"), cat = play("cat"),
                stranger = Join(address, {"--secret-file", folder.Write("guess", "open")});
    for (const char* line : {"(bob) has joined", "(cat) has joined"}) AwaitLog(server, line);
    xg::SleepSeconds(3);

    ann = play("ann"); // which kills the first
    const std::string earlier = UNWRAP(server.Wait(0.05)).errors.c_str();
    const auto hasRejoined = [&] {
        return UNWRAP(server.Wait(0.1)).errors.View().Slice(earlier.size()).Contains("player 1 (ann) has joined");
    };
    for (int tries = 0; tries < 1200 && !hasRejoined();) ++tries;
    REQUIRE(hasRejoined());
    CheckOneLine(Finish(stranger, 120), "the join secret is not its own");

    REQUIRE_OK(server.Interrupt());
    const Run served = Finish(server, 60);
    REQUIRE_STATUS(served, 0);
    const std::string truth = ReadFile(folder / "server");
    CHECK(ValueIn(truth, "script_errors") == "0");
    CHECK(truth.find("arena::Hero") != truth.npos);
    for (const auto& [name, client] : {std::pair("ann", &ann), {"bob", &bob}, {"cat", &cat}}) {
        const Run run = Finish(*client, 60);
        REQUIRE_STATUS(run, 0);
        CHECK_MESSAGE((!run.Said("error") && !run.Said("warning")), run.err);
        const std::string report = ReadFile(folder / name);
        CHECK_MESSAGE((ValueIn(report, "replicated_hash") == ValueIn(truth, "replicated_hash")), report, truth);
    }
}

TEST_CASE("a client counts its ticks from joining a host, and a mistake gives one line") {
    const TempDir folder;
    xg::Process host = Start({"run", "--headless", "--renderer", "none"}, {"--host", "--port", "0"});
    const std::string address = AwaitAddress(host);
    xg::Process client = Join(address, {"--ticks", "30", "--report", folder / "report"});
    const Run run = Finish(client, 120);
    REQUIRE_STATUS(run, 0);
    CHECK(ValueIn(ReadFile(folder / "report"), "ticks") == "30");
    AwaitLog(host, "player 1 has left");

    const std::string port = address.substr(address.find(':') + 1);
    CheckOneLine(RunXge({"serve", "--port", port, "--ticks", "1"}), "cannot listen on 127.0.0.1 port " + port);
    CheckOneLine(RunXge({"serve", "--listen", "here", "--ticks", "1"}), "it is not an IP address");
    CheckOneLine(RunXge({"run", "--headless", "--renderer", "none", "--connect", "127.0.0.1:99999"}),
                 "is not HOST:PORT");
    folder.Write("project.json", "{}");
    CheckOneLine(RunXge({"run", folder.Path(), "--renderer", "none", "--connect", address}),
                 "the server has arena::Controls, and the client does not");
    CHECK(RunXge({"serve", "--net-loss", "101"}).status == 2);
}
