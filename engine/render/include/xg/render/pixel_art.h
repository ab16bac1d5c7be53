#pragma once

namespace xg {

/// A resource of the world, and no part of its state. An Engine sets it from "pixelArt" in project.json. While it is
/// on, two-dimensional pictures are drawn with crisp pixels.
struct PixelArt {
    bool isOn = false;

    template <class World>
    static bool IsOnIn(const World& world) {
        const PixelArt* setting = world.template Find<PixelArt>();
        return setting && setting->isOn;
    }
};

} // namespace xg
