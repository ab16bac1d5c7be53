#include "rules.h"
#include "test.h"

using namespace structure;

namespace {

/// A small sound tree, with one file added.
Tree With(const std::string& path, const std::string& text) {
    Tree tree = {{"engine/base/include/xg/base.h", ""}, {"engine/base/internal/shared.h", ""},
                 {"engine/base/src/own.h", ""},         {"engine/ecs/include/xg/ecs.h", "#include <xg/base.h>"},
                 {"plugins/vulkan/src/device.h", ""},   {"engine/ecs/src/a.cpp", "#include <base/internal/shared.h>"}};
    tree["plugins/ui/include/xg/ui.h"] = "class Button { friend class Panel; }; struct Panel {}; struct Row {};";
    tree["plugins/ui/src/plugin.cpp"] = "#include <xg/base.h>\n#include <xg/ui.h>";
    tree["plugins/ui/src/own.h"] = "";
    tree["plugins/lua/src/b.cpp"] = "#include <xg/ui.h>";
    tree["engine/ecs/src/world.cpp"] = "struct Row {}; struct World {}; void Step() {} // before physics";
    tree[path] = text;
    return tree;
}

} // namespace

TEST_CASE("the repository keeps the rules") {
    const Tree tree = ReadRepository();
    REQUIRE(tree.contains("engine/base/include/xg/base.h"));
    CHECK(CheckIncludeGraph(tree) == "");
    CHECK(CheckSystemHeaders(tree) == "");
    CHECK(CheckPublicHeaders(tree) == "");
    CHECK(CheckPortability(tree) == "");
    CHECK(CheckFriends(tree) == "");
}

TEST_CASE("the core and the tool name no feature") {
    const Tree tree = ReadRepository();
    REQUIRE(tree.contains("plugins/physics/include/xg/physics.h"));
    CHECK(CheckFeatureNames(tree) == "");
    CHECK(CheckFeatureExceptions(tree) == "");
}

