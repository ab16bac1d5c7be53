// How `xge view` shows a plugin's kinds of asset. See docs/plugins.md.
#pragma once

#include <xg/assets/library.h>
#include <xg/ecs/world.h>
#include <xg/math/vector.h>

namespace xg {

struct ViewRequest {
    uint32_t size = sizeof(ViewRequest);
    ecs::WorldId world{};
    AssetId asset{};
    /// Of the picture, in pixels.
    Vec2 screenSize;
    /// The clip to play, or empty.
    StringView clip;
    /// The moment to hold it at, if it should not play.
    bool hasTime = false;
    float time = 0;
};

/// A resource of the world, and no part of its state. A plugin's Create adds to it.
class AssetViewers {
public:
    /// `show(request)` creates the entities that show a T, and a camera.
    template <class T, class Show>
    void Add(Show show) {
        viewers.Push({kAssetKind<T>, [work = std::move(show)](const ViewRequest* request) mutable {
                          return Guard([&] { return work(*request); });
                      }});
    }

    /// Null when nothing shows that kind.
    const Function<Code(const ViewRequest*)>* Find(AssetKind kind) const {
        for (const Viewer& viewer : viewers)
            if (viewer.kind == kind) return &viewer.show;
        return nullptr;
    }

private:
    struct Viewer {
        AssetKind kind{};
        Function<Code(const ViewRequest*)> show;
    };

    Array<Viewer> viewers;
};

} // namespace xg
