#include "lighting/view_effects.h"

#include "frame/scene_view.h"
#include "lighting/ambient_occlusion.h"
#include "lighting/indirect_lighting.h"

#include <algorithm>

namespace xg::render {

void ViewEffects::AddPasses(const SceneFrame& scene, FrameGraphRef graph, const Lens& lens, uint32_t width,
                            uint32_t height, ViewLights& lights) {
    LightingUniforms uniforms;
    std::ranges::copy(lights.CascadeBlendStarts(), uniforms.cascadeBlendStarts);
    const Frustum camera = Frustum::FromMatrix(lens.Projection() * lens.view);
    pointShadowMaps = pointShadows.AddPasses(scene, graph, camera, lights, uniforms);
    const AmbientOcclusion& shade = scene.ambientOcclusion;
    occlusion = {};
    if (scene.settings.ambientOcclusion && scene.drawsSolids && shade.strength > 0 && shade.radius > 0)
        occlusion = AddAmbientOcclusion(scene.toolkit, graph, shade, lens, width, height, uniforms);
    if (scene.indirect) scene.indirect->Describe(uniforms);
    uniformRange = scene.toolkit.device.Transient(BytesOf(uniforms));
}

void ViewEffects::Bind(const SceneFrame& scene, const PassContext& pass) const {
    const Toolkit& toolkit = scene.toolkit;
    const gpu::DeviceRef device = pass.device;
    const auto textureOr = [&](GraphTexture texture, const HeldTexture& none) {
        return texture != GraphTexture() ? pass.Texture(texture) : none.Get();
    };
    const gpu::BufferId probes = scene.indirect ? scene.indirect->ProbeBuffer() : gpu::BufferId();
    const gpu::TextureId cubes = scene.indirect ? scene.indirect->Cubes() : gpu::TextureId();
    device.BindUniforms(kLightingUniforms, uniformRange);
    device.BindStorage(kProbeStorage, {probes != gpu::BufferId() ? probes : toolkit.noStorage.Get()});
    device.BindTexture(kAmbientOcclusionTexture, textureOr(occlusion, toolkit.white), toolkit.clampSampler);
    device.BindTexture(kPointShadowTexture, textureOr(pointShadowMaps, toolkit.noShadows), toolkit.shadowSampler);
    device.BindTexture(kReflectionTexture, cubes != gpu::TextureId() ? cubes : toolkit.noCubes.Get(),
                       toolkit.clampSampler);
}

} // namespace xg::render
