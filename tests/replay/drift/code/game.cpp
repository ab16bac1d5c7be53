#include "game.h"

#include <xg/base/log.h>
#include <xg/platform/system.h>
#include <xg/scene/components.h>

#include <cstdlib>

namespace drift {

using namespace xg;

/// Not reflected, so it is recorded as its bytes.
struct Chime {
    uint32_t pitch;
};

struct Move {
    void Update(ecs::Query<Transform, const Drifter>& drifters) {
        drifters.ForEach([](Transform& place, const Drifter& drifter) { place.position += drifter.velocity; });
    }
};

struct Spin {
    void Update(ecs::Query<Drifter>& drifters) {
        drifters.ForEach([](Drifter& drifter) { drifter.velocity.y = -drifter.velocity.y; });
    }
};

struct Smoulder {
    void Update(ecs::Query<Ember>& embers) {
        static float hidden = 0;
        embers.ForEach([](Ember& ember) { ember.heat = ++hidden; });
    }
};

void Pet::Update(float) {
    if (++age % 7 == 0) Send(Parcel{GetRandom().Next()}, Route::ToParent());
    if (GetRandom().Chance(0.02f)) Scripts().Remove(this);
}

Result<> Game::Init(ScriptEngine*) {
    XG_TRY(Require(engine, timeline, actions, input, entities));
    On<Parcel>([this](const Parcel& parcel) {
        Mix(parcel.number);
        ++parcels;
    });
    On<Chime>([this](const Chime& chime) { Mix(chime.pitch); });
    entities->Create(Ember{});
    return AddSystems<Move>();
}

void Game::Update(float) {
    Random& random = GetRandom();
    Mix(actions->IsDown("jump") + 2 * engine->Options().headless + uint64_t(input->screenSize.x));
    if (random.Chance(0.2f))
        entities->Create(Transform{}, Drifter{random.Direction(), GetSystem<Pools>()->Intern(Format("{}", mixed))});
    entities->ForEach<ecs::With<Drifter>>([&](Entity entity) {
        if (random.Chance(0.02f)) entities->Destroy(entity);
    });
    if (random.Chance(0.05f)) (void)AddChild<Pet>();

    if (input->WasPressed(Key::F5)) (void)engine->SaveGame(Format("{}/quick.save", engine->Folder()));
    if (input->WasPressed(Key::F9)) (void)engine->LoadGame(Format("{}/quick.save", engine->Folder()));
    if (input->WasPressed(Key::R)) (void)timeline->Rewind(0.5f);
    if (input->WasPressed(Key::B)) (void)actions->Rebind("jump", "J");
    if (input->WasPressed(Key::Q)) engine->Quit();
    if (input->WasPressed(Key::C)) Mix(*timeline->FromOutside("clock", NowNanoseconds));
}

/// What it sends, and when, differs in every run.
struct Courier : ScriptModule {
    XG_DISPATCH_GROUP(Async)

    void Update(float) override {
        Send(Parcel{NowNanoseconds()}, Route::ToParent());
        Send(Chime{static_cast<uint32_t>(NowNanoseconds())}, Route::ToParent());
        if (++turns % 10 == 0)
            Defer([this] { GetSystem<ecs::Entities>()->Create(Ember{float(NowNanoseconds() % 999)}); });
    }
    uint32_t turns = 0;
};

struct Bot : ScriptModule {
    void Update(float) override { GetSystem<InputQueue>()->Hold(Key::Space, GetRandom().Chance(0.5f)); }
};

Result<> Fault::Init(ScriptEngine*) {
    if (how == "static") return AddSystems<Spin, Smoulder>();
    if (how == "init") total = NowNanoseconds();
    if (how == "observer")
        embers = ecs::Observer<Ember>(*GetSystem<ecs::World>(), ecs::Events::Added,
                                      [this](const ecs::Changes& changes) { total += changes.added.size(); });
    return On<Chime>([this, heard = uint64_t{0}](const Chime&) mutable { total = ++heard; });
}

XG_NOINLINE void WriteThroughNull() {
    static int* volatile nowhere = nullptr;
    *nowhere = 1;
}

XG_NOINLINE int Descend(int depth) {
    const volatile int here = depth;
    return depth < 0 ? 0 : Descend(depth + 1) + here;
}

void Fault::Update(float) {
    if (Scripts().TickCount() < at) return;
    if (how == "closure") Send(Chime{}, Route::Direct(Id()));
    if (how == "threads") total = GetSystem<WorkerPoolRef>()->ThreadCount();
    if (how == "environment" && !GetEnvironment("DRIFT_SPOIL").empty())
        GetSystem<ecs::Entities>()->ForEach([](Ember& ember) { ember.heat = 7; });
    if (how == "unreflected") GetSystem<ecs::Entities>()->Create(Chime{});
    if (how == "null") WriteThroughNull();
    if (how == "overflow") total = Descend(0);
    if (how == "abort") std::abort();
    if (how == "hang") {
        LogInfo("hanging");
        SleepSeconds(600);
    }
}

} // namespace drift

XG_GAME(drift::Game, drift::Pet, drift::Courier, drift::Bot, drift::Fault)
