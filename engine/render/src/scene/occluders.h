// Chooses, from what is in view, the triangles that hide the most.
#pragma once

#include "scene/in_view.h"
#include "scene/occlusion_buffer.h"

namespace xg::render {

struct OccluderEffort {
    uint32_t triangles;   ///< at most
    float smallestRadius; ///< of an occluder, in cells
};

class Occluders {
public:
    /// Draws triangles into a buffer that has begun, and returns how many. They are the very triangles
    /// that the device draws, at the same level of detail. None is drawn if they could not repay the tests.
    uint32_t Draw(const Instances& instances, const InView& inView, const OccluderEffort& effort,
                  OcclusionBuffer& buffer);

private:
    struct Candidate {
        float size; ///< its radius, in cells
        float cellsPerMetre;
        uint32_t slot;
        const Squad* squad;
    };
    struct Surface {
        const OccluderShape* shape;
        const Affine* pose;
        DrawnSides sides;
        float cellsPerArea;
        uint32_t count = 0; ///< of triangles to draw
    };

    void AddCandidates(const Squad& squad, Span<const BlockPart> parts, float smallestRadius,
                       const OcclusionBuffer& buffer);
    void AddSurfaces(const Candidate& candidate, const Affine& pose);
    uint32_t FitBudget(uint32_t budget);

    std::vector<Candidate> candidates;
    std::vector<Surface> surfaces;
};

} // namespace xg::render
