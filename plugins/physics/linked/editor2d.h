#pragma once

#include <xg/runtime/overlay.h>

namespace xg {

/// The 2D part of the Colliders overlay.
void DrawColliders2D(const OverlayFrame& frame);

} // namespace xg