TEST_CASE("each kind of breach is found") {
    const struct {
        std::string (*check)(const Tree&);
        const char *path, *text, *breach;
    } rows[] = {
        {CheckIncludeGraph, "engine/base/src/a.cpp", "#include <xg/ecs.h>", "of a later layer"},
        {CheckIncludeGraph, "engine/base/src/a.cpp", "#  include \"../../ecs/include/xg/ecs.h\"", "of a later layer"},
        {CheckIncludeGraph, "engine/ecs/src/b.cpp", "#include <base/src/own.h>", "private to its layer"},
        {CheckIncludeGraph, "engine/ecs/include/xg/b.h", "#include <base/internal/shared.h>", "not public"},
        {CheckIncludeGraph, "engine/ecs/src/b.cpp", "#include <../plugins/vulkan/src/device.h>", "outside the engine"},
        {CheckIncludeGraph, "engine/extra/src/a.cpp", "", "in no layer"},
        {CheckIncludeGraph, "plugins/lua/src/a.cpp", "#include <base/internal/shared.h>", "not public"},
        {CheckIncludeGraph, "plugins/lua/src/a.cpp", "#include \"../../vulkan/src/device.h\"", "private to its plugin"},
        {CheckIncludeGraph, "samples/game/a.cpp", "#include \"../../engine/base/src/own.h\"", "not public"},
        {CheckSystemHeaders, "engine/ecs/src/b.cpp", "#include <sys/mman.h>", "includes sys/mman.h"},
        {CheckSystemHeaders, "plugins/vulkan/src/a.cpp", "#include <SDL3/SDL.h>", "includes SDL3/SDL.h"},
        {CheckPublicHeaders, "engine/ecs/include/xg/b.h", "#include <vector>", "includes vector"},
        {CheckPublicHeaders, "engine/ecs/include/xg/b.h", "char q = '\"'; std::pair<int, int> F();", "names std::pair"},
        {CheckPublicHeaders, "engine/ecs/include/xg/b.h", "using namespace std;", "names std"},
        {CheckPortability, "engine/ecs/src/b.cpp", "int n = __builtin_ctz(1'000);", "uses __builtin_ctz"},
        {CheckPortability, "plugins/ui/src/a.cpp", "int n = __builtin_ctz(1);", "uses __builtin_ctz"},
        {CheckIncludeGraph, "engine/script/src/a.cpp", "#include <xg/ui.h>", "outside the engine"},
        {CheckIncludeGraph, "plugins/ui/include/xg/b.h", "#include \"../../src/own.h\"", "not public"},
        {CheckPublicHeaders, "plugins/ui/include/xg/b.h", "#include <vector>", "includes vector"},
        {CheckPublicHeaders, "plugins/include/xg/b.h", "std::string F();", "names std::string"},
        {CheckFriends, "engine/base/src/a.h", "class A { friend struct ecs::World; };", "a friend of World"},
        {CheckFriends, "engine/base/src/a.h", "class A { friend void Step(); };", "a friend of Step"},
        {CheckFriends, "engine/ecs/src/a.h", "class Panel; class A { friend Panel; };", "a friend of Panel"},
        {CheckFriends, "plugins/lua/src/a.h", "class A { friend class Panel; };", "a friend of Panel"},
        {CheckFeatureNames, "tools/xge/a.cpp", "#include <xg/ui.h>", "includes plugins/ui/include/xg/ui.h"},
        {CheckFeatureNames, "engine/app/src/a.cpp", "#include <xg/ui.generated.h>", "includes plugins/ui/"},
        {CheckFeatureNames, "engine/app/src/a.cpp", "#include <xge_plugin_ui_types.generated.h>",
         "names xge_plugin_ui"},
        {CheckFeatureNames, "engine/app/src/a.cpp", "xg::Button* button;", "uses Button, a type of plugins/ui"},
        {CheckFeatureNames, "engine/app/src/a.cpp", "Find(\"xg::Button\");", "uses Button, a type of plugins/ui"},
        {CheckFeatureNames, "engine/app/src/a.cpp", "void StepPhysics();", "names StepPhysics"},
        {CheckFeatureNames, "engine/app/src/a.cpp", "void DrawUI();", "names DrawUI"},
        {CheckFeatureNames, "engine/app/src/a.cpp", "void UIStep();", "names UIStep"},
        {CheckFeatureNames, "engine/app/src/a.cpp", "xg_audio_update();", "names xg_audio_update"},
        {CheckFeatureNames, "tools/xge/a.cpp", "Load(\"net\");", "names net"},
        {CheckFeatureNames, "engine/reflect/src/a.cpp", "ActorID actor; int particles;", "names particles"},
    };
    for (const auto& row : rows) {
        INFO(std::string(row.text));
        CHECK(row.check(With(row.path, row.text)).find(row.breach) != std::string::npos);
        CHECK(row.check(With("engine/base/src/empty.cpp", "")) == "");
    }
}

TEST_CASE("comments and literals are not code") {
    const char* text = "// #include <vector>\n/* std::string */ auto s = \"std::map\", r = R\"x(\" std::set )x\";";
    CHECK(CheckPublicHeaders(With("engine/ecs/include/xg/b.h", text)) == "");
}

TEST_CASE("a word that only contains a feature's name is allowed") {
    CHECK(CheckFeatureNames(With("tools/xge/a.cpp", "Factory factory; Build(dotnet, \".NET\", action);")) == "");
}

TEST_CASE("an exception that excuses nothing is found") {
    CHECK(CheckFeatureExceptions(With("engine/base/src/empty.cpp", "")).find("excuses nothing") != std::string::npos);
}

TEST_CASE("the C functions of plugins' headers count as declared") {
    const std::vector<std::string> expected = {"xg_ui_draw"};
    CHECK(DeclaredFunctions(With("plugins/ui/include/xg/b.h", "XG_API void xg_ui_draw(int size);")) == expected);
}
