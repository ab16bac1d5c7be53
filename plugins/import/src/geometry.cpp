#include "geometry.h"

#include "simplifier.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace xg::importer {
namespace {

constexpr uint32_t kUnassigned = UINT32_MAX;

/// Makes vertex i a copy of the old vertex sources[i].
void Gather(Geometry& geometry, const std::vector<uint32_t>& sources) {
    const auto gather = [&]<class T>(std::vector<T>& items) {
        if (items.empty()) return;
        std::vector<T> gathered;
        gathered.reserve(sources.size());
        for (const uint32_t source : sources) gathered.push_back(items[source]);
        items = std::move(gathered);
    };
    gather(geometry.vertices);
    gather(geometry.skin);
    for (std::vector<MorphDelta>& target : geometry.morphs) gather(target);
}

/// Gives each vertex one copy for each variant that its corners ask for, in order of first use.
template <class VariantOf>
void SplitVertices(Geometry& geometry, uint32_t variantCount, VariantOf&& variantOf) {
    std::vector<uint32_t> copies(geometry.vertices.size() * variantCount, kUnassigned), sources;
    for (size_t corner = 0; corner < geometry.indices.size(); ++corner) {
        uint32_t& index = geometry.indices[corner];
        uint32_t& copy = copies[size_t{index} * variantCount + variantOf(corner)];
        if (copy == kUnassigned) {
            copy = static_cast<uint32_t>(sources.size());
            sources.push_back(index);
        }
        index = copy;
    }
    Gather(geometry, sources);
}

Vec4 Extend(Vec3 v, float w) { return {v.x, v.y, v.z, w}; }

/// The way that u grows across a triangle, and in w whether the texture is mirrored there.
Vec4 FaceTangent(const Geometry& geometry, size_t firstCorner, uint32_t uvSet) {
    const auto corner = [&](size_t i) -> const Vertex& { return geometry.vertices[geometry.indices[firstCorner + i]]; };
    const Vec3 edge1 = corner(1).position - corner(0).position, edge2 = corner(2).position - corner(0).position;
    const Vec2 step1 = corner(1).uv[uvSet] - corner(0).uv[uvSet], step2 = corner(2).uv[uvSet] - corner(0).uv[uvSet];
    // v grows downward, so a texture that is not mirrored has a negative area.
    const float sign = step1.x * step2.y - step2.x * step1.y > 0 ? -1.0f : 1.0f;
    return Extend(Normalize(edge2 * step1.y - edge1 * step2.y) * sign, sign);
}

void SortForVertexCache(std::vector<uint32_t>& indices, size_t vertexCount) {
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), vertexCount);
}

} // namespace

uint16_t ToUnorm16(float value) { return static_cast<uint16_t>(std::lround(Clamp(value, 0.0f, 1.0f) * 65535)); }

VertexSkin PackSkin(std::vector<Influence>& influences) {
    influences.resize(Max<size_t>(influences.size(), 4));
    std::partial_sort(influences.begin(), influences.begin() + 4, influences.end(),
                      [](Influence a, Influence b) { return a.weight > b.weight; });
    const float total = influences[0].weight + influences[1].weight + influences[2].weight + influences[3].weight;
    VertexSkin skin{.weights = {UINT16_MAX}};
    for (size_t i = 0; i < 4 && influences[i].weight > 0; ++i) {
        skin.joints[i] = static_cast<uint16_t>(Min<uint32_t>(influences[i].joint, UINT16_MAX));
        if (i == 0) continue;
        skin.weights[i] = ToUnorm16(influences[i].weight / total);
        skin.weights[0] -= skin.weights[i];
    }
    return skin;
}

Vec3 FaceNormal(Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = Normalize(Cross(Normalize(b - a), Normalize(c - a)));
    return normal == Vec3{} ? kUp : normal;
}

void Compact(Geometry& geometry) {
    SplitVertices(geometry, 1, [](size_t) { return 0u; });
}

void AddFlatNormals(Geometry& geometry) {
    Gather(geometry, geometry.indices);
    std::iota(geometry.indices.begin(), geometry.indices.end(), 0u);
    for (size_t first = 0; first < geometry.vertices.size(); first += 3) {
        const Span<Vertex> corners(&geometry.vertices[first], 3);
        const Vec3 normal = FaceNormal(corners[0].position, corners[1].position, corners[2].position);
        for (Vertex& corner : corners) corner.normal = normal;
        for (std::vector<MorphDelta>& target : geometry.morphs) {
            const auto moved = [&](size_t i) { return corners[i].position + target[first + i].position.Xyz(); };
            const Vec4 turn = Extend(FaceNormal(moved(0), moved(1), moved(2)) - normal, 0);
            for (size_t i = 0; i < 3; ++i) target[first + i].normal = turn;
        }
    }
}

