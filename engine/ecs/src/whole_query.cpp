// Structural changes to everything that a query matches, a column at a time.
#include "query.h"

#include <algorithm>

namespace xg::ecs::internal {
namespace {

/// Doubles what is already there, up to a piece that stays in the cache.
void Fill(Column& column, uint32_t first, uint32_t last, const void* value) {
    if (column.size == 0 || first == last) return;
    uint8_t* start = column.At(first);
    const size_t total = size_t{last - first} * column.size, largestPiece = size_t{column.size} * 512;
    std::memcpy(start, value, column.size);
    for (size_t done = column.size, piece = 0; done < total; done += piece) {
        piece = std::min({done, total - done, largestPiece});
        std::memcpy(start + done, start, piece);
    }
    column.MarkWritten(first, last);
}

/// Calls visit(to, from) for the columns that both ends of the edge have.
template <class Visit>
void ForEachSharedColumn(Archetype& from, const Archetype::Edge& edge, Visit visit) {
    for (Column& source : from.dataColumns)
        if (&source != edge.column) visit(*edge.target->Find(source.component->type.key), source);
}

/// The archetypes that have matching rows now, whatever the change then does to the query's list.
Span<Archetype*> SourcesOf(const World& world, Query& query) {
    query.Match(world);
    query.sources = query.matches;
    std::erase_if(query.sources, [](const Archetype* archetype) { return archetype->count == 0; });
    return query.sources;
}

Code Change(WorldId id, Terms terms, Command command) {
    return Worlds::With(id, [&](World& world) -> Code {
        XG_TRY_ASSIGN(command.query, SharedQuery(world, terms));
        if (world.IsDeferring()) {
            world.CurrentCommands().Push(command);
            return Code::Ok;
        }
        if (command.kind == Command::Kind::AddToAll)
            return world.AddToAll(*command.query, *command.type, command.value);
        if (command.kind == Command::Kind::RemoveFromAll) return world.RemoveFromAll(*command.query, *command.type);
        world.DestroyAll(*command.query);
        return Code::Ok;
    });
}

} // namespace

uint32_t World::MoveAllRows(Archetype& from, const Archetype::Edge& edge) {
    Archetype& to = *edge.target;
    const uint32_t first = to.count, count = from.count;
    ++rowsVersion;
    from.hasNewRows = to.hasNewRows = true;
    if (first == 0) {
        // The two archetypes swap their memory and their places in the list, so no entity's record has to change.
        std::swap(to.entities, from.entities);
        ForEachSharedColumn(from, edge, [](Column& target, Column& source) {
            std::swap(target.values, source.values);
            std::swap(target.stamps, source.stamps);
        });
        std::swap(to.capacity, from.capacity);
        edge.column->Reserve(edge.adds ? to.capacity : from.capacity);
        std::swap(archetypes[to.index], archetypes[from.index]);
        std::swap(to.index, from.index);
        to.count = count;
        ++orderVersion;
    } else {
        to.Append(count);
        ForEachSharedColumn(from, edge, [&](Column& target, const Column& source) {
            std::memcpy(target.At(first), source.At(0), size_t{count} * source.size);
            for (uint32_t row = 0; source.stamps && row < count; ++row)
                target.stamps->Mark(first + row, source.stamps->Get(row));
        });
        for (uint32_t row = 0; row < count; ++row) {
            const Entity entity = to.Entities()[first + row] = from.Entities()[row];
            Records()[entity.index] = {entity.generation, to.index, first + row};
        }
    }
    from.count = 0;
    Report(*edge.column->component, {to.Entities() + first, count}, edge.adds ? Events::Added : Events::Removed);
    return first;
}

Code World::AddToAll(Query& query, const TypeInfo& type, const void* value) {
    XG_TRY(Register(type));
    for (Archetype* from : SourcesOf(*this, query)) {
        if (Column* column = from->Find(type.key)) {
            Fill(*column, 0, from->count, value);
            continue;
        }
        const Archetype::Edge* edge = EdgeFor(*from, type);
        if (!edge) return Code::InvalidArgument;
        const uint32_t first = MoveAllRows(*from, *edge);
        Fill(*edge->column, first, edge->target->count, value);
    }
    return Code::Ok;
}

Code World::RemoveFromAll(Query& query, const TypeInfo& type) {
    for (Archetype* from : SourcesOf(*this, query)) {
        if (!from->Find(type.key)) continue;
        const Archetype::Edge* edge = EdgeFor(*from, type);
        if (!edge) return Code::InvalidArgument;
        MoveAllRows(*from, *edge);
    }
    return Code::Ok;
}

void World::DestroyAll(Query& query) {
    for (Archetype* archetype : SourcesOf(*this, query)) {
        Report(*archetype, 0, archetype->count, Events::Removed);
        // Last first, so that the indexes are reused in their old order.
        while (archetype->count) Release(archetype->Entities()[--archetype->count].index);
        archetype->hasNewRows = true;
        ++rowsVersion;
    }
}

} // namespace xg::ecs::internal

using namespace xg;
using namespace xg::ecs::internal;

Code xg_ecs_add_to_all(ecs::WorldId world, ecs::Terms terms, const TypeInfo* type, const void* value) {
    return Change(world, terms, {.kind = Command::Kind::AddToAll, .type = type, .value = value});
}

Code xg_ecs_remove_from_all(ecs::WorldId world, ecs::Terms terms, const TypeInfo* type) {
    return Change(world, terms, {.kind = Command::Kind::RemoveFromAll, .type = type});
}

Code xg_ecs_destroy_all(ecs::WorldId world, ecs::Terms terms) {
    return Change(world, terms, {.kind = Command::Kind::DestroyAll});
}
