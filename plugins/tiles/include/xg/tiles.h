// Tile maps from Tiled and LDtk. See docs/tile-maps.md.
#pragma once

#include <xg/tiles/components.h>
#include <xg/tiles/map_data.h>
#include <xg/tiles/tiles.h>
