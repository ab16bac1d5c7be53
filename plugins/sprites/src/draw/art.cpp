#include "art.h"

#include <xg/base/log.h>
#include <xg/ecs/world.h>

namespace xg::sprites {
namespace {

/// Small pictures share a page, so that they also share a draw.
constexpr uint32_t kPageSize = 2048, kLargestShared = 256, kPageMips = 5;

std::vector<uint8_t> Premultiplied(Bytes straight) {
    std::vector<uint8_t> texels(straight.begin(), straight.end());
    for (size_t at = 0; at < texels.size(); at += 4)
        for (size_t channel = at; channel < at + 3; ++channel)
            texels[channel] = static_cast<uint8_t>((texels[channel] * texels[at + 3] + 127) / 255);
    return texels;
}

/// Each texel is the average of exactly the four under it, which the shader relies on to keep regions apart.
std::vector<uint8_t> Halved(const std::vector<uint8_t>& texels, size_t width, size_t height) {
    std::vector<uint8_t> half((width / 2) * (height / 2) * 4);
    uint8_t* out = half.data();
    for (size_t y = 0; y + 1 < height; y += 2) {
        const uint8_t* above = &texels[y * width * 4];
        const uint8_t* below = above + width * 4;
        for (size_t x = 0; x + 1 < width; x += 2)
            for (size_t at = x * 4; at < x * 4 + 4; ++at)
                *out++ = static_cast<uint8_t>((above[at] + above[at + 4] + below[at] + below[at + 4] + 2) / 4);
    }
    return half;
}

} // namespace

Page::Page(gpu::DeviceRef owner, gpu::TextureId made, uint32_t width, uint32_t height)
    : device(owner), texture(made), shelves(width, height, 1U << (kPageMips - 1)) {}

void Art::BeginFrame(const LayerFrame& frame, bool waitsForAssets) {
    device = frame.device;
    graph = frame.graph;
    renderer = RendererRef(frame.renderer);
    library = AssetLibraryRef(ecs::World(frame.world).Get<AssetLibrary>().Id());
    waits = waitsForAssets;
    ++frameNumber;
    targets.clear();
    const auto isUnused = [this](const auto& entry) { return entry.second.lastFrame + kFramesKept < frameNumber; };
    std::erase_if(pictures, isUnused);
    std::erase_if(sheets, isUnused);
    std::erase_if(surfaces, isUnused);
}

template <class T>
Handle<const T> Art::Ask(AssetRef<T> name) const {
    Handle<const T> handle = library.Request(name);
    if (waits) (void)handle.Wait(); // a failure is logged, and has a placeholder
    return handle;
}

std::shared_ptr<Page> Art::MakePage(uint32_t width, uint32_t height, uint32_t mips, StringView name) const {
    const Result<gpu::TextureId> texture = device.CreateTexture(
        {.format = gpu::Format::Rgba8, .width = width, .height = height, .mips = mips, .name = name});
    if (texture) return std::make_shared<Page>(device, *texture, width, height);
    if (!device.IsLost()) LogError("{} is not drawn: {}", name, texture.Message());
    return nullptr;
}

Art::UploadedPicture Art::Upload(const Texture& texture, StringView name) {
    UploadedPicture picture;
    if (texture.pixels.size() < texture.MipSize(0)) {
        LogError("{} is not drawn: it was exported for 3D materials only; name it in a scene or a script", name);
        return picture;
    }
    if (Max(texture.width, texture.height) > kLargestShared) {
        picture.lastMip = gpu::FullMipCount(Min(texture.width, texture.height), 1) - 1;
        picture.page = MakePage(texture.width, texture.height, picture.lastMip + 1, name);
        picture.place = {0, 0, uint16_t(texture.width), uint16_t(texture.height)};
    } else {
        picture.lastMip = kPageMips - 1;
        picture.page = openPage.lock();
        std::optional<PixelRect> place;
        if (picture.page) place = picture.page->shelves.Place(texture.width, texture.height);
        if (!place) {
            picture.page = MakePage(kPageSize, kPageSize, kPageMips, "sprites");
            openPage = picture.page;
            if (picture.page) place = picture.page->shelves.Place(texture.width, texture.height);
        }
        picture.place = place.value_or(PixelRect());
    }
    if (!picture.page) return picture;

    picture.texture = picture.page->texture;
    std::vector<uint8_t> texels = Premultiplied(texture.Mip(0));
    for (uint32_t mip = 0; mip <= picture.lastMip && !texels.empty(); ++mip) {
        const uint32_t width = texture.width >> mip, height = texture.height >> mip;
        const uint32_t x = picture.place.x, y = picture.place.y;
        device.Update(picture.texture, {x >> mip, y >> mip, width, height, mip}, texels);
        texels = Halved(texels, width, height);
    }
    return picture;
}

Picture Art::DescribeTarget(AssetRef<Texture> name) {
    const gpu::TextureId texture = renderer.DeviceTexture(name);
    const Result<gpu::TextureDesc> desc = device.Describe(texture);
    if (!desc) return {};
    if (desc->renderTarget) targets.push_back(graph.Import(name.Name(), texture));
    return {texture, {0, 0, uint16_t(desc->width), uint16_t(desc->height)}, 0, true};
}

const Picture& Art::PictureOf(AssetRef<Texture> name) {
    auto& entry = pictures[name.id];
    if (std::exchange(entry.lastFrame, frameNumber) == frameNumber) return entry.made;
    if (!name) {
        constexpr uint8_t kWhite[] = {255, 255, 255, 255};
        if (!entry.made.page) entry.made = Upload({.width = 1, .height = 1, .pixels = kWhite}, "white");
        return entry.made;
    }
    if (!entry.source && name.Name().StartsWith("target:")) {
        entry.made = {DescribeTarget(name)};
        return entry.made;
    }
    if (!entry.source) entry.source = Ask(name);
    const ResourceStatus status = entry.source.Status();
    const Texture* texture = entry.source.Get();
    if (!texture || status.state == ResourceState::Loading) return entry.made;
    // One more than the asset's, so that a placeholder is uploaded too.
    if (std::exchange(entry.version, status.version + 1) != status.version + 1)
        entry.made = Upload(*texture, name.Name());
    return entry.made;
}

const SheetArt& Art::SheetOf(AssetRef<SpriteSheet> name) {
    auto& entry = sheets[name.id];
    if (std::exchange(entry.lastFrame, frameNumber) == frameNumber) return entry.made;
    if (!entry.source) entry.source = Ask(name);
    const uint32_t version = entry.source.Version();
    const SpriteSheet* sheet = entry.source.Get();
    if (std::exchange(entry.version, version) == version && sheet == entry.made.sheet) return entry.made;
    entry.made = {sheet};
    for (uint32_t index = 0; sheet && index < sheet->frames.size(); ++index)
        entry.made.framesByName.emplace(sheet->frames[index].name.View(), index);
    return entry.made;
}

const Surface* Art::SurfaceOf(AssetRef<Material> name) {
    if (!name) return nullptr;
    auto& entry = surfaces[name.id];
    LoadedSurface& surface = entry.made;
    if (std::exchange(entry.lastFrame, frameNumber) == frameNumber) return &surface;
    if (!entry.source) entry.source = Ask(name);
    surface = {};
    if (entry.source.IsReady()) surface.material = *entry.source;
    const AssetRef<Texture> map = surface.material.baseColorMap.texture;
    surface.baseColorMap = map.Name().StartsWith("target:") ? DescribeTarget(map).texture : renderer.DeviceTexture(map);
    if (surface.material.shader) surface.heldShader = Ask(surface.material.shader);
    if (surface.heldShader && surface.heldShader.IsReady()) {
        surface.shader = surface.material.shader.id;
        surface.shaderVersion = surface.heldShader.Version();
        surface.shaderCode = surface.heldShader->code;
    }
    return &surface;
}

} // namespace xg::sprites
