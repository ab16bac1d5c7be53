// A plugin adds a feature to the engine. See docs/plugins.md.
//
//     struct WindPlugin {
//         xg::Result<> Declare(xg::Declarations& declare); // with no world: what the feature is
//         xg::Result<> Create(xg::PluginSetup& setup);     // for one Engine: what it does
//     };
//     XG_PLUGIN(wind, WindPlugin)
#pragma once

#include <xg/ecs/world.h>
#include <xg/gameplay/settings.h>
#include <xg/platform/event.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json.h>
#include <xg/reflect/snapshot.h>
#include <xg/render/layer.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/runtime/plugin_commands.h>

namespace xg {

/// The table of a plugin. XG_PLUGIN writes it.
struct Plugin {
    static constexpr const char* kInterfaceName = "xg.Plugin";
    uint32_t size = sizeof(Plugin);
    /// The plugin's own, which those that need it can ask for.
    uint32_t version = 1;
    const char* name = "";
    /// One object serves one project: it is declared once, and then created at most once.
    void* (*make)() = nullptr;
    void (*destroy)(void* self) = nullptr;
    Code (*declare)(void* self, PluginCatalogId catalog) = nullptr;
    Code (*create)(void* self, EngineId engine) = nullptr;
};

/// The parts of a tick, in order. In each, the engine's own work comes before the plugins' steps.
enum class Phase : uint32_t {
    Receive,    ///< what other machines have sent
    Input,      ///< turning this tick's Input into something else
    Update,     ///< the game's modules
    Animate,    ///< poses
    LateUpdate, ///< the modules of that group, which may correct a pose
    Physics,    ///< bodies
    Send,       ///< to other machines
    Derive,     ///< observers, world transforms and bounds
    Present,    ///< sound and other effects, which see the tick's final transforms
};

/// Steps of one phase run in the order of their plugins, unless `after` or `before` says otherwise.
struct StepDesc {
    uint32_t size = sizeof(StepDesc);
    StringView name; ///< for traces, errors and the next two; no other step may have it
    Phase phase = Phase::Update;
    /// The names of other steps. One that this game does not have is ignored.
    StringView after, before;
};

struct Step {
    uint32_t size = sizeof(Step);
    /// The tick's length.
    float seconds = 0;
    /// The same, times the TimeScale. Zero while the game is paused.
    float scaledSeconds = 0;
    /// The tick has been simulated before, as in a rewind. Do to the state what you did then, but play no sound and
    /// cause nothing else outside it.
    bool isRepeated = false;
};

/// Points in an Engine's life, outside its ticks.
enum class Moment : uint32_t {
    Starting,        ///< the start scene is loaded, and no module has started
    Started,         ///< the modules have started, and any saved game is loaded
    BeforeRun,       ///< Engine::Run is about to run its first tick
    AfterRun,        ///< it has run its last, and will write the report and the other results
    Finished,        ///< it has written them; a failure here is the run's
    Draw,            ///< each frame, after the modules' Draw, to add to the Canvas
    CollectSettings, ///< put into the PlayerSettings what you keep elsewhere
    RestoreSettings, ///< they were read from the file or a recording: take that back
    ApplySettings,   ///< at the start and at each SaveSettings: act on them
    UnloadingCode,   ///< a reload is about to unload the game's code: drop the functions that it gave you
    Closing,         ///< the modules are about to shut down
    Closed,          ///< they have, and the types of scripts are about to go
};

/// What plugins ask of the Engine's loop.
struct Pacing {
    uint32_t size = sizeof(Pacing);
    /// Multiplies the tick rate.
    float pace = 1;
    /// Names something outside that the ticks are tied to, such as "a network session". They then keep to the clock
    /// even when headless, and nothing is recorded, rewound or reloaded.
    StringView tiedTo;
    /// Ends Engine::Run.
    bool hasEnded = false;
};

using PluginAction = Function<Code()>;

} // namespace xg

