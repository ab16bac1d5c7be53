// What a project's plugin adds to the command line. The plugin is fixtures/weather.cpp.
#include "../../../tests/projects/project.h"
#include "exported_project.h"

#include <xg/platform/module.h>

using namespace xg;

namespace {

using Words = std::vector<std::string>;

struct WeatherProject : ExportedProject {
    WeatherProject() {
        Write(library, test::ReadFile(test::BuildDir() + "/lib/tests/" + library));
        ConfigureWith("");
    }
    void ConfigureWith(const std::string& keys) const {
        Write("project.json", "{" + keys + R"( "name": "Test", "plugins": ["./)" + library + R"("]})");
    }
    test::Run Play(Words words, const Words& variables = {}) const {
        words.insert(words.begin(), "run");
        words.insert(words.end(), {"--headless", "--renderer", "none", "--ticks", "1"});
        test::RunOptions options{.environment = variables};
        options.environment.push_back("XGE_DATA=" + home / "data");
        return test::RunXge(words, options);
    }

    const std::string library = "weather_plugin" + std::string(kModuleExtension);
};

void CheckSaid(const test::Run& run, int status, const std::string& text) {
    CHECK_STATUS(run, status);
    CHECK_MESSAGE(run.Said(text), run.out, run.err);
}

} // namespace

TEST_CASE_FIXTURE(WeatherProject, "Create reads a plugin's option, wherever it stands") {
    CheckSaid(Play({project}), 0, "gust 7,");
    CheckSaid(Play({project, "--gust", "20"}), 0, "gust 20,");
    CheckSaid(Play({"--gust", "21", project}), 0, "gust 21,");
    CheckSaid(Play({"--gust=22", project}), 0, "gust 22,");
}

TEST_CASE_FIXTURE(WeatherProject, "a secret reaches its plugin, and leaves the environment") {
    CheckSaid(Play({project}, {"WEATHER_KEY=sesame"}), 0, "key 'sesame', inherited ''");
}

TEST_CASE_FIXTURE(WeatherProject, "a mistake in a plugin's option is wrong usage") {
    CheckSaid(Play({project, "--gust", "51"}), 2, "--gust takes a whole number from 0 to 50");
    CheckSaid(Play({project, "--gusts", "5"}), 2, "did you mean '--gust'?");
    CheckSaid(Play({project, "--gust", "13"}), 2, "a gust of 13 is unlucky");
    CheckSaid(Play({"--map", project}), 2, "name the project first");
    CheckSaid(Play({"--gust", "5"}), 2, "unknown option '--gust'");
}

TEST_CASE_FIXTURE(WeatherProject, "a plugin's command gets its operands and options, and sets the status") {
    CheckSaid(Xge({"forecast", project, "Oslo", "--days", "3"}), 0, "rain in Oslo for 3 days");
    CheckSaid(Xge({"forecast", project}), 2, "PLACE is missing");
    CheckSaid(Xge({"forecast", project, "7"}), 2, "a place has a name");
    test::CheckOneLine(Xge({"forecast", project, "Atlantis"}), "there is no such place");
    CheckSaid(Xge({"forcast", project}), 2, "did you mean 'forecast'?");
    CheckSaid(Xge({"forecast", "Oslo"}), 2, "unknown command 'forecast'");
}

TEST_CASE_FIXTURE(WeatherProject, "a command that plays has only the options that it takes, and other plugins'") {
    CheckSaid(Xge({"storm", project, "--hours", "4", "--gust", "30", "--report", home / "report"}), 0, "gust 30,");
    CHECK(test::ValueIn(test::ReadFile(home / "report"), "ticks") == "4");
    CheckSaid(Xge({"storm", project, "--watch"}), 2, "unknown option '--watch'");
    CheckSaid(Xge({"storm", project, "--map", "north"}), 2, "unknown option '--map'");
    CheckSaid(Xge({"serve", project, "--help"}), 0, "\n  --gust N ");
    CheckSaid(Xge({"serve", project, "--host"}), 2, "unknown option '--host'");
}

