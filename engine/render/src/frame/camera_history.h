#pragma once

#include "scene/lens.h"

namespace xg::render {

/// What a camera remembers of its frame before.
class CameraHistory {
public:
    /// `jumpCount` rises when the camera is teleported.
    void Advance(Entity entity, const Lens& now, uint32_t jumpCount, float nowSeconds);
    /// For when the pictures of earlier frames have gone.
    void Restart() { frames = 0; }

    bool IsOf(Entity entity) const { return hasBegun && camera == entity; }
    /// How many frames came before this one with no cut.
    uint32_t Frames() const { return frames; }
    float EarlierSeconds() const { return earlierSeconds; }
    float SecondsPassed() const { return seconds > earlierSeconds ? seconds - earlierSeconds : 0; }
    Mat4 EarlierViewProjection() const { return earlierLens.Projection() * earlierLens.view; }
    /// From this frame's clip space to that one's.
    Mat4 ToEarlierClip() const;
    /// How far to shift this frame, in the scene's pixels, when each covers `zoom` of the picture's along a side.
    Vec2 Jitter(float zoom) const;

private:
    Entity camera;
    Lens lens, earlierLens;
    uint32_t jumps = 0, frames = 0;
    float seconds = 0, earlierSeconds = 0;
    bool hasBegun = false;
};

} // namespace xg::render
