#include "hierarchy.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/scene/placed_model.h>

#include <algorithm>

namespace xg::editor {
namespace {

/// A world keeps only a hash of each part's path inside its instance, so the paths come from the prefabs' files.
class PartNames {
public:
    explicit PartNames(const Engine& owner) : engine(owner) {}

    /// Empty if the prefab has no such part.
    std::string PathOf(const SceneMember& part) {
        const ecs::Entities& entities = SystemOf<ecs::Entities>(engine);
        const auto* instance = entities.Get<PrefabInstance>(part.instance);
        if (!instance) return {};
        const auto [at, isNew] = prefabs.try_emplace(Str(SystemOf<Pools>(engine).Read(instance->path)));
        Prefab& prefab = at->second;
        if (isNew) Read(prefab, at->first, "", 0);
        if (!prefab.pathByKey.contains(part.key))
            std::erase_if(prefab.nested, [&](const std::string& path) {
                const Entity found = SystemOf<Scenes>(engine).FindInInstance(part.instance, path);
                if (found) prefab.pathByKey[entities.Get<SceneMember>(found)->key] = path;
                return static_cast<bool>(found);
            });
        return prefab.pathByKey[part.key];
    }

private:
    struct Prefab {
        std::unordered_map<uint64_t, std::string> pathByKey;
        std::vector<std::string> nested; ///< paths into nested prefabs, whose keys differ for each instance
    };

    void Read(Prefab& prefab, const std::string& file, const std::string& prefix, uint32_t depth) const {
        const Result<String> bytes = ReadTextFile(JoinPath(engine.Folder(), file));
        if (!bytes || depth > kMaxPrefabDepth) return;
        const Result<RawJson> text = FromJson<RawJson>(*bytes);
        if (!text) return;
        for (const json::Member& entry : json::Members(json::Find(text->text.View(), {"entities"}))) {
            std::string id = json::Unquote(json::Find(entry.value, {"id"}));
            if (id.empty()) id = "#" + entry.key;
            if (depth == 0) prefab.pathByKey[HashName(id)] = id;
            if (depth > 0) prefab.nested.push_back(prefix + id);
            const std::string inner = json::Unquote(json::Find(entry.value, {"prefab"}));
            if (!inner.empty()) Read(prefab, inner, prefix + id + "/", depth + 1);
        }
    }

    const Engine& engine;
    std::map<std::string, Prefab> prefabs;
};

} // namespace

void Hierarchy::Build(const Engine& engine, SceneId scene, const Document& document, Entity hidden) {
    std::unordered_map<uint64_t, size_t> entryByKey;
    for (size_t entry = 0; entry < document.EntryCount(); ++entry)
        if (!document.IdOf(entry).empty()) entryByKey[HashName(document.IdOf(entry))] = entry;

    struct Found {
        size_t entry = Document::kNone;
        Entity entity;
        SceneMember member;
    };
    const ecs::Entities& entities = SystemOf<ecs::Entities>(engine);
    std::vector<Found> all;
    entities.ForEach([&](Entity entity, const SceneMember* member) {
        if (entity == hidden || entities.Has<PlacedNode>(entity)) return;
        Found& found = all.emplace_back(Found{.entity = entity});
        if (!member || member->scene != scene) return;
        found.member = *member;
        const SceneMember* top = member->instance ? entities.Get<SceneMember>(member->instance) : member;
        if (const auto at = entryByKey.find(top ? top->key : 0); at != entryByKey.end()) found.entry = at->second;
    });
    std::ranges::sort(all, {}, [](const Found& found) { return std::pair(found.entry, found.entity.index); });

    nodeById.clear();
    nodes.clear();
    nodes.reserve(all.size()); // nodeById points into the nodes, so they must not move
    nodeByEntityIndex.clear();
    PartNames parts(engine);
    for (const Found& found : all) {
        std::string id = found.entry == Document::kNone ? "" : document.IdOf(found.entry);
        if (!id.empty() && found.member.instance) id += "/" + parts.PathOf(found.member);
        if (id.empty() || id.ends_with('/') || nodeById.contains(id)) id = Str(Format("@{}", found.entity));
        if (found.entity.index >= nodeByEntityIndex.size()) nodeByEntityIndex.resize(found.entity.index + 1, kNoNode);
        const auto index = nodeByEntityIndex[found.entity.index] = static_cast<uint32_t>(nodes.size());
        nodeById.emplace(nodes.emplace_back(Node{std::move(id), found.entity}).id, index);
    }
    Link(entities);
    ++version;
}

void Hierarchy::Link(const ecs::Entities& entities) {
    firstRoot = kNoNode;
    for (auto index = static_cast<uint32_t>(nodes.size()); index-- > 0;) {
        Node& node = nodes[index];
        const Parent* link = entities.Get<Parent>(node.entity);
        const PlacedNode* bone = link ? entities.Get<PlacedNode>(link->entity) : nullptr;
        const Node* parent = link ? Find(bone ? bone->root : link->entity) : nullptr;
        if (parent) node.parent = static_cast<uint32_t>(parent - nodes.data());
        node.nextSibling = std::exchange(parent ? nodes[node.parent].firstChild : firstRoot, index);
    }
}

const Hierarchy::Node* Hierarchy::Find(std::string_view id) const {
    const auto found = nodeById.find(id);
    return found == nodeById.end() ? nullptr : &nodes[found->second];
}

const Hierarchy::Node* Hierarchy::Find(Entity entity) const {
    const uint32_t index = entity.index < nodeByEntityIndex.size() ? nodeByEntityIndex[entity.index] : kNoNode;
    return index != kNoNode && nodes[index].entity == entity ? &nodes[index] : nullptr;
}

Entity Hierarchy::EntityOf(std::string_view id) const {
    const Node* node = Find(id);
    return node ? node->entity : Entity();
}

std::string Hierarchy::IdOf(Entity entity) const {
    const Node* node = Find(entity);
    return node ? node->id : std::string();
}

std::vector<const Hierarchy::Node*> Hierarchy::Subtree(const Node& root, size_t most) const {
    most = Min(most, nodes.size());
    std::vector<const Node*> found{&root};
    for (size_t at = 0; at < found.size(); ++at)
        for (uint32_t child = found[at]->firstChild; child != kNoNode && found.size() < most;
             child = nodes[child].nextSibling)
            found.push_back(&nodes[child]);
    return found;
}

} // namespace xg::editor
