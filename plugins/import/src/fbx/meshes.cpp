#include "meshes.h"

#include <algorithm>

namespace xg::importer::fbx {
namespace {

/// The polygons that have one material, which Assimp makes one aiMesh of.
struct Piece {
    double slot = 0;              ///< among the node's materials
    std::vector<uint32_t> points; ///< for each corner, the file's vertex
};

/// In order of first use, as Assimp's are. `firstSize` is the number of corners in its first.
std::vector<Piece> PiecesOf(Job& job, const Object& geometry, size_t firstSize) {
    const std::vector<double> corners = geometry["PolygonVertexIndex"].Numbers(job);
    const std::vector<double> slots = geometry["LayerElementMaterial"]["Materials"].Numbers(job);
    const bool isWhole = corners.size() == firstSize;
    std::vector<Piece> pieces;
    std::map<double, size_t> places;
    size_t polygon = 0;
    for (const double corner : corners) {
        const double slot = slots.empty() ? 0 : slots[isWhole ? 0 : Min(polygon, slots.size() - 1)];
        const auto [place, isNew] = places.try_emplace(slot, pieces.size());
        if (isNew) pieces.push_back({slot});
        const bool endsPolygon = corner < 0;
        const double point = std::min<double>(endsPolygon ? -corner - 1 : corner, UINT32_MAX);
        pieces[place->second].points.push_back(static_cast<uint32_t>(std::max(point, 0.0)));
        polygon += endsPolygon;
    }
    return pieces;
}

bool HasItems(const Record& array) {
    const Value& value = array.At(0);
    return value.items == Value::Items::Text ? value.text.find_first_of("0123456789") != std::string_view::npos
                                             : value.count > 0;
}

} // namespace

const NodeMesh* Meshes::Import(uint32_t index, StringView name, const aiScene& scene, const aiNode& node) {
    const Object& model = *hierarchy.nodes[index].object;
    std::vector<const Object*> geometries;
    for (const Object* geometry : model.Parts("Geometry")) {
        if (geometry->variety != "Mesh" && geometry->variety != "Line") {
            if (geometry->variety != "NurbsCurve") // those are a rig's handles
                job.Warn("node '{}': only polygons and lines are imported; convert its surface to polygons", name);
        } else if (HasItems((*geometry)[geometry->variety == "Mesh" ? "PolygonVertexIndex" : "PointsIndex"])) {
            geometries.push_back(geometry);
        }
    }
    if (geometries.empty() && model.Parts("Geometry", "Mesh").empty()) return nullptr;

    const std::vector<const Object*> slots = model.Parts("Material");
    const Mat4 placement = hierarchy.PlacementOfMesh(index);
    std::list<Variant>& known = variants[geometries];
    job.Spend(known.size() * sizeof(void*)); // bounds the time
    for (const Variant& variant : known)
        if (variant.materials == slots && variant.placement == placement) return &variant.mesh;

    Variant& variant = known.emplace_back(slots, placement);
    (known.size() == 1 && !geometries.empty() ? firsts : others).push_back(&variant.mesh);
    std::vector<const aiMesh*> pieces;
    for (const unsigned piece : Span<const unsigned>(node.mMeshes, node.mNumMeshes))
        pieces.push_back(scene.mMeshes[piece]);
    Build(variant, name, geometries, pieces);
    return &variant.mesh;
}

void Meshes::Build(Variant& variant, StringView name, const std::vector<const Object*>& geometries,
                   Span<const aiMesh* const> pieces) {
    const auto expect = [&](bool holds) {
        if (!holds) Refuse(Code::InvalidData, "node '{}': its polygons, normals, UVs or materials are damaged", name);
    };
    ImportedMesh& imported = variant.mesh.imported;
    std::optional<Deformers>& deformers = variant.mesh.deformers;
    if (!geometries.empty()) deformers.emplace(job, hierarchy, *geometries.front(), variant.placement);
    if (deformers && deformers->empty()) deformers.reset();
    if (deformers && geometries.size() > 1)
        Refuse(Code::Unsupported, "node '{}': it is deformed and has several meshes; give each a node", name);
    const auto deform = [&](Geometry& geometry, Span<const uint32_t> points) { deformers->Apply(geometry, points); };

    for (const Object* geometry : geometries) {
        expect(!pieces.empty());
        if (geometry->variety == "Line") {
            AddPrimitives(job, imported.builder, *pieces[0], {}, variant.placement);
            pieces = pieces.Slice(1);
            continue;
        }
        for (const Piece& piece : PiecesOf(job, *geometry, pieces[0]->mNumVertices)) {
            expect(!pieces.empty() && pieces[0]->mNumVertices == piece.points.size());
            const bool hasMaterial = piece.slot >= 0 && piece.slot < static_cast<double>(variant.materials.size());
            const Object* material = hasMaterial ? variant.materials[static_cast<size_t>(piece.slot)] : nullptr;
            const Deformation deformation{piece.points, deform};
            AddPrimitives(job, imported.builder, *pieces[0], materials.Use(material, geometry), variant.placement,
                          deformers ? &deformation : nullptr);
            pieces = pieces.Slice(1);
        }
    }
    if (deformers) imported.morphWeights = deformers->RestWeights();
    imported.mesh = imported.builder.Build(imported.morphWeights);
}

void Meshes::Emit() {
    size_t number = 0;
    for (const std::vector<NodeMesh*>* group : {&firsts, &others})
        for (NodeMesh* mesh : *group) mesh->imported.ref = job.Emit(Format("mesh{}", number++), mesh->imported.mesh);
}

} // namespace xg::importer::fbx
