// Joins Assimp's polygons to the materials, skins and blend shapes of the file's own records.
#pragma once

#include "../assimp_scene.h"
#include "deformers.h"
#include "materials.h"

#include <list>

namespace xg::importer::fbx {

struct NodeMesh {
    ImportedMesh imported;
    std::optional<Deformers> deformers;
};

class Meshes {
public:
    Meshes(Job& job, const Hierarchy& hierarchy, Materials& materials)
        : job(job), hierarchy(hierarchy), materials(materials) {}

    /// Null if the node has none. Nodes share a mesh unless their materials or geometric transforms differ.
    const NodeMesh* Import(uint32_t index, StringView name, const aiScene& scene, const aiNode& node);

    /// Call it once all are imported. Variants and empty meshes are numbered last.
    void Emit();

private:
    struct Variant {
        std::vector<const Object*> materials;
        Mat4 placement;
        NodeMesh mesh;
    };

    void Build(Variant& variant, StringView name, const std::vector<const Object*>& geometries,
               Span<const aiMesh* const> pieces);

    Job& job;
    const Hierarchy& hierarchy;
    Materials& materials;
    std::map<std::vector<const Object*>, std::list<Variant>> variants; ///< by their geometries
    std::vector<NodeMesh*> firsts, others;
};

} // namespace xg::importer::fbx
