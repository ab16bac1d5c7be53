// What a 2D world looks like. One unit is one pixel, X is right and Y is up. See docs/2d.md.
#pragma once

#include <xg/assets/material.h>
#include <xg/reflect/type_desc.h>
#include <xg/sprites/sheet.h>

namespace xg {

/// Draws a picture, a region of one, or a frame of a sheet.
XG_STRUCT() struct SpriteRenderer {
    /// With no texture and no sheet, it is a plain rectangle of the region's size.
    XG_FIELD(meta=Replicated) AssetRef<Texture> texture;
    /// The part of the texture to show. A width or height of zero reaches to its edge.
    XG_FIELD(meta=Replicated) PixelRect region;
    /// In place of the texture and the region.
    XG_FIELD(meta=Replicated) AssetRef<SpriteSheet> sheet;
    /// A packed picture, a frame or a slice of the sheet. It comes before `frame`.
    XG_FIELD(meta=Replicated) Text frameName;
    /// Of the sheet, from zero.
    XG_FIELD(meta=Replicated) uint32_t frame = 0;
    /// Higher ones are drawn on top.
    XG_FIELD(meta=Replicated) int32_t layer = 0;
    /// The point that is at the entity's position, from (0, 0) at the bottom left to (1, 1).
    XG_FIELD(meta=Replicated) Vec2 pivot = {0.5f, 0.5f};
    XG_FIELD(meta=Replicated) Color tint;
    /// Its base colour multiplies the sprite's, and its shader replaces the engine's.
    XG_FIELD(meta=Replicated) AssetRef<Material> material;
    /// Added to the Y that it is sorted by.
    XG_FIELD(meta=Replicated) float sortOffset = 0;
    /// Within its layer, it covers those that stand higher up. Otherwise it covers those with a lower Z.
    XG_FIELD(meta=Replicated) bool sortByHeight = false;
    /// Mirrors it left to right, about the pivot.
    XG_FIELD(meta=Replicated) bool flipX = false;
    /// Mirrors it top to bottom, about the pivot.
    XG_FIELD(meta=Replicated) bool flipY = false;
    XG_FIELD(meta=Replicated) bool visible = true;
    /// Whether 2D lights, and the lack of them, change it.
    XG_FIELD(meta=Replicated) bool lit = true;
    Reserved<8> reserved{};
};

/// Stretches the entity's sprite to a size, and keeps its corners as they are.
XG_STRUCT() struct NineSlice {
    XG_FIELD(meta=Replicated) Vec2 size = {64, 64};
    /// All zeros takes the one of the sheet's slice.
    XG_FIELD(meta=Replicated) PixelBorder border;
    Reserved<16> reserved{};
};

/// Makes the entity's sprite scroll slower or faster than the world. It is at its own position while the camera is at
/// the origin.
XG_STRUCT() struct Parallax {
    /// 1 moves with the world, and 0 stays with the camera.
    XG_FIELD() Vec2 factor = {0.5f, 0.5f};
    /// Repeats it across the whole view.
    XG_FIELD() bool repeatX = false;
    /// Repeats it up and down the whole view.
    XG_FIELD() bool repeatY = false;
    Reserved<16> reserved{};
};

XG_ENUM() enum class SpriteFacing : uint8_t {
    Camera,  ///< squarely
    Upright, ///< towards the camera, but turning only about Y
    Fixed,   ///< along its entity's +Z
};

/// Puts the entity's sprite in a 3D scene, where meshes can hide it.
XG_STRUCT() struct Sprite3D {
    XG_FIELD(meta=Replicated, range=(0.001, 1000000)) float pixelsPerMetre = 32;
    XG_FIELD(meta=Replicated) SpriteFacing facing = SpriteFacing::Camera;
    Reserved<16> reserved{};
};

/// Plays a clip of the entity's sheet, by setting its sprite's frame.
XG_STRUCT() struct SpriteAnimator {
    /// A tag or a clip of the sheet. None plays every frame. Another name starts that one from its beginning.
    XG_FIELD(meta=Replicated) Text clip;
    /// Zero holds the frame.
    XG_FIELD(meta=Replicated, range=(0, 100)) float speed = 1;
    /// How many times it plays. 0 is what the sheet says, and -1 is for ever.
    XG_FIELD(meta=Replicated, min=-1) int32_t times = 0;
    /// The clip has ended, and its last frame stays.
    XG_FIELD() bool isFinished = false;

    /// Set it to false to start the clip again.
    XG_FIELD() bool hasStarted = false;
    /// The clip that the next three belong to.
    XG_FIELD() Text playing;
    /// How many times it has played.
    XG_FIELD() uint32_t pass = 0;
    /// How many frames into this pass it is.
    XG_FIELD() uint32_t step = 0;
    /// Seconds into that frame.
    XG_FIELD() float elapsed = 0;
    Reserved<16> reserved{};
};

XG_ENUM() enum class SpriteEventKind : uint8_t {
    Marker,   ///< a frame with an event has begun
    Looped,   ///< the clip is back at its start
    Finished, ///< its last frame has had its time
};

/// A message from a SpriteAnimator to every module.
XG_STRUCT() struct SpriteEvent {
    XG_FIELD() Entity entity;
    XG_FIELD() SpriteEventKind kind = SpriteEventKind::Marker;
    XG_FIELD() Text clip;
    /// Of a marker.
    XG_FIELD() Text name;
    Reserved<16> reserved{};
};

/// Adds its light to the sprites and tiles around it.
XG_STRUCT() struct Light2D {
    XG_FIELD(meta=Replicated) Color color;
    /// At 1, a white light shows what is at its centre in its own colours.
    XG_FIELD(meta=Replicated, min=0) float intensity = 1;
    /// Where it has faded to nothing.
    XG_FIELD(meta=Replicated, min=0) float radius = 128;
    /// The half angle of its beam, about the entity's +X. Pi shines all round.
    XG_FIELD(meta=Replicated, range=(0, 3.1416)) float spread = kPi;
    XG_FIELD() bool castShadows = true;
    /// How blurred its shadows are.
    XG_FIELD(range=(0, 1)) float softness = 0.1f;
    Reserved<32> reserved{};
};

/// The light that is everywhere in a 2D world. Give it to any one entity. Without it, that light is white.
XG_STRUCT() struct AmbientLight2D {
    XG_FIELD(meta=Replicated) Color color = {0.05f, 0.05f, 0.08f};
    Reserved<16> reserved{};
};

/// Casts a shadow from each Light2D, except one on the same entity.
XG_STRUCT() struct ShadowCaster2D {
    /// Of a box.
    XG_FIELD() Vec2 size = {16, 16};
    /// Of the shape, from the entity.
    XG_FIELD() Vec2 offset;
    /// In place of the box: a polygon, or two points for a thin wall.
    XG_FIELD() List<Vec2> points;
    Reserved<16> reserved{};
};

inline constexpr uint32_t kMaxEmitter2DParticles = 100'000;
inline constexpr uint32_t kEmitter2DPathPoints = 16;

/// Sprays along its entity's +Y. Particles stay where they were born when the entity moves on.
XG_STRUCT() struct ParticleEmitter2D {
    XG_FIELD(range=(0, 100000)) float rate = 30;    ///< a second
    XG_FIELD(range=(0, 100000)) uint32_t burst = 0; ///< at age zero
    XG_FIELD(min=0) float duration = 0;            ///< for which the rate lasts; zero for ever
    XG_FIELD() bool destroyWhenDone = false;       ///< the entity, once its last particle has gone
    XG_FIELD(range=(0.01, 600)) float lifetime = 1;
    XG_FIELD() float speed = 40;                    ///< pixels a second
    XG_FIELD(range=(0, 1)) float variety = 0.4f;     ///< the most by which speed and lifetime fall short
    XG_FIELD(range=(0, 3.1416)) float spread = 0.4f; ///< the half angle
    XG_FIELD() Vec2 area;                           ///< the size of the box that they are born in
    XG_FIELD() Vec2 gravity;
    XG_FIELD(range=(0, 100)) float drag = 0;
    XG_FIELD() float spin = 0;      ///< the most radians a second that one turns, either way
    XG_FIELD() float startSize = 2; ///< its width
    XG_FIELD() float endSize = 2;
    XG_FIELD() Color startColor;
    XG_FIELD() Color endColor = {1, 1, 1, 0};
    XG_FIELD() bool additive = false;
    XG_FIELD() bool lit = false;
    XG_FIELD() int32_t layer = 0;
    XG_FIELD() AssetRef<Texture> texture;   ///< none is a square
    XG_FIELD() AssetRef<SpriteSheet> sheet; ///< in place of the texture
    XG_FIELD() Text clip;                   ///< of the sheet, which each particle plays once in its life
    XG_FIELD() uint32_t seed = 0;

    XG_FIELD() double age = 0;
    /// Where it was at age zero.
    XG_FIELD() Vec2 origin;
    /// Where it has been, at even steps over the last lifetime, newest first.
    XG_FIELD() Vec2 path[kEmitter2DPathPoints];
    Reserved<32> reserved{};
};

} // namespace xg

#include <xg/sprites/components.generated.h>
