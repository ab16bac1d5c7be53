// What a game's .csproj says must hold under `xge run` as it does in an export.
#include "../../tests/projects/project.h"
#include "live_game.h"
#include "native_package.h"

#include <xg/platform.h>

#include <filesystem>

using namespace test;

namespace {

const std::string kProjectFile = R"xml(<Project Sdk="Microsoft.NET.Sdk">
  <Import Project="$(XGE_SDK)/Xge.props" />
  <Import Project="settings/more.props" />
  <ItemGroup>
    <EmbeddedResource Include="data/*.txt" />
    <EmbeddedResource Include="Words.resx" />
    <Compile Include="../shared/**/*.cs" />
    <ProjectReference Include="../library/Library.csproj" />
  </ItemGroup>
  <Target Name="Generate" BeforeTargets="BeforeBuild">
    <WriteLinesToFile File="$(IntermediateOutputPath)Made.cs" Lines="class Made { }" Overwrite="true" />
    <ItemGroup><Compile Include="$(IntermediateOutputPath)Made.cs" /></ItemGroup>
  </Target>
</Project>)xml";

const std::string kGame = R"cs(
sealed partial class Game : ScriptModule
{
    [Field] string said = "";
    protected override void Init()
    {
        var assembly = typeof(Game).Assembly;
        var texts = assembly.GetManifestResourceNames().Where(name => name.StartsWith("Mine.data.")).Order()
            .Select(name => new StreamReader(assembly.GetManifestResourceStream(name)!).ReadToEnd());
        var words = new System.Resources.ResourceManager("Mine.Words", assembly);
#if LOUD
        const string Voice = "loud";
#else
        const string Voice = "quiet";
#endif
        Log.Info(said = $"<{string.Join('+', texts)} {words.GetString("story")} {Shared.Word} {Library.Word()} {Voice} {nameof(Made)}>");
    }
    protected override void Update(float dt) { }
})cs";

std::string SharedCode(const std::string& word) {
    return "static class Shared { public const string Word = \"" + word + "\"; }";
}
std::string LibraryCode(const std::string& word) {
    return "public static class Library { public static string Word() => \"" + word + "\"; }";
}

void WriteProject(const LiveGame& game) {
    game.Write("Mine.csproj", kProjectFile);
    game.Write("settings/more.props", "<Project />");
    game.Write("data/a.txt", "sword");
    game.Write("story.txt", "once");
    game.Write("Words.resx", R"(<root><data name="story" type="System.Resources.ResXFileRef, System.Windows.Forms">
        <value>story.txt;System.String, mscorlib, Version=4.0.0.0;utf-8</value></data></root>)");
    game.WriteCode(kGame);
    game.root.Write("shared/Shared.cs", SharedCode("near"));
    game.root.Write("library/Library.cs", LibraryCode("old"));
    game.root.Write("library/Library.csproj", R"(<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>)");
}

void Backdate(const std::string& file) {
    std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now() - std::chrono::days(1));
}

} // namespace

TEST_CASE("a change to anything that the .csproj names reloads the game") {
    LiveGame game(R"([{"type": "Game"}])");
    WriteProject(game);
    const LogCapture log;
    REQUIRE_OK(game.Start({.options = {.watch = true}}));
    const auto await = [&](const std::string& line) {
        for (int waits = 0; waits < 6000 && !log.Contains(line) && game.Status().failures == 0; ++waits) {
            xg::SleepSeconds(0.05);
            game.Tick();
        }
        REQUIRE_MESSAGE(log.Contains(line), line, game.Status().errors.c_str());
    };
    await("<sword once near old quiet Made>");
    game.Write("data/a.txt", "spear");
    await("<spear once near old quiet Made>");
    game.root.Write("shared/Shared.cs", SharedCode("far"));
    await("<spear once far old quiet Made>");
    game.Write("data/b.txt", "shield");
    await("<spear+shield once far old quiet Made>");
    game.Write("story.txt", "twice");
    await("<spear+shield twice far old quiet Made>");
    game.root.Write("library/Library.cs", LibraryCode("new"));
    Backdate(game.root / "library/Library.cs");
    await("<spear+shield twice far new quiet Made>");
    game.Write("settings/more.props",
               "<Project><PropertyGroup><DefineConstants>LOUD</DefineConstants></PropertyGroup></Project>");
    await("<spear+shield twice far new loud Made>");

    // The whole project is exchanged for a copy.
    const std::string folder(xg::ParentPath(game.Folder()));
    std::filesystem::rename(folder, game.root / "away");
    std::filesystem::copy(game.root / "away", folder, std::filesystem::copy_options::recursive);
    game.Write("data/a.txt", "axe");
    await("<axe+shield twice far new loud Made>");
    game.WriteCode(Replaced(kGame, "loud", "louder"));
    await("<axe+shield twice far new louder Made>");
}

TEST_CASE("native code says the same, and is built again for a resource that an older file replaces") {
    const LiveGame game(R"([{"type": "Game"}])");
    WriteProject(game);
    const std::string zlib = xg::JoinPath(xg::GetEnvironment("XGE_TOOLCHAIN"), "lib/libz.so.1").c_str();
    game.Write("settings/more.props", "<Project>" + WriteNativePackage(game.root, "linux", zlib) + "</Project>");
    const std::string call = R"(if (Environment.GetEnvironmentVariable("SHIPPED") != null) Hasher.Show();)";
    game.WriteCode(Replaced(kGame, "var assembly", call + "var assembly") + kCallsNativePackage);
    const auto run = [&] {
        return RunXge(
            {"run", game.Folder(), "--scripts", "nativeaot", "--headless", "--renderer", "none", "--ticks", "1"});
    };
    const Run first = run();
    CHECK_MESSAGE(first.Said("<sword once near old quiet Made>"), first.err);
    game.Write("data/a.txt", "spear");
    Backdate(game.Folder() + "data/a.txt");
    const Run second = run();
    CHECK_MESSAGE(second.Said("<spear once near old quiet Made>"), second.err);

    // A package's native library and its licence ship with the game.
    const Run exported = RunXge({"export", game.Folder(), "--out", game.root / "out"});
    REQUIRE_STATUS(exported, 0);
    REQUIRE_OK(xg::RemovePath(game.root / "packages"));
    const Run shipped = RunProgram({game.root / "out/game", "--headless", "--renderer", "none", "--ticks", "1"},
                                   {.environment = {"SHIPPED=1"}});
    CHECK_MESSAGE(shipped.Said("<adler 300286872>"), shipped.err);
    CHECK(ReadFile(game.root / "out/licenses/nuget-xge.test.hasher.txt").find("hasher's terms") != std::string::npos);
}
