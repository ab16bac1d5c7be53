// The whole editor, worked with real pointer and key events.
#include "programs.h"

#include <xg/assets/image.h>
#include <xg/platform.h>

#include <cstdio>
#include <optional>

using namespace test;
using xg::Vec2;

namespace {

constexpr const char* kLevel = R"({"version": 1, "entities": [
    {"id": "camera", "components": {"Transform": {"position": [0, 3, 6], "rotation": [-0.2298, 0, 0, 0.9732]}, "Camera": {}}}
]}
)";

/// The example of docs/editor.md.
std::string DocumentedExtension() {
    const std::string page = ReadFile(SourceDir() + "/docs/editor.md"), open = "```csharp\n";
    const size_t start = page.find(open) + open.size();
    return page.substr(start, page.find("```", start) - start);
}

/// Each action ends with a press of Pause, which the editor answers once it has handled all that came before.
class Desk {
public:
    Desk(const TempDir& project, const TempDir& home) : probe(home / "probe.json") {
        REQUIRE_OK(xg::RemovePath(probe));
        editor = StartProgram(
            {Program("xge"), "edit", project.Path(), "--size", "960x640", "--quality", "low", "--probe", probe},
            {.environment = {"XGE_DATA=" + home.Path(), "XGE_SOFTWARE_DRIVER=1"}});
        AwaitAnswer();
        Do({"mousemove", "1270", "1020"});
    }

    void Do(std::vector<std::string> words) {
        // With no window manager, any window that opens takes the keyboard.
        REQUIRE_STATUS(
            RunProgram({"xdotool", "search", "--sync", "--onlyvisible", "--name", "XGE Editor", "windowfocus"}), 0);
        words.insert(words.begin(), "xdotool");
        words.insert(words.end(), {"key", "Pause"});
        REQUIRE_STATUS(RunProgram(words), 0);
        ++presses;
        AwaitAnswer();
    }
    void Key(const std::string& keys) { Do({"key", keys}); }
    void MoveTo(Vec2 place) { Do({"mousemove", std::to_string(int(place.x)), std::to_string(int(place.y))}); }
    void Click(const std::string& name) {
        MoveTo(At(name, {0.3f, 0.5f}));
        Do({"click", "1"});
    }
    void Drag(Vec2 from, Vec2 to) {
        MoveTo(from);
        Do({"mousedown", "1"});
        MoveTo(Lerp(from, to, 0.5f));
        MoveTo(to);
        Do({"mouseup", "1"});
    }

    bool Shows(const std::string& name) const { return answer.find('"' + name + "\":") != std::string::npos; }
    Vec2 At(const std::string& name, Vec2 share = {0.5f, 0.5f}) const {
        Vec2 corner, size;
        REQUIRE(std::sscanf(After(name).c_str(), R"({"position":[%f,%f],"size":[%f,%f])", &corner.x, &corner.y, &size.x,
                            &size.y) == 4);
        return corner + size * share;
    }
    std::string operator[](const std::string& name) const {
        const std::string rest = After(name);
        return rest[0] == '"' ? rest.substr(1, rest.find('"', 1) - 1) : rest.substr(0, rest.find_first_of(",}"));
    }
    template <class Condition>
    void Until(Condition holds) {
        for (const double end = xg::NowSeconds() + 180; !holds(); xg::SleepSeconds(0.1)) {
            REQUIRE_MESSAGE(xg::NowSeconds() < end, answer);
            Do({});
        }
    }

    xg::Process editor;

private:
    std::string After(const std::string& name) const {
        REQUIRE_MESSAGE(Shows(name), name, " is not in ", answer);
        return answer.substr(answer.find('"' + name + "\":") + name.size() + 3);
    }
    void AwaitAnswer() {
        for (const double end = xg::NowSeconds() + 180;;) {
            if (xg::IsFile(probe) && (answer = ReadFile(probe), (*this)["presses"] == std::to_string(presses))) return;
            const xg::ProcessResult state = UNWRAP(editor.Wait(0.02));
            REQUIRE_MESSAGE((!state.finished && xg::NowSeconds() < end), state.errors, answer);
        }
    }

    std::string probe, answer;
    int presses = 0;
};

xg::Image Played(const TempDir& project, const TempDir& home) {
    REQUIRE_STATUS(RunXge({"run", project.Path(), "--headless", "--ticks", "1", "--size", "96x64", "--quality", "low",
                           "--screenshot", home / "played.png"},
                          {.environment = {"XGE_SOFTWARE_DRIVER=1"}}),
                   0);
    return UNWRAP(xg::ReadPng(home / "played.png"));
}

} // namespace