// While a plugin's `declare` runs.
XG_API xg::Code xg_declare_need(xg::PluginCatalogId catalog, xg::StringView plugin, uint32_t leastVersion);
XG_API xg::Code xg_declare_type(xg::PluginCatalogId catalog, const xg::TypeInfo* type);
XG_API xg::Code xg_declare_system(xg::PluginCatalogId catalog, const xg::TypeDesc* type);
XG_API xg::Code xg_declare_asset_kind(xg::PluginCatalogId catalog, const xg::AssetKindDesc* desc,
                                      const xg::AssetKindTable* table);
XG_API xg::Code xg_declare_importer(xg::PluginCatalogId catalog, xg::AssetKind kind, const xg::ImporterDesc* desc,
                                    xg::ImportFunction* import);
XG_API xg::Code xg_declare_settings(xg::PluginCatalogId catalog, xg::StringView key, const xg::TypeDesc* type,
                                    void* object);
XG_API xg::Code xg_declare_file(xg::PluginCatalogId catalog, const xg::PluginFile* file);
XG_API xg::Code xg_declare_module(xg::PluginCatalogId catalog, xg::StringView name, bool isUsed);
XG_API xg::Code xg_declare_problem(xg::PluginCatalogId catalog, xg::Code code, xg::StringView message);
XG_API xg::Code xg_declare_license(xg::PluginCatalogId catalog, xg::StringView text);
XG_API xg::Code xg_declare_overlay(xg::PluginCatalogId catalog, const xg::OverlayDesc* desc, xg::Overlay* draw);
XG_API xg::Code xg_declare_inspector(xg::PluginCatalogId catalog, xg::Inspector* inspect);
XG_API xg::Code xg_declare_scene_check(xg::PluginCatalogId catalog, xg::SceneCheck* check);
XG_API xg::Code xg_declare_layer(xg::PluginCatalogId catalog, xg::Sized<const xg::LayerDesc> desc,
                                 xg::Function<void(xg::LayerTable*)>* make);

// While its `create` runs.
XG_API xg::Code xg_setup_step(xg::EngineId engine, const xg::StepDesc* desc,
                              xg::Function<xg::Code(const xg::Step*)>* run);
XG_API xg::Code xg_setup_moment(xg::EngineId engine, xg::Moment moment, xg::PluginAction* action);
XG_API xg::Code xg_setup_debug_key(xg::EngineId engine, xg::Key key, xg::PluginAction* action);
XG_API xg::Code xg_setup_pacing(xg::EngineId engine, xg::Function<void(xg::Pacing*)>* adjust);
XG_API xg::Code xg_setup_report_field(xg::EngineId engine, xg::StringView name,
                                      xg::Function<xg::Code(xg::String* json)>* write);

/// The options that the Engine was started with. In a replay, Engine::Options gives the recorded ones instead.
XG_API const xg::RunOptions* xg_engine_launch_options(xg::EngineId engine);
XG_API const char* xg_engine_data_folder(xg::EngineId engine);
XG_API const char* xg_engine_asset_folder(xg::EngineId engine);

namespace xg {

/// What a feature is. `xge check`, `describe`, `doctor`, `export` and the editor learn it here, with no game running.
class Declarations {
public:
    explicit Declarations(PluginCatalogId catalog) : id(catalog) {}

    PluginCatalogId Id() const { return id; }
    /// The project's folder. Empty when there is no project, as for `xge doctor`.
    StringView Folder() const { return xg_catalog_folder(id); }

    /// Declares that plugin now, so that it is also created before this one and its steps come first.
    Result<> Need(StringView plugin, uint32_t leastVersion = 1) {
        return Check(xg_declare_need(id, plugin, leastVersion));
    }

    /// Components, resources and messages, which scenes, saves, scripts and the editor then know.
    template <class... Types>
    Result<> AddTypes() {
        for (const TypeInfo* type : {&TypeOf<Types>()...}) XG_TRY(xg_declare_type(id, type));
        return {};
    }

