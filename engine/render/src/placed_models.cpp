// Keeps the nodes of each PlacedModel in step with it. Observers only say where to look: what is done there depends on
// the world alone, so a restored game does the same.
#include "model_nodes.h"

#include <ecs/internal/world.h>
#include <xg/assets/library.h>
#include <xg/base/log.h>
#include <xg/ecs/observer.h>
#include <xg/ecs/pending.h>
#include <xg/reflect/pools.h>
#include <xg/render/model_parts.h>
#include <xg/scene/membership.h>
#include <xg/scene/transforms.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace xg::render {
namespace {

uint64_t KeyOf(Entity entity) { return uint64_t{entity.index} << 32 | entity.generation; }

void SortAndDropRepeats(std::vector<Entity>& entities) {
    std::ranges::sort(entities, {}, KeyOf);
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
}

/// Of all that MakeNodes copies out of the model.
uint64_t DigestOf(AssetRef<Model> name, const Model& model) {
    String text = name.Name();
    const auto add = [&](const auto&... values) { ((text += AsText(AsBytes(Span(&values, 1)))), ...); };
    for (const ModelNode& node : model.nodes) {
        text += node.name;
        add(node.parent, node.pose, node.mesh.id, node.skin, node.camera, node.light, node.weightCount);
    }
    for (const Skin& skin : model.skins) text += AsText(AsBytes(skin.joints));
    for (const ModelLight& light : model.lights)
        add(light.kind, light.color, light.intensity, light.range, light.innerAngle, light.outerAngle);
    for (const ModelCamera& camera : model.cameras)
        add(camera.orthographic, camera.verticalFieldOfView, camera.halfHeight, camera.zNear, camera.zFar);
    text += AsText(AsBytes(model.morphWeights));
    return HashName(text);
}

/// An exact name comes first, and then a node with no mesh, since a mesh is often named as the bone that moves it is.
Entity FindNode(const ecs::Entities& entities, const Pools& pools, const ModelInstance& instance, StringView wanted) {
    const uint64_t key = xg_model_bone_key(wanted);
    Entity best;
    int bestRank = 0;
    for (const Entity node : pools.Read(instance.nodes)) {
        const Name* name = entities.Get<Name>(node);
        const StringView text = name ? pools.Read(name->text) : StringView();
        if (text.empty() || xg_model_bone_key(text) != key) continue;
        const int rank = 1 + (text == wanted ? 2 : 0) + (entities.Has<MeshRenderer>(node) ? 0 : 1);
        if (rank <= bestRank) continue;
        best = node;
        bestRank = rank;
    }
    return best;
}

/// A resource of the world, and no part of its state.
class PlacedModels {
public:
    explicit PlacedModels(ecs::World& home)
        : world(home), entities(home.Id()), rootChanges(home), newNodes(home, ecs::Events::Added) {}

    Result<> Update() {
        XG_TRY(UpdateRoots());
        UpdateAttachments();
        return {};
    }

    Result<> UpdateRoots() {
        std::vector<Entity> roots = RootsToLookAt();
        SortAndDropRepeats(roots);
        for (const Entity root : roots) XG_TRY(UpdateRoot(root));
        if (models.size() > nextSweep) DropUnusedModels();
        return {};
    }

private:
    struct Loaded {
        Handle<const Model> handle;
        uint32_t version = 0; ///< zero while the file is missing or broken
        uint64_t digest = 0;
    };

    std::vector<Entity> RootsToLookAt() {
        std::vector<Entity> roots;
        const ecs::Changes changes = rootChanges.Poll();
        for (const auto& list : {changes.added, changes.changed, changes.removed})
            roots.insert(roots.end(), list.begin(), list.end());
        for (const Entity node : newNodes.Poll().added) {
            const PlacedNode* part = entities.Get<const PlacedNode>(node);
            if (!part) continue;
            nodesByRoot[KeyOf(part->root)].insert(KeyOf(node));
            if (roots.empty() || roots.back() != part->root) roots.push_back(part->root);
        }
        if (HasAnyModelChanged()) entities.ForEach([&](Entity root, const PlacedModel&) { roots.push_back(root); });
        return roots;
    }

    bool HasAnyModelChanged() {
        if (models.empty()) return false;
        const uint64_t now = world.Get<AssetLibrary>().Revision();
        if (std::exchange(revision, now) == now) return false;
        bool hasChanged = false;
        for (auto& [name, loaded] : models) hasChanged |= Refresh(AssetRef<Model>(name), loaded);
        return hasChanged;
    }

    static bool Refresh(AssetRef<Model> name, Loaded& loaded) {
        const uint32_t version = loaded.handle ? loaded.handle.Version() : 0;
        if (std::exchange(loaded.version, version) == version) return false;
        loaded.digest = DigestOf(name, *loaded.handle);
        return true;
    }

    const Loaded& Load(AssetRef<Model> name) {
        const auto [at, isNew] = models.try_emplace(name.id);
        if (!isNew) return at->second;
        const AssetLibrary& library = world.Get<AssetLibrary>();
        Result<Handle<const Model>> loaded = library.Load(name);
        // A request logs the failure, and follows the file in case it is mended.
        at->second.handle = loaded ? std::move(*loaded) : library.Request(name);
        Refresh(name, at->second);
        return at->second;
    }