TEST_CASE("a level is built, played, scrubbed and saved, and xge run shows it") {
    if (!UseDisplay() || !xg::IsFile("/usr/bin/xdotool")) SKIP("Xvfb or xdotool is not installed");
    const TempDir project, home;
    project.Write("project.json", R"({"startScene": "scenes/level.scene.json"})");
    const std::string level = project.Write("scenes/level.scene.json", kLevel);
    project.Write("assets/crate.glb", ReadFile(SourceDir() + "/samples/arena/assets/models/crate.glb"));
    const xg::Image empty = Played(project, home);

    std::optional<Desk> opened(std::in_place, project, home);
    Desk& desk = *opened;
    desk.Drag(desk.At("file crate.glb"), desk.At("picture", {0.4f, 0.5f}));
    REQUIRE(desk.Shows("entity crate"));
    const std::string dropped = desk["Transform.position"];
    desk.Drag(desk.At("handle x"), desk.At("handle x") + Vec2{70, 0});
    const std::string moved = desk["Transform.position"];
    CHECK(std::stod(moved.substr(1)) > std::stod(dropped.substr(1)) + 0.5);
    CHECK(moved.substr(moved.find(',')) == dropped.substr(dropped.find(',')));

    desk.Click("field scale[1]");
    desk.Key("3");
    desk.Key("Return");
    CHECK(desk["Transform.scale"] == "[1, 3, 1]");
    desk.Key("ctrl+z");
    desk.Key("ctrl+z");
    CHECK(desk["Transform.scale"] == "[1, 1, 1]");
    CHECK(desk["Transform.position"] == dropped);
    desk.Key("ctrl+y");
    desk.Key("ctrl+y");

    desk.Drag(desk.At("tab Outliner", {0.3f, 0.5f}), {1010, 40});
    CHECK_STATUS(RunProgram({"xdotool", "search", "--onlyvisible", "--name", "^Outliner$"}), 0);

    desk.Click("entity camera");
    CHECK(desk["primary"] == "camera");
    desk.Click("entity crate");

    desk.Click("tab Timeline");
    desk.Click("Play");
    desk.Until([&] { return std::stoi(desk["tick"]) > 30; });
    desk.Drag(desk.At("ruler", {0.8f, 0.5f}), desk.At("ruler", {0.3f, 0.5f}));
    CHECK(desk["mode"] == "Paused");
    CHECK(std::stoi(desk["tick"]) * 2 < std::stoi(desk["last tick"]));
    desk.Click("Stop");
    CHECK(desk["Transform.position"] == moved);

    desk.Key("ctrl+q");
    desk.Click("Cancel");
    CHECK(ReadFile(level) == kLevel);

    project.Write("editor/Tools.cs", DocumentedExtension());
    opened.reset(); // with SIGKILL
    opened.emplace(project, home);
    opened->Click("Restore them");
    opened->Key("ctrl+s");
    CHECK((*opened)["isDirty"] == "false");
    opened->Until([&] { return opened->Shows("tab Lamps"); });

    // Each answer costs some frames; two idle seconds must cost no more.
    const auto framesOver = [&](double seconds) {
        const int before = std::stoi((*opened)["frames"]);
        xg::SleepSeconds(seconds);
        opened->Do({});
        return std::stoi((*opened)["frames"]) - before;
    };
    opened->Until([&] { return framesOver(2) < 30; });
    REQUIRE_STATUS(RunProgram({"xdotool", "key", "ctrl+q"}), 0);
    CHECK_STATUS(Finish(opened->editor, 60), 0);

    const std::string saved = ReadFile(level);
    CHECK_MESSAGE((saved.find(moved) != saved.npos && saved.find("[1, 3, 1]") != saved.npos), saved);
    CHECK(UNWRAP(xg::CompareImages(empty, Played(project, home))).mean > 2);
}

TEST_CASE("the entries of a map are labelled with their keys") {
    if (!UseDisplay() || !xg::IsFile("/usr/bin/xdotool")) SKIP("Xvfb or xdotool is not installed");
    const TempDir project, home;
    project.Write("project.json", R"({"hosts": ["lua"], "startScene": "level.scene.json"})");
    project.Write("scripts/bag.lua",
                  R"(xg.Component("game.Bag", { items = xg.Map("string", "int32"),
        owed = xg.Map("entity", "int32") }))");
    project.Write("level.scene.json", R"({"version": 1, "entities": [{"id": "a", "name": "chest", "components": {
        "Bag": {"items": {"rope": 1, "5%s off": 2}, "owed": [{"key": "a", "value": 3}]}}}]})");

    Desk desk(project, home);
    for (const char* name : {"entity chest", "fold owed", "fold items"}) desk.Click(name);
    CHECK(desk["label of items[0]"] == "rope");
    CHECK(desk["label of items[1]"] == "5%s off");
    CHECK(desk["label of owed[0]"] == "chest");
}
