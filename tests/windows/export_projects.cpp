// A maker's own projects, exported for Windows.
#include "../../managed/tests/native_package.h"
#include "export_fixture.h"

using namespace xg;
using namespace exports;

namespace {

const Words kOneTick = kUnseen + Words{"--ticks", "1"};

std::string WindowsZlib() { return Prefix() + "/targets/windows/bin/zlib.dll"; }

/// The environment variable FAULT tells the game how to crash.
void CheckCrash(const Shipment& shipment, const std::string& fault, const std::string& expected) {
    INFO(fault);
    REQUIRE_OK(RemovePath(shipment.user));
    const test::Run run = shipment.Play(kUnseen + Words{"--ticks", "9"}, {"FAULT=" + fault});
    CHECK(run.status != 0);
    const Words traces = shipment.UsersFiles(".txt");
    REQUIRE_MESSAGE(traces.size() == 1, run.err);
    CHECK_MESSAGE(Holds(test::ReadFile(traces[0]), expected), test::ReadFile(traces[0]));
    CHECK(shipment.UsersFiles(".xrec").size() == 1);
}

} // namespace

TEST_CASE_FIXTURE(Shipment, "exported_projects: Lua, with names that Windows is particular about") {
    const std::string project = home / "project";
    home.Write("project/project.json", R"({"name": "Aux", "hosts": ["lua"], "modules": [{"type": "g::Game"}]})");
    for (const std::string name : {"Part", "part", "con", "why?"})
        home.Write("project/scripts/" + name + ".lua", "return '" + name + "'");
    home.Write("project/scripts/game.lua", R"(local Game = xg.Module('g.Game')
        function Game:Init()
            self.engine = self:Require(xg.Engine)
            print('<' .. require('Part') .. require('part') .. require('con') .. require('why?') .. '>')
        end
        function Game:Update()
            local slot = ({'Zoë', 'ZOË', 'zoë', 'nul'})[self.engine:TickCount()]
            if slot then self.engine:SaveGame(self.engine:SavePath(slot)) end
        end)");
    Export(project);
    for (int round = 0; round < 2; ++round) {
        const test::Run run = Play(kUnseen + Words{"--ticks", "8"});
        CHECK_STATUS(run, 0);
        CHECK_MESSAGE(run.Said("<Partpartconwhy?>"), run.err);
        CHECK(UsersFiles(".save").size() == 4);
    }
    CHECK(Play({"--help"}).out.starts_with("usage: game"));
    CHECK(Play({"--nonsense"}).status == 2);

    // As from a shortcut, the game then has no console and no standard streams.
    const Words start = {test::SourceDir() + "/tools/windows/wine.sh", "start", "/wait", "Z:" + game + "/game.exe"};
    test::RunProgram(start + kOneTick + Words{"--report", "Z:" + home / "started.json"},
                     {.environment = {"XGE_DATA=Z:" + user}});
    CHECK(test::ValueIn(test::ReadFile(home / "started.json"), "ticks") == "1");

    const auto checkRefused = [&](const std::string& why) {
        const test::Run run = Xge({"export", project, "--target", "windows", "--out", home / "refused"});
        CHECK_STATUS(run, 1);
        CHECK_MESSAGE(run.Said(why), run.err);
    };
    home.Write("project/README.txt", "");
    home.Write("project/ReadMe.txt", "");
    home.Write("project/project.json", R"({"name": "A", "looseFiles": ["README.txt", "ReadMe.txt"]})");
    checkRefused("differ only in case");
    home.Write("project/scripts/a\\b.lua", "");
    checkRefused("a\\b.lua");
}

