// Plays a game that has nothing but the plugin, whose library is the first argument.
#include <starter/starter.h>
#include <xg/ecs/entities.h>
#include <xg/runtime/engine.h>
#include <xg/scene/components.h>

#include <cstdio>

namespace {

xg::Result<> Test(xg::StringView library) {
    const xg::ProjectConfig config{.plugins = {library}, .settings = {{"starter", R"({"speed": 2})"}}};
    const xg::RunOptions options{.renderer = "none", .headless = true, .discardSaves = true};
    XG_TRY_ASSIGN(xg::Engine engine, xg::Engine::Create({.config = &config, .options = options}));
    auto& entities = *engine.Scripts().GetSystem<xg::ecs::Entities>(xg::ScriptId::Root);
    const xg::Entity top = entities.Create(xg::Transform{}, Starter::Spin{});

    const auto expectAfterHalfASecond = [&](xg::Vec3 expected) -> xg::Result<> {
        for (int tick = 0; tick < 30; ++tick) XG_TRY(engine.Tick());
        const xg::Vec3 facing = entities.Get<xg::Transform>(top)->rotation * xg::kForward;
        if (xg::Distance(facing, expected) < 0.001f) return {};
        return xg::Fail(xg::Code::Failed, "it faces {}, {}, {}", facing.x, facing.y, facing.z);
    };
    XG_TRY(expectAfterHalfASecond(-xg::kRight)); // a quarter of a turn
    engine.Scripts().GetSystem<Starter::Motor>(xg::ScriptId::Root)->Reverse();
    return expectAfterHalfASecond(xg::kForward);
}

} // namespace

int main(int argc, char** argv) {
    const xg::Result<> result = Test(argc > 1 ? argv[1] : "starter");
    std::puts(result ? "passed" : xg::String(result.Message()).c_str());
    return result ? 0 : 1;
}
