#include "asset_files.h"
#include "run_options.h"

#include <xg/assets/recognizer.h>
#include <xg/base/log.h>
#include <xg/platform/input.h>
#include <xg/platform/system.h>
#include <xg/render/spawn_model.h>
#include <xg/runtime/asset_viewer.h>
#include <xg/runtime/script_module.h>
#include <xg/scene/scene_formats.h>
#include <xg/scene/transforms.h>

#include <cmath>

namespace xg::tool {
namespace {

constexpr float kFieldOfView = Radians(40);

/// Models come from anywhere, so they go by absolute names.
String AssetName(StringView path) { return JoinPath(AbsolutePath(AssetPath(path).root), AssetPath(path).name); }

Result<> CheckClip(const Model& model, StringView name) {
    if (model.FindClip(name)) return {};
    String known;
    for (const Clip& clip : model.clips) known += Format("{}'{}'", known.empty() ? "" : ", ", clip.name);
    return Fail(Code::NotFound, "the model has no animation '{}'; it has {}", name,
                known.empty() ? "none" : known.View());
}

/// Shows one model, with a camera that the left button turns about it and the wheel moves in and out.
class Showroom {
public:
    explicit Showroom(ecs::World& shown) : world(shown), entities(shown.Get<ecs::Entities>()) {}

    Result<> Open(const Arguments& arguments, float aspect) {
        const AssetLibrary& library = world.Get<AssetLibrary>();
        name = AssetName(arguments.Operand(0)).View();
        XG_TRY_ASSIGN(model, library.Load(name));

        plays = !arguments.Has("--time");
        time = static_cast<float>(arguments.Number("--time"));
        clip = arguments.Text("--animation", plays || model->clips.empty() ? StringView() : model->clips[0].name);
        if (arguments.Has("--animation")) XG_TRY(CheckClip(*model, clip));
        if (arguments.Has("--environment")) {
            const AssetRef<Environment> sky = AssetName(arguments.Text("--environment")).View();
            XG_TRY_ASSIGN(environment, library.Load(sky));
            entities.Create(Sky{.environment = sky});
        }
        Frame(aspect);
        return Update({}, 0);
    }

    Result<> Update(const Input& input, float dt) {
        if (std::exchange(spawnedVersion, model.Version()) != model.Version()) {
            if (root) XG_TRY(DestroyRecursive(world, root));
            XG_TRY_ASSIGN(root, SpawnModel(world, name));
        }
        if (const Clip* playing = model->FindClip(clip)) {
            if (plays && playing->duration > 0) time = std::fmod(time + dt, playing->duration);
            XG_TRY(PoseModel(world, root, clip, time));
        }

        if (input.IsDown(Key::MouseLeft)) turn -= input.mouseDelta * 0.008f;
        turn.y = Clamp(turn.y, -kPi / 2, kPi / 2);
        zoom = Clamp(zoom * Exp(-0.1f * input.wheel.y), 0.02f, 20.0f);
        const Quat rotation = Quat::FromEuler(turn.x, turn.y);
        *entities.Get<Transform>(camera) = {center + rotation * Vec3{0, 0, distance * zoom}, rotation};
        return {};
    }

private:
    void Frame(float aspect) {
        Box box = model->bounds;
        if (!IsFinite(box.HalfSize()) || box.HalfSize() == Vec3{}) box = Box::Around({}, {1, 1, 1});
        const Vec3 half = box.HalfSize();
        center = box.Center();
        distance = half.z + 1.15f * Max(Max(half.y, half.x / aspect), half.z / 4) / Tan(kFieldOfView / 2);
        camera = entities.Create(
            Transform{}, Camera{.verticalFieldOfView = kFieldOfView, .zNear = distance / 200, .zFar = distance * 50});
    }

    ecs::World& world;
    ecs::Entities& entities;
    AssetRef<Model> name;
    Handle<const Model> model;
    Handle<const Environment> environment;
    uint32_t spawnedVersion = 0;
    Entity root, camera;

    String clip;
    bool plays = true;
    float time = 0;

