// What a reload needs of the tree, beyond removing modules and restoring them.
#include <script/internal/scripts.h>

#include <set>
#include <string_view>

namespace xg::runtime {

void Scripts::StartAgain(Span<const ScriptId> modules) {
    std::set<std::string_view> runaways; // other modules of these types would only run away too
    for (const ScriptId module : modules) {
        Node* node = Find(module);
        if (!node || node->started || node->state != ScriptState::Disabled || !node->parent->IsEnabled()) continue;
        if (runaways.contains(node->type.name)) continue;
        {
            const std::lock_guard lock(structure);
            node->state = ScriptState::Starting;
        }
        scheduleStale = true;
        if (Start(*node)) runaways.insert(node->type.name);
    }
}

void Scripts::DropRootSystems(FunctionRef<bool(const void* code)> isLeaving) {
    const auto leaves = [&](const SystemEntry* system) {
        return isLeaving(reinterpret_cast<const void*>(system->table.implementation.describe));
    };
    const std::lock_guard lock(structure);
    std::erase_if(root->builtSystems, leaves);
    root->ForSubtree([&](Node& node) {
        std::erase_if(node.requiredSystems, [&](auto* system) { return system->owner == root && leaves(system); });
    });
    for (size_t index = root->systems.size(); index-- > 0;) {
        if (!leaves(root->systems[index].get())) continue;
        const std::unique_ptr<SystemEntry> dropped = std::move(root->systems[index]);
        root->systems.erase(root->systems.begin() + static_cast<ptrdiff_t>(index));
        RefreshScopes(*root);
    }
}

} // namespace xg::runtime
