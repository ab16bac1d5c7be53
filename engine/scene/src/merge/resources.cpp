#include "resources.h"

#include "leaves.h"

#include <ecs/internal/stored_types.h>
#include <xg/reflect/binary.h>
#include <xg/reflect/dynamic_object.h>

#include <map>

namespace xg::scene {
namespace {

using ecs::internal::Reflected;
using ecs::internal::Resource;
using internal::StoredType;

bool IsStored(const TypeInfo& type) {
    const TypeDesc* desc = Reflected(type);
    return desc && !HasAny(desc->flags, TypeFlags::Transient);
}

/// Empty for a type with no default constructor.
DynamicObject DefaultOf(const TypeInfo& type) {
    const TypeDesc& desc = *Reflected(type);
    return desc.construct || desc.prototype ? DynamicObject(desc) : DynamicObject();
}

uint64_t DigestOf(const DynamicObject& value, PoolsId pools) {
    Array<uint8_t> packed;
    if (value) (void)xg_binary_pack(&value.Type(), value.Data(), pools, &packed);
    return HashName(AsText(packed));
}

} // namespace

Result<> EncodeResources(const ecs::internal::World& world, Array<uint8_t>& out) {
    const PoolsId pools = PoolsOf(world);
    // By name, since the order of their first use is not state.
    std::map<std::string_view, const Resource*> byName;
    for (const Resource& resource : world.resources)
        if (IsStored(resource.component->type)) byName[resource.component->type.name] = &resource;

    internal::ByteWriter writer(out);
    Array<uint8_t> packed;
    writer.Count(byName.size());
    for (const auto& [name, resource] : byName) {
        const DynamicObject defaults = DefaultOf(resource->component->type);
        const std::vector<Leaf> leaves = LeavesOf(resource->component->type);
        writer.Name(name);
        writer.Fixed(DigestOf(defaults, pools));
        writer.Count(leaves.size());
        for (const Leaf& leaf : leaves) {
            packed.Clear();
            if (!defaults || !leaf.IsSameIn(resource->object, defaults.Data(), pools))
                XG_TRY(xg_binary_pack(leaf.type, leaf.In(resource->object), pools, &packed));
            writer.Name(leaf.path);
            writer.Block(packed);
            if (!packed.empty()) writer.Block(StoredType::Encode(*leaf.type));
        }
    }
    return {};
}

bool ResourceMerge::Decode(Bytes encoded) {
    ByteReader in(encoded);
    for (size_t left = in.Length(); left > 0 && in.Ok(); --left) {
        Stored& stored = resources.emplace_back();
        stored.name = in.Name();
        stored.defaults = in.Fixed<uint64_t>();
        for (size_t leaves = in.Length(); leaves > 0 && in.Ok(); --leaves) {
            Value value{.path = in.Name()};
            stored.paths.insert(value.path);
            value.packed = in.Block();
            if (value.packed.empty()) continue;
            value.type = in.Block();
            ByteReader packed(value.packed);
            const StoredType type(value.type);
            if (!type || type.Take(packed).size() != value.packed.size()) return false;
            stored.changed.push_back(value);
        }
    }
    return in.Ok() && in.Remaining() == 0;
}

bool ResourceMerge::Plan(const ecs::internal::World& world, TypeRegistryId types, Report& report) {
    bool hasNewDefaults = false;
    for (Stored& stored : resources) {
        stored.type = FindStoredType(world, types, stored.name);
        if (stored.type && !IsStored(*stored.type)) stored.type = nullptr;
        if (!stored.type && !stored.changed.empty())
            report.leftOut.Add("the resource {}: the game no longer has that type", stored.name);
        if (!stored.type || DigestOf(DefaultOf(*stored.type), PoolsOf(world)) == stored.defaults) continue;
        report.taken.Add("the new defaults of the resource {}", stored.type->name);
        hasNewDefaults = true;
    }
    return hasNewDefaults;
}

void ResourceMerge::Commit(ecs::internal::World& world, const internal::Replacements& replace, Report& report) const {
    const PoolsId pools = PoolsOf(world);
    for (size_t index = 0; index < world.resources.size(); ++index) {
        const Resource resource = world.resources[index];
        const TypeInfo& type = resource.component->type;
        if (const DynamicObject defaults = IsStored(type) ? DefaultOf(type) : DynamicObject())
            for (const Leaf& leaf : LeavesOf(type))
                xg_object_copy(leaf.type, leaf.In(resource.object), leaf.In(defaults.Data()));
    }
    for (const Stored& stored : resources) {
        if (!stored.type) continue;
        const Result<void*> object = RequireResource(world, *stored.type);
        if (!object) {
            report.leftOut.Add("the resource {}: {}", stored.name, object.Message());
            continue;
        }
        for (const Value& value : stored.changed) {
            const Leaf leaf = FindLeaf(*stored.type, value.path, stored.paths);
            if (!leaf.type) {
                report.leftOut.Add("{}.{}: the resource no longer has that field", stored.name, value.path);
            } else if (StoredType(value.type).Read(value.packed, *leaf.type, leaf.In(*object), pools, replace) !=
                       Code::Ok) {
                report.leftOut.Add("{}.{}: {}", stored.name, value.path, xg_error_message());
            }
        }
    }
}

} // namespace xg::scene
