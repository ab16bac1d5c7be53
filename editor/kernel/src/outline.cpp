#include "outline.h"

#include <xg/runtime/plugin_catalog.h>

#include <algorithm>

namespace xg::editor {
namespace {

void DescribePlanned(String& text, Span<const ModuleConfig> modules, const std::string& indent) {
    for (const ModuleConfig& module : modules) {
        text += Format("{}{}{}{}\n", indent, module.name, module.name.empty() ? "" : ": ", module.type);
        DescribePlanned(text, module.children, indent + "  ");
    }
}

} // namespace

bool Outline::Matches(const Hierarchy::Node& node, const std::string& lowered) const {
    return Lowered(session.LabelOf(node)).find(lowered) != std::string::npos || Lowered(node.id) == lowered;
}

void Outline::List() {
    const std::vector<Hierarchy::Node>& nodes = session.Tree().Nodes();
    listedVersion = session.Tree().Version();
    rows.clear();
    if (!filter.empty()) {
        for (uint32_t node = 0; node < nodes.size(); ++node)
            if (Matches(nodes[node], filter)) rows.push_back({node});
        return;
    }
    for (std::vector<Row> waiting{{session.Tree().FirstRoot()}}; !waiting.empty();) {
        const Row row = waiting.back();
        waiting.pop_back();
        if (row.node == Hierarchy::kNoNode) continue;
        rows.push_back(row);
        waiting.push_back({nodes[row.node].nextSibling, row.depth});
        if (unfolded.contains(nodes[row.node].id)) waiting.push_back({nodes[row.node].firstChild, row.depth + 1});
    }
}

int32_t Outline::RowOf(std::string_view id) const {
    const Hierarchy::Node* node = session.Tree().Find(id);
    const auto found = std::ranges::find(rows, node ? node - session.Tree().Nodes().data() : -1, &Row::node);
    return found == rows.end() ? -1 : static_cast<int32_t>(found - rows.begin());
}

OutlineSize Outline::Measure(StringView search) {
    const Hierarchy& tree = session.Tree();
    bool isStale =
        std::exchange(filter, Lowered(Str(search))) != Lowered(Str(search)) || listedVersion != tree.Version();
    const std::string primary = session.Selection().empty() ? "" : session.Selection().back();
    const bool reveals = std::exchange(revealed, primary) != primary && !primary.empty();
    for (const auto* above = reveals ? tree.ParentOf(*tree.Find(primary)) : nullptr; above;
         above = tree.ParentOf(*above))
        isStale |= unfolded.insert(above->id).second;
    if (isStale) List();
    return {static_cast<uint32_t>(rows.size()), reveals ? RowOf(primary) : -1};
}

OutlineRow Outline::Describe(Row row) const {
    const Hierarchy::Node& node = session.Tree().Nodes()[row.node];
    return {.id = StringView(node.id),
            .label = StringView(session.LabelOf(node)),
            .depth = row.depth,
            .hasChildren = node.firstChild != Hierarchy::kNoNode && filter.empty(),
            .isOpen = unfolded.contains(node.id),
            .isSelected = session.IsSelected(node.id),
            .isPrefab = node.id.find('/') != node.id.npos ||
                        ecs::Entities(session.World().Id()).Has<PrefabInstance>(node.entity)};
}

Array<OutlineRow> Outline::Rows(uint32_t first, uint32_t count) const {
    Array<OutlineRow> shown;
    if (listedVersion != session.Tree().Version()) return shown; // the rows are stale after an edit in this frame
    for (const Row& row : Span<const Row>(rows).Slice(first, count)) shown.Push(Describe(row));
    return shown;
}

void Outline::SetOpen(StringView id, bool open) {
    if (open) {
        unfolded.insert(Str(id));
    } else {
        unfolded.erase(Str(id));
    }
    List();
}

void Outline::SelectThrough(uint32_t row) {
    if (listedVersion != session.Tree().Version() || row >= rows.size()) return;
    const int32_t anchor = session.Selection().empty() ? -1 : RowOf(session.Selection().back());
    Array<String> ids;
    for (uint32_t at = anchor < 0 ? row : uint32_t(anchor);; at < row ? ++at : --at) {
        ids.Push(StringView(session.Tree().Nodes()[rows[at].node].id));
        if (at == row) return session.Select(ids, true);
    }
}

Array<OutlineRow> Outline::Search(StringView text) const {
    constexpr size_t kMostFound = 200;
    const std::vector<Hierarchy::Node>& nodes = session.Tree().Nodes();
    const std::string lowered = Lowered(Str(text));
    Array<OutlineRow> found;
    for (uint32_t node = 0; node < nodes.size() && found.size() < kMostFound; ++node)
        if (Matches(nodes[node], lowered)) found.Push(Describe({node}));
    return found;
}

String Outline::LabelOf(StringView id) const {
    const Hierarchy::Node* node = session.Tree().Find(std::string_view(id));
    return node ? String(session.LabelOf(*node)) : String(id);
}

String Outline::ScriptTree() const {
    const String running = session.ShownEngine().Scripts().Describe();
    if (session.Game()) return running;
    String text = running.View().Slice(0, running.View().Find("Schedule\n"));
    text += "Started by Play\n";
    DescribePlanned(text, session.Config().modules, "  ");
    return text;
}

Array<String> Outline::Representations() const {
    if (session.Selection().empty()) return {};
    const Engine& engine = session.ShownEngine();
    const Result<Array<String>> lines =
        PluginCatalog(engine).Inspect(engine, session.Tree().EntityOf(session.Selection().back()));
    return lines ? *lines : Array<String>{String(lines.Message())};
}

} // namespace xg::editor
