#include <ecs/internal/world.h>
#include <reflect/internal/snapshot_series.h>
#include <xg/ecs/differences.h>
#include <xg/scene/held_assets.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace xg {
namespace {

template <class T>
T LoadFrom(const uint8_t* memory) {
    T value;
    std::memcpy(static_cast<void*>(&value), memory, sizeof(T));
    return value;
}

const TypeDesc* Reflected(const TypeInfo& type) { return type.describe ? type.describe() : type.described; }

/// Where the references are in a value of one type.
struct Layout {
    struct Ref {
        size_t offset;
        AssetKind kind;
    };
    struct Sequence {
        size_t offset;
        const TypeDesc* type; ///< an Array or a List
    };

    size_t size = 0;
    std::vector<Ref> refs;
    std::vector<Sequence> sequences;

    bool empty() const { return refs.empty() && sequences.empty(); }
};

class Holder {
public:
    using Handles = std::vector<Handle<const char>>;

    Holder(ecs::WorldId worldId, AssetLibraryId libraryId) : world(worldId), library(libraryId) {}

    Result<> Update(bool releaseNow) {
        constexpr uint32_t kUpdatesBetweenSweeps = 128;
        const ecs::internal::World* state = ecs::internal::Worlds::Find(world);
        if (!state) return Check(ecs::internal::Worlds::Invalid());
        if (std::exchange(typesVersion, state->typesVersion) != state->typesVersion) {
            watched.clear();
            layouts.clear();
            knownComponents = 0;
        }
        for (; knownComponents < state->components.size(); ++knownComponents)
            XG_TRY(Watch(state->components[knownComponents]->type));

        const bool sweeps = releaseNow || ++updates % kUpdatesBetweenSweeps == 0;
        sweep += sweeps;
        const Pools* found = ecs::World(world).Find<Pools>();
        pools = found ? found->Id() : PoolsId();
        for (const Watched& component : watched)
            XG_TRY(VisitRows(sweeps ? component.all : component.changed, component));
        for (const ecs::internal::Resource& resource : state->resources)
            if (const TypeDesc* type = Reflected(resource.component->type)) Visit(LayoutOf(*type), resource.object, 1);

        if (sweeps && std::erase_if(held, [&](const auto& entry) { return entry.second.sweep != sweep; }) > 0)
            shared = nullptr;
        return {};
    }

    /// One list serves every snapshot until what is held changes.
    Result<> Capture(const SnapshotWriter& writer) {
        if (writer.hashOnly) return {};
        if (!internal::IsInSeries(writer)) XG_TRY(Update(false));
        if (held.empty()) return {};
        if (!shared) {
            shared = std::make_shared<Handles>();
            for (const auto& [name, entry] : held) shared->push_back(entry.handle);
        }
        return writer.Retain(shared);
    }

private:
    using OwnedQuery = Owned<ecs::QueryId, xg_ecs_query_destroy>;
    struct Watched {
        const Layout* layout;
        OwnedQuery all, changed;
    };
    struct Entry {
        Handle<const char> handle;
        uint32_t sweep = 0; ///< the latest in which it was seen
    };

    /// A type that holds a list of itself is entered before it is filled in, and counts as having references.
    const Layout& LayoutOf(const TypeDesc& type) {
        const auto [entry, isNew] = layouts.try_emplace(&type);
        if (isNew) {
            Collect(type, 0, entry->second);
            entry->second.size = type.size;
        }
        return entry->second;
    }

    void Collect(const TypeDesc& type, size_t offset, Layout& layout) {
        for (const FieldDesc& field : type.fields) Collect(*field.type, offset + field.offset, layout);
        if (type.kind == Kind::Asset && type.name != TypeName<void>())
            layout.refs.push_back({offset, AssetKindOfType(type.name)});
        if (type.kind < Kind::FixedArray) return;

        if (const Layout& element = LayoutOf(*type.element); element.size > 0 && element.empty()) return;
        if (type.kind != Kind::FixedArray) return layout.sequences.push_back({offset, &type});
        for (size_t index = 0; index < type.count; ++index)
            Collect(*type.element, offset + index * type.element->size, layout);
    }

