#pragma once

#include "project.h"
#include "settings_file.h"

#include <xg/audio.h>
#include <xg/gameplay/settings.h>
#include <xg/gameplay/ui.h>
#include <xg/physics.h>
#include <xg/render/renderer.h>

#include <optional>

namespace xg::runtime {

/// The parts of an Engine that run around a tick's modules, and the player's settings for them.
class Gameplay {
public:
    struct Desc {
        const Project& project;
        const RunOptions& options;
        StringView assets;
        StringView settingsFile; ///< empty keeps no settings
        WorkerPoolId pool;
        RendererRef renderer;
    };

    explicit Gameplay(ecs::World& home) : world(home) {}

    Code Open(const Desc& desc);
    Code Share(ScriptEngine& scripts);
    Code AddSections(Snapshotter& snapshotter);

    Code BeforeModules();
    Code AfterModules(float seconds);
    /// Once world transforms are up to date.
    Code EndTick(float seconds);
    Code Draw();

    Code SaveSettings();

    Physics* FindPhysics() { return physics ? &*physics : nullptr; }
    /// By the TimeScale.
    float Scaled(float seconds);

    bool showsPhysics = false;

private:
    Code ApplySettings();

    ecs::World& world;
    RendererRef renderer; ///< null when --quality has the last word
    SettingsFile settingsFile;
    bool writesSettings = false;
    PlayerSettings settings;
    StringTable strings;
    std::optional<Actions> actions;
    std::optional<Physics> physics;
    std::optional<Audio> audio;
};

/// Reads the input map and string table that the project names, noting what is wrong with them.
void ReadGameplayFiles(Project& project);
Result<> RegisterGameplayTypes(detail::TypeVisitor& types);

} // namespace xg::runtime
