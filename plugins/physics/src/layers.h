#pragma once

#include "jolt.h"

#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/ObjectLayer.h>

namespace xg::physics {

/// A Jolt object layer is the game's layer and, in its lowest bit, whether the body moves. That bit picks the tree.
class Layers final : public JPH::BroadPhaseLayerInterface,
                     public JPH::ObjectVsBroadPhaseLayerFilter,
                     public JPH::ObjectLayerPairFilter {
public:
    explicit Layers(Span<const LayerPair> passThrough) {
        for (const auto [a, b] : passThrough) {
            ignored[a % kPhysicsLayerCount] |= 1u << b % kPhysicsLayerCount;
            ignored[b % kPhysicsLayerCount] |= 1u << a % kPhysicsLayerCount;
        }
    }

    static JPH::ObjectLayer Encode(uint8_t layer, bool moves) {
        return static_cast<JPH::ObjectLayer>(layer % kPhysicsLayerCount * 2 + moves);
    }
    static bool IsIn(JPH::ObjectLayer layer, uint32_t mask) { return mask >> layer / 2 & 1; }

    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer & 1);
    }
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return (layer | tree.GetValue()) & 1;
    }
    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return ((a | b) & 1) && !IsIn(b, ignored[a / 2]);
    }

private:
    uint32_t ignored[kPhysicsLayerCount] = {};
};

} // namespace xg::physics
