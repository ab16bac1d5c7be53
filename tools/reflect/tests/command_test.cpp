// xge-reflect as a program: what it refuses, and which spellings of a header make no difference.
#include <programs.h>
#include <xg/math/random.h>
#include <xg/platform/file.h>

namespace {

const std::string kInclude = "\n#include \"a.generated.h\"\n";

struct Generator {
    test::Run Run(const std::string& header) {
        return test::RunProgram({test::Program("xge-reflect"), "--out", folder / "out", folder.Write("a.h", header)});
    }
    std::string Output(const std::string& header) {
        const test::Run run = Run(header);
        REQUIRE_STATUS(run, 0);
        return test::ReadFile(folder / "out/a.generated.h");
    }

    test::TempDir folder;
};

std::string Ordinary() {
    std::string text = test::ReadFile(test::SourceDir() + "/tools/reflect/tests/fixtures/ordinary.h");
    return text.replace(text.find("ordinary.generated"), 8, "a");
}

} // namespace

TEST_CASE_FIXTURE(Generator, "what cannot be reflected is an error with a line and a column") {
    const std::pair<const char*, const char*> cases[] = {
        {"XG_STRUCT() struct A {\n XG_FIELD() int* p; };",
         "2:18: error: cannot reflect the field 'p', which is a pointer"},
        {"XG_STRUCT() struct A {\n XG_FIELD() int a, &r; };",
         "2:21: error: cannot reflect the field 'r', which is a reference"},
        {"XG_STRUCT() struct A { XG_FIELD() void (*f)(); };", "'f', which is a pointer"},
        {"XG_STRUCT() struct A { XG_FIELD() int b : 3; };",
         "1:39: error: cannot reflect the field 'b', which is a bit-field"},
        {"XG_STRUCT() struct A { XG_FIELD() static int s; };", "which is static"},
        {"XG_STRUCT() struct A { XG_FIELD() const int c = 1; };", "which is const"},
        {"XG_STRUCT() struct A { XG_FIELD() int F(); };", "use XG_METHOD"},
        {"XG_STRUCT() struct A { XG_FIELD() using B = int; };",
         "1:24: error: XG_FIELD must come just before a data member"},
        {"XG_STRUCT() struct A { XG_FIELD() };", "1:24: error: XG_FIELD must come just before"},
        {"XG_STRUCT() struct A { XG_FIELD int a; };", "needs parentheses"},
        {"XG_STRUCT() struct A { XG_FIELD() XG_FIELD() int a; };", "1:35: error: XG_FIELD is given twice"},
        {"XG_STRUCT() class A { XG_FIELD() int a; };", "add XG_REFLECT_PRIVATE(A)"},
        {"XG_STRUCT() struct A { union { XG_FIELD() int a; }; };", "1:32: error: XG_FIELD is inside"},
        {"struct A { XG_FIELD() int a; };", "is inside 'A', which has no XG_STRUCT()"},
        {"XG_FIELD() int a;", "1:1: error: XG_FIELD must come just before"},
        {"XG_STRUCT() struct A;", "1:1: error: XG_STRUCT must come just before the definition"},
        {"XG_STRUCT() enum A { B };", "XG_STRUCT must come just before the definition of a struct"},
        {"XG_STRUCT() union A { int a; };", "cannot reflect a union"},
        {"XG_STRUCT() template <class T> struct A {};", "cannot reflect a template"},
        {"template <class T> struct A { XG_STRUCT() struct B {}; };",
         "1:31: error: XG_STRUCT cannot reflect a template"},
        {"namespace { XG_STRUCT() struct A {}; }", "unnamed namespace"},
        {"class A { XG_ENUM() enum B { C }; };", "a nested type that is not public"},
        {"inline void F() { XG_STRUCT() struct A {}; }", "outside any function"},
        {"/* é */ XG_STRUCT(tooltp=\"\") struct A {};", "1:19: error: 'tooltp' is not an option of XG_STRUCT"},
        {"XG_STRUCT() struct A { XG_FIELD(meta=ToAll) int a; };", "1:38: error: 'ToAll' is not Replicated"},
        {"XG_STRUCT() struct A { XG_METHOD(meta=ToAll|ToOwner) void F(); };", "1:34: error: 'meta' takes only one"},
        {"XG_STRUCT() struct A { XG_FIELD(meta=Replicatd) int a; };", "1:38: error: 'Replicatd' is not Replicated"},
        {"XG_STRUCT() struct A { XG_FIELD(range=1) int a; };", "'range' needs two numbers"},
        {"XG_STRUCT() struct A { XG_FIELD(formerly=old) int a; };", "needs text in double quotes"},
        {"XG_STRUCT() struct A { XG_METHOD() void F(); void F(int); };",
         "1:41: error: cannot reflect the method 'F', which is overloaded"},
        {"XG_STRUCT() struct A { XG_METHOD() A(int); };", "a constructor"},
        {"XG_STRUCT() struct A { XG_METHOD() void F(int, ...); };", "variadic"},
        {"XG_STRUCT() struct A { XG_METHOD(name=\"a b\") void F(); };", "'name' needs letters, digits and"},
        {"XG_STRUCT() struct A { XG_METHOD() void F(); XG_METHOD(name=\"F\") void G(); };", "two methods named 'F'"},
        {"XG_STRUCT(extends=B) struct A { XG_METHOD() void F(); };", "'F', which is not static"},
        {"XG_STRUCT(extends=B) struct A { XG_FIELD() int a; };", "cannot add a field"},
        {"XG_ENTITY() struct A {};", "needs at least one component"},
        {"XG_ENTITY(a::B, c::B) struct A {};", "1:17: error: two components are named 'B'"},
        {"#ifdef M\nXG_STRUCT() struct A {};\n#endif\n#undef M", "2:20: error: 'A' depends on the macro M"},
        {"#if M\nXG_STRUCT() struct A {};", "1:2: error: this #if has no #endif"},
        {"XG_STRUCT() struct A { XG_FIELD() int a;", "1:22: error: this '{' is never closed"},
        {"XG_STRUCT() struct A {}; /* ", "1:26: error: this comment never ends"},
    };
    for (const auto& [header, expected] : cases) {
        const test::Run run = Run(header + kInclude);
        CHECK_MESSAGE((run.status == 1 && run.Said(folder / "a.h:") && run.Said(expected)), std::string(header), "\n",
                      run.err);
    }
    CHECK_FALSE(xg::PathExists(folder / "out"));
}

