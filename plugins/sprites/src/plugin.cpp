#include "draw/layers.h"
#include "framing.h"
#include "sheets/sheets.h"
#include "simulation.h"
#include "sprite_methods.h"

#include <xg/assets/recognizer.h>
#include <xg/ecs/system.h>
#include <xg/render/pixel_art.h>
#include <xg/runtime/module_access.h>
#include <xg/runtime/plugin_local.h>

#include <optional>

namespace xg::sprites {
namespace {

void DrawOutlines2D(const OverlayFrame& frame) {
    const auto outline = [&](Vec2 min, Vec2 max, Color color, const Mat4& place) {
        frame.lines->Outline(Box{{min.x, min.y, 0}, {max.x, max.y, 0}}, color, place);
    };
    frame.ForEach<Camera2D>([&](const Camera2D& camera, const Mat4& place) {
        const Vec2 half = camera.size / (2 * camera.zoom);
        outline(-half, half, {0.4f, 0.7f, 1}, place);
        outline(camera.limitMin, camera.limitMax, {1, 0.8f, 0.2f}, {});
    });
    frame.ForEach<Light2D>([&](const Light2D& light, const Mat4& place) {
        DrawRing(*frame.lines, {}, place.Position(), kRight * light.radius, kUp * light.radius, light.color);
    });
    frame.ForEach<ShadowCaster2D>([&](const ShadowCaster2D& caster, const Mat4& place) {
        constexpr Color kViolet{0.6f, 0.3f, 1};
        const Span<const Vec2> points = ecs::World(frame.world).Get<Pools>().Read(caster.points);
        if (points.empty()) outline(caster.offset - caster.size / 2, caster.offset + caster.size / 2, kViolet, place);
        const auto point = [&](size_t index) {
            const Vec2 local = points[index % points.size()] + caster.offset;
            return TransformPoint(place, {local.x, local.y, 0});
        };
        for (size_t index = 0; index < points.size(); ++index)
            frame.lines->Line(point(index), point(index + 1), kViolet);
    });
}

/// Warns of frames and clips that a sheet lacks. Sheets that do not load are reported elsewhere.
void CheckSprites(ecs::World& world, FunctionRef<void(StringView)> warn) {
    ecs::Entities(world.Id()).ForEach([&](const SpriteRenderer& sprite, const SpriteAnimator* animator) {
        if (!sprite.sheet) return;
        const Result<Handle<const SpriteSheet>> loaded = world.Get<AssetLibrary>().Load(sprite.sheet);
        if (!loaded) return;
        const SpriteSheet& sheet = **loaded;
        const Pools& pools = world.Get<Pools>();
        if (!sprite.frameName.empty() && !sheet.FindFrame(pools.Read(sprite.frameName)))
            warn(Format("{} has no frame '{}'", sprite.sheet.Name(), pools.Read(sprite.frameName)));
        if (sprite.frame >= sheet.frames.size()) warn(Format("{} has no frame {}", sprite.sheet.Name(), sprite.frame));
        if (animator && !sheet.FindClip(pools.Read(animator->clip)))
            warn(Format("{} has no clip '{}'; it has {}", sprite.sheet.Name(), pools.Read(animator->clip),
                        ClipNames(sheet)));
    });
}

class SpritesPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.ReadSettings("pixelArt", isPixelArt));
        XG_TRY((declare.AddTypes<SpriteRenderer, NineSlice, Parallax, Sprite3D, SpriteAnimator, SpriteEvent>()));
        XG_TRY((declare.AddTypes<Camera2D, Light2D, AmbientLight2D, ShadowCaster2D, ParticleEmitter2D>()));
        XG_TRY((declare.AddSystems<SpriteMethods, Cameras2D>()));
        XG_TRY(declare.AddLayer(kFlatLayer, NewFlatLayer));
        XG_TRY(declare.AddLayer(kDeepLayer, NewDeepLayer));
        XG_TRY(declare.AddOverlay({.name = "2D", .tooltip = "2D cameras, lights and shadow casters"}, DrawOutlines2D));
        XG_TRY(declare.AddSceneCheck(CheckSprites));
        return DeclareSheets(declare);
    }

    Result<> Create(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        const EngineId engine = setup.GetEngine().Id();
        world.Get<PixelArt>().isOn = isPixelArt;
        world.Get<AssetViewers>().Add<SpriteSheet>(ShowSheet);
        XG_TRY(setup.Share(cameras.emplace(world.Id())));
        XG_TRY(ShareWithLocal(setup, localCameras.emplace(world.Id(), engine)));
        XG_TRY(OnLocal(setup, LocalMoment::AfterUpdate, [engine] {
            ecs::World local(xg_local_world(engine));
            const Simulation simulation(engine);
            MoveCameras(local, &simulation, local.Get<ecs::DeltaTime>().seconds);
        }));
        XG_TRY(
            setup.AddStep({.name = "sprite clips", .phase = Phase::Animate},
                          [this, &world, engine](const Step& step) { return Animate(world, Engine(engine), step); }));
        // After all that moves things, and before world transforms are derived.
        XG_TRY(setup.AddStep({.name = "2d cameras", .phase = Phase::Send},
                             [&world](const Step& step) { MoveCameras(world, nullptr, step.scaledSeconds); }));
        return setup.AddStep({.name = "2d particles", .phase = Phase::Present},
                             [&world](const Step& step) { AgeEmitters(world, step.scaledSeconds); });
    }

private:
    static Result<> DeclareSheets(Declarations& declare) {
        XG_TRY((declare.AddAssetKind<SpriteSheet, SheetCodec>({.name = "sprite sheet"})));
        XG_TRY(declare.AddImporter<SpriteSheet>({.name = "sprites", .extensions = ".sprites.json"}, &ImportSheetFile));
        XG_TRY(declare.AddImporter<SpriteSheet>({.name = "Aseprite", .extensions = ".aseprite.json"}, &ImportAseprite));
        const PluginFile schema{.key = "sprites", .type = DescOf<SheetFile>()};
        XG_TRY(xg_declare_file(declare.Id(), &schema));
        FileChecker checker([catalog = declare.Id()](const FileCheck* check) {
            return Guard([&] { return CheckSheets(*check, catalog); });
        });
        XG_TRY(xg_declare_file_checker(declare.Id(), &checker));
        return AddRecognizer(PluginCatalog(declare.Id()).AssetKinds(), "Aseprite", ".json", IsAsepriteJson);
    }

    /// The events are sent on the Main domain, so that they belong to this tick and are no input to a later one.
    Result<> Animate(ecs::World& world, const Engine& engine, const Step& step) {
        events.clear();
        AnimateSprites(world, step.scaledSeconds, events);
        if (events.empty()) return {};
        const ScriptEngine scripts = engine.Scripts();
        return Check(xg_script_run(scripts.Id(), ScriptId::Root, "sending a SpriteEvent", [&] {
            for (const SpriteEvent& event : events) scripts.SendToAll(event);
            return Code::Ok;
        }));
    }

    bool isPixelArt = false;
    std::optional<Cameras2D> cameras, localCameras;
    std::vector<SpriteEvent> events;
};

} // namespace
} // namespace xg::sprites

XG_PLUGIN(sprites, xg::sprites::SpritesPlugin)
