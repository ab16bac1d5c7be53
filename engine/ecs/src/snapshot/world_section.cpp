// A world as records: its entity allocator, then each archetype's entities and columns, then its resources.
#include "world_run.h"

#include <ecs/internal/stored_types.h>
#include <xg/base/log.h>
#include <xg/ecs/snapshot.h>
#include <xg/reflect/binary.h>
#include <xg/reflect/dynamic_object.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

namespace xg::ecs::internal {
namespace {

constexpr uint32_t kVersion = 1;

bool IsTransient(const TypeDesc& desc) { return HasAny(desc.flags, TypeFlags::Transient); }
bool HasDefault(const TypeDesc& desc) { return desc.construct || desc.prototype; }

Result<World*> IdleWorld(WorldId id) {
    World* world = Worlds::Find(id);
    if (!world) return Fail(Code::InvalidHandle, "its world is destroyed");
    if (world->IsDeferring()) return Fail(Code::InvalidState, "a query is running");
    return world;
}

/// Packed, since a default object could not be destroyed once its module had unloaded.
class PackedDefaults {
public:
    Bytes Of(const TypeDesc& desc, PoolsId pools) {
        Array<uint8_t>& packed = byType[{&desc, xg_type_layout_hash(&desc)}];
        if (packed.empty()) xg_binary_pack(&desc, DynamicObject(desc).Data(), pools, &packed);
        return packed;
    }
    /// A reloaded type may have its predecessor's address and layout, and other defaults.
    void Follow(const World& world) {
        if (std::exchange(typesVersion, world.typesVersion) != world.typesVersion) byType.clear();
    }

private:
    uint64_t typesVersion = 0;
    std::map<std::pair<const TypeDesc*, uint64_t>, Array<uint8_t>> byType;
};

/// The resources that snapshots hold. Names give their order, since the order of their first use is not state.
class StoredResources {
public:
    struct Stored {
        StringView name;
        const TypeDesc* desc;
        void* object;
    };

    Span<const Stored> Of(const World& world) {
        // A resource goes only when types are forgotten.
        if (count == world.resources.size() && typesVersion == world.typesVersion) return all;
        count = world.resources.size();
        typesVersion = world.typesVersion;
        all.clear();
        for (const Resource& resource : world.resources)
            if (const TypeDesc* desc = Reflected(resource.component->type); desc && !IsTransient(*desc))
                all.push_back({resource.component->type.name, desc, resource.object});
        std::ranges::sort(all, {}, [](const Stored& stored) -> std::string_view { return stored.name; });
        return all;
    }

private:
    std::vector<Stored> all;
    size_t count = 0;
    uint64_t typesVersion = 0;
};

class Capturer {
public:
    Result<> Run(World& world, WorldRun& run, const SnapshotWriter& writer) {
        const PoolsId pools = PoolsOf(world);
        defaults.Follow(world);
        XG_TRY(run.Write(world, writer, pools));
        for (const auto& [name, desc, object] : resources.Of(world)) {
            // Resources appear on first request, so one at its defaults is the same state as none.
            const RecordRole role = IsDefault(*desc, object, pools) ? RecordRole::Default : RecordRole::Values;
            XG_TRY(writer.Write({name, desc, object, 1, pools, role}));
        }
        return {};
    }

private:
    bool IsDefault(const TypeDesc& desc, const void* object, PoolsId pools) {
        packed.Clear();
        return HasDefault(desc) && xg_binary_pack(&desc, object, pools, &packed) == Code::Ok &&
               AsText(packed) == AsText(defaults.Of(desc, pools));
    }

    PackedDefaults defaults;
    Array<uint8_t> packed;
    StoredResources resources;
};

/// A resource made by a restore. The world's deleter is given only the object, so its type lies just before it.
void* NewResource(const TypeDesc& desc) {
    const size_t header = std::max<size_t>(desc.align, sizeof(void*));
    auto* object = static_cast<uint8_t*>(xg_memory_allocate(header + desc.size, header)) + header;
    reinterpret_cast<const TypeDesc**>(object)[-1] = &desc;
    xg_object_construct(&desc, object);
    return object;
}

void DeleteResource(void* object) {
    const TypeDesc& desc = *static_cast<const TypeDesc**>(object)[-1];
    const size_t header = std::max<size_t>(desc.align, sizeof(void*));
    xg_object_destroy(&desc, object);
    xg_memory_free(static_cast<uint8_t*>(object) - header, header);
}

class Restorer {
public:
    Result<> Prepare(World& world, WorldRun& own, const SnapshotReader& reader) {
        tables.clear();
        columns.clear();
        resources.clear();
        dropped.clear();
        const xg::internal::RecordRun* run = xg::internal::RunOf(reader);
        knownRun = run && reader.options.actorPrefix == 0 && own.CanRead(world, *run) ? run : nullptr;
        if (knownRun) return PrepareResources(world, reader);
        return PrepareByName(world, reader);
    }