TEST_CASE_FIXTURE(Generator, "the generated header must be included, last, from inside the output folder") {
    CHECK(Run("XG_STRUCT() struct A {};").Said("must end with #include \"a.generated.h\""));
    CHECK(Run(kInclude + "XG_STRUCT() struct A {};").Said("a.h:2:2: error: a header with annotations must end with"));
    CHECK(Run("namespace n { XG_STRUCT() struct A {};" + kInclude + "}").Said("outside any namespace"));
    CHECK(Run("XG_STRUCT() struct A {};\n#include \"../a.generated.h\"").Said("must be relative"));
}

TEST_CASE_FIXTURE(Generator, "a header whose types are all apart need not include its generated header") {
    const std::string header = folder.Write("include/low/level.h", "XG_ENUM(apart) enum class Level { Deep };");
    REQUIRE_STATUS(test::RunProgram({test::Program("xge-reflect"), "--out", folder / "out", header}), 0);
    CHECK(test::ReadFile(folder / "out/low/level.generated.h").find("Level::Deep") != std::string::npos);
    CHECK(Run("XG_ENUM(apart) enum A { B };\nXG_ENUM() enum C { D };").Said("must end with #include"));
}

TEST_CASE_FIXTURE(Generator, "all the errors of a header are listed, and deep nesting is refused") {
    const test::Run run = Run("XG_STRUCT() struct A {\nXG_FIELD() int* a;\nXG_FIELD() int& b; };" + kInclude);
    CHECK((run.Said("a.h:2:17") && run.Said("a.h:3:17")));
    CHECK(Run("XG_STRUCT() struct A " + std::string(100000, '{') + kInclude).Said("nested more than 256 deep"));
    CHECK_STATUS(test::RunProgram({test::Program("xge-reflect"), "--nonsense"}), 2);
}

TEST_CASE_FIXTURE(Generator, "line endings, a byte-order mark and UTF-16 change nothing") {
    const std::string header = Ordinary(), expected = Output(header);
    std::string crlf;
    for (const char c : header) crlf += c == '\n' ? "\r\n" : std::string(1, c);
    CHECK(Output("\xEF\xBB\xBF" + crlf) == expected);

    const std::string small = "XG_STRUCT() struct A { XG_FIELD() int a; };" + kInclude;
    std::string wide = "\xFF\xFE";
    for (const char c : small) wide += {c, 0};
    CHECK(Output(wide) == Output(small));
}

TEST_CASE_FIXTURE(Generator, "an #if whose branches each open the struct is followed") {
    const std::string output = Output("XG_STRUCT()\n#ifdef M\nstruct A {\n#else\nstruct A final {\n#endif\n"
                                      "XG_FIELD() int a; };" +
                                      kInclude);
    CHECK(output.find("offsetof(XgSelf, a)") != std::string::npos);
    CHECK(output.find("#if defined(M)") == std::string::npos);
}

