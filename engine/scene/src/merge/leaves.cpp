#include "leaves.h"

#include <ecs/internal/stored_types.h>
#include <reflect/internal/json_writer.h>
#include <reflect/internal/stored_values.h>

namespace xg::scene {
namespace {

bool IsPlain(const TypeDesc& type) {
    if (type.kind == Kind::FixedArray) return IsPlain(*type.element);
    if (type.kind != Kind::Struct) return type.kind <= Kind::Double || type.kind == Kind::Asset;
    uint32_t covered = 0;
    for (const FieldDesc& field : type.fields)
        if (!field.IsTransient() && IsPlain(*field.type)) covered += field.type->size;
    return covered == type.size;
}

Leaf Inside(const Leaf& outer, const FieldDesc& field) {
    return {outer.path + (outer.path.empty() ? "" : ".") + std::string(field.name), field.type,
            outer.offset + field.offset, IsPlain(*field.type)};
}

void Collect(const Leaf& at, std::vector<Leaf>& leaves) {
    if (at.type->kind != Kind::Struct || HasAny(at.type->flags, TypeFlags::Tuple)) return leaves.push_back(at);
    for (const FieldDesc& field : at.type->fields)
        if (!field.IsTransient()) Collect(Inside(at, field), leaves);
}

Leaf WholeOf(const TypeInfo& type) {
    const TypeDesc* desc = ecs::internal::Reflected(type);
    if (!desc || type.size == 0 || HasAny(desc->flags, TypeFlags::Transient)) return {};
    return {{}, desc, 0, IsPlain(*desc)};
}

} // namespace

bool Leaf::IsSameIn(const void* one, const void* other, PoolsId pools) const {
    return isPlain ? std::memcmp(In(one), In(other), type->size) == 0
                   : internal::SameValue(*type, In(one), In(other), pools);
}

std::vector<Leaf> LeavesOf(const TypeInfo& type) {
    std::vector<Leaf> leaves;
    if (const Leaf whole = WholeOf(type); whole.type) Collect(whole, leaves);
    return leaves;
}

Leaf FindLeaf(const TypeInfo& type, StringView path, const std::set<std::string_view>& storedPaths) {
    Leaf leaf = WholeOf(type);
    for (StringView rest = path; leaf.type && !rest.empty();) {
        const StringView name = rest.Slice(0, rest.Find("."));
        rest = rest.Slice(name.size() + 1);
        const FieldDesc* field = internal::FindStoredField(*leaf.type, name);
        leaf = field && !field->IsTransient() ? Inside(leaf, *field) : Leaf();
    }
    return StringView(leaf.path) == path || !storedPaths.contains(leaf.path) ? leaf : Leaf();
}

} // namespace xg::scene
