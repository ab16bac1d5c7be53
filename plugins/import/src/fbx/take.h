// One AnimationStack: what its layers of curves make of each property at any time.
#pragma once

#include "curve.h"
#include "nodes.h"

#include <array>

namespace xg::importer::fbx {

class Take {
public:
    struct Layer {
        double weight = 1;
        bool adds = false, blends = false;
        bool composesRotations = true, multipliesScales = true;
    };

    /// What one layer does to a property of up to three numbers.
    struct Track {
        Layer layer;
        const Object* object = nullptr; ///< its own properties stand in for missing curves
        std::array<const Curve*, 3> curves{};
    };
    /// From the bottom layer up.
    using Tracks = std::vector<Track>;

    Take(Job& job, const Document& document, const Object& stack);

    /// Empty if the property is not animated.
    const Tracks& TracksOf(const Object& object, std::string_view property) const;

    double start = 0, stop = 0; ///< in seconds
    bool repeatsCurves = false; ///< some curve is set to go on past its keys

private:
    void ReadTrack(Job& job, const Document& document, const Layer& layer, const Object& curveNode);

    std::map<const Object*, Curve> curves;
    std::map<const Object*, std::map<std::string_view, Tracks>> tracks;
};

/// For a translation, and for a single number in x.
Vec3 VectorAt(const Take::Tracks& tracks, Vec3 rest, double seconds);
Vec3 ScalingAt(const Take::Tracks& tracks, Vec3 rest, double seconds);
Quat RotationAt(const Take::Tracks& tracks, const Node& node, double seconds);

} // namespace xg::importer::fbx
