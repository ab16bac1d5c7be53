// The sizes that a collider's fields stand for. The simulation, the editor and surface.h all go by these.
#pragma once

#include <xg/assets/library.h>
#include <xg/ecs/world.h>
#include <xg/physics/components.h>
#include <xg/reflect/pools.h>

#include <algorithm>

namespace xg::physics {

inline bool IsPrimitive(Shape shape) { return shape <= Shape::Capsule; }

inline Collider CapsuleOf(const Character& character) {
    const float crouched = character.crouchPercent == 0 ? 0.5f : Min(float(character.crouchPercent) / 100, 1.0f);
    const float height = character.height * (character.crouching ? crouched : 1);
    return {.shape = Shape::Capsule,
            .radius = character.radius,
            .height = height,
            .offset = {0, Max(height / 2, character.radius), 0},
            .layer = character.layer,
            .reportContacts = character.reportContacts};
}

/// The box, sphere or capsule for a model with these bounds.
inline Result<Collider> FitToBounds(Collider collider, const Box& bounds) {
    constexpr float kThinnest = 0.002f;
    if (bounds.IsEmpty()) return Fail(Code::InvalidData, "its model, {}, has no meshes", collider.model.Name());
    collider.size = Max(bounds.max - bounds.min, Vec3{kThinnest, kThinnest, kThinnest});
    collider.height = collider.size.y;
    collider.radius =
        Max(Max(collider.size.x, collider.size.z), collider.shape == Shape::Sphere ? collider.height : 0) / 2;
    collider.offset += bounds.Center();
    collider.model = {};
    return collider;
}

/// A sphere or capsule stays round under any scale.
struct Roundness {
    Roundness(const Collider& collider, Vec3 scale) {
        const bool isCapsule = collider.shape == Shape::Capsule;
        radius = collider.radius * Max(Max(scale.x, scale.z), isCapsule ? 0 : scale.y);
        halfBarrel = isCapsule ? collider.height * scale.y / 2 - radius : 0;
    }

    float radius;
    float halfBarrel; ///< below zero when the ends overlap
};

struct HeightGrid {
    static constexpr uint32_t kLongestSide = 4096;

    static Result<HeightGrid> From(const Texture& picture) {
        XG_TRY(CheckSides(picture.width, picture.height));
        if (picture.pixels.empty())
            return Fail(Code::InvalidData,
                        "its picture was exported for materials only; name it in a scene or a script");
        HeightGrid grid{picture.width, picture.height};
        grid.heights.Resize(size_t{picture.width} * picture.height);
        for (size_t at = 0; at < grid.heights.size(); ++at) grid.heights[at] = float(picture.pixels[at * 4]) / 255;
        return grid;
    }

    static Result<HeightGrid> From(uint32_t columns, Span<const float> heights) {
        if (heights.empty()) return Fail(Code::InvalidArgument, "it needs a HeightField with a picture or heights");
        if (columns == 0) columns = static_cast<uint32_t>(Sqrt(static_cast<float>(heights.size())));
        if (heights.size() % columns != 0)
            return Fail(Code::InvalidArgument, "its {} heights do not fill rows of {}", heights.size(), columns);
        XG_TRY(CheckSides(columns, heights.size() / columns));
        if (!std::ranges::all_of(heights, [](float height) { return Abs(height) < 1e9f; }))
            return Fail(Code::InvalidArgument, "one of its heights is not finite");
        HeightGrid grid{columns, static_cast<uint32_t>(heights.size() / columns)};
        grid.heights.Append(heights);
        return grid;
    }

    static Result<> CheckSides(size_t across, size_t along) {
        if (Min(across, along) >= 2 && Max(across, along) <= kLongestSide) return {};
        return Fail(Code::InvalidArgument, "a height field has 2 to {} heights a side, not {} by {}", kLongestSide,
                    across, along);
    }

    /// For a collider whose size is one.
    Vec3 PointAt(uint32_t column, uint32_t row) const {
        return {float(column) / float(columns - 1) - 0.5f, heights[size_t{row} * columns + column],
                float(row) / float(rows - 1) - 0.5f};
    }

    uint32_t columns = 0, rows = 0;
    Array<float> heights;
};

inline Span<const float> HeightsOf(ecs::World& world, const HeightField& field) {
    const Pools* pools = world.Find<Pools>();
    return pools && !field.picture ? pools->Read(field.heights) : Span<const float>();
}

/// Waits for its picture.
inline Result<HeightGrid> GridOf(ecs::World& world, Entity entity) {
    const auto* found = ecs::Entities(world.Id()).Get<const HeightField>(entity);
    const HeightField field = found ? *found : HeightField();
    if (!field.picture) return HeightGrid::From(field.columns, HeightsOf(world, field));
    XG_TRY_ASSIGN(const Handle<const Texture> picture, world.Get<AssetLibrary>().Load(field.picture));
    return HeightGrid::From(*picture);
}

} // namespace xg::physics
