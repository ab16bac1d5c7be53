#include "test.h"

#include <xg/platform/input.h>

#include <random>

using namespace xg;

namespace {
struct Ticking {
    InputQueue queue;
    Input input;

    const Input& Tick() {
        queue.Advance(input);
        return input;
    }
};
} // namespace

TEST_CASE_FIXTURE(Ticking, "a held key is pressed in one tick and down in all") {
    queue.Hold(Key::W);
    CHECK(Tick().WasPressed(Key::W));
    queue.Hold(Key::W);
    CHECK_FALSE(Tick().WasPressed(Key::W));
    CHECK(input.Axis(Key::S, Key::W) == 1);
    queue.Hold(Key::W, false);
    CHECK(Tick().WasReleased(Key::W));
    CHECK(Tick() == Input());
}

TEST_CASE_FIXTURE(Ticking, "two taps between ticks take a tick each") {
    queue.Tap(Key::Space);
    queue.Tap(Key::Space);
    CHECK(Tick().WasPressed(Key::Space));
    CHECK(input.Axis(Key::Space, Key::None) == -1);
    CHECK(Tick().WasPressed(Key::Space));
    CHECK(Tick() == Input());
}

TEST_CASE_FIXTURE(Ticking, "losing focus releases everything") {
    queue.Push({Event::KeyDown(Key::A), Event::KeyDown(Key::MouseLeft)});
    Tick();
    queue.Push(Event::Of(EventKind::FocusLost));
    CHECK(Tick().WasReleased(Key::A));
    CHECK(input.WasReleased(Key::MouseLeft));
    queue.Hold(Key::A, false);
    CHECK(Tick() == Input());
}

TEST_CASE_FIXTURE(Ticking, "movement adds up within a tick, and the position stays") {
    queue.Push({Event::MouseMove({1, 1}, {1, 1}), Event::MouseMove({4, 3}, {3, 2}), Event::Wheel({0, 1})});
    CHECK(Tick().mouseDelta == Vec2{4, 3});
    CHECK(input.wheel == Vec2{0, 1});
    CHECK(Tick() == Input{.mousePosition = {4, 3}});
}

TEST_CASE("at any mix of frame rate and tick rate, each edge and character arrives exactly once") {
    constexpr Key kKeys[] = {Key::A, Key::RightSuper, Key::MouseForward};
    struct Edges {
        bool down = false;
        int presses = 0, releases = 0;
        void Set(bool now) {
            presses += now && !down;
            releases += down && !now;
            down = now;
        }
    };
    for (uint32_t seed = 0; seed < 50; ++seed) {
        std::mt19937 random(seed);
        Ticking game;
        Edges sent[3], seen[3];
        std::u32string typed, read;
        const auto tick = [&] {
            for (const char32_t character : game.Tick().Typed()) read += character;
            for (int key = 0; key < 3; ++key) {
                seen[key].presses += game.input.WasPressed(kKeys[key]);
                seen[key].releases += game.input.WasReleased(kKeys[key]);
            }
        };
        for (int step = 0; step < 400; ++step) {
            const uint32_t key = random() % 3, action = random() % 10;
            if (action < 6) {
                game.queue.Hold(kKeys[key], action % 2);
                sent[key].Set(action % 2);
            } else if (action < 9) {
                game.queue.Push(Event::Text(typed.append(1, char32_t(step)).back()));
            } else {
                game.queue.Push(Event::Of(EventKind::FocusLost));
                for (Edges& edges : sent) edges.Set(false);
            }
            if (random() % (seed + 1) == 0) tick();
        }
        while (game.queue.Pending() > 0) tick();
        CHECK(read == typed);
        for (int key = 0; key < 3; ++key) {
            CHECK(seen[key].presses == sent[key].presses);
            CHECK(seen[key].releases == sent[key].releases);
            CHECK(game.input.IsDown(kKeys[key]) == sent[key].down);
        }
    }
}