    void DropUnusedModels() {
        std::set<AssetId> used;
        entities.ForEach([&](const PlacedModel& placed) { used.insert(placed.model.id); });
        std::erase_if(models, [&](const auto& entry) { return !used.contains(entry.first); });
        nextSweep = models.size() + models.size() / 4; // each sweep visits every root
    }

    bool IsNodeOf(Entity root, Entity node) const {
        const PlacedNode* part = entities.Get<PlacedNode>(node);
        return part && part->root == root;
    }

    std::vector<Entity> NodesOf(Entity root) const {
        std::vector<Entity> nodes;
        const auto found = nodesByRoot.find(KeyOf(root));
        if (found == nodesByRoot.end()) return nodes;
        for (const uint64_t key : found->second) {
            const Entity node{static_cast<uint32_t>(key >> 32), static_cast<uint32_t>(key)};
            if (IsNodeOf(root, node)) nodes.push_back(node);
        }
        return nodes;
    }

    Result<> UpdateRoot(Entity root) {
        const PlacedModel* found = entities.Get<const PlacedModel>(root);
        const Loaded* loaded = found && found->model ? &Load(found->model) : nullptr;
        if (!loaded || loaded->version == 0) return RemoveNodes(root);

        const PlacedModel placed = *found;
        if (!HasNodes(root, placed, loaded->digest)) return Rebuild(root, placed, *loaded);
        if (entities.Get<const PlacedNodes>(root)->tint == placed.tint) return {};
        entities.Get<PlacedNodes>(root)->tint = placed.tint;
        for (const Entity node : NodesOf(root))
            if (auto* look = entities.Get<MeshRenderer>(node)) look->tint = placed.tint;
        return {};
    }

    /// A root that was copied from another has that one's nodes.
    bool HasNodes(Entity root, const PlacedModel& placed, uint64_t digest) const {
        const PlacedNodes* made = entities.Get<PlacedNodes>(root);
        const ModelInstance* instance = entities.Get<ModelInstance>(root);
        if (!made || !instance || made->digest != digest || instance->model != placed.model) return false;
        for (const Entity node : world.Get<Pools>().Read(instance->nodes))
            if (entities.IsAlive(node)) return IsNodeOf(root, node);
        return true;
    }

    Result<> RemoveNodes(Entity root) {
        XG_TRY(Destroy(NodesOf(root), root));
        nodesByRoot.erase(KeyOf(root));
        if (!entities.Has<PlacedNodes>(root)) return {};
        entities.Remove<PlacedNodes>(root);
        entities.Remove<ModelInstance>(root);
        return {};
    }

    /// What the game hung on these nodes goes to the root, if that lives.
    Result<> Destroy(const std::vector<Entity>& nodes, Entity root) {
        Array<Entity> children;
        for (const Entity node : entities.IsAlive(root) ? Span<const Entity>(nodes) : Span<const Entity>()) {
            XG_TRY(GetChildren(world, node, children));
            for (const Entity child : children)
                if (!IsNodeOf(root, child)) entities.Get<Parent>(child)->entity = root;
        }
        for (const Entity node : nodes) entities.Destroy(node);
        return {};
    }

    /// A node keeps the entity of the old one with its name, so references to bones outlast a change of model.
    Result<> Rebuild(Entity root, const PlacedModel& placed, const Loaded& loaded) {
        const Pools& pools = world.Get<Pools>();
        const Model& model = *loaded.handle;
        std::multimap<uint64_t, Entity> old;
        for (const Entity node : NodesOf(root)) {
            const Name* name = entities.Get<const Name>(node);
            old.emplace(xg_model_bone_key(name ? pools.Read(name->text) : StringView()), node);
        }
        std::vector<Entity> reused(model.nodes.size());
        for (size_t index = 0; index < reused.size(); ++index) {
            const uint64_t key = xg_model_bone_key(model.nodes[index].name);
            const auto same = old.lower_bound(key);
            if (same == old.end() || same->first != key) continue;
            reused[index] = same->second;
            old.erase(same);
            Strip<MeshRenderer, Skeleton, MorphWeights, Camera, Light>(reused[index]);
        }
        std::vector<Entity> leftOver;
        leftOver.reserve(old.size());
        for (const auto& [key, node] : old) leftOver.push_back(node);
        XG_TRY(Destroy(leftOver, root));

        if (!entities.Has<Transform>(root)) entities.Add(root, Transform{});
        XG_TRY_ASSIGN(const Mat4 rootMatrix, ComputeWorldMatrix(world, root));
        MakeNodes(world, root, rootMatrix, placed.model, model, {.tint = placed.tint}, reused);
        entities.Add(root, PlacedNodes{.digest = loaded.digest, .tint = placed.tint});
        std::set<uint64_t>& known = nodesByRoot[KeyOf(root)];
        known.clear();
        for (const Entity node : pools.Read(entities.Get<const ModelInstance>(root)->nodes)) {
            entities.Add(node, PlacedNode{root});
            known.insert(KeyOf(node));
        }
        return {};
    }

