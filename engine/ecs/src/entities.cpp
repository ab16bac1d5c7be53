// Structural changes to single entities, and access by entity. Each C function here inlines its whole fast path.
#include "access.h"

#include <algorithm>
#include <bit>

namespace xg::ecs::internal {
namespace {

XG_NOINLINE Code Dead(Entity entity, const char* action, const TypeInfo* type = nullptr) {
    if (!type) return Fail(Code::InvalidHandle, "cannot {} entity {}, which is dead", action, entity);
    return Fail(Code::InvalidHandle, "cannot {} {}: entity {} is dead", action, type->name, entity);
}

XG_NOINLINE void CopyStamp(Column& to, uint32_t toRow, const Column& from, uint32_t fromRow) {
    to.stamps->Mark(toRow, from.stamps->Get(fromRow));
}

struct Cell {
    Column* column = nullptr;
    uint32_t row = 0;
};

XG_INLINE Cell Locate(const World& world, Entity entity, const TypeInfo& type) {
    const Record* record = world.Find(entity);
    if (!record) return {};
    Column* column = world.archetypes[record->archetype]->Find(type.key);
    if (!column || column->size != type.size) [[unlikely]]
        return {};
    return {column, record->row};
}

/// Records a change to an entity that is alive, or will be by then.
XG_NOINLINE Code Defer(World& world, Command::Kind kind, Entity entity, const char* action,
                       const TypeInfo* type = nullptr, const void* value = nullptr) {
    const bool exists = entity.index < world.recordCount && world.Records()[entity.index].archetype != Record::kFree &&
                        world.Records()[entity.index].generation == entity.generation;
    if (!exists && entity.generation < kProvisionalGeneration) return Dead(entity, action, type);
    world.CurrentCommands().Push({.kind = kind, .entity = entity, .type = type, .value = value});
    return Code::Ok;
}

XG_INLINE Code Store(Column& column, uint32_t row, const void* value) {
    if (column.size) CopyValue(column.At(row), static_cast<const uint8_t*>(value), column.size);
    column.MarkWritten(row);
    return Code::Ok;
}

XG_NOINLINE void* AddressWithBookkeeping(const World& world, Entity entity, const TypeInfo& type, Touch touch) {
    CheckAccess(world, type, touch);
    const auto [column, row] = Locate(world, entity, type);
    if (!column) return nullptr;
    if (touch == Touch::WriteComponent) {
        column->Lend(world.rowsVersion);
        column->MarkWritten(row);
    }
    return column->At(row);
}

/// Kept short: random access waits on memory, and with fewer instructions the CPU overlaps more of those waits.
XG_INLINE void* Address(WorldId id, Entity entity, const TypeInfo& type, Touch touch) {
    const World* world = Worlds::Find(id);
    if (!world) return nullptr;
    if (!world->accessCheckers) [[likely]] {
        const auto [column, row] = Locate(*world, entity, type);
        if (!column) return nullptr;
        if (touch == Touch::WriteComponent) column->Lend(world->rowsVersion);
        if (touch == Touch::ReadComponent || !column->stamps) [[likely]]
            return column->At(row);
    }
    return AddressWithBookkeeping(*world, entity, type, touch);
}

XG_INLINE void PointAtRow(const World::Bundle& bundle, uint32_t row, void** slots) {
    for (const Column* column : bundle.columns) *slots++ = column->At(row);
}

} // namespace

void World::ReserveRecords(size_t count) {
    XG_ASSERT(count <= kEntityLimit, "a world holds at most 1,073,741,824 entities");
    records.Reserve(std::bit_ceil(std::max<size_t>(count, 64)) * sizeof(Record));
}

void World::CreateMany(const Bundle& bundle, uint32_t count) {
    Archetype& archetype = *bundle.archetype;
    const uint32_t first = archetype.Append(count), last = archetype.count, home = archetype.index;
    Entity* entities = archetype.Entities();
    uint32_t row = first;
    for (; row < last && firstFree != kNoIndex; ++row) {
        const Entity entity = entities[row] = Reserve();
        Records()[entity.index] = {entity.generation, home, row};
    }
    ReserveRecords(size_t{recordCount} + (last - row));
    Record* fresh = Records();
    uint32_t index = recordCount;
    for (; row < last; ++row, ++index) {
        entities[row] = {index, 1};
        fresh[index] = {1, home, row};
    }
    recordCount = index;
    Announce(archetype, first);
}

void World::Place(const Bundle& bundle, Span<const Entity> reserved) {
    Archetype& archetype = *bundle.archetype;
    const uint32_t first = archetype.Append(static_cast<uint32_t>(reserved.size()));
    uint32_t row = first;
    for (const Entity entity : reserved) {
        archetype.Entities()[row] = entity;
        Records()[entity.index] = {entity.generation, archetype.index, row++};
    }
    Announce(archetype, first);
}

XG_INLINE void World::TakeRow(Archetype& from, uint32_t row, const Archetype::Edge* edge, uint32_t targetRow) {
    const uint32_t last = --from.count;
    from.hasNewRows = true;
    const Entity moved = from.Entities()[row] = from.Entities()[last];
    Records()[moved.index].row = row;
    ++rowsVersion;
    // Both lists are sorted alike, so the columns pair up but for the one that differs.
    const Column* const odd = edge ? edge->column : nullptr;
    Column* target = edge ? edge->target->dataColumns.data() : nullptr;
    for (Column& column : from.dataColumns) {
        const size_t size = column.size;
        const bool isWatched = column.stamps != nullptr;
        uint8_t *hole = column.At(row), *filler = column.At(last);
        if (edge && &column != odd) {
            target += target == odd;
            CopyValue(target->values.Data() + targetRow * size, hole, size);
            if (isWatched) [[unlikely]]
                CopyStamp(*target, targetRow, column, row);
            ++target;
        }
        if (row == last) continue;
        CopyValue(hole, filler, size);
        if (isWatched) [[unlikely]]
            CopyStamp(column, row, column, last);
    }
}

XG_INLINE uint32_t World::MoveRow(Entity entity, Record& record, Archetype& from, const Archetype::Edge& edge) {
    Archetype& to = *edge.target;
    const uint32_t row = to.Append(1);
    to.Entities()[row] = entity;
    TakeRow(from, record.row, &edge, row);
    record.archetype = to.index;
    return record.row = row;
}

Code World::Destroy(Entity entity) {
    const Record* record = Find(entity);
    if (!record) return Dead(entity, "destroy");
    Archetype& archetype = *archetypes[record->archetype];
    Report(archetype, record->row, 1, Events::Removed);
    TakeRow(archetype, record->row, nullptr, 0);
    Release(entity.index);
    return Code::Ok;
}

Code World::Add(Entity entity, const TypeInfo& type, const void* value) {
    Record* record = Find(entity);
    if (!record) return Dead(entity, "add", &type);
    Archetype& from = *archetypes[record->archetype];
    const Archetype::Edge* edge = from.edges.Find(type.key);
    if (!edge || edge->column->size != type.size) [[unlikely]] {
        // Replacing a value must not make the archetype that lacks it.
        Column* present = from.Find(type.key);
        if (present && present->size == type.size) return Store(*present, record->row, value);
        if (!(edge = NewEdge(from, type))) return Code::InvalidArgument;
    }
    Column& column = *edge->column;
    if (!edge->adds) return Store(column, record->row, value);
    Report(*column.component, {&entity, 1}, Events::Added);
    return Store(column, MoveRow(entity, *record, from, *edge), value);
}

Code World::Remove(Entity entity, const TypeInfo& type) {
    Record* record = Find(entity);
    if (!record) return Dead(entity, "remove", &type);
    Archetype& from = *archetypes[record->archetype];
    const Archetype::Edge* edge = from.edges.Find(type.key);
    if (!edge && from.Find(type.key) && !(edge = NewEdge(from, type))) return Code::InvalidArgument;
    if (!edge || edge->adds) return Code::Ok;
    MoveRow(entity, *record, from, *edge);
    Report(*edge->column->component, {&entity, 1}, Events::Removed);
    return Code::Ok;
}

} // namespace xg::ecs::internal

