#include "blueprint.h"

#include <reflect/internal/intern.h>
#include <xg/math/intrinsics.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace xg::scene {
namespace {

/// Leaves the allocator room, so that the largest blocks are one huge page each.
constexpr size_t kBlockOverhead = 128;

uint64_t Scramble(uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

bool HoldsIds(const TypeDesc& type) {
    if (type.kind == Kind::FixedArray) return HoldsIds(*type.element);
    return type.kind == Kind::Entity || type.kind == Kind::Text || type.kind == Kind::List ||
           std::any_of(type.fields.begin(), type.fields.end(), [](const FieldDesc& f) { return HoldsIds(*f.type); });
}

void TranslateItems(const Translation& translation, const TypeDesc& item, void* items, size_t count) {
    if (!HoldsIds(item)) return;
    for (size_t i = 0; i < count; ++i) translation.Apply(item, static_cast<uint8_t*>(items) + i * item.size);
}

} // namespace

Key JoinKeys(Key instance, Key inside) { return Scramble(Scramble(instance) + inside); }

Key KeyOf(StringView path) {
    const size_t slash = std::string_view(path).rfind('/');
    if (slash == std::string_view::npos) return HashName(path);
    Key key = HashName(path.Slice(slash + 1));
    for (std::string_view rest = path.Slice(0, slash);;) {
        const size_t start = rest.rfind('/') + 1;
        key = JoinKeys(HashName(rest.substr(start)), key);
        if (start == 0) return key;
        rest = rest.substr(0, start - 1);
    }
}

void Translation::Apply(const TypeDesc& type, void* value) const {
    switch (type.kind) {
    case Kind::Entity:
        if (Entity& target = *static_cast<Entity*>(value)) target = entity(target);
        break;
    case Kind::Text:
        if (Text& text = *static_cast<Text*>(value); !text.empty()) {
            size_t length = 0;
            const char* first = xg_pools_read_text(from, text, &length);
            ecs::detail::Expect(xg_pools_intern(to, {first, length}, &text));
        }
        break;
    case Kind::List: {
        ListId& list = *static_cast<ListId*>(value);
        const ListId old = std::exchange(list, {});
        const TypeDesc& item = *type.element;
        const void* items = xg_pools_read_list(from, old, item.size);
        if (!items) break;
        ecs::detail::Expect(xg_pools_append(to, &list, items, old.count, item.size));
        if (HoldsIds(item)) {
            TranslateItems(*this, item, xg_pools_edit(to, &list, item.size), list.count);
            internal::EndEdits(to, list);
        }
        break;
    }
    case Kind::FixedArray: TranslateItems(*this, *type.element, value, type.count); break;
    default:
        for (const FieldDesc& field : type.fields)
            if (field.type->kind >= Kind::Entity) Apply(*field.type, field.In(value));
    }
}

void* Arena::Allocate(size_t size, size_t align) {
    if (!std::align(align, size, next, left)) {
        left = std::max(size + align, (size_t{1024} << std::min<size_t>(blocks.size(), 11)) - kBlockOverhead);
        next = blocks.emplace_back(AllocateLarge(left)).get();
        std::align(align, size, next, left);
    }
    left -= size;
    return std::exchange(next, static_cast<uint8_t*>(next) + size);
}

std::string Blueprint::PathOf(uint32_t index) const {
    const Node& node = nodes[index];
    if (node.instance != kNone) return PathOf(node.instance) + "/" + nodes[node.instance].prefab->PathOf(node.source);
    const StringView id = entries[node.source].id;
    return id.empty() ? "#" + std::to_string(node.source) : std::string(id);
}

uint32_t Blueprint::Inside(uint32_t instance, uint32_t prefabNode) const {
    const uint32_t prefabRoot = nodes[instance].prefab->root;
    if (prefabNode == kNone) return kNone;
    return prefabNode == prefabRoot ? instance : instance + prefabNode + (prefabNode < prefabRoot);
}

bool Blueprint::IsCurrent(TypeRegistryId registry) const {
    return std::all_of(types.begin(), types.end(),
                       [&](const ComponentType& type) { return xg_types_find(registry, type.name) == type.schema; });
}

uint32_t Blueprint::TypeIndex(const TypeSchema& schema) {
    const auto [known, isNew] = typeIndexOf.try_emplace(&schema, static_cast<uint32_t>(types.size()));
    if (!isNew) return known->second;
    void* defaults = std::memset(values.Allocate(schema.desc->size, schema.desc->align), 0, schema.desc->size);
    ecs::detail::Expect(xg_object_construct(schema.desc, defaults));
    types.push_back({&schema, std::string(schema.info.name), defaults, HoldsIds(*schema.desc)});
    return known->second;
}

void Blueprint::Expand(std::shared_ptr<const Blueprint> shared) {
    const Blueprint& prefab = *shared;
    if (prefabsListed.insert(&prefab).second) prefabs.push_back(std::move(shared));
    depth = std::max(depth, prefab.depth + 1);

    const auto instance = static_cast<uint32_t>(nodes.size() - 1);
    const auto firstReference = static_cast<uint32_t>(references.size());
    nodes[instance].prefab = &prefab;
    nodes.resize(instance + prefab.nodes.size());
    for (const uint32_t target : prefab.references) references.push_back(Inside(instance, target));
    const auto shift = [&](Entity reference) { return Refer(firstReference + reference.index); };
    const Translation translation{prefab.pools.Id(), pools.Id(), shift};

    for (uint32_t index = 0; index < prefab.nodes.size(); ++index) {
        const Node& original = prefab.nodes[index];
        Node& copy = nodes[Inside(instance, index)];
        if (index != prefab.root) {
            copy = {.key = prefab.FullKey(original), .prefab = original.prefab, .instance = instance, .source = index};
            copy.parent = original.parent == kNone ? kNone : firstReference + original.parent;
            copy.removed = original.removed;
        }
        copy.name = original.name;
        copy.firstPart = static_cast<uint32_t>(parts.size());
        copy.partCount = original.partCount;
        for (const Part& part : prefab.PartsOf(original)) {
            const ComponentType& type = prefab.types[part.type];
            const TypeDesc& desc = *type.schema->desc;
            void* value = std::memcpy(values.Allocate(desc.size, desc.align), part.value, desc.size);
            if (type.holdsIds) translation.Apply(desc, value);
            parts.push_back({TypeIndex(*type.schema), value});
        }
    }
}

size_t Blueprint::SlotOf(Key key) const {
    for (size_t at = Scramble(key);; ++at) {
        const Slot& slot = slots[at &= slots.size() - 1];
        if (slot.node == kNone || slot.key == key) return at;
    }
}

void Blueprint::Index(FunctionRef<void(uint32_t, uint32_t)> duplicate) {
    slots.assign(std::bit_ceil(nodes.size() * 3 / 2 + 1), {});
    for (uint32_t index = 0; index < nodes.size(); ++index) {
        if (index + kLookAhead < nodes.size()) Anticipate(FullKey(nodes[index + kLookAhead]));
        const Key key = FullKey(nodes[index]);
        Slot& slot = slots[SlotOf(key)];
        if (slot.node == kNone)
            slot = {key, index};
        else if (nodes[index].instance == kNone)
            duplicate(slot.node, index);
    }
}

uint32_t Blueprint::Find(Key key) const { return slots[SlotOf(key)].node; }

void Blueprint::Anticipate(Key key) const { Prefetch(&slots[Scramble(key) & (slots.size() - 1)]); }

void Blueprint::FormGroups() {
    std::unordered_map<uint64_t, size_t> groupBySignature;
    uint64_t lastSignature = UINT64_MAX;
    size_t group = 0;
    for (uint32_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        if (node.removed) continue;
        // A sum, so that the order of keys in the file does not matter.
        uint64_t signature = !node.name.empty() + 2 * (node.parent != kNone) + 4 * (node.prefab != nullptr);
        for (const Part& part : PartsOf(node)) signature += Scramble(types[part.type].schema->info.key);
        if (std::exchange(lastSignature, signature) != signature) {
            group = groupBySignature.try_emplace(signature, groups.size()).first->second;
            if (group == groups.size()) groups.emplace_back();
        }
        groups[group].nodes.push_back(index);
    }
}

} // namespace xg::scene
