// The frames of a picture, and the clips that play them. See docs/2d.md.
#pragma once

#include <xg/assets/texture.h>
#include <xg/base/array.h>
#include <xg/base/ids.h>
#include <xg/reflect/annotations.h>

namespace xg {

inline constexpr uint32_t kMaxSheetFrames = 65536;

/// In pixels from a picture's top left.
XG_STRUCT(unregistered) struct PixelRect {
    XG_FIELD() uint16_t x = 0;
    XG_FIELD() uint16_t y = 0;
    XG_FIELD() uint16_t width = 0;
    XG_FIELD() uint16_t height = 0;
};

/// In pixels from each side.
XG_STRUCT(unregistered) struct PixelBorder {
    XG_FIELD() uint16_t left = 0;
    XG_FIELD() uint16_t top = 0;
    XG_FIELD() uint16_t right = 0;
    XG_FIELD() uint16_t bottom = 0;
};

XG_STRUCT(unregistered) struct SheetFrame {
    XG_FIELD() String name;
    XG_FIELD() PixelRect region;
    XG_FIELD() Vec2 fullSize; ///< before its clear edges were trimmed off
    XG_FIELD() Vec2 offset;   ///< of the region within that, from the top left
    XG_FIELD() float seconds = 0.1f;
    XG_FIELD() PixelBorder border; ///< for a NineSlice
    XG_FIELD() bool hasPivot = false;
    XG_FIELD() Vec2 pivot; ///< in place of the sprite's own
};

XG_STRUCT(unregistered) struct SheetStep {
    XG_FIELD() uint32_t frame = 0;
    XG_FIELD() float seconds = 0.1f;
    XG_FIELD() Array<String> markers;
};

XG_STRUCT(unregistered) struct SheetClip {
    XG_FIELD() String name;
    XG_FIELD() Array<SheetStep> steps; ///< never empty
    XG_FIELD() bool pingPong = false;
    XG_FIELD() uint32_t times = 0; ///< zero is for ever. Each way of a ping-pong counts
};

/// A named rectangle, such as a hit box, from one frame on.
XG_STRUCT(unregistered) struct SheetSlice {
    XG_FIELD() String name;
    XG_FIELD() uint32_t frame = 0;
    XG_FIELD() Vec2 corner; ///< its top left, in pixels from the untrimmed frame's
    XG_FIELD() Vec2 extent;
};

/// The asset in a *.sprites.json file, or in Aseprite's JSON.
XG_STRUCT(unregistered) struct SpriteSheet {
    XG_FIELD(transient) AssetRef<Texture> texture;
    XG_FIELD() String picture; ///< the texture's name, from the sheet's folder
    /// After the first `frameCount` comes one for each slice's name, so that a sprite can show that.
    XG_FIELD() Array<SheetFrame> frames;
    XG_FIELD() uint32_t frameCount = 0;
    /// The last has no name, and plays every frame.
    XG_FIELD() Array<SheetClip> clips;
    XG_FIELD() Array<SheetSlice> slices;

    const SheetClip* FindClip(StringView name) const {
        for (const SheetClip& clip : clips)
            if (clip.name.View() == name) return &clip;
        return nullptr;
    }
    const SheetFrame* FindFrame(StringView name) const {
        for (const SheetFrame& frame : frames)
            if (frame.name.View() == name) return &frame;
        return nullptr;
    }
};

} // namespace xg

#include <xg/sprites/sheet.generated.h>
