// What a Canvas has been given. It becomes triangles only when drawn, once the size of the screen is known.
#pragma once

#include "typesetter.h"

#include <base/internal/handles.h>
#include <xg/render/canvas.h>

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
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
    struct Path {
        Range points;
        Color color;
        float width;
        bool isClosed;
    };
    struct Polygon {
        Range points, indices;
        Color color;
    };
    struct Circle {
        Vec2 center;
        float radius, outline;
        Color color;
    };
    struct Shading {
        AssetRef<Shader> shader;
        AssetRef<Texture> extra;
        Vec4 parameters[kCanvasShaderParameters];
    };
    struct EndShading {};
    using Kept = std::shared_ptr<const Marks>;
    using Command = std::variant<CanvasView, Sprites, Triangles, TextBlock, Clip, EndClip, Path, Polygon, Circle,
                                 Shading, EndShading, Kept>;

    std::vector<Command> commands;
    std::vector<Sprite> sprites;
    std::vector<CanvasVertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<Vec2> points;
};

/// What was added between a PushTarget and its PopTarget.
struct Painting {
    AssetRef<Texture> target;
    std::optional<Color> clear; ///< none to draw over what is there
    Marks::Kept marks;
    /// Loaded beforehand, since a target may be drawn only this once.
    std::vector<Handle<const Texture>> pictures;
};

struct CanvasTarget {
    uint32_t width = 0, height = 0;
    Painting base; ///< the latest that cleared it, to draw again on a new device
};

struct Drawing : Marks {
    explicit Drawing(AssetLibraryRef assets) : library(assets), typesetter(assets) {}

    /// Back to the screen's marks, dropping those of the targets that are still open.
    void CloseTargets();

    AssetLibraryRef library;
    Typesetter typesetter;
    bool isLayer = false;

    struct OpenTarget {
        Painting painting;
        Marks outer; ///< what is added to again once this is closed
    };
    std::vector<OpenTarget> openTargets;
    std::map<AssetId, CanvasTarget> targets;
    std::deque<Painting> unpainted; ///< the renderer takes these

    /// The pictures that were measured in this frame and in the one before, so that none is loaded again for each.
    std::unordered_map<AssetId, Handle<const Texture>> measured, measuredBefore;
};

using Drawings = internal::Handles<CanvasId, Drawing>;

/// Null if the world has no canvas.
Drawing* DrawingOf(ecs::WorldId world);

} // namespace xg::render
