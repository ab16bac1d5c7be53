// Scripts reach all that a system offers C++, but for what only_in_cpp.txt lists.
#include "public_methods.h"

#include <test.h>
#include <xg/runtime/plugin_catalog.h>

#include <filesystem>
#include <sstream>

using namespace xg;

namespace {

/// The names of methods, by the qualified names of their systems.
using Methods = std::map<std::string, std::set<std::string>>;

test::PublicMethods ReadPublicHeaders() {
    test::PublicMethods headers;
    for (const char* top : {"/engine", "/plugins"})
        for (const auto& file : std::filesystem::recursive_directory_iterator(test::SourceDir() + top)) {
            const std::string path = file.path().generic_string();
            if (path.ends_with(".h") && path.find("/include/xg/", test::SourceDir().size()) != path.npos)
                headers.Read(test::ReadFile(path));
        }
    return headers;
}

/// The systems that plugins declare, enabled or not, and any others that an Engine gives its root.
Methods InScripts() {
    const ProjectConfig config;
    const Engine engine =
        UNWRAP(Engine::Create({.config = &config, .options = {.renderer = "none", .headless = true}}));
    Methods methods = {{"xg::Window", {}}}; // which a headless Engine lacks
    std::istringstream tree(engine.Scripts().Describe().c_str());
    for (std::string word; tree >> word;)
        if (word == "system" && tree >> word) methods.try_emplace(word);
    PluginCatalog(engine).ForEachSystem([&](const TypeDesc* system) {
        std::set<std::string>& names = methods[std::string(system->name)];
        for (const MethodDesc& method : system->methods) names.emplace(method.name);
    });
    return methods;
}

/// A line for each method that the list should have and lacks, and for each entry that excuses nothing.
std::string Compare(Methods gaps, const std::string& list) {
    std::string problems;
    std::istringstream lines(list);
    for (std::string line; std::getline(lines, line);) {
        if (line.empty() || line[0] == '#') continue;
        const size_t colon = line.find(": ");
        if (colon == line.npos || colon + 2 == line.size()) problems += "no reason is given: " + line + "\n";
        std::istringstream words(line.substr(0, colon));
        std::string system;
        words >> system;
        for (std::string method; words >> method;) {
            std::set<std::string>& lacking = gaps[system];
            const bool excuses = method == "*" ? !std::exchange(lacking, {}).empty() : lacking.erase(method) > 0;
            if (!excuses) problems += "take out of the list: " + system + " " + method + "\n";
        }
    }
    for (const auto& [system, lacking] : gaps)
        for (const std::string& method : lacking)
            problems += "give to scripts, or list: " + system + " " + method + "\n";
    return problems;
}

} // namespace

TEST_CASE("every system and method that scripts see has a description") {
    UNWRAP(PluginCatalog::Open()).ForEachSystem([](const TypeDesc* system) {
        CHECK_MESSAGE(!system->tooltip.empty(), system->name);
        for (const MethodDesc& method : system->methods)
            CHECK_MESSAGE(!method.meta.tooltip.empty(), system->name, "::", method.name);
    });
}

TEST_CASE("no system is registered, which would offer it as a component") {
    const PluginCatalog engine = UNWRAP(PluginCatalog::Open());
    engine.ForEachSystem([&](const TypeDesc* system) {
        CHECK_MESSAGE(!xg_types_find(engine.Types(), system->name), "mark ", system->name, " `unregistered`");
    });
}

TEST_CASE("each public method of a root system is in scripts, or is listed with a reason") {
    const test::PublicMethods headers = ReadPublicHeaders();
    Methods gaps;
    for (const auto& [system, offered] : InScripts()) {
        const std::string name = system.substr(system.rfind(':') + 1);
        // In C++, the methods of xg::Math are free functions.
        CHECK_MESSAGE((headers.Knows(name) || system == "xg::Math"), "no public header defines ", system);
        for (const std::string& method : headers.Of(name))
            if (!offered.contains(method)) gaps[system].insert(method);
    }
    CHECK(Compare(gaps, test::ReadFile(test::SourceDir() + "/tests/api/only_in_cpp.txt")) == "");
}

TEST_CASE("a gap that is not listed, an entry that is stale and one with no reason are each found") {
    const Methods gaps = {{"a::A", {"F", "G"}}, {"B", {"H"}}};
    CHECK(Compare(gaps, "# a remark\na::A F G: why\nB *: why") == "");
    CHECK(Compare(gaps, "a::A F: why\nB *: why") == "give to scripts, or list: a::A G\n");
    CHECK(Compare(gaps, "a::A F G Gone: why\nB *: why") == "take out of the list: a::A Gone\n");
    CHECK(Compare(gaps, "a::A *: why\nB H: why\nB *: why") == "take out of the list: B *\n");
    CHECK(Compare(gaps, "a::A *: why\nB H") == "no reason is given: B H\n");
}

TEST_CASE("public methods are told from all else in a class") {
    test::PublicMethods headers;
    headers.Read(R"(#pragma once
        namespace n {
        template <class T> struct Base { void Inherited(); };
        class Door : public Base<Other> {
            void Hidden();
        public:
            XG_INJECT(Key)
            Door(int a) : Base(Make(a)), b{a}, c(Make(a)) { Call(); }
            ~Door();
            bool operator<(const Door&) const;
            template <class T = int> Result<T> Open(Function<Code(int)> how = Usual()) const { return Call(); }
            XG_METHOD() virtual auto Close() -> Result<decltype(Call())> = 0;
            Function<Code(int)> onOpen;
            int hinges = Count();
            struct Knob { void Turn(); };
        private:
            void Lock();
        };
        struct Other { void Unrelated(); };
        })");
    CHECK(headers.Of("Door") == std::set<std::string>{"Close", "Inherited", "Open"});
}
