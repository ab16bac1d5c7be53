// Which of a project's files an export packs.
#include "exported_project.h"

#include <xg/assets/image.h>

#if !XG_WINDOWS
namespace {

std::string Scene(const std::string& prefab = "") {
    const std::string entity = prefab.empty() ? "{}" : R"({"prefab": ")" + prefab + "\"}";
    return R"({"version": 1, "entities": [)" + entity + "]}";
}

void CheckSaid(const test::Run& run, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) CHECK_MESSAGE(run.Said(text), text, " is not in\n", run.out, run.err);
}

} // namespace

TEST_CASE_FIXTURE(ExportedProject, "an export packs what the project names, wherever it lies, and says what it left") {
    Configure(R"("startScene": "./levels/first.scene.json", "strings": "text/all.json",)");
    Write("levels/first.scene.json", Scene("props/d\\u00f6\\u00f6r.scene.json"));
    Write("props/döör.scene.json", Scene("props/hinge.scene.json"));
    std::string wide = "\xFF\xFE";
    for (const char letter : Scene("props/nail.scene.json")) wide += {letter, '\0'};
    Write("props/hinge.scene.json", wide);
    for (const char* name : {"props/nail", "scenes/any", "rooms/1", "rooms/2"})
        Write(name + std::string(".scene.json"), Scene());
    Write("text/all.json", R"({"version": 1})");
    Write("data/index.json", R"({"next": "table.csv"})");
    WriteInit("local a, b = 'data/index.json', 'rooms/' .. 1 .. '.scene.json' -- not 'deploy/account.json'");
    for (const char* name : {"data/table.csv", "data/unused.json", "deploy/account.json", "deploy/push.lua",
                             "rooms/notes.json", "levels/draft.scene.json", "package.json"})
        Write(name, "not {");

    CHECK(Packed() == "data/index.json data/table.csv levels/first.scene.json project.json props/döör.scene.json "
                      "props/hinge.scene.json props/nail.scene.json rooms/1.scene.json rooms/2.scene.json "
                      "scenes/any.scene.json scripts/game.lua text/all.json ");
    const std::string leftOut = latest.out.substr(latest.out.find("Left out"));
    for (const char* line : {"  deploy/ (account.json, push.lua)\n", "  data/unused.json\n", "  package.json\n"})
        CHECK_MESSAGE(leftOut.find(line) != leftOut.npos, leftOut);
    CheckSaid(latest, {"  data/table.csv\n", "  scripts/: 1 script\n"});
}

TEST_CASE_FIXTURE(ExportedProject, "private files stay out of the known folders, and ignored content ships") {
    Write(".gitignore", "*.wav\nlocal*\ngenerated*\n");
    for (const char* name :
         {"assets/theme.wav", "assets/credits.txt", "assets/local.json", "assets/sign.pem", "assets/generated.csv",
          "assets/secret_level.json", "assets/source.psd", "scenes/local.json"})
        Write(name, "{}");
    Write("assets/cloud.json", R"({"private_key": "x"})");
    Write("scenes/generated.scene.json", Scene());
    Write("scripts/local_password.lua", "return 'x'");
    Write("scripts/generated_levels.lua", "return {}");
    Write("scripts/generated_types.lua", "xg.Module('g.Other')");
    WriteInit("local named = {require('generated_levels'), 'generated.csv', 'assets/cloud.json'}");
    const std::string expected = "assets/credits.txt assets/generated.csv assets/secret_level.json assets/theme.wav "
                                 "project.json scenes/generated.scene.json scripts/game.lua "
                                 "scripts/generated_levels.lua scripts/generated_types.lua ";
    const auto init = [](const std::string& folder) {
        REQUIRE(test::RunProgram({"git", "init", "-q", folder}).status == 0);
    };

    SUBCASE("with no repository") {}
    SUBCASE("in a repository of its own") { init(project); }
    SUBCASE("in a repository that ignores it") {
        init(home.Path());
        home.Write(".gitignore", "*\n");
    }
    CHECK(Packed() == expected);
    CheckSaid(latest, {"assets/local.json: git ignores it", "assets/sign.pem: it looks like a secret",
                       "assets/cloud.json: it looks like a secret, though scripts/game.lua names it",
                       "assets/generated.csv is packed though git ignores it"});
}

