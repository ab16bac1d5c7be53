#include "fixture.h"
#include "wide.h"

using namespace xg;

namespace {

const std::string kMakers = R"(
    local function Many(count, make)
        local all = {}
        for index = 1, count do
            local value, key = make(index)
            all[key or index] = value
        end
        return all
    end
    local function Parameters(count) return Many(count, function(index) return "p" .. index .. ": int32" end) end
    local function Fields(count) return Many(count, function(index) return 0, "f" .. index end) end
    local function System(name, methods)
        local system = xg.System(name, {}, methods)
        for method in pairs(methods) do system[method] = function() end end
    end
    local function Methods(count) return Many(count, function(index) return {}, "M" .. index end) end
)";

void CheckRefused(const std::string& script, StringView cause) {
    const Result<> opened = Project(script).Open();
    CHECK_MESSAGE((!opened && opened.Message().Contains(cause)), opened.Message());
}

} // namespace

TEST_CASE("a script is at most 16 MiB") {
    CheckRefused(std::string((16 << 20) + 1, ' '), "scripts/main.lua:1: a script may be at most 16777216 bytes");
}

TEST_CASE("a type has at most 128 methods, of 16 parameters") {
    RunLua(kMakers + "System('A', Methods(128)) System('B', { Go = Parameters(16) })", "");
    CheckRefused(kMakers + "System('A', Methods(129))", "A has more than 128 methods");
    CheckRefused(kMakers + "System('B', { Go = Parameters(17) })", "B.Go: a method takes at most 16 parameters");
}

TEST_CASE("a C++ method with more than 16 parameters is not there") {
    const Project project(R"(
        local wide = xg.Type("native.Wide")()
        assert(wide:Sixteen(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16) == 17)
        wide:Seventeen())");
    const GameLibrary game{.forEachReflectedType = [](FunctionRef<void(const TypeInfo*)> visit) {
        (void)detail::TypeVisitor{visit}.Add<native::Wide>(0);
    }};
    const Result<Engine> opened = Engine::Create(
        {.folder = project.folder.Path(), .game = &game, .options = {.renderer = "none", .headless = true}});
    CHECK_MESSAGE(opened.Message().Contains(R"(native.Wide has no "Seventeen")"), opened.Message());
}

TEST_CASE("the name of an array type is at most 256 bytes") {
    CheckRefused("xg.Struct('A', { a = xg.Field { type = 'int32' .. ('[]'):rep(126) } })",
                 "A.a: the name of a type may be at most 256 bytes");
}

TEST_CASE("a query has at most 127 terms, and EachValues passes 128 values") {
    RunLua(kMakers + R"(
        local tags = Many(128, function(index) return xg.Component("Tag" .. index) end)
        local Wide, Wider = xg.Component("Wide", Fields(128)), xg.Component("Wider", Fields(129)))",
           R"(
        assert(xg.entities:Query(table.unpack(tags, 1, 127)):Count() == 0)
        fails("from 1 to 127 terms", function() xg.entities:Query(table.unpack(tags)) end)
        xg.entities:Create(Wide)
        local passed = 0
        xg.entities:Query(xg.Read(Wide)):EachValues(function(...) passed = select("#", ...) end)
        assert(passed >= 128)
        fails("cannot pass more than 128 values", function() xg.entities:Query(Wider):EachValues(print) end))");
}

TEST_CASE("an array holds at most 256 MiB") {
    RunLua(kMakers + R"(
        local Row = xg.Struct("Row", Fields(256))
        local Holder = xg.Struct("Holder", { rows = xg.Field { type = "Row[]" } }))",
           R"(
        local rows = {}
        for index = 1, (256 << 10) + 1 do rows[index] = true end
        fails("an array may hold at most 268435456 bytes", function() Holder { rows = rows } end))");
}