    Result<> Commit(World& world, WorldRun& own, const SnapshotReader& reader) {
        const PoolsId pools = PoolsOf(world);
        // An Init that has run since may have made archetypes.
        if (knownRun && !own.CanRead(world, *knownRun)) {
            knownRun = nullptr;
            resources.clear();
            XG_TRY(PrepareByName(world, reader));
        }
        for (const std::string_view name : dropped)
            LogWarning("the snapshot's {} is left out: no such type is known", name);
        if (knownRun) {
            XG_TRY(own.Read(world, *knownRun, pools));
        } else {
            XG_TRY(ChooseArchetypes(world));
            XG_TRY(order.size() == tables.size() ? RestoreTables(world, own, reader, pools)
                                                 : RestoreMergedTables(world, reader, pools));
        }
        return RestoreResources(world, reader, pools);
    }

private:
    struct Source {
        size_t record;
        TypeInfo type;
    };
    /// One stored archetype.
    struct Table {
        Span<const Entity> entities;
        size_t firstColumn, endColumn;
        Archetype* target = nullptr;
    };

    Result<> PrepareResources(const World& world, const SnapshotReader& reader) {
        for (size_t index = knownRun->records.size(); index < reader.recordCount; ++index)
            XG_TRY(AddResource(world, reader, index, reader.Record(index)));
        return {};
    }

    Result<> PrepareByName(const World& world, const SnapshotReader& reader) {
        XG_TRY(FindAllocator(reader));
        for (size_t index = 0; index < reader.recordCount; ++index) {
            const RecordInfo info = reader.Record(index);
            if (info.role == RecordRole::Rows) {
                const void* entities = xg_snapshot_view(&reader, index, DescOf<Entity>());
                tables.push_back({{static_cast<const Entity*>(entities), info.count}, columns.size(), columns.size()});
            } else if (info.role == RecordRole::Column) {
                XG_TRY(AddColumn(world, reader, index, info));
            } else if (info.role == RecordRole::Values || info.role == RecordRole::Default) {
                XG_TRY(AddResource(world, reader, index, info));
            }
        }
        if (reader.wasDecoded && !IsConsistent())
            return Fail(Code::InvalidData, "its entities contradict their records");
        return {};
    }

    Span<const Source> ColumnsOf(const Table& table) const {
        return {columns.data() + table.firstColumn, table.endColumn - table.firstColumn};
    }

    Result<> FindAllocator(const SnapshotReader& reader) {
        XG_TRY_ASSIGN(const size_t summaryAt, reader.Find(kAllocator, true));
        XG_TRY_ASSIGN(const size_t recordsAt, reader.Find(kRecords, true));
        const auto* summary = static_cast<const uint64_t*>(xg_snapshot_view(&reader, summaryAt, DescOf<uint64_t>()));
        const void* words = xg_snapshot_view(&reader, recordsAt, DescOf<uint32_t>());
        if (!summary || !words || reader.Record(summaryAt).count != 3 || summary[0] > World::kEntityLimit ||
            reader.Record(recordsAt).count != summary[0] * kWordsPerRecord)
            return Fail(Code::InvalidData, "its entity allocator is malformed");
        records = {static_cast<const Record*>(words), summary[0]};
        firstFree = summary[1];
        return {};
    }

    /// Null for a type that is left out.
    Result<const TypeInfo*> Resolve(const World& world, const SnapshotReader& reader, size_t index,
                                    const RecordInfo& info) {
        const TypeInfo* type = FindStoredType(world, reader.options.types, info.name);
        const bool matters = info.count > 0 && !info.isTransient && info.role != RecordRole::Default;
        if (type && !Reflected(*type) && info.count > 0) type = nullptr;
        if (!type && matters && !reader.options.dropUnknown)
            return Fail(Code::NotFound,
                        "it has a {}, which is not a reflected type of this world or of the TypeRegistry "
                        "in RestoreOptions",
                        info.name);
        if (!type && matters) dropped.insert(info.name);
        if (!type) return type;
        const Component* known = world.FindComponent(type->key);
        if (known && (known->type.size != type->size || known->type.align != type->align))
            return Fail(Code::InvalidArgument, "two different types are named {}", type->name);
        if (info.count > 0) XG_TRY(xg_snapshot_check(&reader, index, Reflected(*type)));
        return type;
    }

