#include "clips.h"

#include "take.h"

#include <algorithm>
#include <cmath>

namespace xg::importer::fbx {
namespace {

constexpr double kMostFrames = 1 << 20;

/// One channel's values at every sampled time.
class Samples {
public:
    Samples(ChannelTarget target, size_t width, const std::vector<float>& times)
        : target(target), width(width), times(times) {}

    void Add(Span<const float> value) { values.insert(values.end(), value.begin(), value.end()); }

    /// Leaves out the samples that their neighbours give well enough.
    Channel Reduce(uint32_t node, Keeper& kept) const {
        std::vector<size_t> chosen = {0};
        if (!IsConstant()) Choose(0, times.size() - 1, chosen);
        std::vector<float> keyTimes, keyValues;
        for (const size_t sample : chosen) {
            keyTimes.push_back(times[sample]);
            keyValues.insert(keyValues.end(), At(sample), At(sample) + width);
        }
        return {node, target, Interpolation::Linear, kept.Keep(std::move(keyTimes)), kept.Keep(std::move(keyValues))};
    }

private:
    const float* At(size_t sample) const { return &values[sample * width]; }
    Quat RotationAt(size_t sample) const { return {At(sample)[0], At(sample)[1], At(sample)[2], At(sample)[3]}; }
    static bool IsNear(float a, float b) { return Abs(a - b) <= 1e-6f + 1e-5f * Abs(b); }

    bool IsConstant() const {
        for (size_t at = width; at < values.size(); ++at)
            if (!IsNear(values[at], values[at % width])) return false;
        return true;
    }

    bool LiesBetween(size_t sample, size_t first, size_t last) const {
        const float seconds = times[last] - times[first];
        const float amount = seconds > 0 ? (times[sample] - times[first]) / seconds : 0;
        if (target == ChannelTarget::Rotation) {
            const Quat between = Slerp(RotationAt(first), RotationAt(last), amount);
            return Length(BitCast<Vec4>(between) - BitCast<Vec4>(RotationAt(sample))) < 2e-5f;
        }
        for (size_t i = 0; i < width; ++i)
            if (!IsNear(Lerp(At(first)[i], At(last)[i], amount), At(sample)[i])) return false;
        return true;
    }

    /// Adds those that are needed after `first`, up to and including `last`.
    void Choose(size_t first, size_t last, std::vector<size_t>& chosen) const {
        size_t sample = first + 1;
        while (sample < last && LiesBetween(sample, first, last)) ++sample;
        // Past half a turn, a rotation would take the short way round.
        const bool isAmbiguous =
            target == ChannelTarget::Rotation && last > first + 1 && Dot(RotationAt(first), RotationAt(last)) < 0.1f;
        if (sample >= last && !isAmbiguous) {
            chosen.push_back(last);
            return;
        }
        const size_t middle = (first + last) / 2;
        Choose(first, middle, chosen);
        Choose(middle, last, chosen);
    }

    ChannelTarget target;
    size_t width;
    const std::vector<float>& times;
    std::vector<float> values;
};

class ClipReader {
public:
    ClipReader(Job& job, const Document& document, const Hierarchy& hierarchy, const Take& take, Keeper& kept)
        : job(job), document(document), hierarchy(hierarchy), take(take), kept(kept) {}

    void AddMotion(uint32_t index) {
        const Node &node = hierarchy.nodes[index], &parent = hierarchy.nodes[node.parent];
        const Take::Tracks none;
        const Take::Tracks& moves = take.TracksOf(*node.object, "Lcl Translation");
        const Take::Tracks& turns = take.TracksOf(*node.object, "Lcl Rotation");
        const Take::Tracks& scales = take.TracksOf(*node.object, "Lcl Scaling");
        const Take::Tracks& parentScales =
            node.inheritance == Node::Inheritance::Whole ? none : take.TracksOf(*parent.object, "Lcl Scaling");
        const std::vector<double> moments = MomentsOf({&moves, &turns, &scales, &parentScales}, 10);
        if (moments.empty()) return;

        const std::vector<float> times = TimesOf(moments);
        Samples positions(ChannelTarget::Position, 3, times), rotations(ChannelTarget::Rotation, 4, times),
            sizes(ChannelTarget::Scale, 3, times);
        const NodePose rest = hierarchy.RestPoseOf(index);
        Quat previous = rest.rotation;
        bool isMoved = !moves.empty(), isScaled = !scales.empty();
        for (const double seconds : moments) {
            const Motion motion{VectorAt(moves, node.rest.translation, seconds), RotationAt(turns, node, seconds),
                                ScalingAt(scales, node.rest.scaling, seconds)};
            const auto [position, turn, scale] =
                hierarchy.PoseOf(index, motion, ScalingAt(parentScales, parent.rest.scaling, seconds));
            previous = Dot(previous, turn) < 0 ? Quat{-turn.x, -turn.y, -turn.z, -turn.w} : turn;
            positions.Add({position.x, position.y, position.z});
            rotations.Add({previous.x, previous.y, previous.z, previous.w});
            sizes.Add({scale.x, scale.y, scale.z});
            // Turning about a pivot moves the node, and a parent's scale may have to be undone.
            isMoved |= position != rest.position;
            isScaled |= scale != rest.scale;
        }
        if (isMoved) channels.push_back(positions.Reduce(index, kept));
        if (!turns.empty()) channels.push_back(rotations.Reduce(index, kept));
        if (isScaled) channels.push_back(sizes.Reduce(index, kept));
    }

