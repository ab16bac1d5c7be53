#include "ui_layout.h"

namespace xg::gameplay {
namespace {

using Placed = UiLayout::Placed;

Vec2 CenterOf(const UiRect& rect) { return rect.position + rect.size / 2; }

class Interaction {
public:
    Interaction(ecs::World& world, const Input& tick, Span<const Placed> layout)
        : entities(world.Id()), state(world.Get<UiState>()), input(tick), all(layout) {}

    void Run() {
        state.activated = state.changed = {};
        if (!Find(state.held)) state.held = {};
        if (!Find(state.focus)) {
            // A screen that has just appeared does not get the press that opened it.
            state.focus = Next({});
            return;
        }
        if (!state.enabled) return;
        UseMouse();
        UseKeys();
    }

private:
    bool TakesFocus(Entity entity) const { return entities.Has<UiButton>(entity) || entities.Has<UiSlider>(entity); }

    const Placed* Find(Entity entity) const {
        for (const Placed& placed : all)
            if (placed.entity == entity && TakesFocus(entity)) return &placed;
        return nullptr;
    }

    /// In drawing order, going round.
    Entity Next(Entity after, bool backward = false) const {
        const size_t start = after ? Find(after) - all.data() : all.size() - 1;
        for (size_t step = 1; step <= all.size(); ++step)
            if (const Entity entity = all[(start + (backward ? all.size() - step : step)) % all.size()].entity;
                TakesFocus(entity))
                return entity;
        return {};
    }

    /// The nearest that lies that way, preferring one in line.
    Entity Toward(Vec2 direction) const {
        const Vec2 from = CenterOf(Find(state.focus)->rect);
        Entity best;
        float lowest = kInfinity;
        for (const auto& [entity, rect] : all) {
            const float ahead = Dot(CenterOf(rect) - from, direction);
            const float cost = ahead + 2 * Distance(CenterOf(rect), from + direction * ahead);
            if (ahead > 1 && cost < lowest && TakesFocus(entity)) {
                best = entity;
                lowest = cost;
            }
        }
        return best;
    }

    void Slide(Entity entity, float value) {
        value = Clamp(value, 0.0f, 1.0f);
        if (entities.Get<const UiSlider>(entity)->value == value) return;
        entities.Get<UiSlider>(entity)->value = value;
        state.changed = entity;
    }

    void UseMouse() {
        const Vec2 point = input.mousePosition / UiLayout::PixelsPerUnit(input.screenSize);
        Entity under;
        for (const auto& [entity, rect] : all)
            if (Max(point, rect.position) == Min(point, rect.position + rect.size) && TakesFocus(entity))
                under = entity;
        if (input.WasPressed(Key::MouseLeft)) state.held = under;
        if (state.held || (under && input.mouseDelta != Vec2{})) state.focus = state.held ? state.held : under;
        if (entities.Has<UiSlider>(state.held)) {
            const UiRect& rect = Find(state.held)->rect;
            if (rect.size.x > 0) Slide(state.held, (point.x - rect.position.x) / rect.size.x);
        }
        if (input.IsDown(Key::MouseLeft)) return;
        if (std::exchange(state.held, {}) == under && entities.Has<UiButton>(under)) state.activated = under;
    }

    bool Pressed(std::initializer_list<Key> keys, std::initializer_list<PadControl> controls) const {
        bool pressed = false;
        for (const Key key : keys) pressed |= input.WasPressed(key);
        for (const Gamepad& pad : input.gamepads)
            for (const PadControl control : controls) pressed |= pad.WasPressed(control);
        return pressed;
    }

    void UseKeys() {
        using enum PadControl;
        const float x =
            float(Pressed({Key::Right}, {Right, LeftStickRight})) - float(Pressed({Key::Left}, {Left, LeftStickLeft}));
        const float y =
            float(Pressed({Key::Down}, {Down, LeftStickDown})) - float(Pressed({Key::Up}, {Up, LeftStickUp}));
        if (const auto* slider = entities.Get<const UiSlider>(state.focus); slider && x != 0) {
            Slide(state.focus, Floor(slider->value / slider->step + x + 0.5f) * slider->step);
        } else if (x != 0 || y != 0) {
            if (const Entity next = Toward(Normalize(Vec2{x, y}))) {
                state.focus = next;
            } else if (y != 0) {
                state.focus = Next(state.focus, y < 0);
            }
        }
        if (input.WasPressed(Key::Tab))
            state.focus = Next(state.focus, input.IsDown(Key::LeftShift) || input.IsDown(Key::RightShift));
        if (Pressed({Key::Enter, Key::PadEnter, Key::Space}, {South}) && entities.Has<UiButton>(state.focus))
            state.activated = state.focus;
    }

    ecs::Entities entities;
    UiState& state;
    const Input& input;
    Span<const Placed> all;
};

} // namespace
} // namespace xg::gameplay

xg::Code xg_ui_update(xg::ecs::WorldId id, const xg::Input* input) {
    using namespace xg::gameplay;
    return WithLayout(id, input->screenSize, [&](xg::ecs::World& world, xg::Span<const Placed> all) {
        Interaction(world, *input, all).Run();
    });
}
