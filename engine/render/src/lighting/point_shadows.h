#pragma once

#include "lighting/lighting_data.h"
#include "scene/lights.h"
#include "scene/visibility.h"

#include <xg/render/frame_graph.h>

namespace xg::render {

struct SceneFrame;

/// One camera's shadow maps for point lights: six layers of an array for each. They are kept from frame to frame, and a
/// layer is drawn again only when it is in view and something in it has changed.
class PointShadows {
public:
    /// Tells each light which layers are its own. Returns null if there are none.
    GraphTexture AddPasses(const SceneFrame& scene, FrameGraphRef graph, const Frustum& camera, ViewLights& lights,
                           LightingUniforms& uniforms);

private:
    struct Face {
        ShadowUniforms view;
        Frustum frustum;
        Box reach;
        VisibleSet casters;
        bool isDrawn = false;
    };
    struct Slot {
        Sphere light{{}, 0};
        uint64_t lastFrame = 0;
        Face faces[6];
    };

    void Reserve(const SceneFrame& scene, size_t count);
    void NoteChanges(const SceneFrame& scene);
    void Aim(Slot& slot, const Sphere& light) const;
    void Draw(const SceneFrame& scene, FrameGraphRef graph, GraphTexture target, uint32_t layer);
    /// Faces are a little wider than a right angle, so that the filter stays within one.
    float Inset() const { return 1 - 8 / float(side); }

    HeldTexture maps;
    uint32_t side = 0;
    float lodError = 0;
    std::vector<std::unique_ptr<Slot>> slots;
    uint64_t frame = 0;
};

} // namespace xg::render
