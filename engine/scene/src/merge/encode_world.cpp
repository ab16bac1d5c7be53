// Compares a snapshot of a world with its content, and writes what SavedWorld decodes.
#include "captured_world.h"
#include "leaves.h"
#include "saved_world.h"

#include <ecs/internal/stored_types.h>
#include <scene/internal/named_assets.h>
#include <xg/reflect/binary.h>

#include <algorithm>

namespace xg::scene {
namespace {

using ecs::internal::Record;
using ecs::internal::Reflected;
using internal::ByteWriter;

/// A file with more nodes than this keeps no names, and no id that is as long as the random ones.
constexpr size_t kMostNodesLabelled = 4096, kRandomIdLength = 15;

/// The world's section of a snapshot, as tables in memory.
class WorldImage {
public:
    struct Column {
        TypeInfo type;
        const uint8_t* values = nullptr;
    };
    struct Table {
        Span<const Entity> entities;
        std::vector<Column> columns;

        const Column* Find(uint64_t key) const {
            const auto found = std::ranges::find(columns, key, [](const Column& column) { return column.type.key; });
            return found == columns.end() ? nullptr : &*found;
        }
    };

    Result<> Read(const SnapshotReader& reader, const CapturedWorld& captured) {
        XG_TRY_ASSIGN(const size_t summaryAt, reader.Find("entity allocator", true));
        XG_TRY_ASSIGN(const size_t recordsAt, reader.Find("entity records", true));
        const auto* summary = static_cast<const uint64_t*>(xg_snapshot_view(&reader, summaryAt, DescOf<uint64_t>()));
        records = {static_cast<const Record*>(xg_snapshot_view(&reader, recordsAt, DescOf<uint32_t>())), summary[0]};
        firstFree = static_cast<uint32_t>(summary[1]);
        for (size_t index = 0; index < reader.recordCount; ++index) {
            const RecordInfo info = reader.Record(index);
            if (info.role == RecordRole::Rows) {
                const void* entities = xg_snapshot_view(&reader, index, DescOf<Entity>());
                tables.push_back({{static_cast<const Entity*>(entities), info.count}});
            } else if (info.role == RecordRole::Column) {
                Column& column = tables.back().columns.emplace_back(Column{captured.types.at(HashName(info.name))});
                column.type.name = info.name;
                if (info.count > 0 && column.type.size > 0) XG_TRY(ReadValues(reader, index, info.count, column));
            }
        }
        return {};
    }

    bool IsAlive(Entity entity) const {
        return entity.index < records.size() && records[entity.index].generation == entity.generation &&
               records[entity.index].archetype < tables.size();
    }
    const void* Find(Entity entity, const TypeInfo& type) const {
        const Column* column = IsAlive(entity) ? tables[records[entity.index].archetype].Find(type.key) : nullptr;
        return column ? column->values + size_t{records[entity.index].row} * type.size : nullptr;
    }
    template <class T>
    const T* Find(Entity entity) const {
        return static_cast<const T*>(Find(entity, TypeOf<T>()));
    }

    Span<const Record> records;
    uint32_t firstFree = 0;
    std::vector<Table> tables;
    Pools pools;

private:
    Result<> ReadValues(const SnapshotReader& reader, size_t record, size_t count, Column& column) {
        const TypeDesc* desc = Reflected(column.type);
        column.values = static_cast<const uint8_t*>(xg_snapshot_view(&reader, record, desc));
        if (column.values) return {};
        void* memory = copies.emplace_back(AllocateLarge(count * column.type.size)).get();
        column.values = static_cast<const uint8_t*>(memory);
        return Check(xg_snapshot_read_new(&reader, record, desc, memory, pools.Id()));
    }

    std::vector<std::unique_ptr<void, LargeDeleter>> copies;
};

/// The values of one leaf that go into the save.
struct ValueList {
    size_t count = 0;
    IndexCoder coder;
    Array<uint8_t> entities, packed;
};

class Encoder {
public:
    Encoder(const CapturedWorld& world, const WorldImage& snapshot, EncodedWorld& result)
        : captured(world), image(snapshot), pools(snapshot.pools.Id()), encoded(result), out(result.bytes),
          places(snapshot.records.size()), playedFields(snapshot.records.size()) {}

