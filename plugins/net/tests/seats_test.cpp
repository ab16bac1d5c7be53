// Only the holder of a token gets a place back.
#include "party.h"

#include <xg/platform/file.h>

#include <filesystem>

using namespace test;

namespace {

struct Table : Party {
    explicit Table(uint32_t maxPlayers = 8)
        : Party({.config = {.maxPlayers = maxPlayers, .timeoutSeconds = 1, .rejoinSeconds = 10}}) {}
    ~Table() { clients.clear(); }

    Machine& Start(StringView name, StringView tokenFolder) {
        return Connect({setup.config, {.name = name, .tokenFolder = tokenFolder}}, taps.emplace_back(wires).End());
    }
    /// It lets go of its files, and the server hears nothing of it.
    void Kill(Machine& client) {
        for (size_t index = 0; index < clients.size(); ++index)
            if (&clients[index] == &client) taps[index].onSend = [](Tap::Packet&) { return false; };
        client.isFrozen = true;
        client.network.reset();
    }
    uint32_t PlayerOf(StringView name, StringView tokenFolder) { return Await(Start(name, tokenFolder)).Player(); }
    bool Refuses(StringView name, StringView tokenFolder, StringView why) {
        Machine& other = Start(name, tokenFolder);
        Run(65);
        return other.network->State() == NetState::Failed && other.network->Status().problem.View().Contains(why);
    }

    const LogCapture log;
    std::deque<Tap> taps;
};

std::vector<std::string> TokenFiles(const TempDir& folder) {
    std::vector<std::string> files;
    for (const String& file : UNWRAP(ListFilesBelow(folder.Path())))
        if (file.View().EndsWith("token.json")) files.push_back(folder / file.c_str());
    return files;
}

} // namespace

TEST_CASE("nobody takes a silent player's name or seat until rejoinSeconds have passed") {
    const TempDir own, others;
    Table table(2);
    Machine& ann = table.Await(table.Start("ann", own.Path()));
    table.server.entities.Create(Health{1}, Networked{ann.Player()});
    table.Kill(ann);
    for (int round = 0; round < 4; ++round) {
        CHECK(table.Refuses("ann", others.Path(), "a player named ann is connected"));
        CHECK(table.Refuses("bob", own.Path(), "the game is full"));
    }
    table.Run(110); // half a second is left

    SUBCASE("a restarted client has its token") {
        Machine& restarted = table.Await(table.Start("ann", own.Path()));
        table.Settle();
        CHECK((restarted.Player() == 1 && restarted.network->Owns(restarted.WithHealth(1))));
    }
    SUBCASE("after that the name is free, and the old token is of no use") {
        table.Run(60);
        CHECK(table.PlayerOf("ann", others.Path()) == 2);
        CHECK(table.Refuses("ann", own.Path(), "a player named ann is connected"));
    }
}

TEST_CASE("a client that is cut off keeps trying for as long as its place is kept") {
    Table table;
    Machine& ann = table.Await(table.Start("ann", ""));
    table.taps[0].onSend = [](Tap::Packet&) { return false; };
    table.Run(550);
    CHECK(ann.network->State() == NetState::Joining);
    table.taps[0].onSend = {};
    CHECK(table.Await(ann).Player() == 1);

    table.server.isFrozen = true;
    table.Run(700);
    CHECK(ann.network->State() == NetState::Failed);
}

TEST_CASE("clients that share a folder never take each other's place") {
    const TempDir folder;
    Table table;
    Machine& first = table.Await(table.Start("", folder.Path()));
    Machine& second = table.Await(table.Start("", folder.Path()));
    Machine& ann = table.Await(table.Start("ann", folder.Path()));
    CHECK((first.Player() == 1 && second.Player() == 2 && ann.Player() == 3));
    CHECK(table.Refuses("ann", folder.Path(), "a player named ann is connected"));

    table.Kill(ann);
    CHECK(table.PlayerOf("", folder.Path()) == 4);
    table.Kill(second);
    CHECK(table.PlayerOf("", folder.Path()) == 2);
    CHECK(table.PlayerOf("ann", folder.Path()) == 3);
    CHECK(first.network->State() == NetState::Joined);
}

TEST_CASE("a token is private, has a version, and is guessed in vain") {
    namespace fs = std::filesystem;
    const TempDir folder;
    Table table;
    table.Kill(table.Await(table.Start("ann", folder.Path())));
    const std::vector<std::string> files = TokenFiles(folder);
    REQUIRE(files.size() == 1);
    const fs::path file = files[0];
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(fs::status(file.parent_path()).permissions() == fs::perms::owner_all);

    const std::string text = ReadFile(files[0]);
    const auto refusesWith = [&](const std::string& from, const std::string& to) {
        REQUIRE(text.find(from) != text.npos);
        REQUIRE_OK(WriteTextFile(files[0], std::string(text).replace(text.find(from), from.size(), to)));
        return table.Refuses("ann", folder.Path(), "a player named ann");
    };
    CHECK(refusesWith("\"version\": 1", "\"version\": 2"));
    CHECK(table.log.Contains("token.json has version 2"));
    CHECK(refusesWith("{", "["));
    CHECK(refusesWith("the server", "another server"));
    const size_t low = text.find("\"low\": ");
    CHECK(refusesWith(text.substr(low, text.find_first_of("}\n", low) - low), "\"low\": 1"));
    table.clients.back().network.reset();
    table.clients.back().isFrozen = true;
    REQUIRE_OK(WriteTextFile(files[0], text));
    CHECK(table.PlayerOf("ann", folder.Path()) == 1);
}

TEST_CASE("with no folder, a token lasts as long as the Network") {
    Table table;
    Machine& ann = table.Await(table.Start("ann", ""));
    table.taps[0].onSend = [](Tap::Packet&) { return false; }; // its goodbye is lost
    REQUIRE_OK(ann.network->Stop());
    CHECK(table.Refuses("ann", "", "a player named ann"));
    REQUIRE_OK(ann.network->ConnectThrough(table.wires.ClientEnd()));
    CHECK(table.Await(ann).Player() == 1);
}

TEST_CASE("a folder keeps 256 tokens, and one that cannot be written costs only a warning") {
    const TempDir folder;
    for (int index = 0; index < 260; ++index)
        folder.Write("token-" + std::to_string(index) + "/token.json", R"({"version": 1, "server": "old"})");
    Table table;
    CHECK(table.PlayerOf("ann", folder.Path()) == 1);
    CHECK(TokenFiles(folder).size() == 256);
    CHECK(table.PlayerOf("bob", folder.Write("file", "")) == 2);
    CHECK(table.log.Contains("this player will not get its place back after a restart: cannot make the folder"));
}
