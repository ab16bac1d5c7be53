// Light that bounces, reflections of the level, and the shade in corners. See docs/lighting.md.
#pragma once

#include <xg/math/vector.h>
#include <xg/reflect/type_desc.h>

namespace xg {

/// Fills the level with probes, so that light bounces, and the sky lights only what it can reach. Give it to any one
/// entity. The probes are baked when they are needed, and again when the level changes.
XG_STRUCT() struct IndirectLight {
    /// Metres between probes. A space narrower than this may stay dark. It is raised where a level would need too many.
    XG_FIELD(range=(0.05, 100)) float spacing = 1;
    XG_FIELD() float intensity = 1;          ///< scales the light from the probes, with no new bake
    XG_FIELD() Vec3 size;                    ///< of a box around the entity to fill; zero fits the level
    XG_FIELD() bool placeReflections = true; ///< puts reflection probes in the rooms that have none
    Reserved<32> reserved{};
};

/// Shiny things nearby reflect the level as it looks from here. It needs an IndirectLight in the world.
XG_STRUCT() struct ReflectionProbe {
    XG_FIELD() Vec3 size; ///< of the room, with the entity at its centre; zero measures it
    Reserved<16> reserved{};
};

/// Keeps a mesh or a light out of the bake, though probes still light it. What moves is left out anyway, once it moves.
XG_STRUCT() struct Unbaked {
    XG_FIELD() bool children = true; ///< and everything below it
    Reserved<16> reserved{};
};

/// Changes the shade in corners and under things, at the qualities that draw it. Give it to any one entity.
XG_STRUCT() struct AmbientOcclusion {
    XG_FIELD(range=(0.01, 100)) float radius = 0.8f; ///< how far a surface shades others, in metres
    XG_FIELD(range=(0, 4)) float strength = 1;       ///< zero turns it off
    Reserved<16> reserved{};
};

} // namespace xg

#include <xg/render/lighting.generated.h>
