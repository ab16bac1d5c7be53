#include "fixture.h"

#include <xg/runtime/timeline.h>

using namespace xg;

namespace {

/// Main changes the world at random. Mirror, which runs late, keeps a copy from its observer alone and compares the
/// two.
const std::string kMirror = R"(
    local Heat = xg.Component('Heat', { value = 0 })
    local all = xg.entities:Query(xg.Read(Heat))
    local Mirror = xg.Module('Mirror', {}, { group = 'LateUpdate' })
    local Main = xg.Module('Main', { steps = 0, checkedAt = 0 })

    function Main:Init() self:AddChild(Mirror) end
    function Main:Update()
        for _ = 1, 10 do
            local live, choice = all:Entities(), math.random(5)
            local entity = #live > 0 and live[math.random(#live)]
            self.steps = self.steps + 1
            if not entity or choice <= 2 then xg.entities:Create(Heat { value = self.steps })
            elseif choice == 3 then xg.entities:Destroy(entity)
            elseif choice == 4 then xg.entities:Remove(entity, Heat)
            else xg.entities:Get(entity, Heat).value = self.steps end
        end
    end

    function Mirror:Init() self.observer, self.copy = self:Observe(Heat), {} end
    function Mirror:Update()
        local changes, count = self.observer:Poll(), 0
        for _, entity in ipairs(changes.removed) do self.copy[entity] = nil end
        for _, entities in ipairs { changes.added, changes.changed } do
            for _, entity in ipairs(entities) do self.copy[entity] = xg.entities:Get(entity, Heat).value end
        end
        for _ in pairs(self.copy) do count = count + 1 end
        assert(count == all:Count())
        all:Each(function(heat, entity) assert(self.copy[entity] == heat.value) end)
        local main = self:GetModule('..')
        main.checkedAt = main.steps
    end)";

} // namespace

TEST_CASE("an observer gives the net effect of the events that it asks for") {
    RunLua("local Heat = xg.Component('Heat', { value = 0 })", R"(
        local function Sizes(observer)
            local changes = observer:Poll()
            return ('%d %d %d'):format(#changes.removed, #changes.added, #changes.changed)
        end
        local old = xg.entities:Create(Heat)
        local all, losses, lives = self:Observe(Heat), self:Observe('Heat', 'Removed'), self:ObserveEntities()
        assert(all:Poll().added[1] == old and Sizes(losses) == '0 0 0' and #lives:Poll().added == xg.entities:Count())

        xg.entities:Destroy(xg.entities:Create(Heat))
        assert(xg.entities:Get(old, Heat).value == 0 and Sizes(all) == '0 0 0' and Sizes(lives) == '0 0 0')
        xg.entities:Get(old, Heat).value = 1
        assert(Sizes(all) == '0 0 1' and Sizes(losses) == '0 0 0')
        xg.entities:Remove(old, Heat)
        xg.entities:Add(old, Heat)
        assert(Sizes(all) == '1 1 0' and Sizes(losses) == '1 0 0')
        xg.entities:Destroy(old)
        assert(lives:Poll().removed[1] == old)

        fails('not "added"', function() self:Observe(Heat, 'added') end)
        fails('with a colon', function() all.Poll() end))");
}

TEST_CASE("an observer ends with its module") {
    Project project(R"(
        local kept
        local Brief = xg.Module('Brief')
        function Brief:Init() kept = self:ObserveEntities() self:Remove() end
        local Main = xg.Module('Main')
        function Main:Init() self:AddChild(Brief) end
        function Main:Update() fails('ended with the module', function() kept:Poll() end) print('ran') end)");
    project.Play();
    CHECK_LOGGED(project, "ran");
}

TEST_CASE("a copy kept by an observer stays right through a load, a rewind and a reload") {
    Project project(kMirror, "{}", R"("rewind": {"seconds": 5},)");
    const auto playAndCheck = [&](int expectedSteps) {
        project.Play(5);
        CHECK(project.Field<int32_t>("checkedAt") == expectedSteps);
        CHECK_MESSAGE(project.engine->Scripts().ErrorCount() == 0, project.Log());
    };
    playAndCheck(50);
    const std::string save = project.folder / "game.save";
    REQUIRE_OK(project.engine->SaveGame(save));
    playAndCheck(100);
    const uint64_t hash = UNWRAP(project.engine->StateHash());

    REQUIRE_OK(Timeline(project.engine->Id()).Seek(5));
    playAndCheck(100);
    CHECK(UNWRAP(project.engine->StateHash()) == hash);

    REQUIRE_OK(project.engine->LoadGame(save));
    playAndCheck(100);
    CHECK(UNWRAP(project.engine->StateHash()) == hash);

    std::string wider = kMirror;
    wider.insert(wider.find("value = 0"), "peak = 1.0, ");
    project.Write(wider);
    REQUIRE_OK(project.engine->Reload("lua"));
    playAndCheck(150);
}
