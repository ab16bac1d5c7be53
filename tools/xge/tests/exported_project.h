#pragma once

#include <programs.h>
#include <xg/platform/file.h>

/// A small Lua game, and a folder to export it to.
struct ExportedProject {
    ExportedProject() {
        Configure("");
        WriteInit("");
    }
    void Write(const std::string& name, const std::string& text) const { home.Write("game/" + name, text); }
    /// Each of the keys is followed by a comma.
    void Configure(const std::string& keys) const {
        Write("project.json", "{" + keys + R"( "name": "Test", "hosts": ["lua"], "modules": [{"type": "g::Game"}]})");
    }
    void WriteInit(const std::string& body) const {
        Write("scripts/game.lua", "local Game = xg.Module('g.Game')\nfunction Game:Init()\n" + body + "\nend\n");
    }
    void Link(const std::string& target, const std::string& name) const {
        REQUIRE(test::RunProgram({"ln", "-s", target, project + "/" + name}).status == 0);
    }
    test::Run Xge(const std::vector<std::string>& words) const {
        return test::RunXge(words, {.environment = {"XGE_CACHE=" + home / "cache", "XGE_DATA=" + home / "data"}});
    }
    test::Run Export() const { return Xge({"export", project, "--out", out}); }
    /// Exports, and gives the names in the pack, each followed by a space.
    std::string Packed() {
        latest = Export();
        REQUIRE_STATUS(latest, 0);
        std::string names;
        for (const xg::String& name : UNWRAP(xg::ListFilesBelow(out + "/game.xgpack/project")))
            names.append(name.c_str()).append(" ");
        return names;
    }

    test::TempDir home;
    const std::string project = home / "game", out = home / "out";
    test::Run latest;
};