    /// Offers the XG_METHODs of these types to scripts. Create shares an object of each. A struct that is marked
    /// XG_STRUCT(extends=System) adds its methods to that system, whoever owns it.
    template <class... Systems>
    Result<> AddSystems() {
        for (const TypeDesc* type : {DescOf<Systems>()...}) XG_TRY(xg_declare_system(id, type));
        return {};
    }

    /// Makes T a kind of asset, for AssetRef<T> to name. Its functions are static members of T, or of Codec: see
    /// <xg/assets/kind_table.h>.
    template <class T, class Codec = T>
    Result<> AddAssetKind(const AssetKindDesc& desc) {
        const AssetKindTable table = detail::AssetKindTableOf<T, Codec>();
        return Check(xg_declare_asset_kind(id, &desc, &table));
    }

    /// `import(job)` emits a T, and any parts, from files with those extensions. Any thread may call it, even after
    /// the plugin's object is gone, so it must not refer to that.
    template <class T, class Import>
    Result<> AddImporter(const ImporterDesc& desc, Import import) {
        ImportFunction boxed = detail::BoxImporter(std::move(import));
        return Check(xg_declare_importer(id, kAssetKind<T>, &desc, &boxed));
    }

    /// Fills `settings` from that key of project.json. Mistakes in it are reported as the project's.
    template <class T>
    Result<> ReadSettings(StringView key, T& settings) {
        return Check(xg_declare_settings(id, key, DescOf<T>(), &settings));
    }

    /// Fills `value` from the JSON file that this key of project.json names, if it names one, and gives the file's
    /// path. T has a `version`, and a file of another one is refused.
    template <class T>
    Result<String> ReadFile(StringView key, T& value) {
        String name;
        XG_TRY(ReadSettings(key, name));
        const PluginFile file{.name = name, .key = key, .type = DescOf<T>()};
        XG_TRY(xg_declare_file(id, &file));
        if (name.empty()) return name;

        const String path = JoinPath(Folder(), name);
        const auto warn = [&](StringView message) { Warn(message); };
        const Result<String> text = ReadTextFile(path);
        const Result<> read = text ? ReadJson(*text, value, {.file = path, .warn = warn}) : Result<>(text.GetError());
        if (value.version != T().version) {
            Complain(Fail(Code::VersionMismatch, "{}: version: this engine reads {}, not {}", path, T().version,
                          value.version));
        } else if (!read) {
            Complain(read.GetError());
        }
        return path;
    }

    /// A file or folder of the project that the plugin reads. An export packs it, and a recording notes its hash.
    Result<> UseFile(StringView name) {
        const PluginFile file{.name = name};
        return Check(xg_declare_file(id, &file));
    }

    /// An engine module that the plugin may load. `xge doctor` tries it, and an export ships it if it is used.
    Result<> UseModule(StringView name, bool isUsed = true) { return Check(xg_declare_module(id, name, isUsed)); }

    /// A notice that must ship with the plugin, such as its own licence or a library's. An export has it in licenses/.
    Result<> AddLicense(StringView text) { return Check(xg_declare_license(id, text)); }

    /// Notes a mistake in the project, and goes on, so that one check finds them all. The game will not start.
    void Complain(const Error& error) { xg_declare_problem(id, error.code, error.message); }
    void Warn(StringView message) { xg_declare_problem(id, Code::Ok, message); }

    /// `check(world, warn)` is shown each scene that `xge check` and `xge export` load.
    template <class Work>
    Result<> AddSceneCheck(Work check) {
        SceneCheck boxed([run = std::move(check)](ecs::WorldId shown, FunctionRef<void(StringView)> warn) mutable {
            ecs::World world(shown);
            return Guard([&] { return run(world, warn); });
        });
        return Check(xg_declare_scene_check(id, &boxed));
    }

