#include "assimp_scene.h"

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <meshoptimizer.h>

#include <algorithm>

namespace xg::importer {
namespace {

class OneFile : public Assimp::IOSystem {
public:
    OneFile(StringView name, Bytes contents) : name(name), contents(contents) {}

    bool Exists(const char* path) const override { return name == path; }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* path, const char*) override {
        return Exists(path) ? new Assimp::MemoryIOStream(contents.data(), contents.size()) : nullptr;
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }

private:
    StringView name;
    Bytes contents;
};

Vec3 ToVec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

std::vector<Vertex> ReadVertices(const aiMesh& mesh, const Mat4& placement) {
    const Mat4 normalMatrix = NormalMatrix(placement);
    std::vector<Vertex> vertices(mesh.mNumVertices);
    for (size_t index = 0; index < vertices.size(); ++index) {
        Vertex& vertex = vertices[index];
        vertex.position = TransformPoint(placement, ToVec3(mesh.mVertices[index]));
        if (!IsFinite(vertex.position)) Refuse(Code::InvalidData, "a vertex has a position that is not finite");
        if (mesh.mNormals) vertex.normal = Normalize(TransformVector(normalMatrix, ToVec3(mesh.mNormals[index])));
        if (!IsFinite(vertex.normal)) vertex.normal = {};
        for (const unsigned set : {0u, 1u}) {
            const Vec3 uv = mesh.mTextureCoords[set] ? ToVec3(mesh.mTextureCoords[set][index]) : Vec3{0, 1, 0};
            if (IsFinite(uv)) vertex.uv[set] = {uv.x, 1 - uv.y}; // in these formats v grows upward
        }
        if (!mesh.mColors[0]) continue;
        const aiColor4D& color = mesh.mColors[0][index];
        for (unsigned i = 0; i < 4; ++i)
            if (IsFinite(color[i])) vertex.color[i] = ToUnorm16(i < 3 ? SrgbToLinear(color[i]) : color[i]);
    }
    return vertices;
}

std::vector<uint32_t> ReadIndices(const aiMesh& mesh, Topology topology) {
    const unsigned corners = 3 - static_cast<unsigned>(topology);
    std::vector<uint32_t> indices;
    for (const aiFace& face : Span<const aiFace>(mesh.mFaces, mesh.mNumFaces))
        if (face.mNumIndices == corners) indices.insert(indices.end(), face.mIndices, face.mIndices + corners);
    for (const uint32_t index : indices)
        if (index >= mesh.mNumVertices) Refuse(Code::InvalidData, "a face names a vertex that does not exist");
    return indices;
}

/// For a mesh in which only some faces have normals.
void FillInNormals(Geometry& geometry) {
    for (size_t first = 0; first < geometry.indices.size(); first += 3) {
        const auto corner = [&](size_t i) -> Vertex& { return geometry.vertices[geometry.indices[first + i]]; };
        for (size_t i = 0; i < 3; ++i)
            if (corner(i).normal == Vec3{})
                corner(i).normal = FaceNormal(corner(0).position, corner(1).position, corner(2).position);
    }
}

/// Joins the corners that look alike and, if there are `points`, stand on the same one.
void Weld(Geometry& geometry, std::vector<uint32_t>& points) {
    const meshopt_Stream streams[] = {{geometry.vertices.data(), sizeof(Vertex), sizeof(Vertex)},
                                      {points.data(), sizeof(uint32_t), sizeof(uint32_t)}};
    std::vector<uint32_t> places(geometry.vertices.size());
    std::vector<uint32_t>& indices = geometry.indices;
    // The library takes whole triangles, so the last index is repeated to fill one.
    const size_t indexCount = indices.size();
    indices.resize((indexCount + 2) / 3 * 3, indices.back());
    const size_t count = meshopt_generateVertexRemapMulti(places.data(), indices.data(), indices.size(), places.size(),
                                                          streams, points.empty() ? 1 : 2);
    indices.resize(indexCount);
    for (uint32_t& index : indices) index = places[index];
    const auto gather = [&]<class T>(std::vector<T>& items) {
        meshopt_remapVertexBuffer(items.data(), items.data(), items.size(), sizeof(T), places.data());
        items.resize(count);
    };
    gather(geometry.vertices);
    if (!points.empty()) gather(points);
}

} // namespace

std::shared_ptr<const aiScene> ReadScene(const Job& job, Bytes source) {
    const String name = Format("model{}", job.host.extension);
    Assimp::Importer reader;
    reader.SetIOHandler(new OneFile(name, source));
    // One node for each of the file's. What Assimp would lose of the rest is read from the file's own records.
    for (const char* setting :
         {AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS,
          AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES})
        reader.SetPropertyBool(setting, false);
    reader.SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
    if (!reader.ReadFile(name.c_str(), aiProcess_Triangulate)) Refuse(Code::InvalidData, "{}", reader.GetErrorString());
    return std::shared_ptr<const aiScene>(reader.GetOrphanedScene());
}

std::vector<SceneNode> ListNodes(const aiScene& scene) {
    std::vector<SceneNode> nodes, waiting;
    if (scene.mRootNode) waiting.push_back({scene.mRootNode});
    while (!waiting.empty()) {
        const auto index = static_cast<uint32_t>(nodes.size());
        const aiNode& node = *nodes.emplace_back(waiting.back()).node;
        waiting.pop_back();
        for (unsigned child = node.mNumChildren; child-- > 0;) waiting.push_back({node.mChildren[child], index});
    }
    return nodes;
}

Mat4 NormalMatrix(const Mat4& matrix) {
    const Vec3 x = matrix.Axis(0), y = matrix.Axis(1), z = matrix.Axis(2);
    const float largest = Max(LengthSquared(x), Max(LengthSquared(y), LengthSquared(z)));
    if (!(largest > 0)) return {};
    const float scale = (Determinant3(matrix) < 0 ? -1.0f : 1.0f) / largest;
    const auto column = [&](Vec3 v) { return Vec4{v.x, v.y, v.z, 0} * scale; };
    return {{column(Cross(y, z)), column(Cross(z, x)), column(Cross(x, y)), {0, 0, 0, 1}}};
}

void AddPrimitives(Job& job, MeshBuilder& builder, const aiMesh& mesh, const ImportedMaterial& material,
                   const Mat4& placement, const Deformation* deformation) {
    for (const Topology topology : {Topology::Triangles, Topology::Lines, Topology::Points}) {
        Geometry geometry{.topology = topology, .indices = ReadIndices(mesh, topology)};
        if (geometry.indices.empty()) continue;
        job.Spend(uint64_t{mesh.mNumVertices} * sizeof(Vertex));
        geometry.vertices = ReadVertices(mesh, placement);
        const bool isSurface = topology == Topology::Triangles;
        if (isSurface && Determinant3(placement) < 0)
            for (size_t first = 0; first < geometry.indices.size(); first += 3)
                std::swap(geometry.indices[first + 1], geometry.indices[first + 2]);
        if (isSurface && mesh.mNormals) FillInNormals(geometry);

        std::vector<uint32_t> points;
        if (deformation) points.assign(deformation->points.begin(), deformation->points.end());
        Weld(geometry, points);
        if (deformation) deformation->apply(geometry, points);
        if (isSurface && !mesh.mNormals) {
            job.Spend(geometry.indices.size() * geometry.morphs.size() * sizeof(MorphDelta));
            AddFlatNormals(geometry);
        }
        if (isSurface) AddTangents(geometry, material.normalUvSet);
        builder.Add(std::move(geometry), material.ref, material.blended);
    }
}

} // namespace xg::importer
