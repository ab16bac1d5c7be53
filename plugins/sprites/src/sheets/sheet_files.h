// The JSON of a *.sprites.json file, and of Aseprite's export.
#pragma once

#include <xg/math/vector.h>
#include <xg/reflect/map.h>
#include <xg/reflect/type_desc.h>

namespace xg::sprites {

XG_ENUM(unregistered) enum class ClipDirection : uint8_t { Forward, Reverse, PingPong, PingPongReverse };

XG_STRUCT(unregistered) struct MarkerEntry {
    /// Which of the clip's frames, from zero.
    XG_FIELD() uint32_t frame = 0;
    XG_FIELD() String name;
};

XG_STRUCT(unregistered) struct ClipEntry {
    XG_FIELD() String name;
    /// Its first frame.
    XG_FIELD() uint32_t from = 0;
    /// Its last frame. By default it has only the first.
    XG_FIELD() uint32_t to = UINT32_MAX;
    /// In place of those: any frames, in any order.
    XG_FIELD() Array<uint32_t> frames;
    /// In place of those: the packed pictures whose names start with this.
    XG_FIELD() String pictures;
    XG_FIELD(range=(0.001, 1000)) float fps = 10;
    XG_FIELD() ClipDirection direction = ClipDirection::Forward;
    /// How many times it plays. Zero is for ever.
    XG_FIELD() uint32_t times = 0;
    XG_FIELD() Array<MarkerEntry> events;
};

XG_STRUCT(unregistered) struct SheetFile {
    XG_FIELD() uint32_t version = 1;
    /// A picture to cut into a grid, row by row.
    XG_FIELD() String picture;
    /// The width and height of a cell.
    XG_FIELD() uint16_t cell[2] = {};
    /// Pixels before the first cell.
    XG_FIELD() uint16_t margin = 0;
    /// Pixels between cells.
    XG_FIELD() uint16_t spacing = 0;
    /// In place of a grid: pictures, and folders of them, to pack into one.
    XG_FIELD() Array<String> pictures;
    XG_FIELD() Array<ClipEntry> clips;
};

XG_STRUCT(unregistered) struct AsepriteRect {
    XG_FIELD(range=(-65535, 65535)) int32_t x = 0;
    XG_FIELD(range=(-65535, 65535)) int32_t y = 0;
    XG_FIELD() uint16_t w = 0;
    XG_FIELD() uint16_t h = 0;
};

XG_STRUCT(unregistered) struct AsepriteFrame {
    XG_FIELD() String filename;
    XG_FIELD() AsepriteRect frame;
    XG_FIELD() bool rotated = false;
    XG_FIELD() AsepriteRect spriteSourceSize;
    XG_FIELD() AsepriteRect sourceSize;
    XG_FIELD(range=(0, 100000000)) float duration = 100;
};

XG_STRUCT(unregistered) struct AsepriteTag {
    XG_FIELD() String name;
    XG_FIELD() uint32_t from = 0;
    XG_FIELD() uint32_t to = 0;
    XG_FIELD() String direction;
    XG_FIELD() RawJson repeat; ///< a number in quotes
};

XG_STRUCT(unregistered) struct AsepriteCel {
    XG_FIELD() uint32_t frame = 0;
    XG_FIELD() String data;
};

XG_STRUCT(unregistered) struct AsepriteLayer {
    XG_FIELD() Array<AsepriteCel> cels;
};

XG_STRUCT(unregistered) struct AsepriteKey {
    static constexpr int32_t kNoPivot = -65535;

    XG_FIELD() uint32_t frame = 0;
    XG_FIELD() AsepriteRect bounds;
    XG_FIELD() AsepriteRect center;
    XG_FIELD() AsepriteRect pivot = {kNoPivot, kNoPivot};
};

XG_STRUCT(unregistered) struct AsepriteSlice {
    XG_FIELD() String name;
    XG_FIELD() Array<AsepriteKey> keys;
};

XG_STRUCT(unregistered) struct AsepriteMeta {
    XG_FIELD() String image;
    XG_FIELD() AsepriteRect size;
    XG_FIELD() Array<AsepriteTag> frameTags;
    XG_FIELD() Array<AsepriteLayer> layers;
    XG_FIELD() Array<AsepriteSlice> slices;
};

/// Aseprite writes the frames as an array, or as an object by their names.
XG_STRUCT(unregistered) struct AsepriteArray {
    XG_FIELD() Array<AsepriteFrame> frames;
    XG_FIELD() AsepriteMeta meta;
};

using AsepriteFrames = Map<String, AsepriteFrame>;

XG_STRUCT(unregistered) struct AsepriteHash {
    XG_FIELD() AsepriteFrames frames;
    XG_FIELD() AsepriteMeta meta;
};

} // namespace xg::sprites

#include "sheet_files.generated.h"
