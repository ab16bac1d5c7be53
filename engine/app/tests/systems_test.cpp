#include "probe.h"

#include <stdexcept>

using namespace xg;
using namespace fixture;

namespace services {

struct Audio : System {
    XG_DECLARE_BASE_SYSTEM(Audio)
    virtual int Volume() const { return 1; }
};

struct Padding {
    virtual ~Padding() = default;
    int64_t unused = 0;
};

struct LoudAudio : Padding, Audio {
    XG_DECLARE_SYSTEM(LoudAudio, Audio)
    int Volume() const override { return 10; }
};

struct DoubledAudio : Audio {
    XG_DECLARE_SYSTEM(DoubledAudio, Audio)
    XG_INJECT(Audio)
    explicit DoubledAudio(Audio& wrapped) : outer(wrapped) {}
    int Volume() const override { return 2 * outer.Volume(); }
    Audio& outer;
};

/// Logs its construction and destruction.
template <char kName, class... Needs>
struct Noted : System {
    XG_INJECT(Journal, Needs...)
    explicit Noted(Journal& to, Needs&...) : log(to) { log.push_back({'+', kName}); }
    ~Noted() override { log.push_back({'-', kName}); }
    Journal& log;
};

struct Disk : Noted<'d'> {
    XG_DECLARE_BASE_SYSTEM(Disk)
    using Noted::Noted;
};
struct Cache : Noted<'c', Disk> {
    XG_DECLARE_BASE_SYSTEM(Cache)
    using Noted::Noted;
};
struct Level : Noted<'l', Cache> {
    XG_DECLARE_BASE_SYSTEM(Level)
    using Noted::Noted;
};

struct Hen;
struct Egg : Noted<'e', Hen> {
    XG_DECLARE_BASE_SYSTEM(Egg)
    using Noted::Noted;
};
struct Hen : Noted<'h', Egg> {
    XG_DECLARE_BASE_SYSTEM(Hen)
    using Noted::Noted;
};

struct Faulty : System {
    XG_DECLARE_BASE_SYSTEM(Faulty)
    Faulty() { throw std::runtime_error("no device"); }
};

struct SoundFactory {
    XG_INJECT(Audio, Journal)
    SoundFactory(Audio& audio, Journal&) : volume(audio.Volume()) {}
    int volume;
};

} // namespace services

using namespace services;

namespace {

template <class... Systems>
Probe::Hooks Registering() {
    return {[](Probe& self) -> Result<> {
        Result<> status;
        (void)((status = self.Scripts().RegisterSystem<Systems>(&self)) && ...);
        return status;
    }};
}

} // namespace

TEST_CASE("the closest ancestor's system wins, and nothing is global") {
    ScriptEngine engine, other;
    const ScriptId a = AddProbe(engine, "a"), b = AddProbe(engine, "b");
    const ScriptId inner = AddProbe(engine, "inner", {}, {a});
    const ScriptId leaf = AddProbe(engine, "leaf", {}, {inner});
    REQUIRE_OK(engine.RegisterSystem(a, new Audio));
    CHECK(engine.GetSystem<Audio>(leaf)->Volume() == 1);
    CHECK(engine.GetSystem<Audio>(b) == nullptr);
    CHECK(engine.GetSystem<Audio>(ScriptId::Root) == nullptr);
    CHECK(other.GetSystem<Audio>(AddProbe(other, "a")) == nullptr);

    REQUIRE_OK(engine.RegisterSystem(inner, new LoudAudio));
    CHECK(engine.GetSystem<Audio>(leaf)->Volume() == 10);
    CHECK(engine.GetSystem<Audio>(a)->Volume() == 1);
    CHECK_ERROR(engine.RegisterSystem(inner, new Audio), Code::AlreadyExists, "/a/inner already has a services::Audio");
    CHECK_ERROR(engine.RegisterSystem(ScriptId::None, new Audio), Code::InvalidHandle, "no module");

    REQUIRE_OK(engine.Move(leaf, b));
    CHECK(engine.GetSystem<Audio>(leaf) == nullptr);
    REQUIRE_OK(engine.Move(leaf, inner));
    REQUIRE_OK(engine.RegisterSystem<DoubledAudio>(leaf));
    CHECK(engine.GetSystem<Audio>(leaf)->Volume() == 20);
}

TEST_CASE("systems are built in the order of their needs, and die in reverse with their module") {
    Journal log;
    ScriptEngine engine;
    REQUIRE_OK(engine.ShareSystem(ScriptId::Root, log));
    Probe::Hooks hooks = Registering<Level, Disk, Cache>();
    hooks.shutdown = [&](Probe& self) { log.push_back(self.GetSystem<Level>() ? "shutdown" : "too late"); };
    const ScriptId level = AddProbe(engine, "level", hooks);
    AddProbe(engine, "room", Registering<Cache>(), {level});
    CHECK(Take(log) == "+d +c +l +c");
    REQUIRE_OK(engine.Remove(level));
    CHECK(Take(log) == "-c shutdown -l -c -d");
}

TEST_CASE("a missing service, a cycle or a throwing constructor shows the chain") {
    const test::LogCapture quiet;
    Journal log;
    ScriptEngine engine;
    REQUIRE_OK(engine.ShareSystem(ScriptId::Root, log));

    const ScriptId lacking = AddProbe(engine, "lacking", Registering<Level, Cache>());
    CHECK(!engine.IsEnabled(lacking));
    CHECK_ERROR(engine.Tick(1), Code::NotFound,
                "scope of /lacking: services::Level -> services::Cache -> services::Disk");
    AddProbe(engine, "circular", Registering<Egg, Hen>());
    CHECK_ERROR(engine.Tick(1), Code::Cycle, "services::Egg -> services::Hen -> services::Egg");

    const ScriptId running = AddProbe(engine, "running");
    CHECK_ERROR(engine.RegisterSystem<Faulty>(running), Code::Failed, "constructing services::Faulty");
    CHECK_ERROR(engine.RegisterSystem<Cache>(running), Code::NotFound, "services::Cache -> services::Disk");
    REQUIRE_OK(engine.RegisterSystem<Disk>(running));
    REQUIRE_OK(engine.RegisterSystem<Cache>(running));
    CHECK(Take(log) == "+d +c");
}

TEST_CASE("a factory gets what it names from its scope") {
    Journal log;
    ScriptEngine engine;
    const ScriptId module = AddProbe(engine, "m", Registering<LoudAudio>());
    CHECK_ERROR(engine.Make<SoundFactory>(module), Code::NotFound, "services::SoundFactory -> std::vector");
    REQUIRE_OK(engine.ShareSystem(ScriptId::Root, log));
    CHECK(UNWRAP(engine.Make<SoundFactory>(module)).volume == 10);
}

TEST_CASE("a module cannot be moved out of the scope of a system that it holds") {
    const test::LogCapture quiet;
    ScriptEngine engine;
    const ScriptId owner = AddProbe(engine, "owner", Registering<Audio>()), elsewhere = AddProbe(engine, "elsewhere");
    const ScriptId inside = AddProbe(engine, "inside", {}, {owner});
    const Audio* audio = nullptr;
    const ScriptId user = AddProbe(engine, "user", {[&](Probe& self) { return self.Require(audio); }}, {owner});
    REQUIRE(audio);
    REQUIRE_OK(engine.Move(user, inside));
    CHECK_ERROR(engine.Move(inside, elsewhere), Code::InvalidState,
                "/owner/inside/user holds the services::Audio of /owner");
    REQUIRE_OK(engine.Move(owner, elsewhere));
}
