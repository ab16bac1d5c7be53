#include "query.h"

#include "access.h"

#include <xg/ecs/differences.h>

#include <algorithm>
#include <bit>

namespace xg::ecs::internal {
namespace {

bool IsEntity(const Component& component) { return component.index == 0; }

Result<QueryId> CreateQuery(World& world, Terms terms, bool isShared) {
    auto query = std::make_unique<Query>();
    query->worldId = world.id;
    query->isShared = isShared;
    for (const Term& term : terms) {
        XG_TRY_ASSIGN(Component * component, world.Register(*term.type));
        if (IsEntity(*component) && term.use != Use::Read)
            return Fail(Code::InvalidArgument, "a query can only read Entity");
        if (term.use == Use::Changed && (isShared || term.type->size == 0))
            return Fail(Code::InvalidArgument, "Changed<{}> needs a query of its own, and a component with data",
                        term.type->name);
        query->filtersChanges |= term.use == Use::Changed;
        query->wantsOnlyDifferences |= term.type->key == TypeOf<OnlyDifferencesTag>().key;
        query->conditions.push_back({component, term.use});
    }
    for (const auto& condition : query->conditions)
        if (condition.use == Use::Changed) world.Watch(*condition.component);
    return Queries::Adopt(std::move(query));
}

template <class Work>
Code WithQuery(QueryId id, Work work) {
    return Queries::With(id, [&](Query& query) {
        return Worlds::With(query.worldId, [&](World& world) { return work(world, query); });
    });
}

} // namespace

void VisitChangedRuns(Span<const ChangedSince> columns, uint32_t rowCount,
                      FunctionRef<void(uint32_t, uint32_t)> visit) {
    constexpr uint32_t kGroup = Stamps::kGroup;
    if (std::ranges::none_of(columns, [](const ChangedSince& c) { return c.stamps->AnyAfter(c.time); })) return;
    const auto anyOf = [&](auto maskAfter, uint32_t at) {
        uint32_t mask = 0;
        for (const auto& [stamps, time] : columns) mask |= (stamps->*maskAfter)(at, time);
        return mask;
    };
    uint32_t first = 0, last = 0;
    const auto flush = [&] {
        // Removed rows leave their stamps behind, so the run is cut at the row count.
        if (first < std::min(last, rowCount)) visit(first, std::min(last, rowCount));
    };
    const auto visitPage = [&](uint32_t page) {
        const uint32_t firstGroup = page * kGroup;
        for (uint32_t groups = anyOf(&Stamps::GroupsAfter, firstGroup); groups; groups &= groups - 1) {
            const uint32_t firstRow = (firstGroup + std::countr_zero(groups)) * kGroup;
            for (uint32_t rows = anyOf(&Stamps::RowsAfter, firstRow); rows;) {
                const uint32_t start = std::countr_zero(rows), end = start + std::countr_one(rows >> start);
                if (firstRow + start != last) {
                    flush();
                    first = firstRow + start;
                }
                last = firstRow + end;
                rows = rows >> end << end;
            }
        }
    };
    const uint32_t pageCount = (rowCount + Stamps::kPage - 1) / Stamps::kPage;
    for (uint32_t firstPage = 0; firstPage < pageCount; firstPage += kGroup)
        for (uint32_t pages = anyOf(&Stamps::PagesAfter, firstPage); pages; pages &= pages - 1)
            if (const uint32_t page = firstPage + std::countr_zero(pages); page < pageCount) visitPage(page);
    flush();
}

bool Query::Accepts(const Archetype& archetype) const {
    return std::ranges::all_of(conditions, [&](const Condition& condition) {
        const Use use = condition.use;
        if (use == Use::OptionalRead || use == Use::OptionalWrite || IsEntity(*condition.component)) return true;
        return (archetype.Find(condition.component->type.key) == nullptr) == (use == Use::Without);
    });
}

void Query::Match(const World& world) {
    if (std::exchange(orderVersion, world.orderVersion) != world.orderVersion) {
        matches.clear();
        columns.clear();
        archetypesSeen = 0;
    }
    for (; archetypesSeen < world.archetypes.size(); ++archetypesSeen) {
        Archetype& archetype = *world.archetypes[archetypesSeen];
        if (!Accepts(archetype)) continue;
        matches.push_back(&archetype);
        for (const Condition& condition : conditions) columns.push_back(archetype.Find(condition.component->type.key));
    }
}

void Query::MarkWrites(size_t match, uint32_t first, uint32_t last) {
    for (size_t term = 0; term < conditions.size(); ++term)
        if (Column* column = columns[match * conditions.size() + term]; column && Writes(conditions[term].use))
            column->MarkWritten(first, last);
}

void Query::AddBlocks(size_t match) {
    Archetype& archetype = *matches[match];
    Column* const* own = columns.data() + match * conditions.size();
    const auto addBlock = [&](uint32_t first, uint32_t last) {
        Entity* entities = archetype.Entities() + first;
        blocks.push_back({nullptr, entities, last - first});
        for (size_t term = 0; term < conditions.size(); ++term) {
            void* absent = IsEntity(*conditions[term].component) ? entities : nullptr;
            pointers.push_back(own[term] ? own[term]->At(first) : absent);
        }
        if (filtersChanges) MarkWrites(match, first, last);
    };
    if (archetype.count == 0) return;
    if (!filtersChanges || !hasRun) return addBlock(0, archetype.count);
    changedColumns.clear();
    for (size_t term = 0; term < conditions.size(); ++term)
        if (conditions[term].use == Use::Changed)
            changedColumns.push_back({own[term]->stamps.get(), conditions[term].lastRun});
    VisitChangedRuns(changedColumns, archetype.count, addBlock);
}

/// A loan lasts until rows change, so one call covers every run until then.
void Query::LendColumns(const World& world) {
    lentAt = world.rowsVersion;
    if (filtersChanges && wantsOnlyDifferences) return;
    for (size_t term = 0; term < conditions.size(); ++term) {
        if (!Writes(conditions[term].use)) continue;
        for (size_t at = term; at < columns.size(); at += conditions.size())
            if (columns[at]) columns[at]->Lend(lentAt);
    }
}

void Query::Prepare(const World& world) {
    if (restoreCount != world.restoreCount) {
        restoreCount = world.restoreCount;
        hasRun &= wantsOnlyDifferences; // the others visit every row again
    }
    if (filtersChanges || rowsVersion != world.rowsVersion) {
        Match(world);
        blocks.clear();
        pointers.clear();
        for (size_t match = 0; match < matches.size(); ++match) AddBlocks(match);
        for (size_t block = 0; block < blocks.size(); ++block)
            blocks[block].columns = pointers.data() + block * conditions.size();
        rowsVersion = world.rowsVersion;
    }
    if (lentAt != world.rowsVersion && !blocks.empty()) LendColumns(world);
    const auto writesWatched = [](const Condition& c) { return Writes(c.use) && c.component->watchers; };
    if (!filtersChanges && std::ranges::any_of(conditions, writesWatched))
        for (size_t match = 0; match < matches.size(); ++match) MarkWrites(match, 0, matches[match]->count);
    // The clocks advance after the writes are stamped, so that a query does not see its own.
    for (Condition& condition : conditions) {
        if (condition.use == Use::Changed) condition.lastRun = condition.component->clock.fetch_add(1);
        if (Writes(condition.use)) condition.component->lastLentForWriting = world.deferralsEnded;
    }
    hasRun = true;
}

Result<Query*> SharedQuery(World& world, Terms terms, QueryId* id) {
    uint64_t key = kEmptyKey;
    for (const Term& term : terms)
        key = ExtendKey(ExtendKey(key, term.type->key + term.type->size), uint64_t(term.use));
    const std::lock_guard lock(world.cacheMutex);
    const QueryId* known = world.sharedQueryByKey.Find(key);
    if (!known) {
        XG_TRY_ASSIGN(const QueryId created, CreateQuery(world, terms, true));
        world.sharedQueries.push_back(created);
        known = &world.sharedQueryByKey.Insert(key, created);
    }
    if (id) *id = *known;
    return Queries::Find(*known);
}

} // namespace xg::ecs::internal

