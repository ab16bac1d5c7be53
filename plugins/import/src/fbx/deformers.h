// The skins and blend shapes of one mesh.
#pragma once

#include "../geometry.h"
#include "nodes.h"

namespace xg::importer::fbx {

/// One slider of a blend shape. Each of its shapes, in-betweens included, is a morph target.
struct BlendChannel {
    const Object* object = nullptr;
    uint32_t firstTarget = 0;
    std::vector<double> fullAt; ///< for each shape, the percentage at which it alone shows

    double RestPercent() const;
    /// Sets the weights of its own targets among all of the mesh's. Past its ends it carries on in a straight line.
    void Weigh(double percent, Span<float> weights) const;
};

class Deformers {
public:
    /// `placement` is what the mesh's vertices were moved by.
    Deformers(Job& job, const Hierarchy& hierarchy, const Object& geometry, const Mat4& placement);

    bool empty() const { return joints.empty() && targets.empty(); }
    std::vector<float> RestWeights() const;
    /// Gives the vertices their skin and morphs. `points` says which of the file's vertices each one is.
    void Apply(Geometry& geometry, Span<const uint32_t> points);

    /// A joint of kNoIndex stands for the mesh's own node, which the vertices that no bone holds follow.
    std::vector<uint32_t> joints;
    std::vector<Mat4> inverseBinds;
    std::vector<BlendChannel> channels;

private:
    void ReadCluster(const Hierarchy& hierarchy, const Object& cluster);
    void ReadChannel(const Object& channel, const Mat4& placement);
    void ReadShape(const Object& shape, Span<const double> percents, const Mat4& placement);
    VertexSkin SkinOf(uint32_t point);

    Job& job;
    std::map<uint32_t, std::vector<Influence>> influences; ///< by point
    std::vector<std::map<uint32_t, MorphDelta>> targets;   ///< by point
};

} // namespace xg::importer::fbx
