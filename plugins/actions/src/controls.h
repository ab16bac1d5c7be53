// Everything that an action can be bound to.
#pragma once

#include <xg/gameplay/actions.h>

namespace xg::gameplay {

struct Control {
    enum class Device : uint8_t { Keys, Motion, Pad };

    Device device;
    uint8_t code;
    String name;

    ActionState Read(const Input& input, uint32_t player, float deadZone) const;
    Result<String> Label(InputDevicesId devices, uint32_t player) const;
};

Span<const Control> AllControls();
Result<const Control*> FindControl(StringView name);

} // namespace xg::gameplay
