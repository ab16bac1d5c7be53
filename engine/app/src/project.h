#pragma once

#include "hosts/host.h"
#include "hosts/native_code.h"
#include "local/local_config.h"
#include "plugins/catalog.h"
#include "project_text.h"

#include <xg/render/settings.h>
#include <xg/runtime/engine.h>
#include <xg/scene/scenes.h>

#include <memory>
#include <vector>

namespace xg::runtime {

inline constexpr uint64_t kMaxProjectBytes = 16 << 20;

Result<Quality> ParseQuality(StringView name);

/// A project with its code loaded and its modules constructed, but none started. What is wrong with its files goes to
/// `problems`, so that one pass finds it all.
class Project {
public:
    /// Reads project.json, unless a configuration is given, and declares the plugins.
    Code Read(StringView projectFolder, Sized<const ProjectConfig> given);
    /// Also loads the game's library. It fails only when that, the folder or a plugin cannot be opened.
    Code Open(const EngineDesc& desc);
    /// Gives the engine the project's hosts and types, and constructs each module with its fields set. The context
    /// has all but a host's id, the folder and the types.
    Code Instantiate(HostContext context, bool withBot);
    /// Adds those modules to the tree, parents first. `bot` is set if there is one.
    Code StartModules(ScriptEngine& scripts, ScriptId& bot);
    /// Drops the modules that were not started. Their hosts must still be there.
    void DropModules() { planned.clear(); }
    /// Once no module is left. Their libraries and types last as long as the project.
    void CloseHosts();

    void ReadPluginSettings(StringView key, const TypeDesc* type, void* object);

    /// The path of project.json. Empty if the configuration was given in its place.
    StringView ConfigFile() const { return isFromFile ? file.View() : StringView(); }

    /// Logs the warnings, and returns the first error.
    Code TakeProblems();

    String folder;
    ProjectConfig config;
    LocalConfig local;
    Array<SceneProblem> problems;
    Error unreadable;              ///< the first of them in the engine's own keys of project.json
    bool isOwnedByCatalog = false; ///< it came from xg_catalog_open

private:
    struct Planned {
        size_t parent; ///< an index into `planned`, or SIZE_MAX for the root
        StringView name;
        const ScriptType* type;
        std::unique_ptr<void, void (*)(void*)> instance;
        StringView fields;
        bool isBot = false;
    };

    Code ReadConfig();
    Code DeclarePlugins(Span<const String> listed);
    void ReadEngineKeys(const RawJson& whole);
    void CheckSettings();
    Host& AddHost(StringView name, const HostContext& context);
    Code LoadHost(StringView nameOrPath, const HostContext& context);
    void LoadHosts(const HostContext& context);
    void Plan(ScriptEngine& scripts, Span<const ModuleConfig> modules, size_t parent, StringView path);
    void SetFields(const Planned& module, const RawJson& fields, StringView path);
    bool Construct(ScriptEngine& scripts, StringView typeName, StringView path);
    void ReadValue(const TypeDesc* type, void* object, const RawJson& json, StringView path);
    String PlaceOf(StringView path) const;
    void Complain(StringView path, const Error& error);

    String file = "project.json";
    bool isFromFile = false;
    ProjectText text;
    PoolsId pools{};
    String absoluteFolder;

public:
    // Each may point into those above it.
    Catalog plugins{*this};
    NativeCode native;
    std::vector<OwnedHost> hosts; ///< the native one first, if there is C++
    DeclaredTypes declared;
    TypeRegistry types; ///< the engine's and every language's

private:
    std::vector<Planned> planned;
};

} // namespace xg::runtime
