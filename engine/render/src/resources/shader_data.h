// What the shaders read, laid out as they declare it.
#pragma once

#include <xg/assets/material.h>
#include <xg/math/matrix.h>

namespace xg::render {

inline constexpr uint32_t kViewUniforms = 0, kMaterialUniforms = 1;
inline constexpr uint32_t kInstanceStorage = 0, kPoseStorage = 1, kLightStorage = 2, kClusterStorage = 3,
                          kMorphStorage = 4;
inline constexpr uint32_t kMapCount = 5; // a material's maps take the first texture slots
inline constexpr uint32_t kShadowTexture = 5, kSkyTexture = 6, kReflectanceTexture = 7;
inline constexpr uint32_t kVertexParameterUniforms = 3, kFragmentParameterUniforms = 4, kLayerUniforms = 5;
inline constexpr uint32_t kEarlierInstanceStorage = 6, kEarlierPoseStorage = 7;
inline constexpr uint32_t kSceneTexture = 12;                          // the picture or the depth of what is solid
inline constexpr uint32_t kMapPlaceCount = 8, kFirstExtraTexture = 13; // three more maps take the last slots
inline constexpr uint32_t kSlotStream = 0, kVertexStream = 1, kSkinStream = 2;

inline constexpr uint32_t kMaxSuns = 4, kMaxCascades = 4, kMaxSpotShadows = 8, kMaxPointShadows = 32;
inline constexpr uint32_t kMaxShadowMaps = kMaxCascades + kMaxSpotShadows;
inline constexpr int kClustersX = 16, kClustersY = 9, kClustersZ = 24;

constexpr Vec4 Extend(Vec3 v, float w = 0) { return {v.x, v.y, v.z, w}; }
constexpr Vec3 Rgb(Color color) { return {color.r, color.g, color.b}; }

/// The three rows of a matrix that matter.
struct Affine {
    Vec4 rows[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

    static constexpr Affine From(const Mat4& matrix) {
        const Mat4 m = Transpose(matrix);
        return {{m.columns[0], m.columns[1], m.columns[2]}};
    }
    constexpr Mat4 Matrix() const { return Transpose({{rows[0], rows[1], rows[2], {0, 0, 0, 1}}}); }
    constexpr Vec3 Position() const { return {rows[0].w, rows[1].w, rows[2].w}; }
    constexpr bool Mirrors() const { return Dot(Cross(rows[0].Xyz(), rows[1].Xyz()), rows[2].Xyz()) < 0; }
    friend constexpr bool operator==(const Affine&, const Affine&) = default;
};

struct Deformation {
    uint32_t firstJoint = 0, jointCount = 0, firstMorph = 0, morphCount = 0;
    friend constexpr bool operator==(const Deformation&, const Deformation&) = default;
};

struct InstanceData {
    Affine transform;
    Color tint;
    Deformation deformation;
};

struct ViewUniforms {
    Mat4 viewProjection;
    Vec3 eye;
    float seconds = 0;
    Vec3 forward;
    float orthographic = 0;
    Vec4 rayRight, rayUp;
    Vec2 clustersPerPixel;
    float sliceScale = 0, sliceBias = 0;
    uint32_t sunCount = 0, cascadeCount = 0, localLightCount = 0, softShadows = 0;
    Vec4 skyBasis[3];
    Vec4 skyDiffuse[9];
    Vec3 fogColor;
    float fogDensity = 0;
    float skyLighting = 1, gradientSky = 1, shadowTexel = 1, nearLimit = -1e30f;
    float cascadeEnds[kMaxCascades] = {}, cascadeTexels[kMaxCascades] = {};
    Vec4 sunDirections[kMaxSuns], sunColors[kMaxSuns];
    Mat4 shadowMatrices[kMaxShadowMaps];
    Vec4 lens, lensRight, lensUp;
    Vec4 heightFog, heightFogColor;
    Vec2 jitter;
    float mipBias = 0, unused = 0;
    float earlierSeconds = 0, findsMotion = 0, spare[2] = {};
    Mat4 earlierViewProjection;
};

struct ShadowUniforms {
    Mat4 viewProjection;
    Vec4 nearLimit;
};

struct MaterialUniforms {
    static constexpr uint32_t kUnlit = 32, kBlended = 64;

    Color baseColor;
    Vec3 emissive;
    float alphaCutoff = 0;
    float metallic = 0, roughness = 0, normalScale = 0, occlusionStrength = 0;
    uint32_t flags[4] = {};
    Vec4 uvRows[kMapCount][2];
    Vec4 parameters[kMaterialParameterCount];
};

struct LayerUniforms {
    Vec4 coat, glass, absorption;
    int32_t kinds[kMapPlaceCount] = {};
    Vec4 uvRows[kMapPlaceCount - kMapCount][2];
};

struct LocalLightData {
    Vec3 position;
    float inverseRangeSquared = 0;
    Vec3 color;
    float shadowMap = -1;
    Vec3 direction;
    float shadowTexel = 0;
    float coneScale = 0, coneBias = 1;
    float depthScale = 0, depthBias = 0; ///< from one over a distance to the depth in a point light's shadow map
};

template <class T>
Bytes BytesOf(const T& value) {
    return AsBytes(Span<const T>(&value, 1));
}

} // namespace xg::render
