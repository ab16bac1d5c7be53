#include "parts.h"

#include <draco/compression/decode.h>

namespace xg::importer::gltf {
namespace {

Items<float> ItemsOf(Job& job, draco::Mesh& mesh, const Json& id) {
    const int place = mesh.GetAttributeIdByUniqueId(id.Whole());
    if (place < 0) id.Reject("the compressed mesh has no attribute {}", id.Whole());
    draco::PointAttribute& attribute = *mesh.attribute(place);
    attribute.set_normalized(false); // that is for the accessor to say

    Items<float> items{mesh.num_points(), attribute.num_components()};
    if (items.width == 0 || items.width > 4) id.Reject("its items have {} components", items.width);
    job.Spend(items.count * items.width * sizeof(float));
    items.values.resize(items.count * items.width);
    for (uint32_t point = 0; point < items.count; ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute.size() || !attribute.ConvertValue(value, &items.values[point * items.width]))
            id.Reject("vertex {} has no value", point);
    }
    return items;
}

} // namespace

std::vector<uint32_t> UnpackDraco(File& file, const Json& primitive) {
    const Json packing = primitive["extensions"]["KHR_draco_mesh_compression"];
    const StringView packed = AsText(file.ReadView(packing["bufferView"]));
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) packing.Reject("not a valid Draco mesh: {}", decoded.status().error_msg_string());
    draco::Mesh& mesh = *decoded.value();

    const Json attributes = packing["attributes"];
    if (!attributes["POSITION"]) attributes.Reject("POSITION is missing");
    for (const StringView name : attributes.Keys())
        if (const Json accessor = primitive["attributes"][name])
            file.unpacked[accessor.Whole()] = ItemsOf(file.job, mesh, attributes[name]);

    file.job.Spend(uint64_t{mesh.num_faces()} * 3 * sizeof(uint32_t));
    std::vector<uint32_t> corners;
    for (uint32_t face = 0; face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex point : mesh.face(draco::FaceIndex(face))) {
            if (point.value() >= mesh.num_points()) packing.Reject("triangle {} names a missing vertex", face);
            corners.push_back(point.value());
        }
    }
    return corners;
}

} // namespace xg::importer::gltf
