// Real key presses, at a real window.
#include "../../../tests/projects/project.h"

#include <xg/platform/file.h>
#include <xg/platform/system.h>

using namespace test;

TEST_CASE("the menus change a setting and a binding, start a round, save it, and continue it in a later run") {
    if (!UseDisplay() || !xg::IsFile("/usr/bin/xdotool")) SKIP("Xvfb or xdotool is not installed");
    const TempDir home;
    const auto start = [&](const char* report) {
        return StartProgram(
            {Program("xge"), "run", "--size", "320x180", "--quality", "low", "--report", home / report},
            {.environment = {"XDG_DATA_HOME=" + home.Path(), "XGE_SOFTWARE_DRIVER=1", "ALSOFT_DRIVERS=null"}});
    };
    const auto press = [](const std::vector<std::string>& keys) {
        const Run focus =
            RunProgram({"xdotool", "search", "--sync", "--onlyvisible", "--name", "Arena", "windowfocus", "--sync"});
        REQUIRE_STATUS(focus, 0);
        // A tick takes one press of a key, so the F1s put ticks between the others however slow the machine is.
        std::vector<std::string> command{"xdotool", "key", "--delay", "20"};
        for (const std::string& key : keys) command.insert(command.end(), {"F1", "F1", "F1", "F1", "F1", key});
        const Run run = RunProgram(command);
        REQUIRE_STATUS(run, 0);
    };
    const auto find = [&](const std::string& ending) {
        for (int tries = 0; tries < 600; ++tries, xg::SleepSeconds(0.1))
            for (const xg::String& name : UNWRAP(xg::ListFilesBelow(home.Path())))
                if (name.View().EndsWith(ending)) return home / name.c_str();
        return std::string();
    };

    xg::Process first = start("first.json");
    press({"Up", "Up", "Return", "Down", "Down", "Down", "Left"});               // the options, and the volume
    press({"ctrl+Tab", "ctrl+Tab", "Down", "Return", "Escape", "Down", "Down"}); // an F1 is bound to the first action
    press({"Return", "Escape", "Down", "Return", "Return"});                     // play, pause, save
    CHECK(!find(".save").empty());
    press({"Escape", "Down", "Down", "Down", "Return", "Up", "Return", "Right", "Return"}); // to the title, and quit
    const Run firstRun = Finish(first, 60);
    CHECK_STATUS(firstRun, 0);
    const std::string settings = ReadFile(find("settings.json"));
    CHECK_MESSAGE((settings.find("0.95") != settings.npos && settings.find("\"F1\"") != settings.npos), settings);

    xg::Process second = start("second.json");
    press({"Down", "Down", "Down", "Return", "Return"}); // load
    AwaitLog(second, "you lost");
}
