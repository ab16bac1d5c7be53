// Clocks, transitions, events and root motion advance on one thread, leaving a Plan. The poses, which are the cost, are
// then sampled and written in parallel.
#include "goals.h"
#include "late_writes.h"
#include "poser.h"
#include "state_machine.h"

#include <xg/render/model_parts.h>
#include <xg/tasks/profile.h>
#include <xg/tasks/worker_pool.h>

#include <algorithm>

namespace xg::gameplay {
namespace {

/// A resource of the world, and no part of its state.
class Animation {
public:
    explicit Animation(ecs::World& home)
        : world(home), entities(home.Id()), pools(home.Get<Pools>()), machines(home), goals(home),
          lateWrites(home.Get<LateWrites>()) {}

    void Update(float seconds) {
        plan.Clear();
        if (auto* passed = world.Find<AnimationEvents>()) passed->events.Clear();
        DropOldRigs();
        const ecs::DeferScope keepComponentsInPlace(world.Id());
        entities.ForEach(
            [&](Entity entity, Animator& animator, const ModelInstance& instance, GraphAnimator* graph,
                const ClipSources* sources) { PlanModel(entity, instance, &animator, graph, sources, seconds); });
        entities.ForEach<ecs::Without<Animator>>(
            [&](Entity entity, GraphAnimator& graph, const ModelInstance& instance, const ClipSources* sources) {
                PlanModel(entity, instance, nullptr, &graph, sources, seconds);
            });
        lateWrites.Undo();
        goals.AddGoals(plan,
                       [&](Entity root, const ModelInstance& instance) { return AddJob(root, instance) != nullptr; });
        for (Job& job : plan.jobs) Bake(job);
        if (HasGoals() && plan.bent.size() < plan.jobs.size()) plan.bent.resize(plan.jobs.size());

        if (posers.size() <= plan.jobs.size() / kGrain) posers.resize(plan.jobs.size() / kGrain + 1);
        ParallelRanges(world.GetExecutor(), plan.jobs.size(), kGrain, [&](size_t first, size_t last) {
            for (size_t job = first; job < last; ++job) posers[first / kGrain].Pose(plan.jobs[job], plan, entities);
        });
        for (Poser& poser : posers) {
            lateWrites.Watch(poser.idleJoints);
            poser.idleJoints.clear();
        }
        // Last, because changing the pools may move the lists that the jobs point into.
        WriteMorphs();
        machines.ClearTriggers();
        if (auto* called = world.Find<CalledGraphs>()) called->handles.clear();
    }

    void ReachMovedGoals() {
        if (!HasGoals()) return;
        movedJobs.clear();
        goals.FollowTargets(plan, movedJobs);
        // Modules have run since the plan was made.
        const bool mayBeStale = world.Get<AssetLibrary>().Revision() != revision;
        size_t count = 0;
        for (const uint32_t index : movedJobs) {
            Job& job = plan.jobs[index];
            const ModelInstance* instance = entities.Get<const ModelInstance>(job.entity);
            const auto kept = instance ? rigs.find(instance->model.id) : rigs.end();
            if (kept == rigs.end() || kept->second.rig.get() != job.rig || (mayBeStale && job.rig->IsStale())) continue;
            job.nodes = pools.Read(instance->nodes);
            movedJobs[count++] = index;
        }
        const ecs::DeferScope keepComponentsInPlace(world.Id());
        ParallelRanges(world.GetExecutor(), count, kGrain, [&](size_t first, size_t last) {
            for (size_t place = first; place < last; ++place)
                posers[first / kGrain].ReachAgain(plan.jobs[movedJobs[place]], plan, entities);
        });
    }

private:
    static constexpr size_t kGrain = 16;

    bool HasGoals() const { return !plan.limbs.empty() || !plan.looks.empty(); }

    struct KeptRig {
        std::unique_ptr<Rig> rig;
        uint32_t idleUpdates = 0;
    };

    void DropOldRigs() {
        if (rigs.empty()) return;
        constexpr uint32_t kLongestIdle = 600; // so that a kind of enemy that comes and goes is not made again
        const uint64_t now = world.Get<AssetLibrary>().Revision();
        const bool mayBeStale = std::exchange(revision, now) != now;
        for (auto& [name, kept] : rigs) ++kept.idleUpdates;
        std::erase_if(rigs, [&](const auto& entry) {
            const auto& [rig, idleUpdates] = entry.second;
            return idleUpdates > (rig->HasBorrowed() ? kLongestIdle : 1) || (mayBeStale && rig->IsStale());
        });
    }

