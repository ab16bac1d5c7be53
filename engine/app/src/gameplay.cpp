#include "gameplay.h"

#include <xg/base/log.h>
#include <xg/gameplay.h>
#include <xg/net/components.h>
#include <xg/physics/graph.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json.h>
#include <xg/runtime/outcomes.h>

namespace xg::runtime {
namespace {

/// A resource of the world, and no part of its state.
struct ProjectTypes {
    TypeRegistryId id{};
};

template <class T>
Result<> ReadJsonFile(StringView path, T& value, FunctionRef<void(StringView)> warn = {}) {
    XG_TRY_ASSIGN(const String text, ReadTextFile(path));
    Result<> read = ReadJson(text, value, {.file = path, .warn = warn});
    if (value.version != T().version)
        return Fail(Code::VersionMismatch, "{}: version: this engine reads {}, not {}", path, T().version,
                    value.version);
    return read;
}

} // namespace

void ReadGameplayFiles(Project& project) {
    const auto note = [&](const Error& error) { project.problems.Push({error.code, error.message}); };
    const auto read = [&](const String& name, auto& value) {
        if (name.empty()) return;
        const Result<> done =
            ReadJsonFile(JoinPath(project.folder, name), value, [&](StringView text) { note({Code::Ok, text}); });
        if (!done) note(done.GetError());
    };
    read(project.config.strings, project.strings);
    read(project.config.input, project.inputMap);
    if (const Result<Actions> tried = Actions::Create(project.inputMap, {}); !tried)
        note(Fail(tried.GetCode(), "{}: {}", JoinPath(project.folder, project.config.input), tried.Message()));
}

Result<> RegisterGameplayTypes(detail::TypeVisitor& types) {
    XG_TRY((types.Add<GameSaved, GameLoaded, RequestFailed>(0)));
    return types.Add<Collider, RigidBody, Character, Joint, AudioSource, AudioListener, Animator, AnimationEvents,
                     FieldClip, UiElement, UiLabel, UiImage, UiBar, UiButton, UiSlider, UiState, TimeScale, Networked>(
        0);
}

Code Gameplay::Open(const Desc& desc) {
    const ProjectConfig& config = desc.project.config;
    strings = desc.project.strings;
    world.Emplace<ProjectTypes>(desc.project.types.Id());
    XG_TRY_ASSIGN(Actions bound, Actions::Create(desc.project.inputMap, world.Get<Input>()));
    actions.emplace(std::move(bound));
    if (config.physics.enabled) {
        XG_TRY_ASSIGN(Physics opened, Physics::Create(world, config.physics, desc.pool));
        physics.emplace(std::move(opened));
    }
    if (config.audio.enabled) {
        const AudioOutput output = desc.options.headless ? AudioOutput::Silent : AudioOutput::Device;
        XG_TRY_ASSIGN(Audio opened, Audio::Create(world, {desc.assets, output, config.audio.voices}));
        audio.emplace(std::move(opened));
    }
    if (desc.options.quality.empty()) renderer = desc.renderer;
    writesSettings = !desc.options.discardSaves;
    settings = settingsFile.Open(desc.settingsFile, *actions);
    return ApplySettings();
}

Code Gameplay::ApplySettings() {
    for (const BusVolume& entry : audio ? Span<const BusVolume>(settings.volumes) : Span<const BusVolume>())
        audio->SetVolume(entry.bus, ClampVolume(entry.volume));
    XG_TRY_ASSIGN(const Quality quality, ParseQuality(settings.quality));
    if (renderer && !settings.quality.empty()) renderer.SetQuality(quality);
    return Code::Ok;
}

Code Gameplay::SaveSettings() {
    settings.bindings = actions->Overrides();
    const Result<> applied = Check(ApplySettings());
    if (writesSettings) XG_TRY(settingsFile.Write(settings));
    return applied.GetError();
}

Code Gameplay::Share(ScriptEngine& scripts) {
    XG_TRY(scripts.ShareSystem(ScriptId::Root, *actions));
    XG_TRY(scripts.ShareSystem(ScriptId::Root, settings));
    XG_TRY(scripts.ShareSystem(ScriptId::Root, strings));
    if (audio) XG_TRY(scripts.ShareSystem(ScriptId::Root, *audio));
    if (!physics) return Code::Ok;
    XG_TRY(scripts.ShareSystem(ScriptId::Root, *physics));
    return CreateGraph<PhysicsGraph>(scripts, ScriptId::Root).GetError();
}

Code Gameplay::AddSections(Snapshotter& snapshotter) {
    return physics ? physics->AddSectionTo(snapshotter).GetError() : Code::Ok;
}

float Gameplay::Scaled(float seconds) {
    const TimeScale* scale = world.Find<TimeScale>();
    return !scale ? seconds : scale->value > 0 ? Min(seconds * scale->value, 1.0f) : 0;
}

Code Gameplay::BeforeModules() { return UpdateUi(world, world.Get<Input>()).GetError(); }

Code Gameplay::AfterModules(float seconds) {
    XG_TRY(UpdateAnimation(world, Scaled(seconds)));
    XG_TRY(xg_field_clips_update(world.Id(), world.Get<ProjectTypes>().id, Scaled(seconds)));
    if (!physics) return Code::Ok;
    // Dropped contacts spoil one step, and are no reason to end the game.
    if (const Result<> stepped = physics->Step(Scaled(seconds)); !stepped) LogError("{}", stepped.Message());
    if (showsPhysics) physics->DrawDebug();
    return Code::Ok;
}

Code Gameplay::EndTick(float seconds) {
    if (audio) XG_TRY(audio->Update(seconds));
    return UpdateParticles(world, Scaled(seconds)).GetError();
}

Code Gameplay::Draw() { return DrawUi(world, world.Get<Input>().screenSize, strings, settings.language).GetError(); }

} // namespace xg::runtime