TEST_CASE_FIXTURE(Generator, "a damaged header gives an error or a full table, and never a crash") {
    const std::string header = Ordinary();
    xg::Random random(4);
    for (int round = 0; round < 150; ++round) {
        std::string damaged = header;
        const size_t at = random.Below(static_cast<uint32_t>(header.size()));
        damaged.replace(at, random.Below(12), header, random.Below(static_cast<uint32_t>(header.size())),
                        random.Below(12));
        const test::Run run = Run(damaged);
        CHECK_MESSAGE((run.status == 0 || (run.status == 1 && run.Said(": error: "))), round, run.err);
    }
}

TEST_CASE_FIXTURE(Generator, "the compiler names the field whose type cannot be reflected") {
    Output("#include <xg/base/core.h>\nstruct Plain {};\nXG_STRUCT() struct A {\n    XG_FIELD() Plain plain; };\n"
           "struct B : A {};\nXG_STRUCT() struct C : B {};" +
           kInclude);
    const std::string engine = test::SourceDir() + "/engine/";
    const test::Run run = test::RunProgram({XGE_COMPILER, "-std=c++20", "-fsyntax-only", "-I" + engine + "base/include",
                                            "-I" + engine + "reflect/include", "-I" + folder / "out",
                                            folder.Write("a.cpp", "#include \"a.h\"\n")});
    CHECK(run.status != 0);
    CHECK_MESSAGE(run.Said("a.h:4:22: cannot reflect the type of the field"), run.err);
    CHECK_MESSAGE(run.Said("a.h:6:24: the base"), run.err);
}

TEST_CASE_FIXTURE(Generator, "xge_reflect() follows edits, and rewrites only what changed") {
    folder.Write("a game/CMakeLists.txt", "cmake_minimum_required(VERSION 3.29)\nproject(game NONE)\n"
                                          "add_executable(xge::reflect IMPORTED)\n"
                                          "set_target_properties(xge::reflect PROPERTIES IMPORTED_LOCATION ${TOOL})\n"
                                          "include(${SCRIPT})\nadd_library(game INTERFACE)\nxge_reflect(game)\n");
    const std::string header = "XG_STRUCT() struct A { XG_FIELD() int a; };" + kInclude;
    folder.Write("a game/code/a.h", header);
    folder.Write("a game/b.h", "struct B {};");
    const std::string tree = folder / "a game/build", output = tree + "/game.reflect/include/";
    const test::Run configure = test::RunProgram({XGE_CMAKE, "-G", "Ninja", "-S", folder / "a game", "-B", tree,
                                                  "-DTOOL=" + test::Program("xge-reflect"),
                                                  "-DSCRIPT=" + test::SourceDir() + "/cmake/xge_reflect.cmake"});
    REQUIRE_STATUS(configure, 0);
    const auto build = [&] { return test::RunProgram({XGE_CMAKE, "--build", tree, "--target", "game_reflection"}); };
    CHECK(build().Said("Reflecting game"));
    CHECK(build().Said("no work to do"));

    const int64_t written = xg::GetFileInfo(output + "a.generated.h").modified;
    folder.Write("a game/code/a.h", header + "// a remark\n");
    folder.Write("a game/b.h", "XG_STRUCT() struct B {};\n#include \"b.generated.h\"\n");
    CHECK(build().Said("Reflecting game"));
    CHECK(xg::GetFileInfo(output + "a.generated.h").modified == written);
    CHECK(test::ReadFile(output + "game_types.generated.h").find("Add<::B>") != std::string::npos);

    folder.Write("a game/b.h", "XG_FIELD() int stray;");
    CHECK(build().Said("b.h:1:1: error"));
    CHECK(build().status != 0);
}

TEST_CASE_FIXTURE(Generator, "a header is at most 16 MiB, with brackets and #if 256 deep") {
    CHECK(Run(std::string((16 << 20) + 1, ' ')).Said("the header is larger than the limit of 16 MiB"));
    const auto nested = [](int depth) {
        std::string text;
        for (int level = 0; level < depth; ++level) text = "#if A\n" + text + "#endif\n";
        return text + "XG_STRUCT() struct A {};" + kInclude;
    };
    CHECK_STATUS(Run(nested(256)), 0);
    CHECK(Run(nested(257)).Said("#if is nested more than 256 deep"));
    const std::string brackets = std::string(257, '{') + std::string(257, '}');
    CHECK(Run("XG_STRUCT() struct A " + brackets + ";" + kInclude).Said("is nested more than 256 deep"));
}
