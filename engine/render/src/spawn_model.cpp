#include "model_nodes.h"

#include <xg/assets/library.h>
#include <xg/ecs/pending.h>
#include <xg/ecs/world.h>
#include <xg/reflect/pools.h>
#include <xg/scene/membership.h>

#include <map>
#include <set>
#include <vector>

using namespace xg;

namespace {

/// Keeps spawned models loaded, so that spawning or posing one again reads no file.
struct SpawnedModels {
    Result<const Model*> Load(ecs::World& world, AssetRef<Model> name) {
        if (const auto known = models.find(name.id); known != models.end()) return known->second.Get();
        XG_TRY_ASSIGN(Handle<const Model> handle, world.Get<AssetLibrary>().Load(name));
        if (models.size() >= nextSweep) DropUnused(ecs::Entities(world.Id()));
        return models.emplace(name.id, std::move(handle)).first->second.Get();
    }

    void DropUnused(const ecs::Entities& entities) {
        std::set<AssetId> used;
        entities.ForEach([&](const ModelInstance& instance) { used.insert(instance.model.id); });
        std::erase_if(models, [&](const auto& entry) { return !used.contains(entry.first); });
        nextSweep = models.size() + models.size() / 4; // each sweep visits every instance
    }

    std::map<AssetId, Handle<const Model>> models;
    size_t nextSweep = 0;
    std::vector<NodePose> poses;
    std::vector<float> weights;
};

Camera Convert(const ModelCamera& camera, const ModelOptions& options) {
    return {.projection = camera.orthographic ? Projection::Orthographic : Projection::Perspective,
            .verticalFieldOfView = camera.verticalFieldOfView,
            .halfHeight = camera.halfHeight,
            .zNear = camera.zNear,
            .zFar = Min(camera.zFar, 1e12f),
            .active = options.activeCameras};
}

Light Convert(const ModelLight& light, const ModelOptions& options) {
    constexpr LightKind kKinds[] = {LightKind::Directional, LightKind::Point, LightKind::Spot};
    constexpr float kFaintest = 0.002f; // where a light with no range is cut off
    const float intensity = light.intensity * options.lightScale;
    return {.kind = kKinds[static_cast<uint32_t>(light.kind)],
            .color = light.color,
            .intensity = intensity,
            .range = IsFinite(light.range) ? light.range : Sqrt(intensity / kFaintest),
            .innerAngle = light.innerAngle,
            .outerAngle = light.outerAngle};
}

Result<Entity> Spawn(ecs::World& world, AssetRef<Model> name, const ModelOptions& options) {
    XG_TRY_ASSIGN(const Model* model, world.Get<SpawnedModels>().Load(world, name));
    const Mat4 rootMatrix = options.transform.ToMatrix();
    const Entity root = ecs::Entities(world.Id()).Create(options.transform, WorldTransform{rootMatrix});
    render::MakeNodes(world, root, rootMatrix, name, *model, options);
    return root;
}

Error NoSuchClip(AssetRef<Model> name, const Model& model, StringView clip) {
    String known;
    for (const Clip& other : model.clips) known += Format("{}'{}'", known.empty() ? "" : ", ", other.name);
    return Fail(Code::NotFound, "{} has no animation '{}': it has {}", name.Name(), clip,
                known.empty() ? "none" : known.View());
}

void SetWeights(ecs::Entities& entities, Pools& pools, Entity entity, Span<const float> weights) {
    const MorphWeights* old = entities.Get<const MorphWeights>(entity);
    if (!old || AsText(AsBytes(pools.Read(old->weights))) == AsText(AsBytes(weights))) return;
    entities.Get<MorphWeights>(entity)->weights = pools.MakeList(weights);
}

Result<> Pose(ecs::World& world, Entity root, StringView clipName, float time) {
    ecs::Entities entities(world.Id());
    XG_TRY_ASSIGN(const ModelInstance instance, render::InstanceAt(world, root));
    SpawnedModels& spawned = world.Get<SpawnedModels>();
    XG_TRY_ASSIGN(const Model* model, spawned.Load(world, instance.model));
    const Clip* clip = model->FindClip(clipName);
    if (!clip) return NoSuchClip(instance.model, *model, clipName);

    spawned.poses.resize(model->nodes.size());
    spawned.weights.resize(model->morphWeights.size());
    SampleClip(*model, *clip, time, spawned.poses, spawned.weights);

    Pools& pools = world.Get<Pools>();
    const Span<const Entity> nodes = pools.Read(instance.nodes);
    for (const Channel& channel : clip->channels) {
        if (channel.node >= nodes.size()) continue; // the model was reloaded with more
        if (channel.target == ChannelTarget::MorphWeights) {
            const ModelNode& node = model->nodes[channel.node];
            SetWeights(entities, pools, nodes[channel.node],
                       Span<const float>(spawned.weights).Slice(node.firstWeight, node.weightCount));
        } else if (Transform* transform = entities.Get<Transform>(nodes[channel.node])) {
            const NodePose& pose = spawned.poses[channel.node];
            if (channel.target == ChannelTarget::Position) transform->position = pose.position;
            if (channel.target == ChannelTarget::Rotation) transform->rotation = pose.rotation;
            if (channel.target == ChannelTarget::Scale) transform->scale = pose.scale;
        }
    }
    return {};
}

struct ClipTime {
    Text clip;
    float time;
};

Result<> PoseLate(ecs::WorldId id, Entity root, const ClipTime& pose) {
    ecs::World world(id);
    return Pose(world, root, world.Get<Pools>().Read(pose.clip), pose.time);
}

template <class Work>
Code WithWorld(ecs::WorldId id, Work work) {
    if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    ecs::World world(id);
    return Guard([&] { return work(world); });
}

} // namespace