    Result<> Run() {
        FindOrigins();
        WriteTypes();
        WriteEntities();
        out.Count(sources.size());
        for (const auto& [identity, source] : sources) WriteSource(identity.second, source);
        for (const auto& [name, type] : types) XG_TRY(WriteValues(*type));
        WritePoses();
        for (const AssetId asset : assets) encoded.assets.Push(asset);
        return {};
    }

private:
    struct Use {
        const Content* content;
        SceneId scene;
        bool isInstance;
        size_t firstEntity; ///< in `placed`
    };
    struct Source {
        const Content* content = nullptr;
        std::vector<uint32_t> uses;
    };
    struct Place {
        uint32_t use = kNone, node = 0;
    };

    uint32_t AddUse(const Content& content, SceneId scene, bool isInstance) {
        Source& source = sources[{content.blueprint->path.View(), isInstance}];
        source.content = &content;
        source.uses.push_back(static_cast<uint32_t>(uses.size()));
        uses.push_back({&content, scene, isInstance, placed.size()});
        placed.resize(placed.size() + content.blueprint->nodes.size());
        return source.uses.back();
    }

    Placement PlacementOf(const Use& use) const {
        const Span<const Entity> all = placed;
        return {use.content, use.scene, use.isInstance,
                all.Slice(use.firstEntity, use.content->blueprint->nodes.size())};
    }

    void FindOrigins() {
        std::map<uint32_t, uint32_t> useOfScene;
        std::vector<uint32_t> useOfRoot(image.records.size(), kNone);
        for (const auto& [id, content] : captured.scenes) useOfScene[id] = AddUse(*content, {id}, false);
        const auto find = [&](Entity entity, const TypeInfo& type) { return image.Find(entity, type); };
        for (const WorldImage::Table& table : image.tables) {
            if (!table.Find(TypeOf<SceneMember>().key)) continue;
            for (const Entity entity : table.entities) {
                const Origin origin = captured.OriginOf(entity, find, pools);
                if (!origin.content) continue;
                uint32_t& use = origin.root ? useOfRoot[origin.root.index] : useOfScene[origin.scene.value];
                if (use == kNone) use = AddUse(*origin.content, origin.scene, true);
                Entity& holder = placed[uses[use].firstEntity + origin.node];
                if (holder) continue; // a copy is state
                holder = entity;
                places[entity.index] = {use, origin.node};
            }
        }
    }

    static bool HoldsState(const TypeInfo& type) {
        return Reflected(type) && !HasAny(Reflected(type)->flags, TypeFlags::Transient);
    }

    void WriteTypes() {
        for (const auto& [identity, source] : sources)
            for (const Group& group : source.content->blueprint->groups)
                for (const TypeInfo* type : source.content->TypesOf(group.nodes[0])) types[type->name] = type;
        for (const WorldImage::Table& table : image.tables)
            for (const WorldImage::Column& column : table.columns) types[column.type.name] = &column.type;
        out.Count(types.size());
        for (const auto& [name, type] : types) {
            placeOfType.emplace(type->key, static_cast<uint32_t>(placeOfType.size()));
            out.Name(name);
            out.Count(HoldsState(*type));
        }
    }

    void WriteTypeList(const std::vector<const TypeInfo*>& list) {
        std::set<uint32_t> sorted;
        for (const TypeInfo* type : list) sorted.insert(placeOfType.at(type->key));
        out.Count(sorted.size());
        for (const uint32_t place : sorted) out.Count(place);
    }

    void WriteEntities() {
        out.Count(image.records.size());
        out.Count(image.tables.size());
        for (const WorldImage::Table& table : image.tables) {
            std::vector<const TypeInfo*> list;
            for (const WorldImage::Column& column : table.columns) list.push_back(&column.type);
            WriteTypeList(list);
            out.Count(table.entities.size());
            IndexCoder indices;
            for (const Entity entity : table.entities) {
                indices.Write(out, entity.index);
                out.Count(entity.generation);
            }
        }
        for (const Record& record : image.records) {
            if (record.archetype < image.tables.size()) continue;
            out.Count(record.generation);
            out.Count(record.row);
        }
        out.Count(image.firstFree);
    }