TEST_CASE_FIXTURE(WeatherProject, "help shows what the project's plugins add") {
    CheckSaid(Xge({"run", project, "--help"}), 0, "\n  --gust N ");
    CheckSaid(Xge({"help", "run", project}), 0, "\n  WEATHER_KEY ");
    CheckSaid(Xge({"--help", project}), 0, "\n  forecast PROJECT PLACE ");
    CheckSaid(Xge({"forecast", project, "--help"}), 0, "\n  --days N ");
    CHECK(!Xge({"run", "--help"}).Said("--gust"));
    CHECK(!Xge({"--help"}).Said("forecast"));
}

TEST_CASE_FIXTURE(WeatherProject, "a name that is taken or malformed is one error, which check and export give too") {
    const std::pair<const char*, const char*> rows[] = {
        {R"("extraOption": "--ticks",)", "the plugin weather: the option --ticks belongs to xge"},
        {R"("extraOption": "--help",)", "the plugin weather: the option --help belongs to xge"},
        {R"("extraOption": "--port",)", "the plugin weather: the option --port belongs to the plugin network"},
        {R"("extraOption": "--hours",)", "the plugin weather: the option --hours of storm belongs to xge run"},
        {R"("extraOption": "-g,--g",)", "is not an option's name"},
        {R"("extraCommand": "check",)", "the plugin weather: the command check belongs to xge"},
        {R"("extraCommand": "serve",)", "the plugin weather: the command serve belongs to the plugin network"},
        {R"("extraCommand": "Two words",)", "is not a command's name"},
    };
    for (const auto& [keys, message] : rows) {
        ConfigureWith(keys);
        test::CheckOneLine(Play({project}), message);
        CheckSaid(Xge({"check", project}), 1, message);
        CheckSaid(Export(), 1, message);
    }
}

TEST_CASE_FIXTURE(WeatherProject, "a project that does not open still gets help and suggestions") {
    Write("project.json", R"({"plugins": ["./absent.so"]})");
    test::CheckOneLine(Play({project, "--gust", "5"}), "cannot load the plugin ./absent.so");
    test::CheckOneLine(Xge({"forecast", project, "Oslo"}), "cannot load the plugin ./absent.so");
    CheckSaid(Xge({"run", project, "--help"}), 0, "\n  --ticks N ");
    CheckSaid(Xge({"chekc", project}), 2, "did you mean 'check'?");
}

TEST_CASE_FIXTURE(WeatherProject, "doctor lists a project's plugins, and fails for a module that it lacks") {
    ConfigureWith(R"("hosts": ["cobol"],)");
    const test::Run run = Xge({"doctor", project});
    CheckSaid(run, 1, "the project needs the module cobol");
    for (const char* row : {"\n  weather ", "\n  network ", "\n  lua ", "needed by this project"})
        CHECK_MESSAGE(run.Said(row), run.out);
}

TEST_CASE_FIXTURE(WeatherProject, "an exported game has its plugins' options") {
    Packed();
    REQUIRE_OK(RemovePath(project));
    const test::RunOptions options{.environment = {"XGE_DATA=" + home / "data"}};
    const Words play = {out + "/game", "--gust", "9", "--headless", "--renderer", "none", "--ticks", "1"};
    CheckSaid(test::RunProgram(play, options), 0, "gust 9,");
    CheckSaid(test::RunProgram({out + "/game", "--help"}), 0, "\n  --gust N ");
    CHECK(test::ReadFile(out + "/licenses/cli11.txt").find("University of Cincinnati") != std::string::npos);
}

TEST_CASE("doctor --benchmark writes the figures of each scene on each renderer") {
    const test::TempDir folder;
    const test::Run run = test::RunXge({"doctor", "--benchmark", "--size", "32x18", "--seconds", "0", "--quality",
                                        "low", "--out", folder / "figures.json"},
                                       {.environment = {"XGE_SOFTWARE_DRIVER=1"}});
    REQUIRE_STATUS(run, 0);
    const std::string figures = test::ReadFile(folder / "figures.json");
    for (const char* name : {"vulkan", "opengl", "instances", "triangles", "lights", "overdraw"})
        CHECK_MESSAGE(figures.find(std::string("\"name\": \"") + name) != std::string::npos, name);
    CHECK(figures.find("\"error\"") == std::string::npos);
    CHECK(std::stoi(test::ValueIn(figures, "triangles")) > 1000);
    CHECK(std::stod(test::ValueIn(figures, "solid")) > 0);
    CHECK(test::RunXge({"doctor", "--seconds", "1"}).status == 2);
}