    Job* AddJob(Entity entity, const ModelInstance& instance) {
        KeptRig& kept = rigs[instance.model.id];
        kept.idleUpdates = 0;
        if (!kept.rig) kept.rig = std::make_unique<Rig>(world.Get<AssetLibrary>(), instance.model);
        const Model* model = kept.rig->GetModel();
        if (!model) return nullptr;
        Job& job = plan.jobs.emplace_back(Job{.entity = entity,
                                              .rig = kept.rig.get(),
                                              .nodes = pools.Read(instance.nodes),
                                              .passes = Range::After(plan.passes),
                                              .weights = Range::After(plan.weights)});
        plan.weights.resize(plan.weights.size() + model->morphWeights.size());
        job.weights.EndAt(plan.weights);
        return &job;
    }

    void PlanModel(Entity entity, const ModelInstance& instance, Animator* animator, GraphAnimator* graph,
                   const ClipSources* sources, float seconds) {
        Job* job = AddJob(entity, instance);
        if (!job) return;
        const Rig::Files files = sources ? pools.Read(sources->files) : Rig::Files();
        if (animator) PlanAnimator(*job, *animator, files, seconds);
        job->samplesSource = animator && !graph && !sources;
        job->graph = graph ? job->rig->FindGraph(graph->graph, files, entity) : nullptr;
        if (job->graph) machines.Advance(*job, *graph, seconds, plan);
        job->passes.EndAt(plan.passes);
        if (animator) MoveRoot(*job, *animator);
    }

    /// Returns the name of its strongest clip, and that clip's place among the plan's tracks.
    std::pair<Text, size_t> Advance(const Job& job, Playback& playback, float blend, Rig::Files files, float weight,
                                    float seconds) {
        Range range = Range::After(plan.tracks);
        std::pair<Text, size_t> strongest;
        const auto add = [&](Text name, float share) {
            if (plan.tracks.size() == range.first || share > plan.tracks.back().weight)
                strongest = {name, plan.tracks.size()};
            plan.tracks.push_back({job.rig->FindClip(pools.Read(name), files, job.entity), share});
        };
        const Span<const BlendPoint> points = pools.Read(playback.points);
        size_t next = 0;
        while (next < points.size() && points[next].at <= blend) ++next;
        if (next == 0 || next == points.size()) {
            add(points.empty() ? playback.clip : points[next ? next - 1 : 0].clip, 1);
        } else {
            const float share = (blend - points[next - 1].at) / (points[next].at - points[next - 1].at);
            add(points[next - 1].clip, 1 - share);
            add(points[next].clip, share);
        }
        range.EndAt(plan.tracks);

        float duration = 0;
        for (const Track& track : range.Of(plan.tracks)) duration += track.clip ? track.Duration() * track.weight : 0;
        const float laps = duration > 0 && playback.speed > 0 ? seconds * playback.speed / duration : 0;
        const PhaseStep step = PhaseStep::By(playback.phase, laps, playback.loop);
        playback.phase = step.Phase();
        for (Track& track : range.Of(plan.tracks)) track = {track.clip, track.weight * weight, step};
        return strongest;
    }

    void PlanAnimator(const Job& job, Animator& animator, Rig::Files files, float seconds) {
        Pass pass{Range::After(plan.tracks)};
        const bool wasFading = animator.fadeLeft > 0;
        animator.fadeLeft = wasFading ? Max(animator.fadeLeft - seconds, 0.0f) : 0;
        const float faded = animator.fadeLeft > 0 ? animator.fadeLeft / Max(animator.fadeLength, animator.fadeLeft) : 0;
        const auto [name, place] = Advance(job, animator.now, animator.blend, files, 1 - faded, seconds);
        // The old clip is applied once more, with no weight, as the fade ends. That resets what only it was moving.
        if (wasFading) Advance(job, animator.before, animator.blend, files, faded, seconds);
        if (animator.fadeLeft == 0) animator.fadeLength = 0;
        pass.tracks.EndAt(plan.tracks);
        plan.passes.push_back(pass);

        const Track& strongest = plan.tracks[place];
        for (const AnimationMarker& marker :
             strongest.clip ? pools.Read(animator.markers) : Span<const AnimationMarker>()) {
            if (marker.clip != name && pools.Read(marker.clip) != strongest.clip->Source().name) continue;
            for (int count = strongest.step.Passes(marker.time / strongest.Duration()); count > 0; --count)
                world.Get<AnimationEvents>().events.Push({job.entity, marker.name});
        }
    }