    /// Nodes go by group, which is the order in which their entities were made.
    void WriteSource(bool isPrefab, const Source& source) {
        const Blueprint& file = *source.content->blueprint;
        const Content::Digests& digests = source.content->GetDigests();
        std::vector<uint32_t> order;
        for (const Group& group : file.groups) order.insert(order.end(), group.nodes.begin(), group.nodes.end());
        out.Name(file.path);
        out.Count(isPrefab);
        out.Fixed(digests.whole);
        out.Count(isPrefab ? static_cast<uint32_t>(std::ranges::find(order, file.root) - order.begin()) : kNone);
        out.Count(order.size());
        out.Count(file.groups.size());
        for (const Group& group : file.groups) WriteShape(*source.content, group);
        for (const uint32_t node : order) out.Raw(&digests.ofNode[node], Content::kDigestBytes);

        out.Count(source.uses.size());
        IndexCoder indices;
        for (const uint32_t use : source.uses) {
            out.Count(uses[use].scene.value);
            const Span<const Entity> entities = PlacementOf(uses[use]).entities;
            for (const uint32_t node : order) indices.Write(out, entities[node] ? entities[node].index : kNone);
        }
    }

    void WriteShape(const Content& content, const Group& group) {
        const Blueprint& file = *content.blueprint;
        const bool isSmall = file.nodes.size() <= kMostNodesLabelled;
        WriteTypeList(content.TypesOf(group.nodes[0]));
        out.Count(isSmall);
        out.Count(group.nodes.size());
        for (const uint32_t index : group.nodes) {
            const std::string id = file.PathOf(index);
            const Key key = file.FullKey(file.nodes[index]);
            const bool keepsId = (isSmall || id.size() < kRandomIdLength) && KeyOf(id) == key;
            out.Name(keepsId ? StringView(id) : StringView());
            if (!keepsId) out.Fixed(key);
            if (isSmall) out.Name(file.nodes[index].name);
        }
    }

    static bool IsDerived(const TypeInfo& type, const WorldImage::Table& table) {
        return type.key == TypeOf<WorldBounds>().key ||
               (type.key == TypeOf<WorldTransform>().key && table.Find(TypeOf<Transform>().key));
    }

    /// Content cannot name an entity that play destroyed, so such a reference is no doing of play's.
    bool IsLostReference(const Leaf& leaf, const void* value, const void* given) const {
        return leaf.type->kind == Kind::Entity && !internal::Load<Entity>(leaf.In(given)) &&
               !image.IsAlive(internal::Load<Entity>(leaf.In(value)));
    }

    /// For each leaf, by an entity's index. Empty for a leaf that is never driven.
    std::vector<std::vector<bool>> DrivenLeavesOf(const TypeInfo& type, size_t leafCount) const {
        std::vector<std::vector<bool>> driven(leafCount);
        for (size_t leaf = 0; leaf < leafCount; ++leaf) {
            const auto found = captured.driven.find({type.key, leaf});
            if (found == captured.driven.end()) continue;
            driven[leaf].resize(image.records.size());
            for (const Entity entity : found->second)
                if (image.IsAlive(entity)) driven[leaf][entity.index] = true;
        }
        return driven;
    }

    Result<> Add(ValueList& list, Entity entity, const Leaf& leaf, const void* value) {
        ++list.count;
        list.coder.Write(ByteWriter(list.entities), entity.index);
        if (leaf.type->kind >= Kind::Asset)
            VisitNamedAssets(*leaf.type, leaf.In(value), pools, [&](AssetId asset) { assets.insert(asset); });
        return Check(xg_binary_pack(leaf.type, leaf.In(value), pools, &list.packed));
    }

