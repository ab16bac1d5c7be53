// The assets that need no file. Each shape fits a cube one metre wide around the origin.
#include "builtins.h"

#include "asset_kinds.h"
#include "codec.h"

namespace xg::assets {
namespace {

struct ShapeBuilder {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;

    void AddVertex(Vec3 position, Vec3 normal, Vec3 tangent, Vec2 uv) {
        vertices.push_back({position, normal, {tangent.x, tangent.y, tangent.z, 1}, {uv, uv}});
    }

    /// Joins the latest vertices, which run left to right and top to bottom as seen from outside.
    void JoinGrid(uint32_t columns, uint32_t rows) {
        const uint32_t first = static_cast<uint32_t>(vertices.size()) - columns * rows;
        for (uint32_t row = 0; row + 1 < rows; ++row) {
            for (uint32_t column = 0; column + 1 < columns; ++column) {
                const uint32_t top = first + row * columns + column, bottom = top + columns;
                AddTriangle(top, bottom, bottom + 1);
                AddTriangle(top, bottom + 1, top + 1);
            }
        }
    }

    void AddTriangle(uint32_t a, uint32_t b, uint32_t c) {
        const Vec3 corner = vertices[a].position;
        const Vec3 area = Cross(vertices[b].position - corner, vertices[c].position - corner);
        if (LengthSquared(area) > 1e-12f) indices.insert(indices.end(), {a, b, c}); // a pole collapses half of them
    }

    void AddSquare(Vec3 normal, Vec3 right, float distance) {
        const Vec3 down = Cross(right, normal);
        for (const Vec2 uv : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}})
            AddVertex(normal * distance + right * (uv.x - 0.5f) + down * (uv.y - 0.5f), normal, right, uv);
        JoinGrid(2, 2);
    }

    /// A point of an outline and its normal, with x as the distance from the Y axis.
    struct ProfilePoint {
        Vec2 position, normal;
    };

    /// Turns an outline, given from the top down, about the Y axis.
    void AddLathe(Span<const ProfilePoint> profile) {
        constexpr uint32_t kSegments = 32;
        for (size_t row = 0; row < profile.size(); ++row) {
            const auto [position, normal] = profile[row];
            for (uint32_t column = 0; column <= kSegments; ++column) {
                const auto [sine, cosine] = SinCos(2 * kPi * float(column % kSegments) / kSegments);
                const Vec3 outward{-sine, 0, -cosine};
                AddVertex(outward * position.x + kUp * position.y, outward * normal.x + kUp * normal.y,
                          Cross(kUp, outward), {float(column) / kSegments, float(row) / float(profile.size() - 1)});
            }
        }
        JoinGrid(kSegments + 1, static_cast<uint32_t>(profile.size()));
    }

    /// Two hemispheres that reach y = 0.5 and -0.5, and whatever tube is needed between them.
    void AddCapsule(float radius) {
        constexpr int kRings = 8;
        std::vector<ProfilePoint> profile;
        for (const int half : {0, 1}) {
            const Vec2 center{0, (0.5f - radius) * (half == 0 ? 1.0f : -1.0f)};
            for (int ring = half == 1 && center.y == 0 ? 1 : 0; ring <= kRings; ++ring) {
                const auto [sine, cosine] = SinCos(kPi / 2 * float(half * kRings + ring) / kRings);
                profile.push_back({center + Vec2{sine, cosine} * radius, {sine, cosine}});
            }
        }
        AddLathe(profile);
    }

    /// A cylinder or cone with closed ends.
    void AddTube(float topRadius) {
        const Vec2 top{topRadius, 0.5f}, bottom{0.5f, -0.5f}, side = Normalize(Vec2{1, 0.5f - topRadius});
        if (topRadius > 0) AddLathe({{{0, 0.5f}, {0, 1}}, {top, {0, 1}}});
        AddLathe({{top, side}, {bottom, side}});
        AddLathe({{bottom, {0, -1}}, {{0, -0.5f}, {0, -1}}});
    }

    void AddCube() {
        for (const float sign : {1.0f, -1.0f}) {
            AddSquare({0, 0, sign}, {sign, 0, 0}, 0.5f);
            AddSquare({sign, 0, 0}, {0, 0, -sign}, 0.5f);
            AddSquare({0, sign, 0}, kRight, 0.5f);
        }
    }
};

constexpr uint8_t kWhite[] = {255, 255, 255, 255}, kFlatNormal[] = {128, 128, 255, 255};

struct Chequer {
    static constexpr uint32_t kSize = 32, kSquare = 4;
    uint8_t pixels[kSize * kSize * 4] = {};

    constexpr Chequer() {
        for (size_t i = 0; i < size_t{kSize} * kSize; ++i) {
            const bool magenta = (i % kSize / kSquare + i / kSize / kSquare) % 2 == 0;
            pixels[i * 4] = pixels[i * 4 + 2] = magenta ? 255 : 40;
            pixels[i * 4 + 1] = magenta ? 0 : 40;
            pixels[i * 4 + 3] = 255;
        }
    }
};
constexpr Chequer kChequer;
constexpr Texture kMissingTexture{Chequer::kSize, Chequer::kSize, PixelFormat::Rgba8Srgb, 1, kChequer.pixels};

constexpr Vec3 kGrey[] = {{0.5f, 0.5f, 0.5f}, {0.5f, 0.5f, 0.5f}};
constexpr Environment kGreyEnvironment{2, 1, kGrey};

template <class T>
Result<std::vector<uint8_t>> EncodeValue(const T& asset) {
    return EncodeEngines(kAssetKind<T>, &asset);
}

} // namespace

Result<std::vector<uint8_t>> EncodeBuiltin(const KindEntry& kind, std::string_view name) {
    if (kind.id == kAssetKind<Mesh>) {
        ShapeBuilder shape;
        if (name == "cube") shape.AddCube();
        if (name == "quad") shape.AddSquare({0, 0, 1}, kRight, 0);
        if (name == "plane") shape.AddSquare(kUp, kRight, 0);
        if (name == "sphere") shape.AddCapsule(0.5f);
        if (name == "capsule") shape.AddCapsule(0.25f);
        if (name == "cylinder") shape.AddTube(0.5f);
        if (name == "cone") shape.AddTube(0);
        if (!shape.indices.empty()) return EncodeValue(Mesh{shape.vertices, shape.indices});
    } else if (kind.id == kAssetKind<Texture>) {
        if (name == "white") return EncodeValue(Texture{1, 1, PixelFormat::Rgba8Srgb, 1, kWhite});
        if (name == "normal") return EncodeValue(Texture{1, 1, PixelFormat::Rgba8, 1, kFlatNormal});
        if (name == "missing") return EncodeValue(kMissingTexture);
    } else if (kind.id == kAssetKind<Material> && name == "default") {
        return EncodeValue(Material{});
    }
    return Fail(Code::NotFound, "there is no built-in {} of that name", kind.name);
}

const void* PlaceholderFor(AssetKind kind) {
    if (kind == kAssetKind<Texture>) return &kMissingTexture;
    if (kind == kAssetKind<Environment>) return &kGreyEnvironment;
    return WithType(kind, []<class T>() -> const void* {
        static constexpr T kEmpty{};
        return &kEmpty;
    });
}

} // namespace xg::assets