using namespace xg;
using namespace xg::ecs::internal;
using xg::ecs::Block;
using xg::ecs::QueryId;

Code xg_ecs_query_create(ecs::WorldId id, ecs::Terms terms, QueryId* query) {
    return Worlds::With(id, [&](World& world) -> Code {
        const std::lock_guard lock(world.cacheMutex);
        XG_TRY_ASSIGN(*query, CreateQuery(world, terms, false));
        return Code::Ok;
    });
}

void xg_ecs_query_destroy(QueryId id) {
    const Query* query = Queries::Find(id);
    if (!query || query->isShared) return;
    if (World* world = Worlds::Find(query->worldId))
        for (const auto& condition : query->conditions)
            if (condition.use == ecs::Use::Changed) world->Unwatch(*condition.component);
    Queries::Take(id);
}

Code xg_ecs_query_shared(ecs::WorldId id, ecs::Terms terms, QueryId* query) {
    return Worlds::With(id, [&](World& world) { return SharedQuery(world, terms, query); });
}

Code xg_ecs_query_begin(QueryId id, Span<const Block>* blocks) {
    return WithQuery(id, [&](World& world, Query& query) -> Code {
        for (const auto& [component, use, lastRun] : query.conditions)
            if (TouchesValues(use))
                CheckAccess(world, component->type, Writes(use) ? Touch::WriteComponent : Touch::ReadComponent);
        const std::lock_guard lock(world.cacheMutex);
        if (query.filtersChanges && std::exchange(query.isRunning, true))
            return Fail(Code::InvalidState, "a query with a Changed term cannot run inside itself");
        query.Prepare(world);
        *blocks = query.blocks;
        world.BeginDefer();
        return Code::Ok;
    });
}

