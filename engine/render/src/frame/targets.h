// The formats that the engine's passes draw into.
#pragma once

#include <xg/render/device_types.h>
#include <xg/render/settings.h>

namespace xg::render {

inline constexpr gpu::Format kShadowFormat = gpu::Format::Depth16, kSceneDepthFormat = gpu::Format::Depth32F;
inline constexpr gpu::TargetLayout kScreenTargets{{gpu::Format::Rgba8Srgb}};
inline constexpr gpu::TargetLayout kLightTargets{{gpu::Format::Rgba16F}};
inline constexpr gpu::TargetLayout kNormalsTargets{{gpu::Format::Rgba16F}, kSceneDepthFormat};

constexpr gpu::TargetLayout SceneTargets(const RenderSettings& settings) {
    return {{gpu::Format::Rgba16F}, kSceneDepthFormat, settings.antiAliasing == AntiAliasing::Msaa ? 4U : 1U};
}

} // namespace xg::render
