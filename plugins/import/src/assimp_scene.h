// Assimp reads the polygons of OBJ and FBX files.
#pragma once

#include "model_parts.h"

#include <assimp/scene.h>

namespace xg::importer {

/// Assimp is given `source` and no other file. Polygons become triangles, and vertices stay one to a corner, in the
/// file's order.
std::shared_ptr<const aiScene> ReadScene(const Job& job, Bytes source);

inline std::string_view TextOf(const aiString& text) { return {text.data, text.length}; }

/// The nodes from the root down, each before its children.
struct SceneNode {
    const aiNode* node = nullptr;
    uint32_t parent = kNoIndex;
};
std::vector<SceneNode> ListNodes(const aiScene& scene);

/// How the vertices of an aiMesh follow a skin and morph targets.
struct Deformation {
    /// For each corner, the file's own vertex that it stands on.
    Span<const uint32_t> points;
    /// Fills in the skin and morphs, given the point of each vertex.
    FunctionRef<void(Geometry& geometry, Span<const uint32_t> points)> apply;
};

/// Moves a direction at right angles to a surface as `matrix` moves the surface. It does not keep its length.
Mat4 NormalMatrix(const Mat4& matrix);

/// Adds a primitive for the mesh's triangles, one for its lines and one for its points, all moved by `placement`.
void AddPrimitives(Job& job, MeshBuilder& builder, const aiMesh& mesh, const ImportedMaterial& material,
                   const Mat4& placement = {}, const Deformation* deformation = nullptr);

} // namespace xg::importer
