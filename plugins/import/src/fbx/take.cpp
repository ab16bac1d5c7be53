#include "take.h"

#include <algorithm>

namespace xg::importer::fbx {
namespace {

constexpr std::string_view kComponents[] = {"d|X", "d|Y", "d|Z"};

Take::Layer LayerOf(const Properties& properties, bool isBottom) {
    constexpr int kAdditive = 0, kPassThrough = 2;
    const int mode = properties.Choice("BlendMode", kAdditive);
    return {.weight = std::clamp(properties.Number("Weight", 100) / 100, 0.0, 1.0),
            .adds = !isBottom && mode == kAdditive,
            .blends = !isBottom && mode == kPassThrough,
            .composesRotations = properties.Choice("RotationAccumulationMode") == 0,
            .multipliesScales = properties.Choice("ScaleAccumulationMode") == 0};
}

bool GoesOnPastItsKeys(const Object& curve) {
    const auto goesOn = [&](std::string_view side) {
        const Value& type = curve[side]["Type"].At(0);
        return curve[side] && type.whole != 'C' && type.text != "C";
    };
    return goesOn("Pre-Extrapolation") || goesOn("Post-Extrapolation");
}

/// `fallback` is for a component that has neither a curve nor a value.
Vec3 Sample(const Take::Track& track, Vec3 fallback, double seconds) {
    const auto component = [&](size_t index, float otherwise) {
        if (track.curves[index]) return ToFloat(track.curves[index]->At(seconds));
        const Properties& properties = track.object->properties;
        return properties.HasOwn(kComponents[index]) ? properties.Float(kComponents[index]) : otherwise;
    };
    return {component(0, fallback.x), component(1, fallback.y), component(2, fallback.z)};
}

Vec3 Combine(const Take::Track& track, Vec3 below, double seconds) {
    const auto weight = static_cast<float>(track.layer.weight);
    if (track.layer.adds) return below + Sample(track, {}, seconds) * weight;
    const Vec3 value = Sample(track, below, seconds);
    return track.layer.blends ? Lerp(below, value, weight) : value;
}

} // namespace

Take::Take(Job& job, const Document& document, const Object& stack) {
    bool isBottom = true;
    for (const Object* layer : stack.Parts("AnimationLayer")) {
        if (layer->properties.Choice("Mute")) continue;
        job.Spend(layer->parts.size() * sizeof(Object::Link)); // bounds the time
        const Layer blending = LayerOf(layer->properties, std::exchange(isBottom, false));
        for (const Object* curveNode : layer->Parts("AnimationCurveNode"))
            ReadTrack(job, document, blending, *curveNode);
    }
    start = stack.properties.Number("LocalStart") / document.ticksPerSecond;
    stop = stack.properties.Number("LocalStop") / document.ticksPerSecond;
    if (stop > start) return;

    std::vector<double> times;
    for (const auto& [object, curve] : curves) curve.AddKeyTimes(times);
    start = times.empty() ? 0 : std::ranges::min(times);
    stop = times.empty() ? 0 : std::ranges::max(times);
}

void Take::ReadTrack(Job& job, const Document& document, const Layer& layer, const Object& curveNode) {
    job.Spend((curveNode.parts.size() + curveNode.owners.size() + 1) * sizeof(Track));
    Track track{layer, &curveNode};
    for (const auto& [object, component] : curveNode.parts) {
        if (object->kind != "AnimationCurve") continue;
        const Curve& curve = curves.try_emplace(object, job, document, *object).first->second;
        const auto index = static_cast<size_t>(std::ranges::find(kComponents, component) - std::begin(kComponents));
        if (!curve.empty()) track.curves[index % 3] = &curve; // a lone number has a name of its own
        repeatsCurves |= GoesOnPastItsKeys(*object);
    }
    if (track.curves == Track().curves) return;
    for (const auto& [owner, property] : curveNode.owners)
        if (!property.empty()) tracks[owner][property].push_back(track);
}

const Take::Tracks& Take::TracksOf(const Object& object, std::string_view property) const {
    static const Tracks none;
    const auto ofObject = tracks.find(&object);
    if (ofObject == tracks.end()) return none;
    const auto found = ofObject->second.find(property);
    return found == ofObject->second.end() ? none : found->second;
}

Vec3 VectorAt(const Take::Tracks& tracks, Vec3 rest, double seconds) {
    for (const Take::Track& track : tracks) rest = Combine(track, rest, seconds);
    return rest;
}

Vec3 ScalingAt(const Take::Tracks& tracks, Vec3 rest, double seconds) {
    constexpr Vec3 kOne{1, 1, 1};
    for (const Take::Track& track : tracks) {
        if (track.layer.adds && track.layer.multipliesScales) {
            rest = rest * Lerp(kOne, Sample(track, kOne, seconds), static_cast<float>(track.layer.weight));
        } else {
            rest = Combine(track, rest, seconds);
        }
    }
    return rest;
}

Quat RotationAt(const Take::Tracks& tracks, const Node& node, double seconds) {
    if (tracks.empty()) return node.rest.rotation;
    Vec3 angles = node.object->properties.Vector("Lcl Rotation");
    Quat added;
    for (const Take::Track& track : tracks) {
        if (track.layer.adds && track.layer.composesRotations) {
            const Quat turn = node.RotationOf(Sample(track, {}, seconds));
            added = added * Slerp({}, turn, static_cast<float>(track.layer.weight));
        } else {
            angles = Combine(track, angles, seconds);
        }
    }
    return node.RotationOf(angles) * added;
}

} // namespace xg::importer::fbx
