// One list of levels of detail for all the primitives of a mesh.
#include "resources/device_assets.h"

#include <algorithm>

namespace xg::render {
namespace {

/// Each primitive's own levels, with errors that never fall.
std::vector<std::vector<MeshLod>> OwnLevels(const Mesh& mesh) {
    std::vector<std::vector<MeshLod>> all;
    for (const Primitive& primitive : mesh.primitives)
        all.emplace_back(primitive.lods, primitive.lods + primitive.lodCount);
    for (const FurtherLod& further : mesh.furtherLods) all[further.primitive].push_back(further.lod);
    for (std::vector<MeshLod>& own : all) {
        own[0].error = 0;
        for (size_t level = 1; level < own.size(); ++level)
            if (!(own[level].error >= own[level - 1].error)) own[level].error = own[level - 1].error;
    }
    return all;
}

} // namespace

void DeviceMesh::SetLevels(const Mesh& mesh) {
    const std::vector<std::vector<MeshLod>> all = OwnLevels(mesh);
    std::vector<float> errors;
    for (const std::vector<MeshLod>& own : all)
        for (size_t level = 1; level < own.size(); ++level) errors.push_back(own[level].error);
    std::sort(errors.begin(), errors.end());
    errors.erase(std::unique(errors.begin(), errors.end()), errors.end());

    // The mesh has a level for each error at which a primitive changes, or for an even choice of those.
    const float radius = Max(Length(mesh.bounds.HalfSize()), 1e-20f);
    lodCount = static_cast<uint32_t>(Min<size_t>(errors.size() + 1, kMaxLodsInAll));
    ranges.clear();
    for (uint32_t lod = 0; lod < lodCount; ++lod) {
        const float allowed = lod == 0 ? 0 : errors[lod * errors.size() / (lodCount - 1) - 1];
        lodErrors[lod] = allowed / radius;
        lodTriangles[lod] = 0;
        for (size_t primitive = 0; primitive < all.size(); ++primitive) {
            const std::vector<MeshLod>& own = all[primitive];
            size_t level = 0;
            while (lod > 0 && level + 1 < own.size() && own[level + 1].error <= allowed) ++level;
            ranges.push_back(own[level]);
            lodTriangles[lod] += own[level].indexCount / 3;
        }
    }
    occluders.clear();
}

const OccluderShape& DeviceMesh::OccluderOf(uint32_t primitive, uint32_t lod) {
    const MeshLod& range = RangeOf(primitive, lod);
    const auto [entry, isNew] = occluders.try_emplace(uint64_t{range.firstIndex} << 32 | range.indexCount);
    const Mesh* mesh = source.Get();
    if (isNew && mesh && source.Status().version == version)
        entry->second = OccluderShape(mesh->vertices, mesh->indices.Slice(range.firstIndex, range.indexCount));
    return entry->second;
}

} // namespace xg::render
