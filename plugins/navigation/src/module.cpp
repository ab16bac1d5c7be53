#include "config_check.h"
#include "drawing.h"
#include "navigator.h"

#include <xg/reflect/optional_section.h>

#include <mutex>

namespace xg::navigation {
namespace {

constexpr uint64_t kHandleKind = HashName("xg::NavigationId");

/// Modules on different threads may each ask for a path.
struct Guarded {
    Navigator navigator;
    std::mutex lock;
};

template <class Work>
Code With(NavigationId id, Work work) {
    auto* guarded = static_cast<Guarded*>(xg_handle_find(kHandleKind, static_cast<uint64_t>(id)));
    if (!guarded) return Fail(Code::InvalidHandle, "the navigation is null or destroyed");
    const std::lock_guard guard(guarded->lock);
    return Guard([&] { return work(guarded->navigator); });
}

template <class T, class Work>
Code Ask(NavigationId id, T* answer, Work work) {
    return With(id, [&](Navigator& navigator) -> Code {
        XG_TRY_ASSIGN(*answer, work(navigator));
        return Code::Ok;
    });
}

struct Section {
    NavigationId id;

    Code Capture(const SnapshotWriter& writer) const {
        return With(id, [&](Navigator& navigator) { return navigator.agents.crowd.Capture(writer); });
    }
    Code Prepare(const SnapshotReader& reader) const {
        return With(id, [&](Navigator& navigator) { return navigator.agents.crowd.Prepare(reader); });
    }
    Code Commit(const SnapshotReader&) const {
        return With(id, [](Navigator& navigator) { navigator.agents.crowd.Commit(); });
    }
    static bool IsEmpty(const void* self) {
        bool isEmpty = true;
        With(static_cast<const Section*>(self)->id,
             [&](Navigator& navigator) { isEmpty = navigator.agents.crowd.walkers.empty(); });
        return isEmpty;
    }
};

Code Create(ecs::WorldId world, Sized<const NavigationConfig> given, Sized<const NavigationDesc> desc,
            NavigationId* id) {
    return Guard([&]() -> Code {
        const NavigationConfig config = given.Read();
        XG_TRY(CheckConfig(config));
        *id = NavigationId{xg_handle_create(kHandleKind, new Guarded{{world, config, desc.Read()}})};
        return Code::Ok;
    });
}

constexpr NavigationTable kTable{
    .create = Create,
    .destroy =
        [](NavigationId id) {
            delete static_cast<Guarded*>(xg_handle_destroy(kHandleKind, static_cast<uint64_t>(id)));
        },
    .step =
        [](NavigationId id, float seconds, FunctionRef<bool(Entity)> isRemote) {
            return With(id, [&](Navigator& navigator) { return navigator.Step(seconds, isRemote); });
        },
    .bake = [](NavigationId id) { return With(id, [](Navigator& navigator) { return navigator.Bake(); }); },
    .findPath =
        [](NavigationId id, StringView kind, Vec3 from, Vec3 to, NavPath* path) {
            return Ask(id, path, [&](Navigator& navigator) { return navigator.FindPath(kind, from, to); });
        },
    .pathOf =
        [](NavigationId id, Entity agent, NavPath* path) {
            return Ask(id, path, [&](Navigator& navigator) { return navigator.PathOf(agent); });
        },
    .nearestPoint =
        [](NavigationId id, StringView kind, Vec3 point, float within, NavPoint* found) {
            return Ask(id, found, [&](Navigator& navigator) { return navigator.NearestPoint(kind, point, within); });
        },
    .castRay =
        [](NavigationId id, StringView kind, Vec3 from, Vec3 travel, NavHit* hit) {
            return Ask(id, hit, [&](Navigator& navigator) { return navigator.CastRay(kind, from, travel); });
        },
    .draw =
        [](NavigationId id, DebugDraw* lines) {
            return With(id, [&](Navigator& navigator) {
                const Result<> refreshed = navigator.Refresh();
                Draw(navigator.level, navigator.agents.crowd, *lines);
                return refreshed;
            });
        },
    .check =
        [](NavigationId id, FunctionRef<void(StringView)> warn) {
            return With(id, [&](Navigator& navigator) { navigator.Check(warn); });
        },
    .cook = [](NavigationId id,
               Array<uint8_t>* file) { return Ask(id, file, [](Navigator& navigator) { return navigator.Cook(); }); },
    .statistics =
        [](NavigationId id, Sized<NavStatistics> statistics) {
            return With(id, [&](Navigator& navigator) { statistics.Write(navigator.Statistics()); });
        },
    .addSection =
        [](NavigationId id, SnapshotterId snapshotter) {
            const SnapshotSection section = MakeSection("navigation", 1, Section{id});
            return xg_snapshotter_add_optional(snapshotter, &section, Section::IsEmpty);
        },
};

} // namespace
} // namespace xg::navigation

XG_MODULE(navigation, xg::navigation::kTable)
