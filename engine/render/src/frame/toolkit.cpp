#include "frame/toolkit.h"

namespace xg::render {

Toolkit::Toolkit(gpu::DeviceRef owner)
    : device(owner), pipelines(owner),
      clampSampler(owner.GetSampler({.wrapU = gpu::Wrap::Clamp, .wrapV = gpu::Wrap::Clamp})),
      texelSampler(owner.GetSampler(
          {gpu::Filter::Nearest, gpu::Filter::Nearest, gpu::Filter::Nearest, gpu::Wrap::Clamp, gpu::Wrap::Clamp})),
      shadowSampler(owner.GetSampler({.mipFilter = gpu::Filter::Nearest,
                                      .wrapU = gpu::Wrap::Clamp,
                                      .wrapV = gpu::Wrap::Clamp,
                                      .maxLod = 0,
                                      .compare = gpu::Compare::LessEqual})),
      reflectance(MakeReflectanceTable(owner)) {
    constexpr uint8_t kWhite[] = {255, 255, 255, 255}, kZeros[256] = {};
    white = MakeTexture(device, {.format = gpu::Format::Rgba8Srgb, .data = kWhite, .name = "white"});
    noCubes = MakeTexture(device, {.kind = gpu::TextureKind::CubeArray, .layers = 6, .name = "no reflection probes"});
    noStorage = MakeBuffer(device, gpu::BufferUsage::Storage, kZeros, "unused");
    noShadows = MakeTexture(
        device,
        {.format = gpu::Format::Depth16, .kind = gpu::TextureKind::Array, .renderTarget = true, .name = "no shadows"});
    if (noShadows) ClearForReading(device, {.depth = {noShadows.Get()}, .name = "clear"});
}

} // namespace xg::render
