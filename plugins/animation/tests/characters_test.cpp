// Graphs, borrowed clips, IK and root motion, on figures whose right poses are known.
#include "figures.h"

#include <xg/base/replace.h>
#include <xg/math/random.h>

using namespace test;

namespace {

using Turns = std::vector<Quat>;
using Places = std::vector<Vec3>;

Quat AnyTurn(Random& random, float most = kPi) {
    return Quat::FromAxisAngle(Normalize(random.Between(Vec3{-1, -1, -1}, Vec3{1, 1, 1})), random.Between(0.0f, most));
}

Figure Hero() {
    Figure hero = Figure::Person();
    hero.Key("idle", "hips", Places{{0, 1, 0}, {0, 1, 0}});
    hero.Key("walk", "hips", Places{{0, 1, 4}, {0, 1, 4}});
    hero.Key("walk", "arm.l", Turns{Roll(-1), Roll(-1)});
    hero.Key("left", "hips", Places{{-2, 1, 0}, {-2, 1, 0}});
    hero.Key("right", "hips", Places{{2, 1, 0}, {2, 1, 0}});
    hero.Key("fall", "hips", Places{{0, 5, 0}, {0, 5, 0}});
    hero.Key("wave", "arm.l", Turns{Roll(0), Roll(1)});
    hero.Key("wave", "head", Turns{Roll(1), Roll(1)});
    hero.Key("wave", "thigh.l", Turns{Roll(1), Roll(1)});
    hero.Key("wave", "forearm.l", Turns{Roll(1), Roll(1)});
    hero.Key("flinch", "arm.l", Turns{Roll(2), Roll(2.8f)});
    return hero;
}

struct HeroGame : Game {
    explicit HeroGame(const RunOptions& options = {}) {
        folder.Write("assets/hero.animation.json", text);
        Start(options);
        hero = Spawn(Hero());
        Entities().Add(hero, GraphAnimator{.graph = "hero.animation.json"});
    }
    void Set(StringView parameter, float value) { REQUIRE_OK(SetAnimationNumber(World(), hero, parameter, value)); }
    String State(StringView layer = {}) { return UNWRAP(AnimationState(World(), hero, layer)); }

    const std::string text = ReadFile(SourceDir() + "/plugins/animation/tests/graphs/hero.animation.json");
    Entity hero;
};

/// The same body with other axes for each bone, in centimetres under a node that lies on its back.
Figure WithOtherAxes(Figure figure, Random& random) {
    std::vector<Quat> axes;
    const Quat onItsBack = Quat::FromAxisAngle(kRight, -kPi / 2);
    for (ModelNode& node : figure.nodes) {
        const Quat above = node.parent == kNoIndex ? onItsBack : axes[node.parent];
        axes.push_back(AnyTurn(random));
        node.pose = {Inverse(above) * node.pose.position * 100, Inverse(above) * node.pose.rotation * axes.back()};
        node.parent = node.parent == kNoIndex ? 0 : node.parent + 1;
    }
    for (std::string& name : figure.names) name = "mixamorig:" + std::string(Replace(name, ".", "_").View());
    figure.nodes.insert(figure.nodes.begin(), {.pose = {{}, onItsBack, {0.01f, 0.01f, 0.01f}}});
    figure.names.insert(figure.names.begin(), "Armature");
    return figure;
}

void AddDance(Figure& figure, Random& random) {
    for (const std::string& bone : std::vector(figure.names))
        if (bone != "root")
            figure.Key("dance", bone, Turns{AnyTurn(random, 1), AnyTurn(random, 1), AnyTurn(random, 1)});
    figure.Key("dance", "hips", Places{{0, 1, 0}, {0.3f, 0.6f, 1}});
}

void CheckLimbsPointAlike(const Game& game, Entity a, Entity b) {
    for (const auto& [from, to] : {std::pair{"arm.l", "forearm.l"},
                                   {"forearm.r", "hand.r"},
                                   {"thigh.l", "shin.l"},
                                   {"shin.r", "foot.r"},
                                   {"spine", "chest"},
                                   {"chest", "head"}})
        CHECK_MESSAGE(IsNear(game.Direction(a, from, to), game.Direction(b, from, to), 3e-3f), String(from));
}

} // namespace

