// The upper half of glTF, in the order in which a file is imported.
#pragma once

#include "../model_parts.h"
#include "../pictures.h"
#include "file.h"

namespace xg::importer::gltf {

std::vector<ImportedMaterial> ImportMaterials(File& file);
std::vector<ImportedMesh> ImportMeshes(File& file, Span<const ImportedMaterial> materials);
void ImportModel(File& file, Span<const ImportedMesh> meshes);

/// Decodes a primitive of KHR_draco_mesh_compression, and gives the file the items of its accessors.
/// Returns the corners of its triangles.
std::vector<uint32_t> UnpackDraco(File& file, const Json& primitive);

enum class PrimitiveMode : uint32_t { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

inline PrimitiveMode ModeOf(const Json& primitive) {
    return primitive["mode"] ? PrimitiveMode{primitive["mode"].Index(7)} : PrimitiveMode::Triangles;
}

/// The values of KHR_materials_pbrSpecularGlossiness, at one point or as factors.
struct SpecularGlossiness {
    Vec4 diffuse{1, 1, 1, 1};
    Vec3 specular{1, 1, 1};
    float glossiness = 1;
};

struct MetallicRoughness {
    Color baseColor;
    float metallic, roughness;
};

/// The metallic-roughness surface that reflects most nearly the same.
MetallicRoughness Convert(const SpecularGlossiness& surface);

struct ConvertedMaps {
    Picture baseColor, metallicRoughness;
};

/// Converts pixel by pixel, factors included. One of the pictures may be empty.
ConvertedMaps Convert(Job& job, const SpecularGlossiness& factors, const Picture& diffuse,
                      const Picture& specularGlossiness);

} // namespace xg::importer::gltf