    Result<> AddColumn(const World& world, const SnapshotReader& reader, size_t index, const RecordInfo& info) {
        XG_TRY_ASSIGN(const TypeInfo* type, Resolve(world, reader, index, info));
        if (!type) return {};
        const TypeDesc* desc = Reflected(*type);
        if (type->align > kColumnAlignment || (desc && !HasAny(desc->flags, TypeFlags::Trivial)) ||
            type->key == TypeOf<Entity>().key)
            return Fail(Code::VersionMismatch, "{} cannot be a component", type->name);
        for (const Source& earlier : ColumnsOf(tables.back()))
            if (earlier.type.key == type->key)
                return Fail(Code::VersionMismatch, "an entity would have two of {}", type->name);
        columns.push_back({index, *type});
        ++tables.back().endColumn;
        return {};
    }

    Result<> AddResource(const World& world, const SnapshotReader& reader, size_t index, const RecordInfo& info) {
        if (info.count != 1) return Fail(Code::InvalidData, "the resource {} is not one value", info.name);
        XG_TRY_ASSIGN(const TypeInfo* type, Resolve(world, reader, index, info));
        if (!type) return {};
        if (!FindResource(world, type->key) && !HasDefault(*Reflected(*type)))
            return Fail(Code::NotFound, "the world needs its {} first, since that has no default constructor",
                        type->name);
        resources.push_back({index, *type});
        return {};
    }

    /// Whether every live record and every row point at each other, and the free list ends.
    bool IsConsistent() const {
        size_t alive = 0;
        for (size_t table = 0; table < tables.size(); ++table) {
            for (size_t row = 0; const Entity entity : tables[table].entities) {
                if (!entity || entity.index >= records.size()) return false;
                const Record& record = records[entity.index];
                if (record.generation != entity.generation || record.archetype != table || record.row != row++)
                    return false;
                if (entity.generation >= kProvisionalGeneration) return false;
                ++alive;
            }
        }
        const auto isFree = [](const Record& record) { return record.archetype == Record::kFree; };
        auto unused = static_cast<size_t>(std::ranges::count_if(records, isFree));
        if (alive + unused != records.size()) return false;
        for (uint64_t index = firstFree; index != World::kNoIndex; index = records[index].row) {
            if (unused-- == 0 || index >= records.size() || !isFree(records[index])) return false;
            if (records[index].generation == 0 || records[index].generation >= kProvisionalGeneration) return false;
        }
        return true;
    }

    Result<Archetype*> ArchetypeOf(World& world, const Table& table) const {
        // After a rewind the archetype is usually at the same index already, which spares a lookup.
        const Span<const Source> sources = ColumnsOf(table);
        if (Archetype* same = order.size() < world.archetypes.size() ? world.archetypes[order.size()].get() : nullptr;
            same && same->columns.size() == sources.size() &&
            std::ranges::all_of(sources, [&](const Source& source) { return same->Find(source.type.key); }))
            return same;
        std::vector<Component*> members;
        for (const Source& source : sources) {
            XG_TRY_ASSIGN(Component * component, world.Register(source.type));
            members.push_back(component);
        }
        return &world.ArchetypeFor(std::move(members));
    }

    /// Tables share an archetype when they differed only in components that are left out.
    Result<> ChooseArchetypes(World& world) {
        order.clear();
        isChosen.assign(world.archetypes.size() + tables.size(), false);
        for (Table& table : tables) {
            XG_TRY_ASSIGN(table.target, ArchetypeOf(world, table));
            if (!isChosen[table.target->index]) order.push_back(table.target);
            isChosen[table.target->index] = true;
        }
        return {};
    }

    Result<> RestoreTables(World& world, WorldRun& own, const SnapshotReader& reader, PoolsId pools) const {
        std::vector<World::RestoredRows> rows;
        rows.reserve(tables.size());
        for (const Table& table : tables) rows.push_back({table.target, table.entities});
        world.RestoreRows(rows, records, static_cast<uint32_t>(firstFree));

        Buffer values;
        for (size_t index = 0; index < tables.size(); ++index) {
            Archetype& archetype = *tables[index].target;
            archetype.hasNewRows = true;
            for (const Source& source : ColumnsOf(tables[index])) {
                if (source.type.size == 0 || archetype.count == 0) continue;
                Column& column = *archetype.Find(source.type.key);
                const uint32_t kept = rows[index].keptRows;
                const bool isCompared = kept > 0 && (column.stamps || column.component->source);
                if (isCompared) values.Reserve(size_t{archetype.count} * column.size);
                uint8_t* to = isCompared ? values.Data() : column.At(0);
                XG_TRY(xg_snapshot_read_new(&reader, source.record, Reflected(source.type), to, pools));
                if (isCompared) Overwrite(archetype, column, own.BitsOf(world, *column.component), to, kept);
            }
        }
        return {};
    }

