#include "parts.h"

namespace xg::importer {
namespace {

uint64_t CountTriangles(const Json& root, const Json& primitive) {
    const Json accessor = primitive["indices"] ? primitive["indices"] : primitive["attributes"]["POSITION"];
    const gltf::PrimitiveMode mode = gltf::ModeOf(primitive);
    if (!accessor || mode < gltf::PrimitiveMode::Triangles) return 0;
    const uint32_t corners = accessor.In(root["accessors"])["count"].Whole();
    return mode == gltf::PrimitiveMode::Triangles ? corners / 3 : Max(corners, 2u) - 2;
}

} // namespace

void ImportGltf(Job& job, Bytes source) {
    gltf::File file(job, source);
    String missing;
    for (const String& name : gltf::CheckHeader(file.root))
        missing += Format("{}{}", missing.empty() ? "" : ", ", name);
    if (!missing.empty()) Refuse(Code::Unsupported, "it requires {}, which this engine does not support", missing);

    const std::vector<ImportedMaterial> materials = gltf::ImportMaterials(file);
    gltf::ImportModel(file, gltf::ImportMeshes(file, materials));
}

void SummarizeGltf(Bytes source, ModelSummary& summary) {
    const JsonDocument document(gltf::OpenContainer(source).json);
    const Json root = document.Root();
    summary = {.meshes = root["meshes"].Size(),
               .materials = root["materials"].Size(),
               .animations = root["animations"].Size(),
               .skins = root["skins"].Size(),
               .nodes = root["nodes"].Size(),
               .cameras = root["cameras"].Size(),
               .missingExtensions = gltf::CheckHeader(root)};
    for (const Json& mesh : root["meshes"].Items()) {
        for (const Json& primitive : mesh["primitives"].Items()) {
            summary.triangles += CountTriangles(root, primitive);
            summary.morphTargets |= primitive["targets"].Size() > 0;
        }
    }
}

} // namespace xg::importer
