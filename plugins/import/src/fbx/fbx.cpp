// Assimp's scene gives an FBX file's polygons, normals, UVs and colours. It has no tangents of curves, in-between
// weights, bind matrices, ways of inheriting scale or materials of instances, so the rest comes from the file's own
// records.
#include "attachments.h"
#include "clips.h"
#include "meshes.h"

#include <algorithm>

namespace xg::importer {
namespace fbx {
namespace {

class ModelReader {
public:
    ModelReader(Job& job, Bytes file)
        : job(job), overrides(job), names(job, overrides.codePage), document(job, file), hierarchy(job, document),
          scene(document.All("Geometry").empty() ? nullptr : ReadScene(job, file)),
          materials(job, document, overrides, names), meshes(job, hierarchy, materials) {}

    void Import() {
        if (hierarchy.nodes.size() == 1) Refuse(Code::InvalidData, "the file holds no mesh, bone, camera or light");
        for (uint32_t index = 0; index < hierarchy.nodes.size(); ++index) AddNode(index);
        if (scene) AddMeshes();
        materials.ImportUnused();
        overrides.WarnOfUnused();

        std::vector<Clip> clips;
        for (const Object* stack : document.All("AnimationStack")) {
            const std::string name =
                stack->name.empty() ? Format("animation{}", clips.size()).c_str() : names.Decode(stack->name);
            clips.push_back(ReadClip(job, document, hierarchy, deformersOfNode, *stack, kept.KeepText(name), kept));
        }
        Model model{nodes, skins, clips, cameras, lights, morphWeights};
        model.bounds = BoundsAtRest(job, model, meshOfNode);
        job.Emit("", model);
        materials.ImportSparePictures();
    }

private:
    void AddNode(uint32_t index) {
        const Node& source = hierarchy.nodes[index];
        job.Spend(source.object->name.size());
        const StringView name = index == 0 ? StringView("RootNode") : kept.KeepText(names.Decode(source.object->name));
        ModelNode& node = nodes.emplace_back(ModelNode{name, source.parent, hierarchy.RestPoseOf(index)});
        if (!IsFinite(node.pose.position) || !IsFinite(node.pose.scale) || !IsFinite(node.pose.rotation.w))
            Refuse(Code::InvalidData, "node '{}': its transform is not finite", name);
        meshOfNode.push_back(nullptr);
        deformersOfNode.push_back(nullptr);
        if (const auto found = source.object->Parts("NodeAttribute", "Camera"); !found.empty()) {
            node.camera = static_cast<uint32_t>(cameras.size());
            cameras.push_back(ReadCamera(document, found.front()->properties));
        }
        if (const auto found = source.object->Parts("NodeAttribute", "Light"); !found.empty()) {
            node.light = static_cast<uint32_t>(lights.size());
            lights.push_back(ReadLight(document, found.front()->properties));
        }
    }

    void AddMeshes() {
        const std::vector<SceneNode> twins = ListNodes(*scene);
        if (!std::ranges::equal(twins, nodes, {}, &SceneNode::parent, &ModelNode::parent))
            Refuse(Code::InvalidData, "not a valid FBX file: one of its Model records is damaged");
        std::vector<const NodeMesh*> found(nodes.size());
        for (uint32_t index = 1; index < nodes.size(); ++index)
            found[index] = meshes.Import(index, nodes[index].name, *scene, *twins[index].node);
        meshes.Emit();
        for (uint32_t index = 1; index < nodes.size(); ++index)
            if (found[index]) Attach(index, *found[index]);
    }

    void Attach(uint32_t index, const NodeMesh& mesh) {
        ModelNode& node = nodes[index];
        node.mesh = mesh.imported.ref;
        meshOfNode[index] = &mesh.imported.mesh;
        if (!mesh.deformers) return;
        deformersOfNode[index] = &*mesh.deformers;

        const std::vector<float>& weights = mesh.imported.morphWeights;
        job.Spend(weights.size() * sizeof(float));
        node.firstWeight = static_cast<uint32_t>(morphWeights.size());
        node.weightCount = static_cast<uint32_t>(weights.size());
        morphWeights.insert(morphWeights.end(), weights.begin(), weights.end());
        if (mesh.imported.mesh.skin.empty()) return;

        std::vector<uint32_t> joints = mesh.deformers->joints;
        job.Spend(joints.size() * sizeof(Mat4));
        std::ranges::replace(joints, kNoIndex, index);
        node.skin = static_cast<uint32_t>(skins.size());
        skins.push_back({kept.Keep(std::move(joints)), mesh.deformers->inverseBinds});
    }

    Job& job;
    ModelOverrides overrides;
    NameDecoder names;
    const Document document;
    const Hierarchy hierarchy;
    const std::shared_ptr<const aiScene> scene;
    Materials materials;
    Meshes meshes;
    Keeper kept;

    std::vector<const Mesh*> meshOfNode;
    std::vector<const Deformers*> deformersOfNode;
    std::vector<ModelNode> nodes;
    std::vector<Skin> skins;
    std::vector<ModelCamera> cameras;
    std::vector<ModelLight> lights;
    std::vector<float> morphWeights;
};

} // namespace
} // namespace fbx

void ImportFbx(Job& job) {
    if (fbx::IsBinary(job.host.source)) return fbx::ModelReader(job, job.host.source).Import();
    const std::string text = TextOf(job.host.source);
    fbx::ModelReader(job, AsBytes(text)).Import();
}

} // namespace xg::importer
