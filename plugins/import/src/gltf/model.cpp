#include "parts.h"

#include <cstring>

namespace xg::importer::gltf {
namespace {

ModelCamera ReadCamera(const Json& json) {
    ModelCamera camera{.orthographic = json["type"].Choice({"perspective", "orthographic"}) == 1};
    const Json lens = json[json["type"].Text()];
    camera.zNear = lens["znear"].Number();
    camera.zFar = lens["zfar"].Number(kInfinity);
    if (camera.orthographic) {
        camera.halfHeight = lens["ymag"].Number();
        camera.aspect = camera.halfHeight != 0 ? lens["xmag"].Number() / camera.halfHeight : 0;
    } else {
        camera.verticalFieldOfView = lens["yfov"].Number();
        camera.aspect = lens["aspectRatio"].Number(0);
    }
    return camera;
}

ModelLight ReadLight(const Json& json) {
    const Vec3 color = json["color"].Floats(Vec3{1, 1, 1});
    return {.kind = ModelLight::Kind{json["type"].Choice({"directional", "point", "spot"})},
            .color = {color.x, color.y, color.z},
            .intensity = json["intensity"].Number(1),
            .range = json["range"].Number(kInfinity),
            .innerAngle = json["spot"]["innerConeAngle"].Number(0),
            .outerAngle = json["spot"]["outerConeAngle"].Number(kPi / 4)};
}

NodePose ReadPose(const Json& node) {
    NodePose pose{node["translation"].Floats(Vec3{}), Normalize(node["rotation"].Floats(Quat{})),
                  node["scale"].Floats(Vec3{1, 1, 1})};
    if (node["matrix"]) Decompose(node["matrix"].Floats(Mat4{}), pose.position, pose.rotation, pose.scale);
    return pose;
}

class ModelReader {
public:
    ModelReader(File& file, Span<const ImportedMesh> meshes)
        : file(file), root(file.root), meshes(meshes), sources(root["nodes"].Items()) {}

    void Import() {
        for (const Json& json : root["cameras"].Items()) cameras.push_back(ReadCamera(json));
        for (const Json& json : root["extensions"]["KHR_lights_punctual"]["lights"].Items())
            lights.push_back(ReadLight(json));
        ReadHierarchy();
        for (const Json& json : root["skins"].Items()) skins.push_back(ReadSkin(json));
        for (const Json& json : root["animations"].Items()) clips.push_back(ReadClip(json));

        Model model{nodes, skins, clips, cameras, lights, morphWeights};
        model.bounds = BoundsAtRest(file.job, model, meshOfNode);
        file.job.Emit("", model);
    }

private:
    uint32_t NodeAt(const Json& index) const { return placeOf[index.Index(placeOf.size())]; }

    /// Which nodes the file's scene starts from. With no scene at all, everything is shown.
    std::vector<bool> FindSceneRoots() const {
        const Json scenes = root["scenes"];
        std::vector<bool> shown(sources.size(), scenes.Size() == 0);
        for (const Json& index : (root["scene"] ? root["scene"].In(scenes) : scenes.At(0))["nodes"].Items())
            shown[index.Index(sources.size())] = true;
        return shown;
    }

    /// Renumbers the nodes so that parents come first. It uses no recursion, since a chain may be any length.
    void ReadHierarchy() {
        std::vector<uint32_t> parents(sources.size(), kNoIndex), waiting;
        for (uint32_t source = 0; source < sources.size(); ++source)
            for (const Json& child : sources[source]["children"].Items())
                if (std::exchange(parents[child.Index(sources.size())], source) != kNoIndex)
                    child.Reject("node {} already has a parent", child.Whole());

        std::vector<bool> shown = FindSceneRoots();
        placeOf.assign(sources.size(), kNoIndex);
        for (auto source = static_cast<uint32_t>(sources.size()); source-- > 0;)
            if (parents[source] == kNoIndex) waiting.push_back(source);
        while (!waiting.empty()) {
            const uint32_t source = waiting.back(), parent = parents[source];
            waiting.pop_back();
            if (parent != kNoIndex && shown[parent]) shown[source] = true;
            placeOf[source] = static_cast<uint32_t>(nodes.size());
            AddNode(sources[source], parent == kNoIndex ? kNoIndex : placeOf[parent], shown[source]);
            const Json children = sources[source]["children"];
            for (uint32_t child = children.Size(); child-- > 0;) waiting.push_back(children.At(child).Whole());
        }
        for (uint32_t source = 0; source < sources.size(); ++source)
            if (placeOf[source] == kNoIndex) sources[source].Reject("its ancestors form a cycle");
    }

