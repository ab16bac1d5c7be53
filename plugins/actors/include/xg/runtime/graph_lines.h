// For the inspector of a plugin that has a scene graph.
#pragma once

#include <xg/runtime/actors.h>

namespace xg {

/// Appends a line for each Graph that has the actor, among those of `module` and the modules below it.
template <class Graph>
void ListGraphsHolding(const ScriptEngine& scripts, ActorID actor, StringView holds, Array<String>& lines,
                       ScriptId module = ScriptId::Root) {
    const Graph* graph = scripts.GetSystem<Graph>(module);
    const bool isOwn = module == ScriptId::Root || graph != scripts.GetSystem<Graph>(scripts.ParentOf(module));
    if (graph && isOwn && graph->Contains(actor))
        lines.Push(Format("  {} of {}: {}", TypeName<Graph>(), scripts.PathOf(module), holds));
    for (const ScriptId child : scripts.ChildrenOf(module))
        ListGraphsHolding<Graph>(scripts, actor, holds, lines, child);
}

} // namespace xg
