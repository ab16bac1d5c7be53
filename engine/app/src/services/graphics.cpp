#include "service.h"

#include <xg/render/renderer.h>
#include <xg/runtime/graphics.h>

namespace xg::runtime {
namespace {

/// Each change is checked before it is skipped, so that a replayed tick meets the same errors.
class GraphicsService : public Service<Graphics, GraphicsId, GraphicsService> {
public:
    GraphicsService(PluginSetup& setup, EngineAccess access) : Service(access), renderer(setup.Get<Renderer>()) {}

    static Result<> Attach(PluginSetup&) { return {}; }

    Code ReadSettings(Array<uint8_t>* bytes) const {
        RenderSettings settings;
        XG_TRY(engine.FromOutside("render settings", &settings, [&] { return renderer.Settings(); }));
        return xg_binary_write(DescOf<RenderSettings>(), &settings, {}, bytes);
    }

    Code WriteSettings(Bytes bytes) const {
        RenderSettings settings = renderer.Settings();
        XG_TRY(xg_binary_read(DescOf<RenderSettings>(), &settings, {}, bytes));
        if (settings.antiAliasing > AntiAliasing::Temporal)
            return Fail(Code::InvalidArgument, "{} is not an AntiAliasing", uint32_t(settings.antiAliasing));
        if (!engine.IsReplaying()) renderer.SetSettings(settings);
        return Code::Ok;
    }

    Code SetQuality(Quality quality) const {
        if (quality > Quality::Integrated) return Fail(Code::InvalidArgument, "{} is not a Quality", uint32_t(quality));
        if (!engine.IsReplaying()) renderer.SetQuality(quality);
        return Code::Ok;
    }

    Code ReadBackend(String* name) const {
        return engine.FromOutside("renderer", name, [&] { return String(renderer.Backend()); });
    }

    Result<> SetLayerOpacity(StringView name, float opacity) const {
        const LayerId layer = renderer.FindLayer(name);
        if (layer == LayerId()) return Fail(Code::NotFound, "there is no render layer named \"{}\"", name);
        if (!(opacity >= 0 && opacity <= 1))
            return Fail(Code::InvalidArgument, "an opacity is 0 to 1, not {}", opacity);
        return engine.IsReplaying() ? Result<>() : renderer.SetLayerOpacity(layer, opacity);
    }

private:
    const Renderer& renderer;
};

} // namespace

AddedService AddGraphics(PluginSetup& setup, EngineAccess engine) { return GraphicsService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::GraphicsService;

Code xg_graphics_settings(GraphicsId graphics, Array<uint8_t>* settings) {
    return GraphicsService::With(graphics, [&](const GraphicsService& self) { return self.ReadSettings(settings); });
}

Code xg_graphics_set_settings(GraphicsId graphics, Bytes settings) {
    return GraphicsService::With(graphics, [&](const GraphicsService& self) { return self.WriteSettings(settings); });
}

Code xg_graphics_set_quality(GraphicsId graphics, Quality quality) {
    return GraphicsService::With(graphics, [&](const GraphicsService& self) { return self.SetQuality(quality); });
}

Code xg_graphics_backend(GraphicsId graphics, String* name) {
    return GraphicsService::With(graphics, [&](const GraphicsService& self) { return self.ReadBackend(name); });
}

Code xg_graphics_set_layer_opacity(GraphicsId graphics, StringView layer, float opacity) {
    return GraphicsService::With(graphics,
                                 [&](const GraphicsService& self) { return self.SetLayerOpacity(layer, opacity); });
}