TEST_CASE_FIXTURE(Shipment, "exported_projects: C++, with a plugin, a DLL, its own details, and crashes") {
    const std::string project = home / "my gäme; $x";
    const auto write = [&](const std::string& name, const std::string& text) {
        home.Write("my gäme; $x/" + name, text);
    };
    write("project.json",
          R"({"name": "Zoë's 🎮", "gameVersion": "2.13.4-beta", "author": "Ann & Co", "icon": "art/face.png",
        "renderer": "none", "plugins": ["./wind"], "modules": [{"type": "Game"}]})");
    write("art/face.png", test::ReadFile(test::SourceDir() + "/samples/arena/icon.png"));
    write("CMakeLists.txt", R"(xge_add_game(game)
        if(WIN32)
            add_library(helper SHARED helper/helper.cpp)
            target_link_libraries(game PRIVATE helper version)
        endif())");
    write("helper/helper.cpp", "__declspec(dllexport) int Answer() { return 42; }");
    write("wind/src/plugin.cpp", R"(#include <xg/base/log.h>
        #include <xg/runtime/plugin.h>
        struct Wind {
            xg::Result<> Declare(xg::Declarations&) { return {}; }
            xg::Result<> Create(xg::PluginSetup&) { xg::LogInfo("<the wind blows>"); return {}; }
        };
        XG_PLUGIN(wind, Wind))");
    write("code/game.cpp", R"(#include <xg/base/log.h>
        #include <xg/platform/system.h>
        #include <xg/runtime/game_library.h>
        #include <xg/runtime/script_module.h>
        #include <cstdlib>
        #ifdef _WIN32
        #include <windows.h>
        __declspec(dllimport) int Answer();
        void AskWindows() {
            static char info[9999];
            GetFileVersionInfoA(xg::ProgramPath().c_str(), 0, sizeof info, info);
            UINT size = 0;
            const auto text = [&](const char* key) {
                void* value = nullptr;
                VerQueryValueA(info, xg::Format("\\StringFileInfo\\040904B0\\{}", key).c_str(), &value, &size);
                return xg::String(static_cast<const char*>(value));
            };
            VS_FIXEDFILEINFO* fixed = nullptr;
            VerQueryValueA(info, "\\", reinterpret_cast<void**>(&fixed), &size);
            const bool hasIcon = LoadImageA(GetModuleHandleA(nullptr), MAKEINTRESOURCEA(1), IMAGE_ICON, 48, 48, 0);
            xg::LogInfo("<{}|{}|{}|{}.{}.{}|icon {}|page {}|aware {}|{}>", text("ProductName"), text("CompanyName"),
                        text("FileVersion"), HIWORD(fixed->dwFileVersionMS), LOWORD(fixed->dwFileVersionMS),
                        HIWORD(fixed->dwFileVersionLS), hasIcon, GetACP(), IsProcessDPIAware(), Answer());
        }
        #else
        void AskWindows() {}
        #endif
        int Descend(volatile char* above) { volatile char room[999] = {*above}; return room[0] ? Descend(room) + room[1] : 0; }
        struct Game : xg::ScriptModule {
            int ticks = 0;
            void Update(float) override {
                if (++ticks == 1) AskWindows();
                if (ticks < 5) return;
                const xg::String fault = xg::GetEnvironment("FAULT");
                volatile char one = 1;
                if (fault == "write") *reinterpret_cast<volatile int*>(uintptr_t(one) * 64) = 1;
                if (fault == "abort") std::abort();
                if (fault == "stack") Descend(&one);
            }
        };
        XG_GAME(Game))");
    Export(project, true);
    const test::Run run = Play(kOneTick);
    CHECK_STATUS(run, 0);
    CHECK_MESSAGE(run.Said("<the wind blows>"), run.err);
    CHECK_MESSAGE(run.Said("<Zoë's 🎮|Ann & Co|2.13.4-beta|2.13.4|icon true|page 65001|aware 1|42>"), run.err);
    CheckCrash(*this, "write", "an access violation:\n#0 game_native.dll+");
    CheckCrash(*this, "abort", "game_native.dll+");
    CheckCrash(*this, "stack", "a stack overflow");

    Process played = Start({}, {"FAULT=write", "XGE_NO_DIALOGS=", "CI"});
    const test::Run box = test::RunProgram({"xdotool", "search", "--sync", "--onlyvisible", "--name", "has crashed$",
                                            "windowfocus", "--sync", "key", "--window", "0", "Return"},
                                           {.timeoutSeconds = 120});
    CHECK_STATUS(box, 0);
    CHECK(test::Finish(played, 60).status != 0);
}

TEST_CASE_FIXTURE(Shipment, "exported_projects: C#, with a package's native library, and crashes") {
    home.Write("100% gäme/project.json", R"({"name": "Sharp", "hosts": ["coreclr"], "modules": [{"type": "Game"}]})");
    home.Write("100% gäme/Mine.csproj",
               R"xml(<Project Sdk="Microsoft.NET.Sdk"><Import Project="$(XGE_SDK)/Xge.props" />)xml" +
                   test::WriteNativePackage(home, "win", WindowsZlib()) + "</Project>");
    home.Write("100% gäme/code/Game.cs", test::kCallsNativePackage + R"cs(
        sealed partial class Game : ScriptModule
        {
            [Field] int ticks;
            [System.Runtime.InteropServices.DllImport("msvcrt")] static extern nint memset(nint to, int value, nint size);
            static int Descend(int depth) => depth < 0 ? 0 : Descend(depth + 1) + 1;
            protected override void Update(float dt)
            {
                if (++ticks == 1) Hasher.Show();
                string? fault = ticks == 5 ? Environment.GetEnvironmentVariable("FAULT") : "";
                try { _ = fault!.Length; } catch (NullReferenceException) { Log.Info("<caught>"); }
                if (fault == "native") memset(unchecked((nint)0x7000_0000_0000), 0, 64);
                if (fault == "fast") Environment.FailFast("on purpose");
                if (fault == "stack") Descend(0);
                if (fault != "thread") return;
                var thread = new Thread(() => throw new InvalidOperationException());
                thread.Start();
                thread.Join();
            }
        })cs");
    Export(home / "100% gäme");
    CHECK(Holds(test::ReadFile(game + "/licenses/nuget-xge.test.hasher.txt"), "hasher's terms"));
    const test::Run run = Play(kUnseen + Words{"--ticks", "9"});
    CHECK_STATUS(run, 0);
    CHECK_MESSAGE((run.Said("<adler 300286872>") && run.Said("<caught>")), run.err);
    CHECK(UsersFiles(".txt").empty());
    for (const char* fault : {"native", "fast", "stack", "thread"}) CheckCrash(*this, fault, "crashed with");
}