    Vec3 center;
    float distance = 1, zoom = 1;
    Vec2 turn;
};

class Viewer : public ScriptModule {
public:
    /// With no showroom, a plugin shows the asset.
    explicit Viewer(Showroom* shown) : stage(shown) {}

    Result<> Init(ScriptEngine*) override { return Require(engine, input); }
    void Update(float dt) override {
        if (input->WasPressed(Key::Escape)) engine->Quit();
        if (!stage) return;
        if (const Result<> updated = stage->Update(*input, dt); !updated) LogError("{}", updated.Message());
    }

private:
    Showroom* stage;
    Engine* engine = nullptr;
    const Input* input = nullptr;
};

/// Makes the picture as large as the asset says that it is, within what any device can draw.
Result<> TakeSizeOf(const AssetPath& path, const PluginCatalog& catalog, WindowConfig& picture) {
    constexpr double kLongestSide = 8192;
    const AssetLibrary library({.root = path.root});
    XG_TRY(library.AddKindsOf(catalog.AssetKinds().Id()));
    double width = picture.width, height = picture.height;
    const auto number = [&](StringView key, double value) {
        if (key == "width") width = value;
        if (key == "height") height = value;
    };
    const auto text = [](StringView, StringView) {};
    const AssetFacts facts{.number = number, .text = text};
    const StringView file = FileOfScene(path.name);
    XG_TRY(xg_assets_inspect(library.Id(), KindOfSource(library, file), xg_asset_id_from_name(file), &facts));
    const double scale = kLongestSide / Max(Max(width, height), kLongestSide);
    picture.width = static_cast<uint32_t>(Max(width * scale, 1.0));
    picture.height = static_cast<uint32_t>(Max(height * scale, 1.0));
    return {};
}

Outcome RunView(const Arguments& arguments) {
    ProjectConfig config;
    config.name = FileName(arguments.Operand(0));
    RunOptions options = ReadRunOptions(arguments);
    if (options.headless && !arguments.Has("--ticks")) options.ticks = 1;
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open());
    const bool isScene = IsForeignScene(catalog, arguments.Operand(0));
    const AssetPath fromTop = PathFromTop(arguments.Operand(0));
    if (isScene && options.headless && !arguments.Has("--size")) XG_TRY(TakeSizeOf(fromTop, catalog, config.window));
    const uint32_t width = arguments.Width("--size", config.window.width);
    const uint32_t height = arguments.Height("--size", config.window.height);

    const StringView assets = isScene ? fromTop.root.View() : StringView();
    XG_TRY_ASSIGN(Engine engine, Engine::Create({.assets = assets, .config = &config, .options = options}));
    ecs::World& world = *engine.Scripts().GetSystem<ecs::World>(ScriptId::Root);
    Showroom stage(world);
    const String name = isScene ? fromTop.name : AssetName(arguments.Operand(0));
    const auto* show = world.Get<AssetViewers>().Find(KindOfSource(world.Get<AssetLibrary>(), FileOfScene(name)));
    const ViewRequest request{.world = world.Id(),
                              .asset = xg_asset_id_from_name(name),
                              .screenSize = {float(width), float(height)},
                              .clip = arguments.Text("--animation"),
                              .hasTime = arguments.Has("--time"),
                              .time = static_cast<float>(arguments.Number("--time"))};
    XG_TRY(show ? Check((*show)(&request)) : stage.Open(arguments, float(width) / float(height)));
    XG_TRY(engine.Scripts().Add<Viewer>(ScriptId::Root, "viewer", show ? nullptr : &stage));
    CatchInterrupts();
    return engine.Run();
}

} // namespace

Command ViewCommand() {
    Array<Option> options = {Option::Text("--environment", "FILE.hdr", "the sky and its light"),
                             Option::Text("--animation", "NAME", "play this clip"),
                             Option::Number("--time", "SECONDS", "hold the clip at this moment")};
    options.Append(DisplayOptions());
    return {.name = "view",
            .summary = "show a model, a sprite sheet or a map",
            .operands = "FILE",
            .options = options,
            .run = RunView,
            .example = "fox.glb --animation Run"};
}

} // namespace xg::tool
