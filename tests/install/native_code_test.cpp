// A project's C++: never stale, and fit for an older system than the one that builds it.
#include "../projects/project.h"
#include "installation.h"
#include "sanitizers.h"

using namespace xg;

namespace {

struct NativeProject {
    NativeProject() { Write("project.json", R"({"name": "Test", "modules": [{"type": "Game"}]})"); }

    void Write(const std::string& name, const std::string& text) const { home.Write("game/" + name, text); }
    /// A game that prints "value N;" as it starts.
    void WriteGame(const std::string& declarations, const std::string& value) const {
        Write("code/game.cpp", "#include <cstdio>\n#include <xg/runtime/engine.h>\n" + declarations +
                                   "\nstruct Game : xg::ScriptModule {\n"
                                   "xg::Result<> Init(xg::ScriptEngine*) override {\n"
                                   "std::fprintf(stderr, \"value %d;\\n\", int(" +
                                   value + "));\nreturn {};\n}\n};\nXG_GAME(Game)\n");
    }
    test::Run Xge(std::vector<std::string> words) const {
        words.insert(words.begin(), Prefix() + "/bin/xge");
        return test::RunProgram(words, options);
    }
    test::Run Play(std::vector<std::string> command, int expected) const {
        command.insert(command.end(), {"--headless", "--renderer", "none", "--ticks", "1"});
        const test::Run run = test::RunProgram(command, options);
        CHECK_STATUS(run, 0);
        CHECK_MESSAGE(run.Said(Format("value {};", expected).c_str()), run.err);
        return run;
    }
    test::Run Run(int expected) const { return Play({Prefix() + "/bin/xge", "run", project}, expected); }
    test::Run Export() const { return Xge({"export", project, "--out", out}); }

    test::TempDir home;
    const std::string project = home / "game", out = home / "out";
    test::RunOptions options{.environment = {"XGE_CACHE=" + home / "cache", "XGE_DATA=" + home / "data"}};
};

} // namespace

TEST_CASE_FIXTURE(NativeProject, "a header outside the code folder is never stale") {
    const std::string older = home.Write("older.h", "enum { kFar = 30 };");
    const std::string far = home.Write("beside the project/far.h", "enum { kFar = 10 };");
    Write("common/near.h", "enum { kNear = 1 };\nconstexpr auto kData = \"/data/prices.csv\";");
    Write("data/prices.csv", "");
    WriteGame("#include \"../common/near.h\"\n#include \"../../beside the project/far.h\"", "kNear + kFar");
    Run(11);
    CHECK_FALSE(Run(11).Said("building"));
    home.Write("beside the project/far.h", "enum { kFar = 20 };");
    Run(21);
    REQUIRE_OK(RenamePath(older, far)); // as when a backup is restored
    const test::Run exported = Export();
    REQUIRE_STATUS(exported, 0);
    Play({out + "/game"}, 31);
    CHECK(IsFile(out + "/game.xgpack/project/data/prices.csv"));

    Process watching =
        test::StartProgram({Prefix() + "/bin/xge", "run", project, "--renderer", "none", "--watch"}, options);
    test::AwaitLog(watching, "value 31;");
    home.Write("beside the project/far.h", "enum { kFar = undeclared };");
    test::AwaitLog(watching, "was not reloaded");
    home.Write("beside the project/far.h", "enum { kFar = 40 };");
    test::AwaitLog(watching, "value 41;");
}

TEST_CASE_FIXTURE(NativeProject, "sources from linked folders and from the project's CMakeLists.txt are never stale") {
    Write("CMakeLists.txt", "xge_add_game(mine)\nfile(GLOB_RECURSE more ../more/*.cpp)\n"
                            "target_sources(mine PRIVATE ${more})\n");
    home.Write("shared/total.cpp", "int total = 1;");
    home.Write("more/first.cpp", "extern int total;\nint first = total += 10;");
    WriteGame("extern int total;", "total");
    for (const char* link : {"game/code/shared", "game/code/same"}) Succeed({"ln", "-s", home / "shared", home / link});
    Succeed({"ln", "-s", "../game/code", home / "shared/back"});
    Run(11);
    home.Write("more/first.cpp", "extern int total;\nint first = total += 20;");
    Run(21);
    home.Write("more/deep/second.cpp", "extern int total;\nint second = total += 100;");
    Run(121);
    home.Write("shared/total.cpp", "int total = 2;");
    Run(122);
}

TEST_CASE_FIXTURE(NativeProject, "C++ from the system's compiler runs on the oldest glibc, or is refused") {
    if (!IsFile("/usr/bin/g++") || !IsFile(OldestLoader()))
        SKIP("it takes the system's compiler and the toolchain's C library");
    if (Succeed({"getconf", "GNU_LIBC_VERSION"}) < "glibc 2.30") SKIP("this system's C library is too old to tell");
    if (test::kIsSanitized) SKIP("the two compilers' sanitizers do not mix");
    options.environment.emplace_back("CXX=/usr/bin/g++");

    WriteGame(R"(
#include <cmath>
#include <dlfcn.h>
#include <memory>
#include <pthread.h>
volatile double two = 2;
void* Work(void* value) { *static_cast<int*>(value) = int(std::pow(two, 5)); return nullptr; }
int Compute() {
    static const auto value = std::make_shared<int>(0);
    pthread_t thread;
    pthread_create(&thread, nullptr, Work, std::shared_ptr<int>(value).get());
    pthread_join(thread, nullptr);
    return *value + (dlsym(RTLD_DEFAULT, "puts") != nullptr);
})",
              "Compute()");
    const test::Run exported = Export();
    REQUIRE_STATUS(exported, 0);
    Play({out + "/game"}, 33);
    Play({OldestLoader(), "--library-path", OldestLibraries(), out + "/game"}, 33);

    WriteGame("#include <unistd.h>", "gettid() > 0");
    const test::Run refused = Export();
    CHECK_STATUS(refused, 1);
    CHECK_MESSAGE((refused.Said("game_native.so") && refused.Said("gettid (GLIBC_2.30)")), refused.err);
    CHECK(Xge({"export", project, "--out", out, "--glibc", "2.29"}).status == 1);
    CHECK(Xge({"export", project, "--out", out, "--glibc", "new"}).status == 2);
    CHECK(Xge({"export", project, "--out", out, "--glibc", "2.30"}).status == 0);
    Play({out + "/game"}, 1);
}

TEST_CASE_FIXTURE(NativeProject, "a library that is linked by its path is copied, and left as it was") {
    const std::string library = home / "libprice.so";
    Succeed({XGE_CXX, "-shared", "-fPIC", home.Write("price.cpp", "int Price() { return 7; }"), "-o", library});
    const std::string before = test::ReadFile(library);
    Write("CMakeLists.txt", "xge_add_game(mine)\ntarget_link_libraries(mine PRIVATE \"-Wl," + library + "\")\n");
    WriteGame("int Price();", "Price()");
    const test::Run exported = Export();
    REQUIRE_STATUS(exported, 0);
    CHECK((test::ReadFile(library) == before));
    REQUIRE_OK(RemovePath(library));
    Play({out + "/game"}, 7);
}
