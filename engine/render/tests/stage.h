// A world and a renderer, and ways to read the picture as light.
#pragma once

#include "test.h"

#include <xg/ecs.h>
#include <xg/reflect/pools.h>
#include <xg/render.h>

namespace test {

using namespace xg;

#if XG_WINDOWS
inline constexpr const char* kMainBackend = "d3d12";
inline constexpr const char* kOtherBackend = "d3d12";
#else
inline constexpr const char* kMainBackend = "vulkan";
inline constexpr const char* kOtherBackend = "opengl";
#endif

inline constexpr uint32_t kSide = 64;
inline constexpr Color kRed{1, 0, 0}, kGreen{0, 1, 0}, kBlue{0, 0, 1}, kWhite{}, kBlack{0, 0, 0};
/// Nothing that blurs, so that a pixel can be worked out.
inline constexpr RenderSettings kExact{.antiAliasing = AntiAliasing::None,
                                       .bloom = false,
                                       .shadowMapSize = 256,
                                       .anisotropy = 1,
                                       .ambientOcclusion = false};

/// On the software driver, with validation.
Renderer OpenRenderer(StringView backend, uint32_t width = kSide, uint32_t height = kSide);

/// Starts black and unlit. Its camera looks from (0, 0, 10) along -Z at the square from -1 to 1, with no tone mapping.
class Stage {
public:
    /// Shares one renderer of kMainBackend with the other stages, since compiling pipelines is most of a test's time.
    Stage();
    explicit Stage(Renderer own, StringView assetFolder = {});
    ~Stage();
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    Entity Add(const Transform& transform, AssetRef<Mesh> mesh, const Material& material);
    /// Unlit and facing the camera.
    Entity AddSquare(Vec3 center, float side, Color color, AlphaMode mode = AlphaMode::Opaque);
    Entity AddSun(Vec3 direction, float intensity = kPi, bool shadows = false);
    AssetRef<Material> Make(const Material& material);
    AssetRef<Mesh> Make(const Mesh& mesh);
    /// One row of 0xRRGGBBAA texels, read without filtering.
    TextureBinding MakeMap(std::initializer_list<uint32_t> texels, PixelFormat format = PixelFormat::Rgba8Srgb);
    template <class T>
    T& Edit(Entity entity) {
        return *entities.Get<T>(entity);
    }

    RenderStatistics Draw(const FrameTime& time = {});
    const Image& Shoot(const FrameTime& time = {});
    /// The linear colour of the latest shot, where -1 to 1 spans it and Y is up.
    Color At(float x, float y) const;

    ecs::World world;
    ecs::Entities entities{world.Id()};
    AssetLibrary& assets = world.Get<AssetLibrary>();
    Entity camera, sky;
    Renderer owned;
    RendererRef renderer;
    Image image;

private:
    void Start();
    String NewName() { return Format("made{}", madeCount++); }

    uint32_t madeCount = 0;
};

/// A quad like "builtin:quad", to be changed.
struct QuadMesh {
    QuadMesh();
    operator Mesh() const { return {.vertices = vertices, .indices = kIndices}; }

    static constexpr uint32_t kIndices[] = {0, 1, 2, 0, 2, 3};
    Vertex vertices[4]; ///< anticlockwise from the bottom left
};

/// Equal to a colour whose red, green and blue are each within the tolerance.
struct Near {
    Near(Color expected, float within = 0.015f) : color(expected), tolerance(within) {}
    Near(float grey, float within = 0.015f) : Near({grey, grey, grey}, within) {}
    friend bool operator==(Color seen, const Near& near) {
        return Max(Max(Abs(seen.r - near.color.r), Abs(seen.g - near.color.g)), Abs(seen.b - near.color.b)) <=
               near.tolerance;
    }

    Color color;
    float tolerance;
};

} // namespace test

namespace xg {
inline doctest::String toString(Color color) {
    return Format("({:.3}, {:.3}, {:.3})", color.r, color.g, color.b).c_str();
}
} // namespace xg

namespace test {
inline doctest::String toString(const Near& near) { return xg::toString(near.color); }
} // namespace test
