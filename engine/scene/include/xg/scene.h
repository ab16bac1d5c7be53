// Where things are: transforms, bounds, the octree, and scene files.
#pragma once

#include <xg/scene/components.h>
#include <xg/scene/held_assets.h>
#include <xg/scene/names.h>
#include <xg/scene/octree.h>
#include <xg/scene/scenes.h>
#include <xg/scene/transforms.h>
