// A plugin's part in merging a world with changed content: loading a save after a patch, or editing a scene live.
#pragma once

#include <xg/runtime/plugin.h>

namespace xg {

/// Some values change with no play at all, as when a body settles or a clip moves a door. They are saved, but do not
/// count as changed: when a patch changes their entity, they take what content says.
struct DrivenValues {
    FunctionRef<bool(Entity entity, const TypeInfo* type, void* value)> readContent;
    FunctionRef<void(Entity entity, const TypeInfo* type, const void* value)> drive;

    /// The component as the entity's scene or prefab gives it, or false. Do not rely on its references to entities.
    template <class T>
    bool ReadContent(Entity entity, T& value) const {
        return readContent(entity, &TypeOf<T>(), &value);
    }
    /// Says what the component would be if play had left it alone. In a save, each field that has this value is
    /// driven. After a merge, each driven field that went back to content takes this value.
    template <class T>
    void Drive(Entity entity, const T& value) const {
        drive(entity, &TypeOf<T>(), &value);
    }
};

/// The world has just taken new content, and every snapshot section is restored.
struct MergedWorld {
    /// Sends the entity's driven values back to content, as if a patch had changed it.
    FunctionRef<void(Entity entity)> resetDriven;
};

} // namespace xg

// While a plugin's `create` runs.
XG_API xg::Code xg_setup_driven_values(xg::EngineId engine, xg::Function<xg::Code(const xg::DrivenValues*)>* work);
XG_API xg::Code xg_setup_merged_world(xg::EngineId engine, xg::Function<xg::Code(const xg::MergedWorld*)>* work);

namespace xg {

/// Calls `work(drivenValues)` at each save, and last in each merge of new content. It must not change the world.
template <class Work>
Result<> OnDrivenValues(PluginSetup& setup, Work work) {
    Function<Code(const DrivenValues*)> boxed(
        [run = std::move(work)](const DrivenValues* values) mutable { return Guard([&] { return run(*values); }); });
    return Check(xg_setup_driven_values(setup.GetEngine().Id(), &boxed));
}

/// Calls `work(mergedWorld)` so that what the plugin keeps outside the world can follow. It is not called when the
/// content is as it was.
template <class Work>
Result<> OnMergedWorld(PluginSetup& setup, Work work) {
    Function<Code(const MergedWorld*)> boxed(
        [run = std::move(work)](const MergedWorld* merged) mutable { return Guard([&] { return run(*merged); }); });
    return Check(xg_setup_merged_world(setup.GetEngine().Id(), &boxed));
}

} // namespace xg
