#include "deformers.h"

#include "../assimp_scene.h"

#include <algorithm>

namespace xg::importer::fbx {
namespace {

constexpr size_t kMapEntrySize = 80;

/// One that the mesh does not have moves nothing.
uint32_t PointOf(double number) { return number >= 0 && number < kNoIndex ? static_cast<uint32_t>(number) : kNoIndex; }

Vec3 VectorAt(const std::vector<double>& numbers, size_t index) {
    if (numbers.size() < index * 3 + 3) return {};
    return {ToFloat(numbers[index * 3]), ToFloat(numbers[index * 3 + 1]), ToFloat(numbers[index * 3 + 2])};
}

Mat4 MatrixOf(const std::vector<double>& numbers) {
    Mat4 matrix;
    for (size_t column = 0; column < 4 && numbers.size() == 16; ++column) {
        const double* items = &numbers[column * 4];
        matrix.columns[column] = {ToFloat(items[0]), ToFloat(items[1]), ToFloat(items[2]), column == 3 ? 1.0f : 0.0f};
    }
    return matrix;
}

} // namespace

double BlendChannel::RestPercent() const {
    return object->properties.HasOwn("DeformPercent") ? object->properties.Number("DeformPercent")
                                                      : (*object)["DeformPercent"].At(0).number;
}

void BlendChannel::Weigh(double percent, Span<float> weights) const {
    // The mesh as it is counts as one more stop, at zero.
    std::map<double, uint32_t> stops = {{0, kNoIndex}};
    for (uint32_t shape = 0; shape < fullAt.size(); ++shape) {
        stops[fullAt[shape]] = firstTarget + shape;
        weights[firstTarget + shape] = 0;
    }
    if (stops.size() < 2) return;
    auto above = stops.upper_bound(percent);
    if (above == stops.begin()) ++above;
    if (above == stops.end()) --above;
    const auto below = std::prev(above);
    const double amount = (percent - below->first) / (above->first - below->first);
    if (below->second != kNoIndex) weights[below->second] = ToFloat(1 - amount);
    if (above->second != kNoIndex) weights[above->second] = ToFloat(amount);
}

Deformers::Deformers(Job& job, const Hierarchy& hierarchy, const Object& geometry, const Mat4& placement) : job(job) {
    for (const Object* skin : geometry.Parts("Deformer", "Skin"))
        for (const Object* cluster : skin->Parts("Deformer", "Cluster")) ReadCluster(hierarchy, *cluster);
    for (const Object* blendShape : geometry.Parts("Deformer", "BlendShape"))
        for (const Object* channel : blendShape->Parts("Deformer", "BlendShapeChannel"))
            ReadChannel(*channel, placement);
}

void Deformers::ReadCluster(const Hierarchy& hierarchy, const Object& cluster) {
    const std::vector<const Object*> bones = cluster.Parts("Model");
    const auto place = bones.empty() ? hierarchy.places.end() : hierarchy.places.find(bones.front());
    if (place == hierarchy.places.end()) return; // its bone was not exported
    if (joints.size() == UINT16_MAX)
        Refuse(Code::LimitExceeded, "a skin's joints are past the limit of {}", UINT16_MAX);
    const std::vector<double> points = cluster["Indexes"].Numbers(job), weights = cluster["Weights"].Numbers(job);
    if (points.size() != weights.size())
        Refuse(Code::InvalidData, "Cluster {}: it has {} weights for {} vertices", cluster.record->At(0).whole,
               weights.size(), points.size());
    job.Spend(points.size() * kMapEntrySize);
    for (size_t at = 0; at < points.size(); ++at)
        if (const float weight = Min(ToFloat(weights[at]), 1e6f); weight > 0)
            influences[PointOf(points[at])].push_back({weight, static_cast<uint32_t>(joints.size())});
    joints.push_back(place->second);
    inverseBinds.push_back(hierarchy.InverseBindOf(place->second, MatrixOf(cluster["Transform"].Numbers(job))));
}

void Deformers::ReadChannel(const Object& object, const Mat4& placement) {
    const std::vector<const Object*> shapes = object.Parts("Geometry", "Shape");
    if (shapes.empty()) return;
    if (targets.size() + shapes.size() > kMostMorphTargets)
        Refuse(Code::LimitExceeded, "a mesh's morph targets are past the limit of {}", kMostMorphTargets);
    BlendChannel channel{&object, static_cast<uint32_t>(targets.size()), object["FullWeights"].Numbers(job)};
    // Blender writes there how strongly each vertex follows the channel's one shape.
    std::vector<double> percentOfVertex;
    if (channel.fullAt.size() != shapes.size()) {
        if (shapes.size() == 1) percentOfVertex = channel.fullAt;
        channel.fullAt.clear();
        for (size_t shape = 1; shape <= shapes.size(); ++shape)
            channel.fullAt.push_back(100.0 * static_cast<double>(shape) / static_cast<double>(shapes.size()));
    }
    for (const Object* shape : shapes) ReadShape(*shape, percentOfVertex, placement);
    channels.push_back(std::move(channel));
}

void Deformers::ReadShape(const Object& shape, Span<const double> percents, const Mat4& placement) {
    const std::vector<double> points = shape["Indexes"].Numbers(job), moves = shape["Vertices"].Numbers(job),
                              turns = shape["Normals"].Numbers(job);
    if (moves.size() != points.size() * 3)
        Refuse(Code::InvalidData, "Shape {}: it has {} numbers for {} vertices", shape.record->At(0).whole,
               moves.size(), points.size());
    job.Spend(points.size() * kMapEntrySize);
    const Mat4 normalMatrix = NormalMatrix(placement);
    std::map<uint32_t, MorphDelta>& target = targets.emplace_back();
    for (size_t at = 0; at < points.size(); ++at) {
        const float strength = percents.size() == points.size() ? ToFloat(percents[at] / 100) : 1;
        const Vec3 move = TransformVector(placement, VectorAt(moves, at)) * strength;
        const Vec3 turn = TransformVector(normalMatrix, VectorAt(turns, at)) * strength;
        target[PointOf(points[at])] = {{move.x, move.y, move.z, 0}, {turn.x, turn.y, turn.z, 0}};
    }
}

std::vector<float> Deformers::RestWeights() const {
    std::vector<float> weights(targets.size());
    for (const BlendChannel& channel : channels) channel.Weigh(channel.RestPercent(), weights);
    return weights;
}

VertexSkin Deformers::SkinOf(uint32_t point) {
    if (const auto held = influences.find(point); held != influences.end()) {
        std::vector<Influence> strongest = held->second;
        return PackSkin(strongest);
    }
    if (joints.back() != kNoIndex) {
        joints.push_back(kNoIndex);
        inverseBinds.emplace_back();
    }
    return {.joints = {static_cast<uint16_t>(joints.size() - 1)}, .weights = {UINT16_MAX}};
}

void Deformers::Apply(Geometry& geometry, Span<const uint32_t> points) {
    job.Spend(points.size() * targets.size() * sizeof(MorphDelta));
    if (!joints.empty())
        for (const uint32_t point : points) geometry.skin.push_back(SkinOf(point));
    for (const std::map<uint32_t, MorphDelta>& target : targets) {
        std::vector<MorphDelta>& deltas = geometry.morphs.emplace_back(points.size());
        for (size_t vertex = 0; vertex < points.size(); ++vertex)
            if (const auto found = target.find(points[vertex]); found != target.end()) deltas[vertex] = found->second;
    }
}

} // namespace xg::importer::fbx