    Result<> WriteValues(const TypeInfo& type) {
        const std::vector<Leaf> leaves = LeavesOf(type);
        const std::vector<std::vector<bool>> driven = DrivenLeavesOf(type, leaves.size());
        std::vector<ValueList> lists(leaves.size() * 2); // what play changed, then what is driven
        const std::unique_ptr<void, LargeDeleter> given(AllocateLarge(type.size + 1));
        for (const WorldImage::Table& table : image.tables) {
            const WorldImage::Column* column = table.Find(type.key);
            if (!column || leaves.empty() || IsDerived(type, table)) continue;
            for (size_t row = 0; row < table.entities.size(); ++row) {
                const Entity entity = table.entities[row];
                const void* value = column->values + row * type.size;
                const auto [use, node] = places[entity.index];
                const bool isGiven = use != kNone && PlacementOf(uses[use]).Write(node, type, given.get(), pools);
                for (size_t index = 0; index < leaves.size(); ++index) {
                    const Leaf& leaf = leaves[index];
                    if (isGiven && leaf.IsSameIn(value, given.get(), pools)) continue;
                    const bool isDriven = isGiven && ((!driven[index].empty() && driven[index][entity.index]) ||
                                                      IsLostReference(leaf, value, given.get()));
                    XG_TRY(Add(lists[index * 2 + isDriven], entity, leaf, value));
                    if (!isDriven) NotePlayed(entity, type, index);
                }
            }
        }

        out.Count(leaves.size());
        for (size_t index = 0; index < lists.size(); ++index) {
            if (index % 2 == 0) {
                out.Name(leaves[index / 2].path);
                out.Block(internal::StoredType::Encode(*leaves[index / 2].type));
            }
            out.Count(lists[index].count);
            out.Raw(lists[index].entities.data(), lists[index].entities.size());
            out.Raw(lists[index].packed.data(), lists[index].packed.size());
        }
        return {};
    }

    void NotePlayed(Entity entity, const TypeInfo& type, size_t leaf) {
        if (type.key == TypeOf<Parent>().key) playedFields[entity.index] = SavedWorld::Pose::kAll;
        if (type.key == TypeOf<Transform>().key) playedFields[entity.index] |= static_cast<uint8_t>(1 << leaf);
    }

    void WritePoses() {
        Array<uint8_t> poses;
        ByteWriter writer(poses);
        IndexCoder children;
        size_t count = 0;
        for (uint32_t index = 0; index < playedFields.size(); ++index) {
            if (playedFields[index] == 0) continue;
            const Entity child{index, image.records[index].generation};
            const auto* local = image.Find<Transform>(child);
            const auto* link = image.Find<Parent>(child);
            if (!local || !link || !image.IsAlive(link->entity) || places[link->entity.index].use == kNone) continue;
            const auto* above = image.Find<WorldTransform>(link->entity);
            ++count;
            children.Write(writer, index);
            writer.Count(link->entity.index);
            writer.Fixed(playedFields[index]);
            writer.Fixed(above ? Transform::FromMatrix(above->matrix * local->ToMatrix()) : *local);
        }
        out.Count(count);
        out.Raw(poses.data(), poses.size());
    }

    const CapturedWorld& captured;
    const WorldImage& image;
    const PoolsId pools;
    EncodedWorld& encoded;
    ByteWriter out;

    std::map<std::pair<std::string_view, bool>, Source> sources; ///< by path, and whether it is a prefab
    std::vector<Use> uses;
    std::vector<Entity> placed;
    std::map<std::string_view, const TypeInfo*> types;
    std::map<uint64_t, uint32_t> placeOfType;
    std::set<AssetId> assets;
    // By an entity's index.
    std::vector<Place> places;
    std::vector<uint8_t> playedFields;
};

} // namespace

Result<EncodedWorld> EncodeWorld(const CapturedWorld& world, const SnapshotReader* entities) {
    EncodedWorld encoded;
    ByteWriter(encoded.bytes).Block(world.resources);
    if (!entities) return encoded;
    WorldImage image;
    XG_TRY(image.Read(*entities, world));
    XG_TRY(Encoder(world, image, encoded).Run());
    return encoded;
}

} // namespace xg::scene
