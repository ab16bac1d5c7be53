#include "command.h"
#include "programs.h"

#include <iterator>
#include <sstream>

using namespace xg;
using namespace xg::tool;

namespace {
const Command kDraw = {.name = "draw",
                       .summary = "Draws a model",
                       .operands = "MODEL [PICTURE]",
                       .options = {Option::Flag("--headless", "No window"), Option::Integer("--threads", "", 1, 64),
                                   Option::Number("--time", "S", ""), Option::Size("--size", ""),
                                   Option::Choice("--renderer", "vulkan|none", ""),
                                   Option::Text("--report", "FILE", "")}};
}

TEST_CASE("options come in either spelling and in any place") {
    const Array<String> words = {"--threads", "2",           "a.glb",        "--headless", "--size=640x480", "--time",
                                 "1.5",       "--threads=3", "--report=a=b", "--",         "--odd.png"};
    const Arguments arguments = UNWRAP(Parse(kDraw, words));
    CHECK(arguments.Operand(0) == "a.glb");
    CHECK(arguments.Operand(1) == "--odd.png");
    CHECK(arguments.Has("--headless"));
    CHECK(arguments.Integer("--threads") == 3);
    CHECK(arguments.Number("--time") == 1.5);
    CHECK(arguments.Width("--size") == 640);
    CHECK(arguments.Height("--size") == 480);
    CHECK(arguments.Text("--report") == "a=b");
    CHECK(arguments.Text("--renderer", "vulkan") == "vulkan");
}

TEST_CASE("words that mean something to other parsers are plain text") {
    for (const char* text : {"[a,b]", "[[aabb]]", "{}", "/report", "++", "a b", "-", "true"}) {
        const Arguments arguments = UNWRAP(Parse(kDraw, {text, "--report", text}));
        CHECK(arguments.Operand(0) == text);
        CHECK(arguments.Text("--report") == text);
    }
    CHECK(UNWRAP(Parse(kDraw, {"a.glb", "--report=--odd"})).Text("--report") == "--odd");
    CHECK(UNWRAP(Parse(kDraw, {"--", "--", "--report="})).Operand(1) == "--report=");
}

TEST_CASE("each mistake is named") {
    const std::pair<Array<String>, const char*> rows[] = {
        {{}, "MODEL is missing"},
        {{"a", "b", "c"}, "unexpected argument 'c'"},
        {{"--headles"}, "unknown option '--headles'; did you mean '--headless'?"},
        {{"--headless=1"}, "--headless takes no value"},
        {{"--report"}, "--report needs a value: FILE"},
        {{"--report", "--headless"}, "--report needs a value"},
        {{"--report="}, "--report takes FILE, not ''"},
        {{"--report=", "a.glb"}, "--report takes FILE, not ''"},
        {{"a.glb", "-x"}, "unknown option '-x'"},
        {{"--renderer", "metal"}, "takes one of vulkan|none, not 'metal'"},
    };
    for (const auto& [words, message] : rows) CHECK_ERROR(Parse(kDraw, words), Code::InvalidArgument, message);
    for (const char* bad : {"0", "65", "-1", "2x", "1.5", "", "99999999999999999999999"})
        CHECK_ERROR(Parse(kDraw, {"--threads", bad}), Code::InvalidArgument, "a whole number from 1 to 64");
    for (const char* bad : {"nan", "inf", "-1", "1,5"})
        CHECK_ERROR(Parse(kDraw, {"--time", bad}), Code::InvalidArgument, "a number of 0 or more");
    for (const char* bad : {"640", "0x1", "1x", "1x2x3", "99999x1"})
        CHECK_ERROR(Parse(kDraw, {"--size", bad}), Code::InvalidArgument, "a size such as");
}

TEST_CASE("help and the version go to standard output") {
    CHECK(test::RunXge({"--version"}).out == std::string("xge ") + xg_version() + "\n");
    const test::Run overview = test::RunXge({"--help"});
    CHECK_STATUS(overview, 0);
    CHECK(overview.out.find("  check ") != std::string::npos);
    const test::Run help = test::RunXge({"check", "--help"});
    CHECK_STATUS(help, 0);
    CHECK(help.out.starts_with("usage: xge check "));
    CHECK(test::RunXge({"help", "check"}).out == help.out);
}

TEST_CASE("wrong usage exits with 2, and a failed job with 1") {
    const std::pair<std::vector<std::string>, const char*> rows[] = {{{}, "a command is missing"},
                                                                     {{"chekc"}, "did you mean 'check'?"},
                                                                     {{"check", "--hlep"}, "did you mean '--help'?"},
                                                                     {{"lint"}, "in a checkout"}};
    for (const auto& [words, message] : rows) {
        const test::Run run = test::RunXge(words);
        CHECK_STATUS(run, 2);
        CHECK_MESSAGE(run.Said(message), run.err);
        CHECK(run.out.empty());
    }
    CHECK(test::RunXge({"check", "no-such-project"}).status == 1);
}

TEST_CASE("every command's help has an example, and its options are the command's own") {
    const std::string overview = test::RunXge({"--help"}).out;
    std::istringstream rows(overview.substr(0, overview.find("With ./xge")));
    int commands = 0;
    for (std::string row; std::getline(rows, row);) {
        if (!row.starts_with("  ") || row[2] == ' ') continue;
        const std::string name = row.substr(2, row.find(' ', 2) - 2), help = test::RunXge({name, "--help"}).out;
        const size_t start = help.find("example: xge " + name);
        REQUIRE_MESSAGE(start != help.npos, help);
        std::istringstream example(help.substr(start));
        const std::vector<std::string> words{std::istream_iterator<std::string>(example), {}};
        CHECK_MESSAGE((words.size() > 3 || help.starts_with("usage: xge " + name + "\n")), help);
        for (const std::string& word : words)
            if (word.starts_with("--")) CHECK_MESSAGE(help.find("\n  " + word + " ") != help.npos, help);
        ++commands;
    }
    CHECK(commands > 10);
}