    /// Rows then have other places than the records say, and the world starts over.
    Result<> RestoreMergedTables(World& world, const SnapshotReader& reader, PoolsId pools) const {
        world.BeginRestore(order);
        world.ReserveRecords(records.size());
        if (!records.empty()) std::memcpy(world.Records(), records.data(), records.size() * sizeof(Record));
        world.recordCount = static_cast<uint32_t>(records.size());
        world.firstFree = static_cast<uint32_t>(firstFree);
        for (const Table& table : tables) XG_TRY(FillTable(world, reader, table, pools));
        world.EndRestore();
        return {};
    }

    Result<> FillTable(World& world, const SnapshotReader& reader, const Table& table, PoolsId pools) const {
        if (table.entities.empty()) return {};
        Archetype& archetype = *table.target;
        const uint32_t first = archetype.Append(static_cast<uint32_t>(table.entities.size()));
        std::memcpy(archetype.Entities() + first, table.entities.data(), table.entities.size() * sizeof(Entity));
        for (uint32_t row = first; const Entity entity : table.entities)
            world.Records()[entity.index] = {entity.generation, archetype.index, row++};
        for (const Source& source : ColumnsOf(table)) {
            if (source.type.size == 0) continue;
            uint8_t* values = archetype.Find(source.type.key)->At(first);
            XG_TRY(xg_snapshot_read_new(&reader, source.record, Reflected(source.type), values, pools));
        }
        return {};
    }

    /// Resources keep their addresses. Their stored fields go back to the defaults first, for those that the snapshot
    /// lacks, and for a resource that was made after it.
    Result<> RestoreResources(World& world, const SnapshotReader& reader, PoolsId pools) {
        defaults.Follow(world);
        for (const auto& [name, desc, object] : present.Of(world))
            if (HasDefault(*desc)) XG_TRY(xg_binary_unpack(desc, desc, object, pools, defaults.Of(*desc, pools)));
        for (const Source& source : resources) {
            XG_TRY_ASSIGN(void* const object, RequireResource(world, source.type));
            XG_TRY(xg_snapshot_read(&reader, source.record, Reflected(source.type), object, pools));
        }
        return {};
    }

    /// Set when the snapshot has the world's present archetypes and types. Only `resources` is then filled.
    const xg::internal::RecordRun* knownRun = nullptr;
    Span<const Record> records;
    uint64_t firstFree = 0;
    std::vector<Table> tables;
    std::vector<Source> columns, resources;
    std::set<std::string_view> dropped;
    std::vector<Archetype*> order;
    std::vector<bool> isChosen;
    StoredResources present;
    PackedDefaults defaults;
};

struct WorldSection {
    WorldId id;
    WorldRun run;
    Capturer capturer;
    Restorer restorer;

    Result<> Capture(const SnapshotWriter& writer) {
        XG_TRY_ASSIGN(World * world, IdleWorld(id));
        return capturer.Run(*world, run, writer);
    }
    Result<> Prepare(const SnapshotReader& reader) {
        XG_TRY_ASSIGN(World * world, IdleWorld(id));
        return restorer.Prepare(*world, run, reader);
    }
    Result<> Commit(const SnapshotReader& reader) {
        XG_TRY_ASSIGN(World * world, IdleWorld(id));
        return restorer.Commit(*world, run, reader);
    }
};

} // namespace

const TypeInfo* FindStoredType(const World& world, TypeRegistryId types, StringView name) {
    if (const Component* known = world.FindComponent(HashName(name))) return &known->type;
    if (const TypeSchema* schema = xg_types_find(types, name)) return &schema->info;
    const String listed = Format(",{},", name);
    for (const auto& component : world.components) {
        const TypeDesc* desc = Reflected(component->type);
        if (desc && Format(",{},", desc->formerNames).View().Contains(listed)) return &component->type;
    }
    return nullptr;
}

Result<void*> RequireResource(World& world, const TypeInfo& type) {
    if (!FindResource(world, type.key)) {
        const TypeDesc& desc = *Reflected(type);
        if (!HasDefault(desc)) return Fail(Code::NotFound, "{} has no default constructor", type.name);
        XG_TRY(xg_ecs_resource_insert(world.id, &type, NewResource(desc), DeleteResource));
    }
    return FindResource(world, type.key)->object;
}

} // namespace xg::ecs::internal

xg::Code xg_ecs_snapshot_add(xg::SnapshotterId snapshotter, xg::ecs::WorldId world, xg::StringView name) {
    using namespace xg::ecs::internal;
    return Worlds::With(world, [&](const World&) {
        const xg::SnapshotSection section = xg::MakeSection(name, kVersion, WorldSection{world});
        return xg_snapshotter_add(snapshotter, &section);
    });
}
