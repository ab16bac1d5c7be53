// Servers as an orchestrator sees them. Agones is a mock, made from its documentation.
#include "../../../tests/projects/project.h"

#include <xg/platform/file.h>
#include <xg/platform/system.h>
#include <xg/reflect/json.h>

#include <httplib.h>

#include <csignal>
#include <sstream>

using namespace test;

namespace {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

std::string Game() { return SourceDir() + "/plugins/fleet/tests/game"; }

bool Eventually(const std::function<bool()>& isTrue) {
    for (int tries = 0; tries < 1200 && !isTrue(); ++tries) xg::SleepSeconds(0.05);
    return isTrue();
}

/// A program that listens for players and for health checks, on ports that the system chooses.
struct Served {
    explicit Served(const Words& command, const Words& environment = {"AGONES_SDK_HTTP_PORT"})
        : process(StartProgram(Words{"sh", "-c", R"(echo $$ > "$0"; exec "$@")", folder / "pid"} + command +
                                   Words{"--port", "0", "--status-port", "0"},
                               {.environment = environment + Words{"XGE_DATA=" + folder / "data"}})),
          address(AwaitAddress(process)) {
        const std::string before = "metrics are on 127.0.0.1 port ";
        AwaitLog(process, before);
        const std::string log = UNWRAP(process.Wait(0)).errors.c_str();
        statusPort = std::stoi(log.substr(log.find(before) + before.size()));
        REQUIRE(Eventually([&] { return Status("/readyz") == 200; }));
    }

    httplib::Result Get(const char* path) const { return httplib::Client("127.0.0.1", statusPort).Get(path); }
    int Status(const char* path) const {
        const httplib::Result answer = Get(path);
        return answer ? answer->status : -1;
    }
    bool Measures(const std::string& line) const {
        return Eventually([&] {
            const httplib::Result answer = Get("/metrics");
            return answer && answer->body.find("\n" + line + "\n") != std::string::npos;
        });
    }
    void Terminate() const { REQUIRE(kill(std::stoi(ReadFile(folder / "pid")), SIGTERM) == 0); }
    xg::Process StartBot() const {
        return StartProgram({Program("xge"), "run", Game(), "--headless", "--renderer", "none", "--autoplay",
                             "--threads", "1", "--connect", address},
                            {.environment = {"XGE_DATA=" + folder / "data"}});
    }

    TempDir folder;
    xg::Process process;
    std::string address;
    int statusPort = 0;
};

Words Serve(const Words& more = {}) { return Words{Program("xge"), "serve", Game(), "--threads", "1"} + more; }

struct MockAgones {
    MockAgones() {
        server.Post(".*", [this](const httplib::Request& request, httplib::Response& response) {
            const std::lock_guard lock(mutex);
            const bool isRight = request.body == "{}" && request.get_header_value("Content-Type") == "application/json";
            response.status = !isUp ? 503 : isRight ? 200 : 400;
            if (response.status == 200) calls.push_back(request.path);
        });
        port = server.bind_to_any_port("127.0.0.1");
        listener = std::thread([this] { server.listen_after_bind(); });
        server.wait_until_ready();
    }
    ~MockAgones() {
        server.stop();
        listener.join();
    }
    Words Calls() {
        const std::lock_guard lock(mutex);
        return calls;
    }

    httplib::Server server;
    std::thread listener;
    int port = 0;
    std::atomic<bool> isUp = false;
    std::mutex mutex;
    Words calls;
};

Run Export(const TempDir& home, const Words& words) {
    return RunXge(Words{"export"} + words,
                  {.environment = {"XGE_DATA=" + home / "data", "XGE_JOIN_SECRET=sesame-4711"}});
}

Run Shell(const TempDir& in, const std::string& script) {
    return RunProgram({"bash", "-euo", "pipefail", "-c", script}, {.workingFolder = in.Path()});
}

/// Checks every digest of FOLDER/image.tar, and unpacks it into root/, with its configuration in config.json.
void Unpack(const TempDir& home, const std::string& folder) {
    const Run run = Shell(home, "mkdir oci root; tar -xf " + folder + R"(/image.tar -C oci; cd oci/blobs/sha256
        for blob in *; do [[ $(sha256sum < $blob) == "$blob "* ]]; done
        digests() { grep -o 'sha256:[0-9a-f]*' $1 | cut -c8-; }
        parts=($(digests $(digests ../../index.json)))
        cp ${parts[0]} ../../../config.json
        for layer in ${parts[@]:1}; do
            digests ${parts[0]} | grep -x $(gzip -dc $layer | sha256sum | cut -c-64)
            tar -xzf $layer -C ../../../root
        done)");
    REQUIRE_STATUS(run, 0);
}

} // namespace

