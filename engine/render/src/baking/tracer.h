#pragma once

#include "baking/box_tree.h"
#include "baking/level.h"

#include <optional>
#include <unordered_map>

namespace xg::render::baking {

struct Hit {
    float distance = 0;
    Vec3 position;
    Vec3 normal; ///< towards where the ray came from
    Vec3 albedo, emission;
    bool isBehind = false; ///< by the triangle's winding
    bool isUnseen = false; ///< it is behind, and the material has only one side
};

/// Casts rays at a level, from any number of threads. The level must outlive it.
class Tracer {
public:
    explicit Tracer(const Level& level);

    /// The direction has a length of one.
    std::optional<Hit> Cast(const Ray& ray, float limit = 1e9f) const;
    /// What a white surface there would reflect of a light of strength one. Nearer than `nearest`, it gets no brighter.
    float Lighting(const Source& source, Vec3 position, Vec3 normal, float nearest) const;

private:
    struct Triangle {
        Vec3 corner, toSecond, toThird;
    };
    struct Body {
        BoxTree tree;
        std::vector<Triangle> triangles;
    };
    struct Placed {
        const Piece* piece;
        const Body* body;
        Mat4 toLocal;
    };
    struct Crossing {
        const Placed* placed = nullptr;
        uint32_t face = 0;
        float second = 0, third = 0; ///< the shares of those corners
        bool isBehind = false;
    };

    bool Cross(const Ray& ray, float& limit, bool isShadow, Crossing& nearest) const;
    static Vec4 ColorAt(const Crossing& crossing, Vec3* emission);

    std::unordered_map<const Shape*, Body> bodies;
    std::vector<Placed> placed;
    BoxTree tree;
    float lift = 0; ///< keeps a ray clear of the surface that it leaves
};

} // namespace xg::render::baking
