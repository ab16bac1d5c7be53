// Clocks and events advance on one thread, leaving a list of weighted clips for each model. The poses, which are the
// cost, are then sampled and written in parallel.
#include <xg/assets/library.h>
#include <xg/base/log.h>
#include <xg/gameplay/animation.h>
#include <xg/render/components.h>
#include <xg/scene/components.h>
#include <xg/tasks/profile.h>
#include <xg/tasks/worker_pool.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

namespace xg::gameplay {
namespace {

struct Track {
    const Clip* clip = nullptr;
    Text name;
    float weight = 0;
    float from = 0, to = 0; ///< phases; `to` passes 1 for each loop completed

    float Time() const { return (to > 1 ? to - Floor(to) : to) * clip->duration; }
};

/// Finds a model's clips by name. A watched model may be replaced at any time, so each answer is checked.
class ClipFinder {
public:
    const Clip* Find(const Model& model, StringView name) {
        constexpr size_t kFewClips = 16; // which are quicker to compare than a name is to hash
        if (model.clips.size() <= kFewClips) return model.FindClip(name);
        const auto known = places.find(HashName(name));
        if (known != places.end() && known->second < model.clips.size() && model.clips[known->second].name == name)
            return &model.clips[known->second];
        const Clip* clip = model.FindClip(name);
        if (!clip) return nullptr;
        places.clear();
        for (size_t place = 0; place < model.clips.size(); ++place)
            places.try_emplace(HashName(model.clips[place].name), place);
        return clip;
    }

private:
    std::unordered_map<uint64_t, size_t> places;
};

struct Job {
    Span<const Track> Tracks() const { return {tracks, trackCount}; }

    Entity entity;
    Animator* animator;
    const Model* model;
    ClipFinder* clips;
    Span<const Entity> nodes;
    StringView rootNode;
    size_t firstWeight = 0;
    Track tracks[4]; ///< two neighbours in a blend, before and after a fade
    size_t trackCount = 0;
};

/// One thread's working memory, on cache lines of its own.
class alignas(128) Poser {
public:
    void Pose(const Job& job, ecs::Entities entities, Span<float> weights) {
        const Model& model = *job.model;
        mixed.resize(model.nodes.size());
        isAnimated.assign(model.nodes.size(), false);
        Vec3 travel;
        float total = 0;
        for (const Track& track : job.Tracks()) {
            sampled.clear();
            for (const ModelNode& node : model.nodes) sampled.push_back(node.pose);
            sampledWeights.assign(model.morphWeights.begin(), model.morphWeights.end());
            if (track.clip) {
                SampleClip(model, *track.clip, track.Time(), sampled, sampledWeights);
                for (const Channel& channel : track.clip->channels)
                    isAnimated[channel.node] |= channel.target != ChannelTarget::MorphWeights;
                if (job.animator->rootMotion != RootMotion::Off) travel += TakeTravel(job, track) * track.weight;
            }
            const bool isFirst = &track == job.tracks;
            total += track.weight;
            const float share = isFirst || total == 0 ? 1 : track.weight / total;
            for (size_t node = 0; node < mixed.size(); ++node)
                mixed[node] = isFirst ? sampled[node] : Mix(mixed[node], sampled[node], share);
            for (size_t index = 0; index < weights.size(); ++index)
                weights[index] = Lerp(weights[index], sampledWeights[index], share);
        }
        for (size_t node = 0; node < Min(mixed.size(), job.nodes.size()); ++node)
            if (Transform* transform = isAnimated[node] ? entities.Get<Transform>(job.nodes[node]) : nullptr)
                *transform = {mixed[node].position, mixed[node].rotation, mixed[node].scale};
        job.animator->travel = travel;
    }

private:
    static NodePose Mix(const NodePose& a, const NodePose& b, float share) {
        const Vec4 to = BitCast<Vec4>(b.rotation) * (Dot(a.rotation, b.rotation) < 0 ? -1.0f : 1.0f);
        return {Lerp(a.position, b.position, share),
                Normalize(BitCast<Quat>(Lerp(BitCast<Vec4>(a.rotation), to, share))), Lerp(a.scale, b.scale, share)};
    }