void AddTangents(Geometry& geometry, uint32_t uvSet) {
    std::vector<Vec4> faces;
    for (size_t first = 0; first < geometry.indices.size(); first += 3)
        faces.push_back(FaceTangent(geometry, first, uvSet));
    SplitVertices(geometry, 2, [&](size_t corner) { return faces[corner / 3].w < 0 ? 1u : 0u; });

    // Weighting by the corner's angle, as MikkTSpace does, makes the result independent of the triangulation.
    for (Vertex& vertex : geometry.vertices) vertex.tangent = {};
    for (size_t corner = 0; corner < geometry.indices.size(); ++corner) {
        Vertex& vertex = geometry.vertices[geometry.indices[corner]];
        const auto toward = [&](size_t step) {
            const uint32_t other = geometry.indices[corner / 3 * 3 + (corner + step) % 3];
            return Normalize(geometry.vertices[other].position - vertex.position);
        };
        const float angle = std::acos(Clamp(Dot(toward(1), toward(2)), -1.0f, 1.0f));
        vertex.tangent = Extend(vertex.tangent.Xyz() + faces[corner / 3].Xyz() * angle, faces[corner / 3].w);
    }
    for (Vertex& vertex : geometry.vertices) {
        Vec3 tangent = vertex.tangent.Xyz() - vertex.normal * Dot(vertex.normal, vertex.tangent.Xyz());
        if (!(LengthSquared(tangent) > 1e-12f))
            tangent = Cross(Abs(vertex.normal.y) < 0.9f ? kUp : kForward, vertex.normal);
        vertex.tangent = Extend(Normalize(tangent), vertex.tangent.w);
    }
}

void MeshBuilder::AppendLod(uint32_t primitive, Span<const uint32_t> local, float error) {
    const MeshLod lod{static_cast<uint32_t>(whole.indices.size()), static_cast<uint32_t>(local.size()), error};
    if (Primitive& owner = primitives[primitive]; owner.lodCount < kMaxLods) {
        owner.lods[owner.lodCount++] = lod;
    } else {
        furtherLods.push_back({primitive, lod});
    }
    for (const uint32_t index : local) whole.indices.push_back(index + parts[primitive].firstVertex);
}

void MeshBuilder::AppendSimplerLods() {
    if (whole.vertices.empty()) return;
    // Only the vertices where primitives meet must stay, so that those are joined whichever level each is drawn at.
    std::vector<uint32_t> places(whole.vertices.size()), owners(places.size(), kUnassigned);
    meshopt_generatePositionRemap(places.data(), &whole.vertices.data()->position.x, places.size(), sizeof(Vertex));
    std::vector<uint8_t> isShared(places.size());
    for (uint32_t primitive = 0; primitive < parts.size(); ++primitive) {
        for (const uint32_t place :
             Span<const uint32_t>(&places[parts[primitive].firstVertex], parts[primitive].vertexCount)) {
            if (owners[place] == kUnassigned) owners[place] = primitive;
            if (owners[place] != primitive) isShared[place] = 1;
        }
    }

    for (uint32_t primitive = 0; primitive < parts.size(); ++primitive) {
        if (primitives[primitive].topology != Topology::Triangles) continue;
        const auto [first, count, keepOrder] = parts[primitive];
        SimplifierInput input{.vertices = {&whole.vertices[first], count}};
        if (!whole.skin.empty()) input.skin = {&whole.skin[first], count};
        const MeshLod full = primitives[primitive].lods[0];
        for (const uint32_t index : Span<const uint32_t>(&whole.indices[full.firstIndex], full.indexCount))
            input.indices.push_back(index - first);
        for (uint32_t vertex = first; vertex < first + count; ++vertex)
            input.isFixed.push_back(isShared[places[vertex]]);
        for (const std::vector<MorphDelta>& target : whole.morphs) input.morphs.emplace_back(&target[first], count);

        for (SimplerLevel& level : MakeSimplerLevels(input)) {
            if (!keepOrder) SortForVertexCache(level.indices, count);
            AppendLod(primitive, level.indices, level.error);
        }
    }
}

void MeshBuilder::Add(Geometry geometry, AssetRef<Material> material, bool keepOrder) {
    if (geometry.indices.empty()) return;
    const bool triangles = geometry.topology == Topology::Triangles;
    if (triangles && !keepOrder) SortForVertexCache(geometry.indices, geometry.vertices.size());
    Compact(geometry);

    primitives.push_back({material, geometry.topology, 0});
    parts.push_back(
        {static_cast<uint32_t>(whole.vertices.size()), static_cast<uint32_t>(geometry.vertices.size()), keepOrder});
    AppendLod(static_cast<uint32_t>(primitives.size() - 1), geometry.indices, 0);

    const auto append = [first = whole.vertices.size()](auto& all, const auto& more) {
        if (more.empty()) return;
        all.resize(first);
        all.insert(all.end(), more.begin(), more.end());
    };
    append(whole.vertices, geometry.vertices);
    append(whole.skin, geometry.skin);
    whole.morphs.resize(Max(whole.morphs.size(), geometry.morphs.size()));
    for (size_t target = 0; target < geometry.morphs.size(); ++target)
        append(whole.morphs[target], geometry.morphs[target]);
}

Mesh MeshBuilder::Build(Span<const float> morphWeights) {
    if (!whole.skin.empty()) whole.skin.resize(whole.vertices.size());
    for (VertexSkin& skin : whole.skin)
        if (skin.weights[0] == 0) skin.weights[0] = UINT16_MAX; // a primitive that came with no weights

    whole.morphs.resize(morphWeights.size());
    morphDeltas.clear();
    for (std::vector<MorphDelta>& target : whole.morphs) {
        target.resize(whole.vertices.size());
        morphDeltas.insert(morphDeltas.end(), target.begin(), target.end());
    }
    AppendSimplerLods();
    Mesh mesh{whole.vertices, whole.indices, primitives, whole.skin, morphDeltas, morphWeights};
    mesh.bounds = MeasureBounds(mesh);
    mesh.furtherLods = furtherLods;
    return mesh;
}

} // namespace xg::importer
