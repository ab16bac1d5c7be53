#include "probe.h"

#include <xg/gameplay/actions.h>
#include <xg/gameplay/ui.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/timeline.h>
#include <xg/scene/components.h>

using namespace xg;
using namespace fixture;

namespace {

struct LargeProject : test::TempDir {
    Result<Engine> Open(const std::string& json) const {
        Write("project.json", json);
        return Engine::Create({.folder = Path(), .options = {.renderer = "none", .headless = true, .threads = 1}});
    }
};

} // namespace

TEST_CASE("a delivery has at most 1,024 rounds") {
    const test::LogCapture log;
    ScriptEngine engine;
    const ScriptId echo = AddProbe(engine, "echo", OnPing([](Probe& self, const Ping& ping, Delivery&) {
                                       if (ping.value > 1) self.Send(Ping{ping.value - 1}, Route::Direct(&self));
                                   }));
    engine.Send(Ping{1024}, Route::Direct(echo));
    REQUIRE_OK(engine.Tick(1));
    engine.Send(Ping{1025}, Route::Direct(echo));
    CHECK_ERROR(engine.Tick(1), Code::Cycle, "an endless message loop was stopped after 1024 rounds");
}

TEST_CASE("a delivery carries at most eight full queues") {
    const test::LogCapture log;
    ScriptEngine engine({.queueBytes = 4800});
    const ScriptId echo =
        AddProbe(engine, "echo",
                 OnPing([](Probe& self, const Ping& ping, Delivery&) { self.Send(ping, Route::Direct(&self)); }));
    // Each takes 48 bytes, so these are half a queue.
    for (int count = 0; count < 50; ++count) engine.Send(Ping{}, Route::Direct(echo));
    CHECK_ERROR(engine.Tick(1), Code::Cycle, "stopped after 16 rounds");
}

TEST_CASE("at most 2,048 message types have codecs") {
    CodecRegistry codecs;
    const auto add = [&](int index) {
        return codecs.RegisterEncoder(Format("T{}", index), [](const void*, Array<uint8_t>*) { return Code::Ok; });
    };
    for (int index = 0; index < 2048; ++index) REQUIRE_OK(add(index));
    CHECK_ERROR(add(2048), Code::LimitExceeded, "more than 2048 message types");
}

TEST_CASE("a UI element more than 64 below its root does not show") {
    ecs::World world;
    ecs::Entities entities(world.Id());
    Entity deepest = entities.Create(UiElement{});
    for (int depth = 0; depth < 64; ++depth) deepest = entities.Create(UiElement{}, Parent{deepest});
    const Entity past = entities.Create(UiElement{}, Parent{deepest});
    REQUIRE_OK(FindUiRect(world, {640, 360}, deepest));
    CHECK_ERROR(FindUiRect(world, {640, 360}, past), Code::NotFound, "is not a UI element that shows");
}

TEST_CASE("actions are bound for at most 8 players") {
    const Input input;
    REQUIRE_OK(Actions::Create({.actions = {{"fire", {"Space"}, 7}}}, input));
    CHECK_ERROR(Actions::Create({.actions = {{"fire", {"Space"}, 8}}}, input), Code::InvalidArgument,
                "the players are 0 to 7");
}

TEST_CASE_FIXTURE(LargeProject, "project.json is at most 16 MiB, and its settings have ranges") {
    CHECK_ERROR(Open("{}" + std::string((16 << 20) - 1, ' ')), Code::LimitExceeded, "is larger than 16777216 bytes");
    const std::pair<const char*, const char*> cases[] = {
        {R"({"tickRate": 1001})", "1 to 1000"},
        {R"({"maxCatchUp": 1001})", "1 to 1000"},
        {R"({"rewind": {"seconds": 3601}})", "0 to 3600"},
        {R"({"rewind": {"megabytes": 65537}})", "1 to 65536"},
        {R"({"physics": {"maxBodies": 4000001}})", "1 to 4000000"},
        {R"({"physics": {"passThrough": [{"a": 32}]}})", "0 to 31"},
        {R"({"audio": {"voices": 257}})", "1 to 256"},
        {R"({"network": {"maxPlayers": 1025}})", "1 to 1024"},
        {R"({"network": {"bytesPerSecond": 2000001}})", "1000 to 2000000"}};
    for (const auto& [json, range] : cases)
        CHECK_ERROR(Open(json), Code::InvalidData, Format("is outside the range {}", range));
}

TEST_CASE_FIXTURE(LargeProject, "a state larger than rewind.megabytes cannot be rewound") {
    Engine engine = UNWRAP(Open(R"({"rewind": {"megabytes": 1}})"));
    Random random{1}; // so that it does not compress
    engine.Scripts().GetSystem<ecs::Entities>(ScriptId::Root)->CreateEach(50'000, [&](uint32_t, UiElement& element) {
        element = {.anchor = {random.Between(0, 1), random.Between(0, 1)},
                   .offset = {random.Between(0, 1), random.Between(0, 1)},
                   .size = {random.Between(0, 1), random.Between(0, 1)},
                   .visible = false};
    });
    for (int tick = 0; tick < 2; ++tick) REQUIRE_OK(engine.Tick());
    CHECK_ERROR(engine.Scripts().GetSystem<Timeline>(ScriptId::Root)->Rewind(1), Code::LimitExceeded,
                "one snapshot is more than rewind.megabytes");
}

TEST_CASE("the determinism check runs at most 100,000,000 ticks") {
    const EngineDesc desc{.options = {.ticks = 100'000'001}};
    uint64_t ticks = 0;
    String finding;
    CHECK_ERROR(Check(xg_engine_check_determinism(&desc, &ticks, &finding)), Code::InvalidArgument,
                "the check runs at most 100000000 ticks");
}
