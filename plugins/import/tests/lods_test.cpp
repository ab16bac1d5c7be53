#include "fixture.h"

#include <algorithm>
#include <set>

using namespace xg;
using namespace fixture;

namespace {

/// The members of a primitive: a square of `side` by `side` points, each put where `place` says.
template <class Place>
std::string Sheet(Gltf& gltf, int side, Place place, const std::string& attributes = "") {
    std::vector<float> positions, normals;
    std::vector<uint16_t> indices;
    for (int at = 0; at < side * side; ++at) {
        const int column = at % side, row = at / side;
        const Vec3 point = place(float(column), float(row));
        positions.insert(positions.end(), {point.x, point.y, point.z});
        normals.insert(normals.end(), {0, 0, 1});
        if (column + 1 < side && row + 1 < side)
            for (const int step : {0, 1, side, side, 1, side + 1}) indices.push_back(uint16_t(at + step));
    }
    std::string members = R"("indices":)" + gltf.Shorts("SCALAR", indices);
    members += R"(,"attributes":{"POSITION":)" + gltf.Floats("VEC3", positions);
    return members + R"(,"NORMAL":)" + gltf.Floats("VEC3", normals) + attributes + "}";
}

Vec3 Flat(float x, float y) { return {x, y, 0}; }

Handle<const Mesh> ImportPrimitives(const Gltf& gltf, const std::string& primitives) {
    return UNWRAP(
        Project().Import<Mesh>("a.glb#mesh0", gltf.Binary(R"("meshes":[{"primitives":[{)" + primitives + "}]}]")));
}

std::vector<MeshLod> LevelsOf(const Mesh& mesh, uint32_t primitive = 0) {
    const Primitive& own = mesh.primitives[primitive];
    std::vector<MeshLod> levels(own.lods, own.lods + own.lodCount);
    for (const FurtherLod& further : mesh.furtherLods)
        if (further.primitive == primitive) levels.push_back(further.lod);
    return levels;
}

/// How many of a level's vertices have an x from `low` to `high`.
size_t PointsBetween(const Mesh& mesh, const MeshLod& level, float low, float high) {
    std::set<uint32_t> points;
    for (const uint32_t index : mesh.indices.Slice(level.firstIndex, level.indexCount))
        if (const float x = mesh.vertices[index].position.x; x >= low && x <= high) points.insert(index);
    return points.size();
}

} // namespace

TEST_CASE("a mesh gets as many levels as its error allows, however small it is") {
    for (const int side : {6, 64}) {
        Gltf gltf;
        const auto dome = [side](float x, float y) { return Vec3{x, y, (x * x + y * y) / float(side * 4)}; };
        const auto mesh = ImportPrimitives(gltf, Sheet(gltf, side, dome));
        const std::vector<MeshLod> levels = LevelsOf(*mesh);
        CHECK(levels.size() >= (side == 6 ? 3 : 9));
        CHECK(levels.back().indexCount <= 3 * 12);
        for (size_t level = 2; level < levels.size(); ++level) {
            CHECK(levels[level].indexCount < levels[level - 1].indexCount);
            CHECK(levels[level].error > levels[level - 1].error);
        }
    }
}

TEST_CASE("a border stays only where another primitive meets it") {
    Gltf gltf;
    const std::string left = Sheet(gltf, 17, Flat);
    const std::string right = Sheet(gltf, 17, [](float x, float y) { return Vec3{x + 16, y, 0}; });
    const auto mesh = ImportPrimitives(gltf, left + "},{" + right);
    for (const uint32_t primitive : {0U, 1U}) {
        const std::vector<MeshLod> levels = LevelsOf(*mesh, primitive);
        for (const MeshLod& level : levels) CHECK(PointsBetween(*mesh, level, 16, 16) == 17);
        CHECK(PointsBetween(*mesh, levels.back(), 0, 32) < 24);
    }
}

TEST_CASE("a skinned mesh gets levels that keep its bend") {
    Gltf gltf;
    std::vector<uint16_t> joints;
    std::vector<float> weights;
    for (int at = 0; at < 33 * 33; ++at) {
        const float share = Clamp(float(at % 33 - 14) / 4, 0.0f, 1.0f);
        joints.insert(joints.end(), {0, 1, 0, 0});
        weights.insert(weights.end(), {1 - share, share, 0, 0});
    }
    std::string attributes = R"(,"JOINTS_0":)" + gltf.Shorts("VEC4", joints);
    attributes += R"(,"WEIGHTS_0":)" + gltf.Floats("VEC4", weights);
    const auto mesh = ImportPrimitives(gltf, Sheet(gltf, 33, Flat, attributes));
    const std::vector<MeshLod> levels = LevelsOf(*mesh);
    CHECK(std::ranges::any_of(levels, [](MeshLod level) { return level.error < 0.3f && level.indexCount < 3 * 300; }));
    for (const MeshLod& level : levels) {
        if (level.error >= 0.3f) continue;
        CHECK(PointsBetween(*mesh, level, 13, 15) >= 2);
        CHECK(PointsBetween(*mesh, level, 17, 19) >= 2);
    }
}

TEST_CASE("every level keeps what a morph moves") {
    Gltf gltf;
    std::vector<float> offsets;
    for (int at = 0; at < 17 * 17; ++at) offsets.insert(offsets.end(), {0, 0, at % 17 == 8 ? 1.0f : 0.0f});
    const std::string target = R"(,"targets":[{"POSITION":)" + gltf.Floats("VEC3", offsets) + "}]";
    const auto mesh = ImportPrimitives(gltf, Sheet(gltf, 17, Flat) + target);
    const std::vector<MeshLod> levels = LevelsOf(*mesh);
    CHECK(levels.size() > 1);
    for (const MeshLod& level : levels) CHECK(PointsBetween(*mesh, level, 7, 9) == 3 * 17);
}

TEST_CASE("a level that uncovers a shell just beneath has the patch's width as its error") {
    // The first 9 rows are a low bump, and the others a flat sheet that the bump would sink through.
    Gltf gltf;
    std::vector<float> positions, normals;
    std::vector<uint16_t> indices;
    for (int at = 0; at < 2 * 81; ++at) {
        const int column = at % 9, row = at / 9 % 9;
        const bool isRim = column % 8 == 0 || row % 8 == 0;
        positions.insert(positions.end(), {float(column), float(row), at >= 81 ? 0.005f : isRim ? 0 : 0.01f});
        normals.insert(normals.end(), {0, 0, 1});
        if (column < 8 && row < 8)
            for (const int step : {0, 1, 9, 9, 1, 10}) indices.push_back(uint16_t(at + step));
    }
    std::string members = R"("indices":)" + gltf.Shorts("SCALAR", indices);
    members += R"(,"attributes":{"POSITION":)" + gltf.Floats("VEC3", positions);
    members += R"(,"NORMAL":)" + gltf.Floats("VEC3", normals) + "}";
    const auto mesh = ImportPrimitives(gltf, members);
    const MeshLod last = LevelsOf(*mesh).back();
    CHECK(last.indexCount <= 3 * 6);
    CHECK(last.error > 1);
}
