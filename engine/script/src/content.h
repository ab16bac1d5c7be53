// What code and project give the modules, as opposed to what play does to them.
#pragma once

#include "codecs.h"
#include "module_tree.h"

#include <script/internal/module_merge.h>
#include <xg/reflect/snapshot.h>

#include <map>
#include <set>
#include <string>

namespace xg::runtime {

class Hosts;
struct SavedContent;

/// A module that a new game begins with. As in a GivenModule, the first is the root.
struct ContentModule {
    uint32_t parent = 0, adder = 0;
    String name, type;
    String fields; ///< from project.json
    ScriptId id{};
    ScriptId firstId{}; ///< before any load, since a rewind may go back that far
    bool hasStarted = false;
    bool addsSection = false;
    bool isAwaited = false; ///< an Init that has yet to run will add it

    bool IsListed() const { return adder == 0; }
    bool IsTuned() const { return !fields.empty() && fields != "{}"; }
};

/// A parent, a name and a type.
using ChildName = std::tuple<uint64_t, std::string, std::string>;
inline ChildName NameOfChild(uint64_t parent, StringView name, StringView type) {
    return {parent, std::string(name), std::string(type)};
}

/// What a merge replaces.
struct ContentState {
    std::vector<ContentModule> modules{{.id = ScriptId::Root, .hasStarted = true}};
    std::set<ScriptId> neverStarted;
    /// Systems that no Init registers, and that could not be made again. Their state is held until they are registered.
    std::set<std::pair<ScriptId, std::string>> awaitedSystems;
};

class Content : public ContentState {
public:
    Content(const ModuleTree& modulesNow, const Codecs& codecs)
        : tree(modulesNow), pools(codecs.pools), seed(modulesNow.Seed()) {}

    // While it records, the modules that Inits add to content become content too.

    void BeginRecording();
    void EndRecording();
    /// The adder is null outside any Init.
    void NoteAdded(const Node& node, const Node* adder);
    void BeforeInit(const Node& node);
    void AfterInit(const Node& node);
    /// Null unless it is recording, and the module is content.
    ContentModule* Recorded(ScriptId module);

    void NoteDefaults(const ScriptType& type, void* instance);
    void ForgetDefaults(StringView typeName) { defaults.erase(std::string(typeName)); }
    void ForgetScriptDefaults();
    /// None if they cannot be known.
    const internal::PackedValue& DefaultsOf(const ScriptType& type);
    const internal::PackedValue& DefaultsOfScriptType(const TypeDesc& type);
    /// The defaults, with the project's JSON on top.
    internal::PackedValue ValuesOf(const ScriptType& type, StringView fields);

    /// Of the code together with the modules that the project lists.
    static uint64_t Fingerprint(const Edition& edition, const std::vector<ContentModule>& modules);
    uint64_t Seed() const { return seed; }
    /// For each of `modules`, its id, or None once play has removed it.
    std::vector<ScriptId> IdsInTree() const;
    SavedContent Describe(const Edition& edition, const Hosts& hosts);

    /// Set while captures are for a merge.
    std::optional<Edition> capturesFor;
    SnapshotterId snapshotter{};

private:
    struct Defaults {
        internal::PackedValue values;
        bool isOfScript = false;
    };

    size_t CountSections() const;
    void DescribeTree(SavedContent& saved);

    const ModuleTree& tree;
    const PoolsId& pools;
    const uint64_t seed;
    std::map<std::string, Defaults, std::less<>> defaults;

    /// All empty unless it is recording.
    std::map<ScriptId, uint32_t> placeOf;
    std::multimap<ChildName, uint32_t> awaited;
    std::vector<size_t> sectionsBeforeInits;
};

} // namespace xg::runtime