TEST_CASE_FIXTURE(HeroGame, "conditions take transitions, and a fade that is interrupted does not jump") {
    Run(1);
    CHECK(State() == "idle");
    Set("falling", 1);
    Run(2);
    CHECK((State() == "fall" && IsNear(At(hero, "hips"), {0, 3, 0})));
    Set("falling", 0);
    Run(1);
    CHECK((State() == "idle" && IsNear(At(hero, "hips"), {0, 2.5f, 0})));
    Set("falling", 1);
    Run(7);
    CHECK(IsNear(At(hero, "hips"), {0, 5, 0}));
    CHECK(Of<GraphAnimator>(hero).layers[0].laps == 0.875f); // a condition that lasts does not start it again

    CHECK_ERROR(SetAnimationNumber(World(), hero, "ahaed", 1), Code::NotFound, "did you mean \"ahead\"");
    CHECK_ERROR(SetAnimationNumber(World(), hero, "ahead", kInfinity), Code::InvalidArgument, "cannot be");
    CHECK_ERROR(EnterAnimationState(World(), hero, "wave", "body"), Code::NotFound, "no state \"wave\"");
    REQUIRE_OK(EnterAnimationState(World(), hero, "wave"));
    CHECK(State("arms") == "wave");
}

TEST_CASE_FIXTURE(HeroGame, "a blend in two dimensions plays each clip alone at its point, and is smooth between") {
    Set("ahead", 1);
    Run(1);
    const auto hipsAt = [&](Vec2 point) {
        Set("side", point.x);
        Set("ahead", point.y);
        Run(1);
        return At(hero, "hips");
    };
    CHECK(IsNear(hipsAt({0, 1}), {0, 1, 4}));
    CHECK(IsNear(hipsAt({-1, 0}), {-2, 1, 0}));
    CHECK(IsNear(hipsAt({0.25f, 0}), {0.5f, 1, 0}));
    CHECK(IsNear(hipsAt({30, 0}), {2, 1, 0}));
    CHECK(IsNear(hipsAt({1, 1}), {1, 1, 2}));
    Random random(1);
    size_t steps = 0;
    for (int trial = 0; trial < 40; ++trial) {
        const Vec2 point{random.Between(-2.0f, 2.0f), random.Between(-2.0f, 2.0f)};
        const Vec3 here = hipsAt(point);
        steps += World().Get<AnimationEvents>().events.size();
        CHECK(IsNear(hipsAt(point + Vec2{0.01f, 0.01f}), here, 0.2f));
        steps += World().Get<AnimationEvents>().events.size();
    }
    CHECK(steps == 10);
}

TEST_CASE_FIXTURE(HeroGame, "a layer moves only its mask, an additive one adds, and both leave nothing behind") {
    Set("ahead", 1);
    REQUIRE_OK(TriggerAnimation(World(), hero, "greet"));
    Run(4);
    CHECK(IsNear(Local(hero, "arm.l").rotation, Roll(0.5f)));
    CHECK((Local(hero, "head").rotation == Quat{} && Local(hero, "thigh.l").rotation == Quat{}));
    CHECK(IsNear(At(hero, "hips"), {0, 1, 4}));
    Run(5);
    CHECK(State("arms") == "free");
    CHECK((IsNear(Local(hero, "arm.l").rotation, Roll(-1)) && Local(hero, "forearm.l").rotation == Quat{}));

    Set("hurt", 1);
    Run(3);
    CHECK(IsNear(Local(hero, "arm.l").rotation, Roll(-1 + 0.4f)));
    Set("hurt", 0.5f);
    Run(8);
    CHECK(IsNear(Local(hero, "arm.l").rotation, Roll(-1 + 0.2f)));
}

TEST_CASE("a restored game goes on as it did, on any number of threads") {
    uint64_t hashes[2] = {};
    for (const uint32_t threads : {1u, 3u}) {
        HeroGame game({.threads = threads});
        for (int copy = 0; copy < 40; ++copy) {
            const Entity other =
                game.Entities().Create(PlacedModel{"made:figure"}, GraphAnimator{"hero.animation.json"},
                                       LookIk{.bone = game.Name("head"), .target = game.hero},
                                       LimbIk{.bone = game.Name("hand.l"), .position = {1, 1, 1}});
            REQUIRE_OK(SetAnimationNumber(game.World(), other, "ahead", float(copy) / 40));
        }
        game.Set("falling", 1);
        game.Run(2);
        REQUIRE_OK(TriggerAnimation(game.World(), game.hero, "greet"));
        REQUIRE_OK(game.engine->SaveGame(game.folder / "a.save"));
        game.Run(5);
        hashes[threads / 2] = UNWRAP(game.engine->StateHash());
        REQUIRE_OK(game.engine->LoadGame(game.folder / "a.save"));
        game.Run(5);
        CHECK(UNWRAP(game.engine->StateHash()) == hashes[threads / 2]);
    }
    CHECK(hashes[0] == hashes[1]);
}

