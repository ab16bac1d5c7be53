// Takes [b], [color] and [icon] out of a text.
#pragma once

#include <xg/assets/library.h>
#include <xg/assets/texture.h>
#include <xg/math/color.h>

#include <optional>
#include <string>
#include <vector>

namespace xg::render {

/// The lists are in the order of their offsets, which are bytes of `text`.
struct MarkedText {
    struct Tint {
        uint32_t offset;
        std::optional<Color> color; ///< none for the style's own
    };
    struct Icon {
        uint32_t offset;
        AssetRef<Texture> picture;
    };

    std::optional<Color> ColorAt(uint32_t offset) const;
    AssetRef<Texture> IconAt(uint32_t offset) const;

    std::string text;
    /// Where bold starts and stops, in turn.
    std::vector<uint32_t> boldEdges;
    std::vector<Tint> tints;
    std::vector<Icon> icons;
};

/// Any text is valid: what is no tag is shown, and a tag that is left open ends with the text.
MarkedText ParseMarkup(StringView markup);

} // namespace xg::render
