// How an object's tile fills its box: stretched, or in one of LDtk's other ways.
#pragma once

#include "asset.h"

namespace xg::tiles {

/// `place` takes the pixels of a part, from its middle, to where they are drawn from the middle of the box.
void VisitPictureParts(const FoundTile& tile, const MapObject& object,
                       FunctionRef<void(const FoundTile& part, const Plane& place)> visit);

} // namespace xg::tiles
