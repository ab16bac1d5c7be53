#include "driven.h"

#include <xg/assets/library.h>
#include <xg/gameplay/animation.h>
#include <xg/gameplay/animation_graph.h>
#include <xg/gameplay/rigging.h>
#include <xg/render/components.h>
#include <xg/scene/components.h>
#include <xg/scene/membership.h>
#include <xg/scene/placed_model.h>

namespace xg::gameplay {

namespace {

/// For a model whose pose does not come from its own clips alone.
void DriveSkeletons(const ecs::Entities& entities, const Pools& pools, const ModelInstance& instance,
                    const DrivenValues& values) {
    for (const Entity node : pools.Read(instance.nodes)) {
        const Skeleton* skeleton = entities.Get<Skeleton>(node);
        for (const Entity joint : pools.Read(skeleton ? skeleton->joints : List<Entity>()))
            if (const Transform* pose = entities.Get<Transform>(joint)) values.Drive(joint, *pose);
    }
}

} // namespace

void DriveAttachments(ecs::World& world, const DrivenValues& values) {
    const ecs::Entities entities(world.Id());
    entities.ForEach<ecs::With<BoneAttachment>>([&](Entity entity, const Parent& parent) {
        const PlacedNode* bone = entities.Get<PlacedNode>(parent.entity);
        const SceneMember* own = entities.Get<SceneMember>(entity);
        const SceneMember* root = bone ? entities.Get<SceneMember>(bone->root) : nullptr;
        // One that play has handed to another model stays there.
        const bool isInOneFile = own && root && own->scene == root->scene &&
                                 (own->instance == bone->root || own->instance == root->instance);
        if (isInOneFile) values.Drive(entity, parent);
    });
}

void DriveModelNodes(ecs::World& world, const DrivenValues& values) {
    ecs::Entities entities(world.Id());
    const Pools& pools = world.Get<Pools>();
    entities.ForEach<ecs::With<SceneMember>, ecs::With<GraphAnimator>, ecs::Without<PlacedNodes>>(
        [&](const ModelInstance& instance) { DriveSkeletons(entities, pools, instance, values); });
    entities.ForEach<ecs::With<SceneMember>, ecs::Without<PlacedNodes>>(
        [&](const Animator& animator, const ModelInstance& instance) {
            const Result<Handle<const Model>> model = world.Get<AssetLibrary>().Load(instance.model);
            if (!model || !model->Get()) return;
            const Span<const Entity> nodes = pools.Read(instance.nodes);
            const auto drive = [&](Text name) {
                const Clip* clip = model->Get()->FindClip(pools.Read(name));
                if (!clip && !name.empty()) DriveSkeletons(entities, pools, instance, values);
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
