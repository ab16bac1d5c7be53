// A scoped system: the game registers it, and the modules below find it by type.
#pragma once

#include "components.h"

#include <xg/base/log.h>
#include <xg/gameplay/animation.h>
#include <xg/net/network.h>
#include <xg/runtime/system.h>
#include <xg/scene/scenes.h>

namespace arena {

/// Brings prefabs into the level, and takes them out.
class Stage : public xg::System {
public:
    XG_DECLARE_BASE_SYSTEM(Stage)
    XG_INJECT(xg::ecs::World, xg::Scenes, xg::Network)

    Stage(xg::ecs::World& home, xg::Scenes& files, xg::Network& link)
        : entities(home.Id()), pools(home.Get<xg::Pools>()), network(link), world(home), scenes(files) {}

    /// From scenes/NAME.scene.json. Not inside a query, where the entity would not exist yet.
    xg::Result<xg::Entity> Spawn(xg::StringView name, xg::Vec3 position);
    /// Spawns the model of each Figure that has none yet, such as one that has just arrived from the server.
    xg::Result<> DressFigures();
    void Remove(xg::Entity entity);
    void Clear();

    xg::Animator& AnimatorOf(const Figure& figure) { return *entities.Get<xg::Animator>(figure.root); }
    /// Fades to the clip, unless that is playing already.
    void Play(const Figure& figure, xg::StringView clip, bool loop = true);

    /// The hero of the player at this machine; null when there is none.
    xg::Entity OwnHero() const;
    /// The nearest hero who is still standing; null when there is none.
    xg::Entity NearestHero(xg::Vec3 from) const;
    /// Gives the middle of the level for a null entity.
    xg::Vec3 PositionOf(xg::Entity entity) const;
    const xg::Array<xg::AnimationEvent>& AnimationEvents() { return world.Get<xg::AnimationEvents>().events; }

    xg::ecs::Entities entities;
    xg::Pools& pools;
    xg::Network& network;

private:
    xg::Result<> Dress(xg::Entity entity);

    xg::ecs::World& world;
    xg::Scenes& scenes;
};

} // namespace arena
