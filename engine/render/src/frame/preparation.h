#pragma once

#include "frame/compositor.h"
#include "frame/scene_view.h"

namespace xg::render {

/// Has a device prepare every pipeline that a game is likely to draw with, so that none is made in the middle of play.
class Preparation {
public:
    /// Cheap when nothing has changed.
    void Update(Toolkit& toolkit, Compositor& compositor, const RenderSettings& settings);

private:
    std::optional<RenderSettings> preparedFor;
    Shading preparedShading = Shading::Plain;
    bool hasNormals = false;
};

} // namespace xg::render