using namespace xg;
using namespace xg::ecs::internal;
using xg::ecs::Types;
using xg::ecs::WorldId;

Code xg_ecs_create(WorldId id, Types types, void** slots, Entity* entity) {
    World* world = Worlds::Find(id);
    if (!world) return Worlds::Invalid();
    if (world->IsDeferring()) [[unlikely]] {
        *entity = *world->CurrentCommands().PushCreate(types, 1, slots);
        return Code::Ok;
    }
    const World::Bundle* bundle = world->BundleFor(types);
    if (!bundle) return Code::InvalidArgument;
    *entity = world->Create(*bundle);
    PointAtRow(*bundle, bundle->archetype->count - 1, slots);
    return Code::Ok;
}

Code xg_ecs_create_many(WorldId id, Types types, uint32_t count, void** slots, const Entity** entities) {
    return Worlds::With(id, [&](World& world) -> Code {
        // Those alive are counted only near the limit, since that visits every archetype.
        const bool isNearLimit = !world.IsDeferring() && uint64_t{world.recordCount} + count > World::kEntityLimit;
        if (count > World::kEntityLimit - (isNearLimit ? xg_ecs_entity_count(id) : 0))
            return Fail(Code::LimitExceeded, "cannot create {} entities: a world holds at most {}", count,
                        World::kEntityLimit);
        if (world.IsDeferring()) {
            *entities = world.CurrentCommands().PushCreate(types, count, slots);
            return Code::Ok;
        }
        const World::Bundle* bundle = world.BundleFor(types);
        if (!bundle) return Code::InvalidArgument;
        const uint32_t first = bundle->archetype->count;
        world.CreateMany(*bundle, count);
        PointAtRow(*bundle, first, slots);
        *entities = bundle->archetype->Entities() + first;
        return Code::Ok;
    });
}

