// The 2D lights of one camera, and how far each shines in each direction.
#pragma once

#include "stage.h"

namespace xg::sprites {

/// As light2d.vert reads it.
struct LightInstance {
    Vec2 position; ///< from the view's middle
    float radius = 0;
    float shadowRow = -1;
    Vec3 color;
    float softness = 0;
    Vec2 direction;
    float fadedCosine = -2, fullCosine = -1;
};

class Lighting {
public:
    void FindLights(Stage& stage);
    /// False when everything would show in its own colours.
    bool IsNeeded() const { return !lights.empty() || ambient != Color(); }
    bool WantsShadows() const { return !shadowed.empty(); }
    /// In world coordinates.
    void AddEdges(Span<const ShadowEdge> edges, Entity owner = {});
    void AddCasters(Stage& stage);

    Color ambient;
    std::vector<LightInstance> lights;
    std::vector<float> reaches; ///< as light2d.frag reads them
    Vec2 shadowMin, shadowMax;  ///< around the lights that have shadows

private:
    struct ShadowedLight {
        Entity entity;
        Vec2 position;
        float radius = 0;
    };

    std::vector<ShadowedLight> shadowed; ///< by row
    std::vector<ShadowEdge> outline;
};

} // namespace xg::sprites
