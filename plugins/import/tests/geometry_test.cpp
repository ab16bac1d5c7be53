#include "fixture.h"

#include <algorithm>

using namespace xg;
using namespace fixture;

namespace {

/// The x of each corner that a primitive draws, in order.
std::vector<int> CornerXs(const Mesh& mesh) {
    std::vector<int> xs;
    const MeshLod& lod = mesh.primitives[0].lods[0];
    for (const uint32_t index : mesh.indices.Slice(lod.firstIndex, lod.indexCount))
        xs.push_back(static_cast<int>(mesh.vertices[index].position.x));
    return xs;
}

const Vertex& VertexAt(const Mesh& mesh, Vec3 position) {
    const Vertex* found = std::find_if(mesh.vertices.begin(), mesh.vertices.end(),
                                       [&](const Vertex& vertex) { return Near(vertex.position, position); });
    REQUIRE(found != mesh.vertices.end());
    return *found;
}

std::string OnePrimitive(const std::string& members) { return R"("meshes":[{"primitives":[{)" + members + "}]}]"; }

} // namespace

TEST_CASE("every primitive mode becomes a list with the winding that glTF gives it") {
    const std::vector<int> expected[] = {{0, 1, 2, 3}, {0, 1, 2, 3},       {0, 1, 1, 2, 2, 3, 3, 0}, {0, 1, 1, 2, 2, 3},
                                         {0, 1, 2},    {0, 1, 2, 1, 3, 2}, {1, 2, 0, 2, 3, 0}};
    for (int mode = 0; mode < 7; ++mode) {
        CAPTURE(mode);
        Gltf gltf;
        const std::string members =
            OnePrimitive(R"("material":0,"mode":)" + std::to_string(mode) + R"(,"attributes":{"POSITION":)" +
                         gltf.Floats("VEC3", {0, 0, 0, 1, 1, 0, 2, 0, 0, 3, 1, 0}) + "}");
        const auto mesh = UNWRAP(
            Project().Import<Mesh>("a.gltf#mesh0", gltf.Text(members + R"(,"materials":[{"alphaMode":"BLEND"}])")));
        CHECK(CornerXs(*mesh) == expected[mode]);
        CHECK(mesh->primitives[0].topology == (mode == 0  ? Topology::Points
                                               : mode < 4 ? Topology::Lines
                                                          : Topology::Triangles));
    }
}

TEST_CASE("interleaved, normalised and sparse accessors") {
    Gltf gltf;
    struct Packed {
        float position[3];
        uint8_t color[4];
        int16_t uv[2];
    };
    const std::string view = gltf.View(BytesOf<Packed>({{{0, 0, 0}, {255, 0, 0, 51}, {32767, -32768}},
                                                        {{1, 0, 0}, {0, 255, 0, 255}, {0, 0}},
                                                        {{0, 1, 0}, {0, 0, 255, 255}, {0, 0}}}),
                                       R"(,"byteStride":20)");
    const auto sparse = [&](const std::vector<float>& value) {
        const std::string indices = gltf.View(std::string(1, 2));
        return R"(,"sparse":{"count":1,"indices":{"componentType":5121,"bufferView":)" + indices +
               R"(},"values":{"bufferView":)" + gltf.View(BytesOf(value)) + "}}";
    };
    const std::string inView = R"("count":3,"bufferView":)" + view;
    std::string attributes =
        R"("POSITION":)" + gltf.Accessor(inView + R"(,"componentType":5126,"type":"VEC3")" + sparse({0, 5, 0}));
    attributes += R"(,"COLOR_0":)" +
                  gltf.Accessor(inView + R"(,"byteOffset":12,"componentType":5121,"normalized":true,"type":"VEC4")");
    attributes += R"(,"TEXCOORD_0":)" +
                  gltf.Accessor(inView + R"(,"byteOffset":16,"componentType":5122,"normalized":true,"type":"VEC2")");
    attributes +=
        R"(,"TEXCOORD_1":)" + gltf.Accessor(R"("count":3,"componentType":5126,"type":"VEC2")" + sparse({3, 4}));

    const auto mesh = UNWRAP(
        Project().Import<Mesh>("a.glb#mesh0", gltf.Binary(OnePrimitive(R"("attributes":{)" + attributes + "}"))));
    const Vertex &first = VertexAt(*mesh, {0, 0, 0}), &moved = VertexAt(*mesh, {0, 5, 0});
    CHECK(first.color[0] == 65535);
    CHECK(first.color[3] == 13107);
    CHECK(first.uv[0] == Vec2{1, -1});
    CHECK(first.uv[1] == Vec2{});
    CHECK(moved.color[2] == 65535);
    CHECK(moved.uv[1] == Vec2{3, 4});
    CHECK(first.normal == Vec3{0, 0, 1});
    CHECK(mesh->bounds == Box{{0, 0, 0}, {1, 5, 0}});
}

