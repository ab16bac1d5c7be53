#include "app.h"

#include <xg/platform.h>
#include <xg/runtime/managed_runtime.h>
#include <xg/runtime/script_module.h>
#include <xg/tasks/profile.h>

namespace xg::editor {
namespace {

constexpr double kShortestFrame = 1.0 / 120;
/// How often an idle editor looks for changed files.
constexpr double kIdleNap = 0.2;

} // namespace

/// Takes input, notices changed files and code, and runs the game.
class App::KernelModule : public ScriptModule {
public:
    XG_DISPATCH_GROUP(Input)

    explicit KernelModule(App& owner) : app(owner) {}

    Result<> Init(ScriptEngine* scripts) override {
        XG_TRY(scripts->ShareSystem(this, app.work.session));
        XG_TRY(scripts->ShareSystem(this, app.shell));
        return scripts->ShareSystem(this, app.services);
    }
    void Update(float seconds) override { app.work.session.Update(seconds); }

private:
    App& app;
};

/// The C# side, as a module.
class App::PanelsModule : public ScriptModule {
public:
    XG_DISPATCH_GROUP(RenderPrep)

    explicit PanelsModule(const PanelsTable& managed) : table(managed) {}

    void Update(float seconds) override { isWell = table.frame(seconds) != 0; }
    bool IsValid() const override { return isWell; }
    void Shutdown() override { table.close(); }

private:
    PanelsTable table;
    bool isWell = true;
};

Result<> App::Open(const EditorDesc& desc) {
    settings = desc;
    const RunOptions& options = desc.options;
    XG_TRY(work.session.Open(desc));
    const ProjectConfig& config = work.session.Config();
    XG_TRY(
        shell.Open(desc, options.renderer.empty() && config.renderer != "none" ? config.renderer : options.renderer));
    const String quality = options.quality.empty() ? config.quality : options.quality;
    XG_TRY(painter.Open({.backend = shell.Backend(),
                         .quality = quality == "low"          ? Quality::Low
                                    : quality == "integrated" ? Quality::Integrated
                                    : quality == "medium"     ? Quality::Medium
                                    : quality == "high"       ? Quality::High
                                                              : Quality::Auto,
                         .validate = options.validate}));
    work.session.onWorldClosing = [this] { painter.Release(); };
    services.Add(work.session, work.properties, work.edits, work.clips, work.outline, work.files, work.view, painter,
                 shell, diagnostics, *this);

    XG_TRY_ASSIGN(const ScriptId owner, tree.Add<KernelModule>(ScriptId::Root, "kernel", *this));
    XG_TRY(StartPanels());
    XG_TRY(tree.Add<PanelsModule>(owner, "panels", panels));
    modules = tree.Describe();
    return {};
}

Result<> App::StartPanels() {
    kernel.self = this;
    kernel.call = [](void* self, StringView method, StringView arguments, StringView* answer) -> int32_t {
        App& app = *static_cast<App*>(self);
        const Code code = Guard([&]() -> Result<> {
            XG_TRY_ASSIGN(app.reply, app.services.Call(method, arguments));
            return {};
        });
        if (code != Code::Ok) app.reply = xg_error_message();
        *answer = app.reply;
        return code == Code::Ok;
    };
    kernel.addPicture = [](void* self, uint32_t width, uint32_t height, const uint8_t* pixels) {
        return static_cast<App*>(self)->pictures.Add(
            {width, height, Array<uint8_t>(Bytes(pixels, size_t{width} * height * 4))});
    };
    kernel.draw = [](void* self, uint32_t window, const UiList* list) {
        static_cast<App*>(self)->shell.Draw(window, *list);
    };

    const String assembly = JoinPath(GetFolder(KnownFolder::Install), Format("{}/Xge.Editor", kFolder));
    if (!IsFile(Format("{}.dll", assembly)))
        return Fail(Code::NotFound, "this engine was built without the editor's panels: there is no {}.dll", assembly);
    XG_TRY_ASSIGN(runtime, Module::Load("coreclr"));
    XG_TRY_ASSIGN(const ManagedRuntime* dotnet, runtime.Find<ManagedRuntime>());
    DotnetSdk sdk;
    XG_TRY(dotnet->findSdk(&sdk));
    void* open = nullptr;
    XG_TRY(dotnet->findFunction(assembly, "Xge.Editor.Link, Xge.Editor", "Open", &open));
    if (!reinterpret_cast<OpenPanels>(open)(&kernel, &panels, sdk.program, sdk.folder))
        return Fail(Code::Failed, "the editor's panels did not start");
    return {};
}

Result<double> App::Frame(double elapsed) {
    const double start = NowSeconds();
    diagnostics.BeginFrame();
    if (const Result<> ticked = tree.Tick(static_cast<float>(elapsed)); !ticked)
        return Fail(ticked.GetCode(), "the editor has failed; its next start offers any unsaved edits: {}",
                    ticked.Message());
    work.session.Settle();

    const double paintStart = NowSeconds();
    const Result<bool> hasMore = painter.Paint();
    const double painting = NowSeconds() - paintStart;
    if (hasMore && *hasMore) shell.KeepAwake();
    if (std::exchange(lastPaintError, hasMore.Message()) != lastPaintError && !hasMore) LogError("{}", lastPaintError);
    {
        XG_ZONE("Editor windows");
        XG_TRY(shell.Present(pictures));
    }
    diagnostics.EndFrame();
    return NowSeconds() - start - painting;
}

bool App::HasWork() {
    const Session& session = work.session;
    const uint64_t revision = session.Revision() + session.FilesRevision();
    const uint64_t assets = session.World().Get<AssetLibrary>().Revision();
    bool hasWork = shell.TakeFrame() || diagnostics.HasNews() || (session.Game() && !session.Game()->IsPaused());
    hasWork |= std::exchange(shownRevision, revision) != revision;
    return std::exchange(shownAssets, assets) != assets || hasWork;
}

Result<> App::Run() {
    const bool isHeadless = settings.options.headless;
    double lastFrame = NowSeconds();
    for (uint64_t frames = 0; !shell.IsQuitting() && !InterruptRequested() && frames < settings.options.ticks;) {
        shell.Poll([&](const Event& event) { work.view.Forward(event); });
        if (!isHeadless && !HasWork()) {
            shell.Wait(kIdleNap);
            work.session.Update(0);
            continue;
        }
        const double start = NowSeconds();
        XG_TRY(Frame(start - std::exchange(lastFrame, start)));
        ++frames;
        SleepSeconds(start + kShortestFrame - NowSeconds());
    }
    work.session.EndGesture();
    if (settings.options.screenshot.empty()) return {};
    XG_TRY_ASSIGN(const Image image, shell.Screenshot());
    return WritePng(settings.options.screenshot, image);
}

} // namespace xg::editor
