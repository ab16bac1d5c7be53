// Loading a game that was saved before a patch. See docs/patching.md.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

enum class EngineId : uint64_t;

/// A field of a module or a system that a save has, and the game no longer does.
XG_STRUCT() struct GoneField {
    /// The path of the module, such as "/game/shop".
    XG_FIELD() String module;
    /// The type of that module's system which had the field. Empty for a field of the module itself.
    XG_FIELD() String system;
    /// Such as "gold", or "stats.luck" for one inside a struct.
    XG_FIELD() String name;
    /// Its saved value.
    XG_FIELD() String json;
    /// The same, if it was a number. A bool gives 0 or 1.
    XG_FIELD() double number = 0;
    /// The same, if it was a text, an asset or an enum.
    XG_FIELD() String text;
    ReservedOwning<32> reserved{};
};

/// Goes to every module at the end of a load whose save has a lower saveVersion than project.json, before any Update
/// and any other message. If a handler fails, so does the load.
XG_STRUCT() struct SaveMigration {
    /// The save's version.
    XG_FIELD() uint32_t fromVersion = 0;
    /// The game's.
    XG_FIELD() uint32_t toVersion = 0;
    /// What the save had for the fields, modules and systems that are gone.
    XG_FIELD() Array<GoneField> goneFields;
    ReservedOwning<64> reserved{};
};

/// What a load did with a save, a sentence each. Both lists are empty unless the game was patched.
struct LoadReport {
    Array<String> leftOut;     ///< what the save held and the game no longer has
    Array<String> taken;       ///< what the patch added or changed
    uint32_t savedVersion = 0; ///< the saveVersion that it was made with
    bool usedPrevious = false; ///< as in GameLoaded
};

} // namespace xg

XG_API void xg_engine_last_load(xg::EngineId engine, xg::Sized<xg::LoadReport> report);

namespace xg {

/// Of the latest load that succeeded, for a program that calls LoadGame between ticks. A module reads GameLoaded
/// instead, which a replay repeats.
inline LoadReport LastLoad(EngineId engine) {
    LoadReport report;
    xg_engine_last_load(engine, &report);
    return report;
}

} // namespace xg

#include <xg/runtime/patching.generated.h>
