// Entities that are made inside a query, and given to the engine's systems before it ends.
#include "fixture.h"

namespace {

/// `inQuery` runs inside a query, and `after` once it has ended.
void RunAroundQuery(const std::string& inQuery, const std::string& after) {
    Project project(R"(
        local entities, Spawner, Main = xg.entities, xg.Component("Spawner"), xg.Module("Main")
        local function At(x) return entities:Create(xg.Transform { position = { x, 0, 0 } }) end
        function Main:Init()
            local world, old, a, b, c = self:Require(xg.World), At(1)
            entities:Create(Spawner)
            entities:Query(Spawner):Each(function() )" +
                    inQuery + " end) " + after + " print('ran') end");
    project.Play(0);
    CHECK_LOGGED(project, "ran");
    CHECK_MESSAGE(!project.Logged("skipped"), project.Log());
}

} // namespace

TEST_CASE("PlayAnimation waits for a new entity, and keeps the Animator that it was made with") {
    RunAroundQuery(R"(
        a, b, c = At(0), entities:Create(xg.Animator { rootNode = "hips" }), At(0)
        world:PlayAnimation(a, "run")
        world:PlayAnimation(b, "walk")
        entities:Destroy(c)
        world:PlayAnimation(c, "fall"))",
                   R"(
        local animator = entities:Get(b, xg.Animator)
        assert(entities:Get(a, xg.Animator).now.clip == "run")
        assert(animator.now.clip == "walk" and animator.rootNode == "hips")
        fails("is dead", function() world:PlayAnimation(c, "run") end))");
}

TEST_CASE("a new entity can be a child or a parent") {
    RunAroundQuery(R"(
        a, b, c = At(10), At(100), At(1000)
        world:SetParent(a, b, "World")
        world:SetParent(old, a)
        world:SetParent(c, old))",
                   R"(
        assert(world:Children(b)[1] == a and world:Children(a)[1] == old and world:Children(old)[1] == c)
        assert(entities:Get(a, xg.Transform).position.x == -90))");
}

TEST_CASE("DestroyRecursive reaches new entities") {
    RunAroundQuery(R"(
        a, b, c = At(0), At(0), At(0)
        world:SetParent(b, a)
        world:SetParent(c, old)
        world:DestroyRecursive(a)
        world:DestroyRecursive(old))",
                   "assert(entities:Count() == 1)");
}

TEST_CASE("an actor that joins two graphs gets one entity") {
    RunAroundQuery(R"(
        a = self:Require(xg.ActorRegistry):Create()
        self:Require(xg.TransformGraph):Add(a)
        self:Require(xg.RenderGraph):Add(a)
        fails("added inside a query", function() self:Require(xg.MetadataGraph):AddTag(a, "new") end))",
                   R"(
        assert(self:Require(xg.TransformGraph):Contains(a) and self:Require(xg.RenderGraph):Contains(a))
        assert(entities:Count() == 3))");
}

TEST_CASE("a call that reads a new entity says why it cannot") {
    RunAroundQuery(R"(
        a = At(0)
        fails("was made inside a query", function() world:Children(a) end)
        fails("was made inside a query", function() self:Require(xg.Scenes):FindInInstance(a, "hand") end)
        fails("was made inside a query", function() world:WorldMatrix(a) end))",
                   "assert(#world:Children(a) == 0)");
}
