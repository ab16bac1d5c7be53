// Draws the viewport's picture and thumbnails, offscreen.
#pragma once

#include "pictures.h"
#include "scene_view.h"

#include <xg/assets/library.h>
#include <xg/render/renderer.h>

namespace xg::editor {

XG_STRUCT() class Painter {
public:
    static constexpr uint32_t kThumbnailSize = 96;

    Painter(Session& open, SceneView& shown, Pictures& store) : session(open), view(shown), pictures(store) {}
    Result<> Open(const RendererDesc& desc);
    /// Lets go of the world, which is about to be destroyed.
    void Release() const { (void)renderer.Draw(); }

    XG_METHOD() uint32_t ViewPicture() const { return viewPicture; }
    /// Zero until it has been drawn, and for a file that has none. Ask in each frame that shows it.
    XG_METHOD() uint32_t Thumbnail(const FileView& file);

    /// Draws the viewport if it has changed, and one thumbnail. True while there is more to come.
    Result<bool> Paint();

private:
    struct Thumb {
        uint32_t picture = 0;
        int64_t modified = -1;
        uint64_t checkedAt = UINT64_MAX;
    };

    Result<> PaintView();
    bool IsImported(const FileView& file);
    Result<Image> PaintThumbnail(const FileView& file);

    Session& session;
    SceneView& view;
    Pictures& pictures;
    RendererDesc thumbnailDesc;
    Renderer renderer, thumbnailRenderer;
    uint32_t viewPicture = pictures.Add();
    uint64_t frames = 0;
    bool isViewStale = false;
    double paintedAt = 0;
    std::map<std::string, Thumb> thumbs;
    std::optional<FileView> wanted;
    Handle<const Model> importing;
};

} // namespace xg::editor

#include "painter.generated.h"