    /// Pins the root node over where the clip starts, and returns how far it would have gone.
    Vec3 TakeTravel(const Job& job, const Track& track) {
        const Span<const ModelNode> nodes = job.model->nodes;
        const Channel* root = nullptr;
        for (const Channel& channel : track.clip->channels)
            if (channel.target == ChannelTarget::Position &&
                (job.rootNode.empty() || nodes[channel.node].name == job.rootNode) &&
                (!root || channel.node < root->node))
                root = &channel;
        if (!root) return {};
        Mat4 toModel;
        for (uint32_t above = nodes[root->node].parent; above != kNoIndex; above = nodes[above].parent)
            toModel = nodes[above].pose.Matrix() * toModel;

        Vec3& position = sampled[root->node].position;
        const Vec3 posed = position;
        const auto levelAt = [&](float time) {
            SampleClip(*job.model, {{}, track.clip->duration, {root, 1}}, time, sampled);
            return TransformVector(toModel, position) * Vec3{1, 0, 1};
        };
        const Vec3 start = levelAt(0), stride = levelAt(track.clip->duration) - start;
        const Vec3 from = levelAt(track.from * track.clip->duration), to = levelAt(track.Time());
        position = posed - TransformVector(Inverse(toModel), to - start);
        return to - from + stride * (track.to > 1 ? Floor(track.to) : 0);
    }

    std::vector<NodePose> sampled, mixed;
    std::vector<float> sampledWeights;
    std::vector<uint8_t> isAnimated;
};

/// A resource of the world, and no part of its state.
class Animation {
public:
    explicit Animation(ecs::World& home) : world(home), entities(home.Id()), pools(home.Get<Pools>()) {}

    void Update(float seconds) {
        jobs.clear();
        weights.clear();
        if (auto* passed = world.Find<AnimationEvents>()) passed->events.Clear();
        const ecs::DeferScope keepAnimatorsInPlace(world.Id());
        entities.ForEach([&](Entity entity, Animator& animator, const ModelInstance& instance) {
            Plan(entity, animator, instance, seconds);
        });
        std::erase_if(models, [](const auto& entry) { return !entry.second.isUsed; });
        for (auto& [name, loaded] : models) loaded.isUsed = false;

        constexpr size_t kGrain = 16;
        if (posers.size() <= jobs.size() / kGrain) posers.resize(jobs.size() / kGrain + 1);
        ParallelRanges(world.GetExecutor(), jobs.size(), kGrain, [&](size_t first, size_t last) {
            for (const Job& job : Span<const Job>(jobs).Slice(first, last - first))
                posers[first / kGrain].Pose(job, entities, WeightsOf(job));
        });
        morphed.clear();
        for (const Job& job : jobs) Finish(job);
        // Last, because changing the pools may move the lists that the jobs point into.
        for (const auto& [entity, values] : morphed) {
            auto* morph = entities.Get<MorphWeights>(entity);
            const Span<float> stored = morph ? pools.Edit(morph->weights) : Span<float>();
            std::copy_n(values.data(), Min(values.size(), stored.size()), stored.data());
        }
    }

private:
    Span<float> WeightsOf(const Job& job) {
        return Span<float>(weights).Slice(job.firstWeight, job.model->morphWeights.size());
    }

    const Model* ModelFor(AssetRef<Model> name) {
        const auto [at, isNew] = models.try_emplace(name.id);
        at->second.isUsed = true;
        if (!isNew) return at->second.handle.Get();
        Result<Handle<const Model>> loaded = world.Get<AssetLibrary>().Load(name);
        if (!loaded) LogError("{}", loaded.Message());
        return loaded ? (at->second.handle = *loaded).Get() : nullptr;
    }

    Track TrackFor(const Job& job, Text name, float weight) {
        const StringView text = pools.Read(name);
        const Clip* clip = text.empty() ? nullptr : job.clips->Find(*job.model, text);
        if (!clip && !text.empty() && missingClips.insert(HashName(text)).second)
            LogWarning("the model of entity {} has no animation named '{}'", job.entity, text);
        return {clip, name, weight};
    }

