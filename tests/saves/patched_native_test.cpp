// Modules and systems in C++. Variables stand for the defaults that a patch edits.
#include "scripted.h"

using namespace xg;

namespace patched {

int32_t defaultSpeed = 0, defaultRate = 0;

struct Clock : System {
    XG_DECLARE_BASE_SYSTEM(Clock)
    explicit Clock(int32_t firstHour) : hour(firstHour) {}
    int32_t hour;
    int32_t rate = defaultRate;
};

struct Walker : ScriptModule {
    static inline int made = 0;
    explicit Walker(int32_t start = 0) : steps(start) { ++made; }
    int32_t steps;
    int32_t speed = defaultSpeed;
};

struct Note {
    int number;
};

/// Leaves things with the engine that outlast it.
struct Setup : ScriptModule {
    Result<> Init(ScriptEngine* scripts) override {
        XG_TRY(scripts->Codecs().RegisterEncoder<Note>([](const Note&, Array<uint8_t>&) {}));
        return scripts->RegisterSystem(ScriptId::Root, new Clock(6));
    }
};

struct User : ScriptModule {
    static inline bool needsClock = false;
    Result<> Init(ScriptEngine*) override { return needsClock ? Require(clock) : Result<>(); }
    Clock* clock = nullptr;
};

template <class T>
uint32_t OffsetOf(const T& object, const int32_t& member) {
    return static_cast<uint32_t>(reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&object));
}

const TypeDesc* XgDescribe(detail::TypeTag<Clock>) {
    static const Clock sample(0);
    static const StructDesc<Clock> desc(
        {Field<int32_t>("hour", OffsetOf(sample, sample.hour)), Field<int32_t>("rate", OffsetOf(sample, sample.rate))});
    return &desc;
}

const TypeDesc* XgDescribe(detail::TypeTag<Walker>) {
    static const Walker sample;
    static const StructDesc<Walker> desc({Field<int32_t>("steps", OffsetOf(sample, sample.steps)),
                                          Field<int32_t>("speed", OffsetOf(sample, sample.speed))});
    return &desc;
}

} // namespace patched

using namespace patched;

namespace {

struct Native : test::Scripted {
    Native() {
        defaultSpeed = defaultRate = 1;
        User::needsClock = false;
    }

    void Open(std::initializer_list<const char*> types) {
        static constexpr GameLibrary kGame{.forEachModuleType = detail::ForEachScriptType<Walker, Setup, User>};
        ProjectConfig config;
        for (const char* type : types) config.modules.Push({.type = Format("patched::{}", type)});
        engine.reset();
        engine = UNWRAP(Engine::Create(
            {.config = &config, .game = &kGame, .options = {.renderer = "none", .headless = true, .threads = 1}}));
    }
    void Load(std::initializer_list<const char*> types) {
        Open(types);
        REQUIRE_OK(engine->LoadGame(SaveFile()));
        REQUIRE_MESSAGE(engine->Scripts().ErrorCount() == 0, Log());
    }
    template <class T>
    T& Module(StringView path) const {
        T* module = engine->Scripts().Get<T>(At(path));
        REQUIRE(module);
        return *module;
    }
};

} // namespace

TEST_CASE_FIXTURE(Native, "C++ modules and systems take new defaults, and keep what play and constructors gave them") {
    Open({"Setup", "Walker"});
    REQUIRE_OK(engine->Scripts().Add<Walker>(ScriptId::Root, "hired", 40));
    Get<Clock>().hour = 20;
    const int made = Walker::made;
    Save();
    CHECK(Walker::made == made); // no object was made just to learn the defaults

    defaultSpeed = defaultRate = 2;
    Load({"User", "Setup", "Walker"});
    CHECK(Tree() == "User Setup Walker hired");
    CHECK((Module<Walker>("/Walker").speed == 2 && Module<Walker>("/hired").speed == 2));
    CHECK(Module<Walker>("/hired").steps == 40);
    CHECK((Get<Clock>().hour == 20 && Get<Clock>().rate == 2));
    CHECK(LeftOut() == "");
}

TEST_CASE_FIXTURE(Native, "a new module gives the root a system that saved ones now need") {
    Open({"User"});
    REQUIRE_OK(engine->Scripts().Add<User>(ScriptId::Root, "hired"));
    Save();
    User::needsClock = true;
    Load({"Setup", "User"});
    CHECK(Tree() == "Setup User hired");
    CHECK((Module<User>("/User").clock == &Get<Clock>() && Module<User>("/hired").clock == &Get<Clock>()));
}

TEST_CASE_FIXTURE(Native, "the state of a C++ system that no Init registers waits for it") {
    Open({"Walker"});
    REQUIRE_OK(engine->Scripts().RegisterSystem(At("/Walker"), new Clock(23)));
    const uint64_t saved = Hash();
    for (int load = 0; load < 2; ++load) {
        Save();
        Load({"Walker"});
        CHECK(Hash() == saved);
        CHECK_HAS(LeftOut(), "its state returns when it is registered");
    }
    REQUIRE_OK(engine->Scripts().RegisterSystem(At("/Walker"), new Clock(0)));
    CHECK(engine->Scripts().GetSystem<Clock>(At("/Walker"))->hour == 23);
    CHECK(Hash() == saved);
}