TEST_CASE("a graph that is saved while it plays takes effect, and a broken one does not") {
    HeroGame game({.watch = true});
    const LogCapture log;
    const auto await = [&](const std::string& contents, auto isDone) {
        game.folder.Write("assets/hero.animation.json", contents);
        game.Await(isDone);
    };
    game.Set("falling", 1);
    game.Run(8);
    await(R"({"version": 1, "layers": [{"name": "a"}]})", [&] { return log.Contains("a layer needs a state"); });
    CHECK(IsNear(game.At(game.hero, "hips"), {0, 5, 0}));
    const String edited = Replace(Replace(game.text, R"("clip": "fall")", R"("clip": "left")"), R"("layers": [)",
                                  R"("layers": [{"name": "new", "states": [{"name": "none"}]},)");
    await(edited.c_str(), [&] { return game.At(game.hero, "hips").y != 5; });
    CHECK((game.State("body") == "fall" && IsNear(game.At(game.hero, "hips"), {-2, 1, 0})));
}

TEST_CASE_FIXTURE(Game, "the quick sampler follows steps, splines and wide turns") {
    Start();
    Random random(2);
    Figure figure = Figure::Person();
    figure.Key("all", "arm.l", Turns{Roll(0), Roll(3), Yaw(2)});
    figure.Key("all", "head", Turns{AnyTurn(random), AnyTurn(random), AnyTurn(random)}, Interpolation::Step);
    figure.Key("all", "hips", Places{{}, {0, 1, 0}, {3, 0, 0}, {0, 0, 2}, {1, 1, 1}, {}}, Interpolation::CubicSpline);
    const Entity exact = Spawn(figure), quick = UNWRAP(SpawnModel(World(), "made:figure"));
    Entities().Add(quick, ClipSources{});
    for (const float time : {0.0f, 0.11f, 0.3f, 0.499f, 0.5f, 0.77f, 1.0f}) {
        REQUIRE_OK(PoseModel(World(), exact, "all", time));
        Entities().Add(quick, Animator{.now = {.clip = Name("all"), .speed = 0, .phase = time}});
        Run(1);
        CHECK(IsNear(At(exact, "hand.l"), At(quick, "hand.l"), 2e-3f));
        CHECK(IsNear(Local(exact, "head").rotation, Local(quick, "head").rotation));
    }
}

TEST_CASE_FIXTURE(Game, "a clip plays on a skeleton of other proportions, axes, units, names and rest pose") {
    Start();
    Random random(3);
    for (int trial = 0; trial < 8; ++trial) {
        Figure dancer = Figure::Person();
        AddDance(dancer, random);
        dancer.hasSkin = trial % 2 == 0;
        const Entity source = Spawn(dancer, "made:dancer.glb");

        const float legs = random.Between(0.4f, 2.0f), arms = random.Between(0.3f, 1.0f);
        Figure other = Figure::Person(legs, arms);
        // Its arms hang at rest.
        for (const char* bone : {"forearm.l", "hand.l", "forearm.r", "hand.r"}) {
            Vec3& position = other.nodes[other.IndexOf(bone)].pose.position;
            position = Roll(position.x > 0 ? -0.8f : 0.8f) * position;
        }
        const Entity target = Spawn(trial < 2 ? other : WithOtherAxes(other, random));
        REQUIRE_OK(PlayAnimation(World(), source, "dance"));
        REQUIRE_OK(PlayAnimation(World(), target, "made:dancer.glb#dance"));
        Run(3 + trial % 4);
        CheckLimbsPointAlike(*this, source, target);
        CHECK(IsNear(At(target, "hips"), At(source, "hips") * legs));
        CHECK(Distance(At(target, "forearm.l"), At(target, "hand.l")) == doctest::Approx(arms / 2).epsilon(1e-3));
        REQUIRE_OK(DestroyRecursive(World(), source));
        REQUIRE_OK(DestroyRecursive(World(), target));
    }
}

