// What the scene files put on entities. A field added here is in scenes, saves and diffs with no other edit,
// and one marked Replicated is on every player's machine.
#pragma once

#include <xg/assets/model.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/pools.h>

namespace arena {

inline constexpr float kLongAgo = 1.5f;

XG_STRUCT() struct Hero {
    XG_FIELD(meta=Replicated, range=(1, 99)) int32_t maxHearts = 8;
    XG_FIELD(range=(0, 30), tooltip="metres a second") float speed = 6.5f;
    XG_FIELD(range=(0, 10), tooltip="of the hammer") float reach = 2.3f;
    XG_FIELD(meta=Replicated) int32_t hearts = 0;
    // These timers stop at kLongAgo, so that an idle hero causes no network traffic.
    XG_FIELD(meta=Replicated, quantize=0.01) float sinceSwing = kLongAgo;
    XG_FIELD(meta=Replicated, quantize=0.01) float sinceDash = kLongAgo;
    XG_FIELD(tooltip="seconds for which nothing hurts") float grace = 0;
    XG_FIELD(meta=Replicated) bool swinging = false;

    bool IsDashing() const { return sinceDash < 0.2f; }
    float DashCharge() const { return xg::Min(sinceDash / 1.1f, 1.0f); }
};

/// A hero's input. The player's machine writes it, and the server reads it.
XG_STRUCT() struct Controls {
    XG_FIELD(meta=FromOwner, range=(-1, 1)) xg::Vec2 stick;
    XG_FIELD(meta=FromOwner) bool swing = false;
    XG_FIELD(meta=FromOwner) bool dash = false;
};

XG_STRUCT() struct Slime {
    XG_FIELD(range=(1, 999)) int32_t health = 2;
    XG_FIELD(range=(0, 30)) float speed = 2.6f;
    XG_FIELD() uint32_t points = 10;
    XG_FIELD(tooltip="seconds; zero never charges") float chargeEvery = 0;
    XG_FIELD(tooltip="a prefab that each blow knocks off it") xg::Text sheds;
    XG_FIELD() float stunned = 0;
    XG_FIELD() float untilCharge = 0;
    XG_FIELD(meta=Replicated) bool fuming = false;
};

/// Can be knocked about.
XG_STRUCT() struct Prop {
    XG_FIELD() bool explosive = false;
    XG_FIELD(tooltip="seconds left, once it is lit") float fuse = 0;
};

XG_STRUCT() struct Pickup {
    XG_FIELD() uint32_t points = 0;
    XG_FIELD() int32_t hearts = 0;
    XG_FIELD(tooltip="seconds until it is gone") float life = 14;
};

/// An animated model. It is not replicated: each machine spawns it as a child of this entity.
XG_STRUCT() struct Figure {
    XG_FIELD() xg::AssetRef<xg::Model> model;
    XG_FIELD() xg::Vec3 offset;
    XG_FIELD() xg::Entity root;
};

/// Where slimes come in.
XG_STRUCT() struct Gate {};

/// A place where each wave spawns the prefab again, if the previous prop has been destroyed.
XG_STRUCT() struct PropSpot {
    XG_FIELD() xg::Text prefab;
    XG_FIELD() xg::Entity prop;
};

/// Marks every entity that a round adds to the level.
XG_STRUCT() struct Spawned {};

XG_STRUCT() struct FollowCamera {
    XG_FIELD() xg::Vec3 offset;
    XG_FIELD() float shake = 0;
};

} // namespace arena

#include "components.generated.h"