TEST_CASE("generated tangents follow u, and bitangents point up the picture, on both sides of a mirrored seam") {
    Gltf gltf;
    std::string members = R"("indices":)" + gltf.Shorts("SCALAR", {0, 1, 2, 0, 2, 3});
    members += R"(,"attributes":{"POSITION":)" + gltf.Floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0});
    members += R"(,"NORMAL":)" + gltf.Floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
    members += R"(,"TEXCOORD_0":)" + gltf.Floats("VEC2", {0, 1, 1, 1, 0, 0, 1, 1}) + "}";
    const auto mesh = UNWRAP(Project().Import<Mesh>("a.gltf#mesh0", gltf.Text(OnePrimitive(members))));
    CHECK(mesh->vertices.size() == 6);
    CHECK(Near(VertexAt(*mesh, {1, 0, 0}).tangent.Xyz(), {1, 0, 0}));
    CHECK(Near(VertexAt(*mesh, {-1, 0, 0}).tangent.Xyz(), {-1, 0, 0}));
    for (const Vertex& vertex : mesh->vertices)
        CHECK(Near(Cross(vertex.normal, vertex.tangent.Xyz()) * vertex.tangent.w, kUp));
}

TEST_CASE("a dense mesh gets simpler levels, each with a larger error") {
    constexpr uint16_t kSide = 48;
    std::vector<float> positions, normals;
    std::vector<uint16_t> indices;
    for (uint16_t at = 0; at < kSide * kSide; ++at) {
        const int column = at % kSide, row = at / kSide;
        positions.insert(positions.end(), {float(column), float(row), Sin(float(column) / 4) * Cos(float(row) / 4)});
        normals.insert(normals.end(), {0, 0, 1});
        if (column + 1 < kSide && row + 1 < kSide)
            for (const int step : {0, 1, int{kSide}, int{kSide}, 1, kSide + 1}) indices.push_back(uint16_t(at + step));
    }
    Gltf gltf;
    std::string members = R"("indices":)" + gltf.Shorts("SCALAR", indices);
    members += R"(,"attributes":{"POSITION":)" + gltf.Floats("VEC3", positions);
    members += R"(,"NORMAL":)" + gltf.Floats("VEC3", normals) + "}";
    const auto mesh = UNWRAP(Project().Import<Mesh>("a.glb#mesh0", gltf.Binary(OnePrimitive(members))));
    const Primitive& primitive = mesh->primitives[0];
    REQUIRE(primitive.lodCount >= 3);
    CHECK(primitive.lods[0].indexCount == indices.size());
    for (uint32_t level = 1; level < primitive.lodCount; ++level) {
        CHECK(primitive.lods[level].indexCount < primitive.lods[level - 1].indexCount);
        CHECK(primitive.lods[level].error > primitive.lods[level - 1].error);
    }
    CHECK(primitive.lods[1].error < 0.3f);
}

TEST_CASE("of eight influences the strongest four are kept, and sum to one") {
    Gltf gltf;
    const auto thrice = [](auto values) {
        for (size_t i = 0; i < 8; ++i) values.push_back(values[i]);
        return values;
    };
    std::string attributes = R"(,"JOINTS_0":)" + gltf.Shorts("VEC4", thrice(std::vector<uint16_t>{0, 1, 2, 3}));
    attributes += R"(,"JOINTS_1":)" + gltf.Shorts("VEC4", thrice(std::vector<uint16_t>{4, 5, 6, 7}));
    attributes += R"(,"WEIGHTS_0":)" + gltf.Floats("VEC4", thrice(std::vector<float>{0.01f, 0.2f, 0.02f, 0.1f}));
    attributes += R"(,"WEIGHTS_1":)" + gltf.Floats("VEC4", thrice(std::vector<float>{0.45f, 0.03f, 0.15f, 0.04f}));
    const auto mesh = UNWRAP(Project().Import<Mesh>("a.gltf#mesh0", gltf.Text(gltf.Triangle(attributes))));
    const auto [joints, weights] = mesh->skin[0];
    CHECK(std::vector<int>(joints, joints + 4) == std::vector<int>{4, 1, 6, 3});
    CHECK(weights[0] + weights[1] + weights[2] + weights[3] == 65535);
    CHECK(weights[0] == doctest::Approx(32768).epsilon(0.001));
}

TEST_CASE("morph targets stay with their vertices, and widen the bounds") {
    Gltf gltf;
    const std::string target =
        R"(,"targets":[{},{"POSITION":)" + gltf.Floats("VEC3", {0, 0, 0, 0, 0, 2, 0, 0, 0}) + "}]";
    const std::string members =
        Replaced(gltf.Triangle("", target), R"("primitives")", R"("weights":[0,0.25],"primitives")");
    const auto mesh = UNWRAP(Project().Import<Mesh>("a.gltf#mesh0", gltf.Text(members)));
    REQUIRE(mesh->morphWeights.size() == 2);
    CHECK(mesh->morphWeights[1] == 0.25f);
    const auto vertex = static_cast<size_t>(&VertexAt(*mesh, {1, 0, 0}) - mesh->vertices.data());
    CHECK(mesh->morphDeltas[vertex].position == Vec4{});
    CHECK(mesh->morphDeltas[mesh->vertices.size() + vertex].position == Vec4{0, 0, 2, 0});
    CHECK(mesh->bounds.max.z == 2);
}
