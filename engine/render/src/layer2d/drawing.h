// What a Canvas has been given. It becomes triangles only when drawn, once the size of the screen is known.
#pragma once

#include "typesetter.h"

#include <base/internal/handles.h>
#include <xg/render/canvas.h>

#include <variant>
#include <vector>

namespace xg::render {

/// What has been added, in order.
struct Marks {
    /// Part of one of the lists below.
    struct Range {
        size_t first = 0, count = 0;

        template <class T>
        Span<const T> Of(const std::vector<T>& list) const {
            return Span<const T>(list).Slice(first, count);
        }
    };
    struct Sprites {
        Range sprites;
    };
    struct Triangles {
        Range vertices, indices;
        AssetRef<Texture> texture;
    };
    struct TextBlock {
        std::shared_ptr<const SetText> text;
        Vec2 topLeft;
        float size;
        Color color;
        TextEffects effects;
    };
    struct Clip {
        Vec2 topLeft, size;
    };
    struct EndClip {};
    using Kept = std::shared_ptr<const Marks>;
    using Command = std::variant<CanvasView, Sprites, Triangles, TextBlock, Clip, EndClip, Kept>;

    std::vector<Command> commands;
    std::vector<Sprite> sprites;
    std::vector<CanvasVertex> vertices;
    std::vector<uint32_t> indices;
};

struct Drawing : Marks {
    explicit Drawing(AssetLibraryRef library) : typesetter(library) {}

    Typesetter typesetter;
};

using Drawings = internal::Handles<CanvasId, Drawing>;

} // namespace xg::render
