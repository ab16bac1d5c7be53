#include "entry_writer.h"

#include <xg/base/log.h>
#include <xg/scene/placed_model.h>

#include <algorithm>

namespace xg::scene {
namespace {

const TypeDesc* DescOfInfo(const TypeInfo& type) {
    return type.described ? type.described : type.describe ? type.describe() : nullptr;
}

/// What the engine adds to an entity for its PlacedModel. The first is a type of the layer that draws.
bool IsMadeForPlacedModel(const TypeInfo& type) {
    return type.name == "xg::ModelInstance" || type.key == TypeOf<PlacedNodes>().key;
}

/// A placed model's nodes are in no file, so what hangs on one is written under the model's root.
Entity ParentInFile(const ecs::Entities& entities, Entity child) {
    const Parent* parent = entities.Get<Parent>(child);
    if (!parent) return {};
    const PlacedNode* node = entities.Get<PlacedNode>(parent->entity);
    return node ? node->root : parent->entity;
}

} // namespace

Result<> EntryWriter::Gather(SceneId scene, Library& library, IdSource newId) {
    std::vector<Member> members;
    ecs::Entities(world.Id()).ForEach([&](Entity entity, const SceneMember& member) {
        if (member.scene == scene) members.push_back({entity, member});
    });
    std::sort(members.begin(), members.end(),
              [](const Member& a, const Member& b) { return a.entity.index < b.entity.index; });

    std::vector<bool> claimed(file.entries.size());
    for (const Member& member : members)
        if (!member.value.instance) XG_TRY(AddEntry(member, claimed, library));
    // A part whose instance is gone, or a copy of a part, becomes an entry of its own.
    for (const Member& member : members)
        if (member.value.instance && !AddPart(member)) XG_TRY(AddEntry({member.entity, {}}, claimed, library));

    std::stable_sort(entries.begin(), entries.end(),
                     [](const LiveEntry& a, const LiveEntry& b) { return a.source < b.source; });
    NameEntities(newId);
    return {};
}

Result<> EntryWriter::AddEntry(const Member& member, std::vector<bool>& claimed, Library& library) {
    LiveEntry entry{member.entity};
    const uint32_t node = member.value.key ? file.Find(member.value.key) : kNone;
    if (node != kNone && file.nodes[node].instance == kNone && !claimed[file.nodes[node].source]) {
        entry.source = file.nodes[node].source;
        claimed[entry.source] = true;
    }

    const auto* instance = ecs::Entities(world.Id()).Get<const PrefabInstance>(member.entity);
    if (instance && member.value.scene) {
        Problems problems;
        const Result<SharedBlueprint> prefab = library.Prefab(world.Get<Pools>().Read(instance->path), problems);
        XG_TRY(problems.Report());
        XG_TRY(prefab);
        entry.prefab = prefabs.emplace_back(*prefab).get();
        entry.parts.resize(entry.prefab->nodes.size());
        entry.parts[entry.prefab->root] = member.entity;
    }
    entryByEntity[member.entity.index] = entries.size();
    entries.push_back(std::move(entry));
    return {};
}

bool EntryWriter::AddPart(const Member& member) {
    const auto found = entryByEntity.find(member.value.instance.index);
    if (found == entryByEntity.end()) return false;
    LiveEntry& entry = entries[found->second];
    if (entry.entity != member.value.instance || !entry.prefab) return false;
    const uint32_t node = entry.prefab->Find(member.value.key);
    if (node == kNone || entry.parts[node] || entry.prefab->nodes[node].removed) return false;
    entry.parts[node] = member.entity;
    return true;
}

void EntryWriter::NameEntities(IdSource newId) {
    for (LiveEntry& entry : entries) {
        entry.hasNewId = entry.source == kNone || file.entries[entry.source].id.empty();
        entry.id = entry.hasNewId ? newId(entry.source) : std::string(file.entries[entry.source].id);
        for (uint32_t node = 0; node < entry.parts.size(); ++node)
            if (entry.parts[node]) idByEntity[entry.parts[node].index] = entry.id + "/" + entry.prefab->PathOf(node);
        idByEntity[entry.entity.index] = entry.id;
    }
}

void EntryWriter::UpdateMembers(SceneId scene) {
    ecs::Entities entities(world.Id());
    for (const LiveEntry& entry : entries) {
        if (!entry.hasNewId) continue;
        *entities.Get<SceneMember>(entry.entity) = {scene, HashName(entry.id)};
        if (!entry.prefab) entities.Remove<PrefabInstance>(entry.entity);
    }
}

std::string EntryWriter::IdOf(Entity entity) const {
    if (!xg_ecs_is_alive(world.Id(), entity)) return {};
    const auto found = idByEntity.find(entity.index);
    if (found != idByEntity.end()) return found->second;
    LogWarning("{}: a reference to entity {}, which is not in the scene, is saved as null", file.file, entity);
    return {};
}

const Unknowns& EntryWriter::UnknownsOf(const LiveEntry& entry, uint32_t prefabNode) const {
    static const Unknowns kNothing;
    if (entry.source == kNone) return kNothing;
    uint32_t node = file.entries[entry.source].node;
    if (prefabNode != kNone) {
        const Blueprint* loaded = file.nodes[node].prefab;
        node = loaded ? file.Inside(node, loaded->Find(entry.prefab->FullKey(entry.prefab->nodes[prefabNode]))) : kNone;
    }
    const auto found = file.unknowns.find(node);
    return found == file.unknowns.end() ? kNothing : found->second;
}

void EntryWriter::WriteKey(StringView key) {
    for (const std::string& outer : std::exchange(unopened, {})) {
        writer->Key(outer);
        writer->BeginObject();
    }
    writer->Key(key);
}

void EntryWriter::Close() { unopened.empty() ? writer->End() : unopened.pop_back(); }

Result<std::string> EntryWriter::Write(const LiveEntry& entry) {
    const auto writeEntity = [this](Entity entity, String* id) { *id = StringView(IdOf(entity)); };
    writer.emplace(JsonOptions{.file = file.file, .pools = scratchPools.Id(), .writeEntity = writeEntity});
    const Node* original = entry.prefab ? &entry.prefab->nodes[entry.prefab->root] : nullptr;
    const Subject subject{entry.entity, entry, original, UnknownsOf(entry, kNone)};

    writer->BeginObject();
    WriteKey("id");
    writer->WriteString(entry.id);
    if (entry.prefab) {
        WriteKey("prefab");
        writer->WriteString(entry.prefab->path);
    }
    WriteNameAndParent(subject);
    WriteComponents(subject);
    if (entry.prefab) WriteOverrides(entry);
    WriteUnknown(subject.unknowns.keys);
    writer->End();
    XG_TRY_ASSIGN(const String text, writer->Finish());
    return std::string(text.View().Slice(0, text.size() - text.View().EndsWith("\n")));
}

void EntryWriter::WriteNameAndParent(const Subject& subject) {
    const ecs::Entities entities(world.Id());
    const auto write = [&](StringView key, StringView value) {
        WriteKey(key);
        value.empty() ? writer->Raw("null") : writer->WriteString(value);
    };
    const Name* name = entities.Get<Name>(subject.entity);
    const StringView text = name ? world.Get<Pools>().Read(name->text) : "";
    if (text != (subject.original ? subject.original->name : "")) write("name", text);

    const Entity parent = ParentInFile(entities, subject.entity);
    const std::string id = parent ? IdOf(parent) : "";
    const uint32_t inherited = subject.original ? subject.entry.prefab->Follow(subject.original->parent) : kNone;
    if (inherited == kNone ? !id.empty() : id.empty() || parent != subject.entry.parts[inherited]) write("parent", id);
}

void EntryWriter::WriteComponents(const Subject& subject) {
    struct Sides {
        const TypeDesc* type = nullptr;
        const void* value = nullptr;
        const Part* inherited = nullptr;
    };
    std::map<std::string_view, Sides> components;
    const bool hasPlacedNodes = ecs::Entities(world.Id()).Has<PlacedNodes>(subject.entity);
    xg_ecs_visit_components(world.Id(), subject.entity, [&](const TypeInfo& info, const void* value) {
        if (hasPlacedNodes && IsMadeForPlacedModel(info)) return;
        const TypeDesc* type = DescOfInfo(info);
        if (!type && warnedTypes.insert(info.key).second)
            LogWarning("{}: the component {} is not reflected, so it is not saved", file.file, info.name);
        if (type && !IsImplicit(info) && !HasAny(type->flags, TypeFlags::Transient))
            components[info.name] = {type, value};
    });
    if (subject.original)
        for (const Part& part : subject.entry.prefab->PartsOf(*subject.original))
            components[subject.entry.prefab->types[part.type].name].inherited = &part;

    Open("components");
    for (const auto& [name, sides] : components) {
        if (sides.type) {
            WriteComponent(subject, *sides.type, sides.value, sides.inherited);
        } else {
            WriteKey(name);
            writer->Raw("null");
        }
    }
    for (const UnknownField& unknown : subject.unknowns.components) {
        const auto isSame = [&](const auto& known) {
            return known.first.substr(known.first.rfind(':') + 1) == unknown.key.c_str();
        };
        if (components.contains(unknown.key.View()) || std::any_of(components.begin(), components.end(), isSame))
            continue;
        WriteKey(unknown.key);
        writer->Raw(unknown.json);
    }
    Close();
}

void EntryWriter::WriteComponent(const Subject& subject, const TypeDesc& type, const void* value,
                                 const Part* inherited) {
    // Both sides move to one set of pools, and to the world's entities, so that they can be compared.
    Arena memory;
    const auto copyOf = [&](const void* source, PoolsId pools, FunctionRef<Entity(Entity)> entity) {
        void* copy = memory.Allocate(type.size, type.align);
        if (source && !type.fields.empty())
            std::memcpy(copy, source, type.size);
        else
            (void)xg_object_construct(&type, copy);
        Translation{pools, scratchPools.Id(), entity}.Apply(type, copy);
        return copy;
    };
    const Blueprint* prefab = subject.entry.prefab;
    const auto ifAlive = [&](Entity entity) { return xg_ecs_is_alive(world.Id(), entity) ? entity : Entity(); };
    const auto inInstance = [&](Entity reference) {
        const uint32_t node = prefab->Follow(reference.index);
        return node == kNone ? Entity() : subject.entry.parts[node];
    };
    const void* now = copyOf(value, world.Get<Pools>().Id(), ifAlive);
    const void* baseline =
        inherited ? copyOf(inherited->value, prefab->pools.Id(), inInstance) : copyOf(nullptr, {}, ifAlive);

    Array<UnknownField> unknown;
    for (const auto& [index, fields] : subject.unknowns.fieldsByType)
        if (type.name == file.types[index].name) unknown = fields;
    if (inherited && unknown.empty() && internal::SameValue(type, now, baseline, scratchPools.Id())) return;
    WriteKey(type.name);
    writer->options.unknown = &unknown;
    writer->Write(type, now, baseline);
    writer->options.unknown = nullptr;
}

void EntryWriter::WriteOverrides(const LiveEntry& entry) {
    const Blueprint& prefab = *entry.prefab;
    Open("overrides");
    for (uint32_t index = 0; index < prefab.nodes.size(); ++index) {
        const Node& original = prefab.nodes[index];
        if (index == prefab.root || original.removed) continue;
        if (entry.parts[index]) {
            const Subject subject{entry.parts[index], entry, &original, UnknownsOf(entry, index)};
            Open(prefab.PathOf(index));
            WriteNameAndParent(subject);
            WriteComponents(subject);
            WriteUnknown(subject.unknowns.keys);
            Close();
        } else if (const uint32_t parent = prefab.Follow(original.parent); parent == kNone || entry.parts[parent]) {
            WriteKey(prefab.PathOf(index));
            writer->Raw("null");
        }
    }
    WriteUnknown(UnknownsOf(entry, kNone).overrides);
    Close();
}

void EntryWriter::WriteUnknown(const Array<UnknownField>& fields) {
    for (const UnknownField& field : fields) {
        WriteKey(field.key);
        writer->Raw(field.json);
    }
}

} // namespace xg::scene
