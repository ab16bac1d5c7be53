// How the modules talk. None holds a pointer to another.
#pragma once

#include <xg/math/vector.h>
#include <xg/reflect/annotations.h>

namespace arena {

XG_ENUM() enum class Phase : uint8_t { Title, Playing, Won, Lost };

/// From the game to its children, whenever any of it changes.
XG_STRUCT() struct Standing {
    XG_FIELD() Phase phase = Phase::Title;
    XG_FIELD() uint32_t score = 0;
    XG_FIELD() uint32_t wave = 0;

    friend bool operator==(const Standing&, const Standing&) = default;
};

/// From the menus up to the game, and then from the game to its children.
XG_STRUCT() struct NewRound {
    XG_FIELD() bool gentle = false;
};

// From other modules up to the game.
XG_STRUCT() struct ChangePhase {
    XG_FIELD() Phase phase = Phase::Title;
};
XG_STRUCT() struct Scored {
    XG_FIELD() uint32_t points = 0;
};

// To whoever cares.
XG_STRUCT() struct WaveBegan {
    XG_FIELD() uint32_t wave = 0;
};
XG_STRUCT() struct Slain {
    XG_FIELD() xg::Vec3 position;
};
XG_STRUCT() struct HeartsChange {
    XG_FIELD() xg::Entity hero;
    XG_FIELD() int32_t by = 0;
};

/// Hurts and throws back everything around a point.
XG_STRUCT() struct Blow {
    XG_FIELD() xg::Vec3 center;
    XG_FIELD() float radius = 0;
    XG_FIELD() int32_t damage = 0;
    XG_FIELD() float push = 0;

    /// The velocity that it gives to something at this place.
    xg::Vec3 Throw(xg::Vec3 place) const {
        return (xg::Normalize((place - center) * xg::Vec3{1, 0, 1}) + xg::kUp * 0.35f) * push;
    }
};

XG_ENUM() enum class CueKind : uint8_t { Step, Swing, Dash, Hit, Splat, Hurt, Blast, Gem, Heart, Arrival };

/// Something that should be seen and heard.
XG_STRUCT() struct Cue {
    XG_FIELD() CueKind kind = CueKind::Step;
    XG_FIELD() xg::Vec3 position;
};

} // namespace arena

#include "messages.generated.h"