TEST_CASE_FIXTURE(ExportedProject, "a material's picture ships whole if code may work out its name") {
    Write("assets/wall.material.json", R"({"normalMap": "7.png"})");
    xg::Image image{1, 1};
    image.rgba.Resize(4);
    REQUIRE_OK(xg::WritePng(project + "/assets/7.png", image));
    const auto shipsAsColor = [&](const std::string& init) {
        WriteInit(init);
        return Packed().find("assets/7.png.cooked ") != std::string::npos;
    };
    SUBCASE("not otherwise") { CHECK(!shipsAsColor("")); }
    SUBCASE("by joining") { CHECK(shipsAsColor("local name = 7 .. '.png'")); }
    SUBCASE("by formatting") { CHECK(shipsAsColor("local name = ('%d.png'):format(7)")); }
}

TEST_CASE_FIXTURE(ExportedProject, "include takes files, folders and patterns") {
    Write(".gitignore", "/made/\nmine.txt\n");
    for (const char* name : {"data/a.txt", "data/mine.txt", "data/.hidden", "data/host.key", "made/b.txt", "maps/c.map",
                             "maps/deep/d.map", "maps/e.txt", "keys/public.pem", "keys/other.pem"})
        Write(name, "");
    Configure(R"("include": ["data/", "made", "maps/**/*.map", "keys/public.pem"],)");
    CHECK(Packed() ==
          "data/a.txt keys/public.pem made/b.txt maps/c.map maps/deep/d.map project.json scripts/game.lua ");
}

TEST_CASE_FIXTURE(ExportedProject, "an include that matches nothing or leads out is an error, for check too") {
    home.Write("beside.txt", "");
    Configure("\n\"include\": [\"scripts\", \"dtaa\", \"scripts/*.txt\", \"a/../../beside.txt\", \"/etc\", \"\"],");
    for (const test::Run& run : {Export(), Xge({"check", project})}) {
        CHECK_STATUS(run, 1);
        CheckSaid(run, {"project.json:2:24: ", "include[1]: \"dtaa\" matches no file",
                        "include[2]: \"scripts/*.txt\" matches", "include[3]: \"a/../../beside.txt\" leads out",
                        "include[4]: \"/etc\" leads out", "include[5]: "});
        CHECK_FALSE(run.Said("include[0]"));
    }
    CHECK_FALSE(xg::PathExists(out));
}

TEST_CASE_FIXTURE(ExportedProject, "a scene outside the project is refused") {
    const std::string outside = home.Write("shared.scene.json", Scene());
    for (const std::string& path : {outside, std::string("../shared.scene.json")}) {
        Write("scenes/a.scene.json", Scene(path));
        const test::Run run = Export();
        CHECK_STATUS(run, 1);
        CheckSaid(run, {"a.scene.json:1:40: an exported game would not find \"" + path});
    }
}

TEST_CASE_FIXTURE(ExportedProject, "linked folders are run, checked and packed") {
    home.Write("shared/lua/tools.lua", "return 42");
    home.Write("shared/art/beep.wav", "");
    home.Write("shared/art/notes.txt", "");
    home.Write("shared/art/.gitignore", "notes.txt");
    home.Write("shared/scenes/lent.scene.json", Scene());
    Write(".gitignore", "/scripts/shared\n");
    Write("private.json", "{}");
    Link("../../shared/lua", "scripts/shared");
    Link("../shared/art", "assets");
    Link("../shared/scenes", "scenes");
    Link("..", "scripts/up");
    WriteInit("print('got ' .. require('shared.tools'))");
    CHECK(Xge({"run", project, "--headless", "--renderer", "none", "--ticks", "1"}).Said("got 42"));
    CHECK(Xge({"check", project}).Said("2 files: 0 errors"));
    CHECK(Packed() == "assets/beep.wav project.json scenes/lent.scene.json scripts/game.lua scripts/shared/tools.lua ");
    CheckSaid(latest, {"scripts/up: it is a link to a folder that it is in"});

    REQUIRE_OK(xg::RemovePath(home / "shared/art"));
    const test::Run broken = Export();
    CHECK_STATUS(broken, 1);
    CheckSaid(broken, {"game/assets is a link that leads nowhere"});
}
#endif
