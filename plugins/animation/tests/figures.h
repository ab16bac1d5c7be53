// Skeletons and clips made in code, and a game to play them in.
#pragma once

#include "test.h"

#include <xg/assets/library.h>
#include <xg/gameplay/animation.h>
#include <xg/gameplay/animation_graph.h>
#include <xg/gameplay/rigging.h>
#include <xg/platform/system.h>
#include <xg/render/model_parts.h>
#include <xg/render/spawn_model.h>
#include <xg/runtime/engine.h>
#include <xg/scene.h>

#include <deque>
#include <optional>

namespace test {

using namespace xg;

inline bool IsNear(Vec3 a, Vec3 b, float within = 1e-3f) { return Distance(a, b) < within; }
inline bool IsNear(Quat a, Quat b, float within = 1e-3f) {
    return IsNear(a * kUp, b * kUp, within) && IsNear(a * kRight, b * kRight, within);
}
inline Quat Yaw(float angle) { return Quat::FromAxisAngle(kUp, angle); }
inline Quat Roll(float angle) { return Quat::FromAxisAngle({0, 0, 1}, angle); }

struct Figure {
    /// A person in a T, facing +Z, whose bones all have the model's axes.
    static Figure Person(float legs = 1, float arms = 0.6f) {
        Figure figure;
        figure.Bone("root", "", {});
        figure.Bone("hips", "root", {0, legs, 0});
        figure.Bone("spine", "hips", {0, 0.2f, 0});
        figure.Bone("chest", "spine", {0, 0.3f, 0});
        figure.Bone("head", "chest", {0, 0.2f, 0});
        for (const auto& [side, x] : {std::pair<std::string, float>{".l", 1}, {".r", -1}}) {
            figure.Bone("arm" + side, "chest", {0.2f * x, 0, 0});
            figure.Bone("forearm" + side, "arm" + side, {arms / 2 * x, 0, 0});
            figure.Bone("hand" + side, "forearm" + side, {arms / 2 * x, 0, 0});
            figure.Bone("thigh" + side, "hips", {0.1f * x, 0, 0});
            figure.Bone("shin" + side, "thigh" + side, {0, -legs / 2, 0});
            figure.Bone("foot" + side, "shin" + side, {0, -legs / 2, 0});
        }
        return figure;
    }

    uint32_t IndexOf(const std::string& name) const {
        for (uint32_t node = 0; node < names.size(); ++node)
            if (names[node] == name) return node;
        return kNoIndex;
    }
    void Bone(const std::string& name, const std::string& parent, Vec3 position) {
        nodes.push_back({.parent = IndexOf(parent), .pose = {position}});
        names.push_back(name);
    }

    /// Adds a channel to the clip, with its keys spread over one second.
    template <class Value>
    void Key(const std::string& clip, const std::string& bone, std::vector<Value> keys,
             Interpolation interpolation = Interpolation::Linear) {
        const size_t count = keys.size() / (interpolation == Interpolation::CubicSpline ? 3 : 1);
        std::vector<float>& times = floats.emplace_back();
        for (size_t key = 0; key < count; ++key) times.push_back(float(key) / float(Max<size_t>(count - 1, 1)));
        const auto* first = reinterpret_cast<const float*>(keys.data());
        const std::vector<float>& values = floats.emplace_back(first, first + keys.size() * sizeof(Value) / 4);
        const ChannelTarget target = std::is_same_v<Value, Quat> ? ChannelTarget::Rotation : ChannelTarget::Position;
        if (clips.empty() || clips.back().first != clip) clips.emplace_back(clip, std::vector<Channel>());
        clips.back().second.push_back({IndexOf(bone), target, interpolation, times, values});
    }

    void AddTo(ecs::World& world, StringView name) const {
        std::vector<ModelNode> named = nodes;
        std::vector<uint32_t> joints;
        for (uint32_t node = 0; node < nodes.size(); ++node) {
            named[node].name = names[node];
            joints.push_back(node);
        }
        std::vector<Clip> all;
        for (const auto& [clip, channels] : clips) all.push_back({clip, 1, channels});
        std::vector<NodePose> rest;
        for (const ModelNode& node : nodes) rest.push_back(node.pose);
        std::vector<Mat4> binds(nodes.size());
        ComposeNodes({.nodes = named}, rest, binds);
        for (Mat4& bind : binds) bind = Inverse(bind);
        const Skin skin{joints, binds};
        const Span<const Skin> skins(&skin, hasSkin ? 1 : 0);
        REQUIRE_OK(world.Get<AssetLibrary>().Add(name, Model{.nodes = named, .skins = skins, .clips = all}));
    }

    std::vector<ModelNode> nodes;
    std::vector<std::string> names;
    std::vector<std::pair<std::string, std::vector<Channel>>> clips;
    std::deque<std::vector<float>> floats;
    bool hasSkin = true;
};

/// Eight ticks a second.
struct Game {
    void Start(RunOptions options = {}, const std::string& keys = "") {
        folder.Write("project.json", "{" + keys + R"("name": "figures", "tickRate": 8})");
        options.renderer = "none";
        options.headless = true;
        engine.reset();
        engine.emplace(UNWRAP(Engine::Create({.folder = folder.Path(), .options = options})));
    }
    void Run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) REQUIRE_OK(engine->Tick());
    }

    /// Reloads what has changed, and ticks, until it is so.
    void Await(FunctionRef<bool()> isDone) {
        for (const double end = NowSeconds() + 20; !isDone() && NowSeconds() < end; SleepSeconds(0.005)) {
            World().Get<AssetLibrary>().Update();
            Run(1);
        }
        REQUIRE(isDone());
    }

    template <class T>
    T& System() const {
        return *engine->Scripts().GetSystem<T>(ScriptId::Root);
    }
    ecs::World& World() const { return System<ecs::World>(); }
    ecs::Entities Entities() const { return ecs::Entities(World().Id()); }
    Text Name(StringView text) const { return World().Get<Pools>().Intern(text); }
    template <class T>
    T& Of(Entity entity) const {
        T* component = Entities().Get<T>(entity);
        REQUIRE(component);
        return *component;
    }

    Entity Spawn(const Figure& figure, StringView name = "made:figure") const {
        figure.AddTo(World(), name);
        return UNWRAP(SpawnModel(World(), name));
    }
    Entity Bone(Entity root, StringView name) const { return UNWRAP(FindBone(World(), root, name)); }
    Transform& Local(Entity root, StringView bone) const { return Of<Transform>(Bone(root, bone)); }
    Transform InWorld(Entity root, StringView bone) const {
        return Transform::FromMatrix(UNWRAP(ComputeWorldMatrix(World(), Bone(root, bone))));
    }
    Vec3 At(Entity root, StringView bone) const { return InWorld(root, bone).position; }
    Vec3 Direction(Entity root, StringView from, StringView to) const {
        return Normalize(At(root, to) - At(root, from));
    }

    TempDir folder;
    std::optional<Engine> engine;
};

} // namespace test
