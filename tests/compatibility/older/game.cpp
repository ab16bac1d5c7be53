// A game that older_test.cpp compiles against headers from which it has cut fields.
#include <xg/ecs.h>
#include <xg/render/components.h>
#include <xg/render/renderer.h>
#include <xg/runtime/engine.h>

namespace older {

/// Makes a Sky, and brightens a copy of it in each tick.
class Weather : public xg::ScriptModule {
public:
    xg::Result<> Init(xg::ScriptEngine*) override {
        entities = GetSystem<xg::ecs::Entities>();
        const xg::RunOptions options = GetSystem<xg::Engine>()->Options();
        entities->Create(xg::Sky{.intensity = static_cast<float>(options.seed), .lighting = options.net.link.loss});
        return {};
    }

    void Update(float) override {
        entities->ForEach([](xg::Sky& sky) {
            xg::Sky brighter = sky;
            brighter.intensity += 1;
            sky = brighter;
        });
    }

private:
    xg::ecs::Entities* entities = nullptr;
};

/// Follows a value with bytes that show when the engine reads or writes past it.
template <class T>
struct Fenced {
    explicit Fenced(T given = {}) : value(std::move(given)) {
        for (uint8_t& byte : fence) byte = 0xA5;
    }

    bool IsIntact() const {
        for (const uint8_t byte : fence)
            if (byte != 0xA5) return false;
        return true;
    }

    T value;
    uint8_t fence[512];
};

} // namespace older

void XgForEachGameType(xg::FunctionRef<void(const xg::TypeInfo*)>) {}

XG_GAME(older::Weather)

XG_EXPORT xg::Code older_create_engine(xg::EngineId* engine) {
    const older::Fenced<xg::ProjectConfig> config({.name = "Older", .tickRate = 30, .modules = {{"older::Weather"}}});
    const older::Fenced<xg::EngineDesc> desc(
        {.config = &config.value,
         .game = &kXgGame,
         .options = {.renderer = "none", .headless = true, .seed = 5, .net = {.name = "Ann"}}});
    return xg_engine_create(&desc.value, engine);
}

XG_EXPORT xg::Code older_open_renderer(xg::RendererId* renderer) {
    const older::Fenced<xg::RendererDesc> desc({.backend = "none"});
    return xg_renderer_open(&desc.value, renderer);
}

/// Doubles the size of the shadow map. False if the engine wrote past the settings that this library knows.
XG_EXPORT bool older_sharpen_shadows(xg::RendererId renderer) {
    older::Fenced<xg::RenderSettings> settings;
    xg_renderer_settings(renderer, &settings.value);
    settings.value.shadowMapSize *= 2;
    xg_renderer_set_settings(renderer, &settings.value);
    return settings.IsIntact();
}

XG_EXPORT const xg::TypeInfo* older_sky_type() { return &xg::TypeOf<xg::Sky>(); }
