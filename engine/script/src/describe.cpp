// The tree and the schedule as text.
#include "schedule.h"

namespace xg::runtime {
namespace {

constexpr const char* kDomainNames[] = {"Main", "Worker", "Pinned", "Dedicated"};

void AddLine(String& text, size_t depth, StringView line) {
    for (size_t level = 0; level < depth; ++level) text += "  ";
    (text += line) += "\n";
}

void DescribeModule(String& text, const Node& node) {
    size_t depth = 1;
    for (const Node* above = node.parent; above; above = above->parent) ++depth;
    AddLine(text, depth,
            node.parent ? Format("{}: {} [{}, {}]{}", node.name, node.type.name, node.group->name,
                                 kDomainNames[size_t(node.domain)], node.IsEnabled() ? "" : " DISABLED")
                        : "/");
    for (const auto& system : node.systems) {
        const bool differs = system->typeName != system->implementationName;
        AddLine(text, depth + 1,
                Format("- system {}{}{}", system->typeName, differs ? " = " : "",
                       differs ? system->implementationName : String()));
    }
    for (const Node::Handler& handler : node.handlers)
        AddLine(text, depth + 1, Format("- handles {}", handler.typeName));
}

void DescribeTurn(String& text, const Node& node, StringView when) {
    String line = Format("{} [{}{}]", node.Path(), kDomainNames[size_t(node.domain)], when);
    for (const Node::Access& access : node.accesses)
        line += Format(" {} {}", access.writes ? "writes" : "reads", access.what);
    AddLine(text, 2, line);
    for (const Node::Step& step : node.steps)
        for (StringView rest = step.description; !rest.empty();) {
            const StringView part = rest.Slice(0, rest.Find("\n"));
            AddLine(text, 3, part);
            rest = rest.Slice(part.size() + 1);
        }
}

} // namespace

String Describe(const ModuleTree& tree, Schedule& schedule) {
    schedule.Refresh();
    String text = "Tree\n";
    tree.Root().ForSubtree([&](const Node& node) { DescribeModule(text, node); });
    text += "Schedule\n";
    for (const Group& group : schedule.Groups()) {
        AddLine(text, 1, group.name);
        for (const Node* node : group.onMain) DescribeTurn(text, *node, "");
        for (const Node* node : group.together) DescribeTurn(text, *node, Format(", wave {}", node->wave + 1));
        for (const Node* node : group.free) DescribeTurn(text, *node, ", runs free");
    }
    return text;
}

} // namespace xg::runtime