TEST_CASE_FIXTURE(Game, "a file of clips may be saved in any pose, and may have bones that the model lacks") {
    Start();
    Random random(4);
    Figure dancer = Figure::Person();
    AddDance(dancer, random);
    dancer.hasSkin = false;
    for (size_t node = 1; node < dancer.nodes.size(); ++node) dancer.nodes[node].pose.rotation = AnyTurn(random, 1);
    dancer.nodes[1].pose.position.y = 0.7f;
    Figure shorter = Figure::Person();
    shorter.names[shorter.IndexOf("forearm.l")] = "elbow";
    const Entity source = Spawn(dancer, "made:dancer"), target = Spawn(shorter);
    Entities().Add(target, ClipSources{World().Get<Pools>().MakeList<AssetRef<Model>>({"made:dancer"})});
    for (const Entity each : {source, target}) REQUIRE_OK(PlayAnimation(World(), each, "dance"));
    Run(5);
    for (const char* bone : {"head", "hand.l", "hand.r", "foot.l"})
        CHECK_MESSAGE(IsNear(InWorld(source, bone).rotation, InWorld(target, bone).rotation, 3e-3f), String(bone));
    CHECK(IsNear(At(source, "foot.r"), At(target, "foot.r"), 3e-3f));
}

TEST_CASE_FIXTURE(Game, "a limb reaches what it can, points at what it cannot, and bends to its pole") {
    Start();
    Random random(5);
    const Entity person = Spawn(WithOtherAxes(Figure::Person(), random));
    const Entity target = Entities().Create(Transform{}), pole = Entities().Create(Transform{});
    Entities().Create(Parent{person},
                      LimbIk{.bone = Name("hand.l"), .target = target, .pole = pole, .end = LimbEnd::Match});
    Entities().Create(Parent{person}, LimbIk{.bone = Name("foot.l"), .target = person, .position = {0.1f, 0.3f, 0}});
    for (int trial = 0; trial < 50; ++trial) {
        Of<Transform>(person) = {random.Between(Vec3{-5, -5, -5}, Vec3{5, 5, 5}), AnyTurn(random), {2, 2, 2}};
        const Vec3 shoulder = At(person, "arm.l"), aim = AnyTurn(random) * kUp,
                   side = Cross(aim, AnyTurn(random) * kUp);
        const float distance = random.Between(0.05f, 1.6f);
        Of<Transform>(target) = {shoulder + aim * distance, AnyTurn(random)};
        Of<Transform>(pole).position = shoulder + Normalize(side);
        Run(1);
        CHECK(IsNear(At(person, "hand.l"), shoulder + aim * Min(distance, 1.2f)));
        CHECK(IsNear(InWorld(person, "hand.l").rotation, Of<Transform>(target).rotation));
        const Vec3 elbow = At(person, "forearm.l") - shoulder;
        if (distance < 1.1f) CHECK(IsNear(Normalize(elbow - aim * Dot(elbow, aim)), Normalize(side), 0.01f));
        const Mat4 toModel = Inverse(Of<Transform>(person).ToMatrix());
        CHECK(IsNear(TransformPoint(toModel, At(person, "foot.l")), {0.1f, 0.3f, 0}));
        CHECK(TransformPoint(toModel, At(person, "shin.l")).z > 0.3f); // a straight leg bends to the front
    }
}

TEST_CASE_FIXTURE(Game, "a hand holds what hangs on another bone, in the same tick") {
    Start();
    Figure figure = Figure::Person();
    figure.Key("twist", "chest", Turns{Yaw(0), Yaw(3)});
    const Entity person = Spawn(figure);
    const Entity grip = Entities().Create(Transform{{0, 0, 0.3f}}, Parent{person}, BoneAttachment{Name("head")});
    Entities().Add(person, LimbIk{.bone = Name("hand.r"), .target = grip});
    REQUIRE_OK(PlayAnimation(World(), person, "twist"));
    Run(3);
    CHECK(IsNear(At(person, "hand.r"), Of<WorldTransform>(grip).matrix.Position()));
    CHECK(Distance(At(person, "hand.r"), At(person, "head")) == doctest::Approx(0.3));
}