    /// Lays the pass's root motion over that of the passes before, as its pose is laid over theirs.
    void TakeRootMotion(const Pass& pass, StringView rootNode, RootStep& motion) {
        RootStep own;
        float covered = 0;
        for (Track& track : pass.tracks.Of(plan.tracks)) {
            if (!track.clip) continue;
            const bool isPlain = !pass.layer && track.clip->IsOwn();
            track.root =
                track.clip->RootPathFor(rootNode, isPlain ? RootSearch::HighestPositioned : RootSearch::HighestMoving);
            if (track.root && pass.layer && !pass.layer->mask[track.root->Node()]) track.root = nullptr;
            if (track.root || !pass.layer || !pass.layer->isMasked) covered += track.weight;
            if (!track.root) continue;
            const RootStep step = track.root->Step(track.step.from * track.Duration(), track.Time(), track.step.Laps());
            own.travel += step.travel * track.weight;
            own.turn += step.turn * track.weight;
        }
        const float kept = pass.isAdditive ? 1 : 1 - covered * pass.weight;
        motion = {motion.travel * kept + own.travel * pass.weight, motion.turn * kept + own.turn * pass.weight};
    }

    void MoveRoot(const Job& job, Animator& animator) {
        animator.travel = {};
        if (animator.rootMotion == RootMotion::Off) return;
        RootStep motion;
        for (const Pass& pass : job.passes.Of(plan.passes)) TakeRootMotion(pass, pools.Read(animator.rootNode), motion);
        animator.travel = motion.travel;

        auto* reported = entities.Get<RootTurn>(job.entity);
        if (reported) reported->angle = motion.turn;
        const bool turns = motion.turn != 0 && !reported;
        const bool moves = animator.rootMotion == RootMotion::Apply;
        auto* transform = turns || moves ? entities.Get<Transform>(job.entity) : nullptr;
        if (!transform) return;
        if (turns) transform->rotation = Normalize(transform->rotation * Quat::FromAxisAngle(kUp, motion.turn));
        if (moves) transform->position += transform->rotation * (animator.travel * transform->scale);
    }

    /// A graph's clips are baked already.
    void Bake(Job& job) {
        if (job.passes.count == 0 || plan.passes[job.passes.first].layer) return;
        const Span<Track> tracks = plan.passes[job.passes.first].tracks.Of(plan.tracks);
        job.samplesSource &= !job.HasGoals();
        for (const Track& track : tracks) job.samplesSource &= !track.clip || track.clip->IsOwn();
        for (const Track& track : tracks)
            if (track.clip && !job.samplesSource) track.clip->Bake();
    }

    void WriteMorphs() {
        morphed.clear();
        for (const Job& job : plan.jobs) {
            if (job.weights.count == 0) continue;
            const auto add = [&](uint32_t index) {
                const ModelNode& node = job.rig->GetModel()->nodes[index];
                if (index < job.nodes.size())
                    morphed.emplace_back(job.nodes[index],
                                         job.weights.Of(plan.weights).Slice(node.firstWeight, node.weightCount));
            };
            for (const uint32_t node : job.graph ? Span<const uint32_t>(job.graph->morphed) : Span<const uint32_t>())
                add(node);
            if (job.passes.count == 0 || plan.passes[job.passes.first].layer) continue;
            for (const Track& track : plan.passes[job.passes.first].tracks.Of(plan.tracks))
                for (const Channel& channel : track.clip ? track.clip->Morphs() : Span<const Channel>())
                    add(channel.node);
        }
        for (const auto& [entity, values] : morphed) {
            auto* morph = entities.Get<MorphWeights>(entity);
            const Span<float> stored = morph ? pools.Edit(morph->weights) : Span<float>();
            std::copy_n(values.data(), Min(values.size(), stored.size()), stored.data());
        }
    }

    ecs::World& world;
    ecs::Entities entities;
    Pools& pools;
    StateMachines machines;
    GoalFinder goals;
    LateWrites& lateWrites;
    std::map<AssetId, KeptRig> rigs;
    uint64_t revision = 0;
    Plan plan;
    std::vector<std::pair<Entity, Span<const float>>> morphed;
    std::vector<uint32_t> movedJobs;
    std::vector<Poser> posers;
};

} // namespace

void ReachMovedGoals(ecs::World& world) {
    if (auto* animation = world.Find<Animation>()) animation->ReachMovedGoals();
}

} // namespace xg::gameplay

xg::Code xg_animation_update(xg::ecs::WorldId id, float seconds) {
    XG_ZONE("Animation");
    XG_TRY(xg_model_update_placed(id)); // so that what was spawned in this tick is posed before it is drawn
    return xg::Guard([&] { xg::ecs::World(id).Get<xg::gameplay::Animation>().Update(seconds); });
}
