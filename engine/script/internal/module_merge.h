// Bringing saved modules into a game whose code or project may have changed since. See docs/patching.md.
#pragma once

#include <xg/reflect/json.h>
#include <xg/reflect/snapshot_section.h>
#include <xg/runtime/script_type.h>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace xg::runtime {

class Merge;

/// What an Engine knows of its game, and its ScriptEngine does not.
struct Edition {
    uint64_t codeFingerprint = 0;
    uint32_t saveVersion = 0;
    bool isForReload = false; ///< of a capture
};

/// A module of project.json. Parents come first.
struct ListedModule {
    size_t parent = SIZE_MAX; ///< an index into the list, or SIZE_MAX for the root
    String name, type, fields;

    bool operator==(const ListedModule&) const = default;
};

/// While it lives, the modules that are added are noted as those that a new game begins with.
class StartOfGame {
public:
    explicit StartOfGame(ScriptEngineId scripts);
    ~StartOfGame() { End(); }
    StartOfGame(const StartOfGame&) = delete;
    StartOfGame& operator=(const StartOfGame&) = delete;

    /// The JSON that the project has set the module's fields from.
    void NoteFields(ScriptId module, StringView fields) const;
    void End() const;

private:
    ScriptEngineId engine;
};

/// Shows the engine a module that was just constructed, so that it need not make another to learn the defaults.
void NoteDefaults(ScriptEngineId engine, const ScriptType& type, void* instance);
/// Whether the JSON can set the fields of a module of that type.
Code CheckModuleFields(ScriptEngineId engine, StringView typeName, StringView json, JsonOptions options);
/// While there is an edition, captures also hold what a later merge needs. Their hash stays the same.
void CaptureForMerge(ScriptEngineId engine, std::optional<Edition> edition);

struct MergeSetup {
    Edition edition;
    TypeRegistryId types{};
    /// The state was captured a moment ago, from the modules that are running. The project lists these now.
    std::optional<std::vector<ListedModule>> live;
    /// Has a script's system made and registered again. It fails if no host can.
    std::function<Code(ScriptId module, const TypeSchema& type)> registerSystem;
    std::function<bool(Entity)> exists;
    /// The present name of a file that the save names. It may be empty.
    std::function<String(StringView)> fileNamed;
};

/// Sentences for people. Past a limit they are only counted.
class MergeLines {
public:
    void Add(String line);
    /// Takes back a line that was added.
    void Remove(StringView line);
    Array<String> All() const;

private:
    Array<String> lines;
    size_t more = 0;
};

struct MergeNotes {
    /// A saved field that has no place any more.
    struct GoneField {
        String module, system, name, json;
    };

    /// One that play had changed. Its language may have another place for it.
    struct LostField {
        ScriptId module{};
        String system, name, json;
        const TypeDesc* type = nullptr; ///< the snapshot's
        String line;                    ///< in leftOut, until the value is taken
    };

    MergeLines leftOut, taken;
    std::vector<LostField> lostFields;
    /// Only when the save's version is older than the game's.
    std::vector<GoneField> goneFields;
};

/// One load or reload. The functions are listed in the order that it calls them.
class ModuleMerge {
public:
    ModuleMerge(ScriptEngineId engine, MergeSetup setup);
    ~ModuleMerge();

    /// Takes the section "scripts", whose snapshot must outlive this. It changes nothing.
    Code Plan(const SnapshotReader& saved);
    uint32_t SavedVersion() const;
    /// Whether the code or the list of modules is known to have changed.
    bool IsPatched() const;
    /// Whether every Init is to run again, as it does after a patch.
    bool RestartsAll() const;
    /// Shuts down the modules that will not stay. Restore does it too.
    Code StopModules();
    /// Runs `restore`, which restores that snapshot. `afterInits` runs in its midst, before any other section.
    Code Restore(FunctionRef<Code()> restore, FunctionRef<Code()> afterInits = {});
    /// Starts the new modules. Saved ones that come after those wait for them: `roundTrip` then captures the game and
    /// restores it, which undoes what their Inits make.
    Code StartNewModules(FunctionRef<Code()> roundTrip);
    /// Whether this merge has run the module's Init, with success.
    bool HasStarted(ScriptId module) const;
    /// Delivers what `send` sends, before any message that is waiting. It fails if a handler does.
    Code DeliverAtOnce(FunctionRef<void()> send);
    /// Without this, the engine goes back to what it knew of its modules before.
    void Commit();

    const MergeNotes& Notes() const;

private:
    const std::unique_ptr<Merge> merge;
};

} // namespace xg::runtime
