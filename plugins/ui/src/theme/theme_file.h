// The file that project.json names as "theme".
#pragma once

#include <xg/assets/font.h>
#include <xg/assets/texture.h>
#include <xg/math/color.h>
#include <xg/reflect/annotations.h>

namespace xg::ui {

/// How something is drawn in one state. Lengths are in units.
XG_STRUCT(unregistered) struct Look {
    XG_FIELD() Color fill = {0, 0, 0, 0};
    XG_FIELD() Color border = {0, 0, 0, 0};
    XG_FIELD(range=(0, 1000)) float borderWidth = 0;
    XG_FIELD(range=(0, 1000)) float radius = 0; ///< of the corners
    /// Takes the place of the fill and the border.
    XG_FIELD() AssetRef<Texture> picture;
    /// The picture's pixels that do not stretch: left, top, right and bottom.
    XG_FIELD() Vec4 slice;
    XG_FIELD(range=(0.01, 100)) float pictureScale = 1; ///< units for each of those pixels
    XG_FIELD() bool pixelated = false;
    XG_FIELD() Color tint;                   ///< of the picture
    XG_FIELD() Color outline = {0, 0, 0, 0}; ///< a ring just outside
    XG_FIELD() Color shadow = {0, 0, 0, 0};
    XG_FIELD(range=(0, 1000)) float shadowSize = 0;
    XG_FIELD() Color text;   ///< multiplies a label's own colour
    XG_FIELD() Color accent; ///< a tick, an arrow or a caret
    XG_FIELD() AssetRef<Font> font;
    XG_FIELD(range=(1, 1000)) float textSize = 22;
    XG_FIELD() bool bold = false;
    XG_FIELD() Vec2 padding; ///< around the text
    XG_FIELD() Vec2 size;    ///< of a part, or of a control that is given none
};

/// Each look names only what it changes. `normal` changes every state.
XG_STRUCT(unregistered) struct StyleEntry {
    XG_FIELD() String name;
    XG_FIELD() String base; ///< the style that a new one starts from
    XG_FIELD() RawJson normal, hovered, focused, pressed, selected, disabled;
};

XG_STRUCT(unregistered) struct KeyboardPage {
    XG_FIELD() Array<String> rows;
};

XG_STRUCT(unregistered) struct ThemeFile {
    XG_FIELD() uint32_t version = 1;
    XG_FIELD() RawJson all; ///< a look that changes every style
    XG_FIELD() Array<StyleEntry> styles;
    XG_FIELD() Array<KeyboardPage> keyboard; ///< what a gamepad types with
};

} // namespace xg::ui

#include "theme_file.generated.h"