    void AddMorphs(uint32_t index, const Deformers& deformers) {
        job.Spend(deformers.channels.size() * sizeof(BlendChannel)); // bounds the time
        std::vector<const Take::Tracks*> sliders;
        for (const BlendChannel& channel : deformers.channels)
            sliders.push_back(&take.TracksOf(*channel.object, "DeformPercent"));
        std::vector<float> weights = deformers.RestWeights();
        const std::vector<double> moments = MomentsOf(sliders, weights.size());
        if (moments.empty()) return;

        const std::vector<float> times = TimesOf(moments);
        Samples samples(ChannelTarget::MorphWeights, weights.size(), times);
        for (const double seconds : moments) {
            for (size_t at = 0; at < sliders.size(); ++at) {
                if (sliders[at]->empty()) continue;
                const BlendChannel& channel = deformers.channels[at];
                channel.Weigh(VectorAt(*sliders[at], {ToFloat(channel.RestPercent()), 0, 0}, seconds).x, weights);
            }
            samples.Add(weights);
        }
        channels.push_back(samples.Reduce(index, kept));
    }

    std::vector<Channel> channels;

private:
    /// Every key of these tracks, and every frame between their first and last, within the take.
    std::vector<double> MomentsOf(const std::vector<const Take::Tracks*>& properties, size_t floatsPerSample) {
        std::vector<double> moments;
        size_t trackCount = 0;
        for (const Take::Tracks* tracks : properties) {
            trackCount += tracks->size();
            for (const Take::Track& track : *tracks) {
                const size_t before = moments.size();
                for (const Curve* curve : track.curves)
                    if (curve) curve->AddKeyTimes(moments);
                job.Spend((moments.size() - before) * sizeof(double));
            }
        }
        if (moments.empty()) return moments;
        for (double& moment : moments) moment = std::clamp(moment, take.start, take.stop);

        const double rate = document.framesPerSecond;
        const auto [first, last] = std::ranges::minmax(moments);
        if ((last - first) * rate > kMostFrames)
            Refuse(Code::LimitExceeded, "a take's {} seconds are past the limit of {} frames", last - first,
                   kMostFrames);
        const double firstFrame = std::ceil(first * rate);
        const auto frameCount = static_cast<int>((last - first) * rate) + 1;
        for (int frame = 0; frame < frameCount; ++frame) moments.push_back(std::min((firstFrame + frame) / rate, last));
        std::ranges::sort(moments);
        const auto repeats = std::ranges::unique(moments, [](double a, double b) { return b - a < 1e-5; });
        moments.erase(repeats.begin(), repeats.end());
        job.Spend(moments.size() * (floatsPerSample + trackCount) * sizeof(float));
        return moments;
    }

    std::vector<float> TimesOf(const std::vector<double>& moments) const {
        std::vector<float> times;
        for (const double seconds : moments) times.push_back(ToFloat(seconds - take.start));
        return times;
    }

    Job& job;
    const Document& document;
    const Hierarchy& hierarchy;
    const Take& take;
    Keeper& kept;
};

} // namespace

Clip ReadClip(Job& job, const Document& document, const Hierarchy& hierarchy,
              const std::vector<const Deformers*>& deformersOfNode, const Object& stack, StringView name,
              Keeper& kept) {
    const Take take(job, document, stack);
    if (take.repeatsCurves) job.Warn("clip '{}': a curve that cycles past its keys is held there; bake it", name);
    job.Spend(hierarchy.nodes.size() * sizeof(Channel)); // bounds the time
    ClipReader reader(job, document, hierarchy, take, kept);
    for (uint32_t index = 1; index < hierarchy.nodes.size(); ++index) {
        reader.AddMotion(index);
        if (deformersOfNode[index]) reader.AddMorphs(index, *deformersOfNode[index]);
    }
    return {name, ToFloat(take.stop - take.start), kept.Keep(std::move(reader.channels))};
}

} // namespace xg::importer::fbx
