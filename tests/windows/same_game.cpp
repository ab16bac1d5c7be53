// Recordings, saves and the network carry a game between the two systems.
#include "two_players.h"

using namespace test;

namespace {

Words Bot(const std::string& sample, const std::string& ticks) {
    return {"run", Sample(sample), "--headless", "--renderer", "none", "--autoplay", "--ticks", ticks};
}

} // namespace

TEST_CASE_FIXTURE(TwoPlayers, "state: swarm is the same after 600 ticks") {
    const Words run = {"run", Sample("swarm"), "--headless", "--renderer", "none", "--ticks", "600"};
    const std::string expected = Report(System::Linux, run);
    const std::string report = Report(System::Windows, run);
    CHECK(ValueIn(report, "ticks") == "600");
    CHECK(ValueIn(report, "state_hash") == ValueIn(expected, "state_hash"));
}

TEST_CASE_FIXTURE(TwoPlayers, "state: arena is the same when each system bakes its own navigation mesh") {
    const std::string expected = Report(System::Linux, Bot("arena", "900"));
    REQUIRE(xg::IsFolder(folder / "cache/navigation"));
    REQUIRE_OK(xg::RemovePath(folder / "cache/navigation"));
    CHECK(ValueIn(Report(System::Windows, Bot("arena", "900")), "state_hash") == ValueIn(expected, "state_hash"));
}

TEST_CASE_FIXTURE(TwoPlayers, "state: an animation graph, a look and a limb pose alike") {
    folder.Write("game/assets/knight.glb", ReadFile(Sample("arena") + "/assets/models/knight.glb"));
    folder.Write("game/assets/arm.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [
        {"name": "shoulder", "children": [1]}, {"name": "elbow", "translation": [0, 1, 0.1], "children": [2]},
        {"name": "hand", "translation": [0, 1, 0]}]})");
    folder.Write("game/assets/a.animation.json", R"({"version": 1, "parameters": [{"name": "speed", "value": 0.7}],
        "layers": [
            {"name": "body", "transitions": [{"from": "move", "to": "cheer", "fadeSeconds": 3}], "states": [
                {"name": "move", "x": "speed", "blend": [{"clip": "idle", "x": 0}, {"clip": "run", "x": 1}]},
                {"name": "cheer", "clip": "cheer"}]},
            {"name": "arm", "additive": true, "weight": 0.6, "states": [{"name": "swing", "clip": "swing"}]}]})");
    folder.Write("game/project.json", R"({"startScene": "a.scene.json"})");
    folder.Write("game/a.scene.json", R"({"version": 1, "entities": [
        {"id": "knight", "components": {"Transform": {}, "PlacedModel": {"model": "knight.glb"},
            "GraphAnimator": {"graph": "a.animation.json"}, "LookIk": {"bone": "head", "position": [3, 2, 1]}}},
        {"id": "ring", "parent": "knight", "components": {"Transform": {"position": [0, -0.4, 0]},
            "BoneAttachment": {"bone": "right arm"}}},
        {"id": "crane", "components": {"Transform": {"position": [1, 0, 0.5]}, "PlacedModel": {"model": "arm.gltf"},
            "LimbIk": {"bone": "hand", "target": "ring"}}}]})");
    const std::string file = folder / "run.xrec";
    const Run made = Attempt(System::Linux, {"run", folder / "game", "--headless", "--renderer", "none", "--ticks",
                                             "300", "--snapshot-every", "20", "--record", file});
    REQUIRE_STATUS(made, 0);
    CHECK_MESSAGE((!made.Said("warning") && !made.Said("error")), made.err);
    const Run checked = Attempt(System::Windows, {"replay", file, "--project", folder / "game", "--verify"});
    CHECK_STATUS(checked, 0);
    CHECK_MESSAGE(checked.Said("verified 300 ticks"), checked.out, checked.err);
}

TEST_CASE_FIXTURE(TwoPlayers, "state: a recording made on one system verifies on the other") {
    for (const std::string sample : {"arena", "breakout"}) {
        CAPTURE(sample);
        for (const auto& [maker, checker] :
             {std::pair(System::Linux, System::Windows), std::pair(System::Windows, System::Linux)}) {
            const std::string file = folder / "run.xrec";
            Report(maker, Bot(sample, "2000") + Words{"--record", file});
            const Words verify = {"replay", file, "--project", Sample(sample), "--verify"};
            const Run whole = Attempt(checker, verify);
            CHECK_STATUS(whole, 0);
            CHECK_MESSAGE(whole.Said("verified 2000 ticks"), whole.out, whole.err);
            // This starts from a snapshot that the other system took.
            const Run last = Attempt(checker, verify + Words{"--seek", "1750"});
            CHECK_STATUS(last, 0);
            CHECK_MESSAGE(last.Said("verified 250 ticks"), last.out, last.err);
        }
    }
}

TEST_CASE_FIXTURE(TwoPlayers, "state: a save moves to Windows and back, and the game goes on unchanged") {
    for (const std::string sample : {"arena", "breakout"}) {
        CAPTURE(sample);
        const std::string unbroken = Report(System::Linux, Bot(sample, "1500"));
        const std::string first = folder / "first.save", second = folder / "deuxième partie.save";
        Report(System::Linux, Bot(sample, "700") + Words{"--save", first});
        Report(System::Windows, Bot(sample, "400") + Words{"--load", first, "--save", second});
        const std::string moved = Report(System::Linux, Bot(sample, "400") + Words{"--load", second});
        CHECK(ValueIn(moved, "state_hash") == ValueIn(unbroken, "state_hash"));
    }
}

TEST_CASE_FIXTURE(TwoPlayers, "network: a Windows client plays on a Linux server, and ends with its state") {
    Report(System::Linux, Bot("arena", "600")); // cooks the assets
    const Words secret = {"--secret-file", folder.Write("secret", "sesame")};
    xg::Process server =
        Start(System::Linux, Words{"serve", Sample("arena"), "--port", "0", "--report", folder / "server"} + secret);
    const Words join = {"--connect", AwaitAddress(server), "--name", "zoé", "--report", folder / "client"};
    xg::Process client = Start(System::Windows, Bot("arena", "18000") + join + secret);
    AwaitLog(server, "player 1 (zoé) has joined");
    xg::SleepSeconds(3);

    REQUIRE_OK(server.Interrupt());
    const Run served = Finish(server, 60), played = Finish(client, 60);
    REQUIRE_STATUS(served, 0);
    REQUIRE_STATUS(played, 0);
    CHECK_MESSAGE(!played.Said("error"), played.err);
    const std::string truth = ReadFile(folder / "server");
    CHECK(truth.find("arena::Hero") != truth.npos);
    CHECK(ValueIn(ReadFile(folder / "client"), "replicated_hash") == ValueIn(truth, "replicated_hash"));
}

TEST_CASE_FIXTURE(TwoPlayers, "network: a Windows server goes on serving after a Linux client vanishes") {
    Report(System::Linux, Bot("arena", "600"));
    xg::Process server = Start(System::Windows, {"serve", Sample("arena"), "--port", "0", "--ticks", "7200"});
    const Words join = {"--connect", AwaitAddress(server)};
    {
        const xg::Process killed = Start(System::Linux, Bot("arena", "7200") + join + Words{"--name", "ann"});
        AwaitLog(server, "(ann) has joined");
    }
    const std::string report = Report(System::Linux, Bot("arena", "60") + join + Words{"--name", "bob"});
    CHECK(ValueIn(report, "ticks") == "60");
}