    /// A node outside the scene keeps its place, for skins and clips, and shows nothing.
    void AddNode(const Json& json, uint32_t parent, bool shown) {
        ModelNode& node = nodes.emplace_back(ModelNode{json["name"].Text(""), parent, ReadPose(json)});
        meshOfNode.push_back(nullptr);
        if (!shown) return;
        if (json["camera"]) node.camera = json["camera"].Index(cameras.size());
        if (const Json light = json["extensions"]["KHR_lights_punctual"]["light"])
            node.light = light.Index(lights.size());
        if (!json["mesh"]) return;

        const ImportedMesh& mesh = meshes[json["mesh"].Index(meshes.size())];
        meshOfNode.back() = &mesh.mesh;
        node.mesh = mesh.ref;
        if (json["skin"] && !mesh.mesh.skin.empty()) node.skin = json["skin"].Index(root["skins"].Size());
        node.firstWeight = static_cast<uint32_t>(morphWeights.size());
        node.weightCount = static_cast<uint32_t>(mesh.morphWeights.size());
        file.job.Spend(node.weightCount * sizeof(float));
        for (uint32_t target = 0; target < node.weightCount; ++target)
            morphWeights.push_back(json["weights"].At(target).Number(mesh.morphWeights[target]));
    }

    Skin ReadSkin(const Json& json) {
        std::vector<uint32_t> joints;
        for (const Json& joint : json["joints"].Items()) joints.push_back(NodeAt(joint));
        std::vector<Mat4> inverseBinds(joints.size());
        if (const Json accessor = json["inverseBindMatrices"]) {
            const Items<float> matrices = file.ReadFloats(accessor, 16, 16);
            if (matrices.count < joints.size())
                accessor.Reject("{} matrices for {} joints", matrices.count, joints.size());
            for (size_t joint = 0; joint < joints.size(); ++joint)
                std::memcpy(static_cast<void*>(&inverseBinds[joint]), matrices[joint], sizeof(Mat4));
        }
        return {kept.Keep(std::move(joints)), kept.Keep(std::move(inverseBinds))};
    }

    Clip ReadClip(const Json& json) {
        Clip clip{json["name"].Text("")};
        if (clip.name.empty()) clip.name = madeNames.emplace_back(Format("animation{}", clips.size()));
        std::vector<Channel> channels;
        for (const Json& item : json["channels"].Items()) {
            const Json target = item["target"];
            if (!target["node"]) continue; // an extension's business
            const Json sampler = item["sampler"].In(json["samplers"]);
            Channel channel{NodeAt(target["node"]),
                            ChannelTarget{target["path"].Choice({"translation", "rotation", "scale", "weights"})},
                            Interpolation{sampler["interpolation"].Choice({"LINEAR", "STEP", "CUBICSPLINE"}, 0)},
                            kept.Keep(file.ReadFloats(sampler["input"], 1, 1).values),
                            kept.Keep(file.ReadFloats(sampler["output"], 1, 4).values)};
            for (const float time : channel.times) clip.duration = Max(clip.duration, time);
            if (channel.target != ChannelTarget::MorphWeights || nodes[channel.node].weightCount > 0)
                channels.push_back(channel);
        }
        clip.channels = kept.Keep(std::move(channels));
        return clip;
    }

    File& file;
    const Json& root;
    Span<const ImportedMesh> meshes;
    const std::vector<Json> sources;
    std::vector<uint32_t> placeOf; ///< where each of the file's nodes went
    std::vector<const Mesh*> meshOfNode;
    Keeper kept;
    std::list<String> madeNames;

    std::vector<ModelNode> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<ModelCamera> cameras;
    std::vector<ModelLight> lights;
    std::vector<float> morphWeights;
};

} // namespace

void ImportModel(File& file, Span<const ImportedMesh> meshes) { ModelReader(file, meshes).Import(); }

} // namespace xg::importer::gltf