    /// Gives the editor's viewport a switch, and calls `draw(frame)` for each of its pictures.
    template <class Work>
    Result<> AddOverlay(const OverlayDesc& desc, Work draw) {
        Overlay boxed(
            [run = std::move(draw)](const OverlayFrame* frame) mutable { return Guard([&] { return run(*frame); }); });
        return Check(xg_declare_overlay(id, &desc, &boxed));
    }

    /// The editor calls `inspect(engine, entity, lines)` for the selected entity, and shows the lines that it appends.
    /// One that starts with two spaces is a detail of the line above.
    template <class Work>
    Result<> AddInspector(Work inspect) {
        Inspector boxed([run = std::move(inspect)](EngineId shown, Entity entity, Array<String>* lines) mutable {
            return Guard([&] { return run(Engine(shown), entity, *lines); });
        });
        return Check(xg_declare_inspector(id, &boxed));
    }

    /// Each renderer that draws the game, the editor's included, gets a layer from `make()`, which returns a new one.
    template <class Make>
    Result<> AddLayer(const LayerDesc& desc, Make make) {
        Function<void(LayerTable*)> boxed([run = std::move(make)](LayerTable* table) { *table = run()->IntoTable(); });
        return Check(xg_declare_layer(id, &desc, &boxed));
    }

    /// Adds options to `xge run` and to an exported game. Create finds them in `setup.Options().arguments`.
    Result<> AddOptions(Span<const CommandOption> options) { return AddOptionsTo({}, options); }

    /// Calls `prepare(runOptions)` before the Engine of such a run is made. A failure is wrong usage. The object that
    /// declares this is not the one whose Create will run.
    template <class Work>
    Result<> OnLaunch(Work prepare) {
        LaunchWork boxed = BoxLaunch(std::move(prepare));
        return Check(xg_declare_launch(id, &boxed));
    }

    /// Adds a command to `xge`, which calls `run(arguments)`. A failure with InvalidArgument is wrong usage.
    template <class Work>
    Result<> AddCommand(const CommandDesc& desc, Span<const CommandOption> options, Work run) {
        CommandWork boxed([work = std::move(run)](const CommandArguments* arguments) mutable {
            return Guard([&] { return work(*arguments); });
        });
        XG_TRY(xg_declare_command(id, &desc, &boxed));
        return AddOptionsTo(desc.name, options);
    }

    /// Adds a command that plays the project as `xge run` does, after every OnLaunch and then `prepare(runOptions)`.
    template <class Work>
    Result<> AddRunCommand(const CommandDesc& desc, Span<const CommandOption> options, Work prepare) {
        LaunchWork boxed = BoxLaunch(std::move(prepare));
        XG_TRY(xg_declare_run_command(id, &desc, &boxed));
        return AddOptionsTo(desc.name, options);
    }

private:
    Result<> AddOptionsTo(StringView command, Span<const CommandOption> options) {
        for (const CommandOption& option : options) XG_TRY(xg_declare_option(id, command, &option));
        return {};
    }

    template <class Work>
    static LaunchWork BoxLaunch(Work prepare) {
        return
            [work = std::move(prepare)](RunOptions* options) mutable { return Guard([&] { return work(*options); }); };
    }

    PluginCatalogId id;
};

/// What a feature does in one Engine. The world and the engine's own systems exist, and no scene is loaded yet. A
/// callback may return nothing or a Result.
class PluginSetup {
public:
    explicit PluginSetup(EngineId id) : engine(id) {}

    Engine GetEngine() const { return Engine(engine); }
    ScriptEngine Scripts() const { return GetEngine().Scripts(); }
    const RunOptions& Options() const { return *xg_engine_launch_options(engine); }
    /// The player's. It may not exist yet.
    StringView DataFolder() const { return xg_engine_data_folder(engine); }
    StringView AssetFolder() const { return xg_engine_asset_folder(engine); }
    /// Add a section for state that is in no component or resource.
    Snapshotter& Snapshots() const { return GetEngine().Snapshots(); }

