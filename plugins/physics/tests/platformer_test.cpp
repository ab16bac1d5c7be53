// Physics, animation, input and sound together, on a real game's models.
#include "test.h"

#include <xg/assets/library.h>
#include <xg/audio.h>
#include <xg/gameplay.h>
#include <xg/physics/graph.h>
#include <xg/render/spawn_model.h>
#include <xg/runtime/engine.h>

using namespace xg;

namespace {

class Course : public ScriptModule {
public:
    Result<> Init(ScriptEngine*) override {
        XG_TRY(Require(world, entities, physics, keys));
        for (const Vec3 place : {Vec3{0, 0, 0}, Vec3{4, 0.5f, 0}, Vec3{8, 1, 0}}) {
            XG_TRY(SpawnModel(*world, "models/platform-medium.glb", {.transform = {place}}));
            entities->ForEach<ecs::Without<Collider>>([&](Entity part, const MeshRenderer& looks) {
                entities->Add(part, Collider{.shape = Shape::Mesh, .mesh = looks.mesh});
            });
        }
        XG_TRY_ASSIGN(coin, SpawnModel(*world, "models/coin.glb", {.transform = {{8.5f, 1.8f, 0}}}));
        entities->Add(coin, Collider{.shape = Shape::Sphere, .radius = 0.3f, .trigger = true});
        XG_TRY_ASSIGN(hero, SpawnModel(*world, "models/character.glb", {.transform = {{-1, 1, 0}}}));
        entities->Add(hero, Character{.radius = 0.3f, .height = 1});
        entities->Add(hero, Animator{.now = {.clip = world->Get<Pools>().Intern("walk")}});
        XG_TRY_ASSIGN(Audio opened,
                      Audio::Create(*world, {test::CorpusDir() + "/platformer-kit", AudioOutput::Offline}));
        world->Emplace<Audio>(std::move(opened));
        return {};
    }

    void Update(float) override {
        Character& character = *entities->Get<Character>(hero);
        const Vec3 feet = entities->Get<const Transform>(hero)->position;
        character.move = kRight * 3 * keys->Axis(Key::A, Key::D);
        const bool atEdge = character.grounded && !physics->CastRay(feet + Vec3{0.4f, 0.5f, 0}, -kUp, {.ignore = hero});
        if (atEdge) {
            character.jump = 5;
            ++jumps;
        }
        for (const Contact& contact : physics->Contacts()) {
            if (contact.kind != ContactKind::Began || contact.Other(hero) != coin) continue;
            world->Find<Audio>()->PlayAt("sounds/coin.ogg", feet);
            (void)DestroyRecursive(*world, coin);
        }
    }

    Entity hero, coin;
    int jumps = 0;
    ecs::World* world = nullptr;
    ecs::Entities* entities = nullptr;
    Physics* physics = nullptr;
    const Input* keys = nullptr;
};

Engine Start(const std::string& folder) {
    const ProjectConfig config{.settings = {{"physics", R"({"enabled": true, "maxBodies": 64})"}}};
    return UNWRAP(Engine::Create(
        {.folder = folder, .assets = "", .config = &config, .options = {.renderer = "none", .headless = true}}));
}

float Loudness(Audio& audio) {
    std::vector<float> samples(9600);
    REQUIRE_OK(audio.Mix(samples));
    float peak = 0;
    for (const float sample : samples) peak = Max(peak, Abs(sample));
    return peak;
}

} // namespace

TEST_CASE("an animated character walks across platforms to a coin, which rings") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    Engine engine = Start(test::CorpusDir() + "/platformer-kit");
    ScriptEngine scripts = engine.Scripts();
    Course& course = *scripts.Get<Course>(UNWRAP(scripts.Add<Course>()));
    REQUIRE(scripts.ErrorCount() == 0);
    Audio& audio = *course.world->Find<Audio>();
    Entity leg;
    course.entities->ForEach([&](Entity node, const Name& name) {
        if (course.world->Get<Pools>().Read(name.text) == "leg-left") leg = node;
    });
    REQUIRE(leg);

    scripts.GetSystem<InputQueue>(ScriptId::Root)->Hold(Key::D);
    Box legSwing;
    for (int tick = 0; tick < 400 && course.entities->IsAlive(course.coin); ++tick) {
        if (tick % 50 == 0) CHECK(Loudness(audio) < 1e-4f);
        REQUIRE_OK(engine.Tick());
        legSwing = Merge(legSwing, course.entities->Get<const Transform>(leg)->rotation * kUp);
    }
    CHECK_FALSE(course.entities->IsAlive(course.coin));
    CHECK(course.jumps == 2);
    CHECK(legSwing.HalfSize().z > 0.3f);
    CHECK(Loudness(audio) > 0.02f);
}

TEST_CASE("the Physics graph is a view of an actor's body, which goes with the actor") {
    const test::TempDir folder;
    Engine engine = Start(folder.Path());
    const ScriptEngine scripts = engine.Scripts();
    auto& actors = *scripts.GetSystem<ActorRegistry>(ScriptId::Root);
    auto& transforms = *scripts.GetSystem<TransformGraph>(ScriptId::Root);
    auto& bodies = *scripts.GetSystem<PhysicsGraph>(ScriptId::Root);
    const ActorID ball = actors.Create();
    REQUIRE_OK(transforms.Add(ball));
    REQUIRE_OK(bodies.Add(ball, {.shape = Shape::Sphere}, {}));
    for (int tick = 0; tick < 60; ++tick) REQUIRE_OK(engine.Tick());
    CHECK(transforms.Read(ball)->position.y == doctest::Approx(-4.9).epsilon(0.03));
    CHECK(bodies.CastRay({}, kUp * -10) == ball);

    scripts.GetSystem<ecs::World>(ScriptId::Root)->Get<TimeScale>().value = 0;
    const Vec3 velocity = bodies.BodyOf(ball)->velocity;
    REQUIRE_OK(engine.Tick());
    CHECK(bodies.BodyOf(ball)->velocity == velocity);

    scripts.GetSystem<ecs::World>(ScriptId::Root)->Get<TimeScale>().value = 1;
    actors.Destroy(ball);
    REQUIRE_OK(engine.Tick());
    CHECK_FALSE(scripts.GetSystem<Physics>(ScriptId::Root)->CastRay({}, kUp * -10));
}
