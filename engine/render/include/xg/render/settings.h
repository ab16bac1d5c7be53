#pragma once

#include <xg/base/core.h>

namespace xg {

XG_ENUM() enum class Quality : uint8_t {
    Auto, ///< by the kind of GPU and its memory; on a software driver, Low in a window and Medium offscreen
    Low,
    Medium,
    High,
    Integrated, ///< between Low and Medium, for a GPU that shares the system's memory
};

XG_ENUM() enum class AntiAliasing : uint8_t {
    None,
    Fxaa,
    Msaa,
    Temporal, ///< gathers detail over frames, and so also scales a smaller scene up sharply
};

/// What a Quality stands for. Values out of range are clamped.
XG_STRUCT() struct RenderSettings {
    /// The scene is drawn at most this many pixels high, and scaled up. Screen layers keep the full size.
    XG_FIELD(range=(16, 16384)) uint32_t maxSceneHeight = 16384;
    XG_FIELD() AntiAliasing antiAliasing = AntiAliasing::Msaa;
    XG_FIELD() bool bloom = true;
    XG_FIELD(range=(64, 8192)) uint32_t shadowMapSize = 2048;
    XG_FIELD(range=(0, 4)) uint32_t shadowCascades = 4;
    XG_FIELD(range=(0, 8)) uint32_t spotShadows = 4; ///< for the spot lights nearest the camera
    XG_FIELD() bool softShadows = true;
    XG_FIELD(range=(1, 16)) uint32_t anisotropy = 8;
    XG_FIELD() float lodError = 1; ///< how many pixels a simpler mesh may stray by; zero always draws full detail
    /// Leaves out what solid meshes hide, from cameras and from lights. The picture is the same without it.
    XG_FIELD() alignas(8) bool occlusionCulling = true;
    /// For the point lights nearest the camera. Each is drawn again only when something within its range changes.
    XG_FIELD(range=(0, 32)) uint32_t pointShadows = 16;
    XG_FIELD() bool ambientOcclusion = true;
    XG_FIELD() bool dithering = true; ///< hides bands in smooth shading, where the camera maps tones

    static constexpr RenderSettings For(Quality quality) {
        if (quality == Quality::Low)
            return {720, AntiAliasing::None, false, 1024, 1, 0, false, 1, 2, true, 0, false, false};
        if (quality == Quality::Integrated)
            return {1080, AntiAliasing::Fxaa, false, 1024, 2, 1, false, 2, 1.5f, true, 4, false};
        if (quality == Quality::Medium) return {16384, AntiAliasing::Fxaa, true, 1024, 3, 2, true, 1, 1};
        return {};
    }
};

} // namespace xg

#include <xg/render/settings.generated.h>
