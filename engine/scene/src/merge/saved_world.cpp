// Players swap saves, so nothing here trusts a number. No count is accepted that the remaining bytes could not hold.
#include "saved_world.h"

namespace xg::scene {
namespace {

using ecs::internal::kProvisionalGeneration;
using ecs::internal::Record;
using ecs::internal::World;

class Decoder {
public:
    Decoder(SavedWorld& into, ByteReader& from) : world(into), in(from) {}

    bool Run() {
        Repeat([&] { ReadType(); });
        world.records.resize(in.CountUpTo(Min<uint64_t>(in.Remaining(), World::kEntityLimit)), {0, Record::kFree, 0});
        Repeat([&] { ReadTable(); });
        ReadFreeRecords();
        isClaimed.resize(world.records.size());
        Repeat([&] { ReadSource(); });
        for (uint32_t type = 0; type < world.types.size(); ++type) Repeat([&] { ReadLeaf(type); });
        IndexCoder children;
        Repeat([&] { ReadPose(children); });
        return in.Ok();
    }

private:
    template <class Read>
    void Repeat(const Read& read) {
        for (size_t left = in.Length(); left > 0 && in.Ok(); --left) read();
    }
    bool Expect(bool isRight) {
        if (!isRight) in.Invalidate();
        return in.Ok();
    }
    uint32_t Number() { return static_cast<uint32_t>(in.CountUpTo(UINT32_MAX)); }
    bool IsFree(uint32_t index) const {
        return index < world.records.size() && world.records[index].archetype == Record::kFree;
    }
    bool IsAlive(uint32_t index) const { return index < world.records.size() && !IsFree(index); }

    void ReadType() {
        SavedWorld::Type& type = world.types.emplace_back();
        type.name = in.Name();
        type.holdsState = in.CountUpTo(1) != 0;
    }

    std::vector<uint32_t> ReadTypeList() {
        std::vector<uint32_t> types;
        Repeat([&] {
            const uint32_t type = Number();
            if (Expect(type < world.types.size() && (types.empty() || type > types.back()))) types.push_back(type);
        });
        return types;
    }

    void ReadTable() {
        const auto place = static_cast<uint32_t>(world.tables.size());
        SavedWorld::Table& table = world.tables.emplace_back();
        table.types = ReadTypeList();
        IndexCoder indices;
        Repeat([&] {
            const Entity entity{indices.Read(in), Number()};
            if (!Expect(IsFree(entity.index) && entity && entity.generation < kProvisionalGeneration)) return;
            world.records[entity.index] = {entity.generation, place, static_cast<uint32_t>(table.entities.size())};
            table.entities.push_back(entity);
        });
    }

    void ReadFreeRecords() {
        size_t unused = 0;
        for (Record& record : world.records) {
            if (record.archetype != Record::kFree) continue;
            record.generation = Number();
            record.row = Number();
            ++unused;
        }
        world.firstFree = Number();
        for (uint32_t index = world.firstFree; index != World::kNoIndex; index = world.records[index].row) {
            if (!Expect(unused-- > 0 && IsFree(index))) return;
            Expect(world.records[index].generation > 0 && world.records[index].generation < kProvisionalGeneration);
        }
    }

    void ReadSource() {
        SavedWorld::Source& source = world.sources.emplace_back();
        source.path = in.Name();
        source.isPrefab = in.CountUpTo(1) != 0;
        source.digest = in.Fixed<uint64_t>();
        source.root = Number();
        Expect(sourcesMet.emplace(source.path, source.isPrefab).second);
        source.nodes.reserve(in.CountUpTo(Min<uint64_t>(in.Remaining() / Content::kDigestBytes, kMaxSceneEntities)));
        Repeat([&] { ReadShape(source); });
        for (SavedWorld::Node& node : source.nodes)
            if (const Bytes digest = in.Raw(Content::kDigestBytes); in.Ok())
                std::memcpy(&node.digest, digest.data(), Content::kDigestBytes);
        Expect(source.isPrefab ? source.root < source.nodes.size() : source.root == kNone);
        IndexCoder indices;
        Repeat([&] { ReadUse(source, indices); });
    }

    void ReadShape(SavedWorld::Source& source) {
        const auto shape = static_cast<uint32_t>(source.shapes.size());
        source.shapes.push_back(ReadTypeList());
        const bool hasNames = in.CountUpTo(1) != 0;
        Repeat([&] {
            SavedWorld::Node node{.shape = shape, .id = in.Name()};
            node.key = node.id.empty() ? in.Fixed<Key>() : KeyOf(node.id);
            if (hasNames) node.name = in.Name();
            if (Expect(source.nodes.size() < kMaxSceneEntities)) source.nodes.push_back(node);
        });
    }

    void ReadUse(SavedWorld::Source& source, IndexCoder& indices) {
        source.uses.push_back({Number()});
        for (uint32_t node = 0; node < source.nodes.size() && in.Ok(); ++node) {
            const uint32_t index = indices.Read(in);
            if (index == kNone) {
                Expect(node != source.root);
            } else if (Expect(IsAlive(index) && !isClaimed[index])) {
                isClaimed[index] = true;
            }
            source.entities.push_back(index);
        }
    }

    void ReadLeaf(uint32_t type) {
        const StringView path = in.Name();
        const Bytes encodedType = in.Block();
        const internal::StoredType storedType(encodedType);
        if (!Expect(storedType && world.types[type].paths.insert(path).second)) return;
        for (const bool isDriven : {false, true}) {
            SavedWorld::Values values{type, path, isDriven, encodedType};
            IndexCoder indices;
            Repeat([&] { Expect(IsAlive(values.entities.emplace_back(indices.Read(in)))); });
            values.packed = storedType.Take(in, values.entities.size());
            if (!values.entities.empty()) world.values.push_back(std::move(values));
        }
    }

    void ReadPose(IndexCoder& children) {
        const SavedWorld::Pose pose{children.Read(in), Number(), in.Fixed<uint8_t>(), in.Fixed<Transform>()};
        if (Expect(IsAlive(pose.child) && IsAlive(pose.parent))) world.poses.push_back(pose);
    }

    SavedWorld& world;
    ByteReader& in;
    std::vector<bool> isClaimed; ///< by an entity's index
    std::set<std::pair<std::string_view, bool>> sourcesMet;
};

} // namespace

bool SavedWorld::Decode(ByteReader& in) { return Decoder(*this, in).Run(); }

} // namespace xg::scene
