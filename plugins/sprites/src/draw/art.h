// The pictures, sheets and materials that one layer draws with.
#pragma once

#include "../shelves.h"

#include <xg/assets/library.h>
#include <xg/assets/material.h>
#include <xg/render/drawn_frame.h>

#include <memory>
#include <string_view>
#include <unordered_map>

namespace xg::sprites {

/// How many frames something stays on the GPU after it was last drawn.
inline constexpr uint64_t kFramesKept = 600;

/// A device texture that holds one large picture, or many small ones. Its texels are sRGB times alpha.
struct Page {
    Page(gpu::DeviceRef owner, gpu::TextureId made, uint32_t width, uint32_t height);
    ~Page() { device.Destroy(texture); }
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;

    gpu::DeviceRef device;
    gpu::TextureId texture{};
    Shelves shelves;
};

struct Picture {
    gpu::TextureId texture{}; ///< null while it loads
    PixelRect place;          ///< in that texture
    uint32_t lastMip = 0;
    bool isTarget = false; ///< a camera draws it, in linear light

    /// The same region in the texture, cut to the picture.
    PixelRect Locate(PixelRect region) const {
        const int x = Min<int>(region.x, place.width - 1), y = Min<int>(region.y, place.height - 1);
        return {uint16_t(place.x + x), uint16_t(place.y + y), uint16_t(Min<int>(region.width, place.width - x)),
                uint16_t(Min<int>(region.height, place.height - y))};
    }
};

struct SheetArt {
    const SpriteSheet* sheet = nullptr;
    std::unordered_map<std::string_view, uint32_t> framesByName;
};

struct Surface {
    Material material;
    gpu::TextureId baseColorMap{};
    AssetId shader{}; ///< none for the engine's
    uint32_t shaderVersion = 0;
    Bytes shaderCode;
};

/// What it gives lasts until the next BeginFrame.
class Art {
public:
    void BeginFrame(const LayerFrame& frame, bool waitsForAssets);

    /// No name gives one white pixel.
    const Picture& PictureOf(AssetRef<Texture> name);
    const SheetArt& SheetOf(AssetRef<SpriteSheet> name);
    /// Null for no name.
    const Surface* SurfaceOf(AssetRef<Material> name);
    /// The cameras' targets that this frame has asked for.
    Span<const GraphTexture> Targets() const { return targets; }

private:
    template <class T, class Made>
    struct Entry {
        Handle<const T> source;
        Made made;
        uint32_t version = 0;
        uint64_t lastFrame = 0;
    };
    struct UploadedPicture : Picture {
        std::shared_ptr<Page> page;
    };
    struct LoadedSurface : Surface {
        Handle<const Shader> heldShader;
    };

    template <class T>
    Handle<const T> Ask(AssetRef<T> name) const;
    UploadedPicture Upload(const Texture& texture, StringView name);
    std::shared_ptr<Page> MakePage(uint32_t width, uint32_t height, uint32_t mips, StringView name) const;
    Picture DescribeTarget(AssetRef<Texture> name);

    gpu::DeviceRef device;
    FrameGraphRef graph;
    RendererRef renderer;
    AssetLibraryRef library;
    bool waits = false;
    uint64_t frameNumber = 0;
    std::weak_ptr<Page> openPage;
    std::vector<GraphTexture> targets;
    std::unordered_map<AssetId, Entry<Texture, UploadedPicture>> pictures;
    std::unordered_map<AssetId, Entry<SpriteSheet, SheetArt>> sheets;
    std::unordered_map<AssetId, Entry<Material, LoadedSurface>> surfaces;
};

} // namespace xg::sprites
