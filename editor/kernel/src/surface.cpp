#include "surface.h"

#include <editor_shaders.generated.h>

namespace xg::editor {

Result<> Surface::Open(const gpu::DeviceDesc& desc) {
    device = {}; // a window can have only one device, so the old one closes first
    XG_TRY_ASSIGN(device, gpu::Device::Open(desc));
    config = desc;
    config.backend = backend = device.Backend();
    target = {};
    textures.clear();
    const gpu::VertexBufferLayout buffers[] = {{sizeof(UiVertex)}};
    const gpu::VertexAttribute attributes[] = {{0, gpu::VertexFormat::Float2, offsetof(UiVertex, position)},
                                               {1, gpu::VertexFormat::Float2, offsetof(UiVertex, uv)},
                                               {2, gpu::VertexFormat::Unorm8x4, offsetof(UiVertex, color)}};
    XG_TRY_ASSIGN(pipeline, device.CreatePipeline({.vertexShader = shaders::UiVert(),
                                                   .fragmentShader = shaders::UiFrag(),
                                                   .vertexBuffers = buffers,
                                                   .attributes = attributes,
                                                   .targets = {{gpu::Format::Rgba8}},
                                                   .blend = gpu::Blend::Alpha,
                                                   .name = "editor"}));
    return {};
}

void Surface::Set(const UiList& list) {
    hasList = true;
    origin = list.origin;
    vertices.assign(list.vertices.begin(), list.vertices.end());
    indices.assign(list.indices.begin(), list.indices.end());
    commands.assign(list.commands.begin(), list.commands.end());
}

Result<> Surface::Upload(uint32_t id, const Picture& picture) {
    DeviceImage& texture = textures[id];
    const Image& image = picture.image;
    if (texture.version == picture.version) return {};
    if (texture.width == image.width && texture.height == image.height) {
        device.Update(texture.id, {}, image.rgba);
    } else {
        device.Destroy(std::exchange(texture, {}).id);
        XG_TRY_ASSIGN(texture.id,
                      device.CreateTexture({.width = image.width, .height = image.height, .data = image.rgba}));
    }
    texture = {texture.id, image.width, image.height, picture.version};
    return {};
}

Result<> Surface::Draw(const Pictures& pictures, uint32_t width, uint32_t height) {
    if (target.width != width || target.height != height) {
        device.Destroy(std::exchange(target, {}).id);
        XG_TRY_ASSIGN(const gpu::TextureId made,
                      device.CreateTexture({.width = width, .height = height, .renderTarget = true}));
        target = {made, width, height};
    }
    for (const UiCommand& command : commands)
        if (const Picture* picture = pictures.Find(command.picture)) XG_TRY(Upload(command.picture, *picture));

    device.Transition(target.id, gpu::TextureState::RenderTarget);
    device.BeginPass({.colors = {{target.id, gpu::Load::Clear, {0.08f, 0.085f, 0.095f, 1}}}, .name = "editor"});
    if (!indices.empty()) {
        device.BindPipeline(pipeline);
        device.SetUniforms(0, Vec4{origin.x, origin.y, float(width), float(height)});
        device.BindVertices(0, device.Transient(AsBytes(vertices)));
        device.BindIndices(device.Transient(AsBytes(indices)), gpu::IndexType::Uint16);
    }
    const gpu::SamplerId sampler = device.GetSampler({.wrapU = gpu::Wrap::Clamp, .wrapV = gpu::Wrap::Clamp});
    for (const UiCommand& command : commands) {
        const Vec2 from = Max(Vec2{command.clip.x, command.clip.y} - origin, Vec2());
        const Vec2 size = Min(Vec2{command.clip.z, command.clip.w} - origin, Vec2{float(width), float(height)}) - from;
        if (size.x < 1 || size.y < 1 || command.indexCount == 0 || !pictures.Find(command.picture)) continue;
        device.SetScissor({int32_t(from.x), int32_t(from.y), uint32_t(size.x), uint32_t(size.y)});
        device.BindTexture(0, textures[command.picture].id, sampler);
        device.DrawIndexed(
            {.count = command.indexCount, .first = command.firstIndex, .baseVertex = int32_t(command.baseVertex)});
    }
    device.EndPass();
    return device.EndFrame(target.id);
}

Result<> Surface::Present(const Pictures& pictures, uint32_t width, uint32_t height) {
    if (!std::exchange(hasList, false) || width == 0 || height == 0) return {};
    Result<> drawn = Draw(pictures, width, height);
    if (!device.IsLost()) return drawn;
    XG_TRY(Open(config));
    return Draw(pictures, width, height);
}

Result<Image> Surface::Screenshot() const {
    XG_TRY_ASSIGN(Array<uint8_t> pixels, device.Read(target.id));
    return Image{target.width, target.height, std::move(pixels)};
}

} // namespace xg::editor