Code xg_ecs_destroy(WorldId id, Entity entity) {
    World* world = Worlds::Find(id);
    if (!world) return Worlds::Invalid();
    return world->IsDeferring() ? Defer(*world, Command::Kind::Destroy, entity, "destroy") : world->Destroy(entity);
}

Code xg_ecs_add(WorldId id, Entity entity, const TypeInfo* type, const void* value) {
    World* world = Worlds::Find(id);
    if (!world) return Worlds::Invalid();
    if (world->IsDeferring()) return Defer(*world, Command::Kind::Add, entity, "add", type, value);
    return world->Add(entity, *type, value);
}

Code xg_ecs_remove(WorldId id, Entity entity, const TypeInfo* type) {
    World* world = Worlds::Find(id);
    if (!world) return Worlds::Invalid();
    if (world->IsDeferring()) return Defer(*world, Command::Kind::Remove, entity, "remove", type);
    return world->Remove(entity, *type);
}

const void* xg_ecs_read(WorldId id, Entity entity, const TypeInfo* type) {
    return Address(id, entity, *type, Touch::ReadComponent);
}

void* xg_ecs_write(WorldId id, Entity entity, const TypeInfo* type) {
    return Address(id, entity, *type, Touch::WriteComponent);
}

bool xg_ecs_has(WorldId id, Entity entity, const TypeInfo* type) {
    const World* world = Worlds::Find(id);
    return world && Locate(*world, entity, *type).column;
}

bool xg_ecs_is_alive(WorldId id, Entity entity) {
    const World* world = Worlds::Find(id);
    return world && world->Find(entity);
}

uint32_t xg_ecs_entity_count(WorldId id) {
    uint32_t count = 0;
    if (const World* world = Worlds::Find(id))
        for (const auto& archetype : world->archetypes) count += archetype->count;
    return count;
}

void xg_ecs_visit_components(WorldId id, Entity entity, FunctionRef<void(const TypeInfo&, const void*)> visit) {
    World* world = Worlds::Find(id);
    const Record* record = world ? world->Find(entity) : nullptr;
    if (!record) return;
    const uint32_t row = record->row;
    const ecs::DeferScope keepRowInPlace(id);
    for (const Column& column : world->archetypes[record->archetype]->columns)
        visit(column.component->type, column.At(row));
}