    template <class... Components>
    void Strip(Entity node) {
        (entities.Remove<Components>(node), ...);
    }

    void UpdateAttachments() {
        entities.ForEach([&](Entity entity, const BoneAttachment& attachment) {
            const Parent* parent = entities.Get<const Parent>(entity);
            const Name* name = parent ? entities.Get<const Name>(parent->entity) : nullptr;
            const bool isInPlace =
                name && name->text == attachment.bone && !entities.Has<ModelInstance>(parent->entity);
            if (parent && !isInPlace) Attach(entity, parent->entity, world.Get<Pools>().Read(attachment.bone));
        });
    }

    void Attach(Entity entity, Entity parent, StringView boneName) {
        const Entity root = RootAtOrAbove(parent);
        if (!root) return;
        const ModelInstance& instance = *entities.Get<const ModelInstance>(root);
        const Entity bone = FindNode(entities, world.Get<Pools>(), instance, boneName);
        if (!bone && !boneName.empty() && missingBones.emplace(instance.model.id, HashName(boneName)).second)
            LogWarning("{} has no bone named '{}', for the BoneAttachment of entity {}", instance.model.Name(),
                       boneName, entity);
        const Entity wanted = bone ? bone : root;
        if (wanted != parent && wanted != entity) entities.Get<Parent>(entity)->entity = wanted;
    }

    Entity RootAtOrAbove(Entity entity) const {
        constexpr int kDeepest = 4096; // a game may have written a cycle, which is undone only later
        for (int depth = 0; entity && depth < kDeepest; ++depth) {
            if (entities.Has<ModelInstance>(entity)) return entity;
            const Parent* parent = entities.Get<Parent>(entity);
            entity = parent ? parent->entity : Entity();
        }
        return {};
    }

    ecs::World& world;
    ecs::Entities entities;
    ecs::Observer<PlacedModel> rootChanges;
    ecs::Observer<PlacedNode> newNodes;
    /// It may list more than there are. A root that is destroyed takes its own list with it.
    std::map<uint64_t, std::set<uint64_t>> nodesByRoot;
    std::map<AssetId, Loaded> models;
    std::set<std::pair<AssetId, uint64_t>> missingBones;
    uint64_t revision = 0;
    size_t nextSweep = 0;
};

bool IsInQuery(const ecs::World& world) {
    const ecs::internal::World* state = ecs::internal::Worlds::Find(world.Id());
    return state && state->IsDeferring();
}

} // namespace

Result<ModelInstance> InstanceAt(ecs::World& world, Entity root) {
    const ecs::Entities entities(world.Id());
    if (ecs::IsPending(world.Id(), root)) XG_TRY(ecs::ExpectAlive(world.Id(), root));
    const auto isWaiting = [&] {
        const PlacedModel* placed = entities.Get<PlacedModel>(root);
        const ModelInstance* made = entities.Get<ModelInstance>(root);
        return placed && (!made || made->model != placed->model);
    };
    if (isWaiting() && !IsInQuery(world)) XG_TRY(world.Get<PlacedModels>().UpdateRoots());
    if (const ModelInstance* instance = entities.Get<ModelInstance>(root)) return *instance;
    if (isWaiting())
        return Fail(Code::InvalidState, "the PlacedModel of entity {} has no nodes: {}", root,
                    IsInQuery(world) ? "they cannot be made inside a query" : "its model did not load");
    return Fail(Code::InvalidArgument, "entity {} is not the root of a spawned model", root);
}

} // namespace xg::render

using namespace xg;

Code xg_model_update_placed(ecs::WorldId id) {
    if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    ecs::World world(id);
    if (render::IsInQuery(world)) return Code::Ok;
    return Guard([&] { return world.Get<render::PlacedModels>().Update(); });
}

Code xg_model_find_bone(ecs::WorldId id, Entity root, StringView name, Entity* bone) {
    if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    return Guard([&]() -> Result<> {
        ecs::World world(id);
        XG_TRY_ASSIGN(const ModelInstance instance, render::InstanceAt(world, root));
        *bone = render::FindNode(ecs::Entities(id), world.Get<Pools>(), instance, name);
        return {};
    });
}

uint64_t xg_model_bone_key(StringView name) {
    constexpr StringView kMixamo = "mixamorig";
    name = name.Slice(std::string_view(name).find_last_of(":|") + 1);
    if (name.StartsWith(kMixamo)) {
        // Mixamo numbers the prefix for some characters, and some exporters drop the colon after it.
        name = name.Slice(kMixamo.size());
        while (!name.empty() && name[0] >= '0' && name[0] <= '9') name = name.Slice(1);
    }
    constexpr uint64_t kPrime = 0x100000001b3;
    uint64_t key = HashName({});
    for (const char letter : name) {
        if (letter == ' ' || letter == '.' || letter == '-' || letter == '_') continue;
        const bool isCapital = letter >= 'A' && letter <= 'Z';
        key = (key ^ static_cast<uint8_t>(isCapital ? letter - 'A' + 'a' : letter)) * kPrime;
    }
    return key;
}
