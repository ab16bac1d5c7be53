// The rows of the outliner. They are listed when the tree, the search or a fold changes, so a frame costs only those
// on the screen.
#pragma once

#include "session.h"

namespace xg::editor {

XG_STRUCT() class Outline {
public:
    explicit Outline(Session& open) : session(open) {}

    /// Call first in a frame. With a search, the rows are those whose label or id holds it.
    XG_METHOD() OutlineSize Measure(StringView search);
    XG_METHOD() Array<OutlineRow> Rows(uint32_t first, uint32_t count) const;
    XG_METHOD() void SetOpen(StringView id, bool open);
    /// Adds the rows from the primary entity's to this one.
    XG_METHOD() void SelectThrough(uint32_t row);

    /// A few entities whose labels hold the text, for a picker.
    XG_METHOD() Array<OutlineRow> Search(StringView text) const;
    XG_METHOD() String LabelOf(StringView id) const;

    /// The modules with their systems and scene graphs, as `xge tree` prints them.
    XG_METHOD() String ScriptTree() const;
    /// What the plugins' inspectors say about the primary entity.
    XG_METHOD() Array<String> Representations() const;

private:
    struct Row {
        uint32_t node = 0, depth = 0;
    };

    void List();
    bool Matches(const Hierarchy::Node& node, const std::string& lowered) const;
    int32_t RowOf(std::string_view id) const;
    OutlineRow Describe(Row row) const;

    Session& session;
    std::vector<Row> rows;
    std::set<std::string, std::less<>> unfolded;
    std::string filter, revealed;
    uint64_t listedVersion = 0;
};

} // namespace xg::editor

#include "outline.generated.h"
