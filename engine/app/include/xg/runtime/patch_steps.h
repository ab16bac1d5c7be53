// For a plugin whose state an Init can add to. A load or a reload runs Inits again, and then overwrites what they did
// with the saved state. After a patch, the plugin may keep what is new. See docs/plugins.md.
#pragma once

#include <xg/runtime/plugin.h>

namespace xg {

enum class PatchStage : uint32_t {
    Begin,  ///< before the first restore; there may be several
    Settle, ///< every Init has run and every section is restored; the migration is still to come
    End,    ///< last, even after a failure
};

/// One stage of a load or reload that brings changed code.
struct PatchStep {
    PatchStage stage = PatchStage::Begin;
    /// A reload, and not a load.
    bool isLive = false;

    // For Settle.

    /// Whether the module's Init has run again.
    FunctionRef<bool(ScriptId module)> hasStarted;
    /// Each adds a sentence to the load's result.
    FunctionRef<void(StringView line)> leftOut, taken;
};

} // namespace xg

// While a plugin's `create` runs.
XG_API xg::Code xg_setup_patch_steps(xg::EngineId engine, xg::Function<xg::Code(const xg::PatchStep*)>* work);

namespace xg {

/// Calls `work(patchStep)` for each stage. It is not called when the code is as it was, nor in a rewind.
template <class Work>
Result<> OnPatch(PluginSetup& setup, Work work) {
    Function<Code(const PatchStep*)> boxed(
        [run = std::move(work)](const PatchStep* step) mutable { return Guard([&] { return run(*step); }); });
    return Check(xg_setup_patch_steps(setup.GetEngine().Id(), &boxed));
}

} // namespace xg
