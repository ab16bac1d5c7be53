// The instances whose boxes lie inside some planes, by group and level of detail.
#pragma once

#include "scene/instances.h"

namespace xg::render {

/// How levels of detail are chosen. A shadow's view takes its camera's, so that a mesh and its shadow agree.
struct Viewer {
    Vec3 eye, forward;
    bool orthographic = false;
    /// The size of one metre, seen from one metre away, in units of the allowed error. Zero keeps full detail.
    float detail = 0;

    float DepthOf(Vec3 point) const { return Dot(point - eye, forward); }
    friend bool operator==(const Viewer&, const Viewer&) = default;
};

/// So few that any care for each costs next to nothing.
inline constexpr uint32_t kFewInstances = 256;

/// Some of the instances in one BoxBlock.
struct BlockPart {
    uint64_t lanes;
    uint32_t block;
};

/// The instances of one group that are drawn at one level of detail.
struct Squad {
    const Group* group = nullptr;
    uint32_t lod = 0;
    uint32_t firstPart = 0, partCount = 0;
    uint32_t count = 0; ///< of instances, before any is found to be hidden

    uint32_t TrianglesOfEach() const { return group->mesh->lodTriangles[lod]; }
    bool IsCheap() const { return TrianglesOfEach() < 24; }
    /// Whether work on each instance is small beside drawing it. Otherwise whole blocks are handled as one.
    bool RepaysCare() const { return count <= kFewInstances || !IsCheap(); }
};

class InView {
public:
    static constexpr size_t kMaxPlanes = 12;

    void Gather(const Instances& instances, Span<const Plane> planes, const Viewer& viewer, bool onlyCasters);

    Span<const Squad> Squads() const { return squads; }
    Span<BlockPart> PartsOf(const Squad& squad) { return {&parts[squad.firstPart], squad.partCount}; }
    Span<const BlockPart> PartsOf(const Squad& squad) const { return {&parts[squad.firstPart], squad.partCount}; }
    uint64_t InstanceCount() const { return instanceCount; }
    uint64_t TriangleCount() const { return triangleCount; }

private:
    void AddBlock(const Group& group, uint32_t index, Span<const Plane> planes, uint32_t cutting, const Viewer& viewer);
    void AddSquads(const Group& group);

    std::vector<Squad> squads;
    std::vector<BlockPart> parts, partsByLod[kMaxLodsInAll];
    uint64_t instanceCount = 0, triangleCount = 0;
};

} // namespace xg::render
