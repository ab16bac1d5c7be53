#pragma once

#include "controller.h"

#include <xg/runtime/plugin_local.h>

namespace xg::ui {

/// Follows the devices, and gives each event to the right world's controller.
class Router {
public:
    /// `controllers` come from the top down: the local world's, if there is one, and then the shared world's.
    void Route(Span<Controller* const> controllers, const InputBatch& batch);
    /// The same for a tick's Input, with no repeating of keys.
    void Route(Controller& controller, const Input& input);

    /// While the game has captured the mouse.
    bool ignoresMouse = false;
    /// What a key types in the player's layout. Zero leaves it to the key's place.
    std::function<char32_t(Key)> letterOf;

private:
    static constexpr uint32_t kPads = 2 * kMaxGamepads;

    void Follow(Event event);
    const Gamepad& Pad(uint32_t pad) const {
        return (pad < kMaxGamepads ? devices : morePads).gamepads[pad % kMaxGamepads];
    }
    InputReach Handle(const Event& event);
    bool HandleKey(Key key);
    bool HandlePad(const Event& event, bool wasDown);
    bool PressMouse();
    /// Returns whether any UI is under the pointer.
    bool Point(bool hasMoved);
    bool Act(const Command& command);
    void ChooseKeyTarget();
    void Repeat(float seconds);
    bool IsHeld(Key left, Key right) const { return devices.IsDown(left) || devices.IsDown(right); }

    Span<Controller* const> all;
    Controller* keyTarget = nullptr;
    size_t preferred = 0; ///< the place in `all` of the last that was clicked, or that gained a focus
    Input devices;
    Input morePads; ///< those that `devices` has no room for
    /// For each gamepad, a bit for each control whose press was used. It stays used until it is let go.
    uint32_t usedControls[kPads] = {};
    KeySet usedKeys;
    /// The latest press of Space worked a control, so the spaces that it types go nowhere.
    bool isSpaceACommand = false;

    std::optional<Event> repeating;
    Command repeated;
    float untilRepeat = 0;
};

} // namespace xg::ui
