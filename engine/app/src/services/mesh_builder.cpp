#include "mesh_builder.h"

#include <cmath>
#include <numeric>
#include <vector>

namespace xg::runtime {
namespace {

template <class T>
Result<> CheckAttribute(StringView name, const Array<T>& items, size_t vertexCount) {
    if (!items.empty() && items.size() != vertexCount)
        return Fail(Code::InvalidArgument, "it has {} {} for {} positions", items.size(), name, vertexCount);
    constexpr size_t kFloats = sizeof(T) / sizeof(float);
    const auto* numbers = reinterpret_cast<const float*>(items.data());
    for (size_t index = 0; index < items.size() * kFloats; ++index)
        if (!IsFinite(numbers[index]))
            return Fail(Code::InvalidArgument, "{}[{}] is not finite", name, index / kFloats);
    return {};
}

Result<> CheckData(const MeshData& data) {
    const size_t count = data.positions.size();
    if (count > kMaxMadeVertices || data.indices.size() > kMaxMadeIndices)
        return Fail(Code::LimitExceeded, "it has more than {} positions or {} indices", kMaxMadeVertices,
                    kMaxMadeIndices);
    XG_TRY(CheckAttribute("positions", data.positions, count));
    XG_TRY(CheckAttribute("normals", data.normals, count));
    XG_TRY(CheckAttribute("uvs", data.uvs, count));
    XG_TRY(CheckAttribute("colors", data.colors, count));
    if (const size_t corners = data.indices.empty() ? count : data.indices.size(); corners % 3 != 0)
        return Fail(Code::InvalidArgument, "its {} {} do not make whole triangles", corners,
                    data.indices.empty() ? "positions" : "indices");
    for (const uint32_t index : data.indices)
        if (index >= count)
            return Fail(Code::InvalidArgument, "the index {} is past its {} positions, which count from zero", index,
                        count);
    return {};
}

/// What the triangles around a vertex say of its directions. Larger ones count for more.
struct Directions {
    Vec3 normal, alongU, alongV;
};

std::vector<Directions> SumTriangles(const MeshData& data, Span<const uint32_t> indices) {
    std::vector<Directions> sums(data.positions.size());
    for (size_t first = 0; first < indices.size(); first += 3) {
        const uint32_t a = indices[first], b = indices[first + 1], c = indices[first + 2];
        const Vec3 toB = data.positions[b] - data.positions[a], toC = data.positions[c] - data.positions[a];
        Directions triangle{Cross(toB, toC)};
        if (!data.uvs.empty()) {
            const Vec2 uvToB = data.uvs[b] - data.uvs[a], uvToC = data.uvs[c] - data.uvs[a];
            const float sign = uvToB.x * uvToC.y < uvToC.x * uvToB.y ? -1.0f : 1.0f;
            triangle.alongU = (toB * uvToC.y - toC * uvToB.y) * sign;
            triangle.alongV = (toC * uvToB.x - toB * uvToC.x) * sign;
        }
        for (const uint32_t corner : {a, b, c}) {
            sums[corner].normal += triangle.normal;
            sums[corner].alongU += triangle.alongU;
            sums[corner].alongV += triangle.alongV;
        }
    }
    return sums;
}

Vertex MakeVertex(const MeshData& data, size_t index, const Directions& around) {
    Vertex vertex{.position = data.positions[index]};
    vertex.normal = Normalize(data.normals.empty() ? around.normal : data.normals[index]);
    if (!data.uvs.empty()) {
        vertex.uv[0] = vertex.uv[1] = data.uvs[index];
        // As in glTF, V runs down the picture and the bitangent up it.
        const Vec3 tangent = Normalize(around.alongU - vertex.normal * Dot(vertex.normal, around.alongU));
        const float side = Dot(Cross(vertex.normal, tangent), around.alongV) > 0 ? -1.0f : 1.0f;
        if (tangent != Vec3{}) vertex.tangent = {tangent.x, tangent.y, tangent.z, side};
    }
    if (!data.colors.empty()) {
        const Color color = data.colors[index];
        for (int channel = 0; const float value : {color.r, color.g, color.b, color.a})
            vertex.color[channel++] = static_cast<uint16_t>(std::lround(Clamp(value, 0.0f, 1.0f) * 65535));
    }
    return vertex;
}

} // namespace

Result<> AddMesh(AssetLibraryRef library, StringView asset, const MeshData& data) {
    XG_TRY(CheckData(data));
    std::vector<uint32_t> inOrder(data.indices.empty() ? data.positions.size() : 0);
    std::iota(inOrder.begin(), inOrder.end(), 0U);
    const Span<const uint32_t> indices =
        data.indices.empty() ? Span<const uint32_t>(inOrder) : Span<const uint32_t>(data.indices);

    const std::vector<Directions> sums = SumTriangles(data, indices);
    std::vector<Vertex> vertices;
    vertices.reserve(sums.size());
    for (size_t index = 0; index < sums.size(); ++index) vertices.push_back(MakeVertex(data, index, sums[index]));
    XG_TRY(library.Add(asset, Mesh{.vertices = vertices, .indices = indices}));
    return {};
}

} // namespace xg::runtime
