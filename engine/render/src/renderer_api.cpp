#include "renderer.h"

#include <base/internal/handles.h>
#include <render/internal/local_cameras.h>
#include <render/internal/players_choices.h>
#include <scene/internal/jumps.h>
#include <xg/render/drawn_frame.h>

using namespace xg;
using render::RendererState;
using Renderers = internal::Handles<RendererId, RendererState>;

Code xg_renderer_open(Sized<const RendererDesc> given, RendererId* renderer) {
    return Guard([&]() -> Result<> {
        const RendererDesc desc = given.Read();
        auto state = std::make_unique<RendererState>(desc);
        if (desc.window == WindowId()) XG_TRY(state->Resize(desc.width, desc.height));
        XG_TRY(state->Open(desc.backend));
        *renderer = Renderers::Adopt(std::move(state));
        return {};
    });
}

Code xg_renderer_close(RendererId renderer) {
    XG_TRY(Renderers::With(renderer, [](RendererState& self) { return self.RequireIdle(); }));
    Renderers::Take(renderer);
    return Code::Ok;
}

Code xg_renderer_draw(RendererId renderer, ecs::WorldId world, Sized<const FrameTime> time) {
    return Renderers::With(renderer, [&](RendererState& self) { return self.Draw(renderer, world, time.Read()); });
}

Code xg_renderer_drawn_frame(RendererId renderer, ecs::WorldId world, Sized<DrawnFrame> frame) {
    return Renderers::With(renderer, [&](RendererState& self) {
        DrawnFrame drawn{self.LatestTime().tick, self.LatestTime().seconds, self.IsOffscreen()};
        if (world != ecs::WorldId()) {
            const ecs::World shown(world);
            if (const auto* local = shown.Find<render::LocalCameras>()) drawn.localWorld = local->world;
            if (const auto* jumps = shown.Find<scene::Jumps>()) drawn.jumpCounts = jumps->Counts();
        }
        frame.Write(drawn);
    });
}

Code xg_renderer_screenshot(RendererId renderer, Image* image) {
    return Renderers::With(renderer, [&](RendererState& self) -> Result<> {
        XG_TRY_ASSIGN(*image, self.Screenshot());
        return {};
    });
}

Code xg_renderer_resize(RendererId renderer, uint32_t width, uint32_t height) {
    return Renderers::With(renderer, [&](RendererState& self) { return self.Resize(width, height); });
}

Code xg_renderer_switch_backend(RendererId renderer, StringView backend) {
    return Renderers::With(renderer, [&](RendererState& self) { return self.Switch(backend); });
}

Code xg_renderer_switch_to_next_backend(RendererId renderer) {
    return Renderers::With(renderer, [](RendererState& self) { return self.SwitchToNext(); });
}

gpu::DeviceId xg_renderer_device(RendererId renderer) {
    const RendererState* self = Renderers::Find(renderer);
    return self ? self->DeviceId() : gpu::DeviceId();
}

FrameGraphId xg_renderer_graph(RendererId renderer) {
    const RendererState* self = Renderers::Find(renderer);
    return self ? self->GraphId() : FrameGraphId();
}

Code xg_renderer_settings(RendererId renderer, Sized<RenderSettings> settings) {
    return Renderers::With(renderer, [&](RendererState& self) { settings.Write(self.Settings()); });
}

Code xg_renderer_set_settings(RendererId renderer, Sized<const RenderSettings> settings) {
    // Settings that the caller's headers lack stay as they are.
    return Renderers::With(renderer, [&](RendererState& self) { self.SetSettings(settings.Read(self.Settings())); });
}

Code xg_renderer_set_quality(RendererId renderer, Quality quality) {
    return Renderers::With(renderer, [&](RendererState& self) { self.SetQuality(quality); });
}

Code xg_renderer_set_vsync(RendererId renderer, bool vsync) {
    return Renderers::With(renderer, [&](RendererState& self) { self.SetVsync(vsync); });
}

Code xg_renderer_set_scale(RendererId renderer, float scale) {
    return Renderers::With(renderer, [&](RendererState& self) { self.SetScale(scale); });
}

void internal::OverrideAntiAliasing(RendererId renderer, std::optional<AntiAliasing> method) {
    if (RendererState* self = Renderers::Find(renderer)) self->OverrideAntiAliasing(method);
}

bool xg_renderer_wait_for_frame(RendererId renderer, double seconds) {
    const RendererState* self = Renderers::Find(renderer);
    return !self || self->WaitForFrame(seconds);
}

Code xg_renderer_statistics(RendererId renderer, Sized<RenderStatistics> statistics) {
    return Renderers::With(renderer, [&](RendererState& self) { statistics.Write(self.Statistics()); });
}

Code xg_renderer_time_passes(RendererId renderer, bool on) {
    return Renderers::With(renderer, [&](RendererState& self) { self.TimePasses(on); });
}

Code xg_renderer_pass_times(RendererId renderer, Span<const gpu::PassTime>* times) {
    return Renderers::With(renderer, [&](RendererState& self) { *times = self.MeanPassTimes(); });
}

Code xg_renderer_add_layer(RendererId renderer, Sized<const LayerDesc> desc, const LayerTable* table, LayerId* layer) {
    const Result<> ready = Check(Renderers::With(renderer, [](RendererState& self) { return self.RequireIdle(); }));
    if (!ready) {
        if (table->destroy) table->destroy(table->self);
        return ready.GetError();
    }
    return Renderers::With(renderer, [&](RendererState& self) -> Result<> {
        XG_TRY_ASSIGN(*layer, self.Layers().Add(desc.Read(), *table));
        return {};
    });
}

Code xg_renderer_remove_layer(RendererId renderer, LayerId layer) {
    return Renderers::With(renderer, [&](RendererState& self) -> Result<> {
        XG_TRY(self.RequireIdle());
        return self.Layers().Remove(layer);
    });
}

LayerId xg_renderer_find_layer(RendererId renderer, StringView name) {
    RendererState* self = Renderers::Find(renderer);
    return self ? self->Layers().Find(name) : LayerId();
}

Code xg_renderer_set_layer_opacity(RendererId renderer, LayerId layer, float opacity) {
    return Renderers::With(renderer, [&](RendererState& self) { return self.Layers().SetOpacity(layer, opacity); });
}

gpu::TextureId xg_renderer_texture(RendererId renderer, AssetId texture) {
    gpu::TextureId id{};
    Renderers::With(renderer, [&](RendererState& self) { id = self.DeviceTextureOf(texture); });
    return id;
}
