// One number through time, with FBX's held, straight and cubic spans.
#pragma once

#include "document.h"

namespace xg::importer::fbx {

class Curve {
public:
    Curve(Job& job, const Document& document, const Object& curve);

    bool empty() const { return keys.empty(); }
    /// Outside its keys it holds the first or the last.
    double At(double seconds) const;
    /// Adds the time of each key, and one more beside each jump.
    void AddKeyTimes(std::vector<double>& times) const;

private:
    enum class Shape { Straight, Cubic, HoldsThis, HoldsNext };

    /// A tangent's reach is the share of the span that it governs.
    struct Tangent {
        double slope = 0, reach = 1.0 / 3;
    };
    struct Key {
        double time = 0, value = 0;
        Shape shape = Shape::Straight; ///< of the span that follows
        Tangent in, out;
    };

    void ReadAttributes(Job& job, const Object& curve);
    void SetSlopes(size_t index, uint32_t flags, const float (&data)[4]);
    double AutomaticSlope(size_t index, uint32_t flags) const;

    std::vector<Key> keys;
};

} // namespace xg::importer::fbx
