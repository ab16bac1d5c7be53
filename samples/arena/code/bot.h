#pragma once

#include "components.h"

#include <xg/gameplay/actions.h>
#include <xg/net/network.h>
#include <xg/runtime/script_module.h>
#include <xg/scene/components.h>

namespace arena {

/// Plays for --autoplay by holding the same controls as a person.
class Bot : public xg::ScriptModule {
public:
    xg::Result<> Init(xg::ScriptEngine*) override { return Require(entities, actions, queue, network); }
    void Update(float) override;

private:
    /// The offset to the edge of the nearest entity of that kind; infinite when there is none.
    template <class Kind>
    xg::Vec3 WayToNearest(xg::Vec3 from) const;
    void Play(const Hero& hero, xg::Vec3 position);

    const xg::ecs::Entities* entities = nullptr;
    const xg::Actions* actions = nullptr;
    xg::InputQueue* queue = nullptr;
    const xg::Network* network = nullptr;
};

} // namespace arena