void xg_ecs_query_end(QueryId id) {
    Query* query = Queries::Find(id);
    if (!query) return;
    if (query->filtersChanges) query->isRunning = false;
    xg_ecs_defer_end(query->worldId);
}

Code xg_ecs_query_run_jobs(QueryId id, uint32_t grain, FunctionRef<Code(const Block&, uint32_t, uint32_t)> visit) {
    Span<const Block> blocks;
    XG_TRY(xg_ecs_query_begin(id, &blocks));
    uint32_t rows = 0;
    for (const Block& block : blocks) rows += block.count;
    // The split must not depend on the number of threads.
    constexpr uint32_t kUsualJobs = 128, kMostJobs = 4096, kSmallestGrain = 64;
    const size_t share = grain ? std::max(grain, rows / kMostJobs) : std::max(kSmallestGrain, rows / kUsualJobs);
    const auto runShare = [&](uint32_t job) {
        size_t skip = job * share, left = share;
        for (const Block& block : blocks) {
            const size_t first = std::min<size_t>(skip, block.count), length = std::min(left, block.count - first);
            skip -= first;
            if (length == 0) continue;
            const Code code = visit(block, static_cast<uint32_t>(first), static_cast<uint32_t>(first + length));
            if (code != Code::Ok || (left -= length) == 0) return code;
        }
        return Code::Ok;
    };
    const auto jobs = static_cast<uint32_t>((rows + share - 1) / share);
    const Result<> result =
        Check(Worlds::With(Queries::Find(id)->worldId, [&](World& world) { return world.RunJobs(jobs, runShare); }));
    xg_ecs_query_end(id);
    return result.GetError();
}

uint32_t xg_ecs_query_count(QueryId id) {
    uint32_t count = 0;
    WithQuery(id, [&](World& world, Query& query) {
        const std::lock_guard lock(world.cacheMutex);
        query.Match(world);
        for (const Archetype* archetype : query.matches) count += archetype->count;
    });
    return count;
}
