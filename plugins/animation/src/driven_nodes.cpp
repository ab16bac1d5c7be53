#include "driven.h"

#include <xg/assets/library.h>
#include <xg/gameplay/animation.h>
#include <xg/render/components.h>
#include <xg/scene/components.h>
#include <xg/scene/membership.h>

namespace xg::gameplay {

void DriveModelNodes(ecs::World& world, const DrivenValues& values) {
    ecs::Entities entities(world.Id());
    const Pools& pools = world.Get<Pools>();
    entities.ForEach<ecs::With<SceneMember>>([&](const Animator& animator, const ModelInstance& instance) {
        const Result<Handle<const Model>> model = world.Get<AssetLibrary>().Load(instance.model);
        if (!model || !model->Get()) return;
        const Span<const Entity> nodes = pools.Read(instance.nodes);
        const auto drive = [&](Text name) {
            const Clip* clip = model->Get()->FindClip(pools.Read(name));
            for (const Channel& channel : clip ? clip->channels : Span<const Channel>()) {
                if (channel.target == ChannelTarget::MorphWeights || channel.node >= nodes.size()) continue;
                // Each tick sets the whole pose of such a node, whatever the game wrote there.
                if (const auto* pose = entities.Get<const Transform>(nodes[channel.node]))
                    values.Drive(nodes[channel.node], *pose);
            }
        };
        if (animator.now.points.empty()) drive(animator.now.clip);
        for (const BlendPoint& point : pools.Read(animator.now.points)) drive(point.clip);
    });
}

} // namespace xg::gameplay