TEST_CASE_FIXTURE(Game, "a head faces its target without tipping, within its limit and by its weight") {
    Start();
    Random random(6);
    const Entity person = Spawn(WithOtherAxes(Figure::Person(), random));
    const Quat fromRest = Inverse(InWorld(person, "head").rotation);
    const auto look = [&](Vec3 offset, float weight, uint32_t bones) {
        const Vec3 position = Vec3{0, 1.7f, 0} + offset;
        Entities().Add(person, LookIk{Name("head"), {}, position, weight, 1.2f, bones});
        Run(2);
        return InWorld(person, "head").rotation * fromRest;
    };
    CHECK(IsNear(look(Quat::FromEuler(0.9f, -0.5f) * Vec3{0, 0, 4}, 1, 1), Quat::FromEuler(0.9f, -0.5f)));
    CHECK(IsNear(look({5, 0, -5}, 1, 1), Yaw(1.2f)));
    CHECK(IsNear(look({5, 0, 5}, 0.5f, 1), Yaw(kPi / 8)));
    CHECK(IsNear(look({5, 0, 5}, 0, 1), Quat{}));
    const Vec3 facing = look({2, 1, 4}, 1, 3) * Vec3{0, 0, 1};
    CHECK(IsNear(facing, Normalize(Vec3{2, 2.7f, 4} - At(person, "head"))));
    CHECK(Direction(person, "arm.r", "arm.l").z < -0.2f);

    const LogCapture log;
    Of<LookIk>(person).bone = Name("haed");
    Run(3);
    CHECK((log.lines.size() == 1 && log.Contains("no bone \"haed\"")));
}

TEST_CASE_FIXTURE(Game, "root motion follows a curve across laps, and takes the turning out of the pose") {
    Start();
    Figure figure = Figure::Person();
    // A quarter of a circle of radius 2, to the left.
    const auto onCircle = [](float angle) { return Vec3{2 - 2 * Cos(angle), 0, 2 * Sin(angle)}; };
    Places places;
    for (int key = 0; key <= 8; ++key) places.push_back(onCircle(kPi / 16 * float(key)));
    figure.Key("curve", "root", places);
    figure.Key("curve", "root", Turns{Yaw(0), Yaw(kPi / 2)});
    figure.Key("spin", "root", Turns{Yaw(0), Yaw(2), Yaw(4), Yaw(2 * kPi)});
    figure.Key("sway", "hips", Places{{0, 1, 0}, {0, 1, 1}});
    figure.Key("sway", "hips", Turns{Yaw(0), Yaw(0.3f), Yaw(0)});
    const Entity own = Spawn(figure, "made:walker.glb"), tall = Spawn(Figure::Person(2));
    Entities().Add(own, Animator{.now = {.clip = Name("curve"), .speed = 3}, .rootMotion = RootMotion::Apply});
    Entities().Add(tall, Animator{.now = {.clip = Name("made:walker.glb#curve")}, .rootMotion = RootMotion::Apply});
    Run(7);
    CHECK(IsNear(Of<Transform>(own).position, onCircle(21 * kPi / 16)));
    CHECK(IsNear(Of<Transform>(own).rotation, Yaw(21 * kPi / 16)));
    CHECK(IsNear(Of<Transform>(tall).position, onCircle(7 * kPi / 16) * 2));
    for (const Entity each : {own, tall})
        CHECK((IsNear(Local(each, "root").rotation, Quat{}) && IsNear(Local(each, "root").position, {})));

    Of<Transform>(own) = {};
    Entities().Add(own, RootTurn{});
    Of<Animator>(own) = {.now = {.clip = Name("spin")}, .rootMotion = RootMotion::Report};
    Run(1);
    CHECK((Of<RootTurn>(own).angle == doctest::Approx(0.75).epsilon(1e-3) && Of<Transform>(own).rotation == Quat{}));
    Of<Animator>(own).now = {.clip = Name("sway")};
    Run(4);
    CHECK((Of<RootTurn>(own).angle == 0 && IsNear(Local(own, "hips").rotation, Yaw(0.3f))));
}

TEST_CASE_FIXTURE(Game, "a graph's clips carry the entity too") {
    folder.Write("assets/a.animation.json", R"({"version": 1, "layers": [
        {"name": "legs", "states": [{"name": "go", "clip": "go"}]},
        {"name": "arms", "mask": ["chest"], "states": [{"name": "back", "clip": "back"}]}]})");
    Start();
    Figure figure = Figure::Person();
    figure.Key("go", "root", Places{{}, {}});
    figure.Key("go", "hips", Places{{0, 1, 0}, {0, 1, 2}});
    figure.Key("back", "hips", Places{{0, 1, 0}, {0, 1, -9}});
    const Entity person = Spawn(figure);
    Entities().Add(person, GraphAnimator{"a.animation.json"});
    Entities().Add(person, Animator{.rootMotion = RootMotion::Apply});
    Run(12);
    CHECK((IsNear(Of<Transform>(person).position, {0, 0, 3}) && IsNear(At(person, "hips"), {0, 1, 3})));
}