    /// One of the root's systems, or null.
    template <class T>
    T* Find() const {
        return Scripts().GetSystem<T>(ScriptId::Root);
    }
    /// One that every Engine has, such as the ecs::World.
    template <class T>
    T& Get() const {
        T* system = Find<T>();
        XG_ASSERT(system, "the Engine has no such system");
        return *system;
    }
    /// Makes a member of the plugin a system of the root, which modules of every language can then require.
    template <class T>
    Result<> Share(T& system) {
        return Scripts().ShareSystem(ScriptId::Root, system);
    }

    /// Calls `run(step)` in each tick. A failure ends the game.
    template <class Work>
    Result<> AddStep(const StepDesc& desc, Work run) {
        Function<Code(const Step*)> boxed(
            [work = std::move(run)](const Step* step) mutable { return Guard([&] { return work(*step); }); });
        return Check(xg_setup_step(engine, &desc, &boxed));
    }

    template <class Work>
    Result<> On(Moment moment, Work work) {
        PluginAction boxed = Box(std::move(work));
        return Check(xg_setup_moment(engine, moment, &boxed));
    }

    /// For a key of the game's window. An export has no debug keys unless the project asks for them.
    template <class Work>
    Result<> AddDebugKey(Key key, Work work) {
        PluginAction boxed = Box(std::move(work));
        return Check(xg_setup_debug_key(engine, key, &boxed));
    }

    /// Calls `adjust(pacing)` whenever the loop needs to know, which is several times a tick.
    template <class Work>
    Result<> OnPacing(Work adjust) {
        Function<void(Pacing*)> boxed([work = std::move(adjust)](Pacing* pacing) mutable { work(*pacing); });
        return Check(xg_setup_pacing(engine, &boxed));
    }

    /// Adds a key to the file of `--report`. `write()` gives its value as JSON, or an empty text to leave it out.
    template <class Work>
    Result<> AddReportField(StringView name, Work write) {
        Function<Code(String*)> boxed([work = std::move(write)](String* json) mutable {
            return Guard([&]() -> Result<> {
                XG_TRY_ASSIGN(*json, Result<String>(work()));
                return {};
            });
        });
        return Check(xg_setup_report_field(engine, name, &boxed));
    }

private:
    template <class Work>
    static PluginAction Box(Work work) {
        return [run = std::move(work)]() mutable { return Guard(run); };
    }

    EngineId engine;
};

namespace detail {

template <class T>
constexpr Plugin PluginOf(const char* name) {
    Plugin plugin{.name = name};
    if constexpr (requires { T::kVersion; }) plugin.version = T::kVersion;
    plugin.make = []() -> void* { return new T; };
    plugin.destroy = [](void* self) { delete static_cast<T*>(self); };
    plugin.declare = [](void* self, PluginCatalogId catalog) {
        Declarations declare(catalog);
        return Guard([&] { return static_cast<T*>(self)->Declare(declare); });
    };
    if constexpr (requires(T& object, PluginSetup& setup) { object.Create(setup); }) {
        plugin.create = [](void* self, EngineId engine) {
            PluginSetup setup(engine);
            return Guard([&] { return static_cast<T*>(self)->Create(setup); });
        };
    }
    return plugin;
}

} // namespace detail
} // namespace xg

/// Once in a plugin, outside any namespace. The type has Declare, and may have Create and a `kVersion`.
#ifdef XG_BUILDING // linked into libxge, which lists these tables itself
#define XG_PLUGIN(name, Type)                                                                                          \
    extern const ::xg::Plugin kXgPlugin_##name;                                                                        \
    constinit const ::xg::Plugin kXgPlugin_##name = ::xg::detail::PluginOf<Type>(#name);
#else
#define XG_PLUGIN(name, Type)                                                                                          \
    static constexpr ::xg::Plugin kXgPlugin = ::xg::detail::PluginOf<Type>(#name);                                     \
    XG_MODULE(name, kXgPlugin)
#endif