void render::MakeNodes(ecs::World& world, Entity root, const Mat4& rootMatrix, AssetRef<Model> name, const Model& model,
                       const ModelOptions& options, Span<const Entity> reused) {
    ecs::Entities entities(world.Id());
    Pools& pools = world.Get<Pools>();
    std::vector<Entity> nodes;
    const auto make = [&](auto... components) {
        const Entity old = nodes.size() < reused.size() ? reused[nodes.size()] : Entity();
        if (!old) return entities.Create(components...);
        (entities.Add(old, components), ...);
        return old;
    };

    // World transforms are filled in, so that the model can be drawn before the next propagation.
    std::vector<Mat4> matrices;
    for (const ModelNode& node : model.nodes) {
        const bool atTop = node.parent == kNoIndex;
        matrices.push_back((atTop ? rootMatrix : matrices[node.parent]) * node.pose.Matrix());
        nodes.push_back(make(Transform{node.pose.position, node.pose.rotation, node.pose.scale},
                             WorldTransform{matrices.back()}, Parent{atTop ? root : nodes[node.parent]},
                             Name{pools.Intern(node.name)}));
    }
    entities.Add(root, ModelInstance{name, pools.MakeList<Entity>(nodes)});

    for (size_t index = 0; index < nodes.size(); ++index) {
        const ModelNode& node = model.nodes[index];
        const Entity entity = nodes[index];
        if (node.mesh) entities.Add(entity, MeshRenderer{.mesh = node.mesh, .tint = options.tint});
        if (node.camera != kNoIndex) entities.Add(entity, Convert(model.cameras[node.camera], options));
        if (node.light != kNoIndex && options.lights) entities.Add(entity, Convert(model.lights[node.light], options));
        if (node.weightCount > 0)
            entities.Add(entity,
                         MorphWeights{pools.MakeList(model.morphWeights.Slice(node.firstWeight, node.weightCount))});
        if (node.skin == kNoIndex) continue;
        Skeleton skeleton{name, node.skin};
        for (const uint32_t joint : model.skins[node.skin].joints) pools.Push(skeleton.joints, nodes[joint]);
        entities.Add(entity, skeleton);
    }
}

Code xg_model_spawn(ecs::WorldId id, AssetId model, Sized<const ModelOptions> options, Entity* root) {
    return WithWorld(id, [&](ecs::World& world) -> Result<> {
        XG_TRY_ASSIGN(*root, Spawn(world, AssetRef<Model>(model), options.Read()));
        return {};
    });
}

Code xg_model_pose(ecs::WorldId id, Entity root, StringView clip, float time) {
    return WithWorld(id, [&](ecs::World& world) -> Result<> {
        if (!ecs::IsPending(id, root)) return Pose(world, root, clip, time);
        const ClipTime pose{world.Get<Pools>().Intern(clip), time};
        return ecs::CallAfterQuery<PoseLate>(id, root, pose);
    });
}
