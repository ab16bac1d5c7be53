#include "model_parts.h"

namespace xg::importer {
namespace {

Box SkinnedBounds(Job& job, const Model& model, const ModelNode& node, const Mesh& mesh, Span<const Mat4> matrices) {
    const Skin& skin = model.skins[node.skin];
    job.Spend(mesh.vertices.size() * sizeof(Vec3) + skin.joints.size() * sizeof(Mat4)); // bounds the time
    std::vector<Mat4> palette;
    for (size_t joint = 0; joint < skin.joints.size(); ++joint)
        palette.push_back(matrices[skin.joints[joint]] * skin.inverseBinds[joint]);
    Box bounds;
    for (size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        Vec3 position;
        for (size_t i = 0; i < 4; ++i) {
            const uint16_t joint = mesh.skin[vertex].joints[i];
            if (joint >= palette.size())
                Refuse(Code::InvalidData, "skins[{}]: it has {} joints, and a vertex names joint {}", node.skin,
                       palette.size(), joint);
            position += TransformPoint(palette[joint], mesh.vertices[vertex].position) *
                        (float(mesh.skin[vertex].weights[i]) / 65535);
        }
        bounds = Merge(bounds, position);
    }
    return bounds;
}

} // namespace

ImportedMaterial EmitMaterial(const Job& job, ModelOverrides& overrides, StringView name, StringView part,
                              const Material& material) {
    uint32_t normalUvSet = material.normalMap.uvSet;
    for (const ExtraMap& map : material.extraMaps)
        if (map.kind == ExtraMap::Kind::ClearCoatNormal && !material.normalMap.texture) normalUvSet = map.binding.uvSet;
    return {overrides.Choose(name, part, job.Emit(part, material)), material.alphaMode == AlphaMode::Blend,
            normalUvSet};
}

Box BoundsAtRest(Job& job, const Model& model, const std::vector<const Mesh*>& meshOfNode) {
    std::vector<NodePose> poses;
    for (const ModelNode& node : model.nodes) poses.push_back(node.pose);
    std::vector<Mat4> matrices(poses.size());
    ComposeNodes(model, poses, matrices);

    Box bounds;
    for (size_t index = 0; index < poses.size(); ++index) {
        const Mesh* mesh = meshOfNode[index];
        if (!mesh) continue;
        const ModelNode& node = model.nodes[index];
        bounds = Merge(bounds, node.skin == kNoIndex ? TransformBox(matrices[index], mesh->bounds)
                                                     : SkinnedBounds(job, model, node, *mesh, matrices));
    }
    return bounds;
}

} // namespace xg::importer
