// For a plugin that works outside the ticks: on input before the game gets it, or for local modules. See docs/local.md.
#pragma once

#include <xg/runtime/plugin.h>

namespace xg {

/// Who may still have an event.
enum class InputReach : uint8_t { Everyone, LocalOnly, Nobody };

/// Events on their way to the game, from the window or a bot. A replay has none.
struct InputBatch {
    uint32_t size = sizeof(InputBatch);
    /// The time since the last batch.
    float seconds = 0;
    Span<const Event> events;
    /// One for each event. Narrow it for those that you use. Let releases through, or a key could stay down.
    Span<InputReach> reach;
};

enum class LocalMoment : uint32_t {
    BeforeUpdate, ///< once a frame, before the local modules
    AfterUpdate,  ///< after them
};

} // namespace xg

// While a plugin's `create` runs.
XG_API xg::Code xg_setup_input_filter(xg::EngineId engine, xg::Function<xg::Code(const xg::InputBatch*)>* filter);
XG_API xg::Code xg_setup_local_moment(xg::EngineId engine, xg::LocalMoment moment, xg::PluginAction* action);
XG_API xg::Code xg_setup_local_system(xg::EngineId engine, const xg::TypeInfo* type, void* system);

/// For a step, on the Main domain. A live tick records the bytes unless they are empty, and a replayed tick replaces
/// them with what was recorded. Outside a tick it does nothing. It fails with Unsupported in a recording that was made
/// before input was filtered.
XG_API xg::Code xg_engine_add_input(xg::EngineId engine, xg::StringView name, xg::Array<uint8_t>* bytes);
/// The size of the picture that this machine draws, whatever a recording puts in the Input.
XG_API void xg_engine_view_size(xg::EngineId engine, xg::Vec2* pixels);

namespace xg {

/// Calls `filter(batch)` each frame and before each live tick, with or without events. It must not change the game.
template <class Filter>
Result<> FilterInput(PluginSetup& setup, Filter filter) {
    Function<Code(const InputBatch*)> boxed(
        [work = std::move(filter)](const InputBatch* batch) mutable { return Guard([&] { return work(*batch); }); });
    return Check(xg_setup_input_filter(setup.GetEngine().Id(), &boxed));
}

/// The work is done only while the Engine has a local side.
template <class Work>
Result<> OnLocal(PluginSetup& setup, LocalMoment moment, Work work) {
    PluginAction boxed([run = std::move(work)]() mutable { return Guard(run); });
    return Check(xg_setup_local_moment(setup.GetEngine().Id(), moment, &boxed));
}

/// Offers a system to local modules. None of its methods may change what a snapshot holds.
template <class T>
Result<> ShareWithLocal(PluginSetup& setup, T& system) {
    return Check(xg_setup_local_system(setup.GetEngine().Id(), &TypeOf<T>(), &system));
}

} // namespace xg
