// All that a bake depends on, copied out of a world so that another thread can work on it.
#pragma once

#include "baking/small_picture.h"
#include "device/content_key.h"

#include <xg/render/components.h>
#include <xg/render/lighting.h>

#include <memory>

namespace xg::render::baking {

/// A hash of values that have no padding, which is the same on every system.
class Key {
public:
    template <class... Values>
    Key& Add(const Values&... values) {
        (AddBytes(AsBytes(Span<const Values>(&values, 1))), ...);
        return *this;
    }
    Key& AddBytes(Bytes bytes) {
        value = (value ^ value >> 29) * 0x9e3779b97f4a7c15 + gpu::ContentKey(bytes);
        return *this;
    }

    uint64_t value = 0;
};

struct Shape {
    struct Corner {
        Vec3 position;
        Vec2 uv[2];
        Vec4 color;
    };
    struct Face {
        uint32_t corners[3], primitive;
    };

    std::vector<Corner> corners;
    std::vector<Face> faces;
    std::vector<AssetRef<Material>> materials; ///< by primitive
    Box bounds;
    uint64_t key = 0;
};

/// What rays need of a material.
struct Paint {
    struct Map {
        std::shared_ptr<const SmallPicture> picture;
        TextureSampler sampler;
        uint32_t uvSet = 0;
        Vec3 rowU, rowV;
    };

    Color base;
    Vec3 emission;
    float cutoff = -1;
    bool isClear = false, doubleSided = false, unlit = false;
    Map baseMap, emissionMap;
};

/// A mesh with its materials.
struct Look {
    std::shared_ptr<const Shape> shape;
    std::vector<Paint> paints; ///< by primitive
    uint64_t key = 0;
};

struct Piece {
    const Look* look = nullptr;
    Mat4 pose;
    Color tint;
    bool castsShadows = true;
    Box bounds;
    uint64_t key = 0;
};

/// Something that gives light. Each is baked apart and at a strength of one, so that its colour can change freely.
struct Source {
    enum class Kind : uint32_t { Zenith, Horizon, Ground, Environment, Emission, Light };

    Kind kind = Kind::Light;
    Entity entity;
    Light light;
    Vec3 position, direction;
    Vec3 strength; ///< when the level was read
    uint64_t key = 0;
};

struct PlacedProbe {
    Vec3 position, size;
};

struct Level {
    static constexpr uint32_t kSkyWidth = 16, kSkyHeight = 8;
    static constexpr size_t kMaxLights = 256;

    IndirectLight settings;
    Vec3 center; ///< of the box that the settings may give
    std::vector<std::unique_ptr<const Look>> looks;
    std::vector<Piece> pieces; ///< in the order of their keys, as are the lights, so entities may come in any order
    std::vector<Source> sources;
    std::vector<PlacedProbe> reflectionProbes;
    std::vector<Vec3> sky; ///< a small copy of the environment, if there is one
    float skyRotation = 0;

    uint64_t key = 0;      ///< of everything but texels and the sources' strengths
    uint64_t texelKey = 0; ///< apart, since an export has other texels than its project
    bool hasRoughPictures = false;
};

} // namespace xg::render::baking
