// What a world looks like. The renderer reads these and WorldTransform, and writes nothing.
#pragma once

#include <xg/assets/model.h>
#include <xg/reflect/type_desc.h>

namespace xg {

XG_STRUCT() struct MeshRenderer {
    XG_FIELD(meta=Replicated) AssetRef<Mesh> mesh;
    /// Replaces the material of every part of the mesh. None keeps the mesh's own.
    XG_FIELD(meta=Replicated) AssetRef<Material> material;
    /// Multiplies base colour and emission, and costs no extra draw. Its alpha counts where the material's does.
    XG_FIELD(meta=Replicated) Color tint;
    XG_FIELD(meta=Replicated) bool visible = true;
    XG_FIELD() bool castShadows = true;
    Reserved<16> reserved{};
};

XG_STRUCT() struct MaterialOverride {
    XG_FIELD() AssetRef<Material> original;
    XG_FIELD() AssetRef<Material> replacement;
};

/// Swaps materials on this entity's mesh or, on the root of a spawned model, on all of its meshes. It lives in the
/// scene, apart from the imported file, so importing again keeps it.
XG_STRUCT() struct MaterialOverrides {
    XG_FIELD() List<MaterialOverride> items;
};

/// Bends a skinned mesh. Each vertex follows the world transforms of its joints, and ignores this entity's own.
XG_STRUCT() struct Skeleton {
    XG_FIELD() AssetRef<Model> model;
    XG_FIELD() uint32_t skin = 0; ///< which of the model's skins gives the inverse bind matrices
    XG_FIELD() List<Entity> joints;
};

/// One for each morph target of the mesh. Missing ones are the mesh's defaults.
XG_STRUCT() struct MorphWeights {
    XG_FIELD() List<float> weights;
};

/// On the root that SpawnModel makes.
XG_STRUCT() struct ModelInstance {
    XG_FIELD() AssetRef<Model> model;
    XG_FIELD() List<Entity> nodes; ///< by the model's node index
};

XG_ENUM() enum class Projection : uint8_t { Perspective, Orthographic };

XG_ENUM() enum class ToneMapping : uint8_t {
    Neutral, ///< Khronos PBR Neutral: keeps hues, and rolls off only the highlights
    Filmic,  ///< a fit of ACES: more contrast
    None,    ///< clips at 1
};

/// In fractions of the target, from the top left.
XG_STRUCT() struct Viewport {
    XG_FIELD(range=(0, 1)) float x = 0;
    XG_FIELD(range=(0, 1)) float y = 0;
    XG_FIELD(range=(0, 1)) float width = 1;
    XG_FIELD(range=(0, 1)) float height = 1;
};

/// Looks along its entity's -Z.
XG_STRUCT() struct Camera {
    XG_FIELD() Projection projection = Projection::Perspective;
    XG_FIELD(range=(0.001, 3.14)) float verticalFieldOfView = kPi / 3;
    XG_FIELD() float halfHeight = 5; ///< when orthographic
    XG_FIELD() float zNear = 0.1f;
    XG_FIELD() float zFar = 1000;
    XG_FIELD() bool active = true;
    XG_FIELD() int32_t order = 0; ///< higher ones are drawn later, on top
    XG_FIELD() Viewport viewport;
    /// None is the screen. A name such as "target:mirror" makes a render target, which materials use as a texture.
    XG_FIELD() AssetRef<Texture> target;
    XG_FIELD(range=(1, 16384)) uint32_t targetWidth = 512;
    XG_FIELD(range=(1, 16384)) uint32_t targetHeight = 512;
    XG_FIELD() bool drawSky = true;
    XG_FIELD() Color background = {0, 0, 0, 1}; ///< without the sky; earlier cameras show through its alpha
    XG_FIELD() float exposure = 1;
    XG_FIELD() ToneMapping toneMapping = ToneMapping::Neutral;
    XG_FIELD(range=(0, 1)) float bloom = 0.15f; ///< how much of the light that is brighter than white spreads
    Reserved<64> reserved{};
};

XG_ENUM() enum class LightKind : uint8_t { Directional, Point, Spot };

/// Shines along its entity's -Z.
XG_STRUCT() struct Light {
    XG_FIELD() LightKind kind = LightKind::Point;
    XG_FIELD(meta=Replicated) Color color;
    /// Pi makes a white surface that faces the light white: at any distance from a directional light, and at one metre
    /// from the others, which fade with the square of the distance.
    XG_FIELD(meta=Replicated) float intensity = 3;
    XG_FIELD() float range = 10;                       ///< where a point or spot light has faded to nothing
    XG_FIELD(range=(0, 1.571)) float innerAngle = 0.4f; ///< from a spot light's axis
    XG_FIELD(range=(0, 1.571)) float outerAngle = 0.6f;
    XG_FIELD() bool castShadows = true;
    XG_FIELD() float shadowDistance = 60; ///< how far from the camera a directional light's shadows reach
    Reserved<32> reserved{};
};

/// The backdrop, and the light from it. Give it to any one entity. A world with none has the default, and if it has no
/// Light either, a sun.
XG_STRUCT() struct Sky {
    XG_FIELD() AssetRef<Environment> environment; ///< an .hdr file; none is a gradient of the three colours
    XG_FIELD() Color zenith = {0.14f, 0.34f, 0.7f};
    XG_FIELD() Color horizon = {0.76f, 0.83f, 0.88f};
    XG_FIELD() Color ground = {0.26f, 0.25f, 0.24f};
    XG_FIELD() float intensity = 1;
    XG_FIELD() float lighting = 1;   ///< scales the light that it gives, and leaves the backdrop as it is
    XG_FIELD() float rotation = 0;   ///< about Y
    XG_FIELD() float fogDensity = 0; ///< the share of light a metre of air replaces with the horizon's colour
    Reserved<64> reserved{};
};

/// Lets FpsCameraSystem steer the entity's Transform.
XG_STRUCT() struct FpsCamera {
    XG_FIELD() float speed = 5;            ///< metres a second
    XG_FIELD() float sensitivity = 0.003f; ///< radians a pixel
    XG_FIELD() bool fly = true;            ///< false keeps to the ground plane
    Reserved<16> reserved{};
};

} // namespace xg

#include <xg/render/components.generated.h>
