#include "content.h"

#include "leaves.h"

#include <ecs/internal/storage.h>
#include <xg/reflect/binary.h>

namespace xg::scene {
namespace {

using ecs::internal::ExtendKey;

uint64_t ExtendWith(uint64_t digest, const void* bytes, size_t size) {
    for (const auto* next = static_cast<const uint8_t*>(bytes); size > 0;) {
        uint64_t word = 0;
        const size_t step = size >= 8 ? 8 : size >= 4 ? 4 : 1;
        // Constant sizes, since a call would cost more than the rest.
        step == 8 ? std::memcpy(&word, next, 8) : step == 4 ? std::memcpy(&word, next, 4) : std::memcpy(&word, next, 1);
        digest = ExtendKey(digest, word);
        next += step;
        size -= step;
    }
    return digest;
}

/// A reference counts by the id that it leads to, so the order of entries does not matter.
class Digester {
public:
    explicit Digester(const Blueprint& file) : blueprint(file) {
        for (const ComponentType& type : blueprint.types) leavesByType.push_back(LeavesOf(type.schema->info));
    }

    uint64_t Of(const Node& node) {
        uint64_t digest = ExtendWith(ecs::internal::kEmptyKey, node.name.data(), node.name.size());
        digest = ExtendKey(digest, KeyBehind(node.parent));
        if (node.prefab) digest = ExtendKey(digest, HashName(node.prefab->path));
        for (const Part& part : blueprint.PartsOf(node)) digest += Of(part);
        return ExtendKey(digest, blueprint.FullKey(node));
    }

private:
    Key KeyBehind(uint32_t reference) const {
        const uint32_t node = blueprint.Follow(reference);
        return node == kNone ? reference != kNone : blueprint.FullKey(blueprint.nodes[node]);
    }

    uint64_t Of(const Part& part) {
        uint64_t digest = blueprint.types[part.type].schema->info.key;
        for (const Leaf& leaf : leavesByType[part.type]) {
            const void* value = leaf.In(static_cast<const void*>(part.value));
            if (leaf.isPlain) {
                digest = ExtendWith(digest, value, leaf.type->size);
                continue;
            }
            copy.resize(leaf.type->size / sizeof(copy[0]) + 1);
            std::memcpy(copy.data(), value, leaf.type->size);
            const auto byId = [&](Entity reference) { return BitCast<Entity>(KeyBehind(reference.index)); };
            Translation{blueprint.pools.Id(), pools.Id(), byId}.Apply(*leaf.type, copy.data());
            packed.Clear();
            (void)xg_binary_pack(leaf.type, copy.data(), pools.Id(), &packed);
            digest = ExtendWith(digest, packed.data(), packed.size());
        }
        return digest;
    }

    const Blueprint& blueprint;
    std::vector<std::vector<Leaf>> leavesByType;
    Pools pools;
    LargeVector<uint64_t> copy;
    Array<uint8_t> packed;
};

template <class T>
bool Put(void* to, const T& value) {
    std::memcpy(to, &value, sizeof value);
    return true;
}

Text Intern(PoolsId pools, StringView text) {
    Text interned;
    ecs::detail::Expect(xg_pools_intern(pools, text, &interned));
    return interned;
}

} // namespace

uint32_t Content::Find(Key key) const {
    const uint32_t node = blueprint->Find(key);
    return node == kNone || blueprint->nodes[node].removed ? kNone : node;
}

std::vector<const TypeInfo*> Content::TypesOf(uint32_t index) const {
    const Node& node = blueprint->nodes[index];
    std::vector<const TypeInfo*> types{&TypeOf<SceneMember>()};
    for (const Part& part : blueprint->PartsOf(node)) types.push_back(&blueprint->types[part.type].schema->info);
    if (!node.name.empty()) types.push_back(&TypeOf<Name>());
    if (node.parent != kNone) types.push_back(&TypeOf<Parent>());
    if (node.prefab) types.push_back(&TypeOf<PrefabInstance>());
    return types;
}

const Content::Digests& Content::GetDigests() const {
    std::call_once(digested, [this] {
        Digester digester(*blueprint);
        digests.ofNode.reserve(blueprint->nodes.size());
        for (const Node& node : blueprint->nodes) {
            const uint64_t digest = node.removed ? 0 : digester.Of(node);
            digests.whole += digest;
            digests.ofNode.push_back(static_cast<uint32_t>(digest >> (64 - 8 * kDigestBytes)));
        }
    });
    return digests;
}

bool Placement::Write(uint32_t index, const TypeInfo& type, void* to, PoolsId pools) const {
    const Blueprint& file = *content->blueprint;
    const Node& node = file.nodes[index];
    const auto entityOf = [&](uint32_t other) { return other < entities.size() ? entities[other] : Entity(); };
    if (type.key == TypeOf<SceneMember>().key) {
        if (!isInstance) return Put(to, SceneMember{scene, node.key, entityOf(node.instance)});
        if (index == file.root) return Put(to, SceneMember{scene});
        return Put(to, SceneMember{scene, file.FullKey(node), entityOf(file.root)});
    }
    if (type.key == TypeOf<Name>().key) return !node.name.empty() && Put(to, Name{Intern(pools, node.name)});
    if (type.key == TypeOf<Parent>().key)
        return node.parent != kNone && Put(to, Parent{entityOf(file.Follow(node.parent))});
    if (type.key == TypeOf<PrefabInstance>().key)
        return node.prefab && Put(to, PrefabInstance{Intern(pools, node.prefab->path)});

    for (const Part& part : file.PartsOf(node)) {
        const ComponentType& given = file.types[part.type];
        if (given.schema->info.key != type.key || given.schema->info.size != type.size) continue;
        std::memcpy(to, part.value, type.size);
        const auto follow = [&](Entity reference) { return entityOf(file.Follow(reference.index)); };
        if (given.holdsIds) Translation{file.pools.Id(), pools, follow}.Apply(*given.schema->desc, to);
        return true;
    }
    return false;
}

} // namespace xg::scene
