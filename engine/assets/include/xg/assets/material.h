#pragma once

#include <xg/assets/texture.h>
#include <xg/base/ids.h>
#include <xg/math/color.h>

namespace xg {

/// One stage, from a *.vert or *.frag file.
struct Shader {
    Bytes code; ///< in the form that a render device takes
};

struct TextureBinding {
    AssetRef<Texture> texture; ///< may be none
    TextureSampler sampler;
    uint32_t uvSet = 0; ///< 0 or 1
    Vec2 offset, scale{1, 1};
    float rotation = 0;

    /// The transformed u and v are these rows' dot products with (u, v, 1).
    Vec3 RowU() const { return {Cos(rotation) * scale.x, Sin(rotation) * scale.y, offset.x}; }
    Vec3 RowV() const { return {-Sin(rotation) * scale.x, Cos(rotation) * scale.y, offset.y}; }
};

enum class AlphaMode : uint32_t { Opaque, Mask, Blend };

inline constexpr uint32_t kMaterialParameterCount = 8;

/// A map that few materials have.
struct ExtraMap {
    enum class Kind : uint32_t {
        ClearCoat,          ///< in red
        ClearCoatRoughness, ///< in green
        ClearCoatNormal,
        Transmission, ///< in red
        Thickness,    ///< in green
    };

    Kind kind{};
    TextureBinding binding;
};

/// Metallic-roughness, as in glTF. Each factor multiplies its texture.
struct Material {
    Color baseColor;
    float metallic = 0, roughness = 0.5f;
    Vec3 emissive; ///< strength included, so it may pass 1
    float normalScale = 1, occlusionStrength = 1;
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5f;
    bool doubleSided = false;
    bool unlit = false;

    TextureBinding baseColorMap;
    TextureBinding metallicRoughnessMap; ///< roughness in green, metallic in blue
    TextureBinding normalMap;
    TextureBinding occlusionMap; ///< in red
    TextureBinding emissiveMap;

    /// A fragment shader of your own in place of the engine's, and the values that it reads.
    AssetRef<Shader> shader;
    Vec4 parameters[kMaterialParameterCount];

    /// A vertex shader of your own, which shadows follow.
    alignas(8) AssetRef<Shader> vertexShader;
    Span<const StringView> parameterNames; ///< of the first of `parameters`, in order
    Span<const ExtraMap> extraMaps;
    float vertexReach = 0; ///< the furthest that the vertex shader moves a vertex, for culling
    /// A layer of varnish, from 0 to 1.
    float clearCoat = 0, clearCoatRoughness = 0;
    /// The share of the light that passes through, as in glass, from 0 to 1.
    float transmission = 0;
    float thickness = 0;            ///< of what light passes through; zero for a thin wall, which does not bend it
    float refractiveIndex = 0;      ///< zero for 1.5
    Vec3 absorption;                ///< of red, green and blue, for each metre of thickness
    float clearCoatNormalScale = 0; ///< zero for 1
    Reserved<48> reserved{};
};

/// For loops over a material's textures: `material.*map`.
inline constexpr TextureBinding Material::* kMaterialMaps[] = {&Material::baseColorMap, &Material::metallicRoughnessMap,
                                                               &Material::normalMap, &Material::occlusionMap,
                                                               &Material::emissiveMap};

} // namespace xg
