// Lines that the renderer draws into the scene, hidden by what is in front of them.
#pragma once

#include "session.h"

namespace xg::editor {

/// The grid lies around `focus`, with squares to suit that distance. It fails if a plugin's overlay does.
Result<> DrawOverlays(const Session& session, const ViewportSettings& settings, Vec3 focus, float distance);

} // namespace xg::editor
