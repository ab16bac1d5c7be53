// Decals, fog, exposure and colour. See docs/effects.md.
#pragma once

#include <xg/assets/material.h>
#include <xg/reflect/type_desc.h>

namespace xg {

/// Paints the solid things inside a box around its entity. It projects along the entity's -Z, with +Y at the top.
XG_STRUCT() struct Decal {
    XG_FIELD(meta=Replicated) AssetRef<Texture> texture; ///< its alpha gives the shape
    /// For roughness, bumps or glow. Its colour and alpha are multiplied in, and its own shaders are not used.
    XG_FIELD(meta=Replicated) AssetRef<Material> material;
    XG_FIELD(meta=Replicated) Color tint;
    XG_FIELD(meta=Replicated) Vec3 size = {1, 1, 0.5f}; ///< width, height and depth, before the entity's scale
    XG_FIELD(range=(0, 3.1416)) float maxAngle = 1.3f;   ///< a surface that is turned further away is not painted
    XG_FIELD() int32_t order = 0;                       ///< higher ones are painted later, on top
    Reserved<32> reserved{};
};

/// Mist that lies low and thins out above. Give it to any one entity. It adds to the Sky's fog.
XG_STRUCT() struct HeightFog {
    XG_FIELD(range=(0, 100), meta=Replicated) float density = 0.05f; ///< the share of light that a metre hides at `height`
    XG_FIELD(meta=Replicated) float height = 0;             ///< in the world
    XG_FIELD(range=(0.01, 10000)) float halfHeight = 2;      ///< it is half as dense this much higher
    XG_FIELD(meta=Replicated) Color color = {0.6f, 0.65f, 0.7f};
    XG_FIELD(range=(0, 1)) float sunGlow = 0.1f; ///< how much it brightens towards the sun
    Reserved<32> reserved{};
};

/// Beside a Camera, adapts it to the light as an eye does. Camera::exposure still multiplies the result.
XG_STRUCT() struct AutoExposure {
    XG_FIELD(range=(0.001, 1)) float middleGrey = 0.18f;      ///< what the picture's average is brought to
    XG_FIELD(range=(0.0001, 10000)) float minExposure = 0.1f; ///< in the brightest places
    XG_FIELD(range=(0.0001, 10000)) float maxExposure = 8;    ///< in the darkest
    XG_FIELD(range=(0, 60)) float secondsToDark = 1.5f;       ///< to get about two thirds used to a darker place
    XG_FIELD(range=(0, 60)) float secondsToLight = 0.4f;      ///< the same for a brighter one
    Reserved<32> reserved{};
};

/// Beside a Camera, changes the colours of its picture. The defaults change nothing.
XG_STRUCT() struct ColorGrading {
    XG_FIELD(range=(-1, 1)) float temperature = 0; ///< from cold to warm
    XG_FIELD() Color tint;                        ///< multiplies the light
    XG_FIELD(range=(0, 4)) float contrast = 1;     ///< about middle grey
    XG_FIELD(range=(0, 4)) float saturation = 1;
    XG_FIELD() Color shadows = {0, 0, 0}; ///< what black becomes
    XG_FIELD() Color highlights;          ///< what white becomes
    /// A colour table, applied last: N squares of N by N pixels, such as 256 by 16.
    XG_FIELD() AssetRef<Texture> table;
    XG_FIELD(range=(0, 1)) float tableStrength = 1;
    Reserved<32> reserved{};
};

} // namespace xg

#include <xg/render/effects.generated.h>