TEST_CASE("a server answers checks, drains on SIGTERM while its players play on, and logs only JSON") {
    const TempDir home;
    Served server(Serve({"--log-format", "json", "--drain-seconds", "600", "--record", home / "a.xrec"}));
    CHECK(server.Status("/healthz") == 200);
    CHECK(server.Status("/other") == 404);
    CHECK(server.Measures("xge_players 0"));
    xg::Process bot = server.StartBot();
    CHECK(server.Measures("xge_players 1"));

    server.Terminate();
    CHECK(server.Measures("xge_draining 1"));
    CHECK((server.Status("/readyz") == 503 && server.Status("/healthz") == 200));
    xg::Process late = server.StartBot();
    CheckOneLine(Finish(late), "the server is shutting down");
    const size_t logged = UNWRAP(bot.Wait(0)).errors.size();
    CHECK(Eventually([&] { return UNWRAP(bot.Wait(0)).errors.View().Slice(logged).Contains("the bot has run"); }));
    REQUIRE_OK(bot.Interrupt());
    const Run ended = Finish(server.process, 60);
    CHECK_STATUS(ended, 0);
    CHECK(ended.Said(R"(last \"round\"\u000a\ufffd"})"));
    std::istringstream lines(ended.err);
    for (std::string line; std::getline(lines, line);)
        CHECK_MESSAGE((line.starts_with(R"({"time":"2)") && xg::FromJson<xg::RawJson>(line)), line);

    const Run replayed =
        RunXge({"replay", home / "a.xrec", "--verify"}, {.environment = {"XGE_DATA=" + home / "data"}});
    CHECK_STATUS(replayed, 0);
    CHECK(replayed.Said("last \"round\""));
}

TEST_CASE("draining ends at its deadline, or at a second SIGTERM, and the players are told") {
    for (const bool isRepeated : {false, true}) {
        Served server(Serve({"--drain-seconds", isRepeated ? "600" : "1"}));
        xg::Process bot = server.StartBot();
        REQUIRE(server.Measures("xge_players 1"));
        server.Terminate();
        AwaitLog(server.process, "draining");
        if (isRepeated) server.Terminate();
        const Run ended = Finish(server.process, 60), played = Finish(bot, 60);
        CHECK_STATUS(ended, 0);
        CHECK(played.Said("the server has stopped"));
    }
}

TEST_CASE("Agones hears Ready once, then Health, and last Shutdown, even if it starts late") {
    MockAgones agones;
    Served server(Serve(), {"AGONES_SDK_HTTP_PORT=" + std::to_string(agones.port)});
    AwaitLog(server.process, "did not take");
    agones.isUp = true;
    CHECK(Eventually([&] { return std::ranges::count(agones.Calls(), "/health") >= 2; }));
    server.Terminate();
    const Run ended = Finish(server.process, 60);
    CHECK_STATUS(ended, 0);
    CHECK(std::ranges::count(agones.Calls(), "/ready") == 1);
    CHECK(agones.Calls().back() == "/shutdown");
}

TEST_CASE("a status port that is taken, or a wrong setting, stops a server with the cause") {
    const Served first(Serve());
    const auto serve = [&](const Words& more, const std::string& variable = "AGONES_SDK_HTTP_PORT") {
        return RunProgram(Serve({"--port", "0", "--ticks", "1"}) + more,
                          {.environment = {"XGE_DATA=" + first.folder / "data", variable}});
    };
    const Run taken = serve({"--status-port", std::to_string(first.statusPort), "--log-format", "json"});
    CheckOneLine(taken, "Address already in use");
    CHECK(taken.Said(R"("level":"error")"));
    CheckOneLine(serve({"--status-listen", "127.0.0.1"}), "needs --status-port");
    CheckOneLine(serve({}, "AGONES_SDK_HTTP_PORT=lots"), "which is not a port");
}

TEST_CASE("a server's image is the same each time, has no secret, and runs alone as another user") {
    const TempDir home;
    REQUIRE(RunProgram({"cp", "-r", Game(), home / "game"}).status == 0);
    home.Write("game/secret.txt", "sesame-4711\n");
    for (const char* out : {"one", "two"}) {
        const Run exported = Export(home, {home / "game", "--server", "--image", "--out", home / out});
        REQUIRE_STATUS(exported, 0);
    }
    CHECK((ReadFile(home / "one/image.tar") == ReadFile(home / "two/image.tar")));
    CHECK_FALSE(xg::PathExists(home / "one/lib/xge/libxge_vulkan.so"));
    CHECK(ReadFile(home / "one/fleet/agones.yaml").find("name: tag-nder-way-server\n") != std::string::npos);

    Unpack(home, "one");
    CHECK(ValueIn(Shell(home, R"(sed 's/":/": /g' config.json)").out, "User") == "65532:65532");
    CHECK(Shell(home, "grep -r sesame-4711 root config.json").status == 1);
    Served server({home / "one/game", "--threads", "1"});
    xg::Process bot = server.StartBot();
    AwaitLog(bot, "the bot has run");

    if (Shell(home, "chroot / true").status != 0) return; // the rest needs root
    const Run confined = Shell(home, "env -i XGE_DATA=/data $(type -P chroot) --userspec 65532:65532 root /game/game "
                                     "--port 0 --status-port 0 --ticks 5 --report /data/report.json");
    CHECK_STATUS(confined, 0);
    CHECK(ValueIn(ReadFile(home / "root/data/report.json"), "role") == "server");
}

TEST_CASE("the relay has an image and answers checks, and on SIGTERM it waits for its rooms and makes no new one") {
    const TempDir home;
    const Run exported = Export(home, {"--relay", "--image", "--out", home / "relay"});
    REQUIRE_STATUS(exported, 0);
    Unpack(home, "relay");
    MockAgones agones;
    agones.isUp = true;
    Served relay({home / "root/game/game", "--log-format", "json", "--drain-seconds", "600"},
                 {"AGONES_SDK_HTTP_PORT=" + std::to_string(agones.port)});
    CHECK(relay.Measures("xge_rooms 0"));
    CHECK(Eventually([&] { return std::ranges::count(agones.Calls(), "/ready") == 1; }));

    home.Write("still/project.json", R"({"tickRate": 20})");
    const auto join = [&](const char* room) {
        return StartProgram({Program("xge"), "run", home / "still", "--headless", "--renderer", "none", "--threads",
                             "1", "--join", relay.address, "--room", room, "--players", "1"},
                            {.environment = {"XGE_DATA=" + home / "data"}});
    };
    xg::Process player = join("first");
    REQUIRE(relay.Measures("xge_players 1"));
    relay.Terminate();
    CHECK(relay.Measures("xge_draining 1"));
    CHECK(relay.Status("/readyz") == 503);
    xg::Process late = join("second");
    CHECK(Finish(late, 60).status == 1);
    CHECK(relay.Measures("xge_rooms 1"));
    REQUIRE_OK(player.Interrupt());
    const Run ended = Finish(relay.process, 60);
    CHECK_STATUS(ended, 0);
    CHECK(ended.err.starts_with(R"({"time":)"));
    CHECK(agones.Calls().back() == "/shutdown");
}

TEST_CASE("a game that is no server has no HTTP, and no image") {
    const TempDir home;
    const Run exported = Export(home, {Game(), "--out", home / "out"});
    REQUIRE_STATUS(exported, 0);
    CHECK(Shell(home, "grep -r /healthz out").status == 1);
    for (const Words& wrong : {Words{Game(), "--image"}, Words{Game(), "--relay"}, Words{"--server"},
                               Words{Game(), "--server", "--image", "--target", "windows"}})
        CHECK(Export(home, wrong + Words{"--out", home / "other"}).status == 2);
}