    void Advance(Job& job, Playback& playback, float weight, float seconds) {
        Track* tracks = job.tracks + job.trackCount;
        const Span<const BlendPoint> points = pools.Read(playback.points);
        size_t next = 0;
        while (next < points.size() && points[next].at <= job.animator->blend) ++next;
        if (next == 0 || next == points.size()) {
            job.tracks[job.trackCount++] =
                TrackFor(job, points.empty() ? playback.clip : points[next ? next - 1 : 0].clip, 1);
        } else {
            const float share = (job.animator->blend - points[next - 1].at) / (points[next].at - points[next - 1].at);
            job.tracks[job.trackCount++] = TrackFor(job, points[next - 1].clip, 1 - share);
            job.tracks[job.trackCount++] = TrackFor(job, points[next].clip, share);
        }
        const Span<Track> own(tracks, job.tracks + job.trackCount - tracks);
        float duration = 0;
        for (const Track& track : own) duration += track.clip ? track.clip->duration * track.weight : 0;
        const float from = playback.phase >= 0 ? Min(playback.phase, 1.0f) : 0;
        const float step = duration > 0 && playback.speed > 0 ? seconds * playback.speed / duration : 0;
        const float to = Min(from + step, playback.loop ? 100.0f : 1.0f);
        playback.phase = to > 1 ? to - Floor(to) : to;
        for (Track& track : own) track = {track.clip, track.name, track.weight * weight, from, to};
    }

    void Plan(Entity entity, Animator& animator, const ModelInstance& instance, float seconds) {
        const Model* model = ModelFor(instance.model);
        if (!model) return;
        Job& job = jobs.emplace_back(Job{entity, &animator, model, &models[instance.model.id].clips,
                                         pools.Read(instance.nodes), pools.Read(animator.rootNode), weights.size()});
        weights.resize(weights.size() + model->morphWeights.size());

        const bool wasFading = animator.fadeLeft > 0;
        animator.fadeLeft = wasFading ? Max(animator.fadeLeft - seconds, 0.0f) : 0;
        const float faded = animator.fadeLeft > 0 ? animator.fadeLeft / Max(animator.fadeLength, animator.fadeLeft) : 0;
        Advance(job, animator.now, 1 - faded, seconds);
        const Track& strongest = job.tracks[job.trackCount > 1 && job.tracks[1].weight > job.tracks[0].weight];
        // The old clip is applied once more, with no weight, as the fade ends. That resets what only it was moving.
        if (wasFading) Advance(job, animator.before, faded, seconds);
        if (animator.fadeLeft == 0) animator.fadeLength = 0;

        for (const AnimationMarker& marker : pools.Read(animator.markers)) {
            if (!strongest.clip || pools.Read(marker.clip) != strongest.clip->name) continue;
            // Just short of the end, where a clip that does not loop stops.
            for (float at = Clamp(marker.time / strongest.clip->duration, 0.0f, 0.99999f); at < strongest.to; at += 1)
                if (at >= strongest.from) world.Get<AnimationEvents>().events.Push({entity, marker.name});
        }
    }

    void Finish(const Job& job) {
        if (job.animator->rootMotion == RootMotion::Apply)
            if (auto* transform = entities.Get<Transform>(job.entity))
                transform->position += transform->rotation * (job.animator->travel * transform->scale);
        if (job.model->morphWeights.empty()) return;
        for (const Track& track : job.Tracks()) {
            for (const Channel& channel : track.clip ? track.clip->channels : Span<const Channel>()) {
                const bool morphs = channel.target == ChannelTarget::MorphWeights && channel.node < job.nodes.size();
                const ModelNode& node = job.model->nodes[channel.node];
                if (morphs)
                    morphed.emplace_back(job.nodes[channel.node],
                                         WeightsOf(job).Slice(node.firstWeight, node.weightCount));
            }
        }
    }

    struct Loaded {
        Handle<const Model> handle;
        ClipFinder clips;
        bool isUsed = false;
    };

    ecs::World& world;
    ecs::Entities entities;
    Pools& pools;
    std::map<AssetId, Loaded> models;
    std::set<uint64_t> missingClips;
    std::vector<Job> jobs;
    std::vector<float> weights;
    std::vector<std::pair<Entity, Span<const float>>> morphed;
    std::vector<Poser> posers;
};

} // namespace
} // namespace xg::gameplay

xg::Code xg_animation_update(xg::ecs::WorldId id, float seconds) {
    XG_ZONE("Animation");
    if (!xg_ecs_world_executor(id)) return xg::Fail(xg::Code::InvalidHandle, "the world is null or destroyed");
    return xg::Guard([&] { xg::ecs::World(id).Get<xg::gameplay::Animation>().Update(seconds); });
}
