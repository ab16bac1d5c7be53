#pragma once

#include "jolt.h"

#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/ObjectLayer.h>

namespace xg::physics {

/// A Jolt object layer is the game's layer and, in its lowest two bits, the tree. Jolt's step never meets a trigger.
class Layers final : public JPH::BroadPhaseLayerInterface,
                     public JPH::ObjectVsBroadPhaseLayerFilter,
                     public JPH::ObjectLayerPairFilter {
public:
    static constexpr JPH::BroadPhaseLayer kStaticTree{0}, kMovingTree{1}, kTriggerTree{2};

    explicit Layers(Span<const LayerPair> passThrough) {
        for (const auto [a, b] : passThrough) {
            ignored[a % kPhysicsLayerCount] |= 1u << b % kPhysicsLayerCount;
            ignored[b % kPhysicsLayerCount] |= 1u << a % kPhysicsLayerCount;
        }
    }

    static JPH::ObjectLayer Encode(uint8_t layer, JPH::BroadPhaseLayer tree) {
        return static_cast<JPH::ObjectLayer>(layer % kPhysicsLayerCount * 4 + tree.GetValue());
    }
    static bool IsIn(JPH::ObjectLayer layer, uint32_t mask) { return mask >> layer / 4 & 1; }
    bool Meet(uint32_t a, uint32_t b) const { return !(ignored[a % kPhysicsLayerCount] >> b % kPhysicsLayerCount & 1); }

    JPH::uint GetNumBroadPhaseLayers() const override { return 3; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer & 3);
    }
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return ((layer | tree.GetValue()) & 3) == kMovingTree.GetValue();
    }
    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return ((a | b) & 3) == kMovingTree.GetValue() && Meet(a / 4, b / 4);
    }

private:
    uint32_t ignored[kPhysicsLayerCount] = {};
};

} // namespace xg::physics
