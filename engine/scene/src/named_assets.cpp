#include <ecs/internal/world.h>
#include <scene/internal/named_assets.h>
#include <xg/ecs/world.h>

#include <algorithm>

namespace xg::scene {
namespace {

/// It does not look inside the structs of a growable array, since a type may hold an array of itself.
bool MayNameAssets(const TypeDesc& type) {
    if (type.kind == Kind::Struct)
        return std::ranges::any_of(type.fields, [](const FieldDesc& field) { return MayNameAssets(*field.type); });
    if (type.kind < Kind::FixedArray) return type.kind == Kind::Asset;
    const TypeDesc& item = *type.element;
    if (item.kind == Kind::Struct && type.kind != Kind::FixedArray) return !HasAny(item.flags, TypeFlags::Tuple);
    return MayNameAssets(item);
}

/// Values of one type, at equal distances in memory.
struct Rows {
    const uint8_t* first;
    size_t stride, count;

    Rows At(size_t offset) const { return {first + offset, stride, count}; }
    template <class T>
    const T& Get(size_t row) const {
        return *reinterpret_cast<const T*>(first + row * stride);
    }
};

Rows RowsOf(const TypeDesc& type, const void* values, size_t count) {
    return {static_cast<const uint8_t*>(values), type.size, values ? count : 0};
}

void Visit(const TypeDesc& type, Rows rows, PoolsId pools, AssetVisitor visit) {
    if (rows.count == 0 || HasAny(type.flags, TypeFlags::Transient)) return;
    for (const FieldDesc& field : type.fields)
        if (!field.IsTransient()) Visit(*field.type, rows.At(field.offset), pools, visit);
    if (type.kind == Kind::Asset) {
        AssetId previous{}; // neighbours usually name the same asset
        for (size_t row = 0; row < rows.count; ++row) {
            const AssetId asset = rows.Get<AssetId>(row);
            if (std::exchange(previous, asset) != asset && asset != AssetId()) visit(asset);
        }
    }
    if (type.kind < Kind::FixedArray || !MayNameAssets(type)) return;

    const TypeDesc& item = *type.element;
    for (size_t row = 0; row < rows.count; ++row) {
        if (type.kind == Kind::FixedArray) {
            Visit(item, RowsOf(item, &rows.Get<uint8_t>(row), type.count), pools, visit);
        } else if (type.kind == Kind::Array) {
            const auto& items = rows.Get<Array<uint8_t>>(row); // every Array is laid out alike
            Visit(item, RowsOf(item, items.data(), items.size()), pools, visit);
        } else {
            const ListId list = rows.Get<ListId>(row);
            Visit(item, RowsOf(item, xg_pools_peek_list(pools, list, item.size), list.count), pools, visit);
        }
    }
}

const TypeDesc* DescIfItNamesAssets(const TypeInfo& type) {
    const TypeDesc* desc = type.describe ? type.describe() : type.described;
    return desc && MayNameAssets(*desc) ? desc : nullptr;
}

} // namespace

void VisitNamedAssets(const TypeDesc& type, const void* value, PoolsId pools, AssetVisitor visit) {
    Visit(type, RowsOf(type, value, 1), pools, visit);
}

Result<> VisitNamedAssets(ecs::WorldId world, AssetVisitor visit) {
    const ecs::internal::World* state = ecs::internal::Worlds::Find(world);
    if (!state) return Check(ecs::internal::Worlds::Invalid());
    const PoolsId pools = ecs::World(world).Get<Pools>().Id();
    for (const ecs::internal::Resource& resource : state->resources)
        if (const TypeDesc* desc = DescIfItNamesAssets(resource.component->type))
            VisitNamedAssets(*desc, resource.object, pools, visit);

    for (size_t index = 0; index < state->components.size(); ++index) {
        const TypeInfo& type = state->components[index]->type;
        const TypeDesc* desc = DescIfItNamesAssets(type);
        if (!desc || !HasAny(desc->flags, TypeFlags::Trivial)) continue;
        ecs::QueryId query{};
        XG_TRY(xg_ecs_query_create(world, {{&type, ecs::Use::Read}}, &query));
        const Owned<ecs::QueryId, xg_ecs_query_destroy> owner(query);
        Span<const ecs::Block> blocks;
        XG_TRY(xg_ecs_query_begin(query, &blocks));
        for (const ecs::Block& block : blocks) Visit(*desc, RowsOf(*desc, block.columns[0], block.count), pools, visit);
        xg_ecs_query_end(query);
    }
    return {};
}

} // namespace xg::scene
