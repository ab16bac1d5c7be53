// Random sequences, against a model that lays each out on a clock of its own before it starts.
#include "game.h"

#include <algorithm>

using namespace xg;
using namespace play;

namespace {

/// Half a tick, so that steps also end inside ticks.
constexpr float kUnit = kTick / 2;

struct Event {
    double at = 0;
    int32_t ping = 0;
};

/// A dial is set to zero at `at`, and then tweened to 64.
struct Sweep {
    double at = 0;
    size_t dial = 0;
    double seconds = 0;
    TweenOptions motion;

    double Length() const { return motion.delay + seconds * motion.loops * (motion.pingPong ? 2 : 1); }
    double ValueAt(double now) const {
        if (now >= at + Length()) return motion.pingPong ? 0 : 64;
        double share = std::max(now - at - motion.delay, 0.0) / seconds;
        while (share >= (motion.pingPong ? 2 : 1)) share -= motion.pingPong ? 2 : 1;
        return 64 * (share > 1 ? 2 - share : share);
    }
};

struct Layout {
    double length = 0;
    std::vector<Event> events;
    std::vector<Sweep> sweeps;

    void Place(const Layout& part, double at) {
        for (const Event& event : part.events) events.push_back({event.at + at, event.ping});
        for (const Sweep& sweep : part.sweeps)
            sweeps.push_back({sweep.at + at, sweep.dial, sweep.seconds, sweep.motion});
        length = std::max(length, at + part.length);
    }
};

struct Model {
    TimerId id{};
    Entity entity;
    Layout layout;
    bool unscaled = false, isPaused = false, hasEnded = false;
    /// Negative until it has had some time.
    double now = -1;
};

struct Trial : Game {
    Random random;
    std::vector<Model> models;
    int32_t lastPing = 0;
    size_t dials = 0;

    int Below(int limit) { return static_cast<int>(random.Next() % static_cast<uint64_t>(limit)); }
    float Units(int least, int most) { return kUnit * static_cast<float>(least + Below(most - least + 1)); }

    Layout AddStep(Sequence& steps, Entity entity, int depth) {
        Layout layout;
        const int kind = Below(depth < 3 ? 5 : 3);
        if (kind == 0) {
            layout.length = Units(0, 5);
            steps.Wait(static_cast<float>(layout.length));
        } else if (kind == 1 || dials == 64) {
            layout.events.push_back({0, ++lastPing});
            steps.Send(Ping{lastPing});
        } else if (kind == 2) {
            const TweenOptions motion{.delay = Units(0, 2), .loops = 1 + Below(2), .pingPong = Below(2) == 0};
            const Sweep sweep{0, dials++, Units(1, 6), motion};
            const FieldRef field = FieldOf<Dials>(entity, Format("values[{}]", sweep.dial));
            steps.Set(field, 0).Tween(field, 64, static_cast<float>(sweep.seconds), motion);
            layout = {sweep.Length(), {}, {sweep}};
        } else if (kind == 3) {
            std::vector<Sequence> branches(static_cast<size_t>(Below(4)), Steps());
            for (Sequence& branch : branches) layout.Place(AddSteps(branch, entity, depth + 1), 0);
            steps.Together(branches);
        } else {
            Sequence body = Steps();
            const Layout once = AddSteps(body, entity, depth + 1);
            const int loops = 1 + Below(3);
            for (int loop = 0; loop < loops; ++loop) layout.Place(once, layout.length);
            steps.Then(body.Repeat(loops));
        }
        return layout;
    }

    Layout AddSteps(Sequence& steps, Entity entity, int depth) {
        Layout layout;
        for (int count = Below(4) + (depth == 0 ? 2 : 0); count > 0; --count)
            layout.Place(AddStep(steps, entity, depth), layout.length);
        return layout;
    }

    void StartOne() {
        Model model{.entity = Entities().Create(Dials()), .unscaled = Below(4) == 0};
        Sequence steps = Steps();
        dials = 0;
        model.layout = AddSteps(steps, model.entity, 0);
        model.id = UNWRAP(steps.Start({.unscaled = model.unscaled}));
        models.push_back(std::move(model));
    }

    void Act() {
        const int choice = Below(40);
        if (choice < 8 || models.empty()) return StartOne();
        Model& model = models[models.size() - 1 - static_cast<size_t>(Below(std::min(int(models.size()), 6)))];
        if (choice == 8) {
            CHECK(UNWRAP(Timers().Cancel(model.id)) == !std::exchange(model.hasEnded, true));
        } else if (choice < 15) {
            model.isPaused = choice < 11;
            CHECK(UNWRAP(model.isPaused ? Timers().Pause(model.id) : Timers().Resume(model.id)) == !model.hasEnded);
        } else if (choice < 18) {
            Scale() = 0.5f * static_cast<float>(Below(5));
        } else if (choice == 18) {
            const Snapshot now = UNWRAP(engine->Snapshots().Capture());
            REQUIRE_OK(Timers().Every(owner, 0, Ping{-1}));
            Tick(3);
            REQUIRE_OK(engine->Snapshots().Restore(now));
        } else if (choice == 19 && Below(4) == 0) {
            SaveAndRestart();
        }
    }

    void TickAndCompare() {
        std::vector<int32_t> expected;
        for (Model& model : models) {
            const double seconds = model.unscaled ? kTick : kTick * Scale();
            if (model.hasEnded || model.isPaused || seconds == 0) continue;
            const double before = std::exchange(model.now, std::max(model.now, 0.0) + seconds);
            for (const Event& event : model.layout.events)
                if (event.at > before && event.at <= model.now) expected.push_back(event.ping);
            model.hasEnded = model.now >= model.layout.length;
        }
        Module().pings.clear();
        Tick();
        std::ranges::sort(expected);
        std::ranges::sort(Module().pings);
        REQUIRE(Module().pings == expected);
        for (const Model& model : models) Compare(model);
    }

    void Compare(const Model& model) const {
        REQUIRE(UNWRAP(Timers().IsRunning(model.id)) == !model.hasEnded);
        REQUIRE(UNWRAP(Timers().IsPaused(model.id)) == (model.isPaused && !model.hasEnded));
        const double left = model.hasEnded ? 0 : model.layout.length - std::max(model.now, 0.0);
        REQUIRE(UNWRAP(Timers().TimeLeft(model.id)) == left);
        double values[64] = {};
        for (const Sweep& sweep : model.layout.sweeps) // a later loop comes later in the list
            if (sweep.at <= model.now) values[sweep.dial] = sweep.ValueAt(model.now);
        const Dials& actual = *Entities().Get<const Dials>(model.entity);
        REQUIRE(std::ranges::equal(values, actual.values, [](double a, double b) { return std::abs(a - b) < 1e-4; }));
    }
};

} // namespace

TEST_CASE("random sequences do what the model does, through pauses, time scales, restores and saves") {
    for (uint64_t seed = 1; seed <= 8; ++seed) {
        Trial trial;
        trial.random = {seed};
        for (int tick = 0; tick < 300; ++tick) {
            INFO("seed ", seed, ", tick ", tick);
            trial.Act();
            trial.TickAndCompare();
        }
        CHECK(trial.lastPing > 50);
        CHECK(trial.Errors() == 0);
    }
}