    Result<> Watch(const TypeInfo& type) {
        const TypeDesc* desc = Reflected(type);
        if (!desc || LayoutOf(*desc).empty()) return {};
        ecs::QueryId all{}, changed{};
        XG_TRY(xg_ecs_query_create(world, {{&type, ecs::Use::Read}}, &all));
        const ecs::Term onlyDifferences{&TypeOf<ecs::OnlyDifferencesTag>(), ecs::Use::Without};
        const ecs::Term terms[] = {{&type, ecs::Use::Read}, {&type, ecs::Use::Changed}, onlyDifferences};
        XG_TRY(xg_ecs_query_create(world, terms, &changed));
        watched.push_back({&LayoutOf(*desc), OwnedQuery(all), OwnedQuery(changed)});
        return {};
    }

    Result<> VisitRows(const OwnedQuery& query, const Watched& component) {
        Span<const ecs::Block> blocks;
        XG_TRY(xg_ecs_query_begin(query.Get(), &blocks));
        for (const ecs::Block& block : blocks) Visit(*component.layout, block.columns[0], block.count);
        xg_ecs_query_end(query.Get());
        return {};
    }

    void Visit(const Layout& layout, const void* values, size_t count) {
        const auto* first = static_cast<const uint8_t*>(values);
        for (const auto [offset, kind] : layout.refs) {
            AssetId previous{}; // neighbours usually name the same asset
            for (size_t index = 0; index < count; ++index) {
                const auto id = LoadFrom<AssetId>(first + index * layout.size + offset);
                if (id != previous && id != AssetId()) Hold(kind, previous = id);
            }
        }
        for (const auto [offset, type] : layout.sequences)
            for (size_t index = 0; index < count; ++index) VisitSequence(*type, first + index * layout.size + offset);
    }

    void VisitSequence(const TypeDesc& type, const uint8_t* sequence) {
        const Layout& element = LayoutOf(*type.element);
        if (type.kind == Kind::Array) {
            const auto& items = *reinterpret_cast<const Array<uint8_t>*>(sequence); // every Array is laid out alike
            return Visit(element, items.data(), items.size());
        }
        const auto list = LoadFrom<ListId>(sequence);
        if (const void* items = list.count > 0 ? xg_pools_read_list(pools, list, element.size) : nullptr)
            Visit(element, items, list.count);
    }

    void Hold(AssetKind kind, AssetId id) {
        const auto entry = held.try_emplace({kind, id}).first;
        entry->second.sweep = sweep;
        // A type that is no kind of this library is only a name, until the kind is added.
        if (entry->second.handle || !xg_assets_has_kind(library, kind)) return;
        ResourceId resource{};
        xg_assets_acquire(library, kind, id, false, &resource);
        entry->second.handle = Handle<const char>(resource);
        shared = nullptr;
    }

    const ecs::WorldId world;
    const AssetLibraryId library;
    PoolsId pools{};
    size_t knownComponents = 0;
    uint64_t typesVersion = 0;
    std::map<const TypeDesc*, Layout> layouts;
    std::vector<Watched> watched;

    uint32_t updates = 0, sweep = 0;
    std::map<std::pair<AssetKind, AssetId>, Entry> held;
    std::shared_ptr<Handles> shared;
};

using Holders = internal::Handles<HeldAssetsId, Holder>;

} // namespace
} // namespace xg

using namespace xg;

Code xg_held_assets_create(ecs::WorldId world, AssetLibraryId library, HeldAssetsId* held) {
    return Guard([&] { *held = Holders::Adopt(std::make_unique<Holder>(world, library)); });
}

Code xg_held_assets_destroy(HeldAssetsId held) { return Holders::Take(held) ? Code::Ok : Holders::Invalid(); }

Code xg_held_assets_update(HeldAssetsId held, bool releaseNow) {
    return Holders::With(held, [&](Holder& holder) { return holder.Update(releaseNow); });
}

Code xg_held_assets_add_section(HeldAssetsId held, SnapshotterId snapshotter) {
    return Holders::With(held, [&](Holder&) {
        const SnapshotSection section{.name = "assets",
                                      .self = new HeldAssetsId(held),
                                      .destroy = [](void* self) { delete static_cast<HeldAssetsId*>(self); },
                                      .capture =
                                          [](void* self, const SnapshotWriter* writer) {
                                              return Holders::With(
                                                  *static_cast<HeldAssetsId*>(self),
                                                  [&](Holder& holder) { return holder.Capture(*writer); });
                                          },
                                      .prepare = [](void*, const SnapshotReader*) { return Code::Ok; },
                                      .commit =
                                          [](void* self, const SnapshotReader*) {
                                              return xg_held_assets_update(*static_cast<HeldAssetsId*>(self), false);
                                          }};
        return xg_snapshotter_add(snapshotter, &section);
    });
}
