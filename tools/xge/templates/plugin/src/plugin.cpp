#include "settings.h"

#include <starter/starter.h>
#include <xg/runtime/plugin.h>

namespace Starter {
namespace {

/// Shows each axis in the editor.
void DrawAxes(const xg::OverlayFrame& frame) {
    frame.ForEach<Spin>([&](const Spin& spin, const xg::Mat4& place) {
        frame.lines->Line(xg::TransformPoint(place, -spin.axis), xg::TransformPoint(place, spin.axis), {1, 0.8f, 0});
    });
}

class Plugin {
public:
    /// What the plugin is. Tools call this too, with no game running.
    xg::Result<> Declare(xg::Declarations& declare) {
        XG_TRY(declare.ReadSettings("starter", settings));
        XG_TRY(declare.AddTypes<Spin>());
        XG_TRY(declare.AddSystems<Motor>());
        return declare.AddOverlay({.name = "Starter", .tooltip = "The axis of each Spin"}, DrawAxes);
    }

    /// What it does in one game.
    xg::Result<> Create(xg::PluginSetup& setup) {
        XG_TRY(setup.Share(motor));
        XG_TRY(setup.Snapshots().AddValue("starter", motor)); // so that it is saved and rewound
        xg::ecs::Entities& entities = setup.Get<xg::ecs::Entities>();
        return setup.AddStep({.name = "starter", .phase = xg::Phase::Animate},
                             [this, &entities](const xg::Step& step) { Turn(entities, step.scaledSeconds); });
    }

private:
    void Turn(xg::ecs::Entities& entities, float seconds) const {
        const float radiansPerTurn = 2 * xg::kPi * settings.speed * motor.direction;
        entities.ForEach([&](xg::Transform& place, const Spin& spin) {
            const float angle = spin.turnsPerSecond * seconds * radiansPerTurn;
            place.rotation = xg::Normalize(place.rotation * xg::Quat::FromAxisAngle(xg::Normalize(spin.axis), angle));
        });
    }

    Settings settings;
    Motor motor;
};

} // namespace
} // namespace Starter

XG_PLUGIN(starter, Starter::Plugin)
